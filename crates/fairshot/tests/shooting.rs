//! Hitboxes, weapons and the deathmatch, with no network in the way.

mod yard;

use fairshot::combat::{Arms, Fired, Hit, Impact, Reason, Refusal, Response, Struck, Wall, Zone};
use fairshot::deathmatch::{Deathmatch, Killed, Score};
use fairshot::geometry::{Layers, Surface};
use fairshot::math::{Aim, Position, Vec3, max};
use fairshot::weapons::WeaponTable;
use fairshot::world::{Controls, Hooks, Settings, State};
use yard::{Yard, floor_with, player};

const RIFLE: &str = "[rifle]\ndamage = 20\nrate = 10\nmagazine = 30\nreload_time = 2\nspread = 0";
const IN_LINE: [[f64; 3]; 3] = [[0.0; 3], [0.0, 0.0, -10.0], [0.0, 0.0, -20.0]];

fn armed(table: &str) -> Settings {
    let mut settings = Settings::default();
    settings.weapons = WeaponTable::parse(table, "test").unwrap();
    settings
}

fn line_up(table: &str) -> Yard {
    Yard::with(&mut floor_with(&IN_LINE), armed(table), Deathmatch::default(), |_| {})
}

/// Fires at a point on the first target's plane, and gives the zone that was hit.
fn shoot(yard: &mut Yard, x: f64, y: f64) -> Option<Zone> {
    yard.events.clear();
    yard.fire_at(0, Position::new(x, y, -10.0));
    yard.run(0.11);
    let impact = *yard.events::<Impact>().first()?;
    (impact.target == Some(yard.entity(1).id())).then_some(impact.zone)
}

#[test]
fn head_torso_and_limb_each_have_their_multiplier() {
    for (x, y, zone, damage) in
        [(0.0, 1.6, Zone::Head, 40.0), (0.0, 1.2, Zone::Torso, 20.0), (0.1, 0.4, Zone::Limb, 15.0)]
    {
        let mut yard = line_up(RIFLE);
        assert_eq!(shoot(&mut yard, x, y), Some(zone));
        assert_eq!((yard.health(1), yard.health(2)), (100.0 - damage, 100.0));
    }
}

#[test]
fn hitboxes_follow_yaw_and_crouch() {
    let mut yard = line_up(&RIFLE.replace("damage = 20", "damage = 1"));
    assert_eq!(
        [shoot(&mut yard, 0.3, 1.3), shoot(&mut yard, 0.0, 1.6)],
        [Some(Zone::Limb), Some(Zone::Head)]
    );

    let mut controls = Controls::default();
    controls.aim = Aim::along(Vec3::X);
    yard.steer(1, controls);
    yard.tick();
    assert_eq!(shoot(&mut yard, 0.3, 1.3), None);

    controls.crouch = true;
    yard.steer(1, controls);
    yard.run(0.3);
    assert_eq!([shoot(&mut yard, 0.0, 1.6), shoot(&mut yard, 0.0, 1.0)], [None, Some(Zone::Head)]);
}

#[test]
fn wall_stops_a_shot_and_a_clip_brush_does_not() {
    for (layers, zone) in [(Layers::SOLID, None), (Layers::MOVEMENT, Some(Zone::Head))] {
        let mut level = floor_with(&IN_LINE);
        level
            .surface(Surface::new(layers))
            .cuboid(Position::new(0.0, 0.0, -9.5), Vec3::new(5.0, 5.0, 0.005));
        let mut yard = Yard::with(&mut level, armed(RIFLE), Deathmatch::default(), |_| {});
        assert_eq!(shoot(&mut yard, 0.0, 1.6), zone);
    }
}

