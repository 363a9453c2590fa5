//! The abilities over a 200 ms link.

use std::sync::Arc;

use fairshot::client::{Client, Notice};
use fairshot::combat::{Impact, Struck};
use fairshot::deathmatch::{Deathmatch, Vitals};
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Vec3};
use fairshot::schema::Fields;
use fairshot::world::{Entity, EntityId, Event, Rules, State, Transform};
use fairshot_lab::{Game, Happening, Link, Session};
use hero::HeroGame;
use hero::abilities::dash::DashButton;
use hero::abilities::grapple::Grapple;
use hero::abilities::melee::{Slash, in_cone};
use hero::abilities::missile::{Launch, Missile};
use hero::abilities::shield::{RaiseShield, Shield};
use hero::abilities::sticky::{Sticky, Throw};
use hero::abilities::turret::{Deploy, Turret};

/// Even players are on one team, and odd ones on the other.
struct Court {
    session: Session,
    events: Vec<Event>,
}

impl Court {
    /// A floor with a tall wall at z = -30, and a hero at each (x, z).
    fn with(starts: &[[f64; 2]]) -> Self {
        let mut level = Level::builder();
        level.cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(200.0, 1.0, 200.0));
        level.cuboid(Position::new(0.0, 10.0, -31.0), Vec3::new(200.0, 10.0, 1.0));
        for &[x, z] in starts {
            level.spawn(Position::new(x, 0.0, z), Angle::ZERO);
        }
        let mut deathmatch = Deathmatch::default();
        deathmatch.teams = 2;
        let mut rules = Rules::builder(HeroGame.settings());
        HeroGame.install(&mut rules, deathmatch).unwrap();
        let level = Arc::new(level.build().unwrap());
        let mut session = Session::new(level, &rules.build().unwrap(), Default::default(), 1);
        for _ in starts {
            session.join(Link::with_rtt_ms(200.0), Default::default()).unwrap();
        }
        let mut court = Self { session, events: Vec::new() };
        court.run(2.0);
        court.session.participants.iter_mut().for_each(|it| it.notices.clear());
        court
    }

    fn advance(&mut self) -> Happening {
        let happening = self.session.advance();
        if happening == Happening::Tick {
            self.events.extend(self.session.server.events());
        }
        happening
    }

    fn frame(&mut self, index: usize) -> &mut Client {
        while self.advance() != Happening::Frame(index) {}
        &mut self.session.participants[index].client
    }

    fn watch(&mut self, seconds: f64, mut watch: impl FnMut(&mut Self)) {
        let end = self.session.now().as_secs_f64() + seconds;
        while self.session.now().as_secs_f64() < end {
            self.advance();
            watch(self);
        }
    }

    fn run(&mut self, seconds: f64) {
        self.watch(seconds, |_| {});
    }

    fn real(&self) -> &State {
        self.session.server.state()
    }

    fn view(&self, index: usize) -> &State {
        self.session.participants[index].client.view()
    }

    fn hero(&self, index: usize) -> EntityId {
        self.real().viewpoint(self.session.participants[index].player).unwrap().id()
    }

    fn feet(&self, index: usize) -> Vec3 {
        self.real().pose(self.hero(index)).unwrap().position - Position::ORIGIN
    }

    fn health(&self, index: usize) -> f32 {
        self.real().get::<Vitals>(self.hero(index)).unwrap().health
    }

    fn look(&mut self, index: usize, way: Vec3) -> Aim {
        self.session.participants[index].controls.aim = Aim::along(way);
        Aim::along(way)
    }

    /// From one hero's eye to another's chest, as the first draws them on their next frame.
    fn way_to(&mut self, index: usize, target: usize) -> Vec3 {
        self.frame(index);
        let (view, target) = (self.view(index), self.hero(target));
        let height = view.entity(target).unwrap().capsule().unwrap().height();
        view.pose(target).unwrap().position + Vec3::Y * (0.65 * height)
            - view.eye(self.hero(index)).unwrap()
    }

    fn cast(&mut self, index: usize, ability: &impl Fields, way: Vec3) {
        let aim = self.look(index, way);
        self.frame(index).send_aimed(ability, aim).unwrap();
    }

    fn shoot(&mut self, index: usize, target: usize) {
        let way = self.way_to(index, target);
        let aim = self.look(index, way);
        self.session.participants[index].client.fire(aim).unwrap();
    }

    fn dash(&mut self, index: usize) {
        for down in [true, false] {
            self.frame(index).set_input(&DashButton { down });
            self.frame(index);
        }
    }

    fn assert_never_rolled_back(&self, index: usize) {
        let notices = self.session.participants[index].notices.iter();
        let replays: Vec<u32> = notices
            .filter_map(|it| if let Notice::Reconciled(it) = it { Some(it.replayed) } else { None })
            .collect();
        assert!(replays.len() > 30 && replays.iter().all(|ticks| *ticks == 0), "{replays:?}");
    }
}

