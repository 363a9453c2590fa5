//! Calls a script's hooks.

use std::cell::Cell;

use fairshot_script::{Hook, Result, Script, Turn};
use godot::prelude::*;

use crate::convert::{choice, variant};
use crate::world::{FairshotWorld, Source};

/// The methods of `hooks.gd`.
const METHODS: [(&str, Hook); 14] = [
    ("_started", Hook::Started),
    ("_left", Hook::Left),
    ("_joined", Hook::Joined),
    ("_server_command", Hook::ServerCommand),
    ("_command", Hook::Command),
    ("_before_movement", Hook::BeforeMovement),
    ("_motor", Hook::Motor),
    ("_after_movement", Hook::AfterMovement),
    ("_end_tick", Hook::EndTick),
    ("_hit", Hook::Hit),
    ("_wall", Hook::Wall),
    ("_before_damage", Hook::BeforeDamage),
    ("_damaged", Hook::Damaged),
    ("_interest", Hook::Interest),
];

/// Rules may be shared between threads and Godot's objects may not, so this holds their ids.
pub struct Scripted {
    object: InstanceId,
    /// Lent to every call, which saves making an object for each.
    world: InstanceId,
    methods: Vec<(Hook, StringName)>,
}

impl Scripted {
    /// It comes with the objects that must be kept alive for it.
    pub fn new(object: Gd<RefCounted>, methods: &[&str]) -> Result<(Self, [Gd<RefCounted>; 2])> {
        let method = |&name: &&str| Ok((choice("hook", name, &METHODS)?, name.into()));
        let methods = methods.iter().map(method).collect::<Result<_>>()?;
        let world = FairshotWorld::of(Source::Hook(Cell::new(Turn(0))));
        let scripted = Self { object: object.instance_id(), world: world.instance_id(), methods };
        Ok((scripted, [object, world.upcast()]))
    }

    pub fn hooks(&self) -> Vec<Hook> {
        self.methods.iter().map(|(hook, _)| *hook).collect()
    }
}

impl Script for Scripted {
    fn run(&self, hook: Hook, turn: Turn) {
        let (Some((_, method)), Ok(mut object), Ok(world)) = (
            self.methods.iter().find(|(known, _)| *known == hook),
            Gd::<Object>::try_from_instance_id(self.object),
            Gd::<FairshotWorld>::try_from_instance_id(self.world),
        ) else {
            return;
        };
        let argument = |name| turn.argument(name).map(variant).unwrap_or_default();
        let command = || turn.command().unwrap_or_default().to_variant();
        let lent = world.to_variant();
        let arguments: &[Variant] = match hook {
            Hook::Left | Hook::Joined | Hook::Interest => &[lent, argument("player")],
            Hook::ServerCommand => &[lent, command()],
            Hook::Command => &[lent, argument("player"), command()],
            Hook::Motor => &[lent, argument("entity")],
            Hook::Hit | Hook::BeforeDamage | Hook::Damaged => &[lent, argument("target")],
            _ => &[lent],
        };
        world.bind().during(turn, || {
            if let Err(error) = object.try_call(method, arguments) {
                godot_error!("Fairshot: {error}");
            }
        });
    }
}
