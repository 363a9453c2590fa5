use super::Zone;
use crate::math::{Position, Vec3};
use crate::schema::{Field, Fields, Meaning, Value, word_value};
use crate::weapons::WeaponId;
use crate::world::{EntityId, Moment};

/// One more than the highest id of a weapon.
const WEAPON_IDS: i32 = 63;

word_value!(
    WeaponId,
    Field::new(Meaning::Label).between(0, WEAPON_IDS - 1),
    |word| WeaponId(word as u8),
    |id: WeaponId| i32::from(id.0)
);
word_value!(
    Option<WeaponId>,
    Field::new(Meaning::Label).between(0, WEAPON_IDS),
    |word: i32| (word as u8).checked_sub(1).map(WeaponId),
    |id: Option<WeaponId>| id.map_or(0, |id| i32::from(id.0) + 1)
);

/// Event: the source fired. The event's [cause tick](crate::world::Event::cause_tick) names the shot.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Fired {
    /// With what.
    pub weapon: WeaponId,
    /// When the shooter's picture was, as the server accepted it. Only the server has it.
    #[field(audience = Server)]
    pub view_time: Moment,
}

/// Event: a ray or projectile that the source fired has struck something, or come to its end.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Impact {
    /// What fired it.
    pub weapon: WeaponId,
    /// Which of the shot's rays or projectiles it is.
    #[field(range = 0..=31)]
    pub pellet: u8,
    /// What it struck.
    pub struck: Struck,
    /// Where.
    pub point: Position,
    /// Out of the surface, roughly.
    #[field(range = -1.0..=1.0, step = 1.0 / 63.0)]
    pub normal: Vec3,
    /// The entity that it struck.
    pub target: Option<EntityId>,
    /// The index of the target's hitbox.
    #[field(range = 0..=31)]
    pub hitbox: u8,
    /// The zone of that hitbox.
    pub zone: Zone,
    /// The shooter saw a target that had already died, so nobody was hurt.
    pub void: bool,
    /// False if it bounced or passed through, and goes on.
    pub ends: bool,
    /// Whether the weapon's blast went off here.
    pub detonated: bool,
    /// Whether a hook caused it, and not a weapon in hand.
    pub by_hook: bool,
    /// Where it was fired from. Only the server has it.
    #[field(audience = Server)]
    pub origin: Position,
}

impl Impact {
    pub(crate) fn on_level(self, normal: Vec3, ends: bool) -> Self {
        Self { struck: Struck::Level, normal, ends, ..self }
    }

    /// Tells apart the impacts of one shot, given how many this pellet had before.
    pub(crate) fn ordinal(&self, earlier: u8) -> u16 {
        // A last impact is the same event however many bounces were predicted before it.
        let stage = if self.ends { 0 } else { u16::from(earlier) + 1 };
        (stage * 2 + u16::from(self.by_hook)) << 5 | u16::from(self.pellet)
    }
}

/// What an [`Impact`] was with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Value)]
#[non_exhaustive]
pub enum Struck {
    /// It reached the end of its range or lifetime.
    Nothing,
    /// The level.
    Level,
    /// A hitbox.
    Hitbox,
    /// The collider of an entity that has no hitboxes: a crate, a vehicle, cover or a door.
    Prop,
}

/// Event: the server did not take a shot as its shooter claimed it.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Refusal {
    /// Why.
    pub reason: Reason,
    /// Whether it was fired anyway, with the server's own origin, time or props.
    pub fired: bool,
}

/// Why a shot was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Value)]
#[non_exhaustive]
pub enum Reason {
    /// The shooter had already died.
    Dead,
    /// The shooter holds another weapon.
    WeaponNotHeld,
    /// It came too soon after the last shot or switch.
    FireRate,
    /// The weapon is empty or being reloaded.
    Ammunition,
    /// Its origin is too far from the shooter's eye, or behind a wall.
    Muzzle,
    /// It points away from where the shooter's input was looking.
    Direction,
    /// It names a time or a picture that the shooter cannot have seen, or one too long ago.
    NamedTime,
    /// [`Settings::max_projectiles`](crate::world::Settings) are in flight already.
    TooManyProjectiles,
    /// It puts a prop where that cannot have been.
    Prop,
}
