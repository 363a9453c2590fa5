//! What each hook has in reach.

use fairshot::combat::{Cause, Damage, Hit, Wall};
use fairshot::math::Vec3;
use fairshot::motion::Motor;
use fairshot::world::{EntityId, Interest, Message, PlayerId, State, World};

use crate::numbers::{self, number, response, response_value};
use crate::{Error, Fault, Result, Value, View};

/// The arguments of a hook in progress, with their lifetimes out of sight.
pub(crate) trait Scope {
    fn view(&self) -> View<'_>;

    fn argument(&self, name: &str) -> Option<Value>;

    fn set_argument(&mut self, name: &str, _value: Value) -> Result {
        Err(fixed(name))
    }

    fn world(&self) -> Option<&World<'_>> {
        None
    }

    fn command(&self) -> Option<&Message> {
        None
    }

    /// Each of these three visits its subject if the hook may change one.
    fn with_world(&mut self, _visit: &mut dyn FnMut(&mut World<'_>)) {}

    fn with_motor(&mut self, _visit: &mut dyn FnMut(&mut Motor<'_>)) {}

    fn with_interest(&mut self, _visit: &mut dyn FnMut(&mut Interest<'_>)) {}
}

/// Why a hook that may change the world was called.
pub(crate) enum Occasion<'a> {
    Phase,
    Player(PlayerId),
    Command(Option<PlayerId>, &'a Message),
    Damage(&'a Damage),
}

impl Scope for (&mut World<'_>, Occasion<'_>) {
    fn view(&self) -> View<'_> {
        View::new(self.0, Some(self.0.level()))
    }

    fn argument(&self, name: &str) -> Option<Value> {
        let (world, occasion) = self;
        match (occasion, name) {
            (Occasion::Player(player) | Occasion::Command(Some(player), _), "player") => {
                Some(id(player.entity()))
            }
            (Occasion::Command(_, command), _) => {
                let own = command.describe(world.rules())?.1.find(|(field, _)| *field == name);
                own.map(|(_, value)| value).or_else(|| match name {
                    "eye" => Value::of(world.seen()?.eye),
                    "aim" => Value::of(world.seen()?.aim),
                    _ => None,
                })
            }
            (Occasion::Damage(damage), _) => damage_argument(damage, name),
            _ => None,
        }
    }

    fn world(&self) -> Option<&World<'_>> {
        Some(self.0)
    }

    fn command(&self) -> Option<&Message> {
        if let Occasion::Command(_, command) = self.1 { Some(command) } else { None }
    }

    fn with_world(&mut self, visit: &mut dyn FnMut(&mut World<'_>)) {
        visit(self.0);
    }
}

impl Scope for (&World<'_>, &mut Motor<'_>) {
    fn view(&self) -> View<'_> {
        View::new(self.0, Some(self.0.level()))
    }

    fn argument(&self, name: &str) -> Option<Value> {
        let (character, controls) = (self.1.character(), self.1.controls());
        match name {
            "entity" => Some(id(self.1.id())),
            "motor" => Value::of(character.motor),
            "feet" => Value::of(self.1.feet()),
            "velocity" => Some(vector(character.velocity)),
            "grounded" => Value::of(character.grounded),
            "aim" => Value::of(controls.aim),
            "forward" => Some(real(controls.forward)),
            "right" => Some(real(controls.right)),
            _ => None,
        }
    }

    fn world(&self) -> Option<&World<'_>> {
        Some(self.0)
    }

    fn with_motor(&mut self, visit: &mut dyn FnMut(&mut Motor<'_>)) {
        visit(self.1);
    }
}

impl Scope for (&State, &mut Hit<'_>) {
    fn view(&self) -> View<'_> {
        View::new(self.0, None)
    }

    fn argument(&self, name: &str) -> Option<Value> {
        let hit = &self.1;
        match name {
            "shooter" => Some(id(hit.shooter)),
            "weapon" => Value::of(hit.weapon),
            "target" => Some(id(hit.target.id())),
            "hitbox" => Value::of(hit.hitbox),
            "zone" => Value::of(hit.zone),
            "point" => Value::of(hit.point),
            "normal" => Some(vector(hit.normal)),
            "direction" => Some(vector(hit.direction)),
            "damage" => Some(real(hit.damage)),
            "strength" => Some(real(hit.strength)),
            "response" => response_value(hit.response),
            _ => None,
        }
    }

    fn set_argument(&mut self, name: &str, value: Value) -> Result {
        match name {
            "damage" => self.1.damage = number(name, value)?,
            "strength" => self.1.strength = number(name, value)?,
            "response" => self.1.response = response(value)?,
            _ => return Err(fixed(name)),
        }
        Ok(())
    }
}

impl Scope for (&State, &mut Wall<'_>) {
    fn view(&self) -> View<'_> {
        View::new(self.0, None)
    }

    fn argument(&self, name: &str) -> Option<Value> {
        let wall = &self.1;
        match name {
            "shooter" => Some(id(wall.shooter)),
            "weapon" => Value::of(wall.weapon),
            "material" => Value::of(wall.surface.material),
            "point" => Value::of(wall.entry),
            "normal" => Some(vector(wall.normal)),
            "direction" => Some(vector(wall.direction)),
            "thickness" => Some(real(wall.thickness)),
            "strength" => Some(real(wall.strength)),
            "response" => response_value(wall.response),
            _ => None,
        }
    }

    fn set_argument(&mut self, name: &str, value: Value) -> Result {
        match name {
            "strength" => self.1.strength = number(name, value)?,
            "response" => self.1.response = response(value)?,
            _ => return Err(fixed(name)),
        }
        Ok(())
    }
}

impl Scope for (&State, &mut Damage) {
    fn view(&self) -> View<'_> {
        View::new(self.0, None)
    }

    fn argument(&self, name: &str) -> Option<Value> {
        damage_argument(self.1, name)
    }

    fn set_argument(&mut self, name: &str, value: Value) -> Result {
        match name {
            "amount" => self.1.amount = number(name, value)?,
            _ => return Err(fixed(name)),
        }
        Ok(())
    }
}

impl Scope for &mut Interest<'_> {
    fn view(&self) -> View<'_> {
        View::new(self.state(), Some(self.level()))
    }

    fn argument(&self, name: &str) -> Option<Value> {
        (name == "player").then(|| id(self.viewer().entity()))
    }

    fn with_interest(&mut self, visit: &mut dyn FnMut(&mut Interest<'_>)) {
        visit(self);
    }
}

fn damage_argument(damage: &Damage, name: &str) -> Option<Value> {
    match (name, damage.cause) {
        ("target", _) => Some(id(damage.target)),
        ("attacker", _) => Value::of(damage.attacker),
        ("amount", _) => Some(real(damage.amount)),
        ("weapon", Cause::Shot(weapon, _) | Cause::Blast(weapon)) => Value::of(weapon),
        ("zone", Cause::Shot(_, zone)) => Value::of(zone),
        ("code", Cause::Game(code)) => Value::of(code),
        ("cause", cause) => numbers::cause_value(cause),
        _ => None,
    }
}

fn fixed(name: &str) -> Error {
    Fault::Order.because(format!("this hook has no argument {name:?} that can be set"))
}

fn id(entity: EntityId) -> Value {
    Value::Integer(entity.to_bits().into())
}

fn real(number: f32) -> Value {
    Value::Real(number.into())
}

fn vector(vector: Vec3) -> Value {
    Value::Vector(numbers::parts(vector))
}
