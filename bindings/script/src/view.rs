//! Reading a state.

use fairshot::combat::{Arms, Space, Zone};
use fairshot::geometry::Layers;
use fairshot::level::Level;
use fairshot::weapons::WeaponId;
use fairshot::world::{Entity, Kind, State, Timer};

use crate::numbers::{self, bits, refusal};
use crate::{Error, Fault, Result, Value};

/// A state to read: a server's, a client's as it is drawn, or a tick's in progress.
#[derive(Clone, Copy)]
pub struct View<'a> {
    state: &'a State,
    level: Option<&'a Level>,
}

impl<'a> View<'a> {
    pub(crate) fn new(state: &'a State, level: Option<&'a Level>) -> Self {
        Self { state, level }
    }

    /// The last tick that ran, or the one that is running.
    pub fn tick(self) -> u32 {
        self.state.tick().0
    }

    /// A hash of every word, the same on every platform and in every language.
    pub fn hash(self) -> u64 {
        self.state.hash()
    }

    /// The entities of a kind, or of every kind, in order of id.
    pub fn entities(self, kind: Option<&str>) -> Result<Vec<u32>> {
        let id = |entity: Entity<'_>| entity.id().to_bits();
        Ok(match kind {
            Some(name) => self.state.of_kind(self.kind_named(name)?).map(id).collect(),
            None => self.state.entities().map(id).collect(),
        })
    }

    /// An entity, for its kind, its hitboxes or all of its values.
    pub fn entity(self, entity: u32) -> Result<Entity<'a>> {
        let found = numbers::entity(entity).and_then(|id| self.state.entity(id));
        found.ok_or_else(|| Fault::Unknown.because(format!("there is no entity {entity}")))
    }

    /// The player that an entity belongs to, or 0.
    pub fn owner(self, entity: u32) -> Result<u32> {
        Ok(bits(self.entity(entity)?.owner().map(|player| player.entity())))
    }

    /// A field, such as `Vitals.health`. A player's character is their `Player.viewpoint`.
    pub fn get(self, entity: u32, field: &str) -> Result<Value> {
        Ok(self.entity(entity)?.value(field)?)
    }

    /// The seconds until a timer field ends, or 0.
    pub fn time_left(self, entity: u32, field: &str) -> Result<f64> {
        let value = self.get(entity, field)?;
        let timer = value.to::<Timer>().ok_or_else(|| refusal(field, value, "a timer"))?;
        Ok(timer.seconds_left(self.state).into())
    }

    /// An entity's place and rotation in the world, with its parents accounted for.
    pub fn pose(self, entity: u32) -> Result<([f64; 3], [f64; 4])> {
        let pose =
            self.state.pose(self.entity(entity)?.id()).ok_or_else(|| lacks(entity, "place"))?;
        Ok((pose.position.metres(), <[f32; 4]>::from(pose.rotation).map(f64::from)))
    }

    /// Where a character looks and fires from.
    pub fn eye(self, entity: u32) -> Result<[f64; 3]> {
        let eye = self.state.eye(self.entity(entity)?.id());
        Ok(eye.ok_or_else(|| lacks(entity, "eye"))?.metres())
    }

    /// The weapon that a character holds, if any: its number, and the rounds loaded and in
    /// reserve. Only its owner and the server know the rounds.
    pub fn held_weapon(self, entity: u32) -> Result<Option<[u32; 3]>> {
        let arms = self.entity(entity)?.get::<Arms>().ok_or_else(|| lacks(entity, "weapons"))?;
        Ok(arms.weapon().map(|weapon| {
            let held = arms.carried().find(|it| it.weapon == weapon);
            let (loaded, reserve) = held.map_or((0, 0), |it| (it.loaded, it.reserve));
            [numbers::weapon_number(weapon), loaded.into(), reserve.into()]
        }))
    }

    /// The name of the weapon that an event, an argument or a character gives the number of.
    pub fn weapon_name(self, number: u32) -> Result<&'a str> {
        let id = Value::Integer(number.into()).to::<WeaponId>();
        let weapon = id.and_then(|id| self.state.rules().settings().weapons.get(id));
        let unknown = || Fault::Unknown.because(format!("there is no weapon {number}"));
        Ok(&weapon.ok_or_else(unknown)?.name)
    }

    /// The first thing that a ray or a ball meets. The hit, wall and before-damage hooks have no
    /// level to cast in.
    pub fn cast(self, query: &Query) -> Result<Option<Contact>> {
        let level = self.level.ok_or_else(|| Fault::Order.because("this hook cannot cast"))?;
        query.cast(Space::new(level, self.state))
    }

    pub(crate) fn kind_named(self, name: &str) -> Result<Kind> {
        let unknown = || Fault::Unknown.because(format!("there is no kind {name:?}"));
        self.state.rules().kind(name).ok_or_else(unknown)
    }
}

fn lacks(entity: u32, what: &str) -> Error {
    Fault::Unknown.because(format!("entity {entity} has no {what}"))
}

/// A ray or a swept ball, which meets what a shot would.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    /// Where it starts.
    pub from: [f64; 3],
    /// How far it goes, and which way.
    pub delta: [f64; 3],
    /// 0 for a ray.
    pub radius: f64,
    /// An entity that it passes through, or 0.
    pub ignore: u32,
}

/// What a [`Query`] met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// An entity, or 0 for the level.
    pub target: u32,
    /// Where.
    pub point: [f64; 3],
    /// Out of the surface, at unit length.
    pub normal: [f64; 3],
    /// From the start, in metres.
    pub distance: f64,
    /// The zone of the hitbox, if it was one.
    pub zone: Option<Zone>,
}

impl Query {
    pub(crate) fn cast(&self, space: Space<'_>) -> Result<Option<Contact>> {
        let from = numbers::position("from", self.from)?;
        let delta = numbers::vector("delta", self.delta)?;
        numbers::position("the end", std::array::from_fn(|i| self.from[i] + self.delta[i]))?;
        if !(0.0..=MAX_RADIUS).contains(&self.radius) {
            return Err(refusal("radius", self.radius, &format!("from 0 to {MAX_RADIUS}")));
        }
        let accept = |entity: Entity<'_>| entity.id().to_bits() != self.ignore;
        let touch = space.sweep(self.radius as f32, from, delta, Layers::SHOTS, accept);
        Ok(touch.map(|touch| Contact {
            target: bits(touch.target),
            point: touch.point.metres(),
            normal: numbers::parts(touch.normal),
            distance: touch.distance.into(),
            zone: touch.hitbox.map(|(_, zone)| zone),
        }))
    }
}

/// The largest ball, in metres. A larger one is a mistake, and would test much of the level.
const MAX_RADIUS: f64 = 100.0;
