use std::ops::Deref;

use arrayvec::ArrayVec;

use crate::geometry::{Capsule, Contact, Sweep, sweep_box, sweep_capsule};
use crate::math::{Quat, Vec3, max};
use crate::schema::Value;
use crate::world::Entity;

/// Slack in the quick test of a hitbox, in metres: more than `f32` loses over the longest ray.
const ROUNDING: f32 = 0.002;

/// The part of a body that a hitbox belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Value)]
#[non_exhaustive]
pub enum Zone {
    /// Normal damage by default.
    Torso,
    /// Twice the damage by default.
    Head,
    /// Three quarters of the damage by default.
    Limb,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Solid {
    Cuboid(Vec3),
    Capsule(Capsule),
}

impl Solid {
    #[inline]
    fn reach(self) -> f32 {
        match self {
            Self::Cuboid(half) => half.length(),
            Self::Capsule(capsule) => capsule.half_axis.length() + capsule.radius,
        }
    }
}

/// The shape and place of a [`Hitbox`], for drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum HitboxShape {
    /// A box.
    Cuboid {
        /// Its middle.
        centre: Vec3,
        /// How far it reaches each way, along its own axes.
        half_extents: Vec3,
        /// How it is turned about its middle.
        rotation: Quat,
    },
    /// Everything within `radius` of a line, which may be a point.
    Capsule {
        /// One end of the line.
        from: Vec3,
        /// The other.
        to: Vec3,
        /// Its radius.
        radius: f32,
    },
}

/// A box or a capsule that shots can hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hitbox {
    solid: Solid,
    centre: Vec3,
    rotation: Quat,
    reach: f32,
    pub(crate) zone: Zone,
    pub(crate) multiplier: f32,
}

impl Hitbox {
    /// A box along the axes. Use [`turned`](Self::turned) for any other.
    pub fn cuboid(zone: Zone, centre: Vec3, half_extents: Vec3) -> Self {
        Self::new(zone, centre, Solid::Cuboid(half_extents))
    }

    /// Everything within `radius` of the line between two points, which may be the same point.
    pub fn capsule(zone: Zone, from: Vec3, to: Vec3, radius: f32) -> Self {
        Self::new(zone, (from + to) * 0.5, Solid::Capsule(Capsule::new(radius, (to - from) * 0.5)))
    }

    fn new(zone: Zone, centre: Vec3, solid: Solid) -> Self {
        let multiplier = match zone {
            Zone::Torso => 1.0,
            Zone::Head => 2.0,
            Zone::Limb => 0.75,
        };
        Self { solid, centre, rotation: Quat::IDENTITY, reach: solid.reach(), zone, multiplier }
    }

    /// The same hitbox with its own damage multiplier, in place of its zone's.
    pub fn with_multiplier(self, multiplier: f32) -> Self {
        Self { multiplier, ..self }
    }

    /// The same hitbox, turned about the entity's origin.
    pub fn turned(self, rotation: Quat) -> Self {
        Self { centre: rotation * self.centre, rotation: rotation * self.rotation, ..self }
    }

    /// The same for one that is not turned yet, and a `yaw` that is about Y alone.
    #[inline]
    pub(super) fn facing(self, yaw: Quat) -> Self {
        let (Vec3 { x, y, z }, twice) = (self.centre, 2.0 * yaw.vector.y);
        let (sin, cos) = (twice * yaw.scalar, 1.0 - twice * yaw.vector.y);
        Self { centre: Vec3::new(x * cos + z * sin, y, z * cos - x * sin), rotation: yaw, ..self }
    }

    /// The same hitbox, moved.
    pub fn moved(self, offset: Vec3) -> Self {
        Self { centre: self.centre + offset, ..self }
    }

    /// The hitbox that is `share` of the way to `later`. One of another shape only moves and turns.
    pub(super) fn towards(self, later: &Self, share: f32) -> Self {
        let mix = |from: Vec3, to: Vec3| from + (to - from) * share;
        let solid = match (self.solid, later.solid) {
            (Solid::Cuboid(from), Solid::Cuboid(to)) => Solid::Cuboid(mix(from, to)),
            (Solid::Capsule(from), Solid::Capsule(to)) => Solid::Capsule(Capsule::new(
                from.radius + (to.radius - from.radius) * share,
                mix(from.half_axis, to.half_axis),
            )),
            _ => self.solid,
        };
        let turn = (later.rotation * self.rotation.inverse()).to_turn();
        let rotation = Quat::from_turn(turn * share) * self.rotation;
        Self {
            solid,
            centre: mix(self.centre, later.centre),
            rotation,
            reach: solid.reach(),
            ..self
        }
    }

