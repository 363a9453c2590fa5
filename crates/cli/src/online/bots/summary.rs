use std::collections::BTreeMap;
use std::fmt;

use fairshot::client::Tier;
use fairshot_lab::{ShooterLog, Shots};
use fairshot_transport::Counts;
use serde::Serialize;

use super::player::Player;

/// How the bots fared. `docs/server.md` explains each key.
#[derive(Serialize)]
pub struct Summary {
    players: usize,
    pub connected: usize,
    disconnects: usize,
    /// How many sessions ended early, or never began, for each reason.
    pub endings: BTreeMap<String, usize>,
    desyncs: u64,
    shots: Shots,
    corrections: Corrections,
    bandwidth: Bandwidth,
    frames: Frames,
}

#[derive(Serialize)]
struct Corrections {
    none: u64,
    small: u64,
    medium: u64,
    hard: u64,
}

#[derive(Serialize)]
struct Bandwidth {
    down_kbit_s: f64,
    up_kbit_s: f64,
}

#[derive(Serialize)]
struct Frames {
    per_second: f64,
    mean_us: f64,
}

impl Summary {
    pub fn of(players: &[Player]) -> Self {
        let seated = || players.iter().filter(|player| player.stay.is_some());
        let total = |count: &dyn Fn(&Counts) -> u64| {
            players.iter().map(|it| count(it.guest.counts())).sum()
        };
        let [none, small, medium, hard] = [Tier::None, Tier::Small, Tier::Medium, Tier::Hard]
            .map(|tier| total(&|it| it.corrections(tier)));
        let seconds: f64 =
            seated().filter_map(|it| it.stay).map(|(from, to)| (to - from).as_secs_f64()).sum();
        let ratio = |amount: f64, per: f64| if per > 0.0 { amount / per } else { 0.0 };
        let kbit_s = |bytes: u64| ratio(8e-3 * bytes as f64, seconds);
        let frames: f64 = players.iter().map(|it| f64::from(it.frames)).sum();
        let mut endings = BTreeMap::new();
        for ending in players.iter().filter_map(Player::ending) {
            *endings.entry(ending.to_string()).or_default() += 1;
        }
        Self {
            players: players.len(),
            connected: seated().count(),
            disconnects: seated().filter_map(Player::ending).count(),
            endings,
            desyncs: total(&|it| it.desyncs),
            shots: ShooterLog::total(players.iter().flat_map(|player| &player.shots)),
            corrections: Corrections { none, small, medium, hard },
            bandwidth: Bandwidth {
                down_kbit_s: kbit_s(total(&|it| it.bytes_received)),
                up_kbit_s: kbit_s(total(&|it| it.bytes_sent)),
            },
            frames: Frames {
                per_second: ratio(frames, seconds),
                mean_us: ratio(players.iter().map(|it| it.cost.as_secs_f64() * 1e6).sum(), frames),
            },
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { players, connected, disconnects, desyncs, .. } = self;
        writeln!(
            out,
            "Bots         {connected} of {players} connected, {disconnects} disconnected, {desyncs} desyncs"
        )?;
        let Shots { fired, seen_hits, void, confirmed, agreement, .. } = self.shots;
        let agreement =
            agreement.map_or(String::new(), |it| format!(": {:.2}% agreement", 100.0 * it));
        writeln!(
            out,
            "Shots        {fired} fired, {seen_hits} seen to hit, {void} void, {confirmed} confirmed{agreement}"
        )?;
        let Corrections { none, small, medium, hard } = self.corrections;
        writeln!(out, "Corrections  {none} none, {small} small, {medium} medium, {hard} hard")?;
        let Bandwidth { down_kbit_s, up_kbit_s } = self.bandwidth;
        writeln!(
            out,
            "Payload      {down_kbit_s:.0} kbit/s down and {up_kbit_s:.0} up for each bot"
        )?;
        let Frames { per_second, mean_us } = self.frames;
        write!(out, "Frames       {per_second:.0} a second, of {mean_us:.0} µs each")
    }
}
