//! All that a client has been told of each entity, and the world that this adds up to.
//!
//! On the wire an entity goes by a tag: a small number that the server lends it for its life.

use std::collections::VecDeque;

use super::rows::Base;
use super::{Decoded, PacketError, snapshots_between};
use crate::world::{Entity, EntityId, Rules, State, Table, Tick};

/// How many snapshots back a base may be: two seconds at the default rate.
pub(crate) const BASE_REACH: u32 = u64::BITS;

/// The most tags in use or at rest. Every entity may be replaced between two snapshots.
pub(crate) fn tag_limit(rules: &Rules) -> usize {
    2 * rules.kinds.iter().map(|kind| kind.limit).sum::<usize>()
}

/// Why a client is to stop showing an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Departure {
    Destroyed,
    OutOfRelevance,
}

/// What one snapshot said of one tag.
struct Sample {
    tick: Tick,
    /// Empty after a departure.
    row: Vec<i32>,
    departure: Option<Departure>,
}

#[derive(Default)]
struct Track {
    /// In order of tick.
    samples: VecDeque<Sample>,
    /// The entity of the last row to come.
    entity: Option<EntityId>,
}

impl Track {
    fn at(&self, tick: Tick) -> Option<&Sample> {
        self.samples.iter().rev().find(|sample| tick - sample.tick >= 0)
    }
}

/// A track for each tag.
#[derive(Default)]
pub(crate) struct Tracks {
    tracks: Vec<Track>,
    spare: Vec<Vec<i32>>,
    /// Scratch: each entity, how old its sample is, and its tag.
    present: Vec<(EntityId, i32, u32)>,
}

impl Tracks {
    /// The row that a tag had `age` snapshots before `tick`.
    pub fn base(&self, tag: u32, tick: Tick, age: u32, rules: &Rules) -> Decoded<Base<'_>> {
        let interval = rules.snapshot_interval();
        let is_base = |sample: &&Sample| snapshots_between(sample.tick, tick, interval) >= age;
        let track = self.tracks.get(tag as usize);
        let sample = track.and_then(|track| track.samples.iter().rev().find(is_base));
        let sample = sample.filter(|it| it.departure.is_none()).ok_or(PacketError::MissingBase)?;
        Ok(Base { row: &sample.row, ticks: age as i32 * interval })
    }

    /// Snapshots may be added in any order.
    pub fn add(&mut self, tag: u32, tick: Tick, news: Result<&[i32], Departure>) {
        if self.tracks.len() <= tag as usize {
            self.tracks.resize_with(tag as usize + 1, Track::default);
        }
        let track = &mut self.tracks[tag as usize];
        let mut row = self.spare.pop().unwrap_or_default();
        row.clear();
        row.extend_from_slice(news.unwrap_or_default());
        track.entity = news.ok().map(Table::id_of).or(track.entity);
        let later = track.samples.iter().rev().take_while(|it| it.tick - tick > 0).count();
        let sample = Sample { tick, row, departure: news.err() };
        track.samples.insert(track.samples.len() - later, sample);
    }

    /// Forgets what no snapshot from `oldest` on can be coded against.
    pub fn drop_unused(&mut self, oldest: Tick, rules: &Rules) {
        let floor = oldest + -(BASE_REACH as i32 * rules.snapshot_interval());
        for Track { samples, .. } in &mut self.tracks {
            while samples.get(1).is_some_and(|next| floor - next.tick >= 0) {
                self.spare.extend(samples.pop_front().map(|sample| sample.row));
            }
            // A sample left for half the range of ticks would come to seem new.
            if let Some(first) = samples.front_mut().filter(|first| floor - first.tick > 0) {
                first.tick = floor;
            }
        }
    }

    /// Fills `state` with each entity as it was last sent by the state's tick, reckoned on from
    /// then. Flights are left to be derived.
    pub fn build(&mut self, state: &mut State) {
        let (rules, tick) = (state.rules().clone(), state.tick());
        self.present.clear();
        self.present.extend(self.tracks.iter().zip(0..).filter_map(|(track, tag)| {
            let sample = track.at(tick).filter(|sample| sample.departure.is_none())?;
            Some((Table::id_of(&sample.row), tick - sample.tick, tag))
        }));
        self.present.sort_unstable();
        // An id that came back under another tag may be heard of before its departure is.
        self.present.dedup_by_key(|(id, ..)| *id);

        state.tables.iter_mut().for_each(Table::clear);
        for &(id, age, tag) in &self.present {
            let Some(Sample { row, .. }) = self.tracks[tag as usize].at(tick) else { continue };
            let entity = Entity { rules: &rules, spec: &rules.kinds[id.kind().index()], row };
            entity.reckon(age, state.tables[id.kind().index()].push(row));
        }
    }

    /// Whether the last word on an entity, by `tick`, was that it had gone out of relevance.
    pub fn is_out_of_relevance(&self, id: EntityId, tick: Tick) -> bool {
        let samples =
            self.tracks.iter().filter(|it| it.entity == Some(id)).filter_map(|it| it.at(tick));
        let newest = samples.min_by_key(|sample| tick - sample.tick);
        newest.is_some_and(|sample| sample.departure == Some(Departure::OutOfRelevance))
    }
}