    /// Its centre.
    pub fn centre(&self) -> Vec3 {
        self.centre
    }

    /// Its shape and place.
    pub fn shape(&self) -> HitboxShape {
        let Self { centre, rotation, .. } = *self;
        match self.solid {
            Solid::Cuboid(half_extents) => HitboxShape::Cuboid { centre, half_extents, rotation },
            Solid::Capsule(Capsule { radius, half_axis }) => {
                let half_axis = rotation * half_axis;
                HitboxShape::Capsule { from: centre - half_axis, to: centre + half_axis, radius }
            }
        }
    }

    /// Its zone.
    pub fn zone(&self) -> Zone {
        self.zone
    }

    /// How far a point is from it, or 0 inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.outward(self.rotation.inverse() * (point - self.centre)).length()
    }

    /// From a point to its nearest point, or zero inside.
    pub(super) fn way_from(&self, point: Vec3) -> Vec3 {
        self.rotation * -self.outward(self.rotation.inverse() * (point - self.centre))
    }

    /// From its nearest point to `point`, in its own frame.
    fn outward(&self, point: Vec3) -> Vec3 {
        match self.solid {
            Solid::Cuboid(half) => point - point.lowest(half).highest(-half),
            Solid::Capsule(Capsule { radius, half_axis }) => {
                let along =
                    point.dot(half_axis) / max(half_axis.length_squared(), f32::MIN_POSITIVE);
                let from_axis = point - half_axis * along.clamp(-1.0, 1.0);
                from_axis - from_axis.limited(radius)
            }
        }
    }

    /// How far it sticks out from its centre.
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// The fraction and normal at which a moving sphere first touches it.
    /// A sphere that starts inside hits at once, whichever way it moves.
    #[inline]
    pub(crate) fn sweep(&self, start: Vec3, delta: Vec3, radius: f32) -> Option<(f32, Vec3)> {
        let (to_centre, reach) = (self.centre - start, self.reach + radius + ROUNDING);
        // Most shots are nearly level, and pass over or under most of a body.
        if (to_centre.y - 0.5 * delta.y).abs() > reach + 0.5 * delta.y.abs() {
            return None;
        }
        let share = to_centre.dot(delta) / max(delta.length_squared(), f32::MIN_POSITIVE);
        if (to_centre - delta * share.clamp(0.0, 1.0)).length_squared() > reach * reach {
            return None;
        }
        self.sweep_exactly(start, delta, radius)
    }

    fn sweep_exactly(&self, start: Vec3, delta: Vec3, radius: f32) -> Option<(f32, Vec3)> {
        let into_frame = self.rotation.inverse();
        let sweep = Sweep {
            shape: Capsule::sphere(radius),
            start: into_frame * (start - self.centre),
            delta: into_frame * delta,
        };
        if self.outward(sweep.start).length_squared() <= radius * radius {
            return Some((0.0, (start - self.centre).normalized().unwrap_or(Vec3::Y)));
        }
        let Contact { fraction, normal, .. } = match self.solid {
            Solid::Cuboid(half) => sweep_box(half, &sweep),
            Solid::Capsule(capsule) => sweep_capsule(capsule, &sweep),
        }?;
        Some((fraction, self.rotation * normal))
    }
}

/// The hitboxes of one entity, up to 32.
#[derive(Clone, Debug, Default)]
pub struct Hitboxes(ArrayVec<Hitbox, { Self::MAX }>);

impl Hitboxes {
    /// The most that one entity may have.
    pub const MAX: usize = 32;

    /// Adds a hitbox. False if there are 32 already.
    #[inline]
    pub fn add(&mut self, hitbox: Hitbox) -> bool {
        self.0.try_push(hitbox).is_ok()
    }

    /// Adds those of a living entity that is turned by `rotation`.
    #[inline]
    pub(crate) fn pose(&mut self, entity: Entity<'_>, rotation: Quat) {
        if let Some(pose) = &entity.spec.poser {
            pose(entity, self);
        }
        if rotation != Quat::IDENTITY {
            self.0.iter_mut().for_each(|hitbox| *hitbox = hitbox.turned(rotation));
        }
    }
}

impl Deref for Hitboxes {
    type Target = [Hitbox];

    fn deref(&self) -> &[Hitbox] {
        &self.0
    }
}

impl Entity<'_> {
    /// Its hitboxes as now posed, in its own frame. The dead have none.
    pub fn hitboxes(self) -> Hitboxes {
        let mut hitboxes = Hitboxes::default();
        if let Some(pose) = self.spec.poser.as_ref().filter(|_| self.life().is_some()) {
            pose(self, &mut hitboxes);
        }
        hitboxes
    }
}
