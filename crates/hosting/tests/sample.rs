//! The settings that the Dockerfile ships.

use std::time::Duration;

use fairshot_hosting::Settings;

const SAMPLE: &str = include_str!("../../../deploy/server.toml");

#[test]
fn sample_reads_the_same_as_windows_saves_it() {
    let parse = |text: &str| Settings::<toml::Table>::parse(text, "server.toml").unwrap();
    let clean = parse(SAMPLE);
    assert_eq!((clean.bind.port(), clean.sessions.seat_hold), (7777, Duration::from_secs(60)));
    let saved = parse(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n\r\n")));
    assert_eq!(format!("{saved:?}"), format!("{clean:?}"));
}
