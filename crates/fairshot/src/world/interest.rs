use std::ops::Deref;

use super::{EntityId, PlayerId, State};
use crate::level::Level;

/// The choice of what one client is sent, as [`Hooks::interest`](super::Hooks::interest) sees it.
/// Read it as the [`State`] that it wraps.
///
/// What no hook names is sent while it is within the server's
/// [`relevance_radius`](crate::server::ServerSettings::relevance_radius), or has no place.
pub struct Interest<'a> {
    pub(crate) state: &'a State,
    pub(crate) level: &'a Level,
    pub(crate) viewer: PlayerId,
    pub(crate) shown: &'a mut Vec<EntityId>,
    pub(crate) hidden: &'a mut Vec<EntityId>,
}

impl Deref for Interest<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        self.state
    }
}

impl<'a> Interest<'a> {
    /// Whose client it is. A spectator has no [entity](PlayerId::entity).
    pub fn viewer(&self) -> PlayerId {
        self.viewer
    }

    /// The state, to go through while calling [`show`](Self::show) and [`hide`](Self::hide).
    pub fn state(&self) -> &'a State {
        self.state
    }

    /// The level.
    pub fn level(&self) -> &'a Level {
        self.level
    }

    /// Sends an entity however far away it is, unless a hook hides it.
    pub fn show(&mut self, id: EntityId) {
        self.shown.push(id);
    }

    /// Keeps an entity from the client, with the events that come from it or name it, other than
    /// those that involve something of the viewer's.
    ///
    /// The match, movers, what the viewer owns and the parent of anything sent cannot be hidden.
    pub fn hide(&mut self, id: EntityId) {
        self.hidden.push(id);
    }
}
