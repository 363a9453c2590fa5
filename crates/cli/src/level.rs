//! `fairshot level`: describes a level.

use std::io::Write;
use std::path::PathBuf;

use fairshot::level::Level;

#[derive(clap::Args)]
pub struct Args {
    /// The level: .map, .gltf or .glb
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The scale of a .map [default: 32]
    #[arg(long, value_name = "UNITS")]
    units_per_metre: Option<f64>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut loader = Level::loader();
    if let Some(units) = args.units_per_metre {
        loader.map_units_per_metre(units);
    }
    let level = loader.load(&args.file)?;
    for warning in level.warnings() {
        eprintln!("warning: {}: {warning}", args.file.display());
    }
    let description = if args.json { as_json(&level) } else { as_text(&level) };
    Ok(writeln!(std::io::stdout(), "{description}")?)
}

fn as_json(level: &Level) -> String {
    let source = level.source_counts();
    serde_json::json!({
        "brushes": source.brushes,
        "triangles": source.triangles,
        "spawns": source.spawns,
        "bounds": level.bounds().map(|corner| corner.metres()),
        "solids": level.solids().count(),
        "usable_spawns": level.spawns().len(),
        "materials": level.materials()[1..],
    })
    .to_string()
}

fn as_text(level: &Level) -> String {
    let source = level.source_counts();
    let hulls = level.solids().filter(|solid| solid.is_hull()).count();
    let triangles = level.solids().count() - hulls;
    let spawns = if source.spawns == 0 { "generated" } else { "usable" };
    let [low, high] = level.bounds();
    let size = high - low;
    let point = |[x, y, z]: [f64; 3]| format!("({x:.2}, {y:.2}, {z:.2})");
    [
        format!("brushes    {} in the file, {hulls} solid", source.brushes),
        format!("triangles  {} in the file, {triangles} solid", source.triangles),
        format!("spawns     {} in the file, {} {spawns}", source.spawns, level.spawns().len()),
        format!("materials  {}", level.materials().len() - 1),
        format!("size       {:.1} × {:.1} m, {:.1} m high", size.x, size.z, size.y),
        format!("bounds     {} to {}", point(low.metres()), point(high.metres())),
    ]
    .join("\n")
}
