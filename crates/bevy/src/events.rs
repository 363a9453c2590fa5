//! What the sessions report, as Bevy's messages.

use bevy_ecs::prelude::*;
use fairshot::client::Notice;
use fairshot::schema::Fields;
use fairshot::world::Event;

use crate::{GuestSession, Mirror};

/// A message with something that a session reported: a guest's
/// [`GuestEvent`](fairshot_transport::GuestEvent) or [`Notice`], or a host's
/// [`HostEvent`](fairshot_transport::HostEvent) or [`Event`](struct@Event).
#[derive(Message, Clone, Debug)]
pub struct Received<T: Send + Sync + 'static>(pub T);

/// A message for each event that is a `T`, once it is [mirrored](crate::FairshotApp::mirror_event).
///
/// It comes once. A client has it as soon as it is predicted, which is the time to start an
/// effect. To learn that the server disagreed, read [`Notice::Withdrawn`].
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Happened<T: Send + Sync + 'static> {
    /// The event's fields.
    pub value: T,
    /// The entity that it came from, if that is mirrored.
    pub source: Option<Entity>,
    /// The whole event, with its tick and owner.
    pub event: Event,
}

pub(crate) fn pick<T: Fields + Send + Sync>(
    guest: Option<Res<GuestSession>>,
    mirror: Res<Mirror>,
    mut notices: MessageReader<Received<Notice>>,
    mut served: MessageReader<Received<Event>>,
    mut happened: MessageWriter<Happened<T>>,
) {
    let noticed = notices.read().filter_map(|Received(notice)| match notice {
        Notice::Predicted(event) | Notice::Reported(event) => Some(event),
        _ => None,
    });
    // A player who hosts hears of each event through their client.
    let served = served.read().map(|Received(event)| event).filter(|_| guest.is_none());
    happened.write_batch(noticed.chain(served).filter_map(|&event| {
        Some(Happened { value: event.get()?, source: mirror.entity(event.source()), event })
    }));
}
