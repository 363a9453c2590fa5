//! What each client is told.
//!
//! A snapshot carries the entities that matter most to its client and fit its budget, each coded
//! against the last row of it that the client has acknowledged. The client reckons the rest.

mod bids;
mod census;
mod drift;
mod event_queue;
mod load;
mod priority;
mod recipient;
mod relevance;
mod replica;
mod sight;
mod stock;
mod survey;
mod tags;

use bids::Bids;
use census::Census;
use event_queue::{EventLog, EventQueue};
use load::{Load, Order, Room};
use priority::{Bidding, Errors};
use recipient::Recipient;
use relevance::Relevance;
use replica::Replica;
use stock::Stock;
use survey::Survey;

use super::ServerSettings;
use super::seat::Seat;
use crate::level::Level;
use crate::math::lanes::{Job, natively};
use crate::wire::{Acks, Clip, Heading, MAX_PAYLOAD, SnapshotWriter};
use crate::world::{Event, Input, Kind, MAX_PLAYERS, Player, State, Tick};

/// The least budget of a snapshot, in bytes: a header, and a character or two.
const MIN_BUDGET: usize = 64;

/// The bits of a header and the largest event, which must fit whatever the budget.
const MIN_EVENT_LIMIT: usize = 1600;

/// The world at the snapshot that is being written.
#[derive(Clone, Copy)]
struct Present<'a> {
    state: &'a State,
    level: &'a Level,
    settings: &'a ServerSettings,
    census: &'a Census,
}

/// All that is kept about what one client has been sent.
#[derive(Default)]
pub(super) struct Feed {
    replica: Replica,
    events: EventQueue,
    last_acks: Option<Acks>,
    /// Entities that were due in the last snapshot, and did not fit.
    pub backlog: usize,
}

/// What all clients share.
#[derive(Default)]
pub(super) struct Replication {
    census: Census,
    log: EventLog,
    workshop: Workshop,
}

/// Scratch for writing one snapshot after another.
#[derive(Default)]
struct Workshop {
    stock: Stock,
    relevance: Relevance,
    survey: Survey,
    errors: Errors,
    bids: Bids,
    load: Load,
    /// In order of tag: each viewpoint whose next inputs cannot be guessed, with those inputs.
    inputs: Vec<(u32, Clip)>,
}

impl Replication {
    /// Takes note of a tick's events.
    pub fn observe(&mut self, events: &[Event]) {
        self.log.add(events);
    }

    /// False if the newest of `acks` is not a recent snapshot.
    pub fn acknowledge(&self, feed: &mut Feed, acks: Acks, interval: i32) -> bool {
        if feed.last_acks.replace(acks) != Some(acks) {
            feed.events.acknowledge(acks, interval);
        }
        feed.replica.acknowledge(acks, &self.census)
    }

    /// Leaves a packet with every seat. `now` is when the tick was due.
    pub fn write_snapshots(
        &mut self,
        seats: &mut [Option<Seat>],
        state: &State,
        level: &Level,
        settings: &ServerSettings,
        now: f64,
    ) {
        let Self { census, log, workshop } = self;
        census.take(state, level);
        let present = &Present { state, level, settings, census };
        let oldest_owed =
            seats.iter().flatten().filter_map(|seat| seat.feed.events.oldest_serial());
        log.prepare(oldest_owed.min(), present);
        workshop.stock.renew(census);
        workshop.survey.renew(&census.members);
        workshop.code_inputs(seats, present);

        let (teams, tick) = (teams_of(state), state.tick());
        let surprises =
            least_two(seats.iter().flatten().map(|seat| age(Some(seat.last_surprise), tick)));
        for seat in seats.iter_mut().flatten() {
            let (commands_run, commands_waiting) = seat.inbox.command_counts();
            let is_own_surprise = age(Some(seat.last_surprise), tick) == surprises[0];
            let heading = Heading {
                tick,
                receiver: Some(seat.player),
                tags: census.members.len() as u32,
                deadline: seat.latency.take_deadline(now),
                commands_run,
                commands_waiting,
                since_late: age(seat.last_late, tick),
                since_surprise: surprises[usize::from(is_own_surprise)],
                ..Heading::default()
            };
            let recipient = Recipient::new(seat.player, seat.seated, &teams, present);
            natively(
                #[inline(always)]
                || {
                    workshop.write(
                        &mut seat.packet,
                        heading,
                        &mut seat.feed,
                        &recipient,
                        log,
                        present,
                    )
                },
            );
            seat.packet_waits = true;
        }
    }
}

