//! What is due to one client, and how much each piece matters.
//!
//! A piece's priority is how wrong the client has it, in metres, times how much that matters
//! where it is. Waiting counts as being wrong, so everything has its turn.

use super::bids::{Bid, Rank};
use super::census::Member;
use super::drift::LEAP;
use super::replica::{Holding, Replica, Standing, Told};
use super::survey::{PLACELESS, Survey};
use super::{Present, Recipient};
use crate::math::min;
use crate::schema::Audience;
use crate::wire::{BASE_REACH, Departure};
use crate::world::Kind;

/// What comes within this many metres is near: it is in every snapshot until the client has it
/// exactly, so that one lost packet costs the prediction nothing. The default prediction radius,
/// and what a player covers in a round trip.
const NEAR: f32 = 14.0;

/// Within this many metres, a player's buffered inputs are passed on. Every tick that a client
/// need not guess shrinks its corrections, and nobody further off can touch it in time.
const FORWARDING_RADIUS: f32 = 5.0;

/// The drift that goes unsent, for each metre of distance and at most: under a pixel at 4K.
const TOLERANCE_ANGLE: f32 = 0.000_4;
const MAX_TOLERANCE: f32 = 0.1;

/// Seconds after which any change is due. It is half a picture's span, so that a shot is still
/// rebuilt exactly when one packet is lost.
const REFRESH: f32 = 0.125;

/// Snapshots for which a target stays watched after leaving the line of fire.
const WATCH: u8 = 8;

/// The drift that the square of each snapshot's wait counts as, in metres.
const IMPATIENCE: f32 = 0.001;

/// The drift that inputs to pass on, and news that is already on its way, count as.
const UNFORWARDED: f32 = 0.02;
const REPEAT: f32 = 0.001;

/// How much more an error matters in what the player touches than in what they only see, and the
/// weight of being in their line of fire: that of being seen at 4 m.
const TOUCH: f32 = 40.0;
const AIMED_AT: f32 = 0.2;

/// Lists what is due, and notes which entities the client already has as they are.
pub(super) fn collect_bids(
    bids: &mut Vec<Bid>,
    replica: &mut Replica,
    recipient: &Recipient,
    survey: &Survey,
    present: &Present<'_>,
) {
    let (census, rules) = (present.census, present.state.rules());
    let (acked, hoped_for) = (replica.acked, replica.hoped_for());
    let refresh = (rules.ticks(REFRESH) / rules.snapshot_interval()) as u32;
    bids.clear();
    for ((holding, member), tag) in replica.holdings.iter_mut().zip(&census.members).zip(0..) {
        if !member.exists || holding.standing != Standing::Relevant {
            bids.extend(departure(holding, member, [acked, hoped_for]).map(|it| Bid::new(tag, it)));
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
        let is_reattached = has_rows && holding.newest_of(acked) > member.attached_for.into();
        // The client may still show the last entity to have had this tag.
        let is_haunted =
            matches!(holding.told, Told::Departure(_)) && holding.carried & hoped_for == 0;
        if is_reattached || is_haunted {
            bids.push(Bid::new(tag, Rank::PRESSING));
            continue;
        }

        let distance = match member.place {
            _ if member.owner == Some(recipient.player) => 0.0,
            Some(_) => survey.distance(tag as usize),
            None => PLACELESS,
        };
        let is_watched = survey.is_in_line_of_fire(tag as usize);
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
        let rank = Rank::of(urgency * weight(distance, holding.watched > 0));
        bids.push(Bid { is_near: distance < NEAR, ..Bid::new(tag, rank) });
    }

    let is_pending = |tag: &&u32| replica.holdings[**tag as usize].carried & 1 == 0;
    bids.extend(recipient.vitals.iter().filter(is_pending).map(|&tag| Bid::new(tag, Rank::VITAL)));
}

/// A bid to pass on the inputs that steer an entity, if it is near enough.
#[inline]
pub(super) fn inputs_bid(
    tag: u32,
    member: &Member,
    recipient: &Recipient,
    survey: &Survey,
) -> Option<Bid> {
    let range = survey.range(tag as usize);
    let may_touch =
        recipient.place.is_some() && member.place.is_some() && range < FORWARDING_RADIUS;
    (may_touch && member.owner != Some(recipient.player)).then(|| Bid {
        has_inputs: true,
        ..Bid::new(tag, Rank::of(UNFORWARDED * weight(range, false)))
    })
}

/// A departure is a few bits, so it goes in every snapshot until one of them has arrived.
#[inline]
fn departure(holding: &mut Holding, member: &Member, [acked, hoped_for]: [u64; 2]) -> Option<Rank> {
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
    let is_pressing = holding.carried & hoped_for == 0 || member.parent.is_some();
    Some(if is_pressing { Rank::PRESSING } else { Rank::of(REPEAT) })
}

/// How much a metre of error matters: to the eye, which falls with distance, to the player's own
/// movement, which falls much faster, and to their shots.
#[inline]
fn weight(distance: f32, is_watched: bool) -> f32 {
    let sight = 1.0 / (1.0 + distance);
    let touch = TOUCH * (sight * sight) * (sight * sight);
    sight + touch + if is_watched { AIMED_AT } else { 0.0 }
}

impl Recipient {
    /// Entities with no secrets are the same for everyone, and so are coded once.
    #[inline]
    pub fn access_to(&self, member: &Member) -> Audience {
        if member.has_secrets { self.access(member.owner) } else { Audience::All }
    }
}
