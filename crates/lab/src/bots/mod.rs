//! Players that know only what their own client draws, and the level.

mod eyes;
mod hands;
mod legs;
mod trigger;

use std::sync::Arc;
use std::sync::OnceLock;

use eyes::{Eyes, Me};
use fairshot::client::Client;
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Vec3};
use fairshot::weapons::WeaponId;
use fairshot::world::{Controls, Tick};
use hands::{Hands, Skill};
use legs::Legs;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use trigger::Trigger;

use crate::navigation::Navigation;

/// What a bot does with itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Behaviour {
    /// Hunts the nearest enemy, and strafes while it shoots.
    Fight,
    /// Presses to the centre, changing its mind. It shoots too, if it is armed.
    Crowd,
    /// Stands still, and shoots through a scope.
    Snipe,
    /// Runs to and fro near where it started, unarmed.
    Flee,
}

/// What all bots know of the level.
pub(crate) struct Ground {
    pub level: Arc<Level>,
    pub centre: Position,
    navigation: OnceLock<Navigation>,
}

impl Ground {
    pub fn new(level: Arc<Level>, centre: Position) -> Self {
        Self { level, centre, navigation: OnceLock::new() }
    }

    fn navigation(&self) -> &Navigation {
        self.navigation.get_or_init(|| Navigation::new(&self.level))
    }
}

/// Something that happens again after a random wait.
#[derive(Default)]
struct Whim {
    left: f32,
}

impl Whim {
    fn strikes(&mut self, seconds: f32, wait: std::ops::Range<f32>, random: &mut Pcg32) -> bool {
        self.left -= seconds;
        let strikes = self.left <= 0.0;
        if strikes {
            self.left = random.random_range(wait);
        }
        strikes
    }
}

/// One frame, as a bot's parts get it.
struct Frame<'a> {
    me: Me,
    seconds: f32,
    ground: &'a Ground,
    random: &'a mut Pcg32,
}

pub(crate) struct Bot {
    behaviour: Behaviour,
    random: Pcg32,
    last_frame: f64,
    eyes: Eyes,
    hands: Hands,
    legs: Legs,
    trigger: Trigger,
}

/// What a bot did with a frame.
#[derive(Default)]
pub(crate) struct Move {
    pub controls: Controls,
    pub shot: Option<(Tick, WeaponId)>,
}

impl Bot {
    pub fn new(behaviour: Behaviour, seed: u64) -> Self {
        Self {
            behaviour,
            random: Pcg32::seed_from_u64(seed),
            last_frame: 0.0,
            eyes: Eyes::default(),
            hands: Hands::default(),
            legs: Legs::default(),
            trigger: Trigger::default(),
        }
    }

    /// Plays the frame that `client` has just drawn.
    pub fn play(&mut self, client: &mut Client, now: f64, ground: &Ground, may_fire: bool) -> Move {
        let seconds = (now - std::mem::replace(&mut self.last_frame, now)) as f32;
        let Some(me) = Me::in_view(client) else {
            self.eyes = Eyes::default();
            return Move { controls: self.hands.steer(Vec3::ZERO), shot: None };
        };
        let frame = &mut Frame { me, seconds, ground, random: &mut self.random };
        let skill = if self.behaviour == Behaviour::Snipe { &Skill::SCOPE } else { &Skill::HIP };
        let armed = me.weapon.is_some() && self.behaviour != Behaviour::Flee;
        let target = if armed { self.eyes.look(client.view(), frame, skill) } else { None };

        let stride = match (self.behaviour, &target) {
            (Behaviour::Fight, Some(target)) => self.legs.strafe(frame, target.feet),
            (Behaviour::Fight, None) => self.legs.hunt(frame, self.eyes.nearest_enemy),
            (Behaviour::Crowd, _) => self.legs.press(frame, ground.centre),
            (Behaviour::Flee, _) => self.legs.dodge(frame),
            (Behaviour::Snipe, _) => legs::Stride::default(),
        };
        let on_target = match &target {
            Some(target) => self.hands.track(target, client.view().rules(), frame, skill),
            None if stride.direction == Vec3::ZERO => false,
            None => {
                self.hands
                    .turn_to(Aim { pitch: Angle::ZERO, ..Aim::along(stride.direction) }, seconds);
                false
            }
        };

        let mut controls = self.hands.steer(stride.direction);
        (controls.jump, controls.crouch, controls.sprint) =
            (stride.jump, stride.crouch, stride.sprint);
        let shot = if armed && may_fire {
            self.trigger.work(client, frame, controls.aim, on_target)
        } else {
            None
        };
        Move { controls, shot }
    }
}