impl Workshop {
    #[inline(always)]
    fn write(
        &mut self,
        packet: &mut Vec<u8>,
        mut heading: Heading,
        Feed { replica, events, backlog, .. }: &mut Feed,
        recipient: &Recipient,
        log: &EventLog,
        present: &Present<'_>,
    ) {
        let Self { stock, relevance, survey, errors, bids, load, inputs } = self;
        let (rules, census) = (present.state.rules(), present.census);
        replica.advance(census);
        survey.take(recipient, present.settings.relevance_radius, replica);
        relevance.judge(replica, recipient, present);
        events.add(log, replica, recipient, present);

        Bidding { bids, errors, replica, recipient, survey, present }.run_widest();
        for &(tag, _) in inputs.iter().filter(|(tag, _)| replica.relevant.has(*tag)) {
            if let Some(bid) =
                priority::inputs_bid(tag, &census.members[tag as usize], recipient, survey)
            {
                bids.others.push(bid);
            }
        }

        let budget = budget(present);
        (heading.newest_base, heading.event_floor) =
            (replica.acked.trailing_zeros(), events.floor());
        let mut writer = SnapshotWriter::start(packet, rules, &heading);
        events.write(
            &mut writer,
            (8 * budget / 2).max(MIN_EVENT_LIMIT),
            log,
            replica,
            stock,
            present,
        );

        let room = Room { budget: writer.room(budget), limit: writer.room(MAX_PAYLOAD) };
        load.fill(bids, room, &mut Order { replica, recipient, stock, present, inputs });
        load.write(&mut writer, &stock.clips);
        *backlog = load.count_left_out(&bids.waiting);
        writer.finish(load.count_left_out(&bids.near) > 0);
    }

    fn code_inputs(&mut self, seats: &[Option<Seat>], Present { state, census, .. }: &Present<'_>) {
        self.inputs.clear();
        self.inputs.extend(seats.iter().flatten().filter_map(|Seat { player, inbox, .. }| {
            let viewpoint = state
                .viewpoint(*player)
                .filter(|it| it.life().is_some() && it.owner() == Some(*player))?;
            let ahead = std::array::from_fn(|lead| {
                let input = inbox.inputs.get(state.tick() + (lead as i32 + 1))?;
                Some(Input::guess(&input.controls()))
            });
            Some((census.tag_of(viewpoint.id())?, self.stock.clips.inputs(viewpoint, ahead)?))
        }));
        self.inputs.sort_unstable_by_key(|(tag, _)| *tag);
    }
}

/// The bytes of one snapshot.
fn budget(Present { state, settings, .. }: &Present<'_>) -> usize {
    let seconds = state.rules().seconds(state.rules().snapshot_interval());
    ((f64::from(settings.bandwidth) * 125.0 * seconds) as usize).clamp(MIN_BUDGET, MAX_PAYLOAD)
}

/// By seat.
fn teams_of(state: &State) -> [u8; MAX_PLAYERS] {
    let mut teams = [0; MAX_PLAYERS];
    for entity in state.of_kind(Kind::PLAYER) {
        if let Some((seat, player)) = entity.owner().zip(entity.get::<Player>()) {
            teams[seat.index()] = player.team;
        }
    }
    teams
}

fn least_two(ages: impl Iterator<Item = u8>) -> [u8; 2] {
    ages.fold([u8::MAX; 2], |[least, next], age| [least.min(age), next.min(least.max(age))])
}

fn age(then: Option<Tick>, now: Tick) -> u8 {
    then.and_then(|then| u8::try_from(now - then).ok()).unwrap_or(u8::MAX)
}
