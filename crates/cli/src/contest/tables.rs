//! The CSV files that `--poses` and `--shots` write as the match goes.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Context;
use fairshot::bodies::{Body, Collider, Shape};
use fairshot::combat::{Fired, Impact, Struck};
use fairshot::math::{Position, Vec3};
use fairshot::motion::Character;
use fairshot::world::{Entity, EntityId, Event, State};
use fairshot_lab::Match;

type Rows = fn(&Match, &mut csv::Writer<File>) -> csv::Result<()>;

pub struct Table {
    path: PathBuf,
    writer: csv::Writer<File>,
    rows: Rows,
}

impl Table {
    pub fn poses(path: &Path) -> anyhow::Result<Self> {
        Self::create(path, "tick,id,kind,life,x,y,z,vx,vy,vz,height", pose_rows)
    }

    pub fn shots(path: &Path) -> anyhow::Result<Self> {
        Self::create(
            path,
            "tick,shooter,ox,oy,oz,ex,ey,ez,hit,target,seen_target,view_tick",
            shot_rows,
        )
    }

    fn create(path: &Path, header: &str, rows: Rows) -> anyhow::Result<Self> {
        let open = || -> csv::Result<csv::Writer<File>> {
            let mut writer = csv::Writer::from_path(path)?;
            writer.write_record(header.split(','))?;
            Ok(writer)
        };
        Ok(Self {
            path: path.to_owned(),
            writer: open().with_context(|| cannot_write(path))?,
            rows,
        })
    }

    pub fn add_tick(&mut self, contest: &Match) -> anyhow::Result<()> {
        (self.rows)(contest, &mut self.writer).with_context(|| cannot_write(&self.path))
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        self.writer.flush().with_context(|| cannot_write(&self.path))
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// To a hundredth of a millimetre, which tells every grid point apart.
fn rounded(place: Position) -> [f64; 3] {
    place.metres().map(|metres| (metres * 1e5).round() / 1e5)
}

fn pose_rows(contest: &Match, writer: &mut csv::Writer<File>) -> csv::Result<()> {
    let state = contest.server().state();
    for entity in state.entities() {
        let Some(pose) = state.pose(entity.id()) else { continue };
        if let Some((character, capsule)) = entity.get::<Character>().zip(entity.capsule()) {
            let centre =
                rounded(pose.position + pose.rotation * (Vec3::Y * (0.5 * capsule.height())));
            let velocity = <[f32; 3]>::from(character.velocity);
            let id = entity.id().to_bits();
            writer.serialize((
                state.tick().0,
                id,
                "character",
                character.life,
                centre,
                velocity,
                capsule.height(),
            ))?;
        } else if let Some((body, height)) = entity.get::<Body>().zip(box_height(entity, state)) {
            let (id, velocity) = (entity.id().to_bits(), <[f32; 3]>::from(body.velocity));
            writer.serialize((
                state.tick().0,
                id,
                entity.kind_name(),
                0,
                rounded(pose.position),
                velocity,
                height,
            ))?;
        }
    }
    Ok(())
}

/// Of a crate or a vehicle, which are the only props that the table lists.
fn box_height(entity: Entity<'_>, state: &State) -> Option<f32> {
    let collider =
        entity.get::<Collider>().filter(|_| ["crate", "vehicle"].contains(&entity.kind_name()))?;
    match state.rules().model(collider.model)?.shape() {
        Shape::Cuboid { half_extents } => Some(2.0 * half_extents.y),
        _ => None,
    }
}

fn shot_rows(contest: &Match, writer: &mut csv::Writer<File>) -> csv::Result<()> {
    let (state, events) = (contest.server().state(), contest.server().events());
    let weapons = &state.rules().settings().weapons;
    let is_ray = |impact: &Impact| {
        weapons.get(impact.weapon).is_some_and(|weapon| weapon.projectile.is_none())
    };
    for event in events {
        let Some(end) = event.get::<Impact>().filter(|impact| impact.ends && is_ray(impact)) else {
            continue;
        };
        let is_its_shot = |other: &&Event| {
            (other.source(), other.cause_tick()) == (event.source(), event.cause_tick())
        };
        // A ray that passed through a character is listed as far as the first.
        let is_a_wound = |it: &Impact| {
            (it.weapon, it.pellet, it.struck) == (end.weapon, end.pellet, Struck::Hitbox)
        };
        let impacts = events.iter().filter(is_its_shot);
        let impact = impacts.filter_map(Event::get).find(is_a_wound).unwrap_or(end);
        let fired = events.iter().filter(is_its_shot).find_map(Event::get::<Fired>);
        let hit = match impact.struck {
            Struck::Nothing => "none",
            Struck::Level => "level",
            Struck::Hitbox => "character",
            _ => "body",
        };
        writer.serialize((
            (event.tick().0, event.source().to_bits()),
            (rounded(impact.origin), rounded(impact.point), hit),
            [impact.target.filter(|_| impact.struck == Struck::Hitbox), contest.seen_target(event)]
                .map(|id| id.map(EntityId::to_bits)),
            fired.map(|fired| fired.view_time.ticks()),
        ))?;
    }
    Ok(())
}
