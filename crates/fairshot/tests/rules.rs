//! What a game may register, and what the state does with it.

mod yard;

use fairshot::deathmatch::Deathmatch;
use fairshot::math::{Angle, Position, Quat, Vec3};
use fairshot::motion::Character;
use fairshot::schema::{Audience, Fields};
use fairshot::world::{
    EntityId, Hooks, Kind, KindSpec, Overflow, OverflowCause, Rules, RulesBuilder, Settings,
    Transform, World,
};
use yard::{Yard, floor_with, walk};

#[derive(Debug, PartialEq, Fields)]
struct Gauge {
    #[field(range = 5..=10)]
    count: i32,
    #[field(range = -1.0..=1.0, step = 0.25)]
    level: f32,
}

#[derive(Fields)]
struct Backwards {
    #[field(range = 300..=400)]
    byte: u8,
}

#[derive(Fields)]
struct Huge {
    words: [i32; 200],
}

fn refusal(change: impl FnOnce(&mut Settings), add: impl FnOnce(&mut RulesBuilder)) -> String {
    let mut settings = Settings::default();
    change(&mut settings);
    let mut rules = Rules::builder(settings);
    add(&mut rules);
    rules.build().err().expect("the rules were accepted").to_string()
}

#[test]
fn faulty_descriptions_are_refused_by_name() {
    let kind = |spec: KindSpec| refusal(|_| {}, |rules| _ = rules.kind(spec));
    assert_eq!(kind(KindSpec::new("player")), "\"player\" is registered twice");
    assert_eq!(
        kind(KindSpec::new("dial").with::<Gauge>().with::<Gauge>()),
        "\"dial\" has Gauge.count twice"
    );
    assert_eq!(
        kind(KindSpec::new("dial").with::<Backwards>()),
        "\"dial\" gives Backwards.byte an empty range"
    );
    assert_eq!(
        kind(KindSpec::new("dial").with::<Huge>()),
        "\"dial\" has 202 words; the limit is 128"
    );
    assert_eq!(
        kind(KindSpec::new("ghost").with::<Character>()),
        "\"ghost\" also needs a Transform"
    );
    assert!(
        refusal(|_| {}, |rules| _ = rules.event::<Huge>(Audience::All)).contains("the limit is 24")
    );
    assert!(refusal(|_| {}, |rules| _ = rules.input::<Huge>()).starts_with("\"input\" has"));
}

#[test]
fn settings_out_of_range_are_refused_with_the_range() {
    assert_eq!(refusal(|it| it.tick_rate = 0, |_| {}), "tick_rate is 0; it must be from 20 to 128");
    assert_eq!(
        refusal(|it| it.profiles[0].mass = f32::NAN, |_| {}),
        "a profile's mass is NaN; it must be from 1 to 100000"
    );
    assert!(refusal(|it| it.profiles.clear(), |_| {}).contains("profiles"));
}

/// Runs a closure as the last hook of the first tick.
struct Once<F>(F);

impl<F: Fn(&mut World<'_>) + Send + Sync + 'static> Hooks for Once<F> {
    fn end_tick(&self, world: &mut World<'_>) {
        if world.tick().0 == 1 {
            self.0(world);
        }
    }
}

fn with_dials(script: impl Fn(&mut World<'_>, Kind) + Send + Sync + 'static) -> Yard {
    Yard::with(&mut floor_with(&[[0.0; 3]]), Settings::default(), Deathmatch::default(), |rules| {
        let dial = rules.kind(KindSpec::new("dial").with::<Transform>().with::<Gauge>().limit(3));
        rules.hooks(Once(move |world: &mut World<'_>| script(world, dial)));
    })
}

fn overflows(yard: &Yard) -> Vec<OverflowCause> {
    yard.events::<Overflow>().iter().map(|it| it.cause).collect()
}

#[test]
fn values_are_rounded_to_their_step_and_clamped_with_a_report() {
    let yard = with_dials(|world, dial| {
        let id = world.spawn(dial, None).unwrap();
        assert_eq!(world.get(id), Some(Gauge { count: 5, level: 0.0 }));
        world.set(id, &Gauge { count: 7, level: 0.4 });
        assert_eq!(world.get(id), Some(Gauge { count: 7, level: 0.5 }));
        world.set(id, &Gauge { count: 99, level: -8.0 });
        assert_eq!(world.get(id), Some(Gauge { count: 10, level: -1.0 }));
        world.set(id, &Gauge { count: 7, level: f32::NAN });
        assert_eq!(world.get(id), Some(Gauge { count: 7, level: 0.0 }));
    });
    assert_eq!(overflows(&yard), [OverflowCause::Range; 2]);
}

#[test]
fn spawn_past_the_limit_gives_nothing_and_is_reported() {
    let yard = with_dials(|world, dial| {
        (0..4).for_each(|count| assert_eq!(world.spawn(dial, None).is_some(), count < 3))
    });
    assert_eq!(
        (yard.state.with::<Gauge>().count(), overflows(&yard)),
        (3, vec![OverflowCause::Count])
    );
}

#[test]
fn visitor_that_despawns_still_meets_everyone_once() {
    let yard = with_dials(|world, dial| {
        let mut spawned: Vec<EntityId> = (0..3).flat_map(|_| world.spawn(dial, None)).collect();
        let mut visited = Vec::new();
        world.for_each(dial, |world, id| {
            visited.push(id);
            world.despawn(id);
        });
        spawned.sort();
        assert_eq!(visited, spawned);
    });
    assert_eq!(yard.state.with::<Gauge>().count(), 0);
}

#[test]
fn child_is_placed_in_its_parents_frame() {
    let yard = with_dials(|world, dial| {
        let [parent, child] = [0; 2].map(|_| world.spawn(dial, None).unwrap());
        let mut frame = Transform::at(Position::new(100.0, 0.0, 0.0));
        frame.rotation = Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(90.0));
        world.set(parent, &frame);
        let mut seat = Transform::at(Position::new(0.0, 1.0, -2.0));
        seat.parent = Some(parent);
        world.set(child, &seat);
    });
    let places: Vec<_> =
        yard.state.with::<Gauge>().map(|it| yard.state.pose(it.id()).unwrap().position).collect();
    assert!(places.contains(&Position::new(98.0, 1.0, 0.0)), "{places:?}");
}

#[test]
fn restored_state_runs_to_the_same_hash_and_another_input_does_not() {
    let mut yard = Yard::new(&mut floor_with(&[[0.0; 3], [1.0, 0.0, 0.1]]));
    let saved = (yard.state.clone(), yard.history.clone());
    let hashes = [Vec3::X, Vec3::Z, Vec3::X].map(|heading| {
        yard.state.clone_from(&saved.0);
        yard.history.clone_from(&saved.1);
        yard.steer(0, walk(heading));
        yard.run(1.0);
        yard.state.hash()
    });
    assert!(hashes[0] == hashes[2] && hashes[0] != hashes[1]);
}
