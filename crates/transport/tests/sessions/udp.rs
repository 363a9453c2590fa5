//! A real listener on loopback, with a relay in front that keeps all that it passes on.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, SystemTime};

use fairshot_transport::udp::{Access, Key, Token, TokenError, UdpConnector, UdpListener};
use fairshot_transport::{DropCause, Ending, HostEvent, Identity, MAX_MESSAGE, Role, UserId};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::party::{Party, who};

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

fn drain(socket: &UdpSocket) -> Vec<(Vec<u8>, SocketAddr)> {
    let mut buffer = [0; 2048];
    let mut next = || {
        socket.recv_from(&mut buffer).ok().map(|(length, from)| (buffer[..length].to_vec(), from))
    };
    std::iter::from_fn(&mut next).collect()
}

/// A match with user 1 playing in memory, beside a UDP listener whose public address is the relay's.
struct Site {
    party: Party,
    key: Key,
    server: SocketAddr,
    relay: UdpSocket,
    client: Option<SocketAddr>,
    /// Which datagrams towards the client are lost, by their place in `down`.
    loses: fn(usize) -> bool,
    up: Vec<Vec<u8>>,
    down: Vec<Vec<u8>>,
}

impl Site {
    fn new() -> Self {
        let (key, relay, mut party) = (Key::generate(), socket(), Party::new());
        let access = Access::Tokens(key.clone(), vec![relay.local_addr().unwrap()]);
        let listener = UdpListener::bind("127.0.0.1:0".parse().unwrap(), access).unwrap();
        let server = listener.address().unwrap();
        party.host.listen(listener);
        party.join(1);
        party.run(1.0);
        party.events.clear();
        Self { party, key, server, relay, client: None, loses: |_| false, up: vec![], down: vec![] }
    }

    /// With user 2 playing over UDP, as visitor 1.
    fn with_player() -> Self {
        let mut site = Self::new();
        site.join(site.token(2));
        site.run(1.0);
        assert_eq!(site.party.events, [HostEvent::Seated(who(2), site.party.visitors[1].player())]);
        site.party.events.clear();
        site
    }

    fn address(&self) -> SocketAddr {
        self.relay.local_addr().unwrap()
    }

    fn token(&self, user: u64) -> Token {
        Token::issue(&self.key, &who(user), self.address(), SystemTime::now()).unwrap()
    }

    fn join(&mut self, token: Token) {
        self.party.join_by(UdpConnector::new(token).unwrap(), Role::Player);
    }

    fn run(&mut self, seconds: f64) {
        let end = self.party.now + Duration::from_secs_f64(seconds);
        while self.party.now < end {
            self.party.step();
            for (datagram, from) in drain(&self.relay) {
                if from != self.server {
                    self.client = Some(from);
                    self.relay.send_to(&datagram, self.server).unwrap();
                    self.up.push(datagram);
                    continue;
                }
                if !(self.loses)(self.down.len()) {
                    self.relay.send_to(&datagram, self.client.unwrap()).ok();
                }
                self.down.push(datagram);
            }
        }
    }
}

#[test]
fn player_with_a_token_plays_beside_one_on_another_transport_and_nothing_is_in_the_clear() {
    let mut site = Site::with_player();
    let secret = b"the flag is in the cellar. ".repeat(MAX_MESSAGE / 27);
    site.party.host.send(UserId(2), &secret).unwrap();
    site.party.visitors[1].guest.send(&secret).unwrap();
    site.party.visitors[1].controls.forward = 1.0;
    let start = site.party.place(site.party.visitors[1].player());
    site.run(1.0);

    assert!((site.party.place(site.party.visitors[1].player()) - start).length() > 2.0);
    assert!(site.party.visitors[1].messages() == [&secret]);
    for datagram in site.up.iter().chain(&site.down) {
        let has = |text: &[u8]| datagram.windows(text.len()).any(|window| window == text);
        assert!(!has(b"cellar") && !has(b"user 2"));
    }
}

#[test]
fn largest_payload_makes_a_datagram_of_1200_bytes_with_the_headers_of_udp_and_ipv4() {
    let mut site = Site::with_player();
    site.party.visitors[1].path.borrow_mut().inner.send(&[9; fairshot_transport::MAX_PAYLOAD]);
    site.run(0.1);
    let largest = site.up.iter().max_by_key(|datagram| datagram.len()).unwrap();
    // The sequence grows to four bytes, which last for two years.
    let growth = 4 - usize::from(largest[0] >> 4);
    assert_eq!(largest.len() + growth + 8 + 20, 1200);
}

