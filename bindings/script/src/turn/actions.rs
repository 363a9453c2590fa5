//! What a hook may do.

use fairshot::bodies::ModelId;
use fairshot::combat::{Arms, Cause, Damage};
use fairshot::motion::Motor;
use fairshot::world::{EntityId, Timer, World};

use super::{Turn, existing, misplaced};
use crate::numbers::{self, bits, refusal};
use crate::{Fault, Result, Value, View};

/// The longest timer, in seconds: a day, which is far inside the range of a tick.
const MAX_TIMER: f64 = 86_400.0;

/// How many hooks deep damage may be dealt. A hook that hurts whatever is hurt would otherwise
/// overflow the stack, which no caller can catch.
const MAX_DEPTH: usize = 16;

impl Turn {
    fn change<T>(self, mut act: impl FnMut(&mut World<'_>) -> Result<T>) -> Result<T> {
        let mut result = None;
        self.with(|scope| {
            scope.with_world(&mut |world| result = Some(act(world)));
            result.unwrap_or_else(|| Err(misplaced("change the world")))
        })
    }

    fn change_entity<T>(
        self,
        entity: u32,
        mut act: impl FnMut(&mut World<'_>, EntityId) -> Result<T>,
    ) -> Result<T> {
        self.change(|world| act(world, existing(world, entity)?))
    }

    fn steer<T>(self, mut act: impl FnMut(&mut Motor<'_>) -> T) -> Result<T> {
        let mut result = None;
        self.with(|scope| {
            scope.with_motor(&mut |motor| result = Some(act(motor)));
            result.ok_or_else(|| misplaced("move a character"))
        })
    }

    /// Writes a field. A number out of its range is clamped, and reported by an `Overflow` event.
    pub fn set(self, entity: u32, field: &str, value: Value) -> Result {
        self.change_entity(entity, |world, id| Ok(world.set_value(id, field, value)?))
    }

    /// Starts a timer field. [`View::time_left`] reads it.
    pub fn start_timer(self, entity: u32, field: &str, seconds: f64) -> Result {
        if !(0.0..=MAX_TIMER).contains(&seconds) {
            return Err(refusal("seconds", seconds, &format!("from 0 to {MAX_TIMER}")));
        }
        self.change_entity(entity, |world, id| {
            let timer: Timer = world.timer(seconds as f32);
            Value::of(timer).map_or(Ok(()), |timer| Ok(world.set_value(id, field, timer)?))
        })
    }

    /// Creates an entity that belongs to whoever owns `cause`, which may be 0.
    /// It gives 0 at the kind's limit.
    pub fn spawn(self, kind: &str, cause: u32) -> Result<u32> {
        self.change(|world| {
            let kind = View::new(world, None).kind_named(kind)?;
            Ok(bits(world.spawn(kind, optional(world, cause)?)))
        })
    }

    /// Creates a collider, a body or a vehicle. It gives 0 at the kind's limit.
    pub fn place(self, kind: &str, model: u32, at: [f64; 3], rotation: [f64; 4]) -> Result<u32> {
        let (at, rotation) =
            (numbers::position("at", at)?, numbers::rotation("rotation", rotation)?);
        self.change(|world| {
            let kind = View::new(world, None).kind_named(kind)?;
            let id = Value::Integer(model.into()).to::<ModelId>();
            let id = id.filter(|id| world.rules().model(*id).is_some());
            let id =
                id.ok_or_else(|| Fault::Unknown.because(format!("there is no model {model}")))?;
            Ok(bits(world.place(kind, id, at, rotation)))
        })
    }

    /// Removes an entity.
    pub fn despawn(self, entity: u32) -> Result {
        self.change_entity(entity, |world, id| {
            world.despawn(id);
            Ok(())
        })
    }

    /// Fixes an entity to another where it now is, or frees it if `parent` is 0.
    pub fn attach(self, entity: u32, parent: u32) -> Result {
        self.change_entity(entity, |world, id| {
            world.attach(id, optional(world, parent)?);
            Ok(())
        })
    }

    /// Moves an entity at once. It is never drawn or hit along the way.
    pub fn teleport(self, entity: u32, to: [f64; 3], yaw: f64) -> Result {
        let (to, yaw) = (numbers::position("to", to)?, numbers::angle("yaw", yaw)?);
        self.change_entity(entity, |world, id| {
            world.teleport(id, to, yaw);
            Ok(())
        })
    }

    /// Starts a character's next life, at rest.
    pub fn respawn(self, entity: u32, feet: [f64; 3], yaw: f64) -> Result {
        let (feet, yaw) = (numbers::position("feet", feet)?, numbers::angle("yaw", yaw)?);
        self.change_entity(entity, |world, id| {
            world.respawn(id, feet, yaw);
            Ok(())
        })
    }

    /// Replaces a character's weapons with up to eight full ones.
    pub fn arm(self, entity: u32, weapons: &[&str]) -> Result {
        self.change_entity(entity, |world, id| {
            let find = |name: &&str| numbers::weapon(&world.rules().settings().weapons, name);
            let weapons = weapons.iter().map(find).collect::<Result<Vec<_>>>()?;
            world.set(id, &Arms::new(world.rules(), &weapons, world.tick()));
            Ok(())
        })
    }

    /// Reports an event. A field that is not given is zero.
    pub fn emit(self, source: u32, event: &str, values: &[(&str, Value)]) -> Result {
        self.change_entity(source, |world, id| Ok(world.emit_named(id, event, values)?))
    }

    /// Fires a weapon from any entity when the hook returns.
    pub fn fire(self, shooter: u32, weapon: &str, from: [f64; 3], aim: [f64; 2]) -> Result {
        let (from, aim) = (numbers::position("from", from)?, numbers::aim("aim", aim)?);
        self.change_entity(shooter, |world, id| {
            let weapon = numbers::weapon(&world.rules().settings().weapons, weapon)?;
            world.fire(id, weapon, from, aim);
            Ok(())
        })
    }

    /// Sets off a weapon's blast when the hook returns.
    pub fn blast(self, attacker: u32, weapon: &str, centre: [f64; 3]) -> Result {
        let centre = numbers::position("centre", centre)?;
        self.change_entity(attacker, |world, id| {
            let weapon = numbers::weapon(&world.rules().settings().weapons, weapon)?;
            world.blast(id, weapon, centre);
            Ok(())
        })
    }

    /// Hurts an entity, through the damage hooks. `attacker` may be 0, and `code` is the game's.
    pub fn damage(self, target: u32, amount: f64, attacker: u32, code: u16) -> Result {
        if Self::innermost().1 > MAX_DEPTH {
            return Err(Fault::Order.because(format!("damage is nested over {MAX_DEPTH} deep")));
        }
        let amount = numbers::real("amount", amount)?;
        self.change_entity(target, |world, id| {
            let mut damage = Damage::new(id, amount, Cause::Game(code));
            damage.attacker = optional(world, attacker)?;
            world.damage(&damage);
            Ok(())
        })
    }

    /// Strikes a body at a point, in newton seconds.
    pub fn impulse(self, body: u32, impulse: [f64; 3], at: [f64; 3]) -> Result {
        let (impulse, at) = (numbers::vector("impulse", impulse)?, numbers::position("at", at)?);
        self.change_entity(body, |world, id| {
            world.impulse(id, impulse, at);
            Ok(())
        })
    }

    /// In the motor hook: moves for one tick, sliding along what is in the way.
    /// It gives what is left of the velocity.
    pub fn move_and_slide(self, velocity: [f64; 3]) -> Result<[f64; 3]> {
        let velocity = numbers::vector("velocity", velocity)?;
        self.steer(|motor| numbers::parts(motor.move_and_slide(velocity)))
    }

    /// In the motor hook: hands the character back to the built-in walk.
    pub fn release_motor(self) -> Result {
        self.steer(|motor| motor.release())
    }

    /// In the interest hook: sends an entity from any distance, or keeps it from this client.
    pub fn reveal(self, entity: u32, shown: bool) -> Result {
        self.with(|scope| {
            let (id, mut result) = (scope.view().entity(entity)?.id(), None);
            scope.with_interest(&mut |it| {
                if shown {
                    it.show(id)
                } else {
                    it.hide(id)
                }
                result = Some(());
            });
            result.ok_or_else(|| misplaced("show or hide"))
        })
    }
}

fn optional(world: &World<'_>, entity: u32) -> Result<Option<EntityId>> {
    (entity != 0).then(|| existing(world, entity)).transpose()
}
