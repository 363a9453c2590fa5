use fairshot_hosting::{Service, Settings, Stop};
use fairshot_transport::udp::Key;

use crate::stage;

fn parse(text: &str) -> Result<Settings<toml::Table>, String> {
    Settings::parse(text, "server.toml").map_err(|error| error.to_string())
}

#[test]
fn empty_file_gives_a_closed_server_on_loopback() {
    let settings = parse("").unwrap();
    assert!(settings.bind.ip().is_loopback() && !settings.open && settings.metrics.is_none());
}

#[test]
fn fault_in_the_file_is_named_with_its_line() {
    let cases = [
        ("open = true\nprot = 7777", "server.toml:2: unknown field `prot`"),
        ("\nbind = '7777'", "server.toml:2: invalid socket address"),
        ("\n\nmatches = 0", "server.toml:3: 0 is not from 1 to 256"),
        ("seconds = nan", "server.toml:1: NaN is not from"),
        ("[sessions]\n\ntimeout = -5", "server.toml:3: -5 is not from 1 to 3600"),
        ("key = 'secret'", "server.toml:1: unknown field `key`"),
    ];
    for (text, message) in cases {
        let error = parse(text).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn settings_that_cannot_work_are_refused_before_anything_is_bound() {
    let cases = [
        ("", None, "there is no key"),
        ("open = true\nkey_file = 'key'", None, "both open and given a key file"),
        ("bind = '0.0.0.0:7777'", Some(Key::generate()), "give the one that players reach"),
        ("open = true\nbind = '127.0.0.1:65535'\nmatches = 2", None, "past 65535"),
    ];
    for (text, key, message) in cases {
        let mut settings = parse(text).unwrap();
        settings.key = key;
        let error = Service::start(&settings, Stop::default(), |_| (stage(), ())).err().unwrap();
        assert!(error.to_string().contains(message), "{error}");
    }
}
