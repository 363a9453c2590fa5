//! A server, and a client 200 ms from it who strafes and shoots at a dummy.
//! The network is two queues and the clock is a counter: you bring both.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use fairshot::client::{Client, ClientSettings, Notice};
use fairshot::deathmatch::{Deathmatch, Killed};
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Vec3};
use fairshot::server::{Server, ServerSettings};
use fairshot::world::{Controls, Rules, Settings};

const ONE_WAY: Duration = Duration::from_millis(100);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut level = Level::builder();
    level.cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(100.0, 1.0, 100.0));
    level.spawn(Position::ORIGIN, Angle::ZERO).spawn(Position::new(0.0, 0.0, -20.0), Angle::ZERO);
    let mut rules = Rules::builder(Settings::default());
    Deathmatch::default().install(&mut rules);
    let (level, rules) = (Arc::new(level.build()?), rules.build()?);

    let mut server = Server::new(level.clone(), &rules, ServerSettings::default());
    let [player, dummy] = [(); 2].map(|()| server.join().expect("a free seat"));
    let mut client = Client::new(level, &rules, ClientSettings::default());
    let [mut up, mut down]: [VecDeque<(Duration, Vec<u8>)>; 2] = Default::default();

    let mut controls = Controls::default();
    controls.right = 1.0;
    for now in (0..600).map(|frame| Duration::from_millis(10) * frame) {
        // The server: packets in, ticks, packets out.
        while let Some((_, packet)) = up.pop_front_if(|(due, _)| *due <= now) {
            server.handle_packet(now, player, &packet)?;
        }
        while server.poll_tick(now) {
            while let Some((to, packet)) = server.poll_packet() {
                down.extend((to == player).then(|| (now + ONE_WAY, packet.to_vec())));
            }
        }

        // The client: packets in, one frame, packets out.
        while let Some((_, packet)) = down.pop_front_if(|(due, _)| *due <= now) {
            client.handle_packet(now, &packet)?;
        }
        client.update(now, &controls);
        let eye = |of| client.view().eye(client.view().viewpoint(of)?.id());
        if let Some((own, target)) = eye(player).zip(eye(dummy)) {
            controls.aim = Aim::along(target - own);
            client.fire(controls.aim);
        }
        up.extend(client.poll_packet(now).map(|packet| (now + ONE_WAY, packet.to_vec())));
        while let Some(notice) = client.poll_notice() {
            if matches!(notice, Notice::Reported(event) if event.get::<Killed>().is_some()) {
                println!("The server agrees on a kill, {now:?} in.");
                return Ok(());
            }
        }
    }
    Err("nobody died".into())
}
