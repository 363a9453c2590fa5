//! What is due to one client, and how much each piece matters.
//!
//! A piece's priority is how wrong the client has it, in metres, times how much that matters
//! where it is. Waiting counts as being wrong, so everything has its turn.

use super::census::{Member, Place};
use super::drift::LEAP;
use super::replica::{Holding, Replica, Standing, Told};
use super::{Present, Recipient};
use crate::math::{max, min};
use crate::schema::Audience;
use crate::wire::{BASE_REACH, Departure};
use crate::world::Kind;

/// What comes within this many metres is near: it is in every snapshot until the client has it
/// exactly, so that one lost packet costs the prediction nothing. The default prediction radius,
/// and what a player covers in a round trip.
const NEAR: f32 = 14.0;

/// Seconds ahead for which an entity's course counts towards its being near.
const LOOK_AHEAD: f32 = 0.5;

/// Within this many metres, a player's buffered inputs are passed on. Every tick that a client
/// need not guess shrinks its corrections, and nobody further off can touch it in time.
const FORWARDING_RADIUS: f32 = 5.0;

/// The drift that goes unsent, for each metre of distance and at most: under a pixel at 4K.
const TOLERANCE_ANGLE: f32 = 0.000_4;
const MAX_TOLERANCE: f32 = 0.1;

/// Seconds after which any change is due. It is half a picture's span, so that a shot is still
/// rebuilt exactly when one packet is lost.
const REFRESH: f32 = 0.125;

/// The line of fire is this many metres wide at the muzzle, and widens by this much a metre. That
/// covers the lead on a running target.
const LINE_WIDTH: f32 = 0.5;
const LINE_SPREAD: f32 = 0.025;

/// Snapshots for which a target stays watched after leaving the line of fire.
const WATCH: u8 = 8;

/// The drift that the square of each snapshot's wait counts as, in metres.
const IMPATIENCE: f32 = 0.001;

/// The drift that inputs to pass on, and news that is already on its way, count as.
const UNFORWARDED: f32 = 0.02;
const REPEAT: f32 = 0.001;

/// The distance that something with no place counts as being at.
const PLACELESS: f32 = 10.0;

/// Above every priority that is weighed.
const PRESSING: f32 = f32::MAX;

/// A client cannot predict without these: they are sent whatever the budget.
pub(super) const VITAL: f32 = f32::INFINITY;

/// A candidate for a snapshot. The greater comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bid(u64);

impl Bid {
    const INPUTS: u64 = 1 << 31;
    const NEAR: u64 = 1 << 30;

    /// The bits of a float that is not negative are in the order of its value.
    fn new(priority: f32, tag: u32, flags: u64) -> Self {
        Self(u64::from(priority.to_bits()) << 32 | flags | u64::from(tag))
    }

    pub fn tag(self) -> u32 {
        (self.0 & (Self::NEAR - 1)) as u32
    }

    pub fn is_vital(self) -> bool {
        (self.0 >> 32) as u32 == VITAL.to_bits()
    }

    /// Whether it is for the inputs of the entity's owner, as well as for its row.
    pub fn has_inputs(self) -> bool {
        self.0 & Self::INPUTS != 0
    }

    /// Whether the client's prediction may go wrong without it.
    pub fn is_near(self) -> bool {
        self.0 & Self::NEAR != 0
    }
}

