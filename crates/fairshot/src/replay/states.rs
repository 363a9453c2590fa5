//! States as their differences from what the last two predict.

use super::changes;
use super::error::{Outcome, ensure};
use super::format::{Schema, TableEdit, put, take};
use crate::world::{EntityId, State};

/// The most words in one state: 16 MiB, or twice the most projectiles that rules allow.
pub(super) const MAX_STATE_WORDS: usize = 1 << 22;

/// The last state that was written or read, in the words of the file's schema.
#[derive(Clone)]
pub(super) struct Frames {
    pub tables: Vec<Rows>,
    /// What the recording server made of it.
    pub hash: u64,
}

#[derive(Clone)]
pub(super) struct Rows {
    pub words: Vec<i32>,
    /// The same before they last changed. A new row has had no change yet.
    earlier: Vec<i32>,
    /// For each word of a row.
    keeps_moving: Vec<bool>,
}

impl Frames {
    pub fn new(kinds: &[Schema]) -> Self {
        let rows = |kind: &Schema| Rows {
            words: Vec::new(),
            earlier: Vec::new(),
            keeps_moving: kind.fields.iter().map(|field| field.keeps_moving).collect(),
        };
        Self { tables: kinds.iter().map(rows).collect(), hash: 0 }
    }

    /// For a key frame, which needs nothing before it.
    pub fn forget(&mut self) {
        for table in &mut self.tables {
            table.words.clear();
            table.earlier.clear();
        }
    }

    pub fn write(&mut self, state: &State, bytes: &mut Vec<u8>) {
        put(bytes, &state.hash().to_le_bytes());
        for (rows, table) in self.tables.iter_mut().zip(&state.tables) {
            let before: Vec<u32> = rows.iter().map(id_of).collect();
            let after: Vec<u32> = table.rows().map(id_of).collect();
            let (removed, added) = (missing(&before, &after), missing(&after, &before));
            let fresh = rows.predict(&removed, &added);
            let changes = changes::update(&mut rows.words, table.words());
            rows.settle(&fresh);
            put(bytes, &TableEdit { removed: gaps(&removed), added: gaps(&added), changes });
        }
    }

    pub fn read(&mut self, mut bytes: &[u8]) -> Outcome<()> {
        self.hash = u64::from_le_bytes(take(&mut bytes)?);
        let mut words = 0_usize;
        for (kind, rows) in self.tables.iter_mut().enumerate() {
            let edit: TableEdit = take(&mut bytes)?;
            let growth = edit.added.len().saturating_mul(rows.keeps_moving.len());
            let most = words.saturating_add(rows.words.len()).saturating_add(growth);
            ensure(most <= 2 * MAX_STATE_WORDS, "a state is over the limit of its size")?;
            let fresh = rows.predict(&sums(edit.removed), &sums(edit.added));
            changes::apply(&mut rows.words, &edit.changes)?;
            rows.settle(&fresh);

            words += rows.words.len();
            ensure(words <= MAX_STATE_WORDS, "a state is over the limit of its size")?;
            let is_own = |id: u32| id != 0 && EntityId(id).kind().index() == kind;
            let are_sorted = rows.iter().map(id_of).is_sorted_by(|one, next| one < next);
            ensure(are_sorted && rows.iter().map(id_of).all(is_own), "an entity has a bad id")?;
        }
        Ok(())
    }
}

impl Rows {
    pub fn iter(&self) -> impl Iterator<Item = &[i32]> {
        self.words.chunks_exact(self.keeps_moving.len())
    }

    /// Drops and adds rows, and moves on what keeps moving. It gives where the new rows start.
    fn predict(&mut self, removed: &[u32], added: &[u32]) -> Vec<usize> {
        let stride = self.keeps_moving.len();
        let room = self.words.len() + added.len() * stride;
        let (mut words, mut earlier) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let (mut added, mut fresh) = (added.iter().peekable(), Vec::new());
        let kept = self.iter().zip(self.earlier.chunks_exact(stride));
        let kept = kept.filter(|(row, _)| removed.binary_search(&id_of(row)).is_err());
        for old in kept.map(Some).chain([None]) {
            while let Some(id) = added.next_if(|id| old.is_none_or(|(row, _)| **id < id_of(row))) {
                fresh.push(words.len());
                words.push(*id as i32);
                words.resize(words.len() + stride - 1, 0);
                earlier.resize(words.len(), 0);
            }
            let Some((row, before)) = old else { break };
            earlier.extend_from_slice(row);
            words.extend(row.iter().zip(before).zip(&self.keeps_moving).map(
                |((&word, &before), &moves)| match moves {
                    true => word.wrapping_add(word.wrapping_sub(before)),
                    false => word,
                },
            ));
        }
        (self.words, self.earlier) = (words, earlier);
        fresh
    }

    fn settle(&mut self, fresh: &[usize]) {
        for row in fresh.iter().map(|&start| start..start + self.keeps_moving.len()) {
            self.earlier[row.clone()].copy_from_slice(&self.words[row]);
        }
    }
}

fn id_of(row: &[i32]) -> u32 {
    row[0] as u32
}

fn missing(ids: &[u32], from: &[u32]) -> Vec<u32> {
    ids.iter().copied().filter(|id| from.binary_search(id).is_err()).collect()
}

fn gaps(ids: &[u32]) -> Vec<u32> {
    ids.iter().scan(0, |last, &id| Some(id - std::mem::replace(last, id))).collect()
}

fn sums(mut gaps: Vec<u32>) -> Vec<u32> {
    (1..gaps.len()).for_each(|at| gaps[at] = gaps[at].wrapping_add(gaps[at - 1]));
    gaps
}
