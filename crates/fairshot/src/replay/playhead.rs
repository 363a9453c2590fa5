//! The two snapshots on either side of the time that is being shown.

use super::chunks::Kind;
use super::error::{Outcome, ensure};
use super::format::Description;
use super::index::{Cursor, Index};
use super::mapping::Mapping;
use super::states::Frames;
use crate::world::{State, Tick};

pub(super) struct Playhead {
    /// The same as `to` at either end of what has been read.
    pub from: State,
    pub to: State,
    /// Both, in the file's own words.
    pub stored_from: Frames,
    stored_to: Frames,
    first_tick: Tick,
    /// `None` until the first seek, and after one that failed.
    cursor: Option<Cursor>,
}

impl Playhead {
    pub fn new(description: &Description, mapping: &Mapping) -> Self {
        let first_tick = Tick(description.first_tick);
        let (state, frames) =
            (State::new(&mapping.rules, first_tick), Frames::new(&description.kinds));
        let (from, stored_from) = (state.clone(), frames.clone());
        Self { from, to: state, stored_from, stored_to: frames, first_tick, cursor: None }
    }

    /// Goes to a tick, counted from the first, and says how many ticks it read on the way.
    pub fn seek(&mut self, tick: u32, index: &Index, mapping: &Mapping) -> Outcome<u32> {
        let (key, goal) =
            (index.spans[index.span_of_tick(tick)].key, self.first_tick + tick as i32);
        let is_on_the_way = |cursor: &Cursor| cursor.span >= key && goal - self.from.tick >= 0;
        let mut read = 0;
        let mut cursor = match self.cursor.take().filter(is_on_the_way) {
            Some(cursor) => cursor,
            None => {
                let mut cursor = index.cursor(key)?;
                self.stored_to.forget();
                let found = self.advance(&mut cursor, index, &mut read)?;
                ensure(found && read == 1, "a key chunk does not start with a state")?;
                self.hold();
                cursor
            }
        };
        let has_moved = read > 0 || goal - self.to.tick >= 0;
        while goal - self.to.tick >= 0 {
            self.hold();
            if !self.advance(&mut cursor, index, &mut read)? {
                break;
            }
        }
        if has_moved {
            mapping.fill_state(&self.stored_from, &mut self.from);
            mapping.fill_state(&self.stored_to, &mut self.to);
        }
        self.cursor = Some(cursor);
        Ok(read)
    }

    fn hold(&mut self) {
        self.stored_from.clone_from(&self.stored_to);
        self.from.tick = self.to.tick;
    }

    /// Reads the next snapshot. False at the end of the file.
    fn advance(&mut self, cursor: &mut Cursor, index: &Index, read: &mut u32) -> Outcome<bool> {
        loop {
            while let Some((tick, entry)) = cursor.next()? {
                *read += 1;
                if !entry.state.is_empty() {
                    self.stored_to.read(entry.state)?;
                    self.to.tick = self.first_tick + tick as i32;
                    return Ok(true);
                }
            }
            let Some(next) = index.spans.get(cursor.span + 1) else { return Ok(false) };
            if next.chunk.kind == Kind::Key {
                self.stored_to.forget();
            }
            *cursor = index.cursor(cursor.span + 1)?;
        }
    }
}
