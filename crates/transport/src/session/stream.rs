//! Records that arrive once and in order, over payloads that may not.
//!
//! Records are laid end to end, each after its length, and cut into numbered chunks. A chunk is sent
//! again until a receipt covers it. A receiver whose game is not reading stops moving its window on,
//! so memory is bounded at both ends.

use std::collections::VecDeque;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Allowance, Frame, MAX_MESSAGE, SendError};
use crate::{DropCause, Ending};

const CHUNK_BYTES: usize = 1024;

/// Chunks that may be on their way: one for each bit of a receipt.
const WINDOW: usize = u32::BITS as usize;

/// 64 KiB a second at most, in short bursts, so that messages cannot crowd out snapshots.
const CHUNKS_PER_SECOND: u32 = 64;
const CHUNK_BURST: u32 = 4;

/// Longer than any playable round trip. It doubles with each try, up to four times this.
const RESEND_AFTER: Duration = Duration::from_millis(250);

/// Bytes that may wait to be sent before the game's messages are refused.
const MAX_UNSENT: usize = 256 * 1024;

/// A message, with room for its tag and its own length.
const MAX_RECORD: usize = MAX_MESSAGE + 16;
const LENGTH_BYTES: usize = size_of::<u16>();

struct Unconfirmed {
    bytes: Vec<u8>,
    due: Duration,
    tries: u32,
}

pub(crate) struct Stream {
    unsent: VecDeque<u8>,
    /// From `first_unconfirmed` on. One that has arrived out of turn is `None`.
    unconfirmed: VecDeque<Option<Unconfirmed>>,
    first_unconfirmed: u32,
    pace: Allowance,
    /// From `next_expected` on.
    early: [Option<Vec<u8>>; WINDOW],
    next_expected: u32,
    unread: VecDeque<u8>,
    owes_receipt: bool,
}

impl Stream {
    pub fn new() -> Self {
        Self {
            unsent: VecDeque::new(),
            unconfirmed: VecDeque::new(),
            first_unconfirmed: 0,
            pace: Allowance::new(CHUNKS_PER_SECOND, CHUNK_BURST),
            early: Default::default(),
            next_expected: 0,
            unread: VecDeque::new(),
            owes_receipt: false,
        }
    }

    /// Whether the game may add this message. The session's own records always go.
    pub fn has_room_for(&self, message: &[u8]) -> Result<(), SendError> {
        match message.len() {
            length if length > MAX_MESSAGE => Err(SendError::TooLarge),
            length if self.unsent.len() + length > MAX_UNSENT => Err(SendError::Congested),
            _ => Ok(()),
        }
    }

    pub fn write(&mut self, record: &impl Serialize) {
        let bytes = postcard::to_allocvec(record).expect("records are plain data");
        self.unsent.extend((bytes.len() as u16).to_le_bytes().into_iter().chain(bytes));
    }

    /// The next whole record. After an error the stream is of no more use.
    pub fn read<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Ending> {
        self.put_in_order();
        let (Some(&low), Some(&high)) = (self.unread.front(), self.unread.get(1)) else {
            return Ok(None);
        };
        let length = usize::from(u16::from_le_bytes([low, high]));
        if length > MAX_RECORD {
            return Err(Ending::Protocol);
        }
        if self.unread.len() < LENGTH_BYTES + length {
            return Ok(None);
        }
        let bytes: Vec<u8> = self.unread.drain(..LENGTH_BYTES + length).collect();
        postcard::from_bytes(&bytes[LENGTH_BYTES..]).map(Some).map_err(|_| Ending::Protocol)
    }

    pub fn handle_chunk(&mut self, number: u32, bytes: &[u8]) -> Result<(), DropCause> {
        if bytes.len() > CHUNK_BYTES {
            return Err(DropCause::Oversized);
        }
        // Even for a repeat, since the last receipt may have been lost.
        self.owes_receipt = true;
        match self.early.get_mut(number.wrapping_sub(self.next_expected) as usize) {
            Some(slot @ None) => *slot = Some(bytes.to_vec()),
            _ => return Err(DropCause::Repeated),
        }
        self.put_in_order();
        Ok(())
    }

