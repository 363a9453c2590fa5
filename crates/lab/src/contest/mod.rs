//! Bots playing a scene, with everything measured.

mod note;
mod setup;
mod venue;

use fairshot::bodies::Body;
use fairshot::client::Notice;
use fairshot::level::Level;
use fairshot::math::max;
use fairshot::server::Server;
use fairshot::world::{EntityId, Event, Kind};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
pub use setup::MatchSettings;
pub use venue::Venue;

use crate::bots::Bot;
use crate::measures::{CorrectionLog, CoverLog, OutageLog, ShotLog};
use crate::{
    Bandwidth, Happening, LabError, Participant, Percentiles, Samples, Session, Setup, Summary,
    Timing,
};

/// The frame rates that bots take in turn. None is a tick rate, so frames fall between ticks.
const FRAME_RATES: [f64; 4] = [60.0, 144.0, 75.0, 110.0];

/// Seconds in which the clocks settle, before late inputs are counted.
const WARM_UP: f64 = 2.0;

/// Seconds before the end at which bots hold fire, so that their last rays are settled by then.
const CEASEFIRE: f64 = 0.75;

/// The most seconds that a match runs on for its last projectiles: the longest lifetime, and lag.
const LONGEST_OVERTIME: f64 = 35.0;

/// A match between bots.
///
/// ```
/// use fairshot_lab::{Link, Match, MatchSettings, Scene};
///
/// let mut settings = MatchSettings::new(Scene::load("duel")?);
/// settings.link = Link::with_rtt_ms(150.0).rough(20.0, 5.0);
/// settings.seconds = Some(10.0);
/// let summary = Match::new(&settings)?.finish();
/// assert_eq!(summary.shots.agreement, Some(1.0));
/// # Ok::<(), fairshot_lab::LabError>(())
/// ```
pub struct Match {
    setup: Setup,
    note: String,
    session: Session,
    bots: Vec<Bot>,
    shots: ShotLog,
    corrections: CorrectionLog,
    cover: CoverLog,
    outages: OutageLog,
    samples: Samples,
    late_while_warming_up: u64,
    /// When a projectile was last in the air, or 0.
    last_airborne: f64,
    fastest_crate: f32,
}

impl Match {
    /// Loads the level and seats the bots.
    pub fn new(settings: &MatchSettings) -> Result<Self, LabError> {
        let venue = Venue::new(settings)?;
        let mut random = Pcg32::seed_from_u64(settings.seed);
        let mut session =
            Session::new(venue.level.clone(), &venue.rules, venue.server.clone(), random.random());
        let mut bots = Vec::new();
        while let Some(participant) = session.join(settings.link, venue.client.clone()) {
            participant.frame_rate = FRAME_RATES[bots.len() % FRAME_RATES.len()];
            let place = bots.len() as f64 / venue.setup.players as f64;
            participant.trace = settings.trace.clone().map(|it| (it.clone(), place * it.seconds()));
            bots.push(venue.bot(bots.len(), random.random()));
        }
        let (shots, corrections, cover, samples, late_while_warming_up, last_airborne) =
            Default::default();
        Ok(Self {
            setup: venue.setup,
            note: venue.note,
            session,
            bots,
            shots,
            corrections,
            cover,
            samples,
            late_while_warming_up,
            last_airborne,
            outages: OutageLog::default(),
            fastest_crate: 0.0,
        })
    }

    /// Runs up to and including the server's next tick. False, with nothing run, once it is over.
    pub fn advance(&mut self) -> bool {
        if self.is_over() {
            return false;
        }
        while let Happening::Frame(index) = self.session.advance() {
            self.play_frame(index);
        }
        self.watch_tick();
        true
    }

