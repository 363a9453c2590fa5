use super::columns::Columns;
use super::crowd::hold_back;
use super::mover::Mover;
use super::tolerance::{LEDGE_HEIGHT, LIFT, MAX_PUSH_SPEED, MAX_RECOVERY_SPEED, REST, SKIN, SNAG};
use super::{Character, Profile, motor};
use crate::bodies::{Bodies, Obstacle, Obstacles, Pusher};
use crate::geometry::{Capsule, Clearings, StaticGeometry, UNDERFOOT, Vicinity};
use crate::math::{Angle, Position, Vec3, max, min};
use crate::world::{Controls, EntityId, Rules, World};

/// A living character, unpacked for the length of the movement phase.
pub(super) struct Walker {
    pub id: EntityId,
    pub columns: Columns,
    /// Its index in its kind's table.
    pub row: usize,
    pub feet: Position,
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
    /// The bodies' solver keeps it apart from the others in its crush.
    pub in_crush: bool,
    /// That solver also keeps its step out of every collider.
    pub is_parted: bool,
}

/// Scratch for what is around one character.
#[derive(Default)]
pub(super) struct Surroundings {
    vicinity: Vicinity,
    obstacles: Vec<Obstacle>,
}

impl Walker {
    #[inline(always)]
    pub fn pusher(&self, rules: &Rules) -> Pusher {
        let (character, profile) = (&self.character, rules.profile(&self.character));
        Pusher {
            id: self.id,
            feet: self.feet,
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
        self.in_crush = outcome.in_crush;
        self.is_parted = outcome.is_parted() && self.character.motor == 0;
    }

    /// Takes its step and the crowd's push through the level, and stores the result.
    pub fn advance(
        &mut self,
        world: &mut World<'_>,
        bodies: &mut Bodies,
        scratch: &mut Surroundings,
    ) {
        if self.character.motor == 0 {
            let push = self.push.limited(MAX_PUSH_SPEED * world.rules.tick_seconds());
            self.take_step(world, bodies, self.step + push, scratch);
        } else {
            motor::drive(world, self, bodies, scratch);
        }
        self.columns.write(world, self);
    }

    /// Moves by `wanted`, as far as the level and the colliders allow.
    #[inline]
    pub fn take_step(
        &mut self,
        world: &World<'_>,
        bodies: &mut Bodies,
        wanted: Vec3,
        scratch: &mut Surroundings,
    ) {
        let is_in_clearing =
            self.is_plain_move() && self.is_in_clearing(world, wanted, &mut bodies.clearings);
        if !is_in_clearing {
            self.survey_level(world, wanted, &mut scratch.vicinity);
        }
        let is_open = is_in_clearing
            || self.has_open_floor(world.level.geometry(), wanted, &scratch.vicinity);
        let is_parted = is_open && self.is_parted && self.push == Vec3::ZERO;
        if !is_parted {
            self.gather_colliders(world, bodies, wanted, &mut scratch.obstacles);
        }
        if is_parted || is_open && scratch.obstacles.is_empty() {
            self.feet = self.feet + wanted;
            (self.character.support, self.character.pinned) = (None, false);
        } else {
            if is_in_clearing {
                self.survey_level(world, wanted, &mut scratch.vicinity);
            }
            let goal = self.feet + (wanted + self.carry);
            self.feel_way(world, bodies, world.rules.profile(&self.character), wanted, scratch);
            // Otherwise the solver would go on thinking that it gives way, and push others into it.
            let setback = (self.feet - goal).flat();
            if self.in_crush && setback.length() > SNAG {
                hold_back(&mut self.character, setback, world.rules.tick_seconds());
            }
        }
    }

    /// Gathers the level that a plain move can touch.
    fn survey_level(&self, world: &World<'_>, wanted: Vec3, vicinity: &mut Vicinity) {
        let profile = world.rules.profile(&self.character);
        // Enough to go along and then as far down, with a lift off each surface on the way.
        let range = 1.5 * wanted.length() + 4.0 * LIFT;
        vicinity.survey(world.level.geometry(), self.feet, self.body(profile, 0.0), range);
    }

    /// Gathers the colliders that any move can touch.
    fn gather_colliders(
        &self,
        world: &World<'_>,
        bodies: &mut Bodies,
        wanted: Vec3,
        obstacles: &mut Vec<Obstacle>,
    ) {
        let (profile, dt) = (world.rules.profile(&self.character), world.rules.tick_seconds());
        let reach = wanted.length() + self.carry.length() + MAX_RECOVERY_SPEED * dt + LEDGE_HEIGHT;
        let around =
            Vec3::new(profile.radius, profile.step_height, profile.radius) + Vec3::splat(reach);
        let bounds = [-around, around + Vec3::Y * profile.height];
        bodies.gather(world, self.feet, profile.capsule(self.character.crouch), bounds, obstacles);
    }

    /// Whether the move is the commonest kind, which needs no sweep: along a level floor, with
    /// none of the level in the way and no change of height.
    fn has_open_floor(&self, level: &StaticGeometry, wanted: Vec3, vicinity: &Vicinity) -> bool {
        self.is_plain_move()
            && vicinity.is_open(wanted)
            && vicinity.has_floor_at(level, wanted - Vec3::Y * (SKIN + LIFT), REST)
    }

    #[inline]
    fn is_plain_move(&self) -> bool {
        let Character { grounded, crouch, .. } = self.character;
        grounded && crouch == f32::from(self.controls.crouch) && self.carry == Vec3::ZERO
    }

    /// True only if [`has_open_floor`](Self::has_open_floor) would be, and with no survey.
    #[inline]
    fn is_in_clearing(&self, world: &World<'_>, wanted: Vec3, clearings: &mut Clearings) -> bool {
        /// Keeps clear of the very edge of what counts as resting, which the survey rounds otherwise.
        const SURE: f32 = 0.99;
        /// About half a person's height, in metres, and on the position grid.
        const MIDDLE: f32 = 0.875;
        let (shape, centre) = self.body(world.rules.profile(&self.character), 0.0);
        let middle = self.feet + Vec3::Y * MIDDLE;
        let half = shape.half_extents()
            + Vec3::Y * (centre.y - MIDDLE).abs()
            + wanted.abs()
            + Vec3::splat(4.0 * LIFT);
        wanted.y == 0.0
            && clearings.floor(world.level.geometry(), middle, half).is_some_and(|floor| {
                let depth = -(floor as f32 + MIDDLE) - SKIN;
                (depth - LIFT).abs() < SURE * REST && SURE * depth > UNDERFOOT
            })
    }

    /// Moves by sweeps.
    #[inline(never)]
    fn feel_way(
        &mut self,
        world: &World<'_>,
        bodies: &Bodies,
        profile: &Profile,
        wanted: Vec3,
        Surroundings { vicinity, obstacles }: &Surroundings,
    ) {
        let (geometry, dt) = (world.level.geometry(), world.rules.tick_seconds());
        let obstacles =
            Obstacles { rules: world.rules, level: world.level, list: obstacles, ignored: None };
        let (_, walkable) = Angle::from_degrees(profile.max_slope).sin_cos();
        let (shape, centre) = self.body(profile, 0.0);
        let mut mover =
            Mover { geometry, vicinity, obstacles, support: None, shape, centre, walkable };
        let was_tight = mover.recover(MAX_RECOVERY_SPEED * dt);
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
        let feet = self.feet + (mover.centre - Vec3::Y * half_height);
        // Recovery is the one move that is not swept. In a wedge it can trade one wall for the other.
        let is_buried = was_tight
            && mover.is_buried(profile.capsule(self.character.crouch), feet - self.feet)
            && !mover.is_buried(profile.capsule(crouch_before), Vec3::ZERO);
        if is_buried {
            self.character.crouch = crouch_before;
        } else {
            self.feet = feet;
        }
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
            Some(id) if !was_grounded => -bodies.velocity_of(id, self.feet).flat(),
            None if !character.grounded => {
                (self.carry.flat() + Vec3::Y * max(self.carry.y, 0.0)) / dt
            }
            _ => return,
        };
        character.velocity = (character.velocity + change).limited(Character::MAX_SPEED);
    }

    /// The capsule to sweep and its centre, with the feet at this height.
    fn body(&self, profile: &Profile, feet: f32) -> (Capsule, Vec3) {
        let height = profile.height_at(self.character.crouch);
        let shape = Capsule::upright(profile.radius + SKIN, height + 2.0 * SKIN);
        (shape, Vec3::new(0.0, feet + 0.5 * height, 0.0))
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
        let (shape, centre) = self.body(profile, mover.centre.y - 0.5 * profile.height_at(before));
        (mover.shape, mover.centre.y) = (shape, centre.y);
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
