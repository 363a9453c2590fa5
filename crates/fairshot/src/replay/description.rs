//! From a match's rules to what a file says of them, and from that to rules to draw by.

use std::sync::Arc;

use super::error::{Outcome, corrupt, ensure};
use super::format::{self, Description, Field, Schema};
use crate::bodies::{Body, Collider, Model, Seat, Shape, Vehicle, VehicleSpec, Wheel};
use crate::combat::{Arms, humanoid};
use crate::cover::{Broken, Piece};
use crate::deathmatch::{Killed, Score, Vitals};
use crate::math::Vec3;
use crate::motion::{Character, Profile};
use crate::schema::{Audience, Fields, Layout, Meaning, SchemaError, Slot};
use crate::skeleton::Animation;
use crate::weapons::{Blast, Bounce, Projectile, Weapon, WeaponTable};
use crate::world::{
    Controls, EntityId, Kind, KindSpec, MAX_ENTITY_WORDS, MAX_MESSAGE_WORDS, Rules, RulesBuilder,
    SIMULATION_VERSION, Settings, State, Transform,
};

impl Description {
    /// Of a recording that starts with the tick after `state`.
    pub fn of(state: &State, note: &str) -> Self {
        let (rules, settings) = (state.rules(), state.rules().settings());
        // Later on, a tick also needs a history that the file would not have.
        let is_at_start = state.entity(EntityId::MATCH).is_none();
        let size = |it: &Profile| [it.radius, it.height, it.crouch_height];
        Self {
            note: note.to_owned(),
            first_tick: (state.tick() + 1).0,
            tick_rate: settings.tick_rate,
            snapshot_rate: settings.snapshot_rate,
            simulation: is_at_start.then(|| (SIMULATION_VERSION, rules.fingerprint())),
            kinds: rules.kinds.iter().map(|it| schema(&it.layout, it.poser.is_some())).collect(),
            events: rules.events.iter().map(|it| schema(&it.layout, false)).collect(),
            profiles: settings.profiles.iter().map(size).collect(),
            weapons: settings.weapons.iter().map(|(_, it)| describe_weapon(it)).collect(),
            models: rules.models.iter().map(describe_model).collect(),
        }
    }

    /// Rules with the file's kinds, sizes and shapes, and no logic. Of the structs and events that
    /// it names, they have those that come with Fairshot.
    pub fn rules(&self) -> Outcome<Arc<Rules>> {
        let fits = |it: &Schema, most: usize| it.fields.len() <= most;
        let is_kind = |it: &Schema| fits(it, MAX_ENTITY_WORDS) && !it.fields.is_empty();
        let are_few = self.kinds.len() <= Kind::LIMIT && self.events.len() <= 1 << u8::BITS;
        let is_event = |it: &Schema| fits(it, MAX_MESSAGE_WORDS);
        let are_sound = self.kinds.iter().all(is_kind) && self.events.iter().all(is_event);
        ensure(are_few && are_sound, "its schema is over the limits")?;

        let weapons = self.weapons.iter().map(weapon).collect();
        let mut rules = Rules::builder(Settings {
            tick_rate: self.tick_rate,
            snapshot_rate: self.snapshot_rate,
            profiles: self.profiles.iter().map(profile).collect(),
            weapons: WeaponTable::new(weapons).map_err(corrupt)?,
            ..Settings::default()
        });
        for (kind, stored) in (0..).map(Kind).zip(&self.kinds) {
            add_kind(&mut rules, kind, stored);
        }
        rules.event::<Killed>(Audience::All).event::<Broken>(Audience::All);
        for stored in &self.models {
            rules.model(model(stored).map_err(corrupt)?);
        }
        rules.build().map_err(corrupt)
    }
}

fn schema(layout: &Layout, has_hitboxes: bool) -> Schema {
    let field = |slot: &Slot| Field {
        name: slot.name.clone(),
        step: slot.value(1),
        range: [slot.low, slot.high],
        interpolated: slot.interpolated,
        names_entity: slot.meaning == Meaning::Entity,
        keeps_moving: matches!(slot.meaning, Meaning::Place | Meaning::Rotation | Meaning::Derived),
    };
    Schema {
        name: layout.name.clone(),
        has_hitboxes,
        fields: layout.slots.iter().map(field).collect(),
    }
}

