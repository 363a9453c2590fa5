//! One against one, with no network.

use std::sync::Arc;

use fairshot::deathmatch::Deathmatch;
use fairshot::geometry::Surface;
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Vec3};
use fairshot::schema::Fields;
use fairshot::world::{
    Controls, Entity, History, PlayerId, Record, Rules, Simulation, State, Tick,
};
use fairshot_lab::Game;
use tactical::Tactical;
use tactical::health::{FULL, Vitals};
use tactical::rounds::{Phase, Round};
use tactical::shop::{self, Buy, Item};
use tactical::smoke::{self, Cloud, Throw};
use tactical::soldier::{Lean, RIG};

const PISTOL_DAMAGE: f32 = 13.0;
const ME: usize = 0;
const FOE: usize = 1;

/// Each is its material, the z of its face and its thickness.
type Walls<'a> = &'a [(&'a str, f32, f32)];

/// Two players face each other from 20 m.
struct Duel {
    simulation: Simulation,
    state: State,
    history: History,
    record: Record,
}

fn player(index: usize) -> PlayerId {
    PlayerId::new(index).unwrap()
}

impl Duel {
    fn buying(walls: Walls<'_>) -> Self {
        let mut level = Level::builder();
        level.cuboid(Position::new(0.0, -0.5, 0.0), Vec3::new(30.0, 0.5, 30.0));
        level.spawn(Position::new(0.0, 0.0, 10.0), Angle::ZERO);
        level.spawn(Position::new(0.0, 0.0, -10.0), Angle::from_degrees(180.0));
        for &(material, z, thickness) in walls {
            let surface = Surface::default().with_material(level.material(material));
            let centre = Position::ORIGIN + Vec3::new(0.0, 1.5, z - thickness / 2.0);
            level.surface(surface).cuboid(centre, Vec3::new(0.15, 1.5, thickness / 2.0));
        }
        let mut rules = Rules::builder(Tactical.settings());
        Tactical.install(&mut rules, Deathmatch::default()).unwrap();
        let rules = rules.build().unwrap();
        let mut duel = Self {
            simulation: Simulation::new(Arc::new(level.build().unwrap())),
            state: State::new(&rules, Tick(0)),
            history: History::new(&rules),
            record: Record::default(),
        };
        [ME, FOE].into_iter().for_each(|index| duel.record.join(player(index)));
        duel.run(0.5);
        duel
    }

    fn live(walls: Walls<'_>) -> Self {
        let mut duel = Self::buying(walls);
        duel.run_until(Phase::Live);
        duel
    }

    fn tick(&mut self) {
        self.simulation.step(&mut self.state, &mut self.history, &self.record);
        self.record.clear();
    }

    fn run(&mut self, seconds: f32) {
        (0..self.state.rules().ticks(seconds)).for_each(|_| self.tick());
    }

    fn run_until(&mut self, phase: Phase) {
        let reached = (0..128 * 60).any(|_| {
            self.tick();
            Round::of(&self.state).phase == phase
        });
        assert!(reached, "it never got to {phase:?}");
    }

    fn soldier(&self, index: usize) -> Entity<'_> {
        self.state.viewpoint(player(index)).unwrap()
    }

    fn eye(&self, index: usize) -> Position {
        self.state.eye(self.soldier(index).id()).unwrap()
    }

    fn send(&mut self, index: usize, command: &impl Fields) {
        assert!(self.record.send(&self.state, player(index), command, Aim::default()));
        self.tick();
    }

    /// Fires at the foe's chest, and gives the health that they lose.
    fn shoot(&mut self) -> f32 {
        let health = |duel: &Self| duel.soldier(FOE).get::<Vitals>().unwrap().health;
        let (before, chest) = (health(self), self.eye(FOE) + Vec3::Y * -0.35);
        self.record.fire(&self.state, player(ME), Aim::along(chest - self.eye(ME)));
        self.run(0.25);
        before - health(self)
    }

    fn lean(&mut self, side: f32) {
        for _ in 0..32 {
            self.record.set_controls(player(ME), &Controls::default());
            self.record.set_input(self.state.rules(), player(ME), &Lean { side });
            self.tick();
        }
    }
}

#[test]
fn walls_take_from_a_shot_by_material_and_thickness() {
    let cases: [(Walls<'_>, f32); 9] = [
        (&[], 1.0),
        (&[("wood", 0.0, 0.1)], 0.85),
        (&[("wood", 0.0, 0.4)], 0.4),
        (&[("wood", 0.0, 0.7)], 0.0),
        (&[("metal", 0.0, 0.02)], 0.6),
        (&[("metal", 0.0, 0.1)], 0.0),
        (&[("concrete", 0.0, 0.1)], 0.6),
        (&[("wood", 0.0, 0.1), ("metal", -0.1, 0.01)], 0.65),
        (&[("concrete", 3.0, 0.15), ("concrete", 0.0, 0.15)], 0.0),
    ];
    for (walls, share) in cases {
        let damage = Duel::live(walls).shoot();
        assert!((damage - share * PISTOL_DAMAGE).abs() < 0.15, "{walls:?} let {damage} through");
    }
}

#[test]
fn leaning_carries_the_head_and_the_shot_round_a_pillar() {
    let mut duel = Duel::live(&[("concrete", 9.0, 0.5)]);
    assert_eq!(duel.shoot(), 0.0);
    duel.lean(1.0);
    assert_eq!(duel.shoot(), PISTOL_DAMAGE);
    let me = duel.soldier(ME);
    let eye = duel.eye(ME) - duel.state.pose(me.id()).unwrap().position;
    assert!(eye.x > 0.25);
    assert_eq!(me.hitboxes()[0].distance(eye), 0.0);
    let head = RIG.bones(me)[RIG.skeleton().bone("head").unwrap()];
    assert_eq!(me.hitboxes()[0].distance(head.position), 0.0);
}

#[test]
fn smoke_blocks_sight_but_neither_shots_nor_steps_and_then_clears() {
    let mut duel = Duel::buying(&[]);
    duel.send(ME, &Buy { item: Item::Smoke });
    duel.run_until(Phase::Live);
    let is_hidden = |duel: &Duel| {
        smoke::hides(&duel.state, duel.simulation.level(), duel.eye(ME), duel.eye(FOE))
    };
    assert!(!is_hidden(&duel));
    duel.send(ME, &Throw {});
    duel.send(ME, &Throw {});
    duel.run(1.5);
    assert_eq!(duel.state.with::<Cloud>().count(), 1);
    assert!(is_hidden(&duel));
    assert_eq!(duel.shoot(), PISTOL_DAMAGE);

    let mut walking = Controls::default();
    walking.forward = 1.0;
    duel.record.set_controls(player(ME), &walking);
    duel.run(3.5);
    assert!((duel.eye(ME) - Position::new(0.0, 1.6, -7.25)).length() < 0.1, "{:?}", duel.eye(ME));
    duel.run(5.0);
    assert_eq!(duel.state.with::<Cloud>().count(), 0);
}

#[test]
fn shop_sells_only_what_is_new_affordable_and_asked_for_in_time() {
    let mut duel = Duel::buying(&[]);
    for (item, left) in
        [(Item::Rifle, 1000), (Item::Smoke, 700), (Item::Smoke, 700), (Item::Armour, 50)]
    {
        duel.send(FOE, &Buy { item });
        assert_eq!(shop::money(&duel.state, player(FOE)), left);
    }
    duel.run_until(Phase::Live);
    duel.send(ME, &Buy { item: Item::Armour });
    assert_eq!(shop::money(&duel.state, player(ME)), 1000);
    assert_eq!(duel.shoot(), PISTOL_DAMAGE / 2.0);
}

#[test]
fn nobody_walks_or_is_hurt_in_the_buy_time() {
    let mut duel = Duel::buying(&[]);
    let (start, mut walking) = (duel.eye(ME), Controls::default());
    walking.forward = 1.0;
    duel.record.set_controls(player(ME), &walking);
    assert_eq!((duel.shoot(), duel.eye(ME)), (0.0, start));
}

#[test]
fn kill_wins_the_round_and_after_three_the_teams_change_ends() {
    let mut duel = Duel::live(&[]);
    let foes_end = duel.eye(FOE);
    let dealt: f32 = (0..12).map(|_| duel.shoot()).sum();
    let round = Round::of(&duel.state);
    assert_eq!((dealt, round.phase, round.score), (FULL, Phase::Over, [1, 0]));
    let money = [ME, FOE].map(|index| shop::money(&duel.state, player(index)));
    assert_eq!(money, [1000 + 300 + 3000 + 100, 1000 + 1900]);

    for _ in 0..3 {
        assert!((duel.eye(FOE) - foes_end).length() < 0.01);
        duel.run_until(Phase::Over);
        duel.run_until(Phase::Buying);
    }
    assert!((duel.eye(ME) - foes_end).length() < 0.01);
    assert_eq!(Round::of(&duel.state).score, [1, 0]);
}
