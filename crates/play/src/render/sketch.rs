//! The list of things to draw.

use std::f32::consts::TAU;

use fairshot::bodies::{Collider, Shape, Transit};
use fairshot::combat::{Hitbox, HitboxShape};
use fairshot::level::Level;
use fairshot::math::{Aim, Position, Vec3};
use fairshot::world::{EntityId, Pose, State};
use macroquad::color::Color;

use super::camera::facing;
use super::glow::Glow;
use super::shapes::{Triangles, within};

/// What lines are drawn with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    colour: Color,
    pixels: f32,
}

impl Pen {
    /// A pen that is this many pixels wide at any distance.
    pub fn new(colour: Color, pixels: f32) -> Self {
        Self { colour, pixels }
    }
}

/// All that one frame shows besides the level.
#[derive(Default)]
pub struct Sketch {
    pub(super) solids: Triangles,
    /// The viewer's weapon, which casts no shadow, as their body casts none.
    pub(super) held: Triangles,
    pub(super) glows: Vec<(Glow, Color)>,
    /// Glows that show through walls.
    pub(super) xrays: Vec<(Glow, Color)>,
}

impl Sketch {
    /// Empties it for the next frame.
    pub fn clear(&mut self) {
        self.solids.clear();
        self.held.clear();
        self.glows.clear();
        self.xrays.clear();
    }

    /// A line that shows through walls.
    pub fn line(&mut self, from: Position, to: Position, pen: Pen) {
        self.xrays.push((Glow::Stroke([from, to], pen.pixels), pen.colour));
    }

    /// A soft dot that shows through walls.
    pub fn dot(&mut self, centre: Position, radius: f32, colour: Color) {
        self.xrays.push((Glow::Puff(centre, radius), colour));
    }

    /// The outlines of hitboxes, for an entity with this pose.
    pub fn hitboxes(&mut self, pose: Pose, hitboxes: &[Hitbox], pen: Pen) {
        for hitbox in hitboxes {
            match hitbox.shape() {
                HitboxShape::Cuboid { centre, rotation, half_extents } => {
                    self.outline_cuboid(within(pose, centre, rotation), half_extents, pen);
                }
                HitboxShape::Capsule { from, to, radius } => {
                    let ends = [from, to].map(|end| pose.position + pose.rotation * end);
                    self.outline_capsule(ends, radius, pen);
                }
                _ => {}
            }
        }
    }

    /// The outline of what an entity collides with.
    pub fn outline(&mut self, state: &State, level: &Level, id: EntityId, pen: Pen) {
        let (Some(entity), Some(pose)) = (state.entity(id), state.pose(id)) else { return };
        let upright = |middle: f32, radius: f32, height: f32| {
            let end = |side: f32| Vec3::Y * (middle + side * (0.5 * height - radius));
            [-1.0, 1.0].map(|side| pose.position + pose.rotation * end(side))
        };
        let collider = entity.get::<Collider>().filter(|collider| collider.solid);
        if let Some(capsule) = entity.capsule() {
            let (radius, height) = (capsule.radius(), capsule.height());
            self.outline_capsule(upright(0.5 * height, radius, height), radius, pen);
        } else if let Some(transit) = entity.get::<Transit>() {
            if let Some(mover) = level.movers().get(usize::from(transit.mover)) {
                self.outline_cuboid(pose, mover.half_extents(), pen);
            }
        } else if let Some(model) = collider.and_then(|it| state.rules().model(it.model)) {
            match *model.shape() {
                Shape::Cuboid { half_extents } => self.outline_cuboid(pose, half_extents, pen),
                Shape::Capsule { radius, height } => {
                    self.outline_capsule(upright(0.0, radius, height), radius, pen);
                }
                Shape::Hull { ref triangles } => {
                    for corners in triangles {
                        self.closed(corners.map(|it| pose.position + pose.rotation * it), pen);
                    }
                }
                _ => {}
            }
        }
    }

    fn outline_cuboid(&mut self, pose: Pose, half: Vec3, pen: Pen) {
        let [front, back] = [-half.z, half.z].map(|z| {
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
            corners
                .map(|(x, y)| pose.position + pose.rotation * Vec3::new(x * half.x, y * half.y, z))
        });
        self.closed(front, pen);
        self.closed(back, pen);
        front.into_iter().zip(back).for_each(|(from, to)| self.line(from, to, pen));
    }

    /// Two loops from tip to tip, and one around the middle.
    fn outline_capsule(&mut self, [from, to]: [Position; 2], radius: f32, pen: Pen) {
        const STEPS: usize = 12;
        let turn = facing(Aim::along(to - from));
        let [right, up, along] = [Vec3::X, Vec3::Y, -Vec3::Z].map(|axis| turn * axis * radius);
        let circle: [_; STEPS] =
            std::array::from_fn(|step| ((step as f32 + 0.5) * TAU / STEPS as f32).sin_cos());
        for side in [right, up] {
            let end = |sin: f32| if sin > 0.0 { to } else { from };
            self.closed(circle.map(|(sin, cos)| end(sin) + (along * sin + side * cos)), pen);
        }
        let middle = from + (to - from) * 0.5;
        self.closed(circle.map(|(sin, cos)| middle + (up * sin + right * cos)), pen);
    }

    fn closed<const N: usize>(&mut self, points: [Position; N], pen: Pen) {
        (0..N).for_each(|index| self.line(points[index], points[(index + 1) % N], pen));
    }
}
