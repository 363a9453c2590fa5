//! Running a recording again from its tick records.

use std::sync::Arc;

use super::chunks::Kind;
use super::error::Outcome;
use super::mapping::Mapping;
use super::records::Records;
use super::states::Frames;
use super::{Replay, ReplayError};
use crate::verify::compare;
use crate::world::{History, Rules, SIMULATION_VERSION, Simulation, State};

impl Replay {
    /// Runs every tick again from its record, and checks each snapshot, word for word and by its
    /// hash. It gives the hash of the last state.
    ///
    /// It needs the rules of the match, and a release with the same [`SIMULATION_VERSION`].
    pub fn verify(&self, rules: &Arc<Rules>) -> Result<u64, ReplayError> {
        self.check_can_run(rules)?;
        let mapping = Mapping::new(&self.description, rules)?;
        let (mut frames, mut records) = (Frames::new(&self.description.kinds), Records::default());
        let mut state = State::new(rules, self.tick_at(0) + -1);
        let (mut recorded, mut history) = (state.clone(), History::new(rules));
        let mut simulation = Simulation::new(self.level().clone());

        for (index, span) in self.index.spans.iter().enumerate() {
            if span.chunk.kind == Kind::Key {
                frames.forget();
            }
            let mut cursor = self.index.cursor(index)?;
            while let Some((tick, entry)) = cursor.next()? {
                recorded.tick = self.tick_at(tick);
                if entry.record.is_empty() {
                    let cause = format!("its rules were changed before tick {}", recorded.tick);
                    return Err(unverifiable(&cause));
                }
                if !entry.state.is_empty() {
                    frames.read(entry.state)?;
                    mapping.fill_state(&frames, &mut recorded);
                }
                if rules.is_snapshot_tick(recorded.tick) {
                    records.expect_controls_of(&recorded);
                }
                let record = records.read(entry.record, recorded.tick, rules)?;
                simulation.step(&mut state, &mut history, &record);
                if !entry.state.is_empty() {
                    check_same(&recorded, frames.hash, &state)?;
                }
            }
        }
        Ok(state.hash())
    }

    fn check_can_run(&self, rules: &Rules) -> Outcome<()> {
        let cause = match self.description.simulation {
            None => "it was started in the middle of a match, so it has no tick records".to_owned(),
            Some((version, _)) if version != SIMULATION_VERSION => format!(
                "it was recorded by version {version} of the simulation, and this is version \
                 {SIMULATION_VERSION}"
            ),
            Some((_, fingerprint)) if fingerprint != rules.fingerprint() => {
                "it was recorded with other rules: another game, or another version of it"
                    .to_owned()
            }
            Some(_) => return Ok(()),
        };
        Err(unverifiable(&cause))
    }
}

fn unverifiable(cause: &str) -> ReplayError {
    ReplayError::Incompatible(format!("{cause}; it plays, but cannot be verified"))
}

fn check_same(recorded: &State, hash: u64, replayed: &State) -> Outcome<()> {
    let difference = match compare(recorded, replayed, recorded.tick) {
        Err(it) => format!(
            "{} {} had {} = {}, and now has {}",
            it.kind, it.entity, it.field, it.expected, it.actual
        ),
        Ok(()) if hash != replayed.hash() => "the state has another hash".to_owned(),
        Ok(()) => return Ok(()),
    };
    Err(ReplayError::Diverged { tick: recorded.tick, difference })
}
