//! Levels, from files and from calls.

use std::ffi::c_char;
use std::sync::Arc;

use fairshot::geometry::{Layers, Surface};
use fairshot::level::{Level, LevelBuilder, Terrain};
use fairshot::math::{Position, Quat};
use fairshot_script::numbers;

use super::handles::{FsBuilder, FsLevel};
use super::math::{FsQuat, FsVec3};
use super::result::FsResult;
use super::shapes::extents;
use crate::boundary::{In, Out, Owner, Result, bad_argument, call};

/// A surface that stops characters and bodies.
pub const FS_LAYER_MOVEMENT: u32 = 1;
/// One that stops shots and casts.
pub const FS_LAYER_SHOTS: u32 = 2;
/// One that blocks sight.
pub const FS_LAYER_SIGHT: u32 = 4;
/// All three, as a wall does.
pub const FS_LAYER_SOLID: u32 = 7;

/// A place to start.
#[repr(C)]
pub struct FsSpawn {
    feet: FsVec3,
    yaw: f64,
}

/// The calls so far. They are played at each build, so a refused one leaves them as they were.
#[derive(Default)]
pub struct Steps(Vec<Step>);

type Step = Box<dyn Fn(&mut LevelBuilder) + Send>;

impl FsBuilder {
    fn add(self, step: impl Fn(&mut LevelBuilder) + Send + 'static) -> Result {
        self.with(|steps| {
            steps.0.push(Box::new(step));
            Ok(())
        })
    }
}

fn create(level: Out<FsLevel>, make: impl FnOnce() -> Result<Level>) -> FsResult {
    call(|| level.required("level")?(FsLevel::create(Arc::new(make()?))))
}

fn positions(name: &str, points: &In<FsVec3>, count: usize) -> Result<Vec<Position>> {
    points.slice(name, count)?.iter().map(|&it| Ok(numbers::position(name, it.into())?)).collect()
}

/// Loads a `.map`, `.gltf`, `.glb` or `.toml` file, or a baked level.
#[unsafe(no_mangle)]
pub extern "C" fn fs_level_load(path: In<c_char>, level: Out<FsLevel>) -> FsResult {
    create(level, || Ok(Level::load(path.text("path")?)?))
}

/// The same from memory. `name` gives the format by its extension, and appears in errors.
#[unsafe(no_mangle)]
pub extern "C" fn fs_level_from_bytes(
    name: In<c_char>,
    bytes: In<u8>,
    length: usize,
    level: Out<FsLevel>,
) -> FsResult {
    create(level, || Ok(Level::from_bytes(name.text("name")?, bytes.slice("bytes", length)?)?))
}

/// Makes the built-in arena.
#[unsafe(no_mangle)]
pub extern "C" fn fs_level_arena(level: Out<FsLevel>) -> FsResult {
    create(level, || Ok(Level::arena()))
}

/// Destroys a level's handle.
#[unsafe(no_mangle)]
pub extern "C" fn fs_level_destroy(level: FsLevel) -> FsResult {
    call(|| level.destroy())
}

/// Lists a level's spawns.
#[unsafe(no_mangle)]
pub extern "C" fn fs_level_spawns(
    level: FsLevel,
    spawns: Out<FsSpawn>,
    capacity: usize,
    count: Out<usize>,
) -> FsResult {
    call(|| {
        let (fill, level) = (spawns.array("spawns", capacity)?, level.copy()?);
        let mut spawns = level.spawns().iter().map(|spawn| FsSpawn {
            feet: spawn.feet.metres().into(),
            yaw: spawn.yaw.radians().into(),
        });
        count.required("count")?(fill(&mut spawns))
    })
}

/// The number that the wall hook has for a material.
#[unsafe(no_mangle)]
pub extern "C" fn fs_level_material(
    level: FsLevel,
    name: In<c_char>,
    material: Out<u32>,
) -> FsResult {
    call(|| {
        let name = name.text("name")?;
        let number = level.copy()?.materials().iter().position(|known| known == name);
        let unknown = || FsResult::ErrorUnknown.because(format!("there is no material {name:?}"));
        material.required("material")?(number.ok_or_else(unknown)? as u32)
    })
}

/// Starts to make a level by calls.
#[unsafe(no_mangle)]
pub extern "C" fn fs_builder_create(builder: Out<FsBuilder>) -> FsResult {
    call(|| builder.required("builder")?(FsBuilder::create(Steps::default())))
}

/// Destroys a builder. The levels that it made remain.
#[unsafe(no_mangle)]
pub extern "C" fn fs_builder_destroy(builder: FsBuilder) -> FsResult {
    call(|| builder.destroy())
}

