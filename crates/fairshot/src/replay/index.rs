//! Checks a file's chunks, and finds where each tick and each shot is.

use std::io::Read;

use super::ReplayError;
use super::chunks::{Chunk, Kind, take_entry};
use super::error::{Outcome, corrupt, ensure};
use super::format::{self, Entry, FORMAT, MAGIC, take};

/// About two days of a 16-player match. The file is held in memory.
const MAX_FILE_BYTES: u64 = 2 << 30;

/// Ticks are compared by subtracting them as `i32`.
const MAX_TICKS: u64 = 1 << 30;

/// 5 s at the highest tick rate. It bounds the work of a seek.
const MAX_TICKS_FROM_KEY: u32 = 640;

pub(super) struct Index {
    file: Vec<u8>,
    pub spans: Vec<Span>,
    pub ticks: u32,
    pub shots: usize,
    /// It has the chunk that a recorder ends with.
    pub is_whole: bool,
}

/// A chunk of ticks, and how many ticks and shots come before it.
pub(super) struct Span {
    pub chunk: Chunk,
    pub first_tick: u32,
    pub first_shot: usize,
    /// The index of the last span, up to this one, that starts with a whole state.
    pub key: usize,
}

impl Index {
    /// With the contents of the description and the level.
    pub fn read(reader: impl Read) -> Outcome<(Self, [Vec<u8>; 2])> {
        let file = read_file(reader)?;
        // After a power cut a file may be longer than what reached the disk, and zero from there.
        let written = file.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
        let mut index = Self { file, spans: Vec::new(), ticks: 0, shots: 0, is_whole: false };
        let (mut offset, mut opening) = (MAGIC.len() + 4, Vec::new());
        while let Some(chunk) = Chunk::at(&index.file, offset, written)? {
            let is_torn = chunk.is_torn;
            offset = chunk.body.end;
            match (chunk.kind, opening.len()) {
                (Kind::Description, 0) | (Kind::Level, 1) => opening.push(chunk),
                (Kind::Key | Kind::Ticks, 2) => index.add(chunk)?,
                (Kind::End, 2) => index.is_whole = true,
                _ => return Err(corrupt("its chunks are out of order")),
            }
            if is_torn || index.is_whole {
                break;
            }
        }
        ensure(!index.is_whole || offset >= written, "it goes on after its end")?;
        match &opening[..] {
            [description, level] if index.ticks > 0 => {
                let contents = [description.inflate(&index.file)?, level.inflate(&index.file)?];
                Ok((index, contents))
            }
            _ => Err(ReplayError::Empty),
        }
    }

    fn add(&mut self, mut chunk: Chunk) -> Outcome<()> {
        if chunk.is_torn {
            (chunk.ticks, chunk.shots) = count_whole(&chunk.inflate(&self.file)?)?;
            if chunk.ticks == 0 {
                return Ok(());
            }
        }
        let key = match chunk.kind {
            Kind::Key => self.spans.len(),
            _ => self.spans.last().ok_or_else(|| corrupt("it starts with no state"))?.key,
        };
        let since_key = self.spans.get(key).map_or(0, |key| self.ticks - key.first_tick);
        ensure(since_key + chunk.ticks <= MAX_TICKS_FROM_KEY, "its key frames are too far apart")?;
        let total = u64::from(self.ticks) + u64::from(chunk.ticks);
        ensure(chunk.ticks > 0 && total < MAX_TICKS, "it has an impossible number of ticks")?;
        let (first_tick, first_shot) = (self.ticks, self.shots);
        (self.ticks, self.shots) = (total as u32, first_shot.saturating_add(chunk.shots as usize));
        self.spans.push(Span { chunk, first_tick, first_shot, key });
        Ok(())
    }

    /// The index of the span that has a tick, counted from the first.
    pub fn span_of_tick(&self, tick: u32) -> usize {
        self.spans.partition_point(|span| span.first_tick <= tick) - 1
    }

    pub fn cursor(&self, span: usize) -> Outcome<Cursor> {
        let Span { chunk, first_tick, .. } = &self.spans[span];
        let (content, end) = (chunk.inflate(&self.file)?, first_tick + chunk.ticks);
        Ok(Cursor { span, content, read: 0, tick: *first_tick, end })
    }
}

/// Goes through the entries of one span.
pub(super) struct Cursor {
    pub span: usize,
    content: Vec<u8>,
    read: usize,
    tick: u32,
    end: u32,
}

impl Cursor {
    /// The next entry, and its tick counted from the first.
    pub fn next(&mut self) -> Outcome<Option<(u32, Entry<'_>)>> {
        if self.tick == self.end {
            return Ok(None);
        }
        let mut rest = &self.content[self.read..];
        let entry = take_entry(&mut rest)?;
        (self.read, self.tick) = (self.content.len() - rest.len(), self.tick + 1);
        Ok(Some((self.tick - 1, entry)))
    }
}

/// Refuses any other file by its first bytes, however long it is.
fn read_file(mut reader: impl Read) -> Outcome<Vec<u8>> {
    let mut file = Vec::new();
    reader.by_ref().take(MAGIC.len() as u64 + 4).read_to_end(&mut file)?;
    let Some(format) = file.strip_prefix(MAGIC).and_then(|rest| rest.first_chunk()) else {
        let begins_as_one = MAGIC.starts_with(&file) || file.starts_with(MAGIC);
        return Err(if begins_as_one { ReplayError::Empty } else { ReplayError::NotAReplay });
    };
    match u32::from_le_bytes(*format) {
        0 => return Err(corrupt("it has no format")),
        FORMAT => {}
        newer => return Err(ReplayError::Newer(newer)),
    }
    if reader.take(MAX_FILE_BYTES).read_to_end(&mut file)? as u64 == MAX_FILE_BYTES {
        let most = MAX_FILE_BYTES >> 30;
        return Err(ReplayError::TooLarge(format!("it is over the limit of {most} GiB")));
    }
    Ok(file)
}

/// The ticks of a torn chunk that are whole, and their shots.
fn count_whole(mut content: &[u8]) -> Outcome<(u32, u32)> {
    let (mut ticks, mut shots) = (0, 0);
    while let Ok(mut entry) = take_entry(&mut content) {
        ticks += 1;
        while !entry.shots.is_empty() {
            take::<format::Shot>(&mut entry.shots)?;
            shots += 1;
        }
    }
    Ok((ticks, shots))
}
