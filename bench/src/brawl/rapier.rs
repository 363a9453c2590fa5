//! The brawl in Rapier. Characters are dynamic capsules, which are many times faster in a jam than
//! its character controller. Cars are boxes driven by velocity, which spares it their wheels.

use fairshot::math::Vec3;
use fairshot::motion::Profile;
use fairshot::world::Settings;
use rapier3d::parry::math::{Pose, Rotation, Vector};
use rapier3d::prelude::{
    BroadPhaseBvh, CoefficientCombineRule, ColliderBuilder, ColliderHandle, ColliderSet,
    IslandManager, NarrowPhase, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle,
    RigidBodySet,
};

use super::Engine;
use super::scene::{self, BODIES, Build, Motion, Role, wire};

/// Rapier's default, and the fewer that a game might get away with.
pub const SOLVER_ITERATIONS: [usize; 3] = [4, 2, 1];

/// That of a Fairshot model.
const FRICTION: f32 = 0.6;

/// In m/s². Enough to keep a car near its speed in the crowd, which a Fairshot car throws aside.
const CAR_ACCELERATION: f32 = 30.0;

pub struct Rapier {
    world: PhysicsWorld,
    /// By each body's number in the scene.
    handles: Vec<RigidBodyHandle>,
    profile: Profile,
}

/// All that a step reads of the one before, in a world with no joints.
pub struct Saved {
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
}

fn vector(vector: Vec3) -> Vector {
    Vector::new(vector.x, vector.y, vector.z)
}

fn pose(motion: &Motion) -> Pose {
    Pose::from_parts(vector(motion.place), Rotation::from_array(motion.rotation.into()))
}

fn motion(body: &RigidBody) -> Motion {
    Motion {
        place: body.translation().to_array().into(),
        rotation: body.rotation().to_array().into(),
        velocity: body.linvel().to_array().into(),
        spin: body.angvel().to_array().into(),
    }
}

fn rounded(motion: Motion) -> Motion {
    Motion {
        place: wire::place(motion.place),
        rotation: wire::rotation(motion.rotation),
        velocity: wire::velocity(motion.velocity),
        spin: wire::velocity(motion.spin),
    }
}

fn cuboid(half_extents: Vec3) -> ColliderBuilder {
    ColliderBuilder::cuboid(half_extents.x, half_extents.y, half_extents.z).friction(FRICTION)
}

/// For what is driven, and so has its own grip.
fn slippery(collider: ColliderBuilder) -> ColliderBuilder {
    collider.friction(0.0).friction_combine_rule(CoefficientCombineRule::Min)
}

impl Rapier {
    /// A world with the bodies inserted in `order`.
    pub fn new(iterations: usize, motions: &[Motion], order: &[usize]) -> Self {
        let (settings, profile) = (Settings::default(), Profile::default());
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::NEG_Y * settings.body_gravity;
        world.integration_parameters.dt = 1.0 / settings.tick_rate as f32;
        world.integration_parameters.num_solver_iterations = iterations;
        // Nothing here is fast enough to need it.
        world.integration_parameters.max_ccd_substeps = 0;
        for (centre, half_extents) in scene::fixed_boxes() {
            world.insert_collider(cuboid(half_extents).translation(vector(centre)), None);
        }

        let capsule =
            ColliderBuilder::capsule_y(0.5 * profile.height - profile.radius, profile.radius);
        let capsule = slippery(capsule).mass(profile.mass);
        let wood = cuboid(Vec3::splat(scene::CRATE_HALF_SIZE)).mass(scene::CRATE_MASS);
        let chassis = slippery(cuboid(Vec3::new(1.0, 0.5, 2.0))).mass(1200.0);
        let weight = profile.gravity / settings.body_gravity;
        let mut handles = vec![RigidBodyHandle::invalid(); BODIES];
        for &index in order {
            let motion = &motions[index];
            let body = RigidBodyBuilder::dynamic().pose(pose(motion));
            let body = body.linvel(vector(motion.velocity)).angvel(vector(motion.spin));
            let (body, collider) = match Role::of(index) {
                Role::Character => (body.lock_rotations().gravity_scale(weight), &capsule),
                Role::Crate => (body, &wood),
                Role::Car => (body, &chassis),
            };
            handles[index] = world.insert(body, collider.clone()).0;
        }
        Self { world, handles, profile }
    }

