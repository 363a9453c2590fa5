//! What the player holds down.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use fairshot::schema::Fields;
use fairshot::world::Controls;

use crate::GuestSession;

/// The resource that steers the player. It holds until you change it.
#[derive(Resource, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PlayerInput {
    /// Movement and aim.
    pub controls: Controls,
    /// Fires the weapon in hand along the aim, whenever it is ready.
    pub trigger: bool,
}

/// The resource with a game's own input, added by [`send_input`](crate::FairshotApp::send_input).
#[derive(Resource, Debug, Default)]
pub struct GameInput<T: Send + Sync + 'static>(pub T);

impl<T: Send + Sync> Deref for GameInput<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Send + Sync> DerefMut for GameInput<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

pub(crate) fn send<T: Fields + Send + Sync>(
    mut guest: If<ResMut<GuestSession>>,
    input: Res<GameInput<T>>,
) -> Result {
    if guest.client_mut().is_some_and(|client| !client.set_input(&input.0)) {
        let name = T::NAME;
        return Err(format!("{name} is not an input: add `.input::<{name}>()` to the rules").into());
    }
    Ok(())
}