#[test]
fn held_trigger_keeps_its_rate_at_any_tick_rate_and_pauses_to_reload() {
    for tick_rate in [20, 33, 64, 128] {
        let mut settings = armed(RIFLE);
        settings.tick_rate = tick_rate;
        let mut yard =
            Yard::with(&mut floor_with(&[[0.0; 3]]), settings, Deathmatch::default(), |_| {});
        let mut times = Vec::new();
        for tick in 0..6 * tick_rate {
            yard.fire_at(0, Position::new(0.0, 9.0, -9.0));
            yard.tick();
            times.resize(yard.events::<Fired>().len(), tick as f32 / tick_rate as f32);
        }
        let one_tick = 1.01 / tick_rate as f32;
        assert!(
            (times[29] - 2.9).abs() < one_tick && (times[30] - times[29] - 2.0).abs() < one_tick,
            "{times:?}"
        );
        assert!(yard.events::<Refusal>().iter().any(|it| it.reason == Reason::Ammunition));
        let arms: Arms = yard.entity(0).get().unwrap();
        assert_eq!(usize::from(arms.carried().next().unwrap().loaded), 60 - times.len());
    }
}

#[test]
fn pellets_fill_their_cone_and_land_the_same_every_time() {
    let pattern = || {
        let table = "[shotgun]\npellets = 32\nspread = 4\nrange = 100\nrate = 20\nmagazine = 99";
        let mut yard = line_up(table);
        for _ in 0..20 {
            yard.record.fire(&yard.state, player(0), Aim::along(Vec3::Y));
            yard.run(0.07);
        }
        let impacts = yard.events::<Impact>();
        assert!(impacts.iter().all(|impact| impact.struck == Struck::Nothing));
        impacts.iter().map(|impact| (impact.point - impact.origin).flat()).collect::<Vec<_>>()
    };
    let (pattern, again) = (pattern(), pattern());
    assert_eq!((pattern.len(), &pattern), (640, &again));
    // 4° at 100 m is 6.98 m, and half of a disc's area is within 0.707 of its radius.
    let widest = pattern.iter().fold(0.0, |widest, it| max(widest, it.length()));
    let inner = pattern.iter().filter(|it| it.length() < 0.707 * 6.98).count();
    assert!(
        (6.8..6.98).contains(&widest) && (280..360).contains(&inner),
        "{widest} m, {inner} inside"
    );
    assert_ne!(pattern[..32], pattern[32..64]);
}

#[test]
fn damage_falls_with_range() {
    let mut yard = line_up(&format!("{RIFLE}\nfalloff = {{ start = 2, end = 6, share = 0.25 }}"));
    shoot(&mut yard, 0.0, 1.2);
    assert_eq!(yard.health(1), 95.0);
}

#[test]
fn kill_scores_once_and_the_victim_comes_back_in_a_new_life() {
    let mut yard = line_up(RIFLE);
    (0..3).for_each(|_| _ = shoot(&mut yard, 0.0, 1.6));
    assert_eq!(yard.events::<Killed>()[0].by, Some(player(0)));
    assert_eq!(shoot(&mut yard, 0.0, 1.6), None, "the dead have no hitboxes");
    let score = |index: usize| {
        yard.state.get::<Score>(player(index).entity()).map(|it| (it.frags, it.deaths))
    };
    assert_eq!([score(0), score(1)], [Some((1, 0)), Some((0, 1))]);

    yard.run(1.7);
    assert!(!yard.character(1).alive);
    yard.run(0.1);
    assert_eq!((yard.character(1).life, yard.health(1)), (2, 100.0));
}

#[test]
fn teammates_are_hurt_only_with_friendly_fire() {
    for (friendly_fire, health) in [(false, 100.0), (true, 60.0)] {
        let mut game = Deathmatch::default();
        (game.teams, game.friendly_fire) = (2, friendly_fire);
        let mut yard = Yard::with(
            &mut floor_with(&[[0.0; 3], [10.0, 0.0, 0.0], [0.0, 0.0, -10.0]]),
            armed(RIFLE),
            game,
            |_| {},
        );
        shoot(&mut yard, 0.0, 1.6);
        yard.fire_at(0, Position::new(10.0, 1.6, 0.0));
        yard.tick();
        assert_eq!((yard.health(1), yard.health(2)), (60.0, health));
    }
}

