//! Running ahead of the server, and running again when a snapshot differs.

use std::sync::Arc;

use super::blame::Suspects;
use super::outbox::Outbox;
use super::own_rounds::is_own_impact;
use super::smoothing::Replay;
use super::vicinity::Vicinity;
use super::{Client, Correction, Notice, Sighting};
use crate::combat::Impact;
use crate::level::Level;
use crate::wire::Forwarded;
use crate::world::{
    Action, Command, Event, History, Moment, PlayerId, Record, Role, Rules, Scene, Shot,
    Simulation, State, Tick,
};

/// The furthest that prediction runs past the newest snapshot, in seconds. It bounds the work
/// of one frame. On a link that is down for longer, the player stands still.
const MAX_LEAD: f32 = 0.75;

/// The last two predicted ticks, which the present is drawn between.
pub(super) struct Latest {
    pub previous: State,
    pub current: State,
}

impl Latest {
    fn new(rules: &Arc<Rules>) -> Self {
        let empty = State::new(rules, Tick::default());
        Self { previous: empty.clone(), current: empty }
    }

    pub fn scene(&self, present: Moment) -> Scene<'_> {
        match present.tick - self.previous.tick() {
            0 => Scene::between(&self.previous, &self.current, present.fraction),
            ..0 => Scene::still(&self.previous),
            1.. => Scene::still(&self.current),
        }
    }
}

pub(super) struct Prediction {
    simulation: Simulation,
    record: Record,
    pub history: History,
    pub states: Latest,
    /// What `states` was before the last replay.
    before: Latest,
    /// The tick of the snapshot that it runs on from.
    pub base: Option<Tick>,
    /// The hash of each tick since then.
    hashes: Vec<u64>,
    /// How many of the outbox's commands `states` includes.
    pub commands_applied: usize,
    suspects: Suspects,
    vicinity: Vicinity,
}

impl Prediction {
    pub fn new(level: &Arc<Level>, rules: &Arc<Rules>) -> Self {
        Self {
            simulation: Simulation::new(level.clone()),
            record: Record::default(),
            history: History::with_lead(rules, rules.ticks(MAX_LEAD)),
            states: Latest::new(rules),
            before: Latest::new(rules),
            base: None,
            hashes: Vec::new(),
            commands_applied: 0,
            suspects: Suspects::default(),
            vicinity: Vicinity::new(rules),
        }
    }

    pub fn tick(&self) -> Tick {
        self.states.current.tick()
    }

    /// Carries on as it is, if the newest snapshot is what was predicted for its tick.
    fn accept(&mut self, commands_run: usize) -> bool {
        let snapshot = &self.vicinity.state;
        let Some(steps) = self.base.and_then(|base| usize::try_from(snapshot.tick() - base).ok())
        else {
            return false;
        };
        if self.hashes.get(steps.wrapping_sub(1)) != Some(&snapshot.hash()) {
            return false;
        }
        self.hashes.drain(..steps);
        self.commands_applied = self.commands_applied.saturating_sub(commands_run);
        self.base = Some(snapshot.tick());
        true
    }

    fn restart(&mut self) {
        let snapshot = &self.vicinity.state;
        std::mem::swap(&mut self.states, &mut self.before);
        self.states.previous.clone_from(snapshot);
        self.states.current.clone_from(snapshot);
        self.base = Some(snapshot.tick());
        self.hashes.clear();
        self.commands_applied = 0;
    }

    /// Players with no input in the record keep their last controls, and never fire.
    fn step(&mut self, player: PlayerId, outbox: &Outbox, forwarded: &[Forwarded]) {
        let tick = self.tick() + 1;
        self.record.clear();
        for other in forwarded.iter().filter(|other| other.tick == tick) {
            *self.record.input_mut(other.player) = other.input;
        }
        if let Some(input) = outbox.inputs.get(tick) {
            *self.record.input_mut(player) = *input;
        }
        let unapplied = outbox.commands.iter().skip(self.commands_applied);
        let due = unapplied.take_while(|command| tick - command.tick >= 0);
        self.record.commands.extend(due.map(|command| (player, *command)));
        self.commands_applied += self.record.commands.len();

        self.states.previous.clone_from(&self.states.current);
        self.simulation.step(&mut self.states.current, &mut self.history, &self.record);
        self.hashes.push(self.states.current.hash());
    }
}

