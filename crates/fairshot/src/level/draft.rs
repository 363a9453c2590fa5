use std::collections::BTreeMap;

use super::error::{Place, Warnings};
use super::parts::PartsDraft;
use super::trigger::{Triggers, Volume};
use super::{Level, LevelError, Mover, Route, SourceCounts, Spawn, Trigger, limits, spawning};
use crate::geometry::{Hull, Primitive, StaticGeometry, Surface};
use crate::math::Position;

/// A level being put together, by the builder or by an importer. It enforces the limits; its
/// errors are causes, to which the caller adds the place.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) solids: Vec<(Primitive, Surface)>,
    pub(super) parts: PartsDraft,
    volumes: Vec<(Volume, Place)>,
    spawns: Vec<(Spawn, Place)>,
    movers: Vec<Mover>,
    materials: BTreeMap<String, u16>,
    pub(super) warnings: Warnings,
    pub(super) source: SourceCounts,
}

/// What to do about a spawn or a teleporter's exit that is buried in a wall.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BlockedPlace {
    Refuse,
    /// Finished maps have these, in parts that only a script opens.
    Skip,
}

impl Draft {
    /// The id of a material, given out in order of first use.
    pub(super) fn material(&mut self, name: &str) -> Result<u16, String> {
        if name.is_empty() {
            return Ok(0);
        }
        if let Some(&id) = self.materials.get(name) {
            return Ok(id);
        }
        limits::room_for_one_more(self.materials.len(), u16::MAX.into(), "materials")?;
        let id = self.materials.len() as u16 + 1;
        self.materials.insert(name.to_owned(), id);
        Ok(id)
    }

    /// The names of its materials, by id.
    pub(super) fn material_names(&self) -> Vec<String> {
        names_by_id(self.materials.clone())
    }

    pub(super) fn has_more_than_solids(&self) -> bool {
        !(self.volumes.is_empty() && self.spawns.is_empty() && self.movers.is_empty())
    }

    pub(super) fn add_hull(
        &mut self,
        anchor: Position,
        hull: Hull,
        surface: Surface,
    ) -> Result<(), String> {
        check_reach(anchor, &hull)?;
        self.add_solid(Primitive::Hull { anchor, hull }, surface)
    }

    pub(super) fn add_triangle(
        &mut self,
        corners: [Position; 3],
        surface: Surface,
    ) -> Result<(), String> {
        self.add_solid(Primitive::Triangle(corners), surface)
    }

    pub(super) fn add_mover(
        &mut self,
        hulls: Vec<(Position, Hull, Surface)>,
        route: Route,
    ) -> Result<(), String> {
        limits::room_for_one_more(self.movers.len(), limits::MOVERS, "lifts, doors and platforms")?;
        hulls.iter().try_for_each(|(anchor, hull, _)| check_reach(*anchor, hull))?;
        self.movers.push(Mover::new(hulls, route)?);
        Ok(())
    }

    pub(super) fn add_trigger(
        &mut self,
        anchor: Position,
        hull: Hull,
        trigger: Trigger,
        place: &Place,
    ) -> Result<(), String> {
        limits::room_for_one_more(self.volumes.len(), limits::TRIGGERS, "trigger volumes")?;
        check_reach(anchor, &hull)?;
        trigger.check()?;
        self.volumes.push((Volume { anchor, hull, trigger }, place.clone()));
        Ok(())
    }

    pub(super) fn add_spawn(&mut self, spawn: Spawn, place: &Place) -> Result<(), String> {
        limits::room_for_one_more(self.spawns.len(), limits::SPAWNS, "spawns")?;
        limits::within_reach(spawn.feet.metres())?;
        self.spawns.push((spawn, place.clone()));
        Ok(())
    }

    pub(super) fn finish(self, blocked: BlockedPlace) -> Result<Level, LevelError> {
        let Self { solids, parts, volumes, spawns, movers, materials, mut warnings, source } = self;
        let source = parts.counted_in(source);
        let mut level = Level {
            geometry: StaticGeometry::new(solids).with_parts(parts.parts),
            triggers: Triggers::default(),
            spawns: Vec::new(),
            movers,
            materials: names_by_id(materials),
            warnings: Vec::new(),
            source,
            fingerprint: Default::default(),
        };
        let mut no_room = |place: &Place, warning| {
            if blocked == BlockedPlace::Skip {
                warnings.add(place, warning);
                return Ok(());
            }
            Err(place.error("it puts a character inside a wall"))
        };

        for (spawn, place) in spawns {
            match level.room_to_stand_near(spawn.feet) {
                Some(feet) => level.spawns.push(Spawn { feet, ..spawn }),
                None => no_room(&place, "skipped a start that is inside a wall")?,
            }
        }
        let mut usable = Vec::new();
        for (mut volume, place) in volumes {
            if let Trigger::Teleport { feet, .. } = &mut volume.trigger {
                let Some(clear) = level.room_to_stand_near(*feet) else {
                    no_room(&place, "skipped a teleporter whose exit is inside a wall")?;
                    continue;
                };
                *feet = clear;
            }
            usable.push(volume);
        }
        level.triggers = Triggers::new(usable);
        level.warnings = warnings.into_lines();
        if level.spawns.is_empty() {
            spawning::add_spawns(&mut level);
        }
        Ok(level)
    }

    fn add_solid(&mut self, primitive: Primitive, surface: Surface) -> Result<(), String> {
        let count = self.solids.len() + self.parts.stored;
        limits::room_for_one_more(count, limits::PRIMITIVES, "hulls and triangles")?;
        self.solids.push((primitive, surface));
        Ok(())
    }
}

pub(super) fn check_reach(anchor: Position, hull: &Hull) -> Result<(), String> {
    hull.vertices()
        .try_for_each(|vertex| limits::within_reach((anchor + vertex).metres()).map(drop))
}

fn names_by_id(ids: BTreeMap<String, u16>) -> Vec<String> {
    let mut names = vec![String::new(); ids.len() + 1];
    for (name, id) in ids {
        names[usize::from(id)] = name;
    }
    names
}
