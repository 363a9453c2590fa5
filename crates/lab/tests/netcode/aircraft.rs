//! A game builds an aircraft from a vehicle with no wheels, and forces.

use fairshot::bodies::{Body, Vehicle, VehicleSpec};
use fairshot::math::Vec3;
use fairshot::world::{Controls, Entity, Hooks, Transform, World};

use crate::stage::{Plan, Prop};

/// Jump climbs, forward flies ahead, and right turns.
struct Rotor;

impl Hooks for Rotor {
    fn before_movement(&self, world: &mut World<'_>) {
        let pilot = |it: Entity<'_>| Some((it.get::<Transform>()?.parent?, it.get::<Controls>()?));
        let Some((craft, controls)) = world.entities().find_map(pilot) else { return };
        let (body, facing) =
            (world.get::<Body>(craft).unwrap(), world.pose(craft).unwrap().rotation);
        let mass = VehicleSpec::car().chassis.mass();
        let lift = Vec3::Y * (9.81 + if controls.jump { 5.0 } else { 0.0 });
        let thrust = facing * Vec3::Z * (-10.0 * controls.forward);
        world.force(craft, (lift + thrust - body.velocity) * mass);
        world.torque(craft, (Vec3::Y * -controls.right - body.angular_velocity) * (4.0 * mass));
    }
}

#[test]
fn pilot_flies_by_forces_and_is_never_corrected() {
    let mut craft = VehicleSpec::car();
    craft.wheels.clear();
    let plan = Plan::floor_with(&[[2.0, 0.0, 0.0]]).with(Prop::Vehicle(craft), [0.0, 0.6, 0.0]);
    let mut stage = plan.start_with(|rules| _ = rules.hooks(Rotor));
    let id = stage.session.server.state().with::<Vehicle>().next().unwrap().id();
    let mut controls = Controls::default();
    for change in [
        |it: &mut Controls| it.interact = true,
        |it: &mut Controls| (it.interact, it.jump) = (false, true),
        |it: &mut Controls| (it.jump, it.forward) = (false, 1.0),
        |it: &mut Controls| it.right = 1.0,
    ] {
        change(&mut controls);
        stage.steer(0, controls);
        stage.run(2.0);
    }
    let [x, y, z] = stage.real_place(id).metres();
    assert!(x > 2.0 && (8.0..12.0).contains(&y) && z < -15.0, "{x} {y} {z}");
    assert!((stage.real_feet(0) - stage.real_place(id)).length() < 2.0);
    stage.assert_never_rolled_back(0);
}
