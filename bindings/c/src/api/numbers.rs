//! The enums that cross as integer values.

use fairshot::combat::Zone;

use crate::boundary::{Raw, choices};

/// The `zone` of a hit: the part of a body that a hitbox belongs to.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsZone {
    /// Normal damage.
    Torso = 0,
    /// Twice the damage.
    Head = 1,
    /// Three quarters of the damage.
    Limb = 2,
}

choices!(FsZone => Zone: Torso, Head, Limb);

/// The `struck` of an `Impact` event.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsStruck {
    /// It reached the end of its range or lifetime.
    Nothing = 0,
    /// The level.
    Level = 1,
    /// A hitbox.
    Hitbox = 2,
    /// A crate, a vehicle, cover or a door.
    Prop = 3,
}

/// The `reason` of a `Refusal` event: why the server did not take a shot as it was claimed.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsReason {
    /// The shooter had already died.
    Dead = 0,
    /// The shooter holds another weapon.
    WeaponNotHeld = 1,
    /// It came too soon after the last shot or switch.
    FireRate = 2,
    /// The weapon is empty or being reloaded.
    Ammunition = 3,
    /// Its origin is too far from the shooter's eye, or behind a wall.
    Muzzle = 4,
    /// It points away from where the shooter was looking.
    Direction = 5,
    /// The shooter cannot have seen the time that it names, or that was too long ago.
    NamedTime = 6,
    /// `max_projectiles` are in flight already.
    TooManyProjectiles = 7,
    /// It puts a prop where that cannot have been.
    Prop = 8,
}

/// The `tier` of a `Reconciled` notice: how a correction is shown.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsTier {
    /// Nothing moved.
    None = 0,
    /// A spring absorbs it.
    Small = 1,
    /// It decays more slowly.
    Medium = 2,
    /// It snaps.
    Hard = 3,
    /// It was no error, but a death, a respawn or a teleport.
    Warp = 4,
}

/// The `cause` of damage.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsCause {
    /// It has the arguments weapon and zone.
    Shot = 0,
    /// It has the argument weapon.
    Blast = 1,
    /// A trigger of the level.
    Hazard = 2,
    /// A fall out of the level.
    OutOfWorld = 3,
    /// A vehicle.
    Ram = 4,
    /// `fs_turn_damage`. It has the argument code.
    Game = 5,
}

/// The `response` of a shot to a hitbox, a prop or a wall. A vector in its place deflects the shot.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsResponse {
    /// It ends here.
    Stop = 0,
    /// It strikes, and goes on.
    Continue = 1,
    /// It goes on as if nothing were there.
    Ignore = 2,
}
