use std::sync::Arc;
use std::time::{Duration, Instant};

use fairshot::PacketError;
use fairshot::client::{Client, ClientSettings, Notice};
use fairshot::level::Level;
use fairshot::server::{Server, ServerSettings};
use fairshot::world::{Controls, PlayerId, Rules};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::LinkTrace;
use crate::link::{Link, Pipe};

/// How far a frame's length strays from the mean, as a share of it. It keeps frames between ticks.
const FRAME_UNEVENNESS: f64 = 0.1;

/// What [`Session::advance`] has just run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Happening {
    /// A tick of the server.
    Tick,
    /// A frame of the participant with this index. Its view is drawn, and what it does now is
    /// sent at the end of the frame.
    Frame(usize),
}

/// A client, with its link and its hands.
#[non_exhaustive]
pub struct Participant {
    /// Its seat.
    pub player: PlayerId,
    /// Its client.
    pub client: Client,
    /// What it holds from its next frame on.
    pub controls: Controls,
    /// Its link, which may be changed at any time.
    pub link: Link,
    /// A trace that is played on top of its link, and how far into that the session starts.
    pub trace: Option<(Arc<LinkTrace>, f64)>,
    /// How fast its clock runs beside the server's. The default is 1.
    pub clock_rate: f64,
    /// Its mean frames a second. The default is 90.
    pub frame_rate: f64,
    /// What its client has reported, until someone clears this.
    pub notices: Vec<Notice>,
    /// Snapshots that decoded to other values than the server holds, or not at all.
    pub desyncs: u64,
    pub(crate) uplink: Pipe,
    pub(crate) downlink: Pipe,
    next_frame: Duration,
    /// The time of its last frame, on the session's clock and on its own.
    last_frame: [Duration; 2],
}

impl Participant {
    /// The bytes that the server has sent it so far, lost ones too.
    pub fn bytes_received(&self) -> u64 {
        self.downlink.bytes
    }

    /// Puts off its next frame, as a hitch or a hidden tab does. Packets wait for it.
    pub fn suspend(&mut self, seconds: f64) {
        self.next_frame += Duration::try_from_secs_f64(seconds).unwrap_or_default();
    }

    /// Its link as it is at a time, with its trace.
    pub(crate) fn link_at(&self, now: Duration) -> Link {
        let on_top = |(trace, start): &(Arc<LinkTrace>, f64)| {
            trace.on_top_of(self.link, start + now.as_secs_f64())
        };
        self.trace.as_ref().map_or(self.link, on_top)
    }

    /// Moves its own clock on to a frame at `now`.
    fn begin_frame(&mut self, now: Duration) -> Duration {
        let [last, own] = self.last_frame;
        let elapsed = Duration::try_from_secs_f64((now - last).as_secs_f64() * self.clock_rate);
        self.last_frame = [now, own + elapsed.unwrap_or_default()];
        self.last_frame[1]
    }
}

/// A server and its clients on virtual time.
pub struct Session {
    /// The server.
    pub server: Server,
    /// The clients, in the order that they joined.
    pub participants: Vec<Participant>,
    level: Arc<Level>,
    random: Pcg32,
    now: Duration,
    ticks: u32,
    /// The participant whose frame has not ended yet.
    drawing: Option<usize>,
    /// The real time that the last tick, or the last frame's update, took.
    pub(crate) cost: Duration,
}

impl Session {
    /// A match with nobody in it. `seed` decides what the links and the frame times do.
    pub fn new(level: Arc<Level>, rules: &Arc<Rules>, settings: ServerSettings, seed: u64) -> Self {
        let mut server = Server::new(level.clone(), rules, settings);
        // The server counts its ticks from the first time that it is told.
        server.poll_tick(Duration::ZERO);
        Self {
            server,
            participants: Vec::new(),
            level,
            random: Pcg32::seed_from_u64(seed),
            now: Duration::ZERO,
            ticks: 0,
            drawing: None,
            cost: Duration::ZERO,
        }
    }

    /// Connects another client, unless the server is full.
    pub fn join(&mut self, link: Link, settings: ClientSettings) -> Option<&mut Participant> {
        let player = self.server.join()?;
        self.connect(player, link, settings)
    }

