use std::time::Instant;

use anyhow::anyhow;
use fairshot::replay::Replay;
use fairshot_play::macroquad::window::next_frame;
use fairshot_play::{PlayError, Viewer, open_window};

pub fn watch(replay: Replay, shot: Option<usize>, size: [u16; 2]) -> anyhow::Result<()> {
    shot.map(|number| super::shots::find(&replay, number)).transpose()?;
    let shown = open_window(size, async move {
        let (mut viewer, clock) = (Viewer::new(replay, shot)?, Instant::now());
        while viewer.frame(clock.elapsed())? {
            next_frame().await;
        }
        Ok(())
    });
    shown.map_err(|error| match error {
        PlayError::NoDisplay(_) => {
            anyhow!("{error}; --verify, --shots and --json work without one")
        }
        _ => error.into(),
    })
}