/// A game's own struct may share a name with one of these, so each also needs those it builds on.
fn add_kind(rules: &mut RulesBuilder, kind: Kind, stored: &Schema) {
    let is_placed = stored.has::<Transform>();
    let is_character = is_placed && stored.has::<Character>() && stored.has::<Controls>();
    let is_solid = is_placed && !is_character && stored.has::<Collider>();
    let is_body = is_solid && stored.has::<Body>();
    if kind > Kind::MOVER {
        let spec = KindSpec::new(&stored.name);
        // The game's own hitboxes are code. Those that shots were tested on are in their reports.
        let is_human = is_character && stored.has_hitboxes;
        rules.kind(if is_human { spec.hitboxes(0.0, humanoid) } else { spec });
    }
    // A mover has its first two from the start.
    let is_new = kind != Kind::MOVER;
    let mut parts = Parts { rules, kind, stored };
    parts.adopt::<Transform>(is_new).adopt::<Collider>(is_new && is_solid);
    parts.adopt::<Body>(is_body).adopt::<Vehicle>(is_body).adopt::<Character>(is_character);
    parts.adopt::<Controls>(true).adopt::<Arms>(true).adopt::<Animation>(true);
    parts.adopt::<Piece>(true).adopt::<Vitals>(true).adopt::<Score>(true);
}

struct Parts<'a> {
    rules: &'a mut RulesBuilder,
    kind: Kind,
    stored: &'a Schema,
}

impl Parts<'_> {
    fn adopt<T: Fields>(&mut self, may: bool) -> &mut Self {
        if may && self.stored.has::<T>() {
            self.rules.extend::<T>(self.kind);
        }
        self
    }
}

impl Schema {
    fn has<T: Fields>(&self) -> bool {
        let is_stored = |slot: &Slot| self.fields.iter().any(|field| field.name == slot.name);
        Layout::of::<T>().slots.iter().any(is_stored)
    }
}

fn profile(&[radius, height, crouch_height]: &[f32; 3]) -> Profile {
    Profile { radius, height, crouch_height, step_height: 0.0, ..Profile::default() }
}

fn describe_weapon(weapon: &Weapon) -> format::Weapon {
    let Weapon { magazine, pellets, range, projectile, blast, .. } = *weapon;
    let (name, blast_radius) = (weapon.name.clone(), blast.map(|blast| blast.radius));
    let bounces = projectile.is_some_and(|it| it.bounce.is_some());
    let projectile = projectile.map(|it| [it.speed, it.radius]);
    format::Weapon { name, magazine, pellets, range, projectile, bounces, blast_radius }
}

fn weapon(stored: &format::Weapon) -> Weapon {
    let format::Weapon { magazine, pellets, range, projectile, blast_radius, .. } = *stored;
    let bounce = stored.bounces.then(Bounce::default);
    let projectile = projectile.map(|[speed, radius]| Projectile {
        speed,
        radius,
        bounce,
        ..Default::default()
    });
    let blast = blast_radius.map(|radius| Blast { radius, ..Blast::default() });
    Weapon { magazine, pellets, range, projectile, blast, ..Weapon::new(&stored.name) }
}

fn describe_model(model: &Model) -> format::Model {
    let shape = match *model.shape() {
        Shape::Cuboid { half_extents } => {
            format::Shape::Cuboid { half_extents: half_extents.into() }
        }
        Shape::Capsule { radius, height } => format::Shape::Capsule { radius, height },
        Shape::Hull { ref triangles } => {
            let mut corners: Vec<[f32; 3]> =
                triangles.concat().into_iter().map(Into::into).collect();
            corners.sort_unstable_by_key(|corner| corner.map(f32::to_bits));
            corners.dedup();
            format::Shape::Hull { corners }
        }
    };
    let vehicle = model.vehicle().map(|spec| format::Vehicle {
        wheels: spec.wheels.iter().map(|it| (it.mount.into(), it.steering)).collect(),
        seats: spec.seats.iter().map(|it| (it.feet.into(), it.weapon.clone())).collect(),
        suspension: spec.suspension,
        steering_angle: spec.steering_angle,
        pivot_rate: spec.pivot_rate,
    });
    format::Model { shape, mass: model.mass(), vehicle }
}

fn model(stored: &format::Model) -> Result<Model, SchemaError> {
    let chassis = match stored.shape {
        format::Shape::Cuboid { half_extents } => Model::cuboid(half_extents.into(), stored.mass),
        format::Shape::Capsule { radius, height } => Model::capsule(radius, height, stored.mass),
        format::Shape::Hull { ref corners } => {
            Model::hull(&corners.iter().copied().map(Vec3::from).collect::<Vec<_>>(), stored.mass)
        }
    }?;
    let Some(vehicle) = &stored.vehicle else { return Ok(chassis) };
    let seat = |(feet, weapon): &([f32; 3], Option<String>)| Seat {
        feet: (*feet).into(),
        weapon: weapon.clone(),
    };
    Ok(Model::from(VehicleSpec {
        chassis,
        wheels: vehicle.wheels.iter().map(|&(at, share)| Wheel::new(at.into(), share)).collect(),
        seats: vehicle.seats.iter().map(seat).collect(),
        suspension: vehicle.suspension,
        steering_angle: vehicle.steering_angle,
        pivot_rate: vehicle.pivot_rate,
        ..VehicleSpec::car()
    }))
}
