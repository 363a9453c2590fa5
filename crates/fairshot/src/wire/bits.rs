use super::{Decoded, PacketError, VERSION};

/// How many bits it takes to write any number up to `largest`.
#[inline]
pub(super) fn width(largest: u32) -> u32 {
    u32::BITS - largest.leading_zeros()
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
        writer.bits(VERSION, 8);
        writer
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
    pub fn small(&mut self, value: u32) {
        let shifted = u64::from(value) + 1;
        let length = shifted.ilog2();
        self.bits(0, length);
        self.bits(1, 1);
        self.bits(shifted as u32, length);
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
        if reader.bits(8)? == VERSION { Ok(reader) } else { Err(PacketError::Version) }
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
        let values = [1, -1, 2, 255, -256, 1 << 30, i32::MAX, i32::MIN];
        let mut bytes = Vec::new();
        let mut writer = Writer::start(&mut bytes);
        for value in values {
            writer.signed(value);
            writer.change(value);
            writer.bits(value as u32, 32);
        }
        writer.finish();

        let mut reader = Reader::start(&bytes).unwrap();
        for value in values {
            assert_eq!(reader.signed(), Ok(value));
            assert_eq!(reader.change(), Ok(value));
            assert_eq!(reader.bits(32), Ok(value as u32));
        }
        assert_eq!(reader.finish(), Ok(()));
    }
}
