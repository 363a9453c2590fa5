//! What hooks do to bodies, and what their other changes mean for those that sleep.

use super::form::Form;
use super::frame::Matrix;
use super::tolerance::{MARGIN, MAX_SPEED, MAX_TURN};
use super::{Body, Collider, ModelId, Vehicle, vehicle};
use crate::math::{Position, Quat, Vec3};
use crate::schema::Fields;
use crate::world::{Entity, EntityId, Kind, Transform, World};

impl World<'_> {
    /// [Spawns](Self::spawn) an entity that belongs to nobody, solid in the shape of `model`.
    pub fn place(
        &mut self,
        kind: Kind,
        model: ModelId,
        position: Position,
        rotation: Quat,
    ) -> Option<EntityId> {
        let id = self.spawn(kind, None)?;
        self.set(id, &Transform { rotation, ..Transform::at(position) });
        self.set(id, &Collider::new(model));
        Some(id)
    }

    /// Wakes a body and strikes it at a point, with an impulse in newton seconds.
    /// Nothing happens to what is not a body, or is fixed, or if the impulse is not finite.
    pub fn impulse(&mut self, id: EntityId, impulse: Vec3, at: Position) {
        self.kick(id, impulse, |centre| (at - centre).cross(impulse));
    }

    /// Pushes a body through its centre of mass for this tick, in newtons. Call it on every tick
    /// from [`Hooks::before_movement`](crate::world::Hooks::before_movement).
    ///
    /// Each call rounds the velocity to 1/1024 m/s, so add up small forces first.
    pub fn force(&mut self, id: EntityId, force: Vec3) {
        self.kick(id, force * self.rules.tick_seconds(), |_| Vec3::ZERO);
    }

    /// A [`force`](Self::force) at a point, which also turns the body.
    pub fn force_at(&mut self, id: EntityId, force: Vec3, at: Position) {
        self.impulse(id, force * self.rules.tick_seconds(), at);
    }

    /// Turns a body for this tick, in newton metres about the world's axes.
    pub fn torque(&mut self, id: EntityId, torque: Vec3) {
        let twist = torque * self.rules.tick_seconds();
        self.kick(id, Vec3::ZERO, |_| twist);
    }

    /// `twist` gives the angular impulse about a centre of mass.
    fn kick(&mut self, id: EntityId, impulse: Vec3, twist: impl FnOnce(Position) -> Vec3) {
        let struck = || {
            let entity = self.entity(id)?;
            let Form::Model(model) = Form::of(entity, self.level)? else { return None };
            let body = entity.get::<Body>().filter(|body| !body.fixed)?;
            let transform = entity.get::<Transform>().filter(|it| it.parent.is_none())?;
            let rotation = Matrix::from(transform.rotation);
            let [_, inverse_inertia] = model.inertias(&rotation);
            let velocity = body.velocity + impulse / model.mass;
            let spin = body.angular_velocity
                + inverse_inertia * twist(transform.position + rotation * model.centre);
            (velocity.length_squared() + spin.length_squared()).is_finite().then(|| Body {
                velocity: velocity.limited(MAX_SPEED),
                angular_velocity: spin.limited(MAX_TURN / self.rules.tick_seconds()),
                ..Body::default()
            })
        };
        if let Some(body) = struck() {
            self.set(id, &body);
        }
    }
}

/// Wakes the bodies beside an entity whose collider is about to change, or just has.
///
/// Doing it at the change is what lets a sleeping body go without watching its support.
pub(crate) fn disturb(world: &mut World<'_>, id: EntityId) {
    let Some((centre, half)) = world.entity(id).and_then(|entity| extent(world, entity)) else {
        return;
    };
    for (kind, spec) in world.rules.kinds() {
        let Some(part) = spec.layout.offset::<Body>() else { continue };
        for row in 0..world.tables[kind.index()].len() {
            let entity = world.entity_at(kind, row);
            if Body::read(&entity.row[part..]).is_asleep()
                && let Some((other, reach)) = extent(world, entity)
                && ((other - centre).abs() - half - reach).highest(Vec3::ZERO) == Vec3::ZERO
            {
                let words = &mut world.state.tables[kind.index()].row_mut(row)[part..];
                Body { rest: 0, ..Body::read(words) }.write(words);
            }
        }
    }
}

/// Lets go of all that rests or rides on an entity that is about to be removed.
pub(crate) fn release(world: &mut World<'_>, id: EntityId) {
    if world.get::<Collider>(id).is_some() {
        disturb(world, id);
        if world.get::<Vehicle>(id).is_some() {
            vehicle::empty(world, id);
        }
    }
}

/// The box in which a solid entity can touch others.
fn extent(world: &World<'_>, entity: Entity<'_>) -> Option<(Position, Vec3)> {
    let (form, pose) = (Form::of(entity, world.level)?, world.pose_of(entity)?);
    let wheels = if let Form::Model(model) = form { model.wheel_reach() } else { 0.0 };
    Some((pose.position, form.half_extents(&pose.rotation.into()) + Vec3::splat(MARGIN + wheels)))
}
