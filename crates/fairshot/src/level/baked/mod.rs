//! Baked levels: one file that is the same on every platform and loads without rebuilding.
//!
//! After the header come three parts:
//!
//! 1. The trees. They only save time: a release that lays trees out otherwise builds its own.
//! 2. The content, which is all that affects play, and is what the fingerprint hashes.
//! 3. The warnings and counts of the level's source.
//!
//! Format 1 must open in every later release. A change to parts 2 or 3 needs a new format, with
//! this reader kept.

mod read;
mod write;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Level, LevelError, limits};
use crate::geometry::{Sink, Source, Trees};

/// The first byte is not text, so that no tool takes the file for any.
pub(super) const MAGIC: &[u8; 8] = b"\x89FSLEVEL";
pub(super) const EXTENSION: &str = "fslevel";
const FORMAT: u32 = 1;
/// The magic, the format, and the length and hash of all that follows.
const HEADER_BYTES: usize = 8 + 4 + 8 + 8;

impl Level {
    /// The level as a baked file, which [`load`](Self::load) and [`from_bytes`](Self::from_bytes)
    /// open under any name, in this release and every later one. It fails only if the file would
    /// be too large to load.
    pub fn bake(&self) -> Result<Vec<u8>, LevelError> {
        let (mut file, mut trees) = (vec![0; HEADER_BYTES], Vec::new());
        Trees::write(&self.geometry, &mut trees);
        file.block(&trees);
        write::content(self, &mut file);
        write::notes(self, &mut file);
        if file.len() as u64 > limits::FILE_BYTES {
            let [size, most] =
                [file.len() as u64, limits::FILE_BYTES].map(|it| it.div_ceil(1 << 20));
            return Err(LevelError::new(format!(
                "baked, it takes {size} MiB; the limit is {most}"
            )));
        }
        let (header, body) = file.split_at_mut(HEADER_BYTES);
        let mut fields = MAGIC.to_vec();
        fields.put(FORMAT);
        fields.put([body.len() as u64, xxh3_64(body)]);
        header.copy_from_slice(&fields);
        Ok(file)
    }

    /// A hash of all that affects play, the same on every platform and for a baked copy. It is
    /// worked out once.
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hash = Xxh3::new();
            write::content(self, &mut hash);
            hash.digest()
        })
    }
}

pub(super) fn open(file: &[u8]) -> Result<Level, LevelError> {
    let body = body_of(file).map_err(LevelError::new)?;
    read::level(Source(body)).map_err(|cause| {
        LevelError::new(format!("it is not a valid baked level, though its hash is right: {cause}"))
    })
}

fn body_of(file: &[u8]) -> Result<&[u8], String> {
    if !file.starts_with(MAGIC) && !MAGIC.starts_with(file) {
        return Err("it is not a baked level; make one with `fairshot bake`".into());
    }
    let mut source = Source(file.get(MAGIC.len()..).unwrap_or_default());
    let no_header = |_| format!("it is truncated: it has only {} bytes", file.len());
    let format: u32 = source.get().map_err(no_header)?;
    if format > FORMAT {
        return Err(format!(
            "it is in format {format}, from a newer release; this one reads format {FORMAT}, so \
             upgrade Fairshot or bake the level again"
        ));
    }
    let ([length, hash], body) = (source.get::<[u64; 2]>().map_err(no_header)?, source.0);
    let (found, is_whole) = (body.len() as u64, xxh3_64(body) == hash);
    if found < length && !is_whole {
        let whole = length.saturating_add(HEADER_BYTES as u64);
        return Err(format!("it is truncated: it has {} of its {whole} bytes", file.len()));
    }
    if format != FORMAT || found != length || !is_whole {
        return Err(
            "it is damaged: its bytes do not match its header; copy or bake it again".into()
        );
    }
    Ok(body)
}
