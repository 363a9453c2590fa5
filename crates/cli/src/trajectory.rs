//! `fairshot trajectory`: a range table from the simulation's own projectile step.

mod plot;
mod rows;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fairshot::math::Vec3;
use fairshot::weapons::{Air, Drag, Projectile, WeaponTable};

use rows::{Row, Shot};

/// Seconds that a load given by flags may fly. It outlasts any lob in air, as a weapon may not.
const LOAD_LIFETIME: f32 = 600.0;
const MAX_ROWS: f64 = 100_000.0;
/// Enough points for a smooth curve, however few rows are printed. Each is rounded to a pixel,
/// so more would look ragged.
const PLOT_POINTS: u32 = 60;

/// The flags of `fairshot trajectory`.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// Fly this weapon's projectile, with its zeroing. --drag, --bc and --speed override it
    #[arg(long, value_name = "NAME")]
    weapon: Option<String>,
    /// Look for --weapon in this table instead of the presets
    #[arg(long, value_name = "FILE", requires = "weapon")]
    weapons: Option<PathBuf>,
    /// The standard bullet that --bc refers to
    #[arg(long, ignore_case = true, requires = "bc", required_unless_present = "weapon")]
    drag: Option<Standard>,
    /// Ballistic coefficient, in lb/in²
    #[arg(long, value_name = "B", requires = "drag", required_unless_present = "weapon")]
    #[arg(value_parser = within(0.005..=20.0))]
    bc: Option<f64>,
    /// Speed at the muzzle
    #[arg(long, value_name = "M/S", required_unless_present = "weapon")]
    #[arg(value_parser = within(1.0..=2000.0))]
    speed: Option<f64>,
    /// Angle of the sights above level
    #[arg(long, value_name = "DEG", default_value = "0", value_parser = within(-89.0..=89.0))]
    elevation: f64,
    /// Wind from the left; drift is positive to the right
    #[arg(long, value_name = "M/S", default_value = "0", value_parser = within(-100.0..=100.0))]
    crosswind: f64,
    /// The last range, measured along the ground
    #[arg(long, value_name = "M", value_parser = within(0.01..=100_000.0))]
    to: f64,
    /// Distance between rows
    #[arg(long, value_name = "M", value_parser = within(0.01..=100_000.0))]
    every: f64,
    /// Steps of the simulation in a second
    #[arg(long, value_name = "HZ", default_value = "64", value_parser = within(10.0..=1000.0))]
    tick_rate: f64,
    /// Also draw height, drift and speed in this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Standard {
    G1,
    G7,
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number
            .ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}

/// Prints the table as CSV, and draws the plot if one is asked for.
pub fn run(args: &Args) -> Result<()> {
    let mut air = Air::default();
    air.wind = Vec3::X * args.crosswind as f32;
    let shot = Shot::new(args.projectile()?, air, args.elevation, args.tick_rate);

    let ranges = args.ranges()?;
    let rows = shot.rows(&ranges)?;
    if let Some(file) = &args.plot {
        let last = ranges.last().copied().unwrap_or_default();
        let along = |point| last * (f64::from(point) / f64::from(PLOT_POINTS));
        let curve = shot.rows(&(0..=PLOT_POINTS).map(along).collect::<Vec<_>>())?;
        std::fs::write(file, plot::svg(&args.title(&shot), &curve)?)
            .with_context(|| format!("cannot write the plot to {}", file.display()))?;
    }
    match print(&rows) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        printed => Ok(printed?),
    }
}

impl Args {
    fn projectile(&self) -> Result<Projectile> {
        let mut projectile = Projectile::default();
        projectile.lifetime = LOAD_LIFETIME;
        if let Some(name) = &self.weapon {
            let table = self.weapons.as_ref().map(WeaponTable::load).transpose()?;
            projectile = projectile_of(name, &table.unwrap_or_else(WeaponTable::presets))?;
        }
        if let Some((standard, bc)) = self.drag.zip(self.bc) {
            projectile.drag = match standard {
                Standard::G1 => Drag::G1(bc as f32),
                Standard::G7 => Drag::G7(bc as f32),
            };
        }
        projectile.speed = self.speed.map_or(projectile.speed, |speed| speed as f32);
        Ok(projectile)
    }

    fn ranges(&self) -> Result<Vec<f64>> {
        let Self { to, every, .. } = *self;
        // The nudge keeps the last row when, say, 0.3 / 0.1 comes to just under 3.
        let steps = (to / every + 1e-9).floor();
        ensure!(steps >= 1.0, "--every {every} must be no more than --to {to}");
        ensure!(
            steps <= MAX_ROWS,
            "--to {to} with --every {every} makes {steps} rows; the limit is {MAX_ROWS}"
        );
        Ok((0..=steps as u32).map(|step| (f64::from(step) * every * 1e9).round() / 1e9).collect())
    }

    fn title(&self, shot: &Shot) -> String {
        let load = self.drag.zip(self.bc).map(|(standard, bc)| format!("{standard:?} {bc}"));
        let name: Vec<_> = self.weapon.iter().cloned().chain(load).collect();
        format!(
            "{} at {} m/s, elevation {}°, crosswind {} m/s",
            name.join(", "),
            shot.projectile.speed,
            self.elevation,
            self.crosswind
        )
    }
}

fn projectile_of(name: &str, table: &WeaponTable) -> Result<Projectile> {
    let choices = || {
        let launchers = table.iter().filter(|(_, weapon)| weapon.projectile.is_some());
        match &launchers.map(|(_, weapon)| weapon.name.as_str()).collect::<Vec<_>>()[..] {
            [] => "no weapon in the table has a projectile".to_owned(),
            names => format!("the weapons with a projectile are {}", names.join(", ")),
        }
    };
    let weapon = table.find(name).and_then(|id| table.get(id));
    let weapon = weapon.with_context(|| format!("there is no weapon {name:?}; {}", choices()))?;
    weapon.projectile.with_context(|| format!("{name:?} is hitscan; {}", choices()))
}

fn print(rows: &[Row]) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "range_m,time_s,height_m,drift_m,speed_mps")?;
    for Row { range, time, height, drift, speed } in rows {
        writeln!(out, "{range},{time:.6},{height:.4},{drift:.4},{speed:.3}")?;
    }
    out.flush()
}
