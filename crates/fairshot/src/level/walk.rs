//! Where the default character can stand and walk, found with sweeps instead of by simulation.

use super::{Level, LevelHit};
use crate::geometry::{Capsule, Layers};
use crate::math::{Position, Vec3, max};

pub(super) const RADIUS: f32 = 0.4;
pub(super) const HEIGHT: f32 = 1.75;
pub(super) const STEP_HEIGHT: f32 = 0.57;
/// The upward part of the normal of a 46° slope, the steepest that can be walked.
pub(super) const WALKABLE_NORMAL_Y: f32 = 0.694;

/// A probe floats this far above the ground, so that seams and rounding do not stop it.
const HOVER: f32 = 0.02;
/// Far enough past a riser to rest on its tread, yet short of the next one.
const STEP_REACH: f32 = 0.3;
/// Ground further down than this counts as the void.
const DEEPEST_DROP: f32 = 40.0;

pub(super) fn body() -> Capsule {
    Capsule::upright(RADIUS, HEIGHT)
}

pub(super) fn centre_above(feet: Position) -> Position {
    feet + Vec3::Y * (HEIGHT / 2.0)
}

struct Landing {
    feet: Position,
    contact: LevelHit,
}

impl Level {
    /// Where a default character ends up if it walks the horizontal `stride` from `feet`, and
    /// drops to the ground. It gets onto ledges up to `climb` high: pass the step height or the
    /// jump height. A stride of zero finds the ground below.
    ///
    /// It is `None` if the way is blocked, or ends on a steep slope, on the lip of a ledge or
    /// over the void. Triggers are ignored. This is a probe for bots and tools, meant for strides
    /// of about a metre; the simulation does not use it.
    pub fn probe_walk(&self, feet: Position, stride: Vec3, climb: f32) -> Option<Position> {
        /// Stairs and slopes are climbed a `STEP_REACH` at a time, so this covers 3.6 m of them.
        const MAX_CLIMBS: usize = 12;
        let goal = feet + stride.flat();
        let mut at = feet + Vec3::Y * HOVER;
        for _ in 0..MAX_CLIMBS {
            let (stop, blocked) = self.advance(at, (goal - at).flat());
            let below = self.land(stop)?;
            if !blocked {
                return self.is_footing(&below).then_some(below.feet);
            }
            at = self.climb_toward(&below, goal, climb)?.feet + Vec3::Y * HOVER;
        }
        None
    }

    fn climb_toward(&self, from: &Landing, goal: Position, climb: f32) -> Option<Landing> {
        let (raised, _) = self.advance(from.feet + Vec3::Y * HOVER, Vec3::Y * climb);
        let reach = (goal - raised).flat().limited(STEP_REACH);
        let (over, blocked) = self.advance(raised, reach);
        if blocked && (over - raised).length() < reach.length() / 2.0 {
            return None;
        }
        // A capsule's round foot would ride over more than `climb`, so compare what it stands on.
        let onto = self.land(over)?;
        let rise = (onto.contact.point - from.contact.point).y;
        (rise <= climb && self.bears_weight(&onto)).then_some(onto)
    }

    /// How far the feet get, and whether something stopped them.
    fn advance(&self, feet: Position, delta: Vec3) -> (Position, bool) {
        if delta == Vec3::ZERO {
            return (feet, false);
        }
        match self.sweep(body(), centre_above(feet), delta, Layers::MOVEMENT) {
            None => (feet + delta, false),
            Some(hit) => (feet + delta * max(0.0, hit.fraction - HOVER / delta.length()), true),
        }
    }

    fn land(&self, feet: Position) -> Option<Landing> {
        // The ground is nearly always close, and a short sweep visits far less of the tree.
        [STEP_HEIGHT, DEEPEST_DROP].into_iter().find_map(|depth| {
            let fall = Vec3::Y * -depth;
            let contact = self.sweep(body(), centre_above(feet), fall, Layers::MOVEMENT)?;
            Some(Landing { feet: feet + fall * contact.fraction, contact })
        })
    }

    fn is_footing(&self, landing: &Landing) -> bool {
        let is_level = landing.contact.normal.y > 0.999;
        is_level
            || (self.bears_weight(landing)
                && self.is_floor_below(landing.feet + Vec3::Y * HOVER, STEP_HEIGHT + HOVER))
    }

    /// On the edge of a stair the contact's normal is steep, though the tread is flat.
    fn bears_weight(&self, Landing { contact, .. }: &Landing) -> bool {
        contact.normal.y >= WALKABLE_NORMAL_Y || {
            let over_tread = contact.point + (Vec3::Y * 2.0 - contact.normal.flat()) * HOVER;
            self.is_floor_below(over_tread, 4.0 * HOVER)
        }
    }

    fn is_floor_below(&self, from: Position, depth: f32) -> bool {
        let hit = self.cast_ray(from, Vec3::Y * -depth, Layers::MOVEMENT);
        hit.is_some_and(|hit| hit.normal.y >= WALKABLE_NORMAL_Y)
    }

    /// The nearest place to `feet` where a standing character overlaps nothing.
    pub(super) fn room_to_stand_near(&self, feet: Position) -> Option<Position> {
        /// The last lifts out a Quake start whose centre, not its feet, was put on the floor.
        const RISES: [f32; 8] = [0.0, 0.004, 0.07, 0.13, 0.26, 0.51, 0.76, 1.01];
        /// Up to a little over the radius, which cannot carry anyone through a wall.
        const SHIFTS: [f32; 4] = [0.0, 0.11, 0.26, 0.45];
        let is_clear = |feet: &Position| {
            self.penetration(body(), centre_above(*feet), Layers::MOVEMENT) == 0.0
        };
        if is_clear(&feet) {
            return Some(feet);
        }
        let sideways = SHIFTS.into_iter().flat_map(|shift| COMPASS.map(|way| way * shift));
        let mut nudges: Vec<Vec3> =
            sideways.flat_map(|side| RISES.map(|rise| side + Vec3::Y * rise)).collect();
        nudges.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        nudges.into_iter().map(|nudge| feet + nudge).find(is_clear)
    }
}

/// Eight horizontal directions, the four along the axes first.
pub(super) const COMPASS: [Vec3; 8] = {
    const DIAGONAL: f32 = std::f32::consts::FRAC_1_SQRT_2;
    [
        Vec3::new(0.0, 0.0, -1.0),
        Vec3::new(1.0, 0.0, 0.0),
        Vec3::new(0.0, 0.0, 1.0),
        Vec3::new(-1.0, 0.0, 0.0),
        Vec3::new(DIAGONAL, 0.0, -DIAGONAL),
        Vec3::new(DIAGONAL, 0.0, DIAGONAL),
        Vec3::new(-DIAGONAL, 0.0, DIAGONAL),
        Vec3::new(-DIAGONAL, 0.0, -DIAGONAL),
    ]
};
