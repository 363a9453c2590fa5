use std::sync::Arc;

use super::{
    Action, Controls, EntityId, Event, History, Input, Kind, Player, Record, Role, State, Table,
    World,
};
use crate::bodies::{self, Bodies, BodyCounts, Collider, Seating};
use crate::combat::{Combat, mount_weapons};
use crate::level::Level;
use crate::motion::Motion;
use crate::schema::Fields;

/// Runs ticks. It holds the level and scratch memory, and carries nothing from tick to tick.
pub struct Simulation {
    level: Arc<Level>,
    pub(crate) role: Role,
    seating: Seating,
    bodies: Bodies,
    motion: Motion,
    combat: Combat,
    events: Vec<Event>,
}

impl Simulation {
    /// A simulation with the server's authority.
    pub fn new(level: Arc<Level>) -> Self {
        let (seating, bodies, motion, combat, events) = Default::default();
        Self { level, role: Role::Server, seating, bodies, motion, combat, events }
    }

    /// The level.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Advances `state` by one tick, and adds the result to `history`.
    pub fn step(&mut self, state: &mut State, history: &mut History, record: &Record) {
        let rules = state.rules().clone();
        self.events.clear();
        state.tick = state.tick + 1;
        let world = &mut World {
            cause_tick: state.tick,
            in_command: false,
            state,
            history,
            level: &self.level,
            rules: &rules,
            record,
            events: &mut self.events,
            role: self.role,
        };

        start_match(world);
        remove_players(world);
        seat_players(world);
        apply_controls(world);
        run_commands(world, &mut self.combat);
        rules.hooks.iter().for_each(|hooks| hooks.before_movement(world));
        self.seating.update(world);
        mount_weapons(world);
        let pushers = self.motion.steer_characters(world);
        self.bodies.step(world, pushers);
        self.motion.move_characters(world, &mut self.bodies);
        self.bodies.report(world);
        rules.hooks.iter().for_each(|hooks| hooks.after_movement(world));
        self.combat.fly_projectiles(world);
        rules.hooks.iter().for_each(|hooks| hooks.end_tick(world));

        history.record(state);
    }

    /// What the last tick did for rigid bodies.
    pub fn body_counts(&self) -> BodyCounts {
        self.bodies.counts()
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }
}

fn start_match(world: &mut World<'_>) {
    if world.entity(EntityId::MATCH).is_none() {
        world.insert(EntityId::MATCH, None);
        bodies::spawn_movers(world);
        world.rules.hooks.iter().for_each(|hooks| hooks.started(world));
    }
}

fn remove_players(world: &mut World<'_>) {
    for &player in &world.record.leaves {
        if world.entity(player.entity()).is_some() {
            world.rules.hooks.iter().for_each(|hooks| hooks.left(world, player));
            for (kind, _) in world.rules.kinds().filter(|(_, spec)| spec.has::<Collider>()) {
                world.for_each(kind, |world, id| {
                    if world.entity(id).is_some_and(|entity| entity.owner() == Some(player)) {
                        bodies::release(world, id);
                    }
                });
            }
            for table in &mut world.state.tables {
                table.retain(|row| Table::owner_of(row) != Some(player));
            }
        }
    }
}

fn seat_players(world: &mut World<'_>) {
    for &player in &world.record.joins {
        if world.entity(player.entity()).is_none() {
            world.insert(player.entity(), Some(player));
            world.rules.hooks.iter().for_each(|hooks| hooks.joined(world, player));
        }
    }
}

fn apply_controls(world: &mut World<'_>) {
    let kinds = &world.rules.kinds;
    let Some(player_at) = kinds[Kind::PLAYER.index()].layout.offset::<Player>() else { return };
    // Most viewpoints are of one kind, and follow each other in its table.
    let (mut kind, mut controls_at, mut next_row) = (None, None, 0);
    for index in 0..world.tables[Kind::PLAYER.index()].len() {
        let player = world.tables[Kind::PLAYER.index()].row(index);
        let input = Table::owner_of(player).and_then(|player| world.record.input(player));
        let viewpoint = Player::read(&player[player_at..]).viewpoint;
        let (Some(input), Some(viewpoint)) = (input, viewpoint) else { continue };
        let table = viewpoint.kind().index();
        if kind.replace(table) != Some(table) {
            controls_at = kinds.get(table).and_then(|spec| spec.layout.offset::<Controls>());
        }
        if let Some(controls_at) = controls_at
            && let Some(row) = world.tables[table].find(viewpoint, next_row)
        {
            let controls = &mut world.state.tables[table].row_mut(row)[controls_at..];
            controls[..Input::CONTROL_WORDS].copy_from_slice(&input.words[..Input::CONTROL_WORDS]);
            next_row = row + 1;
        }
    }
}

fn run_commands(world: &mut World<'_>, combat: &mut Combat) {
    combat.forget_bounds();
    for &(player, command) in &world.record.commands {
        if world.entity(player.entity()).is_none() {
            continue;
        }
        (world.cause_tick, world.in_command) = (command.tick, true);
        match &command.action {
            Action::Game(message) => {
                world.rules.hooks.iter().for_each(|hooks| hooks.command(world, player, message));
            }
            action => combat.handle_weapon(world, player, action),
        }
    }
    (world.cause_tick, world.in_command) = (world.tick, false);
    combat.finish_launches(world);
}
