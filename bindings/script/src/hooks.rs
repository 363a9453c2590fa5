//! How a script is called from a tick.

use std::sync::Arc;

use fairshot::combat::{Damage, Hit, Wall};
use fairshot::motion::Motor;
use fairshot::world::{Hooks, Interest, Message, PlayerId, State, World};

use crate::Turn;
use crate::turn::{Occasion, Scope};

/// The points at which a script may run, as [`Hooks`] describes them, and what
/// [`Turn::argument`] gives at each. Those with a star can be [set](Turn::set_argument).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    /// Nothing.
    Started,
    /// `player`.
    Left,
    /// `player`.
    Joined,
    /// The command's own fields. See also [`Turn::command`].
    ServerCommand,
    /// The same, and `player`. An aimed one has `eye` and `aim`.
    Command,
    /// Nothing.
    BeforeMovement,
    /// `entity`, `motor`, `feet`, `velocity`, `grounded`, `aim`, `forward` and `right`.
    Motor,
    /// Nothing.
    AfterMovement,
    /// Nothing.
    EndTick,
    /// `shooter`, `weapon`, `target`, `hitbox`, `zone`, `point`, `normal`, `direction`, `damage`\*,
    /// `strength`\* and `response`\*: 0 to stop, 1 to go on, 2 to ignore, or a vector to deflect.
    Hit,
    /// `shooter`, `weapon`, `material`, `point`, `normal`, `direction`, `thickness`, `strength`\*
    /// and `response`\*.
    Wall,
    /// `target`, `attacker`, `amount`\* and `cause`: 0 a shot, 1 a blast, 2 a hazard, 3 out of the
    /// world, 4 a ram, 5 the game's. A shot has `weapon` and `zone`, a blast `weapon`, and the
    /// game's `code`.
    BeforeDamage,
    /// The same, and none can be set.
    Damaged,
    /// `player`, who the snapshot is for.
    Interest,
}

/// A game's logic, in another language. It is held to the same rules as any [`Hooks`].
pub trait Script: Send + Sync + 'static {
    /// Runs one hook. The turn is good until this returns, and on this thread alone.
    fn run(&self, hook: Hook, turn: Turn);
}

impl<F: Fn(Hook, Turn) + Send + Sync + 'static> Script for F {
    fn run(&self, hook: Hook, turn: Turn) {
        self(hook, turn);
    }
}

#[derive(Clone)]
pub(crate) struct Scripted {
    /// A bit for each hook that it has, so that the others cost no call into another language.
    wanted: u32,
    script: Arc<dyn Script>,
}

impl Scripted {
    pub fn new(hooks: &[Hook], script: Arc<dyn Script>) -> Self {
        Self { wanted: hooks.iter().fold(0, |bits, &hook| bits | 1 << hook as u32), script }
    }

    fn call(&self, hook: Hook, mut scope: impl Scope) {
        if self.wanted & 1 << hook as u32 != 0 {
            Turn::take(&mut scope, |turn| self.script.run(hook, turn));
        }
    }
}

impl Hooks for Scripted {
    fn started(&self, world: &mut World<'_>) {
        self.call(Hook::Started, (world, Occasion::Phase));
    }

    fn left(&self, world: &mut World<'_>, player: PlayerId) {
        self.call(Hook::Left, (world, Occasion::Player(player)));
    }

    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        self.call(Hook::Joined, (world, Occasion::Player(player)));
    }

    fn server_command(&self, world: &mut World<'_>, command: &Message) {
        self.call(Hook::ServerCommand, (world, Occasion::Command(None, command)));
    }

    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        self.call(Hook::Command, (world, Occasion::Command(Some(player), command)));
    }

    fn before_movement(&self, world: &mut World<'_>) {
        self.call(Hook::BeforeMovement, (world, Occasion::Phase));
    }

    fn motor(&self, world: &World<'_>, motor: &mut Motor<'_>) {
        self.call(Hook::Motor, (world, motor));
    }

    fn after_movement(&self, world: &mut World<'_>) {
        self.call(Hook::AfterMovement, (world, Occasion::Phase));
    }

    fn end_tick(&self, world: &mut World<'_>) {
        self.call(Hook::EndTick, (world, Occasion::Phase));
    }

    fn hit(&self, state: &State, hit: &mut Hit<'_>) {
        self.call(Hook::Hit, (state, hit));
    }

    fn wall(&self, state: &State, wall: &mut Wall<'_>) {
        self.call(Hook::Wall, (state, wall));
    }

    fn before_damage(&self, state: &State, damage: &mut Damage) {
        self.call(Hook::BeforeDamage, (state, damage));
    }

    fn damaged(&self, world: &mut World<'_>, damage: &Damage) {
        self.call(Hook::Damaged, (world, Occasion::Damage(damage)));
    }

    fn interest(&self, interest: &mut Interest<'_>) {
        self.call(Hook::Interest, interest);
    }
}
