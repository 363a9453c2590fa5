//! Players that know only what their own client draws, and the level.

mod errands;
mod eyes;
mod hands;
mod legs;
mod trigger;

use std::sync::Arc;
use std::sync::OnceLock;

use errands::Errands;
pub(crate) use errands::steering_towards;
use eyes::{Eyes, Me};
use fairshot::client::Client;
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Vec3};
use fairshot::weapons::WeaponId;
use fairshot::world::{Controls, Tick};
use hands::{Hands, Skill};
use legs::{Legs, Stride};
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
    /// Walks into one crate after another.
    Shove,
    /// Sprints for the crate that started nearest the centre, and fights others for it.
    Race,
    /// Takes a free vehicle, rams with it for a while and gets out. With none free, it fights.
    Drive,
    /// Ducks behind cover, and steps out to shoot.
    Hide,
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
    errands: Errands,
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
            errands: Errands::default(),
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

        let (view, enemy) = (client.view(), self.eyes.nearest_enemy);
        let errand = match self.behaviour {
            Behaviour::Fight => None,
            Behaviour::Crowd => Some(self.legs.press(frame, ground.centre)),
            Behaviour::Snipe => Some(Stride::default()),
            Behaviour::Flee => Some(self.legs.dodge(frame)),
            Behaviour::Shove => self.errands.shove(view, frame),
            Behaviour::Race => self.errands.race(view, frame),
            Behaviour::Drive => self.errands.drive(view, frame, enemy),
            Behaviour::Hide => self.errands.hide(view, frame, enemy),
        };
        let stride = errand.unwrap_or_else(|| match &target {
            Some(target) => self.legs.strafe(frame, target.feet),
            None => self.legs.hunt(frame, enemy),
        });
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
        controls.interact = stride.interact;
        if let Some([throttle, steering]) = stride.pedals {
            (controls.forward, controls.right) = (throttle, steering);
        }
        let shot = if armed && may_fire {
            self.trigger.work(client, frame, controls.aim, on_target)
        } else {
            None
        };
        Move { controls, shot }
    }
}
