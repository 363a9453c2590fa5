use std::sync::Arc;
use std::time::Duration;

use fairshot::level::Level;
use fairshot::server::ServerSettings;
use fairshot::world::Rules;

/// An hour is as good as never, and adds to any time without overflow.
pub(crate) const LONGEST_TIMEOUT: Duration = Duration::from_secs(3600);

/// What a match is played on and by.
#[derive(Clone)]
#[non_exhaustive]
pub struct Stage {
    /// Tells clients what to load, in any form that the game likes. It is cut to
    /// [`MAX_MESSAGE`](crate::MAX_MESSAGE) less 64 bytes.
    pub label: String,
    /// The level.
    pub level: Arc<Level>,
    /// The rules.
    pub rules: Arc<Rules>,
    /// The server's own settings, with the number of seats.
    pub server: ServerSettings,
}

impl Stage {
    /// A stage with the server's default settings.
    pub fn new(label: &str, level: Arc<Level>, rules: Arc<Rules>) -> Self {
        Self { label: label.to_owned(), level, rules, server: ServerSettings::default() }
    }
}

/// How a host treats its guests. No time counts for more than an hour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HostSettings {
    /// How long a guest may be silent. The default is 5 s.
    pub timeout: Duration,
    /// How long a guest has to load a level, during which it may be silent. The default is 60 s.
    pub load_timeout: Duration,
    /// How long a player who has lost their connection stays in the match. The default is 30 s.
    pub seat_hold: Duration,
    /// How many may watch, in those of the 128 seats that players do not have. The default is 0,
    /// since a spectator could tell a player what they see.
    pub spectators: usize,
}

impl Default for HostSettings {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(5),
            load_timeout: Duration::from_secs(60),
            seat_hold: Duration::from_secs(30),
            spectators: 0,
        }
    }
}

impl HostSettings {
    pub(super) fn bounded(mut self) -> Self {
        for time in [&mut self.timeout, &mut self.load_timeout, &mut self.seat_hold] {
            *time = LONGEST_TIMEOUT.min(*time);
        }
        self
    }
}
