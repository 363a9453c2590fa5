//! `fairshot bake`: writes a level as one file that loads without rebuilding.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, bail};
use fairshot::level::Level;
use fairshot_lab::{MatchSettings, Scene, Venue};

/// What levels are made from. An output with such a name is a slip that would destroy a source.
const SOURCES: [&str; 8] = ["map", "gltf", "glb", "bin", "toml", "png", "raw", "r16"];

#[derive(clap::Args)]
pub struct Args {
    /// The level: .map, .gltf, .glb, .toml or baked
    #[arg(required_unless_present = "scene", conflicts_with = "scene")]
    input: Option<PathBuf>,
    /// Bake the level of a scene, built in or from a file
    #[arg(long, value_name = "NAME|FILE")]
    scene: Option<PathBuf>,
    /// The file to write, such as docks.fslevel
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The scale of a .map [default: 32]
    #[arg(long, value_name = "UNITS", conflicts_with = "scene")]
    units_per_metre: Option<f64>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let output = args.output.display();
    if is_source(&args.output) {
        bail!("{output} may be a level's source, and is left alone; name the output NAME.fslevel");
    }
    let start = Instant::now();
    let level = match (&args.input, &args.scene) {
        (Some(input), _) => Arc::new(crate::level::load(input, args.units_per_metre)?),
        (None, scene) => {
            let scene = Scene::load(scene.as_ref().context("give a level or a --scene")?)?;
            Venue::new(&MatchSettings::new(scene))?.level
        }
    };
    let built = start.elapsed();
    let baked = level.bake()?;
    std::fs::write(&args.output, &baked).with_context(|| format!("cannot write {output}"))?;

    // Reading it back proves the file, unless it went to a pipe or a device.
    let start = Instant::now();
    if !args.output.is_file() {
        return Ok(());
    }
    let loaded = Level::load(&args.output)?;
    let [built, load] = [built, start.elapsed()].map(|time| time.as_secs_f64() * 1e3);
    Ok(writeln!(
        std::io::stdout(),
        "wrote {output}: {:.1} MB, content {:016x}\nbuilt in {built:.1} ms, loads in {load:.1} ms",
        baked.len() as f64 / 1e6,
        loaded.fingerprint(),
    )?)
}

/// Whether a file exists, has a source's extension, and is not an earlier bake.
fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_baked = |bytes: Vec<u8>| Level::from_bytes("", &bytes).is_ok();
    SOURCES.iter().any(|source| extension.eq_ignore_ascii_case(source))
        && path.is_file()
        && std::fs::read(path).is_ok_and(|bytes| !bytes.is_empty() && !is_baked(bytes))
}
