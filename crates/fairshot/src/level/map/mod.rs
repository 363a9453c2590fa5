//! Imports Quake `.map` sources: Standard and Valve 220, and the Quake 2 and 3 flavours.
//!
//! An entity's class decides what its brushes are for. Within a solid class, each brush's
//! textures and flags decide what it is made of.

mod contents;
mod movers;
mod scanner;
mod space;
mod syntax;
mod triggers;

use std::collections::{BTreeMap, BTreeSet};

use self::contents::Contents;
use self::space::Space;
use self::syntax::{Brush, Entity};
use super::draft::Draft;
use super::{LevelError, Spawn, Trigger};
use crate::geometry::{Hull, HullError, Layers, Surface};
use crate::math::{Position, Vec3};

/// A Quake player's origin is this many units above the soles.
const ORIGIN_ABOVE_FEET: f64 = 24.0;
/// Quake's rates for someone who is in up to the waist.
const LAVA: Trigger = Trigger::Hurt { damage_per_second: 100.0 };
const SLIME: Trigger = Trigger::Hurt { damage_per_second: 8.0 };

struct Importer<'map> {
    draft: Draft,
    space: Space,
    /// Some keys and flags changed their meaning in Quake 2.
    is_quake_1: bool,
    /// The first point entity with each `targetname`, in lower case.
    targets: BTreeMap<String, &'map Entity<'map>>,
}

pub(super) fn import(bytes: &[u8], units_per_metre: f64) -> Result<Draft, LevelError> {
    // Quake's own character set is not UTF-8, but it appears only in messages.
    let text = String::from_utf8_lossy(bytes);
    if text.chars().take(4).any(|character| character == '\0') {
        return Err(LevelError::new("it is UTF-16, or not text; save it as UTF-8"));
    }
    let entities = syntax::parse(&text)?;
    let mut importer = Importer::new(&entities, Space { units_per_metre });
    importer.draft.source.brushes = entities.iter().map(|entity| entity.brushes.len()).sum();

    let exported = exported(&entities);
    importer.name_targets(&exported);
    for &(index, entity) in &exported {
        importer.add_entity(entity, index)?;
    }
    importer.add_spawns(&exported)?;
    Ok(importer.draft)
}

/// The entities, with their numbers, that are not in a TrenchBroom layer omitted from export.
fn exported<'map>(entities: &'map [Entity]) -> Vec<(u32, &'map Entity<'map>)> {
    let mut members: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, entity) in entities.iter().enumerate() {
        if let Some(parent) = entity.text("_tb_group").or(entity.text("_tb_layer")) {
            members.entry(parent).or_default().push(index);
        }
    }
    let is_omitted = |entity: &Entity| entity.text("_tb_layer_omit_from_export") == Some("1");
    let mut pending: Vec<usize> =
        (0..entities.len()).filter(|&index| is_omitted(&entities[index])).collect();
    // The default layer is the world itself, and holds whatever names no other.
    if pending.iter().any(|&index| entities[index].class == "worldspawn") {
        let is_loose = |entity: &Entity| {
            entity.text("_tb_type") != Some("_tb_layer")
                && entity.text("_tb_group").or(entity.text("_tb_layer")).is_none()
        };
        pending.extend((0..entities.len()).filter(|&index| is_loose(&entities[index])));
    }
    let mut omitted = BTreeSet::new();
    while let Some(index) = pending.pop() {
        omitted.insert(index);
        pending.extend(
            entities[index].text("_tb_id").and_then(|id| members.remove(id)).unwrap_or_default(),
        );
    }
    (0..).zip(entities).filter(|&(index, _)| !omitted.contains(&(index as usize))).collect()
}

impl<'map> Importer<'map> {
    fn new(entities: &[Entity], space: Space) -> Self {
        let mut faces =
            entities.iter().flat_map(|entity| &entity.brushes).flat_map(|brush| &brush.faces);
        let is_quake_1 = faces.all(|face| face.flags.is_none() && !face.texture.contains('/'));
        Self { draft: Draft::default(), space, is_quake_1, targets: BTreeMap::new() }
    }