#[test]
fn falling_out_of_the_level_kills() {
    let mut yard = Yard::new(&mut floor_with(&[[999.9, 0.0, 0.0]]));
    yard.steer(0, yard::walk(Vec3::X));
    yard.run(2.5);
    assert_eq!(yard.events::<Killed>().iter().map(|it| it.by).collect::<Vec<_>>(), [None]);
}

/// It leaves walls to hooks that say nothing of them, except above eye level.
struct HighWindows(FirstTarget);

impl Hooks for HighWindows {
    fn wall(&self, state: &State, wall: &mut Wall<'_>) {
        match wall.entry.metres()[1] > 1.5 {
            true => wall.response = Response::Ignore,
            false => self.0.wall(state, wall),
        }
    }
}

#[test]
fn wall_hook_is_still_asked_after_it_has_left_a_wall_to_the_default() {
    let mut level = floor_with(&IN_LINE);
    level.cuboid(Position::new(0.0, 0.0, -5.0), Vec3::new(5.0, 5.0, 0.1));
    let hook = |rules: &mut fairshot::world::RulesBuilder| {
        _ = rules.hooks(HighWindows(FirstTarget(Response::Stop)))
    };
    let mut yard = Yard::with(&mut level, armed(RIFLE), Deathmatch::default(), hook);
    assert_eq!(
        [1.1, 1.1, 1.6].map(|height| shoot(&mut yard, 0.0, height)),
        [None, None, Some(Zone::Head)]
    );
}

struct FirstTarget(Response);

impl Hooks for FirstTarget {
    fn hit(&self, _: &State, hit: &mut Hit<'_>) {
        hit.damage = 7.0;
        if hit.target.owner() == Some(player(1)) {
            hit.response = self.0;
        }
    }
}

#[test]
fn hit_hook_changes_the_damage_and_lets_rays_and_projectiles_through() {
    let slow = format!("{RIFLE}\nprojectile = {{ speed = 8, gravity = 0 }}");
    for table in [RIFLE, &slow] {
        for (response, healths) in [
            (Response::Stop, (93.0, 100.0)),
            (Response::Continue, (93.0, 93.0)),
            (Response::Ignore, (100.0, 93.0)),
        ] {
            let hook =
                |rules: &mut fairshot::world::RulesBuilder| _ = rules.hooks(FirstTarget(response));
            let mut yard =
                Yard::with(&mut floor_with(&IN_LINE), armed(table), Deathmatch::default(), hook);
            shoot(&mut yard, 0.0, 1.6);
            yard.run(3.0);
            assert_eq!((yard.health(1), yard.health(2)), healths, "{response:?}");
        }
    }
}

#[test]
fn human_hitboxes_stay_inside_the_capsule_so_they_never_poke_through_a_wall() {
    let mut yard = Yard::new(&mut floor_with(&[[0.0; 3]]));
    let mut controls = Controls::default();
    controls.crouch = true;
    yard.steer(0, controls);
    for _ in 0..12 {
        let (body, capsule) = (yard.entity(0), yard.entity(0).capsule().unwrap());
        let (hitboxes, reach) = (body.hitboxes(), capsule.radius() + 0.001);
        for (yaw, pitch) in (0..72).flat_map(|yaw| (-18..=18).map(move |pitch| (yaw, pitch))) {
            let outward = Aim::from_radians(yaw as f32 * 0.0873, pitch as f32 * 0.0873).direction();
            let ends = [capsule.radius(), capsule.height() - capsule.radius()];
            let heights =
                if pitch == 0 { (0..=20).collect() } else { vec![if pitch > 0 { 20 } else { 0 }] };
            for height in
                heights.into_iter().map(|step| ends[0] + (ends[1] - ends[0]) * step as f32 / 20.0)
            {
                assert!(
                    hitboxes
                        .iter()
                        .all(|hitbox| hitbox.distance(Vec3::Y * height + outward * reach) > 0.0)
                );
            }
        }
        yard.tick();
    }
}
