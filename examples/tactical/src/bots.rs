//! Bots that buy, throw smoke, lean, and shoot at those whom they hear behind a thin wall.

use fairshot::geometry::Layers;
use fairshot::level::Level;
use fairshot::math::{Position, Vec3};
use fairshot::world::{Entity, State};
use fairshot_lab::{Tactics, Turn};

use crate::rounds::{Phase, Round};
use crate::shop::{self, Buy, Item};
use crate::smoke::{self, Pouch, Throw};
use crate::soldier::{Lean, RIG};
use crate::walls::resistance;

/// How far off it can place an enemy by ear, in metres.
const EARSHOT: f32 = 12.0;
/// The most of a shot's strength that it will spend on walls.
const WORTH_A_SHOT: f32 = 0.7;

#[derive(Default)]
pub struct Operator {
    /// The last round that it has been shopping in.
    equipped_for: Option<i32>,
    /// The bone that it aims at, if not the chest.
    bone: Option<usize>,
}

impl Tactics for Operator {
    fn can_engage(&self, view: &State, level: &Level, eye: Position, target: Position) -> bool {
        let distance = (target - eye).length();
        let losses = level.crossings(eye, target - eye, Layers::SHOTS).map(|wall| {
            let material = &level.materials()[usize::from(wall.surface.material)];
            (wall.exit - wall.entry) * distance * resistance(material)
        });
        match losses.reduce(|sum, loss| sum + loss) {
            Some(loss) => loss < WORTH_A_SHOT && distance < EARSHOT,
            None => !smoke::hides(view, level, eye, target),
        }
    }

    fn aim_point(&self, enemy: Entity<'_>) -> Vec3 {
        let chest = Vec3::Y * enemy.capsule().map_or(0.0, |capsule| 0.65 * capsule.height());
        self.bone.map_or(chest, |bone| RIG.bones(enemy)[bone].position)
    }

    fn act(&mut self, turn: &mut Turn<'_>) {
        let round = Round::of(turn.client.view());
        if round.phase == Phase::Buying {
            turn.fire = false;
            if self.equipped_for != Some(round.number) && turn.about_every(0.3) {
                self.equipped_for = Some(round.number);
                go_shopping(turn);
            }
            return;
        }
        if turn.about_every(0.7) {
            let side =
                if turn.target.is_some() { (3.0 * turn.random()).floor() - 1.0 } else { 0.0 };
            turn.client.set_input(&Lean { side });
            let bone = (turn.random() * RIG.skeleton().bones().count() as f32) as usize;
            self.bone = (turn.random() < 0.5).then_some(bone);
        }
        let has_smoke = turn.client.predicted().get(turn.me).is_some_and(|it: Pouch| it.has_smoke);
        if has_smoke && turn.target.is_some() && !turn.ceasefire && turn.about_every(4.0) {
            turn.client.send_aimed(&Throw {}, turn.controls.aim);
        }
    }
}

/// Asks for a gun and the rest. The shop refuses what it has already, or cannot afford.
fn go_shopping(turn: &mut Turn<'_>) {
    let money = turn.client.player().map_or(0, |me| shop::money(turn.client.view(), me));
    let is_frugal = money < Item::Rifle.price() || turn.random() < 0.15;
    for item in [if is_frugal { Item::Shotgun } else { Item::Rifle }, Item::Armour, Item::Smoke] {
        turn.client.send(&Buy { item });
    }
}
