//! Writes format 1. `read.rs` has the same order.

use crate::geometry::{Heightfield, PrimitiveRef, Sink, Surface};
use crate::level::{Cue, Level, Mover, SourceCounts, Trigger};

pub(super) fn content(level: &Level, sink: &mut impl Sink) {
    let parts = level.geometry.parts();
    texts(&level.materials, sink);
    sink.count(parts.prefabs.len());
    for geometry in parts.prefabs.iter().chain([&level.geometry]) {
        sink.put(geometry.stored_count());
        geometry.stored_primitives().for_each(|each| solid(each, sink));
    }
    sink.count(parts.terrains.len());
    parts.terrains.iter().for_each(|each| terrain(each, sink));
    sink.count(parts.instances.len());
    for instance in &parts.instances {
        sink.put(instance.prefab);
        sink.put(instance.placement.position);
        sink.put(<[f32; 4]>::from(instance.placement.rotation));
    }
    sink.count(level.spawns.len());
    for spawn in &level.spawns {
        sink.put(spawn.feet);
        sink.put(spawn.yaw.steps());
    }
    sink.count(level.movers.len());
    level.movers.iter().for_each(|each| mover(each, sink));
    sink.count(level.triggers.volumes.len());
    for volume in &level.triggers.volumes {
        sink.put(volume.anchor);
        volume.hull.write(sink);
        trigger(volume.trigger, sink);
    }
}

pub(super) fn notes(level: &Level, sink: &mut impl Sink) {
    let SourceCounts { brushes, triangles, spawns, .. } = level.source;
    sink.put([brushes, triangles, spawns].map(|count| count as u32));
    texts(&level.warnings, sink);
}

fn texts(texts: &[String], sink: &mut impl Sink) {
    sink.count(texts.len());
    texts.iter().for_each(|text| sink.block(text.as_bytes()));
}

fn solid((primitive, surface): (PrimitiveRef, Surface), sink: &mut impl Sink) {
    sink.put(surface);
    match primitive {
        PrimitiveRef::Triangle(corners) => {
            sink.put(0_u8);
            sink.put(corners);
        }
        PrimitiveRef::Hull { anchor, hull } | PrimitiveRef::Turned { anchor, hull, .. } => {
            sink.put(1_u8);
            sink.put(anchor);
            hull.write(sink);
        }
    }
}

fn terrain(Heightfield { corner, ground, .. }: &Heightfield, sink: &mut impl Sink) {
    sink.put(*corner);
    sink.put(ground.cells);
    sink.put(ground.size);
    let mut pairs = Vec::new();
    for row in ground.heights.chunks(ground.cells[0] as usize + 1) {
        pairs.clear();
        pairs.extend(row.iter().map(|height| height.to_le_bytes()));
        sink.bytes(pairs.as_flattened());
    }
    sink.list(ground.surfaces.iter().copied());
    sink.block(&ground.paint);
}

fn mover(mover: &Mover, sink: &mut impl Sink) {
    let route = mover.route();
    sink.put(match route.cue {
        Cue::Always => 0_u8,
        Cue::Approach => 1,
        Cue::Rider => 2,
    });
    sink.put(route.travel);
    sink.put([route.speed, route.wait]);
    sink.count(mover.solids().count());
    mover.solids().for_each(|each| solid((each.primitive, each.surface), sink));
}

fn trigger(trigger: Trigger, sink: &mut impl Sink) {
    match trigger {
        Trigger::Teleport { feet, yaw } => {
            sink.put(0_u8);
            sink.put(feet);
            sink.put(yaw.steps());
        }
        Trigger::Push { velocity } => {
            sink.put(1_u8);
            sink.put(velocity);
        }
        Trigger::Hurt { damage_per_second } => {
            sink.put(2_u8);
            sink.put(damage_per_second);
        }
    }
}
