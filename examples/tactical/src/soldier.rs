//! A character whose hitboxes hang on an animated skeleton, and who can lean round a corner.

use std::sync::LazyLock;

use fairshot::combat::{Hitbox, Zone};
use fairshot::math::{Angle, Quat, Vec3, max};
use fairshot::motion::Character;
use fairshot::schema::Fields;
use fairshot::skeleton::{Animation, ClipId, Rig, Skeleton, SkeletonError};
use fairshot::world::{Controls, Entity, Hooks, Kind, KindSpec, RulesBuilder, World};

/// In degrees. At this much the eye stays inside the capsule, and so out of walls.
const FULL_LEAN: f32 = 30.0;
/// In degrees a second.
const LEAN_SPEED: f32 = 180.0;
/// From where the spine bends to the eye, in metres.
const SPINE_TO_EYE: f32 = 0.56;
/// Seconds from one clip to another: as long as crouching takes.
const FADE_TIME: f32 = 0.15;
/// The speeds at which the feet of the walk and of the sneak keep to the ground, in metres a second.
const PACES: [f32; 2] = [2.5, 1.0];

/// The skeleton with its hitboxes. `RIG.bones(entity)` on a client's view drives a mesh.
pub static RIG: LazyLock<Rig> = LazyLock::new(|| rig().expect("the game's own rig is valid"));

/// Input: from −1, fully left, to 1.
#[derive(Clone, Copy, Fields)]
pub struct Lean {
    /// Which way, and how far.
    #[field(range = -1.0..=1.0, step = 1.0 / 8.0)]
    pub side: f32,
}

fn rig() -> Result<Rig, SkeletonError> {
    let file = include_bytes!("../assets/soldier.gltf");
    let mut rig = Rig::new(Skeleton::from_bytes("soldier.gltf", file)?);
    rig.bend("spine", 0.4, 1.0)?.bend("head", 0.6, 0.0)?;
    rig.attach("head", Hitbox::capsule(Zone::Head, Vec3::Y * 0.09, Vec3::Y * 0.13, 0.11))?;
    rig.attach("spine", Hitbox::cuboid(Zone::Torso, Vec3::Y * 0.22, Vec3::new(0.18, 0.22, 0.12)))?;
    rig.attach("pelvis", Hitbox::cuboid(Zone::Torso, Vec3::ZERO, Vec3::new(0.17, 0.11, 0.11)))?;
    let limb = |way: Vec3, radius| Hitbox::capsule(Zone::Limb, Vec3::ZERO, way, radius);
    for side in ["left", "right"] {
        rig.bend(&format!("{side}_arm"), 0.6, 0.0)?;
        for (bone, hitbox) in [
            ("arm", limb(Vec3::Y * -0.28, 0.06)),
            ("forearm", limb(Vec3::Y * -0.22, 0.05)),
            ("hand", limb(Vec3::Y * -0.06, 0.05)),
            ("thigh", limb(Vec3::Y * -0.42, 0.085)),
            ("shin", limb(Vec3::Y * -0.38, 0.065)),
            ("foot", limb(Vec3::Z * 0.16, 0.055)),
        ] {
            rig.attach(&format!("{side}_{bone}"), hitbox)?;
        }
    }
    Ok(rig)
}

pub(crate) fn install(rules: &mut RulesBuilder) -> Kind {
    let spec = KindSpec::character("character")
        .with::<Animation>()
        .hitboxes(RIG.reach(), |soldier, hitboxes| RIG.hitboxes(soldier, hitboxes))
        .eye_offset(peek);
    let soldier = rules.kind(spec);
    let clip = |name| RIG.skeleton().clip(name).expect("the game's own rig has its clips");
    let clips = [["idle", "walk"], ["crouch", "sneak"]].map(|stance| stance.map(clip));
    rules.depend_on(&*RIG).input::<Lean>().hooks(Animator { soldier, clips });
    soldier
}

/// How far a lean carries the eye.
fn peek(soldier: Entity<'_>) -> Vec3 {
    let (sin, cos) = soldier.get::<Animation>().unwrap_or_default().lean.sin_cos();
    let yaw = soldier.get::<Controls>().unwrap_or_default().aim.yaw;
    Quat::from_axis_angle(Vec3::Y, yaw) * Vec3::new(sin, cos - 1.0, 0.0) * SPINE_TO_EYE
}

struct Animator {
    soldier: Kind,
    /// Standing and crouched; each still and moving.
    clips: [[ClipId; 2]; 2],
}

impl Hooks for Animator {
    fn after_movement(&self, world: &mut World<'_>) {
        world.for_each(self.soldier, |world, id| {
            if let Some(animation) = world.entity(id).and_then(|it| self.animate(it, world)) {
                world.set(id, &animation);
            }
        });
    }
}

impl Animator {
    fn animate(&self, soldier: Entity<'_>, world: &World<'_>) -> Option<Animation> {
        let (mut animation, seconds) = (soldier.get::<Animation>()?, world.rules().tick_seconds());
        let body = soldier.get::<Character>().filter(|body| body.alive)?;
        let (stance, speed) = (usize::from(body.crouch > 0.25), body.velocity.flat().length());
        animation.fade_to(self.clips[stance][usize::from(speed > 0.3)], seconds / FADE_TIME);
        animation.advance(RIG.skeleton(), seconds * max(speed / PACES[stance], 1.0));

        if let Some(Lean { side }) = world.input(soldier.owner()?) {
            let most = Angle::from_degrees(LEAN_SPEED * seconds).radians();
            let way = (Angle::from_degrees(side * FULL_LEAN) - animation.lean).radians();
            animation.lean = animation.lean + Angle::from_radians(way.clamp(-most, most));
        }
        Some(animation)
    }
}
