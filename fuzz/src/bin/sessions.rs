//! A session's payloads and UDP's datagrams, each both ways, and tokens. Sockets stay on loopback.
#![no_main]

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use fairshot_fuzz::{FRAME, VENUE, join, plant, split};
use fairshot_transport::udp::{Access, Key, Token, UdpConnector, UdpListener};
use fairshot_transport::{
    Arrival, Connector, Guest, GuestEvent, Host, HostEvent, HostSettings, Identity, LinkState,
    Listener, Role, Stage, memory,
};

const TO_HOST: u8 = 0;
const TO_GUEST: u8 = 1;
const DATAGRAMS: u8 = 2;
const TOKEN: u8 = 3;

libfuzzer_sys::fuzz_target!(init: plant(seeds), |input: &[u8]| match input.split_first() {
    Some((&TO_HOST, payloads)) => feed_host(payloads),
    Some((&TO_GUEST, payloads)) => feed_guest(payloads),
    Some((&DATAGRAMS, datagrams)) => feed_sockets(datagrams),
    Some((&TOKEN, bytes)) => read_token(bytes),
    _ => {}
});

fn user() -> Identity {
    Identity::new(1, "ranger")
}

fn host(listener: impl Listener + 'static) -> Host {
    let mut settings = HostSettings::default();
    (settings.spectators, settings.timeout, settings.seat_hold) = (1, FRAME * 32, FRAME * 8);
    let mut host =
        Host::new(Stage::new("yard", VENUE.level.clone(), VENUE.rules.clone()), settings);
    host.listen(listener);
    host
}

/// It echoes messages, and an empty one changes the level.
fn run_host(host: &mut Host, now: Duration) {
    while host.update(now) {}
    while let Some(event) = host.poll_event() {
        match event {
            HostEvent::Message(_, message) if message.is_empty() => {
                host.change_level(Stage::new("again", VENUE.level.clone(), VENUE.rules.clone()));
            }
            HostEvent::Message(user, message) => _ = host.send(user, &message),
            _ => {}
        }
    }
}

fn run_guest(guest: &mut Guest<impl Connector>, now: Duration) {
    guest.receive(now);
    while let Some(event) = guest.poll_event() {
        if let GuestEvent::Load(_) = event {
            guest.load(VENUE.level.clone(), &VENUE.rules, VENUE.client.clone());
        }
    }
    if let Some(client) = guest.client_mut() {
        client.update(now, &Default::default());
    }
    guest.flush(now);
}

/// A payload of one byte 0xff stands for reconnecting.
fn feed_host(payloads: &[u8]) {
    let (listener, door) = memory::listen();
    let (mut host, mut connector) = (host(listener), door.connect(user()));
    for (now, payload) in split(payloads) {
        match payload {
            [0xff] => connector = door.connect(user()),
            _ => connector.send(payload),
        }
        run_host(&mut host, now);
        assert!(host.members().count() <= 1);
    }
}

fn feed_guest(payloads: &[u8]) {
    let (mut listener, door) = memory::listen();
    let mut guest = Guest::new(door.connect(user()), Role::Player);
    let Some(Arrival::Connected(peer, _)) = listener.poll(FRAME, &mut Vec::new()) else { panic!() };
    for (now, payload) in split(payloads) {
        listener.send(peer, payload);
        run_guest(&mut guest, now);
    }
}

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

/// A listener and a connector that talk through a socket of ours.
struct Pair {
    listener: UdpListener,
    connector: UdpConnector,
    between: UdpSocket,
    server: SocketAddr,
    client: SocketAddr,
    handshake: Vec<Vec<u8>>,
}

