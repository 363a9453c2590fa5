use super::{Hitbox, Hitboxes, Zone};
use crate::math::{Quat, Vec3};
use crate::motion::Character;
use crate::world::{Controls, Entity};

/// Poses a head, a torso, two arms and two legs, in that order, inside a character's capsule.
/// They follow its yaw and crouch. Characters use this unless their kind says otherwise.
pub(crate) fn humanoid(entity: Entity<'_>, hitboxes: &mut Hitboxes) {
    let (Some(character), Some(controls)) = (entity.get::<Character>(), entity.get::<Controls>())
    else {
        return;
    };
    let profile = entity.rules.profile(&character);
    // Widths are shares of the capsule's radius.
    let unit = profile.radius;
    let height = profile.height_at(character.crouch);
    let eye = profile.eye_height(character.crouch);
    let neck = eye - 0.33 * unit;
    let hip = 0.48 * height;

    let facing = Quat::from_axis_angle(Vec3::Y, controls.aim.yaw);
    let mut add = |hitbox: Hitbox| hitboxes.add(hitbox.facing(facing));
    add(Hitbox::capsule(Zone::Head, Vec3::Y * eye, Vec3::Y * eye, 0.35 * unit));
    let chest = Vec3::new(0.56 * unit, 0.5 * (neck - hip), 0.36 * unit);
    add(Hitbox::cuboid(Zone::Torso, Vec3::Y * (0.5 * (neck + hip)), chest));
    for side in [-unit, unit] {
        let shoulder = Vec3::new(0.72 * side, neck - 0.25 * unit, 0.0);
        let hand = Vec3::new(0.66 * side, hip + 0.2 * unit, -0.4 * unit);
        add(Hitbox::capsule(Zone::Limb, shoulder, hand, 0.18 * unit));
    }
    for side in [-unit, unit] {
        let thigh = Vec3::new(0.27 * side, hip, -0.35 * unit * character.crouch);
        let ankle = Vec3::new(0.27 * side, 0.36 * unit, 0.0);
        add(Hitbox::capsule(Zone::Limb, thigh, ankle, 0.28 * unit));
    }
}