/// Sets what the solids that follow stop, as `FS_LAYER_` bits, and their material, which may be
/// null. At first they are solid.
#[unsafe(no_mangle)]
pub extern "C" fn fs_builder_set_surface(
    builder: FsBuilder,
    layers: u32,
    material: In<c_char>,
) -> FsResult {
    call(|| {
        if layers & !FS_LAYER_SOLID != 0 {
            return Err(bad_argument(format!("layers is {layers}; it must be FS_LAYER_ bits")));
        }
        let known = [
            (FS_LAYER_MOVEMENT, Layers::MOVEMENT),
            (FS_LAYER_SHOTS, Layers::SHOTS),
            (FS_LAYER_SIGHT, Layers::SIGHT),
        ];
        let given = known.into_iter().filter(|(bit, _)| layers & bit != 0);
        let surface = Surface::new(given.fold(Layers::NONE, |all, (_, layer)| all | layer));
        let material = material.optional_text("material")?.map(str::to_owned);
        builder.add(move |level| {
            let material = material.as_ref().map_or(0, |name| level.material(name));
            level.surface(surface.with_material(material));
        })
    })
}

/// Adds a box, turned about its centre.
#[unsafe(no_mangle)]
pub extern "C" fn fs_builder_add_box(
    builder: FsBuilder,
    centre: FsVec3,
    half_extents: FsVec3,
    rotation: FsQuat,
) -> FsResult {
    call(|| {
        let centre = numbers::position("centre", centre.into())?;
        let half_extents = extents("half_extents", half_extents)?;
        match numbers::rotation("rotation", rotation.into())? {
            Quat::IDENTITY => builder.add(move |level| _ = level.cuboid(centre, half_extents)),
            turn => builder.add(move |level| _ = level.rotated_cuboid(centre, half_extents, turn)),
        }
    })
}

/// Adds the smallest convex solid that holds some points.
#[unsafe(no_mangle)]
pub extern "C" fn fs_builder_add_hull(
    builder: FsBuilder,
    points: In<FsVec3>,
    count: usize,
) -> FsResult {
    call(|| {
        let points = positions("points", &points, count)?;
        builder.add(move |level| _ = level.hull(&points))
    })
}

/// Adds triangles, which are solid from both sides. Each has three indices, anticlockwise from its
/// front.
#[unsafe(no_mangle)]
pub extern "C" fn fs_builder_add_mesh(
    builder: FsBuilder,
    vertices: In<FsVec3>,
    vertex_count: usize,
    indices: In<u32>,
    index_count: usize,
) -> FsResult {
    call(|| {
        let vertices = positions("vertices", &vertices, vertex_count)?;
        let indices = indices.slice("indices", index_count)?;
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
            return Err(bad_argument(format!("index {index} is past {vertex_count} vertices")));
        }
        let (triangles, []) = indices.as_chunks::<3>() else {
            return Err(bad_argument(format!("{index_count} indices are not whole triangles")));
        };
        let triangles = triangles.to_vec();
        builder.add(move |level| {
            triangles.iter().for_each(|it| _ = level.triangle(it.map(|i| vertices[i as usize])));
        })
    })
}

/// Adds terrain from `count` heights, in rows of `columns` along X. `corner` is where the first
/// would be at height 0. `size` is how far it reaches along X and Z, and how high 65,535 is.
#[unsafe(no_mangle)]
pub extern "C" fn fs_builder_add_terrain(
    builder: FsBuilder,
    corner: FsVec3,
    size: FsVec3,
    heights: In<u16>,
    count: usize,
    columns: usize,
) -> FsResult {
    call(|| {
        let corner = numbers::position("corner", corner.into())?;
        let size = numbers::vector("size", size.into())?;
        let terrain = Terrain::new(columns, heights.slice("heights", count)?.to_vec(), size);
        let terrain = terrain.map_err(bad_argument)?;
        builder.add(move |level| _ = level.terrain(corner, terrain.clone()))
    })
}

/// Adds a place to start. A level with none gets up to 32 on its largest floor.
#[unsafe(no_mangle)]
pub extern "C" fn fs_builder_add_spawn(builder: FsBuilder, feet: FsVec3, yaw: f64) -> FsResult {
    call(|| {
        let (feet, yaw) = (numbers::position("feet", feet.into())?, numbers::angle("yaw", yaw)?);
        builder.add(move |level| _ = level.spawn(feet, yaw))
    })
}

/// Makes the level, or names the first item that a level cannot hold, such as a flat hull.
#[unsafe(no_mangle)]
pub extern "C" fn fs_builder_build(builder: FsBuilder, level: Out<FsLevel>) -> FsResult {
    create(level, || {
        builder.with(|steps| {
            let mut level = Level::builder();
            steps.0.iter().for_each(|step| step(&mut level));
            Ok(level.build()?)
        })
    })
}
