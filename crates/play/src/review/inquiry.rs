//! One shot, held still: what its shooter saw, what the server tested, and what really was.

use fairshot::geometry::{Capsule, Layers};
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::shots::{Figure, ShotReport, Verdict};
use fairshot::world::{Moment, Pose, Rules};
use macroquad::color::{BLANK, Color};
use macroquad::math::{Rect, Vec2, vec2};

use crate::render::palette::{BAD, FAINT, FAIR, GOOD, PANEL, SEEN, SERVER, TEXT};
use crate::render::{Camera, Pen, Sketch};
use crate::ui::{Align, Canvas};

/// From a character's feet to what a camera centres on, in metres.
const CHEST: f32 = 1.0;

/// The least height of the view at the target, in metres: a character with room around it.
const FRAMING: f32 = 4.5;

/// A close-up has this many metres of a shot's line before the target. More would pass the camera.
const LEAD_IN: f32 = 2.5;

/// Whose time the world is shown at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Witness {
    Shooter,
    Server,
    Reality,
}

impl Witness {
    pub const ALL: [Self; 3] = [Self::Shooter, Self::Server, Self::Reality];

    fn title_and_colour(self) -> (&'static str, Color) {
        match self {
            Self::Shooter => ("the shooter saw", SEEN),
            Self::Server => ("the server tested", SERVER),
            Self::Reality => ("it really was", FAIR),
        }
    }
}

pub(super) struct Inquiry {
    pub shot: ShotReport,
    pub witness: Witness,
    /// Where the close-up looks, from the shot's own direction.
    pub orbit: Aim,
}

impl Inquiry {
    pub fn new(shot: ShotReport) -> Self {
        Self { shot, witness: Witness::Shooter, orbit: Aim::from_radians(0.45, -0.2) }
    }

    fn figure(&self, witness: Witness) -> Option<&Figure> {
        let target = self.shot.targets.first()?;
        match witness {
            Witness::Shooter => target.seen.as_ref(),
            Witness::Server => Some(&target.tested),
            Witness::Reality => target.actual.as_ref(),
        }
    }

    /// When to draw the rest of the world.
    pub fn moment(&self) -> Moment {
        self.figure(self.witness).map_or_else(
            || match self.witness {
                Witness::Shooter => self.shot.claimed.time,
                Witness::Server => self.shot.tested.time,
                Witness::Reality => (self.shot.tick + -1).into(),
            },
            |figure| figure.time,
        )
    }

    /// Where the shot mattered most, and how far its figures spread from there.
    fn focus(&self) -> (Position, f32) {
        let Some(target) = self.shot.targets.first() else {
            let ahead = self.shot.tested.origin + self.shot.aim.direction() * 10.0;
            return (self.shot.impacts.first().map_or(ahead, |impact| impact.point), 0.0);
        };
        let chest = target.tested.position + Vec3::Y * CHEST;
        let figures = Witness::ALL.into_iter().filter_map(|witness| self.figure(witness));
        let ways =
            figures.map(|it| it.position - target.tested.position).chain([target.nearest - chest]);
        let longest = ways.max_by(|one, other| one.length().total_cmp(&other.length()));
        let half = longest.unwrap_or(Vec3::ZERO).limited(8.0) * 0.5;
        (chest + half, half.length())
    }

    /// The shooter's own eyes, zoomed in on the target, or else a close-up that no wall hides.
    pub fn camera(&self, level: &Level) -> Camera {
        let ((focus, spread), eye) = (self.focus(), self.shot.claimed.origin);
        if self.witness == Witness::Shooter {
            let (mut camera, way) = (Camera::new(eye, self.shot.aim), focus - eye);
            let off_centre = way.cross(self.shot.aim.direction()).length();
            let half_height = 0.5 * FRAMING + off_centre + spread;
            camera.field_of_view = camera.field_of_view.min(2.0 * half_height.atan2(way.length()));
            return camera;
        }
        let close_up = |yaw: Angle| {
            let aim = Aim { yaw: self.shot.aim.yaw + yaw, pitch: self.orbit.pitch };
            let back = aim.direction() * -(0.75 * FRAMING + spread);
            let wall = level.sweep(Capsule::sphere(0.2), focus, back, Layers::SHOTS);
            let room = wall.map_or(1.0, |wall| wall.fraction);
            (room, Camera::new(focus + back * room, aim))
        };
        let (asked, mirrored) = (close_up(self.orbit.yaw), close_up(Angle::ZERO - self.orbit.yaw));
        if asked.0 < 0.5 * mirrored.0 { mirrored.1 } else { asked.1 }
    }