impl Client {
    /// Checks the newest snapshot against the prediction, and replays from it if they differ.
    /// However many snapshots a frame brings, it replays once.
    pub(super) fn reconcile(&mut self, player: PlayerId, present: Moment) {
        let is_fresh = std::mem::take(&mut self.received.is_fresh);
        let Some(snapshot) = self.received.states.newest().filter(|_| is_fresh) else { return };
        let (header, prediction) = (&self.received.newest, &mut self.prediction);
        let radius = self.settings.prediction_radius;
        prediction.simulation.role = Role::Client { player, radius };
        let commands_run = self.outbox.acknowledge(&header.heading);
        self.own_rounds.match_with(snapshot, &self.level);

        let (old_base, reached) = (prediction.base, prediction.tick());
        let Prediction { vicinity, states, .. } = prediction;
        let shots = self.outbox.commands.iter().filter_map(|command| command.action.sight());
        vicinity.select(snapshot, &states.current, player, radius, shots, &self.level);
        let blame =
            prediction.suspects.plain_blame(&prediction.vicinity.state, header, player, radius);
        if header.forwarded.is_empty() && prediction.accept(commands_run) {
            self.notices.push(Notice::Reconciled(Correction::NONE));
            return;
        }
        let replayed = reached - snapshot.tick();
        prediction.restart();
        self.ledger.roll_back();
        if old_base.is_none() || replayed < 0 {
            return;
        }
        self.run_to(player, reached, false);

        let Prediction { before, states: after, .. } = &self.prediction;
        let replay = Replay { before, after, present };
        let (distance, tier) = replay.error_of(player, &self.settings.smoothing);
        self.smoother.absorb(
            &replay,
            player,
            &self.view.near_props,
            &self.settings.smoothing,
            &mut self.notices,
        );
        let Prediction { suspects, vicinity, .. } = &mut self.prediction;
        let blame = (distance > 0.0)
            .then(|| blame.unwrap_or_else(|| suspects.last_blame(&vicinity.state, player, radius)));
        let correction = Correction { replayed: replayed as u32, distance, tier, blame };
        self.notices.push(Notice::Reconciled(correction));
    }

    /// Makes the inputs that are due, and runs their ticks.
    pub(super) fn predict(&mut self, player: PlayerId, present: Moment) {
        self.outbox.make_inputs(present.tick + 1, &self.rules);
        if let Some((base, newest)) = self.prediction.base.zip(self.outbox.newest) {
            self.run_to(player, base + (newest - base).min(self.rules.ticks(MAX_LEAD)), true);
        }
    }

    /// Brings into the prediction the far props that a new shot might meet.
    pub(super) fn predict_along(&mut self, shot: &Shot) {
        let Prediction { vicinity, states, .. } = &mut self.prediction;
        if let Some(snapshot) = self.received.states.newest() {
            vicinity.admit(shot, snapshot, &mut states.current, &self.level);
        }
    }

    fn run_to(&mut self, player: PlayerId, tick: Tick, is_first_run: bool) {
        while tick - self.prediction.tick() > 0 {
            self.prediction.step(player, &self.outbox, &self.received.newest.forwarded);
            for event in self.prediction.simulation.events() {
                if !is_own_impact(event, player, &self.rules)
                    && self.ledger.predict(event, &self.rules, &mut self.notices)
                    && is_first_run
                {
                    self.notices.extend(sighted_by_hook(event, &self.prediction.record));
                }
            }
        }
    }
}

/// What a hook strikes in an aimed command was tested against the player's own picture.
fn sighted_by_hook(event: &Event, record: &Record) -> Option<Notice> {
    let is_its_cause = |(player, command): &(PlayerId, Command)| {
        matches!(command.action, Action::Game(_, Some(_)))
            && (Some(*player), command.tick) == (event.owner, event.cause_tick)
    };
    let impact = event.get::<Impact>().filter(|impact| impact.by_hook && event.commanded)?;
    Sighting::notice(event.cause_tick, &impact).filter(|_| record.commands.iter().any(is_its_cause))
}
