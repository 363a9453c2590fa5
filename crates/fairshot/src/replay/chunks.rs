//! The framing of a file: after the magic and the format, deflated chunks with checksums.

use std::ops::Range;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ReplayError;
use super::error::{Outcome, corrupt};
use super::format::{Entry, put, take};

/// Five little-endian words: the kind with the count of ticks above its 8 bits, the count of shots,
/// the length of the body, its checksum, and that of the four before.
const HEADER_BYTES: usize = 20;

/// The usual trade of zlib. Higher levels gain under 1% here.
const DEFLATE_LEVEL: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Description = 1,
    Level = 2,
    /// Ticks, the first of which has a state that needs none before it.
    Key = 3,
    Ticks = 4,
    End = 5,
}

impl Kind {
    const ALL: [Self; 5] = [Self::Description, Self::Level, Self::Key, Self::Ticks, Self::End];

    /// The most bytes in a body once it is inflated, which bounds what a small file can ask for.
    /// A state with the most projectiles that rules allow takes about half of that for ticks.
    fn limit(self) -> usize {
        match self {
            Self::Description => 8 << 20,
            Self::Level => crate::level::FILE_BYTES as usize,
            Self::Key | Self::Ticks | Self::End => 16 << 20,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Chunk {
    pub kind: Kind,
    pub ticks: u32,
    pub shots: u32,
    /// In the file.
    pub body: Range<usize>,
    /// The file ends inside it.
    pub is_torn: bool,
}

/// A chunk's header is seeded with its place in the file, so that none can go missing unnoticed.
fn checksum(bytes: &[u8], seed: u64) -> u32 {
    xxh3_64_with_seed(bytes, seed) as u32
}

/// The bytes of a chunk that starts `offset` bytes into its file.
pub(super) fn seal(
    kind: Kind,
    [ticks, shots]: [u32; 2],
    content: &[u8],
    offset: u64,
) -> Outcome<Vec<u8>> {
    if content.len() > kind.limit() {
        let (size, most) = (content.len().div_ceil(1 << 20), kind.limit() >> 20);
        let what = format!("one part of the replay takes {size} MiB; the limit is {most}");
        return Err(ReplayError::TooLarge(what));
    }
    let body = if kind == Kind::End { Vec::new() } else { compress_to_vec(content, DEFLATE_LEVEL) };
    let words = [kind as u32 | ticks << 8, shots, body.len() as u32, checksum(&body, 0)];
    let mut chunk = words.map(u32::to_le_bytes).concat();
    chunk.extend(checksum(&chunk, offset).to_le_bytes());
    chunk.extend(body);
    Ok(chunk)
}

impl Chunk {
    /// The chunk at `offset`, or `None` if what was `written` of the file ends in its header.
    pub fn at(file: &[u8], offset: usize, written: usize) -> Outcome<Option<Self>> {
        let damaged = || corrupt(format!("the chunk at byte {offset} fails its checksum"));
        let start = offset + HEADER_BYTES;
        let Some(header) = file.get(offset..start) else { return Ok(None) };
        let words: [u32; 5] =
            std::array::from_fn(|at| u32::from_le_bytes(header.as_chunks().0[at]));
        let [lead, shots, length, body_sum, header_sum] = words;
        if checksum(&header[..HEADER_BYTES - 4], offset as u64) != header_sum {
            return if written < start { Ok(None) } else { Err(damaged()) };
        }
        let kind = Kind::ALL.into_iter().find(|kind| *kind as u8 == lead as u8);
        let kind = kind.ok_or_else(|| corrupt("it has a chunk of an unknown kind"))?;
        let end = start.saturating_add(length as usize);
        let is_torn = file.get(start..end).is_none_or(|body| checksum(body, 0) != body_sum);
        if is_torn && written >= end {
            return Err(damaged());
        }
        let body = start..if is_torn { written.max(start) } else { end };
        Ok(Some(Self { kind, ticks: lead >> 8, shots, body, is_torn }))
    }

    /// Of a torn chunk, as much as there is, perhaps with zeros after it.
    pub fn inflate(&self, file: &[u8]) -> Outcome<Vec<u8>> {
        match decompress_to_vec_with_limit(&file[self.body.clone()], self.kind.limit()) {
            Ok(content) => Ok(content),
            Err(error) if self.is_torn => Ok(error.output),
            Err(_) => Err(corrupt("a chunk does not inflate, or is over the limit of its size")),
        }
    }
}

/// Each entry has a checksum of its own, so that the whole ones of a torn chunk can be trusted.
pub(super) fn put_entry(content: &mut Vec<u8>, entry: &Entry<'_>) {
    let start = content.len();
    put(content, entry);
    content.extend(checksum(&content[start..], 0).to_le_bytes());
}

pub(super) fn take_entry<'a>(content: &mut &'a [u8]) -> Outcome<Entry<'a>> {
    let whole = *content;
    let entry = take(content)?;
    let expected = checksum(&whole[..whole.len() - content.len()], 0).to_le_bytes();
    match take::<[u8; 4]>(content)? == expected {
        true => Ok(entry),
        false => Err(corrupt("a tick fails its checksum")),
    }
}