    pub fn sketch(&self, sketch: &mut Sketch) {
        // The widest go first, so that all show when they agree.
        for (witness, pixels) in
            [(Witness::Server, 4.5), (Witness::Reality, 2.0), (Witness::Shooter, 1.8)]
        {
            if let Some(figure) = self.figure(witness) {
                outline(figure, Pen::new(witness.title_and_colour().1, pixels), sketch);
            }
        }
        for other in self.shot.targets.iter().skip(1) {
            outline(&other.tested, Pen::new(SERVER.with_alpha(0.5), 1.5), sketch);
        }
        let colour = verdict_colour(self.shot.verdict);
        for impact in &self.shot.impacts {
            sketch.dot(impact.point, 0.05, colour);
        }
        if let Some(target) = self.shot.targets.first() {
            sketch.dot(target.nearest, 0.08, TEXT);
        }
        if self.witness != Witness::Shooter {
            let origin = self.shot.tested.origin;
            let lead_in = ((self.focus().0 - origin).length() - LEAD_IN).max(0.0);
            // A projectile's way is a curve, for which these chords stand.
            let ends = self.shot.impacts.iter().filter(|it| it.ends).map(|it| (it.point, 1.0));
            for (end, opacity) in ends.chain(self.shot.targets.first().map(|it| (it.nearest, 0.5)))
            {
                let start = origin + (end - origin).limited(lead_in);
                sketch.line(start, end, Pen::new(colour.with_alpha(opacity), 2.0));
            }
        }
    }

    /// Writes the verdict and the key to the colours, across the top. It gives each witness's place.
    pub fn caption(&self, canvas: &Canvas, title: &str, rules: &Rules) -> [Rect; 3] {
        const WIDTH: f32 = 600.0;
        let area = Rect::new(0.5 * (canvas.size().x - WIDTH), 12.0, WIDTH, 122.0);
        canvas.fill(area, PANEL);
        let (verdict, colour) = (self.shot.verdict.name(), verdict_colour(self.shot.verdict));
        canvas.text(title, area.point() + vec2(12.0, 18.0), 15.0, Align::Left, TEXT);
        canvas.text(verdict, area.point() + vec2(WIDTH - 12.0, 18.0), 15.0, Align::Right, colour);
        let reason = self.shot.explain(rules);
        canvas.paragraph(
            &reason,
            area.point() + vec2(0.5 * WIDTH, 42.0),
            12.0,
            WIDTH - 24.0,
            [TEXT, BLANK],
        );

        std::array::from_fn(|index| {
            let (witness, third) = (Witness::ALL[index], (WIDTH - 12.0) / 3.0);
            let cell =
                Rect::new(area.x + 8.0 + third * index as f32, area.y + 76.0, third - 4.0, 38.0);
            let (title, colour) = witness.title_and_colour();
            canvas.fill(cell, colour.with_alpha(if witness == self.witness { 0.3 } else { 0.08 }));
            canvas.text(title, cell.center() - Vec2::Y * 8.0, 13.0, Align::Centre, colour);
            canvas.text(
                &self.measure(witness, rules),
                cell.center() + Vec2::Y * 9.0,
                11.0,
                Align::Centre,
                FAINT,
            );
            cell
        })
    }

    /// When a figure is, from the shot's tick, and how far it is from the tested one.
    fn measure(&self, witness: Witness, rules: &Rules) -> String {
        let (Some(figure), Some(tested)) = (self.figure(witness), self.figure(Witness::Server))
        else {
            let is_dead = witness == Witness::Reality && !self.shot.targets.is_empty();
            return if is_dead { "already dead" } else { "no target" }.to_owned();
        };
        let ticks = figure.time.ticks() - Moment::from(self.shot.tick + -1).ticks();
        let milliseconds = 1000.0 * ticks * f64::from(rules.tick_seconds());
        match witness {
            Witness::Server => format!("{milliseconds:+.0} ms"),
            _ => format!(
                "{milliseconds:+.0} ms, {:.2} m off",
                (figure.position - tested.position).length()
            ),
        }
    }
}

fn outline(figure: &Figure, pen: Pen, sketch: &mut Sketch) {
    sketch.hitboxes(
        Pose { position: figure.position, rotation: Quat::IDENTITY },
        &figure.hitboxes,
        pen,
    );
}

/// Red for what the network or the server cost the shooter.
pub(super) fn verdict_colour(verdict: Verdict) -> Color {
    match verdict {
        Verdict::Hit | Verdict::Blast => GOOD,
        Verdict::Void | Verdict::Refused | Verdict::TestedElsewhere => BAD,
        _ => TEXT,
    }
}

pub(super) fn weapon_name<'a>(shot: &ShotReport, rules: &'a Rules) -> &'a str {
    rules.settings().weapons.get(shot.weapon).map_or("?", |weapon| &weapon.name)
}

pub(super) fn crosshair(canvas: &Canvas) {
    let middle = 0.5 * canvas.size();
    for spoke in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
        canvas.line(middle + spoke * 3.0, middle + spoke * 11.0, 4.0, PANEL);
        canvas.line(middle + spoke * 4.0, middle + spoke * 10.0, 2.0, TEXT);
    }
}