impl Pair {
    fn connect() -> Self {
        let listener = UdpListener::bind("127.0.0.1:0".parse().unwrap(), Access::Open).unwrap();
        let (between, server) = (socket(), listener.address().unwrap());
        let token = Token::open(&user(), between.local_addr().unwrap()).unwrap();
        let connector = UdpConnector::new(token).unwrap();
        let mut pair =
            Self { listener, connector, between, server, client: server, handshake: vec![] };
        let mut buffer = [0; 2048];
        while pair.connector.state() == LinkState::Connecting {
            pair.poll(Duration::ZERO);
            if let Ok((length, from)) = pair.between.recv_from(&mut buffer) {
                pair.client = if from == server { pair.client } else { from };
                let to = if from == server { pair.client } else { server };
                pair.between.send_to(&buffer[..length], to).unwrap();
                pair.handshake.push(buffer[..length].to_vec());
            }
        }
        pair
    }

    /// Whether either end took anything for a payload or for a farewell.
    fn poll(&mut self, now: Duration) -> bool {
        let arrivals = std::iter::from_fn(|| self.listener.poll(now, &mut Vec::new()));
        let taken =
            arrivals.filter(|it| matches!(it, Arrival::Payload(_) | Arrival::Disconnected(_)));
        (taken.count() > 0) | self.connector.poll(now, &mut Vec::new())
    }
}

/// Each goes to both ends from the address that they trust, and to the server from a stranger.
fn feed_sockets(datagrams: &[u8]) {
    let (mut pair, stranger) = (Pair::connect(), socket());
    for (now, datagram) in split(datagrams).take(16) {
        pair.between.send_to(datagram, pair.server).unwrap();
        pair.between.send_to(datagram, pair.client).unwrap();
        stranger.send_to(datagram, pair.server).unwrap();
        assert!(!pair.poll(now), "a forgery was believed");
        let replies = std::iter::from_fn(|| stranger.recv(&mut [0; 2048]).ok());
        assert!(replies.sum::<usize>() <= datagram.len(), "the reply was larger");
    }
    assert_eq!(pair.connector.state(), LinkState::Connected);
}

/// It is only read. Connecting would send to whatever address it holds.
fn read_token(bytes: &[u8]) {
    for text in [BASE64_STANDARD.encode(bytes), String::from_utf8_lossy(bytes).into_owned()] {
        text.parse::<Key>().ok();
        if let Ok(token) = text.parse::<Token>() {
            assert_eq!(token.reveal().parse::<Token>().unwrap().server(), token.server());
        }
    }
}

/// Keeps all that passes, each way.
struct Tap<'a, C>(C, &'a mut [Vec<Vec<u8>>; 2]);

impl<C: Connector> Connector for Tap<'_, C> {
    fn poll(&mut self, now: Duration, payload: &mut Vec<u8>) -> bool {
        let has_come = self.0.poll(now, payload);
        self.1[usize::from(TO_GUEST)].extend(has_come.then(|| payload.clone()));
        has_come
    }

    fn send(&mut self, payload: &[u8]) {
        self.1[usize::from(TO_HOST)].push(payload.to_vec());
        self.0.send(payload);
    }

    fn state(&self) -> LinkState {
        self.0.state()
    }

    fn close(&mut self) {
        self.0.close();
    }
}

fn seeds() -> Vec<(u8, Vec<u8>)> {
    let record = |(role, message): (Role, &[u8])| {
        let ((listener, door), mut tapes) = (memory::listen(), Default::default());
        let (mut host, mut guest) =
            (host(listener), Guest::new(Tap(door.connect(user()), &mut tapes), role));
        for frame in 1..20 {
            run_host(&mut host, FRAME * frame);
            run_guest(&mut guest, FRAME * frame);
            if frame == 8 {
                guest.send(message).unwrap();
            }
        }
        assert!(guest.client().is_some());
        guest.leave();
        drop(guest);
        [TO_HOST, TO_GUEST].map(|way| (way, join(&tapes[usize::from(way)])))
    };
    let sessions = [(Role::Player, &[7; 1500][..]), (Role::Player, &[]), (Role::Spectator, b"gg")];
    let token = Token::open(&user(), "127.0.0.1:7777".parse().unwrap()).unwrap();
    let token = (TOKEN, BASE64_STANDARD.decode(token.reveal()).unwrap());
    let handshake = (DATAGRAMS, join(&Pair::connect().handshake));
    sessions.into_iter().flat_map(record).chain([token, handshake]).collect()
}
