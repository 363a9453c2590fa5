//! The words of one entity, input or message, coded against words that the receiver holds.

use std::ops::Range;

use super::bits::{ensure, width};
use super::{Decoded, Reader, Writer};
use crate::schema::{Layout, Meaning, Slot};

/// A word that fits in this many bits is written whole, which is shorter than a difference.
const WHOLE_BITS: u32 = 8;

fn is_sent(slot: &Slot) -> bool {
    slot.meaning != Meaning::Derived
}

/// Whether there is anything to send about these words.
pub(super) fn differ(layout: &Layout, words: Range<usize>, base: &[i32], new: &[i32]) -> bool {
    let (slots, base, new) = (&layout.slots[words.clone()], &base[words.clone()], &new[words]);
    base != new && slots.iter().zip(base).zip(new).any(|((slot, a), b)| a != b && is_sent(slot))
}

/// A bit for each struct and, in those that changed, a bit for each word and its new value.
pub(super) fn write(writer: &mut Writer<'_>, layout: &Layout, base: &[i32], new: &[i32]) {
    for part in layout.parts() {
        if writer.flag(differ(layout, part.clone(), base, new)) {
            for index in part.filter(|&index| is_sent(&layout.slots[index])) {
                if writer.flag(base[index] != new[index]) {
                    write_word(writer, &layout.slots[index], base[index], new[index]);
                }
            }
        }
    }
}

/// Changes `words` from the base to what was sent.
pub(super) fn read(reader: &mut Reader<'_>, layout: &Layout, words: &mut [i32]) -> Decoded<()> {
    for part in layout.parts() {
        if reader.flag()? {
            for index in part.filter(|&index| is_sent(&layout.slots[index])) {
                if reader.flag()? {
                    words[index] = read_word(reader, &layout.slots[index], words[index])?;
                }
            }
        }
    }
    Ok(())
}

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
    ensure((slot.low..=slot.high).contains(&word)).map(|()| word)
}
