use crate::geometry::Capsule;
use crate::math::{Vec3, round};
use crate::schema::{Fields, SchemaError};
use crate::world::{EntityId, within};

const CROUCH_STEP: f32 = 1.0 / 256.0;

/// The part that makes an entity an upright capsule, steered by its
/// [`Controls`](crate::world::Controls).
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
#[non_exhaustive]
pub struct Character {
    /// In metres a second. A crowd can take from it, but never adds to it.
    #[field(range = -256.0..=256.0, interpolate)]
    pub velocity: Vec3,
    /// From 0, standing, to 1.
    #[field(range = 0.0..=1.0, step = CROUCH_STEP, interpolate)]
    pub crouch: f32,
    /// Whether it stands on something.
    pub grounded: bool,
    /// A dead character does not move, push, fire or get hit.
    pub alive: bool,
    /// Counts respawns.
    pub life: u8,
    /// Its size and movement, as an index into [`Settings::profiles`](crate::world::Settings).
    pub profile: u8,
    /// 0 for the built-in walk. With any other number, which is the game's to choose, it is moved
    /// by [`Hooks::motor`](crate::world::Hooks::motor).
    pub motor: u8,
    /// The jump button has been down since the last jump.
    pub(crate) jump_spent: bool,
    /// The same for getting into or out of a vehicle.
    pub(crate) interact_spent: bool,
    /// The collider that it stands on, and is carried by.
    pub(crate) support: Option<EntityId>,
    /// A collider is pressing it against something that does not give way.
    pub(crate) pinned: bool,
    /// The ticks until it has control again.
    pub(crate) knocked_down: u8,
    /// Its seat in its parent, counted from 1.
    pub(crate) seat: u8,
}

impl Character {
    /// The fastest that a character moves, in metres a second: within its field's range.
    pub(crate) const MAX_SPEED: f32 = 250.0;

    /// The crouch that will be stored, so that headroom is checked for exactly that height.
    pub(super) fn round_crouch(crouch: f32) -> f32 {
        round(crouch / CROUCH_STEP) as f32 * CROUCH_STEP
    }

    /// Whether a vehicle has just hit it, so that it cannot steer or jump.
    pub fn is_knocked_down(&self) -> bool {
        self.knocked_down > 0
    }

    /// Adds to the velocity, and leaves the ground if that is upwards.
    pub fn knock(&mut self, change: Vec3) {
        self.velocity = (self.velocity + change).limited(Self::MAX_SPEED);
        self.grounded &= self.velocity.y <= 0.0;
    }
}

/// A character's size and how it moves, in metres, seconds and kilograms.
///
/// The defaults fit levels made for Quake at 32 units to the metre.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// Of the capsule. The default is 0.4.
    pub radius: f32,
    /// Standing. The default is 1.75.
    pub height: f32,
    /// Fully crouched. The default is 1.15.
    pub crouch_height: f32,
    /// From standing to fully crouched. The default is 0.15.
    pub crouch_time: f32,
    /// Decides who gives way in a crowd, and how far a blast throws. The default is 80.
    pub mass: f32,
    /// The default is 5.
    pub walk_speed: f32,
    /// The default is 8.
    pub sprint_speed: f32,
    /// The default is 2.5.
    pub crouch_speed: f32,
    /// How hard it starts, stops and turns on the ground. The default is 50.
    pub acceleration: f32,
    /// How hard it steers in the air. The default is 10.
    pub air_acceleration: f32,
    /// The default is 25, since true gravity makes jumps feel slow.
    pub gravity: f32,
    /// The default is 1.42.
    pub jump_height: f32,
    /// The tallest step that it walks up, or stays grounded on the way down. The default is 0.57.
    pub step_height: f32,
    /// The steepest slope that it stands on, in degrees. The default is 46.
    pub max_slope: f32,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            radius: 0.4,
            height: 1.75,
            crouch_height: 1.15,
            crouch_time: 0.15,
            mass: 80.0,
            walk_speed: 5.0,
            sprint_speed: 8.0,
            crouch_speed: 2.5,
            acceleration: 50.0,
            air_acceleration: 10.0,
            gravity: 25.0,
            jump_height: 1.42,
            step_height: 0.57,
            max_slope: 46.0,
        }
    }
}

impl Profile {
    /// From the eye to the top of the head, as a share of the radius.
    const BROW: f32 = 0.375;

    #[inline]
    pub(crate) fn height_at(&self, crouch: f32) -> f32 {
        self.height + (self.crouch_height - self.height) * crouch
    }

    #[inline]
    pub(crate) fn eye_height(&self, crouch: f32) -> f32 {
        self.height_at(crouch) - self.radius * Self::BROW
    }

    #[inline]
    pub(crate) fn capsule(&self, crouch: f32) -> Capsule {
        Capsule::upright(self.radius, self.height_at(crouch))
    }

    pub(crate) fn check(&self) -> Result<(), SchemaError> {
        [
            ("radius", self.radius, 0.05..=5.0),
            ("height", self.height, 2.0 * self.radius..=20.0),
            ("crouch_height", self.crouch_height, 2.0 * self.radius..=self.height),
            ("crouch_time", self.crouch_time, 0.01..=2.0),
            ("mass", self.mass, 1.0..=100_000.0),
            ("walk_speed", self.walk_speed, 0.0..=100.0),
            ("sprint_speed", self.sprint_speed, 0.0..=100.0),
            ("crouch_speed", self.crouch_speed, 0.0..=100.0),
            ("acceleration", self.acceleration, 1.0..=10_000.0),
            ("air_acceleration", self.air_acceleration, 0.0..=10_000.0),
            ("gravity", self.gravity, 0.0..=200.0),
            ("jump_height", self.jump_height, 0.0..=50.0),
            ("step_height", self.step_height, 0.0..=self.height),
            ("max_slope", self.max_slope, 1.0..=80.0),
        ]
        .into_iter()
        .try_for_each(|(name, value, range)| within(&format!("a profile's {name}"), value, range))
    }
}