/// Lists what is due, and notes which entities the client already has as they are.
pub(super) fn collect_bids(
    bids: &mut Vec<Bid>,
    replica: &mut Replica,
    recipient: &Recipient,
    present: &Present<'_>,
) {
    let (census, rules) = (present.census, present.state.rules());
    let (acked, hoped_for) = (replica.acked, replica.hoped_for());
    let refresh = (rules.ticks(REFRESH) / rules.snapshot_interval()) as u32;
    bids.clear();
    for ((holding, member), tag) in replica.holdings.iter_mut().zip(&census.members).zip(0..) {
        if !member.exists || holding.standing != Standing::Relevant {
            bids.extend(departure_priority(holding, member, acked).map(|it| Bid::new(it, tag, 0)));
            continue;
        }
        let access = recipient.access_to(member);
        let has_rows = holding.told == Told::Rows(access);
        let is_current = |age: u32| {
            has_rows && member.is_still && age < BASE_REACH && age <= member.unchanged_for(access)
        };
        if is_current(holding.newest_of(acked)) {
            (holding.carried, holding.waited) = (holding.carried | 1, 0);
            continue;
        }

        // Its old parent may be departing, and a client must never have the one without the other.
        if has_rows && holding.newest_of(acked) > member.attached_for.into() {
            bids.push(Bid::new(PRESSING, tag, 0));
            continue;
        }

        let distance = distance_to(member, recipient);
        let is_watched = member.place.is_some_and(|place| is_in_line_of_fire(place, recipient));
        holding.watched = if is_watched { WATCH } else { holding.watched.saturating_sub(1) };
        let is_close = distance < NEAR || holding.watched > 0 || member.id.kind() == Kind::MOVER;

        let age = if has_rows { holding.newest_of(hoped_for) } else { BASE_REACH };
        let urgency = if is_current(age) {
            if !is_close {
                continue;
            }
            REPEAT
        } else {
            let drift = if age < BASE_REACH { census.drift(tag, 0, age) } else { LEAP };
            if !is_close && age < refresh && drift < min(distance * TOLERANCE_ANGLE, MAX_TOLERANCE)
            {
                continue;
            }
            holding.waited = holding.waited.saturating_add(1);
            drift + IMPATIENCE * f32::from(holding.waited) * f32::from(holding.waited)
        };
        let priority = urgency * weight(distance, holding.watched > 0);
        bids.push(Bid::new(priority, tag, if distance < NEAR { Bid::NEAR } else { 0 }));
    }

    let is_pending = |tag: &&u32| replica.holdings[**tag as usize].carried & 1 == 0;
    bids.extend(recipient.vitals.iter().filter(is_pending).map(|&tag| Bid::new(VITAL, tag, 0)));
}

/// A bid to pass on the inputs that steer an entity, if it is near enough.
pub(super) fn inputs_bid(tag: u32, member: &Member, recipient: &Recipient) -> Option<Bid> {
    let (own, other) = recipient.place.zip(member.place).filter(|(own, _)| own.radius > 0.0)?;
    let distance = max((other.centre - own.centre).length() - other.radius, 0.0);
    (distance < FORWARDING_RADIUS && member.owner != Some(recipient.player))
        .then(|| Bid::new(UNFORWARDED * weight(distance, false), tag, Bid::INPUTS))
}

/// A departure is a few bits, so it goes in every snapshot until one of them has arrived.
fn departure_priority(holding: &mut Holding, member: &Member, acked: u64) -> Option<f32> {
    match holding.told {
        Told::Nothing => return None,
        Told::Rows(_) if member.exists => holding.tell(Told::Departure(Departure::OutOfRelevance)),
        Told::Rows(_) => holding.tell(Told::Departure(Departure::Destroyed)),
        Told::Departure(_) if holding.carried & acked != 0 => {
            holding.tell(Told::Nothing);
            return None;
        }
        Told::Departure(_) => {}
    }
    let is_pressing = holding.carried == 0 || member.parent.is_some();
    Some(if is_pressing { PRESSING } else { REPEAT * weight(0.0, false) })
}

/// The least gap that there will soon be between the recipient's middle and an entity.
#[inline]
fn distance_to(member: &Member, recipient: &Recipient) -> f32 {
    if member.owner == Some(recipient.player) {
        return 0.0;
    }
    let Some((own, other)) = recipient.place.zip(member.place) else { return PLACELESS };
    let (offset, way) = (other.centre - own.centre, (other.velocity - own.velocity) * LOOK_AHEAD);
    let share = min(max(-offset.dot(way) / (way.length_squared() + 1e-6), 0.0), 1.0);
    max((offset + way * share).length() - other.radius, 0.0)
}

#[inline]
fn is_in_line_of_fire(target: Place, recipient: &Recipient) -> bool {
    target.radius > 0.0
        && recipient.lines_of_fire.iter().any(|&(from, direction)| {
            let offset = target.centre - from;
            let along = offset.dot(direction);
            let width = LINE_WIDTH + target.radius + LINE_SPREAD * along;
            along > -target.radius && (offset - direction * along).length_squared() < width * width
        })
}

/// How much a metre of error matters: to the eye, which falls with distance, to the player's own
/// movement, which falls much faster, and to their shots.
#[inline]
fn weight(distance: f32, is_watched: bool) -> f32 {
    let (sight, squared) = (1.0 / (1.0 + distance), distance * distance);
    let touch = 8.0 / (1.0 + squared * distance);
    sight + touch + if is_watched { 0.2 } else { 0.0 }
}

impl Recipient {
    /// Entities with no secrets are the same for everyone, and so are coded once.
    #[inline]
    pub fn access_to(&self, member: &Member) -> Audience {
        if member.has_secrets { self.access(member.owner) } else { Audience::All }
    }
}