    fn name_targets(&mut self, entities: &[(u32, &'map Entity)]) {
        for &(_, entity) in entities.iter().filter(|(_, entity)| entity.brushes.is_empty()) {
            if let Some(name) = entity.text("targetname") {
                let first = self.targets.entry(name.to_ascii_lowercase()).or_insert(entity);
                // A teleporter may also target a light or a sound, which is not its exit.
                if entity.class.contains("_dest") && !first.class.contains("_dest") {
                    *first = entity;
                }
            }
        }
    }

    fn add_entity(&mut self, entity: &Entity, index: u32) -> Result<(), LevelError> {
        for patch in &entity.patches {
            self.draft.warnings.add(patch, "skipped a curved patch");
        }
        match entity.class.as_str() {
            "misc_model" | "misc_external_map" => {
                self.draft.warnings.add(&entity.place, "skipped a model that is in another file");
            }
            "misc_teleporter" => self.add_teleporter_pad(entity)?,
            class if class.starts_with("trigger_") => self.add_trigger(entity)?,
            "func_plat" | "func_door" => self.add_mover(entity, index)?,
            class if class.starts_with("func_door") => {
                self.draft.warnings.add(&entity.place, "left a door open");
            }
            class if class.contains("illusionary") || INTANGIBLE.contains(&class) => {}
            _ => entity.brushes.iter().try_for_each(|brush| self.add_brush(brush, index))?,
        }
        Ok(())
    }

    fn add_brush(&mut self, brush: &Brush, tag: u32) -> Result<(), LevelError> {
        let Some((anchor, hull, surface)) = self.solid(brush, tag)? else { return Ok(()) };
        self.draft.add_hull(anchor, hull, surface).map_err(|cause| brush.place.error(cause))
    }

    /// A brush as a solid, if it is one. A harmful liquid is added as a trigger instead.
    fn solid(
        &mut self,
        brush: &Brush,
        tag: u32,
    ) -> Result<Option<(Position, Hull, Surface)>, LevelError> {
        let layers = match Contents::of(brush) {
            Contents::Solid => Layers::SOLID,
            Contents::Clip => Layers::MOVEMENT,
            Contents::Lava => return self.add_liquid(brush, LAVA).map(|()| None),
            Contents::Slime => return self.add_liquid(brush, SLIME).map(|()| None),
            Contents::Nothing => return Ok(None),
        };
        let Some((anchor, hull)) = self.hull(brush)? else { return Ok(None) };
        let material = self.draft.material(&contents::main_texture(brush));
        let material = material.map_err(|cause| brush.place.error(cause))?;
        Ok(Some((anchor, hull, Surface { layers, material, tag })))
    }

    fn add_liquid(&mut self, brush: &Brush, harm: Trigger) -> Result<(), LevelError> {
        let Some((anchor, hull)) = self.hull(brush)? else { return Ok(()) };
        self.draft
            .add_trigger(anchor, hull, harm, &brush.place)
            .map_err(|cause| brush.place.error(cause))
    }

    fn add_trigger(&mut self, entity: &Entity) -> Result<(), LevelError> {
        let mut hulls = Vec::new();
        for brush in &entity.brushes {
            hulls.extend(self.hull(brush)?);
        }
        self.add_volumes(entity, hulls)
    }

    /// Quake 2's teleporter is a point entity, with a small box over it.
    fn add_teleporter_pad(&mut self, entity: &Entity) -> Result<(), LevelError> {
        let half_extents = Vec3::splat((8.0 / self.space.units_per_metre) as f32);
        self.add_volumes(
            entity,
            vec![(self.space.above(entity, 16.0)?, Hull::cuboid(half_extents))],
        )
    }

    fn add_volumes(
        &mut self,
        entity: &Entity,
        hulls: Vec<(Position, Hull)>,
    ) -> Result<(), LevelError> {
        let Some(&(origin, _)) = hulls.first() else { return Ok(()) };
        let corners = || {
            hulls.iter().flat_map(|(anchor, hull)| {
                hull.vertices().map(|vertex| (*anchor - origin) + vertex)
            })
        };
        let [low, high] =
            [Vec3::lowest, Vec3::highest].map(|pick| corners().reduce(pick).unwrap_or_default());
        let Some(trigger) = self.trigger(entity, origin + (low + high) / 2.0)? else {
            return Ok(());
        };
        hulls
            .into_iter()
            .try_for_each(|(anchor, hull)| {
                self.draft.add_trigger(anchor, hull, trigger, &entity.place)
            })
            .map_err(|cause| entity.place.error(cause))
    }

    /// Map compilers pass over a brush with no volume, so finished maps have them.
    fn hull(&mut self, brush: &Brush) -> Result<Option<(Position, Hull)>, LevelError> {
        match self.space.hull(brush) {
            Ok(hull) => Ok(Some(hull)),
            Err(HullError::Ambiguous) => {
                self.draft
                    .warnings
                    .add(&brush.place, "skipped a brush whose faces are too nearly alike");
                Ok(None)
            }
            Err(HullError::Empty | HullError::Flat) => {
                self.draft.warnings.add(&brush.place, "skipped a brush that has no volume");
                Ok(None)
            }
            Err(error) => Err(brush.place.error(format!("bad brush: {error}"))),
        }
    }

    fn add_spawns(&mut self, entities: &[(u32, &Entity)]) -> Result<(), LevelError> {
        let has_deathmatch_starts =
            entities.iter().any(|(_, entity)| entity.class == DEATHMATCH_START);
        let is_start = |class: &str| {
            if has_deathmatch_starts {
                class == DEATHMATCH_START
            } else {
                class.starts_with("info_player_") && !class.ends_with("intermission")
                    || TEAM_STARTS.contains(&class)
            }
        };
        for (_, entity) in entities.iter().filter(|(_, entity)| is_start(&entity.class)) {
            let spawn = Spawn {
                feet: self.space.above(entity, -ORIGIN_ABOVE_FEET)?,
                yaw: space::facing(entity)?,
            };
            self.draft.source.spawns += 1;
            self.draft
                .add_spawn(spawn, &entity.place)
                .map_err(|cause| entity.place.error(cause))?;
        }
        Ok(())
    }
}

const DEATHMATCH_START: &str = "info_player_deathmatch";
const TEAM_STARTS: [&str; 4] =
    ["team_ctf_redspawn", "team_ctf_bluespawn", "team_ctf_redplayer", "team_ctf_blueplayer"];
/// Brush classes that nothing bumps into, besides triggers and the illusionary ones.
const INTANGIBLE: [&str; 5] =
    ["func_areaportal", "func_killbox", "func_ladder", "func_viscluster", "func_water"];
