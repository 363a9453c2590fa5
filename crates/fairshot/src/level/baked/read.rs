//! Reads format 1. Anyone can give a file the right hash, so all of it is held to the same limits
//! as a level from any other source.

use std::sync::OnceLock;

use crate::geometry::{Ground, HOLE, Hull, Primitive, Read, Source, Surface, Trees};
use crate::level::draft::check_reach;
use crate::level::parts::PartsDraft;
use crate::level::trigger::{Triggers, Volume};
use crate::level::{Cue, Level, Mover, Route, SourceCounts, Spawn, Trigger, limits, terrain};
use crate::math::{Angle, Position, Quat};

/// Each cause is told once, and there are a few dozen.
const MOST_WARNINGS: usize = 1_024;

pub(super) fn level(mut source: Source) -> Read<Level> {
    let source = &mut source;
    let mut trees = Trees::open(source.block()?)?;
    let materials = texts(source, 1 << u16::BITS, "materials")?;
    let mut parts = PartsDraft::default();
    for _ in 0..source.count(limits::PREFABS, "prefabs")? {
        parts.add_prefab(trees.index(solids(source, parts.stored)?)?, 0)?;
    }
    let own = trees.index(solids(source, parts.stored)?)?;
    for _ in 0..source.count(limits::TERRAINS, "terrains")? {
        let (corner, ground) = (source.get()?, ground(source)?);
        let surface = ground.surfaces.first().copied().unwrap_or_default();
        parts.add_terrain(corner, ground, surface)?;
    }
    for _ in 0..source.count(limits::INSTANCES, "instances")? {
        let (prefab, position) = (source.get()?, source.get()?);
        parts.add_instance(
            prefab,
            position,
            Quat { vector: source.get()?, scalar: source.get()? },
        )?;
    }
    let spawns = each(source, limits::SPAWNS, "spawns", spawn)?;
    let movers = each(source, limits::MOVERS, "movers", mover)?;
    let triggers = Triggers::new(each(source, limits::TRIGGERS, "triggers", volume)?);
    let [brushes, triangles, starts] = source.get::<[u32; 3]>()?.map(|count| count as usize);
    let counts = SourceCounts { brushes, triangles, spawns: starts, ..SourceCounts::default() };
    let warnings = texts(source, MOST_WARNINGS, "warnings")?;
    if spawns.is_empty() || materials.is_empty() || !source.0.is_empty() {
        return Err("it has no spawn, no list of materials, or bytes left over".into());
    }
    Ok(Level {
        source: parts.counted_in(counts),
        geometry: trees.join(own, parts.parts)?,
        triggers,
        spawns,
        movers,
        materials,
        warnings,
        fingerprint: OnceLock::new(),
    })
}

fn each<T>(
    source: &mut Source,
    most: usize,
    what: &str,
    read: impl Fn(&mut Source) -> Read<T>,
) -> Read<Vec<T>> {
    (0..source.count(most, what)?).map(|_| read(source)).collect()
}

fn texts(source: &mut Source, most: usize, what: &str) -> Read<Vec<String>> {
    each(source, most, what, |source| {
        String::from_utf8(source.block()?.to_vec()).map_err(|_| format!("its {what} are not text"))
    })
}

/// `earlier` is how many have been read before.
fn solids(source: &mut Source, earlier: usize) -> Read<Vec<(Primitive, Surface)>> {
    each(source, limits::PRIMITIVES - earlier, "more hulls and triangles", solid)
}

fn solid(source: &mut Source) -> Read<(Primitive, Surface)> {
    let surface = source.get()?;
    let primitive = match source.get::<u8>()? {
        0 => Primitive::Triangle([place(source)?, place(source)?, place(source)?]),
        1 => hull(source).map(|(anchor, hull)| Primitive::Hull { anchor, hull })?,
        other => return Err(unknown("solid", other)),
    };
    Ok((primitive, surface))
}

#[inline]
fn place(source: &mut Source) -> Read<Position> {
    /// A start may have been moved clear of a wall, or made up above the level, by this many metres.
    const LEEWAY: f64 = 2.0;
    let place: Position = source.get()?;
    if place.metres().iter().any(|part| part.abs() > limits::REACH + LEEWAY) {
        limits::within_reach(place.metres())?;
    }
    Ok(place)
}

fn hull(source: &mut Source) -> Read<(Position, Hull)> {
    let (anchor, hull) = (place(source)?, Hull::read(source)?);
    check_reach(anchor, &hull).map(|()| (anchor, hull))
}

fn ground(source: &mut Source) -> Read<Ground> {
    let samples = source.get::<[u32; 2]>()?.map(|cells| (cells as usize).saturating_add(1));
    let (cells, size) = (terrain::cells_between(samples)?, source.get()?);
    terrain::check_size(cells, size)?;
    let heights = terrain::little_endian(source.bytes(2 * samples[0] * samples[1])?);
    let (surfaces, paint) = (source.list(HOLE.into(), "surfaces of terrain")?, source.block()?);
    if !paint.is_empty() && paint.len() != (cells[0] * cells[1]) as usize {
        return Err("the paint of a terrain does not cover it".into());
    }
    Ok(Ground { cells, size, heights, paint: paint.to_vec(), surfaces })
}

fn spawn(source: &mut Source) -> Read<Spawn> {
    Ok(Spawn { feet: place(source)?, yaw: Angle::from_steps(source.get()?) })
}

fn mover(source: &mut Source) -> Read<Mover> {
    let cue = match source.get::<u8>()? {
        0 => Cue::Always,
        1 => Cue::Approach,
        2 => Cue::Rider,
        other => return Err(unknown("mover", other)),
    };
    let route = Route { cue, travel: source.get()?, speed: source.get()?, wait: source.get()? };
    let hulls =
        each(source, limits::PRIMITIVES, "hulls in a mover", |source| match solid(source)? {
            (Primitive::Hull { anchor, hull }, surface) => Ok((anchor, hull, surface)),
            (Primitive::Triangle(_), _) => Err("a mover has a triangle".into()),
        })?;
    if hulls.is_empty() {
        return Err("a mover has no hull".into());
    }
    Mover::new(hulls, route)
}

fn volume(source: &mut Source) -> Read<Volume> {
    let (anchor, hull) = hull(source)?;
    let trigger = match source.get::<u8>()? {
        0 => spawn(source).map(|Spawn { feet, yaw }| Trigger::Teleport { feet, yaw })?,
        1 => Trigger::Push { velocity: source.get()? },
        2 => Trigger::Hurt { damage_per_second: source.get()? },
        other => return Err(unknown("trigger", other)),
    };
    trigger.check().map(|()| Volume { anchor, hull, trigger })
}

fn unknown(what: &str, kind: u8) -> String {
    format!("a {what} is of kind {kind}, which there is none of")
}
