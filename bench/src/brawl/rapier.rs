//! The brawl in Rapier. Cars are boxes driven by velocity, which spares it their wheels, and a
//! projectile is one ray a tick, with no hitboxes, damage or events.

use fairshot::math::Vec3;
use fairshot::motion::Profile;
use fairshot::world::Settings;
use rapier3d::control::KinematicCharacterController;
use rapier3d::parry::math::{Pose, Rotation, Vector};
use rapier3d::prelude::{
    BroadPhaseBvh, CoefficientCombineRule, ColliderBuilder, ColliderHandle, ColliderSet,
    IslandManager, NarrowPhase, PhysicsWorld, QueryFilter, Ray, RigidBody, RigidBodyBuilder,
    RigidBodyHandle, RigidBodySet,
};

use super::Engine;
use super::scene::{self, Build, Motion, Role, Scene, shots, wire};
use crate::game::PLAYERS;

/// Rapier's default, and the fewer that a game might get away with.
pub const SOLVER_ITERATIONS: [usize; 3] = [4, 2, 1];

/// That of a Fairshot model.
const FRICTION: f32 = 0.6;

/// In m/s². Enough to keep a car near its speed in the crowd, which a Fairshot car throws aside.
const CAR_ACCELERATION: f32 = 30.0;

/// From a character's middle to its eye, in metres.
const TO_EYE: f32 = 0.725;

#[derive(Clone, Copy)]
pub struct SetUp {
    pub scene: Scene,
    pub iterations: usize,
    /// Characters are moved by Rapier's controller. Otherwise they are dynamic capsules, which are
    /// many times faster in a jam.
    pub controller: bool,
}

impl SetUp {
    pub const DEFAULT: Self =
        Self { scene: Scene::BRAWL, iterations: SOLVER_ITERATIONS[0], controller: false };

    pub fn name(self) -> String {
        let characters = if self.controller { "character controller" } else { "dynamic capsules" };
        format!("Rapier {characters}, solver iterations {}", self.iterations)
    }
}

#[derive(Clone, Copy)]
struct Projectile {
    ray: Ray,
    shooter: RigidBodyHandle,
    flown: f32,
}

/// The projectiles of each arena, and the tick, which decides who fires next.
#[derive(Clone)]
struct Air {
    arenas: Vec<Vec<Projectile>>,
    tick: usize,
    ended: usize,
}

pub struct Rapier {
    pub set_up: SetUp,
    world: PhysicsWorld,
    /// By each body's number in the scene.
    handles: Vec<(Role, RigidBodyHandle)>,
    air: Air,
    profile: Profile,
}

/// All that a step reads of the one before, in a world with no joints.
pub struct Saved {
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    air: Air,
}

fn vector(vector: Vec3) -> Vector {
    Vector::new(vector.x, vector.y, vector.z)
}

fn pose(motion: &Motion) -> Pose {
    Pose::from_parts(vector(motion.place), Rotation::from_array(motion.rotation.into()))
}

fn motion(role: Role, body: &RigidBody) -> Motion {
    Motion {
        role,
        place: body.translation().to_array().into(),
        rotation: body.rotation().to_array().into(),
        velocity: body.linvel().to_array().into(),
        spin: body.angvel().to_array().into(),
    }
}

