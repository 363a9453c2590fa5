//! What each kind of entity looks like. It goes by an entity's parts, so it suits any game.

use fairshot::bodies::{Collider, Model, Shape, Transit, Vehicle, VehicleSpec};
use fairshot::client::DrawnProjectile;
use fairshot::combat::{Arms, HitboxShape, Zone};
use fairshot::cover::Piece;
use fairshot::geometry::Layers;
use fairshot::level::{Level, Trigger};
use fairshot::math::{Angle, Position, Quat, Vec3};
use fairshot::weapons::Weapon;
use fairshot::world::{Controls, Entity, EntityId, Pose, Rules, State};
use macroquad::color::Color;

use super::camera::facing;
use super::facets::{Facet, creases, normal};
use super::glow::Glow;
use super::palette::{self, METAL, RUBBER, blend};
use super::shapes::{Finish, Paint, Triangles, shifted, within};
use super::{Camera, Sketch, player_colour};

/// Cover is at its darkest with no health, and looks whole from this much.
const SOUND_COVER: f32 = 150.0;

/// Projectiles that are faster than this, in metres a second, are drawn as a streak.
const STREAKING: f32 = 200.0;

impl Sketch {
    /// Everything in a state but its projectiles, and the level's triggers. `viewer` is the
    /// character whose eyes the camera is, which is left out.
    pub fn state(&mut self, state: &State, level: &Level, viewer: Option<EntityId>) {
        for entity in state.entities().filter(|entity| Some(entity.id()) != viewer) {
            let Some(pose) = state.pose(entity.id()) else { continue };
            let collider = entity.get::<Collider>().filter(|collider| collider.solid);
            if let Some(transit) = entity.get::<Transit>() {
                self.mover(level, transit, pose);
            } else if let Some(model) = collider.and_then(|it| state.rules().model(it.model)) {
                self.prop(entity, model, pose);
            } else {
                self.figure(state, entity, pose);
            }
        }
        level.trigger_volumes().for_each(|(trigger, triangles)| self.volume(trigger, &triangles));
    }

    /// A projectile in flight.
    pub fn projectile(&mut self, projectile: &DrawnProjectile, rules: &Rules) {
        let DrawnProjectile { position, velocity, weapon, .. } = *projectile;
        let Some(weapon) = rules.settings().weapons.get(weapon) else { return };
        let back = -velocity.normalized().unwrap_or(Vec3::Y);
        let tail = |length: f32| [position + back * length, position];
        let radius = weapon.projectile.map_or(0.0, |it| it.radius).max(0.015);
        if velocity.length() > STREAKING {
            self.glows.push((Glow::Line(tail(6.0), 2.0 * radius), palette::FLASH));
        } else if weapon.projectile.is_some_and(|it| it.bounce.is_some()) {
            self.solids.capsule(tail(0.0), radius, Paint::plain(palette::TANK));
            self.glows.push((Glow::Puff(position, 3.0 * radius), palette::BAD.with_alpha(0.5)));
        } else if weapon.blast.is_some() {
            self.solids.capsule(tail(0.4), radius, Paint::plain(METAL));
            self.glows.push((Glow::Puff(position + back * 0.6, 0.4), palette::FIRE));
            self.glows.push((Glow::Puff(position + back * 0.7, 0.2), palette::FLASH));
        } else {
            self.solids.cylinder(tail(0.8), radius, Paint::plain(palette::CRATE));
            self.glows.push((Glow::Line(tail(3.0), radius), palette::TEXT.with_alpha(0.5)));
        }
    }

    /// The weapon in the viewer's own hands. `lowered` and `recoil` are from 0 to 1.
    pub fn held_weapon(&mut self, camera: &Camera, weapon: &Weapon, lowered: f32, recoil: f32) {
        let tilt = Angle::from_radians(0.12 * recoil - 0.6 * lowered);
        let offset = Vec3::new(0.11, -0.1 - 0.04 * lowered, -0.19 + 0.025 * recoil);
        // Small and close, so that it stays inside its owner's capsule and out of walls.
        gun(
            &mut self.held,
            within(camera.pose(), offset, Quat::from_axis_angle(Vec3::X, tilt)),
            weapon,
            0.3,
        );
    }

