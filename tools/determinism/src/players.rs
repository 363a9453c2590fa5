//! Real clients behind lossy links, played by dice and by what they draw.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use fairshot::PacketError;
use fairshot::client::{Client, ClientSettings};
use fairshot::level::Level;
use fairshot::math::{Aim, Vec3};
use fairshot::server::Server;
use fairshot::world::{Controls, PlayerId, Rules, Transform};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::game::Trick;

type Packets = VecDeque<(Duration, Vec<u8>)>;

pub struct Player {
    id: PlayerId,
    client: Client,
    controls: Controls,
    /// Which of the things that it draws it looks at.
    interest: u32,
    random: Pcg32,
    delay: Duration,
    up: Packets,
    down: Packets,
}

impl Player {
    pub fn new(id: PlayerId, level: &Arc<Level>, rules: &Arc<Rules>) -> Self {
        let mut settings = ClientSettings::default();
        // Predicting everything in each would take most of the time, and test nothing more.
        settings.prediction_radius = if id.index() == 0 { 10.0 } else { 0.0 };
        Self {
            id,
            client: Client::new(level.clone(), rules, settings),
            controls: Controls::default(),
            interest: 0,
            random: Pcg32::seed_from_u64(id.index() as u64),
            delay: Duration::from_millis(10 + 7 * id.index() as u64),
            up: Packets::new(),
            down: Packets::new(),
        }
    }

    pub fn receive(&mut self, now: Duration, packet: &[u8]) {
        if !self.one_in(20) {
            self.down.push_back((now + self.delay, packet.to_vec()));
        }
    }

    pub fn play(&mut self, now: Duration, server: &mut Server) {
        while let Some((_, packet)) = self.down.pop_front_if(|(due, _)| *due <= now) {
            let outcome = self.client.handle_packet(now, &packet);
            assert!(matches!(outcome, Ok(()) | Err(PacketError::MissingBase)), "{outcome:?}");
        }
        self.client.update(now, &self.controls);
        self.steer();
        self.attack();
        while self.client.poll_notice().is_some() {}

        let packet = self.client.poll_packet(now).map(<[u8]>::to_vec).filter(|_| !self.one_in(20));
        self.up.extend(packet.map(|packet| (now + self.delay, packet)));
        while let Some((due, packet)) = self.up.pop_front_if(|(due, _)| *due <= now) {
            server.handle_packet(due, self.id, &packet).expect("the packet is honest");
        }
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.random_range(0..count) == 0
    }

    fn steer(&mut self) {
        if self.one_in(40) {
            self.interest = self.random.random();
            self.controls.forward = if self.one_in(5) { -1.0 } else { 1.0 };
            self.controls.right = self.random.random_range(-1_i8..=1).into();
            (self.controls.jump, self.controls.crouch) = (self.one_in(6), self.one_in(6));
            (self.controls.sprint, self.controls.interact) = (self.one_in(3), self.one_in(8));
        }
        let view = self.client.view();
        let count = view.with::<Transform>().count().max(1) as u32;
        let place = view
            .with::<Transform>()
            .nth((self.interest % count) as usize)
            .and_then(|it| view.pose(it.id()));
        let eye = view.viewpoint(self.id).and_then(|me| view.eye(me.id()));
        if let Some((place, eye)) = place.zip(eye) {
            self.controls.aim = Aim::along(place.position + Vec3::Y * 0.5 - eye);
        }
    }

    fn attack(&mut self) {
        let (aim, rules) = (self.controls.aim, self.client.view().rules().clone());
        if self.one_in(150) {
            let weapon =
                rules.settings().weapons.iter().nth(self.random.random_range(0..7_u32) as usize);
            weapon.map(|(id, _)| self.client.switch_weapon(id));
        } else if self.one_in(150) {
            self.client.send_aimed(&Trick { number: self.random.random_range(0..4) }, aim);
        } else if self.one_in(30) {
            self.client.draw_weapon();
        } else if self.one_in(12) {
            self.client.fire(aim);
        }
    }
}
