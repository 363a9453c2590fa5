//! What the panel can change.

use std::sync::Arc;
use std::time::Duration;

use fairshot::client::ClientSettings;
use fairshot::server::Rewind;
use fairshot::weapons::HitMode;
use fairshot_lab::{Link, LinkTrace, MatchSettings};

/// When the bots of a hosted match shoot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotFire {
    /// They only move.
    Never,
    /// They take turns, so that a crowd lives long enough to form.
    Sometimes,
    /// Whenever they have a target.
    Always,
}

#[derive(Clone, Debug)]
pub(crate) struct Netcode {
    /// On a real server, this is added to the real link.
    pub link: Link,
    pub trace: Option<Arc<LinkTrace>>,
    pub rewind: Rewind,
    /// With `None`, each weapon has its own.
    pub hit_mode: Option<HitMode>,
    pub predicts_neighbours: bool,
    pub smooths: bool,
    pub bot_fire: BotFire,
}

impl Netcode {
    pub fn new(settings: &MatchSettings, bot_fire: BotFire) -> Self {
        Self {
            link: settings.link,
            trace: settings.trace.clone(),
            rewind: settings.rewind,
            hit_mode: settings.hit_mode,
            predicts_neighbours: settings.predict_neighbours,
            smooths: true,
            bot_fire,
        }
    }

    pub fn link_at(&self, now: Duration) -> Link {
        self.trace.as_ref().map_or(self.link, |trace| trace.on_top_of(self.link, now.as_secs_f64()))
    }

    pub fn is_helping(&self) -> bool {
        self.rewind != Rewind::Off || self.predicts_neighbours || self.smooths
    }

    /// Switches all of Fairshot's help off, or all of it on. The hit mode can stay, since with no
    /// rewind a projectile has no lag to make up.
    pub fn toggle_help(&mut self) {
        let helps = !self.is_helping();
        self.rewind = if helps { Rewind::Exact } else { Rewind::Off };
        (self.predicts_neighbours, self.smooths) = (helps, helps);
    }

    pub fn apply(&self, settings: &mut ClientSettings) {
        *settings = ClientSettings::default();
        if !self.predicts_neighbours {
            settings.prediction_radius = 0.0;
        }
        if !self.smooths {
            (settings.smoothing.small_time, settings.smoothing.medium_time) = (0.0, 0.0);
        }
    }
}