    /// A character is drawn as its hitboxes, so what is seen is what can be hit.
    fn figure(&mut self, state: &State, entity: Entity<'_>, pose: Pose) {
        let hitboxes = entity.hitboxes();
        let colour = entity.owner().map_or(palette::FAINT, |owner| player_colour(state, owner));
        let look = entity.get::<Controls>().map(|controls| facing(controls.aim));
        for hitbox in hitboxes.iter() {
            let paint = Paint::plain(match hitbox.zone() {
                Zone::Head => blend(colour, palette::TEXT, 0.7),
                Zone::Limb => blend(colour, METAL, 0.45),
                _ => colour,
            });
            match hitbox.shape() {
                HitboxShape::Cuboid { centre, rotation, half_extents } => {
                    self.solids.cuboid(within(pose, centre, rotation), half_extents, paint);
                }
                HitboxShape::Capsule { from, to, radius } => {
                    let ends = [from, to].map(|end| pose.position + pose.rotation * end);
                    self.solids.capsule(ends, radius, paint);
                    if let Some(look) = look.filter(|_| hitbox.zone() == Zone::Head) {
                        let visor = [-0.3, 0.3].map(|x| look * Vec3::new(x, 0.08, -0.58) * radius);
                        let visor = visor.map(|offset| ends[0] + offset);
                        self.solids.capsule(visor, 0.42 * radius, Paint::plain(RUBBER));
                    }
                }
                _ => {}
            }
        }

        let held = entity.get::<Arms>().and_then(|arms| arms.weapon());
        let weapon = held.and_then(|id| state.rules().settings().weapons.get(id));
        if let (Some(weapon), Some(rotation), Some(position), false) =
            (weapon, look, state.eye(entity.id()), hitboxes.is_empty())
        {
            gun(
                &mut self.solids,
                shifted(Pose { position, rotation }, 0.2, -0.48, -0.25),
                weapon,
                1.0,
            );
        }
    }

    fn volume(&mut self, trigger: Trigger, triangles: &[[Position; 3]]) {
        /// Its sides are drawn this far in, in metres, or they would flicker on the walls.
        const INSET: f32 = 0.03;
        let opacity = if matches!(trigger, Trigger::Hurt { .. }) { 0.7 } else { 0.3 };
        let colour = palette::trigger(trigger).with_alpha(opacity);
        for corners in triangles {
            let inward = normal(*corners) * -INSET;
            self.glows.push((Glow::Veil(corners.map(|corner| corner + inward)), colour));
        }
    }

    fn mover(&mut self, level: &Level, transit: Transit, pose: Pose) {
        let Some(mover) = level.movers().get(usize::from(transit.mover)) else { return };
        let visible = mover.solids().filter(|it| it.surface().layers.intersects(Layers::SHOTS));
        let triangles = visible.flat_map(|solid| solid.triangles());
        self.hull(triangles.map(|it| it.map(|corner| corner - mover.home())), pose, palette::MOVER);
    }

    fn prop(&mut self, entity: Entity<'_>, model: &Model, pose: Pose) {
        let colour = match (model.vehicle(), entity.get::<Piece>()) {
            (Some(spec), _) if spec.pivot_rate > 0.0 => palette::TANK,
            (Some(_), _) => blend(palette::distinct(entity.id().to_bits()), METAL, 0.4),
            (None, Some(piece)) => blend(METAL, palette::COVER, 0.3 + piece.health / SOUND_COVER),
            (None, None) => palette::CRATE,
        };
        match *model.shape() {
            Shape::Cuboid { half_extents } => {
                self.solids.cuboid(pose, half_extents, Paint(colour, Finish::Framed));
                if let Some(spec) = model.vehicle() {
                    self.coachwork(pose, half_extents, spec.seats.len());
                }
            }
            Shape::Capsule { radius, height } => {
                let end =
                    |side: f32| shifted(pose, 0.0, side * (0.5 * height - radius), 0.0).position;
                self.solids.capsule([end(-1.0), end(1.0)], radius, Paint::plain(colour));
            }
            Shape::Hull { ref triangles } => self.hull(triangles.iter().copied(), pose, colour),
            _ => {}
        }
        if let Some((spec, vehicle)) = model.vehicle().zip(entity.get()) {
            self.wheels(spec, vehicle, pose);
        }
    }

    fn hull(&mut self, triangles: impl Iterator<Item = [Vec3; 3]>, pose: Pose, colour: Color) {
        let paint = Paint(colour, Finish::Framed);
        let placed = triangles.map(|it| it.map(|corner| pose.position + pose.rotation * corner));
        let facets: Vec<_> = placed.map(|corners| Facet { corners, paint }).collect();
        for (facet, lined) in facets.iter().zip(creases(&facets)) {
            self.solids.facet(facet.corners, lined, paint);
        }
    }

