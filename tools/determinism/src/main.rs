//! Plays one long match that uses every feature, and fails unless it ends with the pinned hash.
//!
//! It needs no clock, file or thread, so it runs as it is on bare wasm32. `.ci/determinism` runs it
//! on each platform.

mod game;
mod level;
mod players;
mod tally;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use fairshot::server::{Server, ServerSettings};
use players::Player;
use tally::Tally;

/// Of the server's state on every tick. A change to the simulation changes it, and so does one to
/// what clients draw or send. For the former, raise `SIMULATION_VERSION` too.
const PINNED: u64 = 0xe68f_ab09_8083_277a;

const PLAYERS: usize = 8;
const TICKS: u32 = 64 * 120;
const TICK: Duration = Duration::from_micros(15_625);

fn play() -> (u64, Tally) {
    let (level, rules) = (Arc::new(level::build()), game::rules());
    let mut server = Server::new(level.clone(), &rules, ServerSettings::default());
    let mut players: Vec<Player> =
        (0..PLAYERS).filter_map(|_| Some(Player::new(server.join()?, &level, &rules))).collect();
    let (mut hash, mut tally) = (level.fingerprint() ^ rules.fingerprint(), Tally::default());

    for now in (0..=TICKS).map(|tick| TICK * tick) {
        players.iter_mut().for_each(|player| player.play(now, &mut server));
        if now.subsec_nanos() == 0 && now.as_secs() % 20 == 0 {
            server.send(&game::Restock {});
        }
        while server.poll_tick(now) {
            hash = hash.rotate_left(5) ^ server.state().hash();
            tally.watch(&server);
            while let Some((player, packet)) = server.poll_packet() {
                players[player.index()].receive(now, packet);
            }
        }
    }
    (hash, tally)
}

fn main() -> ExitCode {
    let (hash, tally) = play();
    println!("{hash:#018x}");
    if let Some(feature) = tally.unused() {
        eprintln!("error: the match never used {feature}: {tally:?}");
    } else if hash != PINNED {
        eprintln!("error: the pinned hash is {PINNED:#018x}");
    } else {
        return ExitCode::SUCCESS;
    }
    ExitCode::FAILURE
}
