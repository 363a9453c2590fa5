//! Finding the rule that makes a replay differ.
//!
//! A hook that reads a clock, keeps a counter of its own or walks a hash map gives another result
//! when its tick is run again. In play that shows only as corrections. A [`Verifier`] names it.
//!
//! ```
//! # use std::{sync::Arc, time::Duration};
//! # use fairshot::{level::Level, server::Server, verify::Verifier, world::{Rules, Settings}};
//! # let rules = Rules::builder(Settings::default()).build().unwrap();
//! let mut server = Server::new(Arc::new(Level::arena()), &rules, Default::default());
//! let mut verifier = Verifier::new(&server, 10);
//! for frame in 0..100 {
//!     while server.poll_tick(Duration::from_millis(10 * frame)) {
//!         verifier.check(&server)?;
//!     }
//! }
//! # Ok::<(), fairshot::verify::Mismatch>(())
//! ```

use std::collections::VecDeque;
use std::fmt;

use crate::schema::Layout;
use crate::server::Server;
use crate::wire::round_trip;
use crate::world::{EntityId, Event, History, Record, Simulation, State, Tick};

/// The first difference between a replay and the unbroken run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The first tick that differs.
    pub tick: Tick,
    /// The tick that the replay was restored from.
    pub restored_from: Tick,
    /// The first entity that differs.
    pub entity: EntityId,
    /// The name of its kind or, if it is the source of an event that differs, of that event.
    pub kind: String,
    /// Its first field that differs, such as `Transform.position.x`, or `exists`.
    pub field: String,
    /// The field in the unbroken run, in its own units.
    pub expected: f64,
    /// The field in the replay.
    pub actual: f64,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, restored_from, entity, kind, field, expected, actual } = self;
        write!(out, "tick {tick}: {kind} {entity} has {field} = {expected}, ")?;
        write!(out, "but {actual} when replayed from tick {restored_from}")
    }
}

impl std::error::Error for Mismatch {}

struct Step {
    /// What led to the state.
    record: Record,
    real: State,
    events: Vec<Event>,
    /// The same, after crossing the wire.
    decoded: State,
}

/// Rolls a server's match back on every tick, into a fresh world restored from wire bytes.
pub struct Verifier {
    depth: usize,
    /// Oldest first: a history window, and then the ticks to replay.
    steps: VecDeque<Step>,
    bytes: Vec<u8>,
}

impl Verifier {
    /// A verifier that replays `depth` ticks each time. Make it before the server's first tick.
    pub fn new(server: &Server, depth: usize) -> Self {
        let (real, record) = (server.state().clone(), Record::default());
        let steps = [Step { record, decoded: real.clone(), real, events: Vec::new() }].into();
        Self { depth: depth.max(1), steps, bytes: Vec::new() }
    }

    /// Checks the tick that the server has just run.
    ///
    /// # Panics
    /// If it was not called for the tick before.
    pub fn check(&mut self, server: &Server) -> Result<(), Mismatch> {
        let (real, rules) = (server.state(), server.state().rules());
        let follows = self.steps.back().is_some_and(|last| real.tick() - last.real.tick() == 1);
        assert!(follows, "a Verifier must check every tick, once");

        let decoded = round_trip(real, &mut self.bytes);
        compare(real, &decoded, real.tick())?;

        if self.steps.len() > self.depth.saturating_add(rules.history_window() as usize) {
            self.steps.pop_front();
        }
        self.steps.push_back(Step {
            record: server.last_record().clone(),
            real: real.clone(),
            events: server.events().to_vec(),
            decoded,
        });
        self.replay(server, (self.steps.len() - 1).saturating_sub(self.depth))
    }

    fn replay(&self, server: &Server, from: usize) -> Result<(), Mismatch> {
        let mut state = self.steps[from].decoded.clone();
        let mut history = History::new(state.rules());
        // Nothing was recorded before the first tick.
        let window =
            self.steps.range(..=from).filter(|step| step.real.entity(EntityId::MATCH).is_some());
        window.for_each(|step| history.record(&step.decoded));

        let (mut simulation, restored_from) =
            (Simulation::new(server.level().clone()), state.tick());
        self.steps.range(from + 1..).try_for_each(|step| {
            simulation.step(&mut state, &mut history, &step.record);
            compare(&step.real, &state, restored_from)?;
            compare_events(&step.events, simulation.events(), &state, restored_from)
        })
    }
}

pub(crate) fn compare(
    expected: &State,
    actual: &State,
    restored_from: Tick,
) -> Result<(), Mismatch> {
    if expected == actual {
        return Ok(());
    }
    let differences = expected.entities().chain(actual.entities()).filter_map(|entity| {
        let [one, other] =
            [expected, actual].map(|state| state.entity(entity.id()).map(|it| it.row));
        let (field, expected_value, actual_value) = difference(&entity.spec.layout, one, other)?;
        Some(Mismatch {
            tick: expected.tick(),
            restored_from,
            entity: entity.id(),
            kind: entity.kind_name().to_owned(),
            field: field.to_owned(),
            expected: expected_value,
            actual: actual_value,
        })
    });
    differences.min_by_key(|mismatch| mismatch.entity).map_or(Ok(()), Err)
}

fn compare_events(
    expected: &[Event],
    actual: &[Event],
    state: &State,
    restored_from: Tick,
) -> Result<(), Mismatch> {
    let index = expected.iter().zip(actual).take_while(|(one, other)| one == other).count();
    let (expected, actual) = (expected.get(index), actual.get(index));
    let Some(event) = expected.or(actual) else { return Ok(()) };
    let layout = &state.rules().events[usize::from(event.message.index)].layout;
    let twin =
        actual.filter(|it| (it.source, it.message.index) == (event.source, event.message.index));
    let [expected, actual] = [expected, twin].map(|event| event.map(|it| &it.message.words[..]));
    let (field, expected, actual) =
        difference(layout, expected, actual).unwrap_or(("exists", 1.0, 0.0));
    let (tick, entity, kind, field) =
        (state.tick(), event.source, layout.name.clone(), field.to_owned());
    Err(Mismatch { tick, restored_from, entity, kind, field, expected, actual })
}

/// The name of the first word that differs, and its two values.
fn difference<'a>(
    layout: &'a Layout,
    expected: Option<&[i32]>,
    actual: Option<&[i32]>,
) -> Option<(&'a str, f64, f64)> {
    let Some((expected, actual)) = expected.zip(actual) else {
        return Some(("exists", expected.is_some().into(), actual.is_some().into()));
    };
    let mut words = layout.slots.iter().zip(expected.iter().zip(actual));
    let (slot, (expected, actual)) = words.find(|(_, (expected, actual))| expected != actual)?;
    Some((&slot.name, slot.value(*expected), slot.value(*actual)))
}
