use super::{Decoded, PacketError};
use crate::world::SIMULATION_VERSION;

/// The length code of an error that is too long for the others.
const LONG_ERROR: u32 = 15;

/// How many bits it takes to write any number up to `largest`.
#[inline]
pub(super) fn width(largest: u32) -> u32 {
    u32::BITS - largest.leading_zeros()
}

/// How many bits [`Writer::small`] takes.
#[inline]
pub(super) fn small_len(value: u32) -> usize {
    2 * (u64::from(value) + 1).ilog2() as usize + 1
}

/// Bits that were written once, to be copied into many packets.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clip {
    start: u32,
    bits: u32,
}

impl Clip {
    pub fn bits(self) -> usize {
        self.bits as usize
    }
}

/// The most bits that are written or read in one go: a word, less the part of a byte before them.
const MOST_BITS: u32 = 56;

/// The memory of [`Clip`]s. Each starts on a byte.
#[derive(Default)]
pub(crate) struct Clips {
    bytes: Vec<u8>,
    used: usize,
}

impl Clips {
    pub fn clear(&mut self) {
        self.used = 0;
    }

    #[inline(always)]
    pub(super) fn record(&mut self, write: impl FnOnce(&mut Writer<'_>)) -> Clip {
        let start = self.used;
        let mut writer = Writer { bytes: &mut self.bytes, len: 8 * start, pending: 0 };
        write(&mut writer);
        self.used = writer.len.div_ceil(8);
        Clip { start: start as u32, bits: (writer.len - 8 * start) as u32 }
    }
}

/// Writes a packet, lowest bit first.
///
/// Each write stores a whole word, whether or not it has filled a byte, so that none has a branch
/// to guess. Until it is finished, the bytes therefore run on past what has been written.
pub(super) struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    /// In bits.
    len: usize,
    /// The last byte, as far as it is filled.
    pending: u64,
}

impl<'a> Writer<'a> {
    pub fn start(bytes: &'a mut Vec<u8>) -> Self {
        let mut writer = Self { bytes, len: 0, pending: 0 };
        writer.bits(SIMULATION_VERSION, 8);
        writer
    }

