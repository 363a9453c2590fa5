//! `fairshot level`: describes a level.

use std::io::Write;
use std::path::{Path, PathBuf};

use fairshot::level::Level;

#[derive(clap::Args)]
pub struct Args {
    /// The level: .map, .gltf, .glb, .toml or baked
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The scale of a .map [default: 32]
    #[arg(long, value_name = "UNITS")]
    units_per_metre: Option<f64>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let level = load(&args.file, args.units_per_metre)?;
    let description = if args.json { as_json(&level) } else { as_text(&level) };
    Ok(writeln!(std::io::stdout(), "{description}")?)
}

/// Loads a level, and prints its warnings.
pub fn load(file: &Path, units_per_metre: Option<f64>) -> anyhow::Result<Level> {
    let mut loader = Level::loader();
    if let Some(units) = units_per_metre {
        loader.map_units_per_metre(units);
    }
    let level = loader.load(file)?;
    for warning in level.warnings() {
        eprintln!("warning: {}: {warning}", file.display());
    }
    Ok(level)
}

fn as_json(level: &Level) -> String {
    let source = level.source_counts();
    serde_json::json!({
        "brushes": source.brushes,
        "triangles": source.triangles,
        "spawns": source.spawns,
        "terrain_cells": source.terrain_cells,
        "instances": source.instances,
        "memory_bytes": level.memory_bytes(),
        "fingerprint": format!("{:016x}", level.fingerprint()),
        "bounds": level.bounds().map(|corner| corner.metres()),
        "solids": level.solids().count(),
        "usable_spawns": level.spawns().len(),
        "materials": level.materials()[1..],
    })
    .to_string()
}

fn as_text(level: &Level) -> String {
    let source = level.source_counts();
    let mut counts = [0_usize; 2];
    level.solids().for_each(|solid| counts[usize::from(solid.is_hull())] += 1);
    let [triangles, hulls] = counts;
    let spawns = if source.spawns == 0 { "generated" } else { "usable" };
    let [low, high] = level.bounds();
    let size = high - low;
    let point = |[x, y, z]: [f64; 3]| format!("({x:.2}, {y:.2}, {z:.2})");
    [
        format!("brushes    {} in the file, {hulls} solid", source.brushes),
        format!("triangles  {} in the file, {triangles} solid", source.triangles),
        format!("terrain    {} cells", source.terrain_cells),
        format!("instances  {}", source.instances),
        format!("spawns     {} in the file, {} {spawns}", source.spawns, level.spawns().len()),
        format!("materials  {}", level.materials().len() - 1),
        format!("size       {:.1} × {:.1} m, {:.1} m high", size.x, size.z, size.y),
        format!("bounds     {} to {}", point(low.metres()), point(high.metres())),
        format!("memory     {:.1} MB", level.memory_bytes() as f64 / 1e6),
        format!("content    {:016x}", level.fingerprint()),
    ]
    .join("\n")
}