#[test]
fn handshake_survives_the_loss_of_any_of_its_answers() {
    let losses: [fn(usize) -> bool; 4] =
        [|it| it == 0, |it| it == 1, |it| it == 2, |it| it % 2 == 0];
    for loses in losses {
        let mut site = Site { loses, ..Site::new() };
        site.join(site.token(2));
        site.run(3.0);
        assert!(site.party.visitors[1].guest.client().is_some());
    }
}

#[test]
fn token_that_is_not_this_servers_gets_no_answer_and_is_counted() {
    type Issuer = fn(&Site) -> Result<Token, TokenError>;
    let cases: [(Issuer, _); 4] = [
        (
            |it| Token::issue(&Key::generate(), &who(2), it.address(), SystemTime::now()),
            DropCause::InvalidToken,
        ),
        (|it| Token::open(&who(2), it.address()), DropCause::InvalidToken),
        (
            |it| {
                Token::issue(
                    &it.key,
                    &who(2),
                    it.address(),
                    SystemTime::now() - Duration::from_secs(30),
                )
            },
            DropCause::InvalidToken,
        ),
        (
            |it| Token::issue(&it.key, &who(2), it.address(), SystemTime::now() - Token::LIFETIME),
            DropCause::ExpiredToken,
        ),
    ];
    for (token, cause) in cases {
        let mut site = Site::new();
        site.join(token(&site).unwrap());
        site.run(5.5);
        assert_eq!(site.party.ending(1), Some(Ending::NoAnswer));
        assert!(
            site.down.is_empty() && site.party.drops(cause) == site.up.len() as u64,
            "{cause:?}"
        );
    }

    let mut site = Site::new();
    site.join(Token::issue(&site.key, &who(2), site.server, SystemTime::now()).unwrap());
    site.run(1.0);
    assert!(site.party.events.is_empty() && site.party.drops(DropCause::InvalidToken) > 0);
}

#[test]
fn token_expires_while_the_server_runs() {
    let mut site = Site::new();
    let token = site.token(2);
    site.party.now += Token::LIFETIME + Duration::from_secs(2);
    site.join(token);
    site.run(1.0);
    assert!(site.down.is_empty() && site.party.drops(DropCause::ExpiredToken) > 0);
}

#[test]
fn token_works_once_even_from_the_same_address() {
    let mut site = Site::new();
    let token = site.token(2);
    site.join(token.clone());
    site.run(1.0);
    let thief = socket();
    thief.send_to(&site.up[0], site.server).unwrap();
    site.run(0.1);
    assert_eq!((site.party.drops(DropCause::ReusedToken), drain(&thief).len()), (1, 0));

    site.party.visitors[1].guest.leave();
    site.run(0.5);
    site.down.clear();
    site.join(token);
    site.run(1.0);
    assert!(site.down.is_empty() && site.party.drops(DropCause::ReusedToken) > 1);
}

#[test]
fn t5_player_with_a_fresh_token_takes_over_while_the_old_connection_is_still_up() {
    let mut party = Party::new();
    let listener = UdpListener::bind("127.0.0.1:0".parse().unwrap(), Access::Open).unwrap();
    let server = listener.address().unwrap();
    party.host.listen(listener);
    for _ in 0..2 {
        party.join_by(
            UdpConnector::new(Token::open(&who(1), server).unwrap()).unwrap(),
            Role::Player,
        );
        party.run(1.0);
    }
    assert_eq!((party.ending(0), party.characters()), (Some(Ending::Replaced), 1));
    assert!(party.has_control(1));
}