    /// How much of the match has been played, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.seconds() / self.setup.seconds).clamp(0.0, 1.0)
    }

    /// The server.
    pub fn server(&self) -> &Server {
        &self.session.server
    }

    /// The [note](Venue::note) of its venue.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// The level.
    pub fn level(&self) -> &Level {
        self.session.level()
    }

    /// For one of the server's impact events, whom the shooter has seen that shot hit.
    pub fn seen_target(&self, impact: &Event) -> Option<EntityId> {
        self.shots.seen_target(impact)
    }

    /// Plays whatever is left, and sums it all up.
    pub fn finish(mut self) -> Summary {
        while self.advance() {}
        let (state, participants) = (self.session.server.state(), &self.session.participants);
        let kbit_s = |bytes: u64| 8e-3 * bytes as f64 / self.seconds() / participants.len() as f64;
        let largest = |it: &Participant| it.downlink.largest.max(it.uplink.largest);
        Summary {
            ticks: state.tick().0,
            state_hash: format!("{:016x}", state.hash()),
            desyncs: participants.iter().map(|it| it.desyncs).sum(),
            never_played: participants
                .iter()
                .filter(|it| it.client.view().viewpoint(it.player).is_none())
                .count(),
            late_inputs: self.late_inputs() - self.late_while_warming_up,
            outages: self.outages.summary,
            deepest_in_wall_m: self.cover.deepest_in_wall,
            fastest_crate_m_s: self.fastest_crate,
            shots: self.shots.total(),
            shots_by_weapon: self.shots.by_weapon(state.rules()),
            shots_by_lag: self.shots.by_lag(state.rules()),
            hits_by_hitbox: self.shots.by_hitbox(),
            hits_through_walls: self.shots.through_walls(),
            hits_on_riders: self.shots.on_riders(state.rules()),
            refusals: self.shots.refusals(),
            cover: self.cover.summarise(),
            corrections: self.corrections.summarise(),
            bandwidth: Bandwidth {
                down_kbit_s: kbit_s(participants.iter().map(|it| it.downlink.bytes).sum()),
                up_kbit_s: kbit_s(participants.iter().map(|it| it.uplink.bytes).sum()),
                max_datagram: participants.iter().map(largest).max().unwrap_or(0),
            },
            timing: Timing {
                server_tick_us: Percentiles::of(&self.samples.server_tick_us),
                rollback_us: Percentiles::of(&self.samples.rollback_us),
            },
            samples: Samples {
                correction_m: self.corrections.distances,
                in_cover_ms: self.cover.in_cover_ms,
                ..self.samples
            },
            setup: self.setup,
        }
    }

    fn seconds(&self) -> f64 {
        self.session.now().as_secs_f64()
    }

    /// A shooter sees its projectile land up to one lag after the server does.
    fn is_over(&self) -> bool {
        let (now, overtime) = (self.seconds(), self.seconds() - self.setup.seconds);
        let all_seen = self.last_airborne == 0.0 || now - self.last_airborne > CEASEFIRE;
        overtime > -1e-6 && all_seen && self.shots.is_settled() || overtime > LONGEST_OVERTIME
    }

    fn play_frame(&mut self, index: usize) {
        let (now, cost, level) =
            (self.session.now(), self.session.cost, self.session.level().clone());
        let Participant { client, controls, notices, .. } = &mut self.session.participants[index];
        let bot = &mut self.bots[index];
        bot.ceasefire = now.as_secs_f64() >= self.setup.seconds - CEASEFIRE;
        let played = bot.play(client, now);
        *controls = played.controls;
        if let Some((shot, weapon)) = played.shot {
            self.shots.note_click(client, shot, weapon);
        }

        notices.extend(std::iter::from_fn(|| client.poll_notice()));
        for notice in notices.drain(..) {
            match notice {
                Notice::Sighted(sighting) => self.shots.note_sighting(client, sighting, &level),
                Notice::Reconciled(correction) => {
                    self.corrections.add(&correction);
                    if correction.replayed > 0 {
                        self.samples.rollback_us.push(cost.as_secs_f32() * 1e6);
                    }
                }
                _ => {}
            }
        }
    }

    fn watch_tick(&mut self) {
        let server = &self.session.server;
        self.samples.server_tick_us.push(self.session.cost.as_secs_f32() * 1e6);
        self.outages.watch_tick(&self.session);
        self.shots.watch_tick(server.state(), server.events());
        self.cover.watch_tick(server.state(), server.events(), self.session.level());
        if server.state().of_kind(Kind::PROJECTILE).next().is_some() {
            self.last_airborne = self.seconds();
        }
        let crates = server.state().with::<Body>().filter(|body| body.kind_name() == "crate");
        let speeds = crates.filter_map(|it| it.get::<Body>()).map(|body| body.velocity.length());
        self.fastest_crate = speeds.fold(self.fastest_crate, max);
        if self.seconds() <= WARM_UP {
            self.late_while_warming_up = self.late_inputs();
        }
    }

    fn late_inputs(&self) -> u64 {
        let stats =
            self.session.participants.iter().filter_map(|it| self.session.server.stats(it.player));
        stats.map(|stats| stats.late_inputs).sum()
    }
}
