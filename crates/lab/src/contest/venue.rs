//! All that a match needs before anyone joins.

use std::sync::Arc;

use fairshot::client::ClientSettings;
use fairshot::level::Level;
use fairshot::server::ServerSettings;
use fairshot::world::{MAX_PLAYERS, Rules};

use crate::bots::{Behaviour, Bot, Ground};
use crate::{Game, LabError, MatchSettings, Setup};

/// The level, rules and bots of a match, for a server and clients that are connected in any way.
#[derive(Clone)]
#[non_exhaustive]
pub struct Venue {
    /// What is played.
    pub setup: Setup,
    /// The level.
    pub level: Arc<Level>,
    /// The rules.
    pub rules: Arc<Rules>,
    /// For the server, with a seat for each player.
    pub server: ServerSettings,
    /// For each client.
    pub client: ClientSettings,
    /// For a [`Recording`](crate::Recording) to keep, so that the same rules can be built again.
    pub note: String,
    game: Arc<dyn Game>,
    behaviours: Vec<Behaviour>,
    ground: Arc<Ground>,
}

impl Venue {
    /// Loads the level and builds the rules.
    pub fn new(settings: &MatchSettings) -> Result<Self, LabError> {
        let setup = settings.setup()?;
        let ground = settings.ground(setup.players)?;
        let mut server = ServerSettings::default();
        (server.seats, server.rewind) = (setup.players, settings.rewind);
        let mut client = ClientSettings::default();
        if !settings.predict_neighbours {
            client.prediction_radius = 0.0;
        }
        Ok(Self {
            setup,
            level: ground.level.clone(),
            rules: settings.rules(ground.centre)?,
            server,
            client,
            note: settings.note(ground.centre)?,
            game: settings.game.clone(),
            behaviours: (0..MAX_PLAYERS).map(|index| settings.scene.behaviour(index)).collect(),
            ground: Arc::new(ground),
        })
    }

    /// Finds the ways through the level now. Otherwise the first bot to need one does, and on a
    /// real clock that pause could cost it its connection.
    pub fn survey(&self) {
        self.ground.navigation();
    }

    /// The rules that other settings give on the same level, which is not loaded again.
    pub fn rules_for(&self, settings: &MatchSettings) -> Result<Arc<Rules>, LabError> {
        settings.rules(self.ground.centre)
    }

    /// The bot with this index, which decides its behaviour and its tactics.
    pub fn bot(&self, index: usize, seed: u64) -> Bot {
        let behaviour = self.behaviours[index % MAX_PLAYERS];
        Bot::new(behaviour, self.game.tactics(index), self.ground.clone(), seed)
    }
}
