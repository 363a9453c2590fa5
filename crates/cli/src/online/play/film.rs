//! The window's frames as numbered pictures.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use fairshot_play::macroquad::texture::get_screen_data;

const FRAMES_PER_SECOND: u32 = 12;

pub struct Film {
    folder: PathBuf,
    frames: u32,
}

impl Film {
    /// The folder must be new, so that nothing is overwritten.
    pub fn new(folder: &Path) -> anyhow::Result<Self> {
        let made = std::fs::create_dir(folder);
        made.with_context(|| format!("cannot make the new folder {}", folder.display()))?;
        Ok(Self { folder: folder.to_owned(), frames: 0 })
    }

    /// The time of the next frame.
    pub fn time(&self) -> Duration {
        Duration::from_secs(1) * self.frames / FRAMES_PER_SECOND
    }

    /// Saves what has just been drawn, as PPM.
    pub fn save_frame(&mut self) -> anyhow::Result<()> {
        let screen = get_screen_data();
        let mut file = format!("P6 {} {} 255\n", screen.width, screen.height).into_bytes();
        // OpenGL's rows run upwards.
        let rows = screen.get_image_data().chunks(screen.width().max(1)).rev();
        rows.flatten().for_each(|pixel| file.extend(&pixel[..3]));
        let path = self.folder.join(format!("{:05}.ppm", self.frames));
        self.frames += 1;
        std::fs::write(&path, file).with_context(|| format!("cannot write {}", path.display()))
    }
}
