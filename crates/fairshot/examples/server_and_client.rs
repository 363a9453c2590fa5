//! A server and two clients, 200 ms from it. One player strafes, and the other shoots at what is
//! on their screen. The network is two queues and the clock is a counter: you bring both.

use std::collections::VecDeque;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use fairshot::client::{Client, ClientSettings, Notice};
use fairshot::combat::Impact;
use fairshot::deathmatch::{Deathmatch, Killed};
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Vec3};
use fairshot::server::{Server, ServerSettings};
use fairshot::world::{Controls, PlayerId, Rules, Settings};

const ONE_WAY: Duration = Duration::from_millis(100);

fn main() -> Result<(), Box<dyn Error>> {
    let mut level = Level::builder();
    level.cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(100.0, 1.0, 100.0));
    level.spawn(Position::ORIGIN, Angle::ZERO).spawn(Position::new(0.0, 0.0, -20.0), Angle::ZERO);
    let level = Arc::new(level.build()?);
    let mut rules = Rules::builder(Settings::default());
    Deathmatch::default().install(&mut rules);
    let rules = rules.build()?;

    let mut server = Server::new(level.clone(), &rules, ServerSettings::default());
    let [shooter, runner] = [(); 2].map(|()| server.join().expect("a free seat"));
    let mut clients =
        [(); 2].map(|()| Client::new(level.clone(), &rules, ClientSettings::default()));
    let [mut up, mut down]: [VecDeque<(Duration, PlayerId, Vec<u8>)>; 2] = Default::default();
    let (mut seen, mut counted, mut kills) = (0, 0, 0);

    for now in (0..600).map(|frame| Duration::from_millis(10) * frame) {
        // The server: packets in, ticks, packets out.
        while let Some((_, player, packet)) = up.pop_front_if(|(due, ..)| *due <= now) {
            server.handle_packet(now, player, &packet)?;
        }
        while server.poll_tick(now) {
            for event in server.events() {
                counted += u32::from(event.get::<Impact>().is_some_and(|it| it.target.is_some()));
                kills += u32::from(event.get::<Killed>().is_some());
            }
            while let Some((player, packet)) = server.poll_packet() {
                down.push_back((now + ONE_WAY, player, packet.to_vec()));
            }
        }

        // Each client: packets in, one frame, packets out.
        while let Some((_, player, packet)) = down.pop_front_if(|(due, ..)| *due <= now) {
            clients[player.index()].handle_packet(now, &packet)?;
        }
        for (player, client) in [shooter, runner].into_iter().zip(&mut clients) {
            let mut controls = Controls::default();
            controls.right = if player == runner { 1.0 } else { 0.0 };
            controls.aim = aim_at(client, runner).unwrap_or_default();
            client.update(now, &controls);
            if player == shooter && (2..4).contains(&now.as_secs()) {
                client.fire(controls.aim);
            }
            if let Some(packet) = client.poll_packet(now) {
                up.push_back((now + ONE_WAY, player, packet.to_vec()));
            }
            while let Some(notice) = client.poll_notice() {
                seen += u32::from(matches!(notice, Notice::Sighted(_)));
            }
        }
    }
    println!("The shooter saw {seen} hits. The server counted {counted}, and {kills} kill.");
    assert!(kills == 1 && counted == seen);
    Ok(())
}

/// From the client's eye to another player's chest, both as they are drawn.
fn aim_at(client: &Client, target: PlayerId) -> Option<Aim> {
    let view = client.view();
    let eye = |player| view.eye(view.viewpoint(player)?.id());
    let own = client.player().filter(|own| *own != target)?;
    Some(Aim::along(eye(target)? - eye(own)? - Vec3::Y * 0.4))
}
