//! Models and hitboxes.

use std::ffi::c_char;

use fairshot::bodies::{Model, VehicleSpec};
use fairshot::combat::Hitbox;
use fairshot::math::Vec3;
use fairshot_script::numbers::{self, positive, real};

use super::handles::FsGame;
use super::math::{FsQuat, FsVec3};
use super::numbers::FsZone;
use super::result::FsResult;
use crate::boundary::{Flag, In, Out, Owner, Raw, Result, bad_argument, call, choices};

/// The shape of a model or a hitbox, and the members that describe it.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsShape {
    /// `half_extents`.
    Box = 1,
    /// `radius`.
    Sphere = 2,
    /// `radius`, and `height` from tip to tip along Y.
    Capsule = 3,
    /// Up to 256 `points`. This and those below are for models alone.
    Hull = 4,
    /// A vehicle of 2 x 1 x 4 m with four seats. Vehicles take no other member.
    Car = 5,
    /// The same with three seats, of which one fires the weapon `machine_gun`.
    Jeep = 6,
    /// A vehicle of 3 x 1.4 x 5 m on tracks, whose one seat fires the weapon `shell`.
    Tank = 7,
}

choices!(FsShape => FsShape: Box, Sphere, Capsule, Hull, Car, Jeep, Tank);

/// A convex shape for colliders, bodies or vehicles.
#[repr(C)]
pub struct FsModelDef {
    pub(crate) size: usize,
    shape: Raw<FsShape>,
    half_extents: FsVec3,
    radius: f64,
    height: f64,
    points: In<FsVec3>,
    point_count: usize,
    /// In kilograms.
    mass: f64,
    /// The share of its speed that it bounces back with, from 0 to 1.
    restitution: f64,
    /// From 0 to 4. It is 0.6 unless `has_friction`.
    friction: f64,
    has_friction: Flag,
}

/// What shots can hit, in its entity's frame.
#[repr(C)]
pub struct FsHitboxDef {
    pub(crate) size: usize,
    shape: Raw<FsShape>,
    zone: Raw<FsZone>,
    half_extents: FsVec3,
    radius: f64,
    height: f64,
    centre: FsVec3,
    /// About its centre.
    rotation: FsQuat,
    /// Of damage. It is the zone's unless `has_multiplier`.
    multiplier: f64,
    has_multiplier: Flag,
}

pub(super) fn extents(name: &str, half_extents: FsVec3) -> Result<Vec3> {
    let [x, y, z] = <[f64; 3]>::from(half_extents).map(|part| positive(name, part));
    Ok(Vec3::new(x?, y?, z?))
}

impl FsModelDef {
    fn model(&self) -> Result<Model> {
        let (mass, radius) = (real("mass", self.mass)?, real("radius", self.radius)?);
        let mut model = match self.shape.get()? {
            FsShape::Box => Model::cuboid(extents("half_extents", self.half_extents)?, mass)?,
            FsShape::Sphere => Model::sphere(radius, mass)?,
            FsShape::Capsule => Model::capsule(radius, real("height", self.height)?, mass)?,
            FsShape::Hull => {
                let points = self.points.slice("points", self.point_count)?.iter();
                let points = points.map(|&point| Ok(numbers::vector("points", point.into())?));
                Model::hull(&points.collect::<Result<Vec<_>>>()?, mass)?
            }
            FsShape::Car => return Ok(VehicleSpec::car().into()),
            FsShape::Jeep => return Ok(VehicleSpec::jeep().into()),
            FsShape::Tank => return Ok(VehicleSpec::tank().into()),
        };
        if self.has_friction.get() {
            model = model.with_friction(real("friction", self.friction)?);
        }
        Ok(model.with_restitution(real("restitution", self.restitution)?))
    }
}

impl FsHitboxDef {
    fn hitbox(&self) -> Result<Hitbox> {
        let zone = self.zone.get()?;
        let round = |height: f64| -> Result<Hitbox> {
            let radius = positive("radius", self.radius)?;
            let half_axis = 0.5 * real("height", height)? - radius;
            if half_axis < 0.0 {
                return Err(bad_argument(format!("height is {height}; it must span two radii")));
            }
            Ok(Hitbox::capsule(zone, Vec3::Y * -half_axis, Vec3::Y * half_axis, radius))
        };
        let mut hitbox = match self.shape.get()? {
            FsShape::Box => {
                Hitbox::cuboid(zone, Vec3::ZERO, extents("half_extents", self.half_extents)?)
            }
            FsShape::Sphere => round(2.0 * self.radius)?,
            FsShape::Capsule => round(self.height)?,
            _ => return Err(bad_argument("a hitbox must be a box, a sphere or a capsule")),
        };
        if self.has_multiplier.get() {
            hitbox = hitbox.with_multiplier(real("multiplier", self.multiplier)?);
        }
        let turned = hitbox.turned(numbers::rotation("rotation", self.rotation.into())?);
        Ok(turned.moved(numbers::vector("centre", self.centre.into())?))
    }
}

/// Adds a model for `fs_turn_place`. Models are numbered from 0, and `model` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_add_model(
    game: FsGame,
    def: In<FsModelDef>,
    model: Out<u32>,
) -> FsResult {
    call(|| game.with(|game| model.optional("model")?(game.add_model(def.read("def")?.model()?))))
}

/// Fixes a hitbox to a kind of the game's own. On a character, it replaces the human ones.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_add_hitbox(
    game: FsGame,
    kind: In<c_char>,
    def: In<FsHitboxDef>,
) -> FsResult {
    call(|| game.with(|game| Ok(game.add_hitbox(kind.text("kind")?, def.read("def")?.hitbox()?)?)))
}
