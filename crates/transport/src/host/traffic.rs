//! Payloads in and out.

use fairshot::world::PlayerId;

use super::Host;
use super::connection::{Phase, Route};
use crate::session::{Frame, PULSE_INTERVAL, Report};
use crate::{Arrival, Counts, DropCause, Ending, Listener, MAX_PAYLOAD, Peer};

/// What one listener may hand over in an update: a few milliseconds' work, so that a flood cannot
/// keep a tick from running.
const MAX_ARRIVALS_PER_UPDATE: usize = 1024;

impl Host {
    pub(super) fn take_arrivals(&mut self) {
        let mut bytes = std::mem::take(&mut self.bytes);
        for listener in 0..self.listeners.len() {
            for _ in 0..MAX_ARRIVALS_PER_UPDATE {
                let Some(arrival) = self.listeners[listener].poll(self.now, &mut bytes) else {
                    break;
                };
                if let Err(cause) = self.take_arrival(listener, arrival, &bytes) {
                    self.counts.note_drop(cause);
                }
            }
        }
        self.bytes = bytes;
    }

    fn take_arrival(
        &mut self,
        listener: usize,
        arrival: Arrival,
        bytes: &[u8],
    ) -> Result<(), DropCause> {
        match arrival {
            Arrival::Connected(peer, identity) => self.greet((listener, peer), identity),
            Arrival::Payload(peer) => self.take_payload((listener, peer), bytes)?,
            Arrival::Disconnected(peer) => {
                self.lose((listener, peer), Ending::Closed);
                self.hang_up((listener, peer));
            }
            Arrival::Dropped(cause) => return Err(cause),
            Arrival::Handled => {}
        }
        Ok(())
    }

    fn take_payload(&mut self, route: Route, bytes: &[u8]) -> Result<(), DropCause> {
        self.counts.bytes_received += bytes.len() as u64;
        let connection = self.connections.get_mut(&route).ok_or(DropCause::Stale)?;
        if !connection.allowance.take(self.now) {
            return Err(DropCause::TooFrequent);
        }
        if bytes.len() > MAX_PAYLOAD {
            return Err(DropCause::Oversized);
        }
        let frame = Frame::read(bytes).ok_or(DropCause::Malformed)?;
        let is_playing = connection.phase == Phase::Playing;
        if is_playing {
            connection.since = self.now;
        }
        match frame {
            Frame::Packet(epoch, packet) => {
                let player = self.members.get(&connection.identity.user).and_then(|it| it.player);
                let player = player.filter(|_| is_playing && epoch == self.epoch);
                let outcome =
                    self.server.handle_packet(self.now, player.ok_or(DropCause::Stale)?, packet);
                outcome.map_err(|_| DropCause::Malformed)?;
            }
            Frame::Chunk(number, chunk) => connection.stream.handle_chunk(number, chunk)?,
            Frame::Receipt { next, ahead } => connection.stream.handle_receipt(next, ahead),
            Frame::Pulse(report) => connection.take_report(report, &mut self.counts),
            Frame::Leave => self.turn_away(route, Ending::Left),
        }
        Ok(())
    }

    pub(super) fn send_packets(&mut self) {
        let Self { server, members, connections, listeners, counts, bytes, .. } = self;
        let route_of =
            |player: PlayerId| members.values().find(|it| it.player == Some(player))?.route();
        while let Some((player, packet)) = server.poll_packet() {
            if let Some(route @ (listener, peer)) = route_of(player)
                && let Some(connection) = connections.get_mut(&route)
                && connection.phase == Phase::Playing
            {
                Frame::Packet(self.epoch, packet).write(bytes);
                send(&mut *listeners[listener], peer, bytes, counts);
                connection.sent_at = self.now;
            }
        }
    }

    pub(super) fn send_streams(&mut self) {
        let Self { connections, listeners, counts, bytes, now, .. } = self;
        for (&(listener, peer), connection) in connections {
            // Before its first word, a guest may still be waiting on its transport's handshake.
            let is_overdue =
                connection.phase != Phase::Unknown && *now >= connection.sent_at + PULSE_INTERVAL;
            let mut pulse = is_overdue.then_some(Frame::Pulse(Report::default()));
            while let Some(frame) = connection.stream.poll_frame(*now).or_else(|| pulse.take()) {
                frame.write(bytes);
                send(&mut *listeners[listener], peer, bytes, counts);
                connection.sent_at = *now;
            }
        }
    }
}

fn send(listener: &mut dyn Listener, peer: Peer, bytes: &[u8], counts: &mut Counts) {
    if bytes.len() > MAX_PAYLOAD {
        return counts.note_drop(DropCause::Oversized);
    }
    counts.bytes_sent += bytes.len() as u64;
    listener.send(peer, bytes);
}