    /// The bits written so far.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Writes through a copy that nothing else can see, which the compiler can keep in registers.
    #[inline(always)]
    pub fn apart(&mut self, write: impl FnOnce(&mut Writer<'_>)) {
        let mut writer = Writer { bytes: self.bytes, len: self.len, pending: self.pending };
        write(&mut writer);
        (self.len, self.pending) = (writer.len, writer.pending);
    }

    /// Keeps what `write` writes if the whole is then at most `limit` bits, and says whether it did.
    #[inline(always)]
    pub fn within(&mut self, limit: usize, write: impl FnOnce(&mut Writer<'_>)) -> bool {
        let before = (self.len, self.pending);
        self.apart(write);
        let fits = self.len <= limit;
        if !fits {
            (self.len, self.pending) = before;
        }
        fits
    }

    #[inline(always)]
    pub fn clip(&mut self, clips: &Clips, Clip { start, bits }: Clip) {
        let (mut start, mut left) = (start as usize, bits);
        while left > 0 {
            self.long(word_at(&clips.bytes, start), left.min(MOST_BITS));
            (start, left) = (start + MOST_BITS as usize / 8, left.saturating_sub(MOST_BITS));
        }
    }

    /// The lowest `count` bits of `value`, up to 32.
    #[inline(always)]
    pub fn bits(&mut self, value: u32, count: u32) {
        self.long(value.into(), count);
    }

    /// The same, up to [`MOST_BITS`].
    #[inline(always)]
    fn long(&mut self, value: u64, count: u32) {
        let (start, filled) = (self.len / 8, self.len as u32 % 8);
        let word = self.pending | (value & ((1 << count) - 1)) << filled;
        match self.bytes.get_mut(start..start + 8) {
            Some(bytes) => bytes.copy_from_slice(&word.to_le_bytes()),
            None => append(self.bytes, start, word),
        }
        (self.len, self.pending) = (self.len + count as usize, word >> ((filled + count) & !7));
    }

    /// Writes a flag, and hands it back for an `if`.
    #[inline(always)]
    pub fn flag(&mut self, flag: bool) -> bool {
        self.bits(flag.into(), 1);
        flag
    }

    /// A number that is usually small: 1 bit for 0, 3 up to 2, 5 up to 6.
    #[inline(always)]
    pub fn small(&mut self, value: u32) {
        self.bits_then_small(0, 0, value);
    }

    /// Up to 24 [`bits`](Self::bits) and a [`small`](Self::small) number, mostly in one write.
    #[inline(always)]
    pub fn bits_then_small(&mut self, prefix: u32, count: u32, value: u32) {
        let shifted = u64::from(value) + 1;
        let length = shifted.ilog2();
        if count + 2 * length < MOST_BITS {
            let small = (shifted * 2 + 1) << length;
            self.long(small << count | u64::from(prefix), count + 2 * length + 1);
        } else {
            self.long(prefix.into(), count + length);
            self.long(shifted * 2 + 1, length + 1);
        }
    }

    /// A number that is usually near zero, on either side.
    #[inline(always)]
    pub fn signed(&mut self, value: i32) {
        self.small(zigzag(value));
    }

    /// A difference that is not zero, as its length and then its bits.
    #[inline(always)]
    pub fn change(&mut self, difference: i32) {
        let folded = zigzag(difference);
        self.long(u64::from(folded) << 5 | u64::from(folded.ilog2()), 5 + folded.ilog2());
    }

    /// The error of a guess, as 4 bits of length and then its bits. Those with no more than
    /// `coarse` bits share one length, which leaves the others for longer ones.
    #[inline(always)]
    pub fn error(&mut self, error: i32, coarse: u32) {
        let folded = zigzag(error);
        let (length, is_wrong) = (width(folded), u32::from(folded > 0));
        let code = length.saturating_sub(coarse) + is_wrong;
        if code < LONG_ERROR {
            self.bits(folded << 4 | code, 4 + length.saturating_sub(1).max(coarse * is_wrong));
        } else {
            self.bits(LONG_ERROR, 4);
            self.change(error);
        }
    }

    pub fn finish(mut self) {
        // Something that did not fit may have been left in the last byte.
        self.bits(0, 0);
        self.bytes.truncate(self.len.div_ceil(8));
    }
}

#[cold]
fn append(bytes: &mut Vec<u8>, start: usize, word: u64) {
    /// Enough that this is seldom called, and little enough to cost nothing when it is.
    const SPARE: usize = 128;
    bytes.resize(start + SPARE, 0);
    bytes[start..start + 8].copy_from_slice(&word.to_le_bytes());
}

/// The eight bytes from `start`, with zeros for any past the end.
#[inline(always)]
fn word_at(bytes: &[u8], start: usize) -> u64 {
    let rest = bytes.get(start..).unwrap_or_default();
    match rest.first_chunk() {
        Some(word) => u64::from_le_bytes(*word),
        None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Reads what a [`Writer`] wrote.
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    read: usize,
}

impl<'a> Reader<'a> {
    pub fn start(bytes: &'a [u8]) -> Decoded<Self> {
        let mut reader = Self { bytes, read: 0 };
        if reader.bits(8)? == SIMULATION_VERSION { Ok(reader) } else { Err(PacketError::Version) }
    }

    /// At least the next [`MOST_BITS`].
    #[inline(always)]
    fn peek(&self) -> u64 {
        word_at(self.bytes, self.read / 8) >> (self.read % 8)
    }

    #[inline(always)]
    fn skip(&mut self, count: u32) -> Decoded<()> {
        self.read += count as usize;
        ensure(self.read <= 8 * self.bytes.len())
    }

    #[inline]
    pub fn bits(&mut self, count: u32) -> Decoded<u32> {
        let value = self.peek() & ((1 << count) - 1);
        self.skip(count).map(|()| value as u32)
    }

    #[inline]
    pub fn flag(&mut self) -> Decoded<bool> {
        let byte = self.bytes.get(self.read / 8).ok_or(PacketError::Malformed)?;
        let flag = byte >> (self.read % 8) & 1 != 0;
        self.read += 1;
        Ok(flag)
    }

    pub fn small(&mut self) -> Decoded<u32> {
        let length = self.peek().trailing_zeros();
        ensure(length <= u32::BITS)?;
        self.skip(length + 1)?;
        let shifted = 1 << length | u64::from(self.bits(length)?);
        u32::try_from(shifted - 1).map_err(|_| PacketError::Malformed)
    }

    /// A small number that may not be above `limit`.
    pub fn count(&mut self, limit: usize) -> Decoded<usize> {
        let count = self.small()? as usize;
        ensure(count <= limit).map(|()| count)
    }

    pub fn signed(&mut self) -> Decoded<i32> {
        self.small().map(unzigzag)
    }

    #[inline]
    pub fn change(&mut self) -> Decoded<i32> {
        let length = self.bits(5)?;
        Ok(unzigzag(1 << length | self.bits(length)?))
    }

    #[inline]
    pub fn error(&mut self, coarse: u32) -> Decoded<i32> {
        match self.bits(4)? {
            0 => Ok(0),
            1 => self.bits(coarse).map(unzigzag),
            LONG_ERROR => self.change(),
            code => {
                let rest = code + coarse - 2;
                Ok(unzigzag(1 << rest | self.bits(rest)?))
            }
        }
    }

    pub fn finish(self) -> Decoded<()> {
        ensure(self.read.div_ceil(8) == self.bytes.len() && self.peek() == 0)
    }
}

#[inline]
pub(super) fn ensure(condition: bool) -> Decoded<()> {
    condition.then_some(()).ok_or(PacketError::Malformed)
}

#[inline]
fn zigzag(value: i32) -> u32 {
    (value << 1 ^ value >> 31) as u32
}

#[inline]
fn unzigzag(folded: u32) -> i32 {
    (folded >> 1) as i32 ^ -((folded & 1) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_at_every_extreme_come_back() {
        let powers = (0..31).flat_map(|bit| [1 << bit, -1 << bit, (2 << bit) - 1_i64]);
        let values: Vec<_> = powers.map(|value| value as i32).chain([i32::MIN]).collect();
        let mut bytes = Vec::new();
        let mut writer = Writer::start(&mut bytes);
        for &value in &values {
            (1..8).for_each(|coarse| writer.error(value, coarse));
            writer.signed(value);
            writer.bits_then_small(0xab_cdef, 24, value as u32);
            writer.change(value);
            writer.bits(value as u32, 32);
        }
        writer.finish();

        let mut reader = Reader::start(&bytes).unwrap();
        for value in values {
            (1..8).for_each(|coarse| assert_eq!(reader.error(coarse), Ok(value)));
            assert_eq!(reader.signed(), Ok(value));
            assert_eq!((reader.bits(24), reader.small()), (Ok(0xab_cdef), Ok(value as u32)));
            assert_eq!(reader.change(), Ok(value));
            assert_eq!(reader.bits(32), Ok(value as u32));
        }
        assert_eq!(reader.finish(), Ok(()));
    }
}
