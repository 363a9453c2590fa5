//! The words of one entity, input or message, coded against words that the receiver holds.

use super::bits::{ensure, width};
use super::{Decoded, Reader, Writer};
use crate::math::lanes::natively;
use crate::schema::{Layout, Meaning, Slot};

/// A word that fits in this many bits is written whole, which is shorter than a difference.
const WHOLE_BITS: u32 = 8;

/// Differences of up to this many bits are rare, so they share a length code. Angles have the
/// finest grid, and places the longest way to go.
#[inline]
fn coarse_bits(slot: &Slot) -> u32 {
    match slot.meaning {
        Meaning::Angle => 6,
        Meaning::Place => 4,
        _ => 2,
    }
}

/// A bit for each lively field and, if it changed, the difference of each word. Then a list of
/// the steady words that changed, each with how many were passed over.
pub(super) fn write(writer: &mut Writer<'_>, layout: &Layout, base: &[i32], new: &[i32]) {
    natively(
        #[inline(always)]
        || {
            writer.apart(
                #[inline(always)]
                |writer| write_apart(writer, layout, base, new),
            )
        },
    );
}

#[inline(always)]
fn write_apart(writer: &mut Writer<'_>, layout: &Layout, base: &[i32], new: &[i32]) {
    for field in &layout.lively {
        let words = || base[field.clone()].iter().zip(&new[field.clone()]);
        if writer.flag(words().fold(0, |changes, (base, new)| changes | (base ^ new)) != 0) {
            let slot = &layout.slots[field.start];
            let coarse = coarse_bits(slot);
            for (&base, &new) in words() {
                writer.error(slot.difference(base, new), coarse);
            }
        }
    }
    let mut next = 0;
    for (first, words) in (0..).step_by(64).zip(layout.steady.chunks(64)) {
        // Found first and written after, since which words have changed is too even a bet to branch on.
        let mut changed =
            words.iter().rfold(0, |bits, &word| bits << 1 | u64::from(base[word] != new[word]));
        while changed != 0 {
            let (place, word) =
                (first + changed.trailing_zeros(), words[changed.trailing_zeros() as usize]);
            writer.bits_then_small(1, 1, place - next);
            write_word(writer, &layout.slots[word], base[word], new[word]);
            (next, changed) = (place + 1, changed & (changed - 1));
        }
    }
    writer.flag(false);
}

/// Changes `words` from the base to what was sent.
pub(super) fn read(reader: &mut Reader<'_>, layout: &Layout, words: &mut [i32]) -> Decoded<()> {
    for field in &layout.lively {
        if reader.flag()? {
            let slot = &layout.slots[field.start];
            for word in &mut words[field.clone()] {
                *word = checked(slot, slot.sum(*word, reader.error(coarse_bits(slot))?))?;
            }
        }
    }
    let mut left = layout.steady.iter();
    while reader.flag()? {
        let &index = left.nth(reader.small()? as usize).ok_or(super::PacketError::Malformed)?;
        words[index] = read_word(reader, &layout.slots[index], words[index])?;
    }
    Ok(())
}

#[inline(always)]
fn write_word(writer: &mut Writer<'_>, slot: &Slot, base: i32, new: i32) {
    match width(slot.high.abs_diff(slot.low)) {
        1 => {}
        bits @ ..=WHOLE_BITS => writer.bits(new.abs_diff(slot.low), bits),
        _ => writer.change(slot.difference(base, new)),
    }
}

fn read_word(reader: &mut Reader<'_>, slot: &Slot, base: i32) -> Decoded<i32> {
    let word = match width(slot.high.abs_diff(slot.low)) {
        1 if base == slot.low => slot.high,
        1 => slot.low,
        bits @ ..=WHOLE_BITS => slot.low.wrapping_add_unsigned(reader.bits(bits)?),
        _ => slot.sum(base, reader.change()?),
    };
    checked(slot, word)
}

fn checked(slot: &Slot, word: i32) -> Decoded<i32> {
    ensure((slot.low..=slot.high).contains(&word)).map(|()| word)
}
