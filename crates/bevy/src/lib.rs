//! Fairshot in a Bevy app, as a client, a server or both.
//!
//! Add [`FairshotPlugin`], and insert a [`GuestSession`] to play or a [`HostSession`] to serve. Each
//! thing in the match is then an entity with [`Mirrored`] and, if it has a place, a `Transform`.
//!
//! ```
//! use bevy_app::prelude::*;
//! use bevy_ecs::prelude::*;
//! use fairshot::deathmatch::{Killed, Vitals};
//! use fairshot_bevy::{FairshotApp, FairshotPlugin, Happened, Part, PlayerInput, Viewpoint};
//!
//! fn charge(mut input: ResMut<PlayerInput>, own: Single<&Part<Vitals>, With<Viewpoint>>) {
//!     input.controls.forward = if own.health > 30.0 { 1.0 } else { -1.0 };
//!     input.trigger = true;
//! }
//!
//! fn kill_feed(mut kills: MessageReader<Happened<Killed>>) {
//!     for kill in kills.read() {
//!         println!("{:?} killed {:?}", kill.value.by, kill.event.owner());
//!     }
//! }
//!
//! App::new()
//!     .add_plugins((bevy_time::TimePlugin, FairshotPlugin))
//!     .mirror_part::<Vitals>()
//!     .mirror_event::<Killed>()
//!     .add_systems(Update, (charge, kill_feed))
//!     .update();
//! ```

mod events;
mod input;
mod mirror;
mod place;
mod session;

use bevy_app::{App, Last, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
pub use events::{Happened, Received};
use fairshot::client::Notice;
use fairshot::schema::Fields;
use fairshot::world::Event;
use fairshot_transport::{GuestEvent, HostEvent};
pub use input::{GameInput, PlayerInput};
pub use mirror::{Mirror, Mirrored, Part, Projectile, Viewpoint};
pub use place::{Eye, to_position, to_translation};
pub use session::{GuestSession, HostSession};

/// Runs the sessions that the app has, and keeps its entities as the match has them.
/// It needs Bevy's `TimePlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct FairshotPlugin;

/// The plugin's systems, to order your own against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FairshotSystems {
    /// In `PreUpdate`: the host runs its ticks, and the guest takes in what has come.
    Receive,
    /// In `PostUpdate`, before transforms propagate: the client plays one frame with the input
    /// that `Update` left, and the entities follow.
    Play,
}

/// The order within [`FairshotSystems::Play`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    Input,
    Frame,
    Entities,
    Details,
}

impl Plugin for FairshotPlugin {
    fn build(&self, app: &mut App) {
        let steps = (Step::Input, Step::Frame, Step::Entities, Step::Details);
        let receive = (session::run_host, session::receive);
        let entities = (mirror::follow_view, place::place_eyes);
        app.init_resource::<PlayerInput>()
            .init_resource::<Mirror>()
            .add_message::<Received<GuestEvent>>()
            .add_message::<Received<HostEvent>>()
            .add_message::<Received<Notice>>()
            .add_message::<Received<Event>>()
            .configure_sets(PostUpdate, steps.chain().in_set(FairshotSystems::Play))
            .configure_sets(PostUpdate, FairshotSystems::Play.before(TransformSystems::Propagate))
            .configure_sets(PostUpdate, Step::Entities.run_if(session::may_have_changed))
            .configure_sets(PostUpdate, Step::Details.run_if(session::may_have_changed))
            .add_systems(PreUpdate, receive.chain().in_set(FairshotSystems::Receive))
            .add_systems(PostUpdate, session::play.in_set(Step::Frame))
            .add_systems(PostUpdate, entities.chain().in_set(Step::Entities))
            .add_systems(Last, session::part_on_exit);
    }
}

/// Tells the plugin of a game's own types. Each must be in the game's rules too.
pub trait FairshotApp {
    /// Gives each entity whose kind has a `T` a [`Part<T>`].
    fn mirror_part<T: Fields + PartialEq + Send + Sync>(&mut self) -> &mut Self;

    /// Writes a [`Happened<T>`] for each event that is a `T`.
    fn mirror_event<T: Fields + Send + Sync>(&mut self) -> &mut Self;

    /// Adds the resource [`GameInput<T>`], and sends it with every frame.
    fn send_input<T: Fields + Default + Send + Sync>(&mut self) -> &mut Self;
}

impl FairshotApp for App {
    fn mirror_part<T: Fields + PartialEq + Send + Sync>(&mut self) -> &mut Self {
        self.add_systems(PostUpdate, mirror::follow_part::<T>.in_set(Step::Details))
    }

    fn mirror_event<T: Fields + Send + Sync>(&mut self) -> &mut Self {
        // A second system would tell of each event twice.
        if self.world().contains_resource::<Messages<Happened<T>>>() {
            return self;
        }
        self.add_message::<Happened<T>>()
            .add_systems(PostUpdate, events::pick::<T>.in_set(Step::Details))
    }

    fn send_input<T: Fields + Default + Send + Sync>(&mut self) -> &mut Self {
        self.init_resource::<GameInput<T>>()
            .add_systems(PostUpdate, input::send::<T>.in_set(Step::Input))
    }
}
