//! A host and its guests, each behind a link that a test can spoil.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use fairshot::client::ClientSettings;
use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::math::{Position, Vec3};
use fairshot::motion::Character;
use fairshot::world::{Controls, Entity, PlayerId, Rules, Settings, Transform};
use fairshot_transport::memory::{self, Door};
use fairshot_transport::{
    Connector, DropCause, Ending, Guest, GuestEvent, Host, HostEvent, HostSettings, Identity,
    LinkState, MAX_PAYLOAD, Role, Stage,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub const STEP: Duration = Duration::from_millis(8);

/// A deathmatch on a bare floor of this size, which is also its label.
pub fn stage(half_width: u16) -> Stage {
    stage_with(half_width, Settings::default())
}

pub fn stage_with(half_width: u16, settings: Settings) -> Stage {
    let mut level = Level::builder();
    level.cuboid(
        Position::new(0.0, -1.0, 0.0),
        Vec3::new(half_width.into(), 1.0, half_width.into()),
    );
    for place in 0..4 {
        level.spawn(Position::new(f64::from(place) * 4.0, 0.01, 0.0), Default::default());
    }
    let mut rules = Rules::builder(settings);
    Deathmatch::default().install(&mut rules);
    Stage::new(&half_width.to_string(), Arc::new(level.build().unwrap()), rules.build().unwrap())
}

/// What lies between a guest and its transport.
pub struct Path {
    pub inner: Box<dyn Connector>,
    /// Each way, and up to half as much again.
    pub delay: Duration,
    pub loss: f64,
    /// All that the guest has sent.
    pub sent: Vec<Vec<u8>>,
    up: Vec<(Duration, Vec<u8>)>,
    down: Vec<(Duration, Vec<u8>)>,
    now: Duration,
    random: Pcg32,
}

impl Path {
    fn carry(&mut self, payload: &[u8]) -> Option<(Duration, Vec<u8>)> {
        assert!(payload.len() <= MAX_PAYLOAD);
        let arrival = self.now + self.delay.mul_f64(self.random.random_range(1.0..1.5));
        (!self.random.random_bool(self.loss)).then(|| (arrival, payload.to_vec()))
    }
}

struct Through(Rc<RefCell<Path>>);

impl Connector for Through {
    fn poll(&mut self, now: Duration, payload: &mut Vec<u8>) -> bool {
        let path = &mut *self.0.borrow_mut();
        path.now = now;
        for (_, bytes) in path.up.extract_if(.., |(arrival, _)| *arrival <= now) {
            path.inner.send(&bytes);
        }
        while path.inner.poll(now, payload) {
            let carried = path.carry(payload);
            path.down.extend(carried);
        }
        let next = path.down.extract_if(.., |(arrival, _)| *arrival <= now).next();
        next.map(|(_, bytes)| *payload = bytes).is_some()
    }

    fn send(&mut self, payload: &[u8]) {
        let path = &mut *self.0.borrow_mut();
        path.sent.push(payload.to_vec());
        match path.carry(payload) {
            Some(_) if path.delay.is_zero() => path.inner.send(payload),
            carried => path.up.extend(carried),
        }
    }

    fn state(&self) -> LinkState {
        self.0.borrow().inner.state()
    }

    fn close(&mut self) {
        self.0.borrow_mut().inner.close();
    }
}

pub type Loader = fn(u16) -> Option<Stage>;

pub struct Visitor {
    pub guest: Guest,
    pub path: Rc<RefCell<Path>>,
    pub controls: Controls,
    pub events: Vec<GuestEvent>,
    pub is_suspended: bool,
    /// What it loads for a label, if it does.
    pub loads: Loader,
}

impl Visitor {
    pub fn spoil(&mut self, delay_ms: u64, loss: f64) {
        let path = &mut *self.path.borrow_mut();
        (path.delay, path.loss) = (Duration::from_millis(delay_ms), loss);
    }

    pub fn player(&self) -> PlayerId {
        self.guest.client().and_then(|client| client.player()).expect("it has a seat")
    }

    pub fn messages(&self) -> Vec<&[u8]> {
        let messages = self.events.iter().filter_map(|event| match event {
            GuestEvent::Message(message) => Some(message.as_slice()),
            _ => None,
        });
        messages.collect()
    }

    fn play_frame(&mut self, now: Duration) {
        self.guest.receive(now);
        while let Some(event) = self.guest.poll_event() {
            if let GuestEvent::Load(label) = &event
                && let Some(stage) = (self.loads)(label.parse().unwrap())
            {
                self.guest.load(stage.level, &stage.rules, ClientSettings::default());
            }
            self.events.push(event);
        }
        if let Some(client) = self.guest.client_mut() {
            client.update(now, &self.controls);
        }
        self.guest.flush(now);
    }
}

pub struct Party {
    pub host: Host,
    pub door: Door,
    pub visitors: Vec<Visitor>,
    pub events: Vec<HostEvent>,
    pub now: Duration,
}

impl Party {
    pub fn new() -> Self {
        Self::with(stage(500), HostSettings::default())
    }

    pub fn with(stage: Stage, settings: HostSettings) -> Self {
        let (listener, door) = memory::listen();
        let mut host = Host::new(stage, settings);
        host.listen(listener);
        Self {
            host,
            door,
            visitors: Vec::new(),
            events: Vec::new(),
            now: Duration::from_secs(1000),
        }
    }

    /// With users 1 and 2 playing, as visitors 0 and 1.
    pub fn of_two() -> Self {
        let mut party = Self::new();
        party.join(1);
        party.join(2);
        party.run(1.0);
        party.events.clear();
        party
    }

    pub fn join(&mut self, user: u64) -> &mut Visitor {
        self.join_by(self.door.connect(who(user)), Role::Player)
    }

    pub fn join_by(&mut self, connector: impl Connector + 'static, role: Role) -> &mut Visitor {
        let (delay, loss, sent, up, down) = Default::default();
        let (inner, random) =
            (Box::new(connector), Pcg32::seed_from_u64(self.visitors.len() as u64));
        let path = Path { inner, delay, loss, sent, up, down, now: self.now, random };
        let path = Rc::new(RefCell::new(path));
        self.visitors.push(Visitor {
            guest: Guest::new(Box::new(Through(path.clone())), role),
            path,
            controls: Controls::default(),
            events: Vec::new(),
            is_suspended: false,
            loads: |label| Some(stage(label)),
        });
        self.visitors.last_mut().unwrap()
    }

    pub fn step(&mut self) {
        self.now += STEP;
        while self.host.update(self.now) {}
        self.events.extend(std::iter::from_fn(|| self.host.poll_event()));
        for visitor in self.visitors.iter_mut().filter(|visitor| !visitor.is_suspended) {
            visitor.play_frame(self.now);
        }
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / STEP.as_secs_f64()).ceil() as u32).for_each(|_| self.step());
    }

    pub fn ending(&self, visitor: usize) -> Option<Ending> {
        self.visitors[visitor].guest.ending()
    }

    pub fn drops(&self, cause: DropCause) -> u64 {
        self.host.counts().drops(cause)
    }

    pub fn characters(&self) -> usize {
        self.host.server().state().with::<Character>().count()
    }

    pub fn character(&self, player: PlayerId) -> Entity<'_> {
        self.host.server().state().viewpoint(player).expect("the player has a character")
    }

    pub fn place(&self, player: PlayerId) -> Position {
        self.character(player).get::<Transform>().unwrap().position
    }

    /// Whether the server moves a visitor's character when it walks for a second.
    pub fn has_control(&mut self, visitor: usize) -> bool {
        let player = self.visitors[visitor].player();
        let start = self.place(player);
        self.visitors[visitor].controls.forward = 1.0;
        self.run(1.0);
        self.visitors[visitor].controls.forward = 0.0;
        self.run(0.5);
        (self.place(player) - start).length() > 2.0
    }

    /// Runs `trouble` on every step for two seconds, and checks that visitor 0 felt none of it.
    pub fn is_unmoved_by(&mut self, mut trouble: impl FnMut(&mut Self)) {
        let player = self.visitors[0].player();
        let felt = |party: &Self| {
            let (counts, late) =
                (party.visitors[0].guest.counts(), party.host.server().stats(player));
            let corrections = [fairshot::client::Tier::Small, fairshot::client::Tier::Medium];
            (
                late.unwrap().late_inputs,
                counts.desyncs,
                corrections.map(|it| counts.corrections(it)),
            )
        };
        let (before, start) = (felt(self), self.place(player));
        self.visitors[0].controls.forward = 1.0;
        for _ in 0..250 {
            trouble(self);
            self.step();
        }
        assert_eq!((felt(self), self.ending(0)), (before, None));
        assert!((self.place(player) - start).length() > 5.0);
    }
}

pub fn who(user: u64) -> Identity {
    Identity::new(user, &format!("user {user}"))
}
