use std::ops::Range;
use std::sync::Arc;

use super::{
    Action, Controls, EntityId, Event, History, Hooks, Input, Kind, Message, Player, PlayerId,
    Record, Role, Shot, State, Table, World,
};
use crate::bodies::{self, Bodies, BodyCounts, Collider, Seating};
use crate::combat::{Attack, Combat, FlightStep, Reason, Refusal, mount_weapons};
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
    attacks: Vec<Attack>,
    /// Where in `events` those of each command are.
    command_events: Vec<Range<usize>>,
}

impl Simulation {
    /// A simulation with the server's authority.
    pub fn new(level: Arc<Level>) -> Self {
        let (seating, bodies, motion, combat, events, attacks) = Default::default();
        let (role, command_events) = (Role::Server, Vec::new());
        Self { level, role, seating, bodies, motion, combat, events, attacks, command_events }
    }

    /// One that also notes the steps of projectiles, for its [`traces`](Self::traces).
    pub(crate) fn noting_flights(level: Arc<Level>) -> Self {
        let mut simulation = Self::new(level);
        simulation.combat.steps = Some(Vec::new());
        simulation
    }

    /// Where in the last tick's events those of each command are, and its projectiles' steps.
    pub(crate) fn traces(&self) -> (&[Range<usize>], &[FlightStep]) {
        (&self.command_events, self.combat.steps.as_deref().unwrap_or_default())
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
            attacks: &mut self.attacks,
            sight: None,
            role: self.role,
        };

        self.combat.begin_tick();
        start_match(world);
        remove_players(world);
        seat_players(world);
        apply_controls(world);
        run_commands(world, &mut self.combat, &mut self.command_events);
        run_hooks(world, &mut self.combat, |hooks, world| hooks.before_movement(world));
        self.seating.update(world);
        mount_weapons(world);
        let pushers = self.motion.steer_characters(world);
        self.bodies.step(world, pushers);
        self.motion.move_characters(world, &mut self.bodies);
        self.bodies.report(world);
        run_hooks(world, &mut self.combat, |hooks, world| hooks.after_movement(world));
        self.combat.fly_projectiles(world);
        run_hooks(world, &mut self.combat, |hooks, world| hooks.end_tick(world));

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
            world.orphan(|world, id| world.entity(id).is_some_and(|it| it.owner() == Some(player)));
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

fn run_hooks(
    world: &mut World<'_>,
    combat: &mut Combat,
    call: impl Fn(&dyn Hooks, &mut World<'_>),
) {
    world.rules.hooks.iter().for_each(|hooks| call(&**hooks, world));
    combat.run_attacks(world);
}

fn run_commands(world: &mut World<'_>, combat: &mut Combat, events: &mut Vec<Range<usize>>) {
    events.clear();
    combat.run_attacks(world);
    for message in &world.record.server_commands {
        run_hooks(world, combat, |hooks, world| hooks.server_command(world, message));
    }
    for (player, command) in &world.record.commands {
        let first_event = world.events.len();
        if world.entity(player.entity()).is_none() {
            events.push(0..0);
            continue;
        }
        (world.cause_tick, world.in_command) = (command.tick, true);
        match &command.action {
            Action::Game(message, sight) => {
                run_game_command(world, combat, *player, message, sight.as_ref());
            }
            action => combat.handle_weapon(world, *player, action),
        }
        combat.run_attacks(world);
        events.push(first_event..world.events.len());
    }
    (world.cause_tick, world.in_command) = (world.tick, false);
    combat.finish_launches(world);
}

/// An aimed command is held to what a shot is: it dies with the life that sent it.
fn run_game_command<'a>(
    world: &mut World<'a>,
    combat: &mut Combat,
    player: PlayerId,
    message: &Message,
    sight: Option<&'a Shot>,
) {
    if let Some(sight) = sight {
        let sender = world.viewpoint(player);
        let fired = sender.and_then(|it| it.life()) == Some(sight.life);
        if let Some(reason) = if fired { sight.overruled } else { Some(Reason::Dead) } {
            world.emit(sender.map_or(player.entity(), |it| it.id()), &Refusal { reason, fired });
        }
        if !fired {
            return;
        }
    }
    world.sight = sight;
    run_hooks(world, combat, |hooks, world| hooks.command(world, player, message));
    world.sight = None;
}
