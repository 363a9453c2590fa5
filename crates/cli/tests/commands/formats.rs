//! The version key that every TOML file may have.

use std::collections::BTreeMap;

use fairshot::level::Level;
use fairshot::weapons::WeaponTable;
use fairshot_hosting::Settings;
use fairshot_lab::Scene;

type Reader = fn(&str) -> Option<String>;

/// Each kind of file: what reads it and gives its fault, and a sample.
const FILES: [(Reader, &str); 4] = [
    (|text| fault(WeaponTable::parse(text, "a.toml")), "[rifle]\ndamage = 3"),
    (|text| fault(Scene::parse(text, "a.toml")), "players = 2"),
    (|text| fault(Settings::<BTreeMap<String, i64>>::parse(text, "a.toml")), "open = true"),
    (|text| fault(Level::from_bytes("a.toml", text.as_bytes())), "spawns = [[0, 0, 0]]"),
];

fn fault<T, E: ToString>(result: Result<T, E>) -> Option<String> {
    result.err().map(|error| error.to_string())
}

#[test]
fn format_1_reads_as_a_file_with_no_format_does() {
    for (read, sample) in FILES {
        assert_eq!(read(&format!("format = 1\n{sample}")), read(&format!("\n{sample}")));
    }
}

#[test]
fn later_format_is_named_before_the_keys_that_it_brought() {
    for (read, sample) in FILES {
        let fault =
            read(&format!("added = true\nformat = 2\n{sample}")).unwrap().replace(": line ", ":");
        assert!(fault.starts_with("a.toml:2: the file is in format 2"), "{fault}");
    }
}

#[test]
fn weapon_may_be_called_format() {
    assert!(WeaponTable::parse("[format]\ndamage = 3", "a.toml").unwrap().find("format").is_some());
}