    pub fn handle_receipt(&mut self, next: u32, ahead: u32) {
        let arrived = next.wrapping_sub(self.first_unconfirmed) as usize;
        if arrived > self.unconfirmed.len() {
            return;
        }
        self.unconfirmed.drain(..arrived);
        self.first_unconfirmed = next;
        // The first is kept even if the receiver holds it: its repeats ask if the window has moved.
        for (bit, chunk) in self.unconfirmed.iter_mut().enumerate().skip(1) {
            chunk.take_if(|_| ahead >> bit & 1 == 1);
        }
        // One that was let go before it became the first must ask too, and needs no bytes for that.
        if let Some(first @ None) = self.unconfirmed.front_mut() {
            *first = Some(Unconfirmed { bytes: Vec::new(), due: Duration::ZERO, tries: 0 });
        }
    }

    /// The next frame to send, if one is due.
    pub fn poll_frame(&mut self, now: Duration) -> Option<Frame<'_>> {
        if std::mem::take(&mut self.owes_receipt) {
            let held = self.early.iter().enumerate().filter(|(_, chunk)| chunk.is_some());
            let ahead = held.map(|(bit, _)| 1 << bit).sum();
            return Some(Frame::Receipt { next: self.next_expected, ahead });
        }
        let is_due = |chunk: &Option<Unconfirmed>| chunk.as_ref().is_some_and(|it| it.due <= now);
        let may_start_one = !self.unsent.is_empty() && self.unconfirmed.len() < WINDOW;
        let index = self.unconfirmed.iter().position(is_due);
        let index = index.or(may_start_one.then_some(self.unconfirmed.len()))?;
        if !self.pace.take(now) {
            return None;
        }
        if index == self.unconfirmed.len() {
            let bytes = self.unsent.drain(..self.unsent.len().min(CHUNK_BYTES)).collect();
            self.unconfirmed.push_back(Some(Unconfirmed { bytes, due: now, tries: 0 }));
        }
        let chunk = self.unconfirmed[index].as_mut()?;
        chunk.due = now + RESEND_AFTER * (1 << chunk.tries.min(2));
        chunk.tries += 1;
        Some(Frame::Chunk(self.first_unconfirmed.wrapping_add(index as u32), &chunk.bytes))
    }

    fn put_in_order(&mut self) {
        while self.unread.len() < LENGTH_BYTES + MAX_RECORD
            && let Some(chunk) = self.early[0].take()
        {
            self.unread.extend(chunk);
            self.early.rotate_left(1);
            self.next_expected = self.next_expected.wrapping_add(1);
            self.owes_receipt = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    /// Passes on what is due, with a third lost and some of the rest held back or repeated.
    fn carry(from: &mut Stream, to: &mut Stream, now: Duration, way: &mut (Pcg32, Vec<Vec<u8>>)) {
        let (random, flying) = way;
        while let Some(frame) = from.poll_frame(now) {
            let mut bytes = Vec::new();
            frame.write(&mut bytes);
            flying.extend(std::iter::repeat_n(bytes, random.random_range(0..3)));
        }
        for bytes in flying.extract_if(.., |_| random.random_bool(0.3)) {
            match Frame::read(&bytes).unwrap() {
                Frame::Chunk(number, chunk) => _ = to.handle_chunk(number, chunk),
                Frame::Receipt { next, ahead } => to.handle_receipt(next, ahead),
                other => panic!("a stream sent {other:?}"),
            }
        }
    }

    #[test]
    fn records_cross_a_bad_link_in_order_past_the_wrap_to_a_reader_who_stalls() {
        for seed in 0..20 {
            let mut random = Pcg32::seed_from_u64(seed);
            let (mut sender, mut receiver) = (Stream::new(), Stream::new());
            (sender.first_unconfirmed, receiver.next_expected) = (u32::MAX - 40, u32::MAX - 40);
            let size =
                |random: &mut Pcg32| [0, 1, 1021, 5000, MAX_MESSAGE][random.random_range(0..5)];
            let sent: Vec<Vec<u8>> = (0..40).map(|it| vec![it; size(&mut random)]).collect();
            sent.iter().for_each(|record| sender.write(record));

            let (mut there, mut back) = ((random.clone(), vec![]), (random, vec![]));
            let mut received: Vec<Vec<u8>> = Vec::new();
            for now in (0..9000).map(|step| Duration::from_millis(10) * step) {
                carry(&mut sender, &mut receiver, now, &mut there);
                carry(&mut receiver, &mut sender, now, &mut back);
                assert!(receiver.unread.len() <= LENGTH_BYTES + MAX_RECORD + CHUNK_BYTES);
                if now.as_secs() % 20 >= 10 {
                    received.extend(std::iter::from_fn(|| receiver.read().unwrap()));
                }
            }
            assert!(received == sent, "seed {seed}: {} of 40 came", received.len());
        }
    }
}
