//! What the player saw, drawn against what the server has.

use std::collections::{HashMap, VecDeque};

use fairshot::client::{Client, DrawnProjectile, Sighting};
use fairshot::combat::Hitbox;
use fairshot::level::Level;
use fairshot::math::{Position, Quat};
use fairshot::shots::{Figure, ShotReport};
use fairshot::world::{Entity, EntityId, Pose, Rules, State};
use macroquad::color::Color;

use crate::feedback::freshness;
use crate::hands::own;
use crate::render::palette::{SEEN, SERVER};
use crate::render::{Pen, Sketch};

/// Seconds that a shot and a trail stay on show.
pub(crate) const LINGER: f64 = 2.5;

/// A ghost that is nearer than this to what is drawn, in metres, would only hide it.
const COINCIDENT: f32 = 0.02;

/// Ghosts further off than this, in metres, are left out, as they show through walls.
const GHOST_RANGE: f32 = 60.0;

const MAX_TRAIL_STEPS: usize = 4096;

/// Where the player's last shot found its target.
pub(crate) struct Comparison {
    pub time: f64,
    pub caption: String,
    seen: Option<(Pose, Vec<Hitbox>)>,
    tested: Option<(Pose, Vec<Hitbox>)>,
}

/// The ways that some projectiles have come.
#[derive(Default)]
struct Trails {
    heads: HashMap<EntityId, Position>,
    steps: VecDeque<(f64, [Position; 2])>,
}

#[derive(Default)]
pub(crate) struct Overlays {
    pub shows_ghosts: bool,
    pub shows_hitboxes: bool,
    pub shows_projectiles: bool,
    pub shot: Option<Comparison>,
    drawn: Trails,
    real: Trails,
}

impl Overlays {
    pub fn note_report(&mut self, report: &ShotReport, rules: &Rules, time: f64) {
        let posed = |figure: &Figure| {
            (Pose { position: figure.position, rotation: Quat::IDENTITY }, figure.hitboxes.clone())
        };
        self.shot = report.targets.first().map(|target| Comparison {
            time,
            caption: report.explain(rules),
            seen: target.seen.as_ref().map(posed),
            tested: Some(posed(&target.tested)),
        });
    }

    /// A real server does not say what it tested, so there is only the player's half.
    pub fn note_sighting(&mut self, sighting: &Sighting, view: &State, time: f64) {
        let hitboxes = view.entity(sighting.target).map(|target| target.hitboxes().to_vec());
        let seen = view.pose(sighting.target).zip(hitboxes);
        self.shot = Some(Comparison { time, caption: String::new(), seen, tested: None });
    }

    pub fn watch(&mut self, client: &Client, truth: &State, now: f64) {
        let shows = self.shows_projectiles;
        self.drawn.extend(client.projectiles().filter(|_| shows), now);
        self.real.extend(truth.projectiles().filter(|_| shows), now);
    }

    pub fn sketch(
        &self,
        client: &Client,
        truth: &State,
        level: &Level,
        now: f64,
        out: &mut Sketch,
    ) {
        if self.shows_ghosts {
            sketch_ghosts(client, truth, level, out);
        }
        if let Some(shot) = self.shot.as_ref().filter(|_| self.shows_hitboxes) {
            let opacity = (3.0 * freshness(Some(shot.time), now, LINGER)).min(1.0);
            // The server's are wider, so that both show when they agree.
            for (figure, colour, pixels) in [(&shot.tested, SERVER, 6.0), (&shot.seen, SEEN, 3.2)] {
                if let Some((pose, hitboxes)) = figure {
                    out.hitboxes(*pose, hitboxes, Pen::new(colour.with_alpha(opacity), pixels));
                }
            }
        }
        if self.shows_projectiles {
            self.real.sketch(SERVER, 5.0, now, out);
            self.drawn.sketch(SEEN, 2.0, now, out);
        }
    }
}

fn sketch_ghosts(client: &Client, truth: &State, level: &Level, out: &mut Sketch) {
    let Some(me) = own(client).map(Entity::id) else { return };
    let eye = client.view().eye(me).unwrap_or_default();
    for id in truth.entities().map(Entity::id).filter(|id| *id != me) {
        let Some((real, drawn)) = truth.pose(id).zip(client.view().pose(id)) else { continue };
        let gap = (real.position - drawn.position).length();
        if gap > COINCIDENT && (real.position - eye).length() < GHOST_RANGE {
            let pen = Pen::new(SERVER.with_alpha(0.6), 2.2);
            out.outline(truth, level, id, pen);
            out.line(drawn.position, real.position, pen);
        }
    }
}

impl Trails {
    fn extend(&mut self, projectiles: impl Iterator<Item = DrawnProjectile>, now: f64) {
        let heads = projectiles.map(|projectile| (projectile.id, projectile.position)).collect();
        for (id, from) in std::mem::replace(&mut self.heads, heads) {
            let to = self.heads.get(&id).filter(|to| **to != from);
            self.steps.extend(to.map(|to| (now, [from, *to])));
        }
        let stale = self.steps.partition_point(|(time, _)| now - time > LINGER);
        self.steps.drain(..stale.max(self.steps.len().saturating_sub(MAX_TRAIL_STEPS)));
    }

    fn sketch(&self, colour: Color, pixels: f32, now: f64, out: &mut Sketch) {
        for &(time, [from, to]) in &self.steps {
            let colour = colour.with_alpha(freshness(Some(time), now, LINGER));
            out.line(from, to, Pen::new(colour, pixels));
        }
        self.heads.values().for_each(|head| out.dot(*head, 0.3, colour));
    }
}
