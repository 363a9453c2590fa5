//! All the bots, shared among threads.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use fairshot_lab::{MatchSettings, Venue};
use fairshot_transport::udp::Token;

use super::Args;
use super::player::Player;
use crate::online::choice::Choice;

/// How long before the end bots hold fire, so that their last rays are settled by then.
const CEASEFIRE: Duration = Duration::from_millis(750);

/// The longest that they stay on for their last projectiles.
const LONGEST_OVERTIME: Duration = Duration::from_secs(10);

pub struct Troupe<'a> {
    args: &'a Args,
    defaults: MatchSettings,
    clock: Instant,
    /// The server's last label, and what was loaded for it.
    loaded: Mutex<Option<(String, Arc<Venue>)>>,
    /// Threads whose bots still wait for a verdict. Nobody leaves before, as they may be its target.
    unsettled: AtomicUsize,
}

impl<'a> Troupe<'a> {
    pub fn new(args: &'a Args, defaults: MatchSettings) -> Self {
        let (loaded, unsettled) = Default::default();
        Self { args, defaults, clock: Instant::now(), loaded, unsettled }
    }

    /// Plays with a bot for each token, and hands them back to be counted.
    pub fn play(&self, tokens: Vec<Token>) -> anyhow::Result<Vec<Player>> {
        let seeds = (0..).map(|index| self.args.seed.wrapping_mul(1000).wrapping_add(index));
        let players = tokens.into_iter().zip(seeds).enumerate();
        let players = players.map(|(index, (token, seed))| Player::new(index, token, seed));
        let mut players = players.collect::<Result<Vec<_>, _>>()?;

        // One goes ahead to learn what is played, so that nobody times out while that is loaded.
        while self.loaded.lock().is_ok_and(|loaded| loaded.is_none()) {
            players[0].play_frame(self.clock.elapsed(), self, true)?;
            if let Some(ending) = players[0].ending() {
                return Err(ending.into());
            }
            std::thread::sleep(self.frame());
        }

        let cores = self.args.threads.or(std::thread::available_parallelism().ok());
        let share = players.len().div_ceil(cores.map_or(1, NonZeroUsize::get));
        self.unsettled.store(players.len().div_ceil(share), Ordering::Relaxed);
        let end = self.clock.elapsed() + self.args.seconds;
        std::thread::scope(|scope| {
            let start = |share| scope.spawn(move || self.play_share(share, end));
            let threads: Vec<_> = players.chunks_mut(share).map(start).collect();
            threads.into_iter().try_for_each(|it| {
                it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
        Ok(players)
    }

    /// The level and the rules for a server's label. No file is opened on the server's word.
    pub fn venue(&self, label: &str) -> anyhow::Result<Arc<Venue>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, venue)) = loaded.as_ref().filter(|(known, _)| known == label) {
            return Ok(venue.clone());
        }
        let choice = self.args.choice.clone().or(Choice::from_label(label).with_files(|_| None));
        let venue = Arc::new(Venue::new(&choice.settings(self.defaults.clone())?)?);
        venue.survey();
        *loaded = Some((label.to_owned(), venue.clone()));
        Ok(venue)
    }

    pub fn servers_choice(&self) -> Choice {
        let loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.as_ref().map(|(label, _)| Choice::from_label(label)).unwrap_or_default()
    }

    /// Gives each bot a frame in turn, spread evenly over the time of one.
    fn play_share(&self, players: &mut [Player], end: Duration) -> anyhow::Result<()> {
        let turn = self.frame() / players.len() as u32;
        let (mut due, mut is_settled) = (self.clock.elapsed(), false);
        while self.unsettled.load(Ordering::Relaxed) > 0 && due < end + LONGEST_OVERTIME {
            for player in players.iter_mut() {
                std::thread::sleep(due.saturating_sub(self.clock.elapsed()));
                let now = self.clock.elapsed();
                // A thread that cannot keep up lowers its frame rate, and owes nothing.
                due = due.max(now.saturating_sub(self.frame())) + turn;
                player.is_in_overtime = now >= end;
                player.play_frame(now, self, now + CEASEFIRE >= end)?;
            }
            if !is_settled && players.iter().all(Player::is_done) {
                is_settled = true;
                self.unsettled.fetch_sub(1, Ordering::Relaxed);
            }
        }
        players.iter_mut().for_each(|player| player.guest.leave());
        Ok(())
    }

    fn frame(&self) -> Duration {
        Duration::from_secs(1) / self.args.frame_rate
    }
}