    /// Connects a client that only watches, unless the server is full.
    pub fn spectate(&mut self, link: Link, settings: ClientSettings) -> Option<&mut Participant> {
        let seat = self.server.spectate()?;
        self.connect(seat, link, settings)
    }

    fn connect(
        &mut self,
        player: PlayerId,
        link: Link,
        settings: ClientSettings,
    ) -> Option<&mut Participant> {
        self.participants.push(Participant {
            player,
            client: Client::new(self.level.clone(), self.server.state().rules(), settings),
            controls: Controls::default(),
            link,
            trace: None,
            clock_rate: 1.0,
            last_frame: [self.now; 2],
            frame_rate: 90.0,
            notices: Vec::new(),
            desyncs: 0,
            uplink: Pipe::new(self.random.random()),
            downlink: Pipe::new(self.random.random()),
            next_frame: self.now + Duration::from_micros(self.random.random_range(0..16_000)),
        });
        self.participants.last_mut()
    }

    /// The virtual time.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The level.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Runs whichever tick or frame comes next.
    pub fn advance(&mut self) -> Happening {
        self.end_frame();
        let tick_rate = self.server.state().rules().settings().tick_rate;
        let next_tick = Duration::from_secs(1) * (self.ticks + 1) / tick_rate;
        let frames = self.participants.iter().map(|participant| participant.next_frame);
        match frames.zip(0..).min().filter(|(next_frame, _)| *next_frame < next_tick) {
            Some((next_frame, index)) => {
                self.now = next_frame;
                self.run_frame(index);
                Happening::Frame(index)
            }
            None => {
                self.now = next_tick;
                self.run_tick();
                Happening::Tick
            }
        }
    }

    /// Runs for a time, and calls `watch` after each tick and each frame.
    pub fn run(&mut self, seconds: f64, mut watch: impl FnMut(&mut Self, Happening)) {
        let end = self.now.as_secs_f64() + seconds;
        while self.now.as_secs_f64() < end {
            let happening = self.advance();
            watch(self, happening);
        }
    }

    fn run_tick(&mut self) {
        let mut arrivals = Vec::new();
        for Participant { player, uplink, .. } in &mut self.participants {
            arrivals
                .extend(std::iter::from_fn(|| uplink.receive(self.now)).map(|it| (*player, it)));
        }
        let started = Instant::now();
        for (player, (arrival, packet)) in &arrivals {
            // A player who has left may still have packets on the way.
            self.server.handle_packet(*arrival, *player, packet).ok();
        }
        self.server.poll_tick(self.now);
        self.cost = started.elapsed();
        self.ticks += 1;

        while let Some((player, packet)) = self.server.poll_packet() {
            if let Some(receiver) = self.participants.iter_mut().rfind(|it| it.player == player) {
                receiver.downlink.send(&receiver.link_at(self.now), self.now, packet);
            }
        }
    }

    fn run_frame(&mut self, index: usize) {
        let own_time = self.participants[index].begin_frame(self.now);
        let Participant { client, controls, downlink, notices, desyncs, .. } =
            &mut self.participants[index];
        while let Some((_, packet)) = downlink.receive(self.now) {
            let outcome = client.handle_packet(own_time, &packet);
            *desyncs += u64::from(outcome.is_err_and(|error| error != PacketError::MissingBase));
        }
        let started = Instant::now();
        client.update(own_time, controls);
        self.cost = started.elapsed();
        notices.extend(std::iter::from_fn(|| client.poll_notice()));
        self.drawing = Some(index);
    }

    fn end_frame(&mut self) {
        let Some(participant) =
            self.drawing.take().and_then(|index| self.participants.get_mut(index))
        else {
            return;
        };
        let (link, [_, own_time]) = (&participant.link_at(self.now), participant.last_frame);
        let Participant { client, uplink, notices, frame_rate, next_frame, .. } = participant;
        notices.extend(std::iter::from_fn(|| client.poll_notice()));
        if let Some(packet) = client.poll_packet(own_time) {
            uplink.send(link, self.now, packet);
        }
        let unevenness = self.random.random_range(-FRAME_UNEVENNESS..=FRAME_UNEVENNESS);
        *next_frame +=
            Duration::from_secs_f64((1.0 + unevenness) / frame_rate.clamp(0.01, 10_000.0));
    }
}
