use super::mover::Mover;
use super::tolerance::{LEDGE_HEIGHT, LIFT, MAX_PUSH_SPEED, SKIN};
use super::{Character, Profile};
use crate::bodies::{Bodies, Obstacle, Obstacles, Pusher};
use crate::geometry::{Capsule, Layers, Nearby};
use crate::math::{Angle, Position, Vec3, max, min};
use crate::world::{Controls, Entity, EntityId, Rules, Transform, World};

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
    /// The move of what it stands on.
    pub carry: Vec3,
}

/// Scratch for what is around one character.
#[derive(Default)]
pub(super) struct Surroundings {
    nearby: Nearby,
    obstacles: Vec<Obstacle>,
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
            carry: Vec3::ZERO,
        })
    }

    pub fn feet(&self) -> Position {
        self.transform.position
    }

    pub fn pusher(&self, rules: &Rules) -> Pusher {
        let (character, profile) = (&self.character, rules.profile(&self.character));
        Pusher {
            id: self.id,
            feet: self.feet(),
            shape: profile.capsule(character.crouch),
            mass: profile.mass,
            step_height: if character.grounded { profile.step_height } else { 0.0 },
            velocity: self.step / rules.tick_seconds(),
            support: character.support,
            pinned: character.pinned,
            outcome: Default::default(),
        }
    }

    /// Takes in what the bodies did to it.
    pub fn yield_to(&mut self, Pusher { outcome, .. }: &Pusher) {
        self.character.velocity =
            (self.character.velocity + outcome.shove).limited(Character::MAX_SPEED);
        self.step += outcome.shift;
        self.carry = outcome.carry;
    }

    /// Takes its step and the crowd's push through the level, and stores the result.
    pub fn advance(
        &mut self,
        world: &mut World<'_>,
        bodies: &mut Bodies,
        scratch: &mut Surroundings,
    ) {
        let Surroundings { nearby, obstacles } = scratch;
        let (profile, dt) = (world.rules.profile(&self.character), world.rules.tick_seconds());
        let wanted = self.step + self.push.limited(MAX_PUSH_SPEED * dt);
        let recovery = 0.5 * MAX_PUSH_SPEED * dt;

        let reach = wanted.length() + self.carry.length() + recovery + LEDGE_HEIGHT;
        let around =
            Vec3::new(profile.radius, profile.step_height, profile.radius) + Vec3::splat(reach);
        let geometry = world.level.geometry();
        let top = around + Vec3::Y * profile.height;
        geometry.gather(self.feet(), -around, top, Layers::MOVEMENT, nearby);
        bodies.gather(
            world,
            self.feet(),
            profile.capsule(self.character.crouch),
            [-around, top],
            obstacles,
        );
        let obstacles =
            Obstacles { rules: world.rules, level: world.level, list: obstacles, ignored: None };

        let (_, walkable) = Angle::from_degrees(profile.max_slope).sin_cos();
        let mut mover = Mover {
            geometry,
            nearby,
            obstacles,
            support: None,
            shape: Capsule::POINT,
            centre: Vec3::ZERO,
            walkable,
        };
        self.resize(&mut mover, profile, 0.0);
        let was_tight = mover.recover(recovery);
        let crouch_before = self.character.crouch;
        if self.carry != Vec3::ZERO {
            mover.ride(self.character.support, self.carry);
        }
        self.crouch(&mut mover, profile, dt);
        let was_grounded = self.character.grounded;
        self.travel(&mut mover, profile, wanted);
        // Afterwards, since its step already includes giving way to the bodies that pushed it.
        self.character.pinned = mover.make_way(MAX_PUSH_SPEED * dt);
        self.change_support(mover.support, was_grounded, bodies, dt);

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

    /// On the ground, velocity is relative to the support. In the air it is relative to the world.
    fn change_support(
        &mut self,
        support: Option<EntityId>,
        was_grounded: bool,
        bodies: &Bodies,
        dt: f32,
    ) {
        let character = &mut self.character;
        character.support = support.filter(|_| character.grounded);
        let change = match character.support {
            Some(id) if !was_grounded => -bodies.velocity_of(id, self.transform.position).flat(),
            None if !character.grounded => {
                (self.carry.flat() + Vec3::Y * max(self.carry.y, 0.0)) / dt
            }
            _ => return,
        };
        character.velocity = (character.velocity + change).limited(Character::MAX_SPEED);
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
            *velocity = walked.walls.clip_velocity(*velocity);
            *grounded = walked.grounded;
            return;
        }
        let flown = mover.fly(wanted);
        *velocity = flown.planes.clip_velocity(*velocity);
        if let Some(rest) = flown.landed {
            *velocity = mover.walk(rest, 0.0).walls.clip_velocity(velocity.flat());
            *grounded = true;
        }
    }
}
