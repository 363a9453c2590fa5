//! The files that people type: weapons, scenes, recorded links and a server's settings.
#![no_main]

use std::time::Duration;

use fairshot::server::Server;
use fairshot::weapons::WeaponTable;
use fairshot::world::{Rules, Settings};
use fairshot_fuzz::{FRAME, plant};
use fairshot_lab::{Link, LinkTrace, MatchSettings, Scene, Venue};

const WEAPONS: u8 = 0;
const SCENE: u8 = 1;
const SETTINGS: u8 = 2;
const LINK: u8 = 3;

libfuzzer_sys::fuzz_target!(init: plant(seeds), |input: &[u8]| {
    if let Some((&format, bytes)) = input.split_first()
        && let Ok(text) = str::from_utf8(bytes)
    {
        read(format, text);
    }
});

/// Gives `None` if the text is refused.
fn read(format: u8, text: &str) -> Option<()> {
    match format {
        WEAPONS => {
            let mut settings = Settings::default();
            settings.weapons = WeaponTable::parse(text, "a.toml").ok()?;
            Rules::builder(settings).build().ok()?.fingerprint();
        }
        SCENE => set_up(Scene::parse(text, "a.toml").ok()?, text)?,
        SETTINGS => _ = fairshot_hosting::Settings::<toml::Table>::parse(text, "a.toml").ok()?,
        LINK => _ = LinkTrace::parse(text, "a.csv").ok()?.on_top_of(Link::default(), 1000.5),
        _ => return None,
    }
    Some(())
}

/// Up to the first tick, which places its props.
fn set_up(scene: Scene, text: &str) -> Option<()> {
    // It would open whatever file the fuzzer had named.
    if text.parse::<toml::Table>().ok()?.contains_key("map") {
        return Some(());
    }
    let venue = Venue::new(&MatchSettings::new(scene)).ok()?;
    let mut server = Server::new(venue.level, &venue.rules, venue.server);
    server.poll_tick(Duration::ZERO);
    server.poll_tick(FRAME);
    Some(())
}

fn seeds() -> Vec<(u8, Vec<u8>)> {
    let seeds = [
        (WEAPONS, include_str!("../../../crates/fairshot/src/weapons/presets.toml")),
        (WEAPONS, include_str!("../../../examples/hero/src/weapons.toml")),
        (WEAPONS, include_str!("../../../examples/tactical/assets/weapons.toml")),
        (SCENE, include_str!("../../samples/scene.toml")),
        (SCENE, include_str!("../../../crates/lab/scenes/brawl.toml")),
        (SCENE, include_str!("../../../crates/lab/scenes/duel.toml")),
        (SCENE, include_str!("../../../crates/lab/scenes/range.toml")),
        (SETTINGS, include_str!("../../../deploy/server.toml")),
        (LINK, "time_s,rtt_ms,drop_rate\n0,30,0\n1.5,80.25,0.5\n"),
    ];
    assert!(seeds.iter().all(|(format, text)| read(*format, text).is_some()));
    seeds.into_iter().map(|(format, text)| (format, text.into())).collect()
}