fn rounded(motion: Motion) -> Motion {
    Motion {
        role: motion.role,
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
    pub fn new(set_up: SetUp, motions: &[Motion], build: Build) -> Self {
        let (settings, profile) = (Settings::default(), Profile::default());
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::NEG_Y * settings.body_gravity;
        world.integration_parameters.dt = 1.0 / settings.tick_rate as f32;
        world.integration_parameters.num_solver_iterations = set_up.iterations;
        // Nothing here is fast enough to need it.
        world.integration_parameters.max_ccd_substeps = 0;
        for (centre, half_extents) in set_up.scene.fixed_boxes() {
            world.insert_collider(cuboid(half_extents).translation(vector(centre)), None);
        }

        let capsule =
            ColliderBuilder::capsule_y(0.5 * profile.height - profile.radius, profile.radius);
        let capsule = slippery(capsule).mass(profile.mass);
        let wood = cuboid(Vec3::splat(scene::CRATE_HALF_SIZE)).mass(scene::CRATE_MASS);
        let chassis = slippery(cuboid(Vec3::new(1.0, 0.5, 2.0))).mass(1200.0);
        let weight = profile.gravity / settings.body_gravity;
        let mut handles = vec![(Role::Crate, RigidBodyHandle::invalid()); motions.len()];
        for index in build.order(motions.len()) {
            let motion = &motions[index];
            let body = RigidBodyBuilder::dynamic().pose(pose(motion));
            let body = body.linvel(vector(motion.velocity)).angvel(vector(motion.spin));
            let (body, collider) = match motion.role {
                Role::Character if set_up.controller => {
                    (RigidBodyBuilder::kinematic_position_based().pose(pose(motion)), &capsule)
                }
                Role::Character => (body.lock_rotations().gravity_scale(weight), &capsule),
                Role::Crate => (body, &wood),
                Role::Car => (body, &chassis),
            };
            handles[index] = (motion.role, world.insert(body, collider.clone()).0);
        }
        let air = Air { arenas: vec![Vec::new(); set_up.scene.arenas], tick: 0, ended: 0 };
        Self { set_up, world, handles, air, profile }
    }

    fn fly_projectiles(&mut self) {
        let Self { world, air, handles, .. } = self;
        let (dt, characters) = (world.integration_parameters.dt, handles.chunks(PLAYERS));
        (air.tick, air.ended) = (air.tick + 1, 0);
        for (projectiles, characters) in air.arenas.iter_mut().zip(characters) {
            for (seat, aim) in shots::due(air.tick, projectiles.len(), PLAYERS) {
                let shooter = characters[seat].1;
                let eye = world.bodies[shooter].translation() + Vector::Y * TO_EYE;
                let stray = shots::SPREAD.to_radians() / 2.0;
                let ways: [_; shots::PELLETS] =
                    [Vector::ZERO, Vector::X, Vector::Z, -Vector::X, -Vector::Z];
                projectiles.extend(ways.map(|way| {
                    let velocity = (vector(aim.direction()) + way * stray) * shots::SPEED;
                    Projectile { ray: Ray::new(eye, velocity), shooter, flown: 0.0 }
                }));
            }
            projectiles.retain_mut(|Projectile { ray, shooter, flown }| {
                let filter = QueryFilter::new().exclude_rigid_body(*shooter);
                let hit = world.cast_ray(ray, dt, true, filter);
                (ray.origin, *flown) = (ray.point_at(dt), *flown + dt);
                let flies_on = hit.is_none() && *flown < shots::LIFETIME;
                air.ended += usize::from(!flies_on);
                flies_on
            });
        }
    }

    /// Moves a character with the controller, which also pushes the bodies that it meets.
    fn walk(&mut self, handle: RigidBodyHandle, velocity: Vector) {
        let Self { world, profile, .. } = self;
        let (controller, dt) =
            (KinematicCharacterController::default(), world.integration_parameters.dt);
        let body = &world.bodies[handle];
        let (pose, shape) =
            (*body.position(), world.colliders[body.colliders()[0]].shared_shape().clone());
        let mut queries = world.broad_phase.as_query_pipeline_mut(
            world.narrow_phase.query_dispatcher(),
            &mut world.bodies,
            &mut world.colliders,
            QueryFilter::new().exclude_rigid_body(handle),
        );
        let (wanted, mut met) = ((velocity - Vector::Y * profile.gravity * dt) * dt, Vec::new());
        let moved =
            controller.move_shape(dt, &queries.as_ref(), &*shape, &pose, wanted, |it| met.push(it));
        controller.solve_character_collision_impulses(
            dt,
            &mut queries,
            &*shape,
            profile.mass,
            &met,
        );
        world.bodies[handle].set_next_kinematic_translation(pose.translation + moved.translation);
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
        self.handles.iter().map(|&(role, handle)| motion(role, &saved.bodies[handle]))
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
        for index in 0..self.handles.len() {
            let (role, handle) = self.handles[index];
            match role {
                Role::Character => {
                    let body = &mut self.world.bodies[handle];
                    let inward = vector(scene::inward(body.translation().to_array().into()));
                    let wanted = inward.normalize_or_zero() * self.profile.walk_speed;
                    if self.set_up.controller {
                        self.walk(handle, wanted);
                    } else {
                        urge(body, wanted, self.profile.acceleration * dt);
                    }
                }
                Role::Car => {
                    let body = &mut self.world.bodies[handle];
                    let goal =
                        vector(scene::along_lane(motion(role, body).place)).normalize_or_zero();
                    urge(body, goal * scene::CAR_SPEED, CAR_ACCELERATION * dt);
                    let off_course = (*body.rotation() * Vector::NEG_Z).cross(goal).y;
                    body.set_angvel(body.angvel().with_y(2.0 * off_course), true);
                }
                Role::Crate => {}
            }
        }
        self.world.step();
        self.fly_projectiles();
    }

    fn projectiles(&self) -> [usize; 2] {
        [self.air.arenas.iter().map(Vec::len).sum::<usize>() + self.air.ended, self.air.ended]
    }

    fn motions(&self) -> Vec<Motion> {
        self.handles
            .iter()
            .map(|&(role, handle)| motion(role, &self.world.bodies[handle]))
            .collect()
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
            air: self.air.clone(),
        }
    }

    fn save_over(&self, saved: &mut Saved) {
        saved.islands.clone_from(&self.world.islands);
        saved.broad_phase.clone_from(&self.world.broad_phase);
        saved.narrow_phase.clone_from(&self.world.narrow_phase);
        saved.bodies.clone_from(&self.world.bodies);
        saved.colliders.clone_from(&self.world.colliders);
        saved.air.clone_from(&self.air);
    }

    fn restore(&mut self, saved: &Saved) {
        self.world.islands.clone_from(&saved.islands);
        self.world.broad_phase.clone_from(&saved.broad_phase);
        self.world.narrow_phase.clone_from(&saved.narrow_phase);
        self.world.bodies.clone_from(&saved.bodies);
        self.world.colliders.clone_from(&saved.colliders);
        self.air.clone_from(&saved.air);
    }

    fn restore_snapshot(&mut self, saved: &Saved) {
        for &(_, handle) in &self.handles {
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
        Self::new(self.set_up, &motions, build)
    }
}
