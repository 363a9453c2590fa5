use std::time::Duration;

use super::inbox::{Inbox, MAX_COMMANDS_PER_TICK};
use super::latency::Latency;
use super::replication::{Feed, Replication};
use super::validation::{Facts, Sender, Validator};
use crate::combat::Refusal;
use crate::wire::ClientPacket;
use crate::world::{Action, Controls, Input, PlayerId, Record, Rules, State, Tick};

/// What the server has counted and measured of one player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SeatStats {
    /// From sending a snapshot to hearing that it arrived, smoothed.
    pub round_trip: Duration,
    /// Ticks that ran without the player's input, since their first.
    pub late_inputs: u64,
    /// How many ticks old the input was that steered the last tick: 0 if it was on time.
    pub input_age: u32,
    /// Shots that were not fired. Each had a [`Refusal`] event with the reason.
    pub refused_shots: u64,
    /// Shots that were fired from the server's origin or at its time, in place of the claimed one.
    pub overruled_shots: u64,
    /// Entities that were due in the last snapshot and did not fit its budget.
    pub backlog: usize,
}

/// All that the server keeps about one client.
pub(super) struct Seat {
    pub player: PlayerId,
    pub inbox: Inbox,
    pub latency: Latency,
    validator: Validator,
    /// The last tick before the seat was taken.
    pub seated: Tick,
    pub feed: Feed,
    pub acknowledged: Option<Tick>,
    pub packet: Vec<u8>,
    pub packet_waits: bool,
    /// The last tick that an input or a command missed.
    pub last_late: Option<Tick>,
    /// The last tick in which this player did what other clients could not have guessed.
    pub last_surprise: Tick,
    stats: SeatStats,
}

impl Seat {
    pub fn new(player: PlayerId, tick: Tick) -> Self {
        Self {
            player,
            inbox: Inbox::default(),
            latency: Latency::default(),
            validator: Validator::new(tick),
            seated: tick,
            feed: Feed::default(),
            acknowledged: None,
            packet: Vec::new(),
            packet_waits: false,
            last_late: None,
            last_surprise: tick + 1,
            stats: SeatStats::default(),
        }
    }

    pub fn receive(
        &mut self,
        packet: &ClientPacket,
        now: f64,
        ticked_at: f64,
        state: &State,
        replication: &Replication,
    ) {
        self.inbox.receive(packet, state.tick());
        self.latency.note_arrival(packet.sent, now);
        self.latency.interpolation_delay = f64::from(packet.interpolation_delay) / 1000.0;

        let Some(acks) = packet.acks.filter(|acks| state.tick() - acks.newest >= 0) else { return };
        let is_recent =
            replication.acknowledge(&mut self.feed, acks, state.rules().snapshot_interval());
        if self.acknowledged.is_none_or(|known| acks.newest - known > 0) {
            self.acknowledged = Some(acks.newest);
            let sent_at = ticked_at - state.rules().seconds(state.tick() - acks.newest);
            if is_recent && acks.newest - self.seated > 0 {
                self.latency.note_round_trip(now - sent_at);
            }
        }
    }

    /// Adds this player's input and commands to the next tick's record.
    pub fn contribute(
        &mut self,
        record: &mut Record,
        facts: &Facts<'_>,
        replication: &Replication,
    ) {
        let (rules, tick) = (facts.state.rules(), facts.state.tick() + 1);
        let input = self.inbox.take_input(tick, rules);
        self.stats.input_age = self.inbox.freshest.map_or(0, |used| (tick - used) as u32);
        if self.inbox.freshest.is_some() && input.is_none_or(|input| input.guessed) {
            self.stats.late_inputs += 1;
            self.last_late = Some(tick);
        }
        if let Some(input) = input {
            *record.input_mut(self.player) = input;
            let held = facts.state.viewpoint(self.player).and_then(|it| it.get::<Controls>());
            if input.words != Input::guess(&held.unwrap_or_default()).words {
                self.last_surprise = tick;
            }
        }

        for _ in 0..MAX_COMMANDS_PER_TICK {
            let Some((mut claim, vouched)) = self.inbox.take_command(tick) else { break };
            let Self { player, acknowledged, .. } = *self;
            let sender = Sender {
                player,
                latency: &self.latency,
                inputs: &self.inbox.inputs,
                acknowledged,
                vouched,
            };
            // A picture that the validator replaces loses its list, and is tested as it really was.
            let is_pictured = is_tested_at_its_picture(&claim.action, rules);
            if let Some(sight) = claim.action.sight_mut().filter(|_| is_pictured) {
                replication.explain(&mut sight.picture, &self.feed, record, facts.state);
            }
            let command = self.validator.accept(claim, &sender, facts);
            record.commands.push((player, command));
            record.asked.push(claim);
            self.last_surprise = tick;
            if claim.tick != tick {
                self.last_late = Some(tick);
            }
        }
    }

    pub fn count(&mut self, refusal: Refusal) {
        self.stats.overruled_shots += u64::from(refusal.fired);
        self.stats.refused_shots += u64::from(!refusal.fired);
    }

    pub fn take_packet(&mut self) -> Option<(PlayerId, &[u8])> {
        std::mem::take(&mut self.packet_waits).then_some((self.player, &self.packet))
    }

    pub fn stats(&self) -> SeatStats {
        let round_trip = Duration::try_from_secs_f64(self.latency.round_trip()).unwrap_or_default();
        SeatStats { round_trip, backlog: self.feed.backlog, ..self.stats }
    }
}

/// A round with no instant range takes only its lag from its picture.
fn is_tested_at_its_picture(action: &Action, rules: &Rules) -> bool {
    let Action::Fire(shot) = action else { return true };
    let projectile = rules.weapon(shot.weapon).and_then(|weapon| weapon.projectile.as_ref());
    projectile.is_none_or(|projectile| projectile.instant_range > 0.0)
}
