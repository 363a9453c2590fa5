//! The library's packets, a frame apart: inputs into a server, and snapshots into a client.
#![no_main]

use fairshot::client::Client;
use fairshot::server::Server;
use fairshot::world::{Controls, PlayerId};
use fairshot_fuzz::{FRAME, VENUE, join, plant, split};

const TO_SERVER: u8 = 0;
const TO_CLIENT: u8 = 1;

libfuzzer_sys::fuzz_target!(init: plant(seeds), |input: &[u8]| match input.split_first() {
    Some((&TO_SERVER, packets)) => feed_server(packets),
    Some((&TO_CLIENT, packets)) => feed_client(packets),
    _ => {}
});

/// With a bystander, who is sent whatever the player brings about.
fn server() -> (Server, PlayerId) {
    let mut server = Server::new(VENUE.level.clone(), &VENUE.rules, VENUE.server.clone());
    let player = server.join().unwrap();
    server.join().unwrap();
    (server, player)
}

fn client() -> Client {
    Client::new(VENUE.level.clone(), &VENUE.rules, VENUE.client.clone())
}

fn feed_server(packets: &[u8]) {
    let (mut server, player) = server();
    for (now, packet) in split(packets) {
        server.handle_packet(now, player, packet).ok();
        while server.poll_tick(now) {
            while let Some((_, packet)) = server.poll_packet() {
                assert!(packet.len() <= fairshot::MAX_PAYLOAD);
            }
        }
    }
}

fn feed_client(packets: &[u8]) {
    let mut client = client();
    for (now, packet) in split(packets) {
        client.handle_packet(now, packet).ok();
        play(&mut client, now, 0);
        assert!(client.poll_packet(now).is_none_or(|it| it.len() <= fairshot::MAX_PAYLOAD));
    }
}

fn play(client: &mut Client, now: std::time::Duration, weapon: usize) {
    let mut controls = Controls::default();
    controls.forward = 1.0;
    client.update(now, &controls);
    let (weapon, _) = VENUE.rules.settings().weapons.iter().nth(weapon).unwrap();
    if client.weapon() != Some(weapon) {
        client.switch_weapon(weapon);
    }
    client.fire(controls.aim);
}

/// Honest matches, short and long, with each weapon.
fn seeds() -> Vec<(u8, Vec<u8>)> {
    let record = |(weapon, frames): (usize, u32)| {
        let ((mut server, player), mut client) = (server(), client());
        let (mut up, mut down) = (vec![vec![]], vec![]);
        for now in (1..=frames).map(|frame| FRAME * frame) {
            server.handle_packet(now, player, up.last().unwrap()).ok();
            let mut snapshot = Vec::new();
            while server.poll_tick(now) {
                while let Some((receiver, packet)) = server.poll_packet() {
                    snapshot.extend(packet.iter().filter(|_| receiver == player));
                }
            }
            client.handle_packet(now, &snapshot).ok();
            play(&mut client, now, weapon);
            up.push(client.poll_packet(now).unwrap_or_default().to_vec());
            down.push(snapshot);
        }
        assert!(client.player().is_some());
        [(TO_SERVER, join(&up)), (TO_CLIENT, join(&down))]
    };
    [(0, 6), (0, 24), (1, 64), (3, 64), (4, 64), (5, 64)].into_iter().flat_map(record).collect()
}
