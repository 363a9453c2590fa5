//! What each client is told.

use super::Server;
use super::seat::Seat;
use crate::math::Position;
use crate::wire::{Forwarded, Snapshot, controls_before};
use crate::world::{Input, PlayerId, State, Tick};

/// Within this many metres, a player's buffered inputs are passed on to a client. Every tick that
/// it need not guess shrinks its corrections, and nobody further off can touch it in time.
const FORWARDING_RADIUS: f32 = 6.0;

impl Server {
    pub(super) fn write_snapshots(&mut self, now: f64) {
        let Self { seats, state, snapshot, .. } = self;
        for index in 0..seats.len() {
            let Some(receiver) = seats[index].as_ref().map(|seat| seat.player) else { continue };
            let others = || seats.iter().flatten().filter(|seat| seat.player != receiver);
            forward_inputs(snapshot, receiver, others(), state);
            let ages = others().map(|seat| age(Some(seat.last_surprise), state.tick()));
            snapshot.since_surprise = ages.min().unwrap_or(u8::MAX);
            if let Some(seat) = &mut seats[index] {
                write_snapshot(seat, snapshot, state, now);
            }
        }
    }
}

fn write_snapshot(seat: &mut Seat, snapshot: &mut Snapshot, state: &State, now: f64) {
    snapshot.receiver = Some(seat.player);
    snapshot.deadline = seat.latency.take_deadline(now);
    (snapshot.commands_run, snapshot.commands_waiting) = seat.inbox.command_counts();
    snapshot.since_late = age(seat.last_late, state.tick());
    seat.events.load(snapshot, state.tick());

    seat.sent.keep(state).conceal_from(seat.player);
    let base = seat
        .acknowledged
        .and_then(|tick| seat.sent.get(tick))
        .filter(|base| base.tick() != state.tick());
    if let Some(visible) = seat.sent.newest() {
        snapshot.encode(base, visible, &mut seat.packet);
        seat.packet_waits = true;
    }
}

fn forward_inputs<'a>(
    snapshot: &mut Snapshot,
    receiver: PlayerId,
    others: impl Iterator<Item = &'a Seat>,
    state: &State,
) {
    snapshot.forwarded.clear();
    let place = |player: PlayerId| -> Option<Position> {
        Some(state.pose_of(state.viewpoint(player).filter(|it| it.life().is_some())?)?.position)
    };
    let Some(centre) = place(receiver) else { return };
    let is_near = |seat: &&Seat| {
        place(seat.player).is_some_and(|it| (it - centre).length() < FORWARDING_RADIUS)
    };
    for Seat { player, inbox, .. } in others.filter(is_near) {
        for tick in (1..=Snapshot::MAX_FORWARDED_TICKS as i32).map(|lead| state.tick() + lead) {
            let Some(input) = inbox.inputs.get(tick).map(|it| Input::guess(&it.controls())) else {
                continue;
            };
            if input != controls_before(&snapshot.forwarded, *player, state) {
                snapshot.forwarded.push(Forwarded { player: *player, tick, input });
            }
        }
    }
}

fn age(then: Option<Tick>, now: Tick) -> u8 {
    then.and_then(|then| u8::try_from(now - then).ok()).unwrap_or(u8::MAX)
}
