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

/// The memory of [`Clip`]s. Each starts on a multiple of four bytes.
#[derive(Default)]
pub(crate) struct Clips(Vec<u8>);

impl Clips {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(super) fn record(&mut self, write: impl FnOnce(&mut Writer<'_>)) -> Clip {
        let start = self.0.len();
        let mut writer = Writer { bytes: &mut self.0, pending: 0, pending_bits: 0 };
        write(&mut writer);
        let bits = writer.len() - 8 * start;
        writer.bits(0, 31);
        Clip { start: start as u32, bits: bits as u32 }
    }
}

/// Writes a packet, lowest bit first.
pub(super) struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl<'a> Writer<'a> {
    pub fn start(bytes: &'a mut Vec<u8>) -> Self {
        bytes.clear();
        let mut writer = Self { bytes, pending: 0, pending_bits: 0 };
        writer.bits(SIMULATION_VERSION, 8);
        writer
    }

    /// The bits written so far.
    #[inline]
    pub fn len(&self) -> usize {
        8 * self.bytes.len() + self.pending_bits as usize
    }

    /// Keeps what `write` writes if the whole is then at most `limit` bits, and says whether it did.
    #[inline]
    pub fn within(&mut self, limit: usize, write: impl FnOnce(&mut Self)) -> bool {
        let before = (self.bytes.len(), self.pending, self.pending_bits);
        write(self);
        let fits = self.len() <= limit;
        if !fits {
            self.bytes.truncate(before.0);
            (self.pending, self.pending_bits) = (before.1, before.2);
        }
        fits
    }

    #[inline]
    pub fn clip(&mut self, clips: &Clips, Clip { start, bits }: Clip) {
        let words = clips.0[start as usize..].as_chunks().0;
        for (word, done) in words.iter().zip((0..bits).step_by(32)) {
            self.bits(u32::from_le_bytes(*word), (bits - done).min(32));
        }
    }

    /// The lowest `count` bits of `value`, up to 32.
    #[inline]
    pub fn bits(&mut self, value: u32, count: u32) {
        self.pending |= (u64::from(value) & ((1 << count) - 1)) << self.pending_bits;
        self.pending_bits += count;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Writes a flag, and hands it back for an `if`.
    #[inline]
    pub fn flag(&mut self, flag: bool) -> bool {
        self.bits(flag.into(), 1);
        flag
    }

    /// A number that is usually small: 1 bit for 0, 3 up to 2, 5 up to 6.
    #[inline]
    pub fn small(&mut self, value: u32) {
        let shifted = u64::from(value) + 1;
        let length = shifted.ilog2();
        if length < 16 {
            self.bits((shifted as u32 * 2 + 1) << length, 2 * length + 1);
        } else {
            self.bits(0, length);
            self.bits(1, 1);
            self.bits(shifted as u32, length);
        }
    }

    /// A number that is usually near zero, on either side.
    pub fn signed(&mut self, value: i32) {
        self.small(zigzag(value));
    }

    /// A difference that is not zero, as its length and then its bits.
    #[inline]
    pub fn change(&mut self, difference: i32) {
        let folded = zigzag(difference);
        self.bits(folded.ilog2(), 5);
        self.bits(folded, folded.ilog2());
    }

    /// The error of a guess, as 4 bits of length and then its bits. Those with no more than
    /// `coarse` bits share one length, which leaves the others for longer ones.
    #[inline]
    pub fn error(&mut self, error: i32, coarse: u32) {
        let folded = zigzag(error);
        let length = width(folded);
        if length <= coarse {
            let is_wrong = u32::from(length > 0);
            self.bits(folded << 4 | is_wrong, 4 + coarse * is_wrong);
        } else if length - coarse + 1 < LONG_ERROR {
            self.bits(folded << 4 | (length - coarse + 1), 3 + length);
        } else {
            self.bits(LONG_ERROR, 4);
            self.change(error);
        }
    }

    pub fn finish(self) {
        self.bytes.extend_from_slice(
            &self.pending.to_le_bytes()[..self.pending_bits.div_ceil(8) as usize],
        );
    }
}

/// Reads what a [`Writer`] wrote.
pub(super) struct Reader<'a> {
    bytes: std::slice::Iter<'a, u8>,
    pending: u64,
    pending_bits: u32,
}

impl<'a> Reader<'a> {
    pub fn start(bytes: &'a [u8]) -> Decoded<Self> {
        let mut reader = Self { bytes: bytes.iter(), pending: 0, pending_bits: 0 };
        if reader.bits(8)? == SIMULATION_VERSION { Ok(reader) } else { Err(PacketError::Version) }
    }

    #[inline]
    pub fn bits(&mut self, count: u32) -> Decoded<u32> {
        while self.pending_bits < count {
            let byte = self.bytes.next().ok_or(PacketError::Malformed)?;
            self.pending |= u64::from(*byte) << self.pending_bits;
            self.pending_bits += 8;
        }
        let value = self.pending & ((1 << count) - 1);
        self.pending >>= count;
        self.pending_bits -= count;
        Ok(value as u32)
    }

    #[inline]
    pub fn flag(&mut self) -> Decoded<bool> {
        Ok(self.bits(1)? != 0)
    }

    pub fn small(&mut self) -> Decoded<u32> {
        for length in 0..=u32::BITS {
            if self.flag()? {
                let shifted = 1 << length | u64::from(self.bits(length)?);
                return u32::try_from(shifted - 1).map_err(|_| PacketError::Malformed);
            }
        }
        Err(PacketError::Malformed)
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
        ensure(self.bytes.len() == 0 && self.pending == 0)
    }
}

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
            writer.change(value);
            writer.bits(value as u32, 32);
        }
        writer.finish();

        let mut reader = Reader::start(&bytes).unwrap();
        for value in values {
            (1..8).for_each(|coarse| assert_eq!(reader.error(coarse), Ok(value)));
            assert_eq!(reader.signed(), Ok(value));
            assert_eq!(reader.change(), Ok(value));
            assert_eq!(reader.bits(32), Ok(value as u32));
        }
        assert_eq!(reader.finish(), Ok(()));
    }
}
