use std::io::Write;
use std::sync::Arc;

use super::ReplayError;
use super::chunks::{Kind, put_entry, seal};
use super::error::Outcome;
use super::events::Messages;
use super::format::{self, Description, Entry, FORMAT, MAGIC, put};
use super::records::Records;
use super::reports::Reports;
use super::states::{Frames, MAX_STATE_WORDS};
use crate::server::Server;
use crate::shots::{ShotReport, Spotter};
use crate::world::{Rules, State, Tick};

/// Seconds of play in one chunk, which is what a crash can lose. Shorter ones compress worse.
const CHUNK_SECONDS: f32 = 0.25;

/// A chunk of this many bytes ends early, to stay far below its limit.
const CHUNK_BYTES: usize = 1 << 20;

/// Seconds from one whole state to the next, at the least. A chunk more keeps a seek under 5 s.
const KEY_SECONDS: f32 = 4.0;

/// Writes a server's match as it goes, flushing four times a second of play.
///
/// The first failure stops it for good, and later calls do nothing, so a match can carry on without
/// it. What it had written still opens, as does the file of one that is dropped unfinished.
pub struct Recorder<W: Write> {
    /// `None` once it has stopped.
    out: Option<W>,
    written: u64,
    last_tick: Tick,
    last_key: Option<Tick>,
    spotter: Spotter,
    frames: Frames,
    /// With the rules that they hold for.
    records: Option<(Records, Arc<Rules>)>,
    chunk: OpenChunk,
    /// The last tick's. It is held back, since the tick that ends a match needs a state.
    held: Option<Parts>,
}

struct OpenChunk {
    kind: Kind,
    ticks: u32,
    shots: u32,
    content: Vec<u8>,
    messages: Messages,
    reports: Reports,
}

#[derive(Default)]
struct Parts {
    state: Vec<u8>,
    events: Vec<u8>,
    shots: Vec<u8>,
    record: Vec<u8>,
}

impl OpenChunk {
    fn new(kind: Kind, state: &State) -> Self {
        let event_kinds = state.rules().events.len();
        let (messages, reports) = (Messages::new(event_kinds), Reports::new(event_kinds));
        Self { kind, ticks: 0, shots: 0, content: Vec::new(), messages, reports }
    }

    fn add_shot(&mut self, report: &ShotReport, now: Tick, rules: &Rules, parts: &mut Parts) {
        put(&mut parts.shots, &self.reports.store(report, now, rules));
        self.shots += 1;
    }
}

impl<W: Write> Recorder<W> {
    /// Writes the level and the schema. `note` is kept for the game to read back, such as how to
    /// build the same rules. Only a recording that starts before the first tick can be verified.
    pub fn new(mut out: W, server: &Server, note: &str) -> Result<Self, ReplayError> {
        let (state, mut content) = (server.state(), Vec::new());
        let description = Description::of(state, note);
        put(&mut content, &description);
        let level = server.level().bake();
        let level = level.map_err(|cause| ReplayError::TooLarge(format!("the level: {cause}")))?;

        let opening = [&MAGIC[..], &FORMAT.to_le_bytes()].concat();
        out.write_all(&opening)?;
        let mut recorder = Self {
            out: Some(out),
            written: opening.len() as u64,
            last_tick: state.tick(),
            last_key: None,
            spotter: Spotter::default(),
            frames: Frames::new(&description.kinds),
            records: description.simulation.map(|_| (Records::default(), state.rules().clone())),
            chunk: OpenChunk::new(Kind::Key, state),
            held: None,
        };
        recorder.write(Kind::Description, [0, 0], &content)?;
        recorder.write(Kind::Level, [0, 0], &level)?;
        Ok(recorder)
    }

