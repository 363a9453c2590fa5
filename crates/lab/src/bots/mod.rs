//! Players that know only what their own client draws, and the level.

mod campaign;
mod errands;
mod eyes;
mod hands;
mod legs;
mod tactics;
mod trigger;

use std::sync::Arc;
use std::sync::OnceLock;
use std::time::Duration;

use campaign::Campaign;
use errands::Errands;
pub(crate) use errands::steering_towards;
pub use eyes::Target;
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
pub use tactics::{Tactics, Turn};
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
    /// Runs about the nearest village, and zigzags while it shoots.
    Assault,
    /// Takes any free seat, to drive round the village or to shoot. With none near, it assaults.
    Crew,
}

impl Behaviour {
    fn skill(self) -> &'static Skill {
        match self {
            Self::Snipe => &Skill::SCOPE,
            Self::Assault | Self::Crew => &Skill::FIELD,
            _ => &Skill::HIP,
        }
    }

    /// Whether it would pick the weapon of this name, given a choice.
    fn favours(self, weapon: &str) -> bool {
        match self {
            Self::Snipe => weapon.eq_ignore_ascii_case("sniper"),
            Self::Assault | Self::Crew => !weapon.eq_ignore_ascii_case("sniper"),
            _ => true,
        }
    }
}

/// What all bots know of the level.
pub(crate) struct Ground {
    pub level: Arc<Level>,
    pub centre: Position,
    villages: Vec<Position>,
    navigation: OnceLock<Navigation>,
}

impl Ground {
    pub fn new(level: Arc<Level>, centre: Position, villages: Vec<Position>) -> Self {
        Self { level, centre, villages, navigation: OnceLock::new() }
    }

    pub fn navigation(&self) -> &Navigation {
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
    tactics: &'a dyn Tactics,
    random: &'a mut Pcg32,
}

/// A player that needs only a [`Client`] and the time. [`Venue::bot`](crate::Venue::bot) makes one.
pub struct Bot {
    /// While this is set it starts no attack.
    pub ceasefire: bool,
    ground: Arc<Ground>,
    tactics: Box<dyn Tactics>,
    behaviour: Behaviour,
    random: Pcg32,
    last_frame: f64,
    eyes: Eyes,
    hands: Hands,
    legs: Legs,
    errands: Errands,
    campaign: Campaign,
    trigger: Trigger,
}

/// What a bot did with a frame.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Move {
    /// What to give the client's next update.
    pub controls: Controls,
    /// The shot that it fired, if it did.
    pub shot: Option<(Tick, WeaponId)>,
}

impl Bot {
    pub(crate) fn new(
        behaviour: Behaviour,
        tactics: Box<dyn Tactics>,
        ground: Arc<Ground>,
        seed: u64,
    ) -> Self {
        Self {
            ceasefire: false,
            ground,
            tactics,
            behaviour,
            random: Pcg32::seed_from_u64(seed),
            last_frame: 0.0,
            eyes: Eyes::default(),
            hands: Hands::default(),
            legs: Legs::default(),
            errands: Errands::default(),
            campaign: Campaign::default(),
            trigger: Trigger::new(behaviour),
        }
    }

    /// Plays the frame that `client` has just drawn.
    pub fn play(&mut self, client: &mut Client, now: Duration) -> Move {
        let (now, ground) = (now.as_secs_f64(), &*self.ground);
        let seconds = (now - std::mem::replace(&mut self.last_frame, now)) as f32;
        let Some(me) = Me::in_view(client) else {
            self.eyes = Eyes::default();
            return Move { controls: self.hands.steer(Vec3::ZERO), shot: None };
        };
        let frame =
            &mut Frame { me, seconds, ground, tactics: &*self.tactics, random: &mut self.random };
        let skill = self.behaviour.skill();
        let armed = me.weapon.is_some() && self.behaviour != Behaviour::Flee;
        let looks = armed || self.behaviour == Behaviour::Fight;
        let target = if looks { self.eyes.look(client.view(), frame, skill) } else { None };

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
            Behaviour::Assault => Some(self.campaign.assault(frame, target.is_some())),
            Behaviour::Crew => Some(self.campaign.crew(view, frame, target.is_some())),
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

        let (level, ceasefire, random) = (&*ground.level, self.ceasefire, &mut self.random);
        let (nearest_enemy, fire) = (enemy, on_target);
        let mut turn = Turn {
            client,
            level,
            me: me.id,
            seconds,
            target,
            nearest_enemy,
            ceasefire,
            controls,
            fire,
            random,
        };
        self.tactics.act(&mut turn);
        let Turn { client, controls, fire, random, .. } = turn;
        self.hands.aim = controls.aim;

        let frame = &mut Frame { me, seconds, ground, tactics: &*self.tactics, random };
        let may_fire = armed && !ceasefire;
        let shot = may_fire.then(|| self.trigger.work(client, frame, controls.aim, fire)).flatten();
        Move { controls, shot }
    }
}
