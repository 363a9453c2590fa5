//! Places and turns. Both sides use metres, with Y up and −Z ahead.

use bevy_ecs::prelude::*;
use bevy_math::{DVec3, EulerRot, Quat, Vec3};
use bevy_transform::components::Transform;
use fairshot::client::DrawnProjectile;
use fairshot::math::Position;
use fairshot::motion::Character;
use fairshot::world::{Controls, State};

use crate::PlayerInput;
use crate::session::Shown;

/// Put this on your camera, which must have no parent. It then looks from the player's eye, where
/// their shots start, along the aim in [`PlayerInput`].
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Eye;

/// A place in the match, as Bevy has it.
pub fn to_translation(position: Position) -> Vec3 {
    DVec3::from(position.metres()).as_vec3()
}

/// A place in Bevy's world, as the match has it.
pub fn to_position(translation: Vec3) -> Position {
    translation.as_dvec3().to_array().into()
}

/// Where an entity is in the world. A character faces where it aims.
pub(crate) fn of_entity(state: &State, entity: fairshot::world::Entity<'_>) -> Option<Transform> {
    let pose = state.pose(entity.id())?;
    let controls = entity.get::<Character>().and(entity.get::<Controls>());
    let facing = controls.map_or(Quat::IDENTITY, |it| Quat::from_rotation_y(it.aim.yaw.radians()));
    let rotation = Quat::from_array(pose.rotation.into()) * facing;
    Some(Transform::from_translation(to_translation(pose.position)).with_rotation(rotation))
}

/// A projectile points the way that it flies.
pub(crate) fn of_projectile(projectile: &DrawnProjectile) -> Transform {
    let velocity = Vec3::from_array(projectile.velocity.into());
    Transform::from_translation(to_translation(projectile.position)).looking_to(velocity, Vec3::Y)
}

pub(crate) fn place_eyes(
    shown: Shown,
    input: Res<PlayerInput>,
    cameras: Query<&mut Transform, With<Eye>>,
) {
    let Some((state, own)) = shown.state().zip(shown.viewpoint()) else { return };
    let Some(eye) = state.eye(own.id()).or(state.pose(own.id()).map(|it| it.position)) else {
        return;
    };
    let aim = input.controls.aim;
    for mut camera in cameras {
        camera.translation = to_translation(eye);
        camera.rotation =
            Quat::from_euler(EulerRot::YXZ, aim.yaw.radians(), aim.pitch.radians(), 0.0);
    }
}
