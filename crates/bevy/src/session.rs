//! The two ends of a session, and the systems that drive them.

use std::ops::{Deref, DerefMut};

use bevy_app::AppExit;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Real, Time};
use fairshot::client::{Client, Notice};
use fairshot::server::Server;
use fairshot::world::{Event, State};
use fairshot_transport::{Connector, Ending, Guest, GuestEvent, Host, HostEvent, Role};

use crate::{PlayerInput, Received};

type AnyGuest = Guest<Box<dyn Connector + Send + Sync>>;

/// The resource that makes an app a client. It derefs to its [`Guest`], for loading a level and
/// for the client's commands. The plugin sees to its packets, events and frames.
#[derive(Resource)]
pub struct GuestSession(AnyGuest);

impl GuestSession {
    /// Starts to join the match at the other end of `connector`. Answer [`GuestEvent::Load`] with
    /// [`Guest::load`].
    pub fn new(connector: impl Connector + Send + Sync + 'static, role: Role) -> Self {
        Self(Guest::new(Box::new(connector), role))
    }
}

impl Deref for GuestSession {
    type Target = AnyGuest;

    fn deref(&self) -> &AnyGuest {
        &self.0
    }
}

impl DerefMut for GuestSession {
    fn deref_mut(&mut self) -> &mut AnyGuest {
        &mut self.0
    }
}

/// The resource that makes an app a server. It derefs to its [`Host`], which the plugin updates.
#[derive(Resource)]
pub struct HostSession {
    host: Host,
    /// Whether a tick ran in this frame.
    has_ticked: bool,
}

impl HostSession {
    /// Runs this host from the next frame on.
    pub fn new(host: Host) -> Self {
        Self { host, has_ticked: false }
    }
}

impl Deref for HostSession {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.host
    }
}

impl DerefMut for HostSession {
    fn deref_mut(&mut self) -> &mut Host {
        &mut self.host
    }
}

/// What the entities follow: the guest's view or, in an app with no guest, the host's state.
#[derive(SystemParam)]
pub(crate) struct Shown<'w> {
    guest: Option<Res<'w, GuestSession>>,
    host: Option<Res<'w, HostSession>>,
}

impl Shown<'_> {
    pub fn client(&self) -> Option<&Client> {
        self.guest.as_ref()?.client()
    }

    pub fn server(&self) -> Option<&Server> {
        self.host.as_ref().filter(|_| self.guest.is_none()).map(|host| host.server())
    }

    pub fn state(&self) -> Option<&State> {
        self.client().map(Client::view).or(self.server().map(Server::state))
    }

    pub fn viewpoint(&self) -> Option<fairshot::world::Entity<'_>> {
        self.client().and_then(|client| client.view().viewpoint(client.player()?))
    }
}

/// A dedicated server has many frames for each tick, and nothing to show for the rest.
pub(crate) fn may_have_changed(shown: Shown) -> bool {
    shown.guest.is_some() || shown.host.is_none_or(|host| host.has_ticked)
}

pub(crate) fn run_host(
    mut session: If<ResMut<HostSession>>,
    time: Res<Time<Real>>,
    mut events: MessageWriter<Received<Event>>,
    mut news: MessageWriter<Received<HostEvent>>,
) {
    session.has_ticked = false;
    while session.host.update(time.elapsed()) {
        session.has_ticked = true;
        events.write_batch(session.server().events().iter().copied().map(Received));
    }
    news.write_batch(std::iter::from_fn(|| session.poll_event()).map(Received));
}

pub(crate) fn receive(
    mut guest: If<ResMut<GuestSession>>,
    time: Res<Time<Real>>,
    mut news: MessageWriter<Received<GuestEvent>>,
) {
    guest.receive(time.elapsed());
    news.write_batch(std::iter::from_fn(|| guest.poll_event()).map(Received));
}

pub(crate) fn play(
    mut guest: If<ResMut<GuestSession>>,
    time: Res<Time<Real>>,
    input: Res<PlayerInput>,
    mut notices: MessageWriter<Received<Notice>>,
) {
    if let Some(client) = guest.client_mut() {
        client.update(time.elapsed(), &input.controls);
        if input.trigger {
            client.fire(input.controls.aim);
        }
        notices.write_batch(std::iter::from_fn(|| client.poll_notice()).map(Received));
    }
    guest.flush(time.elapsed());
}

/// Tells the other end, which would otherwise wait for a timeout.
pub(crate) fn part_on_exit(
    exits: MessageReader<AppExit>,
    time: Res<Time<Real>>,
    guest: Option<ResMut<GuestSession>>,
    host: Option<ResMut<HostSession>>,
) {
    if exits.is_empty() {
        return;
    }
    if let Some(mut guest) = guest {
        guest.leave();
    }
    if let Some(mut host) = host.filter(|host| host.ending().is_none()) {
        host.close(Ending::Stopped);
        host.update(time.elapsed());
    }
}
