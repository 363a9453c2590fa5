//! Every tolerance of rigid bodies, with what breaks without it. Lengths are in metres.

/// A gap this small counts as closed. Wider than the position grid, so that a body at rest does
/// not chase its own rounding.
pub(super) const TOUCHING: f32 = 0.001;

/// An overlap this shallow is left alone. Without it a stack would be pushed apart on every tick.
pub(super) const SLOP: f32 = 0.0015;

/// Shapes this near get a contact even at rest, since either may be pushed within the tick.
pub(super) const MARGIN: f32 = 0.02;

/// A body that is sunk less than this below a face glides onto it. Otherwise it would catch on
/// the edge of every flush tile. A thin body gets a share of its thickness instead.
pub(super) const SEAM: f32 = 0.02;
pub(super) const SEAM_SHARE: f32 = 0.25;

/// How much better one separating axis must be to replace an earlier one, which keeps rounding
/// from swapping two that are nearly the same.
pub(super) const AXIS_BIAS: f32 = 0.002;

/// Contacts with the level whose normals are closer than this cosine are one surface, so that a
/// floor acts the same however it is cut up.
pub(super) const SAME_SURFACE: f32 = 0.9998;

/// The most passes in which both bodies of a contact give way. With half as many, a jumbled pile
/// creeps for twice as long before it sleeps.
pub(super) const MOST_PASSES: u8 = 24;

/// A body needs no further pass once one changes it by less than this speed, in metres a second,
/// or by less than this share of its own speed for each pass so far.
pub(super) const SETTLED_SPEED: f32 = 0.0002;
pub(super) const SETTLED_SHARE: f32 = 0.01;

/// The passes for tyres, and for bodies that characters keep on the move. With fewer, a parked car
/// creeps down a slope.
pub(super) const FEW_PASSES: u8 = 4;

/// Passes over the supports of one body, when it does not simply lie flat on one.
pub(super) const SUPPORT_PASSES: usize = 5;

/// A body backs a contact if the floor or wall behind it faces that way, to within this cosine.
pub(super) const BACKING: f32 = 0.7;

/// The fastest that overlapping bodies part, in metres a second. It is never kept as velocity.
pub(super) const MAX_SEPARATION_SPEED: f32 = 1.5;

/// The share of an overlap that one tick removes. All of it would overshoot in a pile.
pub(super) const SEPARATION_SHARE: f32 = 0.7;

/// Among bodies that characters push, a sideways overlap deeper than this is also opened by
/// velocity: this share of it in a tick, up to this many metres a second.
pub(super) const CRUSH_SLOP: f32 = 0.01;
pub(super) const CRUSH_SHARE: f32 = 0.4;
pub(super) const MAX_CRUSH_SPEED: f32 = 3.0;

/// Bodies that this many characters press on are a crush. Fewer cannot overwhelm the exact solver.
pub(super) const CRUSH_PUSHERS: u32 = 4;

/// One pass over the contacts of a crush.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// How far it goes, as a share of what is best for each contact alone. Going further carries a
    /// load through a row of crates in fewer passes.
    pub eagerness: f32,
    /// The share of an overlap that it opens in a tick, at up to `fastest` metres a second.
    pub spring: f32,
    pub fastest: f32,
    /// Whether it applies friction, which goes by the load so far.
    pub rubs: bool,
}

/// An overlap is all the memory of its load that a contact has. So the first passes push back as a
/// stiff spring would, and the last take back whatever of that would become speed. With a
/// stiffer spring the heap boils, and with a pass fewer it sometimes gives way by 30 cm.
pub(super) const CRUSH_PASSES: [Pass; 5] = [
    Pass { eagerness: 1.4, spring: 1.5, fastest: 20.0, rubs: false },
    Pass { eagerness: 1.4, spring: 1.2, fastest: 16.0, rubs: true },
    Pass { eagerness: 1.4, spring: 1.0, fastest: 12.0, rubs: false },
    Pass { eagerness: 1.3, spring: 0.5, fastest: 6.0, rubs: true },
    Pass { eagerness: 1.0, spring: 0.4, fastest: 3.0, rubs: true },
];

/// Characters this near get a contact in a crush, since either may be shoved within the tick.
pub(super) const CRUSH_MARGIN: f32 = 0.25;

/// In a crush, a box that moves by less than this share of its least half extent in a tick cannot
/// pass through anything, and gets its contacts the quick way.
pub(super) const SLOW_SHARE: f32 = 0.4;

/// What ends a tick further than this from where it was heading may have met something unforeseen.
pub(super) const JOLT: f32 = 0.05;

/// Slower impacts do not bounce, in metres a second, or a ball would never come to rest.
pub(super) const MIN_IMPACT: f32 = 1.0;

/// The most that a body turns in a tick, in radians. Contacts treat a turn as a straight line.
pub(super) const MAX_TURN: f32 = 0.6;

/// The fastest that a body moves, in metres a second: within its field's range.
pub(super) const MAX_SPEED: f32 = 250.0;

/// A round body resists rolling as if it stood on a flat of this share of its radius. Otherwise a
/// ball would roll for ever.
pub(super) const ROLLING_RESISTANCE: f32 = 0.06;

/// The fastest that characters drive a body, in metres a second, unless they are faster themselves.
pub(super) const MAX_SHOVE_SPEED: f32 = 9.0;

/// A body is still while no part of it is faster than this, in metres a second.
pub(super) const STILL_SPEED: f32 = 0.04;

/// A twitch slower than this sets its count of stillness back a little, and not to nothing.
/// A jumbled pile always has one somewhere.
pub(super) const RESTLESS_SPEED: f32 = 0.15;

/// Bodies that touch fall asleep together, once all have been still for this many seconds.
pub(super) const SLEEP_DELAY: f32 = 0.5;

/// How far outside the level's box a body has left the world: below it, and in any other way.
pub(super) const FALL_DEPTH: f32 = 30.0;
pub(super) const STRAY_DISTANCE: f32 = 2000.0;
