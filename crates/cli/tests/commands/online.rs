//! `serve`, `bots` and `token`, as separate processes on loopback.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr, Command, Output, Stdio};

use serde_json::Value;

use crate::{fairshot, scratch};

struct Server {
    process: Child,
    log: Lines<BufReader<ChildStderr>>,
    address: String,
}

impl Server {
    fn start(flags: &str) -> Self {
        let mut serve = Command::new(env!("CARGO_BIN_EXE_fairshot"));
        serve.current_dir(scratch("")).args(["serve", "--bind", "127.0.0.1:0", "--log", "json"]);
        serve.env_remove("AGONES_SDK_HTTP_PORT").args(flags.split_whitespace());
        let mut process = serve.stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(process.stderr.take().unwrap()).lines();
        let mut server = Self { process, log, address: String::new() };
        server.address = server.logged("listening")["address"].as_str().unwrap().to_owned();
        server
    }

    /// The next entry with this message. Every line before it must be JSON too.
    fn logged(&mut self, message: &str) -> Value {
        let parse = |line: String| {
            serde_json::from_str::<Value>(&line).unwrap_or_else(|_| panic!("{line}"))
        };
        let mut entries = self.log.by_ref().map(Result::unwrap).map(parse);
        entries.find(|entry| entry["message"] == message).expect(message)
    }

    fn bots(&self, flags: &str) -> Output {
        fairshot("bots", &format!("--connect {} --json {flags}", self.address))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn json(output: &Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn refusal(output: &Output) -> String {
    assert!(!output.status.success() && output.stdout.is_empty());
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn bots_learn_the_scene_from_the_server_and_fight_in_it() {
    let server = Server::start("--open --scene duel --seats 2 --tick-rate 60");
    let summary = json(&server.bots("--players 3 --seconds 6"));
    assert_eq!(["connected", "disconnects", "desyncs"].map(|key| &summary[key]), [2, 0, 0]);
    assert_eq!(summary["endings"]["the match is full"], 1);
    assert!(summary["shots"]["confirmed"].as_u64().unwrap() > 0, "{summary}");
}

#[test]
fn bots_with_other_files_or_rules_are_told_which() {
    std::fs::write(scratch("served.toml"), "[yard]\nsize = 31").unwrap();
    let server = Server::start("--open --scene served.toml");
    let error = refusal(&server.bots("--players 1 --seconds 1"));
    assert!(error.contains("the level") && error.contains(r#"--scene "served.toml""#), "{error}");
    let error = refusal(&server.bots("--players 1 --seconds 1 --scene served.toml --tick-rate 30"));
    assert!(error.contains("the rules differ"), "{error}");
    assert_eq!(json(&server.bots("--players 1 --seconds 2 --scene served.toml"))["connected"], 1);
}

#[test]
fn token_from_the_command_admits_once_and_its_name_stays_one_field_of_the_log() {
    std::fs::create_dir_all(scratch("keyed")).unwrap();
    std::fs::write(scratch("keyed/server.key"), fairshot("token", "--new-key").stdout).unwrap();
    let settings = "key_file = 'server.key'\nbind = '127.0.0.1:1'\n[game]\nscene = 'duel'";
    std::fs::write(scratch("keyed/server.toml"), settings).unwrap();
    let mut server = Server::start("--config keyed/server.toml");
    assert_ne!(server.address, "127.0.0.1:1", "a flag overrides the file");

    let name = "Zoë\"}\n{\"message\":\"left\"}\u{1b}[2J";
    let mut token = Command::new(env!("CARGO_BIN_EXE_fairshot"));
    token.args(["token", "--server", &server.address, "--user", "7", "--name", name]);
    token.env("FAIRSHOT_KEY", std::fs::read_to_string(scratch("keyed/server.key")).unwrap());
    std::fs::write(scratch("keyed/tokens"), token.output().unwrap().stdout).unwrap();

    assert_eq!(json(&fairshot("bots", "--tokens keyed/tokens --seconds 2 --json"))["connected"], 1);
    let entry = server.logged("seated");
    assert!(entry["user"] == 7 && entry["name"] == name, "{entry}");
    assert!(refusal(&fairshot("bots", "--tokens keyed/tokens")).contains("did not answer"));
    assert_eq!(
        json(&server.bots("--key-file keyed/server.key --players 2 --seconds 2"))["connected"],
        2
    );
}

#[test]
fn server_with_no_key_does_not_start() {
    assert!(refusal(&fairshot("serve", "--bind 127.0.0.1:0")).contains("--open"));
}

#[test]
fn fault_in_the_games_settings_is_named_with_its_line() {
    for setting in ["tick_rate = 500", "seats = 0", "hit_mode = 'soon'", "mapp = 'a.map'"] {
        std::fs::write(scratch("faulty.toml"), format!("open = true\n[game]\n{setting}")).unwrap();
        let error =
            refusal(&fairshot("serve", "--config faulty.toml --bind 127.0.0.1:0 --seconds 1"));
        assert!(error.contains("faulty.toml:3: "), "{error}");
    }
}

#[test]
fn server_stops_by_itself_after_its_seconds() {
    let mut server = Server::start("--open --seconds 0.5");
    server.logged("the match has ended");
    assert!(server.process.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn sigterm_tells_the_players_and_exits_with_success() {
    let mut server = Server::start("--open --scene duel");
    let flags = format!("--connect {} --players 1 --seconds 600 --json", server.address);
    let bots = std::thread::spawn(move || fairshot("bots", &flags));
    server.logged("seated");
    let pid = server.process.id().to_string();
    assert!(Command::new("sh").args(["-c", "kill -TERM $0", &pid]).status().unwrap().success());

    assert_eq!(server.logged("left")["reason"], "stopped");
    assert!(server.process.wait().unwrap().success());
    assert!(
        String::from_utf8_lossy(&bots.join().unwrap().stderr).contains("the server has stopped")
    );
}
