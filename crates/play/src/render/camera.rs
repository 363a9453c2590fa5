use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::world::Pose;
use macroquad::math::Mat4;
use macroquad::texture::RenderPass;
use macroquad::window::{screen_height, screen_width};

/// Where a frame is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is.
    pub eye: Position,
    /// Where it looks.
    pub aim: Aim,
    /// Its tilt about the line of sight, in radians.
    pub roll: f32,
    /// From the bottom of the window to the top, in radians.
    pub field_of_view: f32,
}

impl Camera {
    /// Close enough for a weapon in hand, in metres.
    const NEAR: f32 = 0.08;
    pub(super) const FAR: f32 = 8000.0;

    /// An upright camera that sees 100° across a wide window.
    pub fn new(eye: Position, aim: Aim) -> Self {
        Self { eye, aim, roll: 0.0, field_of_view: 68.0_f32.to_radians() }
    }

    pub(crate) fn pose(&self) -> Pose {
        let roll = Quat::from_axis_angle(Vec3::Z, Angle::from_radians(self.roll));
        Pose { position: self.eye, rotation: facing(self.aim) * roll }
    }

    /// For points that are given from the eye, which keeps them steady far from the origin.
    pub(super) fn lens(&self) -> Lens {
        let turn = macroquad::math::Quat::from_array(self.pose().rotation.inverse().into());
        let projection =
            Mat4::perspective_rh_gl(self.field_of_view, aspect(), Self::NEAR, Self::FAR);
        Lens { matrix: projection * Mat4::from_quat(turn), target: None }
    }

    /// A test of whether any of a ball may be in view.
    pub(super) fn frustum(&self) -> impl Fn(Position, f32) -> bool {
        let (eye, into_view) = (self.eye, self.pose().rotation.inverse());
        let up = (0.5 * self.field_of_view).tan();
        let across = up * aspect();
        move |centre, radius| {
            let Vec3 { x, y, z } = into_view * (centre - eye);
            let within = |side: f32, slope: f32| side.abs() + z * slope < radius * slope.hypot(1.0);
            within(x, across) && within(y, up)
        }
    }
}

/// The turn from −Z to a line of sight.
pub(super) fn facing(aim: Aim) -> Quat {
    Quat::from_axis_angle(Vec3::Y, aim.yaw) * Quat::from_axis_angle(Vec3::X, aim.pitch)
}

fn aspect() -> f32 {
    screen_width() / screen_height().max(1.0)
}

/// A projection onto the window or a texture.
pub(super) struct Lens {
    pub matrix: Mat4,
    pub target: Option<RenderPass>,
}

impl macroquad::camera::Camera for Lens {
    fn matrix(&self) -> Mat4 {
        self.matrix
    }

    fn depth_enabled(&self) -> bool {
        true
    }

    fn render_pass(&self) -> Option<RenderPass> {
        self.target.clone()
    }

    fn viewport(&self) -> Option<(i32, i32, i32, i32)> {
        None
    }
}
