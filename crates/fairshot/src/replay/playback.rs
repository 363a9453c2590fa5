use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::error::{Outcome, corrupt, ensure};
use super::events::Messages;
use super::format::{self, Description, take};
use super::index::Index;
use super::mapping::Mapping;
use super::playhead::Playhead;
use super::reports::Reports;
use super::{Named, ReplayError};
use crate::combat::Round;
use crate::level::Level;
use crate::schema::Fields;
use crate::shots::ShotReport;
use crate::weapons::Flight;
use crate::world::{EntityId, Event, Kind, Moment, Rules, Scene, State, Table, Tick};

/// The most events that one call gives: about 130 MB.
const MAX_EVENTS: usize = 1 << 20;

/// The most shots in one chunk: several times what 128 players can fire in its time.
const MAX_CHUNK_SHOTS: u32 = 1 << 16;

/// The parts that the time between two snapshots is divided into.
const FRACTIONS: f32 = 65_536.0;

/// A recording, open to be played. Times are in seconds from the start of its first tick.
///
/// Opening checks every checksum. Later calls fail only on a file that was made to pass them.
pub struct Replay {
    pub(super) index: Index,
    pub(super) description: Description,
    level: Arc<Level>,
    pub(super) mapping: Mapping,
    pub(super) playhead: Playhead,
    view: State,
}

impl Replay {
    /// Reads a whole file of up to 2 GiB, and goes to its start.
    pub fn read(file: impl Read) -> Result<Self, ReplayError> {
        let (index, [description, level]) = Index::read(file)?;
        let description: Description = take(&mut &description[..])?;
        let mapping = Mapping::new(&description, &description.rules()?).map_err(corrupt)?;
        let level = Level::from_bytes("its level.fslevel", &level).map_err(corrupt)?;
        let (level, playhead) = (Arc::new(level), Playhead::new(&description, &mapping));
        let view = playhead.from.clone();
        let mut replay = Self { index, description, level, mapping, playhead, view };
        replay.seek(0.0)?;
        Ok(replay)
    }

    /// Has states and events follow a game's own rules, so that its structs can be read from them,
    /// and goes to the start. Fields are matched by name, so those rules may be of a later version.
    /// They must list the recorded kinds in the same order.
    pub fn use_rules(&mut self, rules: &Arc<Rules>) -> Result<(), ReplayError> {
        self.mapping = Mapping::new(&self.description, rules)?;
        self.playhead = Playhead::new(&self.description, &self.mapping);
        self.seek(0.0)
    }

    /// The level.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// What its [`Recorder`](super::Recorder) was given to keep.
    pub fn note(&self) -> &str {
        &self.description.note
    }

    /// Whether it lacks its end, as after a crash. It then plays up to its last whole tick.
    pub fn is_cut_short(&self) -> bool {
        !self.index.is_whole
    }

    /// How many ticks it has.
    pub fn ticks(&self) -> u32 {
        self.index.ticks
    }

    /// Its length.
    pub fn seconds(&self) -> f64 {
        f64::from(self.index.ticks) / f64::from(self.description.tick_rate)
    }

    /// The time of a tick or a moment of the match.
    pub fn time_of(&self, moment: impl Into<Moment>) -> f64 {
        let parts = moment.into().since((self.tick_at(0) + -1).into());
        parts as f64 / Moment::PARTS as f64 / f64::from(self.description.tick_rate)
    }

    /// Goes to a time, or to the nearer end. It decodes at most 5 s of the file.
    pub fn seek(&mut self, seconds: f64) -> Result<(), ReplayError> {
        let ticks = seconds * f64::from(self.description.tick_rate) - 1.0;
        self.playhead.seek((ticks as u32).min(self.index.ticks - 1), &self.index, &self.mapping)?;
        let Playhead { from, to, .. } = &self.playhead;
        let past = ticks - f64::from(from.tick - self.tick_at(0));
        let fraction =
            (past / f64::from((to.tick - from.tick).max(1)) * f64::from(FRACTIONS)) as u16;
        Scene::between(from, to, fraction).copy_into(&mut self.view);
        if fraction > 0 {
            move_projectiles(&mut self.view, to, fraction);
        }
        Ok(())
    }

    /// The world at the time of the last seek, blended between snapshots as a client draws it.
    ///
    /// Until [`use_rules`](Self::use_rules), its rules have only what it takes to draw: kinds, sizes,
    /// shapes and the structs that come with Fairshot. They cannot run a tick.
    pub fn state(&self) -> &State {
        &self.view
    }

