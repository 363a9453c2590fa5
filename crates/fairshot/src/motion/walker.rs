use super::mover::Mover;
use super::tolerance::{LEDGE_HEIGHT, LIFT, MAX_PUSH_SPEED, SKIN};
use super::{Character, Profile};
use crate::geometry::{Capsule, Layers, Nearby};
use crate::math::{Angle, Position, Vec3, max, min};
use crate::world::{Controls, Entity, EntityId, Transform, World};

/// A living character, unpacked for the length of the movement phase.
pub(super) struct Walker {
    pub id: EntityId,
    pub transform: Transform,
    pub character: Character,
    pub controls: Controls,
    /// False for a character that a client does not predict. It stands in the crowd's way.
    pub simulated: bool,
    /// The move that its velocity asks for.
    pub step: Vec3,
    /// The move that the crowd adds.
    pub push: Vec3,
}

impl Walker {
    pub fn read(entity: Entity<'_>) -> Option<Self> {
        Some(Self {
            id: entity.id(),
            character: entity.get::<Character>().filter(|character| character.alive)?,
            transform: entity.get::<Transform>().filter(|transform| transform.parent.is_none())?,
            controls: entity.get()?,
            simulated: true,
            step: Vec3::ZERO,
            push: Vec3::ZERO,
        })
    }

    pub fn feet(&self) -> Position {
        self.transform.position
    }

    /// Takes its step and the crowd's push through the level, and stores the result.
    pub fn advance(&mut self, world: &mut World<'_>, nearby: &mut Nearby) {
        let (profile, dt) = (world.rules.profile(&self.character), world.rules.tick_seconds());
        let wanted = self.step + self.push.limited(MAX_PUSH_SPEED * dt);
        let recovery = 0.5 * MAX_PUSH_SPEED * dt;

        let reach = wanted.length() + recovery + LEDGE_HEIGHT;
        let around =
            Vec3::new(profile.radius, profile.step_height, profile.radius) + Vec3::splat(reach);
        let geometry = world.level.geometry();
        let top = around + Vec3::Y * profile.height;
        geometry.gather(self.feet(), -around, top, Layers::MOVEMENT, nearby);

        let (_, walkable) = Angle::from_degrees(profile.max_slope).sin_cos();
        let mut mover =
            Mover { geometry, nearby, shape: Capsule::POINT, centre: Vec3::ZERO, walkable };
        self.resize(&mut mover, profile, 0.0);
        let was_tight = mover.recover(recovery);
        let crouch_before = self.character.crouch;
        self.crouch(&mut mover, profile, dt);
        self.travel(&mut mover, profile, wanted);

        let half_height = 0.5 * profile.height_at(self.character.crouch);
        let feet = self.feet() + (mover.centre - Vec3::Y * half_height);
        // Recovery is the one move that is not swept. In a wedge it can trade one wall for the other.
        let is_buried = was_tight
            && mover.is_buried(profile.capsule(self.character.crouch), feet - self.feet())
            && !mover.is_buried(profile.capsule(crouch_before), Vec3::ZERO);
        if is_buried {
            self.character.crouch = crouch_before;
        } else {
            self.transform.position = feet;
        }
        world.set(self.id, &self.transform);
        world.set(self.id, &self.character);
    }

    /// Fits the mover to the character's height, with its feet at `feet` in the mover's frame.
    fn resize(&self, mover: &mut Mover<'_>, profile: &Profile, feet: f32) {
        let height = profile.height_at(self.character.crouch);
        mover.shape = Capsule::upright(profile.radius + SKIN, height + 2.0 * SKIN);
        mover.centre.y = feet + 0.5 * height;
    }

    /// Crouches at once, but rises only where there is headroom.
    fn crouch(&mut self, mover: &mut Mover<'_>, profile: &Profile, dt: f32) {
        let (before, change) = (self.character.crouch, dt / profile.crouch_time);
        let after = Character::round_crouch(if self.controls.crouch {
            min(before + change, 1.0)
        } else {
            max(before - change, 0.0)
        });
        let growth = profile.height_at(after) - profile.height_at(before);
        if after == before || growth > 0.0 && mover.sweep(Vec3::Y * (growth + LIFT)).is_some() {
            return;
        }
        self.character.crouch = after;
        self.resize(mover, profile, mover.centre.y - 0.5 * profile.height_at(before));
    }

    fn travel(&mut self, mover: &mut Mover<'_>, profile: &Profile, wanted: Vec3) {
        let Character { velocity, grounded, .. } = &mut self.character;
        if *grounded {
            let walked = mover.walk(wanted, profile.step_height);
            *velocity = walked.walls.clip(*velocity);
            *grounded = walked.grounded;
            return;
        }
        let flown = mover.fly(wanted);
        *velocity = flown.planes.clip(*velocity);
        if let Some(rest) = flown.landed {
            *velocity = mover.walk(rest, 0.0).walls.clip(velocity.flat());
            *grounded = true;
        }
    }
}