fn ids<T: Fields>(state: &State) -> Vec<EntityId> {
    state.with::<T>().map(Entity::id).collect()
}

#[test]
fn lone_hero_is_never_corrected_whatever_they_use() {
    let mut court = Court::with(&[[0.0, 0.0]]);
    court.dash(0);
    court.run(1.0);
    assert!(court.feet(0).z < -6.0, "it dashed: {:?}", court.feet(0));

    court.cast(0, &Grapple {}, Vec3::new(0.3, 0.6, -1.0));
    let mut highest = 0.0;
    court.watch(3.0, |court| highest = fairshot::math::max(highest, court.feet(0).y));
    assert!(highest > 8.0, "it was reeled in: {highest}");

    court.cast(0, &Deploy {}, Vec3::Z);
    court.cast(0, &RaiseShield {}, Vec3::Z);
    court.cast(0, &Launch {}, Vec3::Z);
    court.run(0.1);
    court.cast(0, &Throw {}, Vec3::new(0.1, -1.0, 0.0));
    court.run(0.5);
    let real = court.real();
    let counts =
        [ids::<Turret>(real), ids::<Shield>(real), ids::<Missile>(real), ids::<Sticky>(real)];
    assert_eq!(counts.map(|it| it.len()), [1; 4]);
    court.run(5.0);
    assert!(court.health(0) < 100.0, "its own grenade went off");
    court.assert_never_rolled_back(0);
}

#[test]
fn two_who_deploy_in_one_tick_each_get_one_turret_that_never_flickers() {
    let mut court = Court::with(&[[0.0, 0.0], [60.0, 0.0]]);
    let mut ticks = [None; 2];
    let chosen = court.frame(0).predicted().tick() + 8;
    let mut drawn: [Vec<Vec<EntityId>>; 2] = Default::default();
    while court.real().tick() - chosen < 128 {
        let Happening::Frame(index) = court.advance() else { continue };
        let client = &mut court.session.participants[index].client;
        if ticks[index].is_none() && client.predicted().tick() == chosen {
            ticks[index] = client.send_aimed(&Deploy {}, Aim::default());
        }
        drawn[index].push(ids::<Turret>(client.view()));
    }
    assert!(ticks[0].is_some() && ticks[0] == ticks[1]);

    for (index, mut drawn) in drawn.into_iter().enumerate() {
        let owner = Some(court.session.participants[index].player);
        let own = court.real().with::<Turret>().filter(|it| it.owner() == owner).map(Entity::id);
        drawn.dedup();
        assert_eq!(drawn, [vec![], own.collect(), ids::<Turret>(court.real())]);
        assert_eq!(drawn[2].len(), 2);
    }
}

#[test]
fn turret_shoots_enemies_and_spares_friends() {
    let mut court = Court::with(&[[0.0, 0.0], [9.0, -4.0], [-3.0, -4.0]]);
    court.cast(0, &Deploy {}, -Vec3::Z);
    court.run(3.0);
    assert!(court.health(1) < 90.0);
    assert_eq!([court.health(0), court.health(2)], [100.0; 2]);
}

