//! Damaged packets, fed straight to a server and a client.

use std::sync::Arc;
use std::time::Duration;

use fairshot::PacketError;
use fairshot::client::Client;
use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::math::Aim;
use fairshot::server::Server;
use fairshot::world::{Controls, Rules, Settings};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

fn damaged(packet: &[u8], random: &mut Pcg32) -> Vec<u8> {
    let mut copy = packet.to_vec();
    let at = random.random_range(0..copy.len());
    match random.random_range(0..4) {
        0 => copy.truncate(at),
        1 => copy[at..].iter_mut().take(6).for_each(|byte| *byte = random.random()),
        2 => copy[at..].iter_mut().take(5).for_each(|byte| *byte = [0, 0xff][at % 2]),
        _ => copy[at] ^= 1 << random.random_range(0..8),
    }
    copy
}

#[test]
fn damaged_packets_never_panic_either_side() {
    let level = Arc::new(Level::arena());
    let mut rules = Rules::builder(Settings::default());
    Deathmatch::default().install(&mut rules);
    let rules = rules.build().unwrap();
    let weapons: Vec<_> = rules.settings().weapons.iter().map(|(id, _)| id).collect();
    let (mut refused, mut shots) = (0, 0);

    for seed in 0..40 {
        let random = &mut Pcg32::seed_from_u64(seed);
        let mut server = Server::new(level.clone(), &rules, Default::default());
        let mut client = Client::new(level.clone(), &rules, Default::default());
        let player = server.join().unwrap();
        for frame in 0..400 {
            let now = Duration::from_millis(11 * frame);
            let noise = if frame < 100 { 0 } else { 8 };
            let mut controls = Controls::default();
            (controls.forward, controls.aim) = (1.0, Aim::from_radians(0.03 * frame as f32, 0.1));
            client.update(now, &controls);
            client.switch_weapon(weapons[seed as usize % weapons.len()]);
            shots += usize::from(client.fire(controls.aim).is_some());
            if let Some(packet) = client.poll_packet(now) {
                for _ in 0..noise * (seed % 2) {
                    refused += usize::from(
                        server.handle_packet(now, player, &damaged(packet, random)).is_err(),
                    );
                }
                server.handle_packet(now, player, packet).unwrap();
            }
            while server.poll_tick(now) {
                let Some((_, packet)) = server.poll_packet() else { continue };
                for _ in 0..noise * (1 - seed % 2) {
                    refused +=
                        usize::from(client.handle_packet(now, &damaged(packet, random)).is_err());
                }
                client.handle_packet(now, packet).ok();
            }
        }
    }
    assert!(refused > 10_000 && shots > 100, "{refused} refused, {shots} shots");
}

#[test]
fn packet_of_another_version_or_from_an_empty_seat_is_named_as_such() {
    let (level, rules) =
        (Arc::new(Level::arena()), Rules::builder(Settings::default()).build().unwrap());
    let mut server = Server::new(level.clone(), &rules, Default::default());
    let mut client = Client::new(level, &rules, Default::default());
    let player = server.join().unwrap();
    let hello = client.poll_packet(Duration::ZERO).unwrap().to_vec();
    let newer = [&[hello[0] + 1], &hello[1..]].concat();
    assert_eq!(server.handle_packet(Duration::ZERO, player, &newer), Err(PacketError::Version));
    server.leave(player);
    assert_eq!(
        server.handle_packet(Duration::ZERO, player, &hello),
        Err(PacketError::UnknownPlayer)
    );
}

#[test]
fn client_has_control_again_a_few_seconds_after_the_server_stalls_for_a_minute() {
    let (level, mut rules) = (Arc::new(Level::arena()), Rules::builder(Settings::default()));
    Deathmatch::default().install(&mut rules);
    let rules = rules.build().unwrap();
    let mut server = Server::new(level.clone(), &rules, Default::default());
    let mut client = Client::new(level, &rules, Default::default());
    let player = server.join().unwrap();
    let mut controls = Controls::default();
    for frame in 0..6700 {
        let now = Duration::from_millis(10 * frame);
        controls.aim = Aim::from_radians(if frame < 6690 { 0.0 } else { 1.0 }, 0.0);
        client.update(now, &controls);
        let Some(packet) = client.poll_packet(now).filter(|_| !(200..6200).contains(&frame)) else {
            continue;
        };
        server.handle_packet(now, player, packet).unwrap();
        while server.poll_tick(now) {
            server.poll_packet().map(|(_, packet)| client.handle_packet(now, packet));
        }
    }
    assert_eq!(server.state().viewpoint(player).unwrap().get(), Some(controls));
}
