//! The crowd as Rapier's dynamic capsules, which are many times faster in a jam than its
//! character controller. It is set up in each way that might be its fastest.

use fairshot::geometry::Layers;
use fairshot::level::Level;
use fairshot::math::Vec3;
use fairshot::motion::Profile;
use fairshot::world::Settings;
use rapier3d::parry::math::{Pose, Vector};
use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};

use super::{Crowd, Site};
use crate::queries::parry::{ParryLevel, vector};

/// Rapier's default, and the fewer that a game might get away with.
const SOLVER_ITERATIONS: [usize; 3] = [4, 2, 1];

pub struct SetUp {
    pub name: String,
    colliders: Vec<(Pose, SharedShape)>,
    iterations: usize,
}

impl SetUp {
    pub fn has_default_solver(&self) -> bool {
        self.iterations == SOLVER_ITERATIONS[0]
    }

    pub fn all(level: &Level) -> Vec<Self> {
        let mut levels = Vec::new();
        for ParryLevel { shape, .. } in ParryLevel::set_ups(level, Layers::MOVEMENT) {
            match shape.as_compound() {
                Some(compound) => {
                    levels.push(("a collider a brush", compound.shapes().to_vec()));
                    levels.push(("Compound", vec![(Pose::IDENTITY, shape)]));
                }
                None => levels.push(("TriMesh", vec![(Pose::IDENTITY, shape)])),
            }
        }
        let with_each_solver = |(name, colliders): (&str, Vec<_>)| {
            SOLVER_ITERATIONS.map(|iterations| Self {
                name: format!("Rapier dynamic capsules, {name}, solver iterations {iterations}"),
                colliders: colliders.clone(),
                iterations,
            })
        };
        levels.into_iter().flat_map(with_each_solver).collect()
    }
}

pub struct RapierCrowd {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    profile: Profile,
    /// Of a capsule that stands on the point.
    centre: Vector,
}

impl RapierCrowd {
    pub fn new(set_up: &SetUp, site: &Site) -> Self {
        let profile = Profile::default();
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::NEG_Y * profile.gravity;
        world.integration_parameters.dt = 1.0 / Settings::default().tick_rate as f32;
        world.integration_parameters.num_solver_iterations = set_up.iterations;
        // Nothing here is fast enough to need it.
        world.integration_parameters.max_ccd_substeps = 0;
        for (pose, shape) in &set_up.colliders {
            let collider = ColliderBuilder::new(shape.clone()).position(*pose).friction(0.0);
            world.insert_collider(collider, None);
        }

        let to_middle = Vector::Y * (profile.height / 2.0);
        let capsule = ColliderBuilder::capsule_y(to_middle.y - profile.radius, profile.radius)
            .mass(profile.mass)
            .friction(0.0);
        let body = RigidBodyBuilder::dynamic().lock_rotations().can_sleep(false);
        let bodies = (site.starts.iter())
            .map(|feet| body.clone().translation(vector(*feet) + to_middle))
            .map(|body| world.insert(body, capsule.clone()).0)
            .collect();
        Self { world, bodies, profile, centre: vector(site.centre) + to_middle }
    }
}

impl Crowd for RapierCrowd {
    /// Steers as a Fairshot character on the ground does.
    fn tick(&mut self) {
        let most_change = self.profile.acceleration * self.world.integration_parameters.dt;
        for &handle in &self.bodies {
            let body = &mut self.world.bodies[handle];
            let heading = (self.centre - body.translation()).with_y(0.0).normalize_or_zero();
            let change = heading * self.profile.walk_speed - body.linvel().with_y(0.0);
            body.set_linvel(body.linvel() + change.clamp_length_max(most_change), false);
        }
        self.world.step();
    }

    fn places(&self) -> Vec<Vec3> {
        let place =
            |&handle: &RigidBodyHandle| self.world.bodies[handle].translation() - self.centre;
        self.bodies.iter().map(|handle| place(handle).to_array().into()).collect()
    }
}