#[test]
fn shield_stops_enemy_shots_and_passes_friendly_ones() {
    let mut court = Court::with(&[[0.0, 0.0], [0.0, -10.0]]);
    court.cast(0, &RaiseShield {}, -Vec3::Z);
    court.run(0.6);
    court.shoot(1, 0);
    court.shoot(0, 1);
    court.run(0.5);
    let shield = ids::<Shield>(court.real())[0];
    assert_eq!((court.health(0), court.health(1)), (100.0, 86.0));
    assert_eq!(court.real().get::<Shield>(shield).unwrap().health, 186.0);
    let sighted = |index: usize| {
        let notices = court.session.participants[index].notices.iter();
        notices
            .filter_map(|it| if let Notice::Sighted(it) = it { Some(it.target) } else { None })
            .collect::<Vec<_>>()
    };
    assert_eq!([sighted(0), sighted(1)], [[court.hero(1)], [shield]]);
}

#[test]
fn shot_that_lands_as_a_dash_begins_does_no_harm() {
    for (wait, health) in [(0.05, 100.0), (0.22, 86.0)] {
        let mut court = Court::with(&[[0.0, 0.0], [0.0, -25.0]]);
        court.dash(0);
        court.run(wait);
        court.shoot(1, 0);
        court.run(0.5);
        let mut impacts = court.events.iter().filter_map(Event::get::<Impact>);
        assert_eq!(impacts.next().unwrap().struck, Struck::Hitbox);
        assert_eq!(court.health(0), health, "after {wait} s");
    }
}

#[test]
fn missile_turns_to_hit_a_runner() {
    let mut court = Court::with(&[[0.0, 0.0], [0.0, -20.0]]);
    court.session.participants[1].controls.right = 1.0;
    court.run(0.5);
    let way = court.way_to(0, 1);
    court.cast(0, &Launch {}, way);
    court.run(2.5);
    assert!(court.health(1) < 55.0, "{}", court.health(1));
}

#[test]
fn sticky_grenade_goes_with_whoever_it_hit() {
    let mut court = Court::with(&[[0.0, 0.0], [0.0, -3.0]]);
    let way = court.way_to(0, 1);
    court.cast(0, &Throw {}, way + Vec3::Y * 0.15);
    court.run(0.5);
    let grenade = ids::<Sticky>(court.real())[0];
    assert_eq!(court.real().get::<Transform>(grenade).unwrap().parent, Some(court.hero(1)));
    court.session.participants[1].controls.forward = 1.0;
    court.watch(1.2, |court| {
        let place = |id| court.view(0).pose(id).unwrap().position;
        assert!((place(grenade) - place(court.hero(1))).flat().length() < 0.5);
    });
    court.run(1.0);
    assert!(court.feet(1).z < -8.0 && court.health(1) < 40.0 && court.health(0) == 100.0);
}

#[test]
fn slash_hits_a_passer_by_exactly_when_the_attacker_drew_them_in_the_cone() {
    let mut outcomes = Vec::new();
    for step in 0..24 {
        let mut court = Court::with(&[[0.0, 0.0], [-6.0, -2.0]]);
        court.session.participants[1].controls.right = 1.0;
        court.run(0.6 + 0.06 * f64::from(step));
        let (hero, aim) = (court.hero(0), Aim::default());
        let client = court.frame(0);
        let eye = client.view().eye(hero).unwrap();
        let drawn = !in_cone(client.view(), client.space(), hero, eye, aim).is_empty();
        client.send_aimed(&Slash {}, aim).unwrap();
        court.run(0.5);
        assert_eq!(court.health(1) < 100.0, drawn, "step {step}");
        outcomes.push(drawn);
    }
    outcomes.dedup();
    assert_eq!(outcomes, [false, true, false]);
}
