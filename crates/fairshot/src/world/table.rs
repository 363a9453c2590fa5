use std::hint::select_unpredictable;
use std::slice::{ChunksExact, ChunksExactMut};

use super::{EntityId, PlayerId};

/// Rows that a table has room for from its first, so that a match seldom makes it grow.
const FIRST_ROWS: usize = 64;

/// All the entities of one kind: rows of words, each led by its id and owner, in order of id.
///
/// The order makes the table the same whatever was created and deleted on the way to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Table {
    stride: usize,
    words: Vec<i32>,
}

impl Table {
    pub fn new(stride: usize) -> Self {
        Self { stride, words: Vec::new() }
    }

    #[inline]
    pub fn id_of(row: &[i32]) -> EntityId {
        EntityId(row[0] as u32)
    }

    #[inline]
    pub fn owner_of(row: &[i32]) -> Option<PlayerId> {
        PlayerId::from_word(row[1])
    }

    #[inline]
    pub fn id_at(&self, index: usize) -> Option<EntityId> {
        self.words.get(index * self.stride).map(|&word| EntityId(word as u32))
    }

    /// The row at `index`, if it has this id.
    #[inline(always)]
    pub fn row_with(&self, id: EntityId, index: usize) -> Option<&[i32]> {
        let row = self.words.get(index * self.stride..)?.get(..self.stride)?;
        (row.first() == Some(&(id.0 as i32))).then_some(row)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.words.len() / self.stride
    }

    pub fn words(&self) -> &[i32] {
        &self.words
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[i32] {
        &self.words[index * self.stride..][..self.stride]
    }

    #[inline]
    pub fn row_mut(&mut self, index: usize) -> &mut [i32] {
        &mut self.words[index * self.stride..][..self.stride]
    }

    pub fn rows(&self) -> ChunksExact<'_, i32> {
        self.words.chunks_exact(self.stride)
    }

    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, i32> {
        self.words.chunks_exact_mut(self.stride)
    }

    /// The index of the row with this id, or else where it would go.
    #[inline]
    pub fn search(&self, id: EntityId) -> Result<usize, usize> {
        self.search_first(self.len(), id)
    }

    #[inline]
    fn search_first(&self, rows: usize, id: EntityId) -> Result<usize, usize> {
        let id_at = |word: usize| self.words[word] as u32;
        // New entities mostly come last.
        if rows == 0 || id_at((rows - 1) * self.stride) < id.0 {
            return Err(rows);
        }
        // The place in words is kept too, so that no step waits for a multiplication.
        let (mut low, mut start, mut size) = (0, 0, rows);
        while size > 1 {
            let (half, middle) = (size / 2, start + size / 2 * self.stride);
            let is_later = id_at(middle) <= id.0;
            low = select_unpredictable(is_later, low + half, low);
            start = select_unpredictable(is_later, middle, start);
            size -= half;
        }
        if id_at(start) == id.0 { Ok(low) } else { Err(low + usize::from(id_at(start) < id.0)) }
    }

    /// The index of the row with this id, found at once if it is the `likely` one.
    #[inline(always)]
    pub fn find(&self, id: EntityId, likely: usize) -> Option<usize> {
        if self.id_at(likely) == Some(id) { Some(likely) } else { self.search(id).ok() }
    }

    pub fn insert(&mut self, index: usize, row: &[i32]) {
        self.make_first_room();
        let (start, end) = (index * self.stride, self.words.len());
        self.words.extend_from_slice(row);
        if start < end {
            self.words.copy_within(start..end, start + self.stride);
            self.row_mut(index).copy_from_slice(row);
        }
    }

    /// Adds a row, or replaces the one with its id.
    pub fn put(&mut self, row: &[i32]) {
        match self.search(Self::id_of(row)) {
            Ok(index) => self.row_mut(index).copy_from_slice(row),
            Err(index) => self.insert(index, row),
        }
    }

    /// Adds a row, whose id must be above all others, and returns it.
    pub fn push(&mut self, row: &[i32]) -> &mut [i32] {
        let start = self.words.len();
        self.words.extend_from_slice(row);
        &mut self.words[start..]
    }

    /// Takes all the rows of `other`, none of whose ids are here, moving each of its own at most once.
    pub fn absorb(&mut self, other: &mut Self) {
        if other.words.is_empty() {
            return;
        }
        self.make_first_room();
        let mut end = self.len();
        let all_come_last = self.search(Self::id_of(&other.words)) == Err(end);
        self.words.extend_from_slice(&other.words);
        if all_come_last {
            return other.clear();
        }
        for (earlier, row) in other.rows().enumerate().rev() {
            let index = self.search_first(end, Self::id_of(row)).unwrap_or_else(|index| index);
            let (stride, place) = (self.stride, index + earlier);
            self.words.copy_within(index * stride..end * stride, (place + 1) * stride);
            self.row_mut(place).copy_from_slice(row);
            end = index;
        }
        other.clear();
    }

    fn make_first_room(&mut self) {
        if self.words.capacity() == 0 {
            self.words.reserve(FIRST_ROWS * self.stride);
        }
    }

    pub fn remove(&mut self, index: usize) {
        self.words.drain(index * self.stride..(index + 1) * self.stride);
    }

    /// Removes those of `ids` that it has. They must be in order.
    pub fn remove_all(&mut self, mut ids: &[EntityId]) {
        self.retain(|row| {
            while ids.first().is_some_and(|&id| id < Self::id_of(row)) {
                ids = &ids[1..];
            }
            ids.first() != Some(&Self::id_of(row))
        });
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&[i32]) -> bool) {
        // Rows that stay are moved in runs.
        let (mut kept, mut run) = (0, 0);
        for start in (0..self.words.len()).step_by(self.stride) {
            if !keep(&self.words[start..start + self.stride]) {
                if run < start && kept < run {
                    self.words.copy_within(run..start, kept);
                }
                (kept, run) = (kept + start - run, start + self.stride);
            }
        }
        self.words.drain(kept..run);
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// It takes the other's spare room too, so that a copy allocates only after the original has.
    pub fn copy_from(&mut self, other: &Self) {
        self.words.clear();
        self.words.reserve_exact(other.words.capacity());
        self.words.extend_from_slice(&other.words);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn id_that_is_already_gone_does_not_keep_later_ones_from_being_removed() {
        let mut table = Table::new(1);
        [2, 4, 6, 8].into_iter().for_each(|id| _ = table.push(&[id]));
        table.remove_all(&[1, 2, 3, 5, 6, 9].map(EntityId));
        assert_eq!(table.words(), [4, 8]);
    }

    #[test]
    fn absorbed_rows_land_in_order_however_they_interleave() {
        for chosen in 0..1 << 6 {
            let mut tables = [Table::new(2), Table::new(2)];
            (0..6).for_each(|id| _ = tables[chosen >> id & 1].push(&[id, 10 * id]));
            let [table, other] = &mut tables;
            table.absorb(other);
            assert_eq!(
                (table.words(), other.len()),
                (&[0, 0, 1, 10, 2, 20, 3, 30, 4, 40, 5, 50][..], 0)
            );
        }
    }
}