    /// Adds the tick that the server has just run.
    ///
    /// # Panics
    /// If it was not called for the tick before.
    pub fn record(&mut self, server: &Server) -> Result<(), ReplayError> {
        if self.out.is_none() {
            return Ok(());
        }
        let (state, mut parts) = (server.state(), Parts::default());
        assert!(state.tick() - self.last_tick == 1, "a Recorder must record every tick, once");
        self.last_tick = state.tick();
        self.release_held();

        if self.last_key.is_none() || state.rules().is_snapshot_tick(state.tick()) {
            self.begin_chunk_if_due(state)?;
            self.add_state(state, &mut parts)?;
        }
        for event in server.events() {
            put(&mut parts.events, &format::Event::of(event, &mut self.chunk.messages));
        }
        for report in self.spotter.watch(server) {
            self.chunk.add_shot(&report, state.tick(), state.rules(), &mut parts);
        }
        self.records.take_if(|(_, rules)| !Arc::ptr_eq(rules, state.rules()));
        if let Some((records, _)) = &mut self.records {
            if state.rules().is_snapshot_tick(state.tick()) {
                records.expect_controls_of(state);
            }
            records.write(server.last_record(), state.tick(), &mut parts.record);
        }
        self.held = Some(parts);
        Ok(())
    }

    /// Ends the file, with the last state and the shots that are still in the air.
    pub fn finish(mut self, server: &Server) -> Result<(), ReplayError> {
        let state = server.state();
        if let Some(mut parts) = self.held.take() {
            if parts.state.is_empty() && state.tick() == self.last_tick {
                self.add_state(state, &mut parts)?;
            }
            for report in std::mem::take(&mut self.spotter).into_undecided() {
                self.chunk.add_shot(&report, self.last_tick, state.rules(), &mut parts);
            }
            self.held = Some(parts);
        }
        self.end_chunk()?;
        self.write(Kind::End, [0, 0], &[])
    }

    fn add_state(&mut self, state: &State, parts: &mut Parts) -> Outcome<()> {
        let words: usize = state.tables.iter().map(|table| table.words().len()).sum();
        if words > MAX_STATE_WORDS {
            self.out = None;
            let what = format!("the state has {words} words; a replay holds {MAX_STATE_WORDS}");
            return Err(ReplayError::TooLarge(what));
        }
        self.frames.write(state, &mut parts.state);
        Ok(())
    }

    /// A chunk starts with a snapshot, so that any can be a key.
    fn begin_chunk_if_due(&mut self, state: &State) -> Outcome<()> {
        let (rules, last_key) = (state.rules(), *self.last_key.get_or_insert(state.tick()));
        let is_long = self.chunk.ticks as i32 >= rules.ticks(CHUNK_SECONDS);
        if !is_long && self.chunk.content.len() < CHUNK_BYTES {
            return Ok(());
        }
        self.end_chunk()?;
        self.chunk = OpenChunk::new(Kind::Ticks, state);
        if state.tick() - last_key >= rules.ticks(KEY_SECONDS) {
            (self.chunk.kind, self.last_key) = (Kind::Key, Some(state.tick()));
            self.frames.forget();
        }
        Ok(())
    }

    fn release_held(&mut self) {
        if let Some(Parts { state, events, shots, record }) = &self.held.take() {
            put_entry(&mut self.chunk.content, &Entry { state, events, shots, record });
            self.chunk.ticks += 1;
        }
    }

    fn end_chunk(&mut self) -> Outcome<()> {
        self.release_held();
        let (ticks, content) =
            (std::mem::take(&mut self.chunk.ticks), std::mem::take(&mut self.chunk.content));
        if ticks == 0 {
            Ok(())
        } else {
            self.write(self.chunk.kind, [ticks, self.chunk.shots], &content)
        }
    }

    /// The writer is put back only if all went well.
    fn write(&mut self, kind: Kind, counts: [u32; 2], content: &[u8]) -> Outcome<()> {
        let Some(mut out) = self.out.take() else { return Ok(()) };
        let chunk = seal(kind, counts, content, self.written)?;
        out.write_all(&chunk)?;
        out.flush()?;
        (self.out, self.written) = (Some(out), self.written + chunk.len() as u64);
        Ok(())
    }
}

impl<W: Write> Drop for Recorder<W> {
    /// Saves the last ticks of a match that ends in a panic or an error.
    fn drop(&mut self) {
        self.end_chunk().ok();
    }
}