#[test]
fn replayed_and_altered_datagrams_are_dropped_and_do_not_keep_a_session_alive() {
    let mut site = Site::with_player();
    site.party.visitors[1].is_suspended = true;
    site.run(0.1);
    let (recorded, received) = (site.up.clone(), site.party.host.counts().bytes_received);
    let own = site.party.visitors[0].guest.counts().bytes_sent;
    let mut altered = recorded.last().unwrap().clone();
    altered[1] += 1;
    for datagram in recorded.iter().chain([&altered]) {
        site.relay.send_to(datagram, site.server).unwrap();
    }
    site.run(0.001);
    assert_eq!(site.party.drops(DropCause::Repeated), recorded.len() as u64);
    assert_eq!(site.party.drops(DropCause::Unauthenticated), 1);
    let others = site.party.host.counts().bytes_received - received;
    assert!(others <= own, "none was taken as a payload");

    for datagram in recorded.iter().cycle().take(60) {
        site.relay.send_to(datagram, site.server).unwrap();
        site.run(0.1);
    }
    assert_eq!(site.party.events, [HostEvent::Lost(who(2), Ending::TimedOut)]);
}

/// From a stranger, and from the address of a player, which takes a datagram further.
#[test]
fn datagrams_of_every_first_byte_and_many_lengths_are_counted_and_never_answered() {
    let (mut site, stranger, mut random) = (Site::with_player(), socket(), Pcg32::seed_from_u64(1));
    let lengths = (0..=34).chain([326, 1077, 1078, 1079, 1200, 1201, 5000]);
    let mut sent = 0;
    for first in 0..=255 {
        for (length, fill) in
            lengths.clone().flat_map(|length| [(length, 0xff), (length, random.random())])
        {
            let mut datagram = vec![fill; length];
            datagram.iter_mut().take(1).for_each(|byte| *byte = first);
            stranger.send_to(&datagram, site.server).unwrap();
            site.relay.send_to(&datagram, site.server).unwrap();
            sent += 2;
            if sent % 32 == 0 {
                site.party.host.update(site.party.now);
            }
        }
        site.run(0.001);
    }
    let dropped: u64 = DropCause::NAMED.iter().map(|(cause, _)| site.party.drops(*cause)).sum();
    assert_eq!((dropped, site.party.drops(DropCause::Oversized)), (sent, 256 * 8));
    assert!(drain(&stranger).is_empty() && site.party.events.is_empty());
}

#[test]
fn client_ignores_datagrams_of_every_first_byte() {
    let mut site = Site::with_player();
    for first in 0..=255 {
        for length in 0..40 {
            let datagram = Vec::from_iter([first].into_iter().chain([0xff; 40]).take(length));
            site.relay.send_to(&datagram, site.client.unwrap()).unwrap();
        }
        site.run(0.001);
    }
    assert_eq!((site.party.ending(1), site.party.visitors[1].guest.counts().desyncs), (None, 0));
}

#[test]
fn flood_of_one_good_request_draws_few_and_smaller_answers_and_is_not_felt_by_a_player() {
    let mut site = Site { loses: |_| true, ..Site::new() };
    site.join(site.token(2));
    site.run(0.001);
    site.party.visitors.pop();
    let Site { party, relay, server, up, .. } = &mut site;
    party.is_unmoved_by(|_| (0..20).for_each(|_| _ = relay.send_to(&up[0], *server).unwrap()));

    let answers = drain(relay);
    assert!((1..=30).contains(&answers.len()), "{}", answers.len());
    assert!(answers.iter().all(|(answer, _)| answer.len() < up[0].len() / 3));
    assert!(party.drops(DropCause::TooFrequent) > 4950);
}

#[test]
fn keys_and_tokens_survive_a_text_file_and_nothing_else_passes_for_one() {
    let site = Site::new();
    let saved = |text: String| format!("\u{feff}{text}\r\n");
    assert_eq!(saved(site.key.reveal()).parse::<Key>().unwrap().reveal(), site.key.reveal());
    let token = site.token(2).reveal();
    assert_eq!(saved(token.clone()).parse::<Token>().unwrap().reveal(), token);

    for text in ["", "hunter2", &token, &format!("{}=", "A".repeat(43))] {
        assert_eq!(text.parse::<Key>().unwrap_err(), TokenError::NotAKey);
    }
    assert!((0..token.len()).all(|length| token[..length].parse::<Token>().is_err()));
    let named =
        |length| Token::open(&Identity::new(u64::MAX, &"x".repeat(length)), site.server).err();
    assert_eq!(
        [named(64), named(65), named(999)],
        [None, Some(TokenError::LongName), Some(TokenError::LongName)]
    );
    assert_eq!(format!("{:?}", site.key), "Key(..)");
}
