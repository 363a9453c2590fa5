//! What only the rest of the library can see. The tests of behaviour are in `tests/`.

use std::sync::Arc;

use super::{Body, Model, ModelId, VehicleSpec, collider_radius, seat_weapon, sweep_collider};
use crate::geometry::{Capsule, Layers, Sweep};
use crate::level::Level;
use crate::math::{Angle, Position, Quat, Vec3};
use crate::world::{
    History, Hooks, Kind, KindSpec, Player, PlayerId, Record, Role, Rules, Settings, Simulation,
    State, Tick, World,
};

/// A tank with the player in it, and two crates in the air: one 5 m away and one 50 m away.
struct Range {
    kinds: [Kind; 3],
    models: [ModelId; 2],
}

impl Hooks for Range {
    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        let Self { kinds: [person, body, vehicle], models: [cube, tank] } = *self;
        for x in [5.0, 50.0] {
            world.place(body, cube, Position::new(x, 3.0, 0.0), Quat::IDENTITY);
        }
        let tank =
            world.place(vehicle, tank, Position::new(0.0, 3.0, 0.0), Quat::IDENTITY).unwrap();
        let rider = world.spawn(person, Some(player.entity())).unwrap();
        world.respawn(rider, Position::ORIGIN, Angle::ZERO);
        world.update(player.entity(), |it: &mut Player| it.viewpoint = Some(rider));
        assert!(world.board(rider, tank, 0));
    }
}

fn after_a_second(radius: f32) -> (State, Arc<Level>, PlayerId) {
    let mut level = Level::builder();
    level
        .cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(99.0, 1.0, 99.0))
        .spawn(Position::ORIGIN, Angle::ZERO);
    let mut rules = Rules::builder(Settings::default());
    let kinds = [KindSpec::character("person"), KindSpec::body("crate"), KindSpec::vehicle("tank")]
        .map(|it| rules.kind(it));
    let models = [
        rules.model(Model::cuboid(Vec3::splat(0.5), 20.0).unwrap()),
        rules.model(VehicleSpec::tank()),
    ];
    rules.hooks(Range { kinds, models });
    let (rules, level, player) =
        (rules.build().unwrap(), Arc::new(level.build().unwrap()), PlayerId::new(0).unwrap());

    let (mut state, mut history) = (State::new(&rules, Tick(0)), History::new(&rules));
    let (mut simulation, mut record) = (Simulation::new(level.clone()), Record::default());
    simulation.role = Role::Client { player, radius };
    record.join(player);
    (0..64).for_each(|_| simulation.step(&mut state, &mut history, &record));
    (state, level, player)
}

#[test]
fn client_moves_only_its_ride_and_the_bodies_within_its_radius() {
    let fallen = |radius| {
        let (state, ..) = after_a_second(radius);
        let has_fallen = |id| state.pose(id).unwrap().position.metres()[1] < 3.0;
        state.with::<Body>().map(|entity| has_fallen(entity.id())).collect::<Vec<_>>()
    };
    assert_eq!(fallen(0.0), [false, false, true]);
    assert_eq!(fallen(20.0), [true, false, true]);
}

#[test]
fn rider_of_a_tank_has_its_shell_and_its_hull_stops_a_ray() {
    let (state, level, player) = after_a_second(20.0);
    let rider = state.viewpoint(player).unwrap();
    assert_eq!(
        seat_weapon(&state, rider).unwrap(),
        state.rules().settings().weapons.find("shell").unwrap()
    );

    let tank = state.entity(state.seat(rider.id()).unwrap().0).unwrap();
    let ray = Sweep { shape: Capsule::POINT, start: Vec3::X * 3.0, delta: Vec3::X * -3.0 };
    assert_eq!(sweep_collider(tank, &level, &ray, Layers::SHOTS).unwrap().0.fraction, 0.5);
    assert_eq!(collider_radius(tank, &level), Some(Vec3::new(1.5, 0.7, 2.5).length()));
    assert_eq!(collider_radius(rider, &level), None);
}