    /// Trim that tells front from back. It lies flat on the chassis, since only that stops a shot.
    fn coachwork(&mut self, pose: Pose, half: Vec3, seats: usize) {
        let mut panel = |at: [f32; 3], size: [f32; 3], paint: Paint| {
            let [at, size] =
                [at, size].map(|[x, y, z]| Vec3::new(x * half.x, y * half.y, z * half.z));
            self.solids.cuboid(within(pose, at, Quat::IDENTITY), size, paint);
        };
        let cockpit = if seats > 1 { [0.78, 0.05, 0.5] } else { [0.4, 0.1, 0.25] };
        panel([0.0, 1.0, 0.15], cockpit, Paint::plain(RUBBER));
        panel([0.0, 1.0, -0.68], [0.16, 0.02, 0.3], Paint::plain(palette::TEXT));
        panel([0.0, -0.75, 0.0], [1.02, 0.27, 1.03], Paint::plain(METAL));
        panel([0.0, 0.15, -1.0], [0.36, 0.3, 0.012], Paint::plain(RUBBER));
        for x in [-0.68, 0.68] {
            panel([x, 0.3, -1.0], [0.18, 0.2, 0.015], Paint(palette::FLASH, Finish::Bright));
            panel([x, 0.4, 1.0], [0.2, 0.14, 0.015], Paint(palette::BAD, Finish::Bright));
        }
    }

    fn wheels(&mut self, spec: &VehicleSpec, vehicle: Vehicle, pose: Pose) {
        /// How much of its travel a spring has left under a vehicle's own weight.
        const AT_REST: f32 = 0.87;
        let radius = 0.58 * spec.suspension;
        for wheel in &spec.wheels {
            let turn =
                Angle::from_degrees(-vehicle.steering * wheel.steering * spec.steering_angle);
            let place = wheel.mount - Vec3::Y * (AT_REST * spec.suspension - radius);
            let hub = within(pose, place, Quat::from_axis_angle(Vec3::Y, turn));
            let axle = |half: f32| [-half, half].map(|x| shifted(hub, x, 0.0, 0.0).position);
            self.solids.cylinder(axle(0.28), radius, Paint::plain(RUBBER));
            self.solids.cylinder(axle(0.3), 0.5 * radius, Paint::plain(palette::FAINT));
        }
    }
}

/// A gun whose build tells what it fires. Its grip is at `pose`.
fn gun(out: &mut Triangles, pose: Pose, weapon: &Weapon, scale: f32) {
    let (length, bore, accent) = match (weapon.projectile, weapon.blast) {
        (Some(round), Some(_)) if round.bounce.is_some() => (0.45, 0.05, palette::TANK),
        (Some(_), Some(_)) => (0.7, 0.06, palette::BAD),
        (Some(round), None) if round.speed > STREAKING => (0.9, 0.013, palette::SERVER),
        (Some(_), None) => (0.6, 0.008, palette::CRATE),
        (None, _) if weapon.pellets > 1 => (0.55, 0.027, palette::FIRE),
        (None, _) => (0.62, 0.015, palette::SEEN),
    };
    let at = |y: f32, z: f32| shifted(pose, 0.0, y * scale, z * scale);
    let mut block = |y: f32, z: f32, half: [f32; 3], paint: Paint| {
        out.cuboid(at(y, z), Vec3::from(half) * scale, paint);
    };
    let steel = Paint::plain(blend(METAL, palette::FAINT, 0.2));
    block(0.0, -0.1, [0.03, 0.045, 0.24], steel);
    block(-0.1, 0.03, [0.022, 0.07, 0.03], Paint::plain(RUBBER));
    block(-0.1, -0.18, [0.018, 0.08, 0.04], Paint::plain(METAL));
    block(0.056, -0.12, [0.012, 0.012, 0.16], Paint::plain(RUBBER));
    block(0.012, -0.14, [0.033, 0.007, 0.15], Paint(accent, Finish::Bright));
    if bore < 0.01 {
        block(0.01, 0.08 - length, [0.24, 0.012, 0.018], Paint::plain(accent));
    }
    let barrel = [-0.2, -length].map(|z| at(0.01, z).position);
    out.cylinder(barrel, bore * scale, Paint::plain(METAL));
}