    pub fn iterations(&self) -> usize {
        self.world.integration_parameters.num_solver_iterations
    }

    /// Builds the tree and finds the contacts, with nothing moving.
    pub fn find_contacts(&mut self) {
        self.world.detect_collisions(&(), &());
    }

    /// For each pair that is near, its gap in metres and whether both are characters.
    /// An overlap is below zero.
    pub fn gaps(&self) -> impl Iterator<Item = (f32, bool)> {
        let is_character =
            |handle: ColliderHandle| self.world.colliders[handle].shape().as_capsule().is_some();
        self.world.contact_pairs().filter_map(move |pair| {
            let gap = pair.find_deepest_contact()?.1.dist;
            Some((gap, is_character(pair.collider1) && is_character(pair.collider2)))
        })
    }

    fn saved_motions(&self, saved: &Saved) -> impl Iterator<Item = Motion> {
        self.handles.iter().map(|&handle| motion(&saved.bodies[handle]))
    }
}

/// Changes a body's level velocity towards `wanted`, by no more than `most`.
fn urge(body: &mut RigidBody, wanted: Vector, most: f32) {
    let change = (wanted - body.linvel().with_y(0.0)).clamp_length_max(most);
    body.set_linvel(body.linvel() + change, true);
}

impl Engine for Rapier {
    type Saved = Saved;

    fn tick(&mut self) {
        let dt = self.world.integration_parameters.dt;
        for (index, &handle) in self.handles.iter().enumerate() {
            match Role::of(index) {
                Role::Character => {
                    let body = &mut self.world.bodies[handle];
                    let inward = -body.translation().with_y(0.0).normalize_or_zero();
                    urge(body, inward * self.profile.walk_speed, self.profile.acceleration * dt);
                }
                Role::Car => {
                    let body = &mut self.world.bodies[handle];
                    let goal = vector(scene::along_lane(motion(body).place)).normalize_or_zero();
                    urge(body, goal * scene::CAR_SPEED, CAR_ACCELERATION * dt);
                    let off_course = (*body.rotation() * Vector::NEG_Z).cross(goal).y;
                    body.set_angvel(body.angvel().with_y(2.0 * off_course), true);
                }
                Role::Crate => {}
            }
        }
        self.world.step();
    }

    fn motions(&self) -> Vec<Motion> {
        self.handles.iter().map(|&handle| motion(&self.world.bodies[handle])).collect()
    }

    fn awake(&self) -> usize {
        self.world.rigid_bodies().filter(|(_, body)| !body.is_sleeping()).count()
    }

    fn save(&self) -> Saved {
        Saved {
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
        }
    }

    fn save_over(&self, saved: &mut Saved) {
        saved.islands.clone_from(&self.world.islands);
        saved.broad_phase.clone_from(&self.world.broad_phase);
        saved.narrow_phase.clone_from(&self.world.narrow_phase);
        saved.bodies.clone_from(&self.world.bodies);
        saved.colliders.clone_from(&self.world.colliders);
    }

    fn restore(&mut self, saved: &Saved) {
        self.world.islands.clone_from(&saved.islands);
        self.world.broad_phase.clone_from(&saved.broad_phase);
        self.world.narrow_phase.clone_from(&saved.narrow_phase);
        self.world.bodies.clone_from(&saved.bodies);
        self.world.colliders.clone_from(&saved.colliders);
    }

    fn restore_snapshot(&mut self, saved: &Saved) {
        for &handle in &self.handles {
            let (from, body) = (&saved.bodies[handle], &mut self.world.bodies[handle]);
            let wakes = !from.is_sleeping();
            body.set_position(*from.position(), wakes);
            body.set_linvel(from.linvel(), wakes);
            body.set_angvel(from.angvel(), wakes);
        }
    }

    fn joining(&self, saved: &Saved) -> Self {
        self.rebuilt(saved, Build::Plain)
    }

    fn rebuilt(&self, saved: &Saved, build: Build) -> Self {
        let sent = |motion| if build == Build::Rounded { rounded(motion) } else { motion };
        let motions: Vec<_> = self.saved_motions(saved).map(sent).collect();
        Self::new(self.iterations(), &motions, &build.order())
    }
}
