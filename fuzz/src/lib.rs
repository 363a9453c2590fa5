//! What the fuzz targets share. An input's first byte picks the format, and the rest is in it.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use fairshot_lab::{MatchSettings, Scene, Venue};

/// A frame for each tick.
pub const FRAME: Duration = Duration::from_micros(15_625);

/// A small match with a little of everything that crosses the wire.
pub static VENUE: LazyLock<Venue> = LazyLock::new(|| {
    let scene = Scene::parse(include_str!("../samples/scene.toml"), "scene.toml").unwrap();
    Venue::new(&MatchSettings::new(scene)).unwrap()
});

/// Writes the inputs to start from into the folder in `FAIRSHOT_SEEDS`, if that is set. They are
/// made anew for each run, so they never fall behind a format.
pub fn plant(seeds: impl FnOnce() -> Vec<(u8, Vec<u8>)>) {
    let Some(folder) = std::env::var_os("FAIRSHOT_SEEDS").map(PathBuf::from) else { return };
    for (index, (format, bytes)) in seeds().into_iter().enumerate() {
        std::fs::write(folder.join(format!("seed-{index}")), [vec![format], bytes].concat())
            .unwrap();
    }
}

/// Packets as one input, each after two bytes of length.
pub fn join(packets: &[Vec<u8>]) -> Vec<u8> {
    packets.iter().flat_map(|it| [&(it.len() as u16).to_le_bytes(), &it[..]].concat()).collect()
}

/// Undoes [`join`], for any bytes. Each packet takes a frame, so their number is bounded.
pub fn split(mut bytes: &[u8]) -> impl Iterator<Item = (Duration, &[u8])> {
    (1..=256).map_while(move |frame| {
        let (length, rest) = bytes.split_first_chunk()?;
        let length = usize::from(u16::from_le_bytes(*length) % 2048).min(rest.len());
        bytes = &rest[length..];
        Some((FRAME * frame, &rest[..length]))
    })
}