    /// Every field of every entity, by name, in the snapshot at or before that time.
    pub fn named_entities(&self) -> impl Iterator<Item = Named<'_>> {
        let tables = self.description.kinds.iter().zip(&self.playhead.stored_from.tables);
        tables.flat_map(|(kind, rows)| {
            rows.iter().map(|it| kind.name_words(EntityId(it[0] as u32), it))
        })
    }

    /// The [hash](State::hash) that the server had for that snapshot.
    pub fn recorded_hash(&self) -> u64 {
        self.playhead.stored_from.hash
    }

    /// The events between two times that the rules know, in order.
    pub fn events(&self, seconds: Range<f64>) -> Result<Vec<Event>, ReplayError> {
        self.collect_events(seconds, |tick, event, kind, words| {
            Some(event.restore(tick, self.mapping.message(kind, words)?))
        })
    }

    /// All the events between two times, by name.
    pub fn named_events(&self, seconds: Range<f64>) -> Result<Vec<(Tick, Named<'_>)>, ReplayError> {
        self.collect_events(seconds, |tick, event, kind, words| {
            Some((tick, self.description.events[kind].name_words(EntityId(event.source), words)))
        })
    }

    /// How many shots it has.
    pub fn shot_count(&self) -> usize {
        self.index.shots
    }

    /// The shots from number `first` on. They are numbered from 0, in the order of their verdicts.
    pub fn shots(&self, first: usize) -> impl Iterator<Item = Result<ShotReport, ReplayError>> {
        let spans = &self.index.spans;
        let start = spans.partition_point(|span| span.first_shot <= first) - 1;
        let with_shots = (start..spans.len()).filter(|span| spans[*span].chunk.shots > 0);
        with_shots.flat_map(move |span| {
            let mut reports = Reports::new(self.description.events.len());
            let (shots, fault) = match self.stored_shots(span) {
                Ok(shots) => (shots, None),
                Err(fault) => (Vec::new(), Some(Err(fault))),
            };
            let shots =
                shots.into_iter().map(move |(tick, it)| reports.restore(&it, tick, &self.mapping));
            shots.skip(first.saturating_sub(spans[span].first_shot)).chain(fault)
        })
    }

    /// How many shots were decided before a time. It may leave out those of the last 0.25 s.
    pub fn shots_before(&self, seconds: f64) -> usize {
        match self.ticks_before(seconds) {
            all if all == self.index.ticks => self.index.shots,
            ticks => self.index.spans[self.index.span_of_tick(ticks)].first_shot,
        }
    }

    pub(super) fn tick_at(&self, count: u32) -> Tick {
        Tick(self.description.first_tick) + count as i32
    }

    fn ticks_before(&self, seconds: f64) -> u32 {
        ((seconds * f64::from(self.description.tick_rate) - 1.0).ceil() as u32)
            .min(self.index.ticks)
    }

    fn stored_shots(&self, span: usize) -> Outcome<Vec<(Tick, format::Shot)>> {
        let (mut cursor, mut shots) = (self.index.cursor(span)?, Vec::new());
        let promised = self.index.spans[span].chunk.shots.min(MAX_CHUNK_SHOTS) as usize;
        while let Some((tick, mut entry)) = cursor.next()? {
            while !entry.shots.is_empty() && shots.len() <= promised {
                shots.push((self.tick_at(tick), take(&mut entry.shots)?));
            }
        }
        let is_as_promised = shots.len() == self.index.spans[span].chunk.shots as usize;
        ensure(is_as_promised, "a chunk miscounts its shots")?;
        Ok(shots)
    }

    fn collect_events<T>(
        &self,
        seconds: Range<f64>,
        convert: impl Fn(Tick, &format::Event, usize, &[i32]) -> Option<T>,
    ) -> Outcome<Vec<T>> {
        let (ticks, mut found) =
            (self.ticks_before(seconds.start)..self.ticks_before(seconds.end), Vec::new());
        if ticks.is_empty() {
            return Ok(found);
        }
        for span in self.index.span_of_tick(ticks.start)..=self.index.span_of_tick(ticks.end - 1) {
            let mut cursor = self.index.cursor(span)?;
            let mut messages = Messages::new(self.description.events.len());
            while let Some((tick, mut entry)) = cursor.next()? {
                while !entry.events.is_empty() {
                    let event: format::Event = take(&mut entry.events)?;
                    let (kind, words) = messages.restore(&event.message)?;
                    if ticks.contains(&tick) {
                        found.extend(convert(self.tick_at(tick), &event, kind, words));
                    }
                    if found.len() > MAX_EVENTS {
                        let what =
                            format!("that time has over {MAX_EVENTS} events; ask for less of it");
                        return Err(ReplayError::TooLarge(what));
                    }
                }
            }
        }
        Ok(found)
    }
}

/// No client blends projectiles, so their schema does not ask for it.
fn move_projectiles(view: &mut State, later: &State, fraction: u16) {
    for row in view.tables[Kind::PROJECTILE.index()].rows_mut() {
        let Some(later) = later.get::<Round>(Table::id_of(row)) else { continue };
        let mut round = Round::read(&row[Round::OFFSET..]);
        let (start, velocity) = (round.flight.0.position(), round.flight.0.velocity());
        let way = (later.flight.0.position() - start) * (f32::from(fraction) / FRACTIONS);
        round.flight.0 = Flight::launch(start + way, velocity);
        round.write(&mut row[Round::OFFSET..]);
    }
}
