//! What only a hook's world can do. Each call is that of `fairshot_script::Turn`.

use fairshot_script::{Fault, Result, Turn};
use godot::prelude::*;

use super::{FairshotWorld, Source, contact, query};
use crate::convert::{
    id, narrow, parts, radians, rotation_parts, value, variant, vector, with_names, with_values,
};
use crate::failure::{Code, code, or_zero};

impl FairshotWorld {
    fn turn(&self) -> Result<Turn> {
        match &self.source {
            Source::Hook(turn) => Ok(turn.get()),
            _ => Err(Fault::Order.because("only the world that a hook is given can do that")),
        }
    }
}

#[godot_api(secondary)]
impl FairshotWorld {
    #[func]
    fn argument(&self, name: String) -> Variant {
        or_zero(|| self.turn()?.argument(&name).map(variant))
    }

    #[func]
    fn set_argument(&self, name: String, to: Variant) -> Code {
        code(|| self.turn()?.set_argument(&name, value(&to)?))
    }

    /// Null while the player's input is only a guess.
    #[func]
    fn input(&self, player: i64, field: String) -> Variant {
        or_zero(|| Ok(self.turn()?.input(id(player)?, &field)?.map(variant).unwrap_or_default()))
    }

    #[func]
    fn is_server(&self) -> bool {
        or_zero(|| self.turn()?.is_server())
    }

    #[func]
    fn is_certain(&self, entity: i64) -> bool {
        or_zero(|| self.turn()?.is_certain(id(entity)?))
    }

    #[func]
    fn roll(&self, entity: i64, #[opt(default = 0)] ordinal: i64) -> f64 {
        or_zero(|| self.turn()?.roll(id(entity)?, narrow("the ordinal", ordinal)?))
    }

    #[func]
    fn cast_as_seen(
        &self,
        from: Vector3,
        delta: Vector3,
        #[opt(default = 0.0)] radius: f64,
        #[opt(default = 0)] ignore: i64,
    ) -> VarDictionary {
        or_zero(|| self.turn()?.cast_as_seen(&query(from, delta, radius, ignore)?).map(contact))
    }

    #[func]
    fn set_field(&self, entity: i64, field: String, to: Variant) -> Code {
        code(|| self.turn()?.set(id(entity)?, &field, value(&to)?))
    }

    #[func]
    fn start_timer(&self, entity: i64, field: String, seconds: f64) -> Code {
        code(|| self.turn()?.start_timer(id(entity)?, &field, seconds))
    }

    #[func]
    fn spawn(&self, kind: String, #[opt(default = 0)] cause: i64) -> u32 {
        or_zero(|| self.turn()?.spawn(&kind, id(cause)?))
    }

    #[func]
    fn place(&self, kind: String, model: i64, at: Vector3, rotation: Quaternion) -> u32 {
        let (at, rotation) = (parts(at), rotation_parts(rotation));
        or_zero(|| self.turn()?.place(&kind, narrow("a model", model)?, at, rotation))
    }

    #[func]
    fn despawn(&self, entity: i64) -> Code {
        code(|| self.turn()?.despawn(id(entity)?))
    }

    #[func]
    fn attach(&self, entity: i64, parent: i64) -> Code {
        code(|| self.turn()?.attach(id(entity)?, id(parent)?))
    }

    #[func]
    fn teleport(&self, entity: i64, to: Vector3, yaw: f64) -> Code {
        code(|| self.turn()?.teleport(id(entity)?, parts(to), yaw))
    }

    #[func]
    fn respawn(&self, entity: i64, feet: Vector3, yaw: f64) -> Code {
        code(|| self.turn()?.respawn(id(entity)?, parts(feet), yaw))
    }

    #[func]
    fn arm(&self, entity: i64, weapons: PackedStringArray) -> Code {
        code(|| with_names(&weapons, |names| self.turn()?.arm(id(entity)?, names)))
    }

    #[func]
    fn emit(&self, source: i64, event: String, values: AnyDictionary) -> Code {
        code(|| with_values(&values, |values| self.turn()?.emit(id(source)?, &event, values)))
    }

    #[func]
    fn fire(&self, shooter: i64, weapon: String, from: Vector3, aim: Vector2) -> Code {
        code(|| self.turn()?.fire(id(shooter)?, &weapon, parts(from), radians(aim)))
    }

    #[func]
    fn blast(&self, attacker: i64, weapon: String, centre: Vector3) -> Code {
        code(|| self.turn()?.blast(id(attacker)?, &weapon, parts(centre)))
    }

    #[func]
    fn damage(
        &self,
        target: i64,
        amount: f64,
        #[opt(default = 0)] attacker: i64,
        #[opt(default = 0)] cause: i64,
    ) -> Code {
        code(|| self.turn()?.damage(id(target)?, amount, id(attacker)?, narrow("a code", cause)?))
    }

    #[func]
    fn impulse(&self, body: i64, impulse: Vector3, at: Vector3) -> Code {
        code(|| self.turn()?.impulse(id(body)?, parts(impulse), parts(at)))
    }

    #[func]
    fn move_and_slide(&self, velocity: Vector3) -> Vector3 {
        or_zero(|| self.turn()?.move_and_slide(parts(velocity)).map(vector))
    }

    #[func]
    fn release_motor(&self) -> Code {
        code(|| self.turn()?.release_motor())
    }

    #[func]
    fn reveal(&self, entity: i64, is_shown: bool) -> Code {
        code(|| self.turn()?.reveal(id(entity)?, is_shown))
    }
}
