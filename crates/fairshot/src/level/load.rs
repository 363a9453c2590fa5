use std::fs;
use std::io::{self, Read};
use std::path::Path;

use super::draft::{BlockedPlace, Draft};
use super::{Level, LevelError, baked, description, limits};

/// Makes Quake's 56-unit player as tall as the default character.
const DEFAULT_MAP_UNITS_PER_METRE: f64 = 32.0;

/// Loads levels with settings other than those of [`Level::load`].
///
/// ```no_run
/// # use fairshot::level::Level;
/// let level = Level::loader().map_units_per_metre(39.37).load("docks.map")?;
/// # Ok::<(), fairshot::level::LevelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LevelLoader {
    map_units_per_metre: f64,
}

impl Level {
    /// Loads a `.map`, `.gltf`, `.glb` or `.toml` file, going by its extension in any letter case,
    /// or a [baked](Self::bake) level of any name.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LevelError> {
        Self::loader().load(path)
    }

    /// Loads a level from memory. `name` gives the format by its extension, and appears in
    /// errors. No file is opened, so a glTF must embed its buffers.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, LevelError> {
        Self::loader().load_bytes(name, bytes)
    }

    /// Starts loading a level with other settings.
    pub fn loader() -> LevelLoader {
        LevelLoader { map_units_per_metre: DEFAULT_MAP_UNITS_PER_METRE }
    }
}

impl LevelLoader {
    /// Sets the scale of `.map` files, from 0.01 to 10,000. The default is 32.
    pub fn map_units_per_metre(&mut self, units: f64) -> &mut Self {
        self.map_units_per_metre = units;
        self
    }

    /// As [`Level::load`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Level, LevelError> {
        let path = path.as_ref();
        read_file(path, limits::FILE_BYTES)
            .map_err(|error| LevelError::new(format!("cannot be read: {error}")))
            .and_then(|bytes| self.import(path, &bytes, path.parent()))
            .map_err(|error| error.in_file(path))
    }

    /// As [`Level::from_bytes`].
    pub fn load_bytes(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<Level, LevelError> {
        let name = name.as_ref();
        self.import(name, bytes, None).map_err(|error| error.in_file(name))
    }

    fn import(
        &self,
        name: &Path,
        bytes: &[u8],
        folder: Option<&Path>,
    ) -> Result<Level, LevelError> {
        let scale = self.map_units_per_metre;
        if !(0.01..=10_000.0).contains(&scale) {
            let cause =
                format!("the scale is {scale} units a metre; it must be from 0.01 to 10000");
            return Err(LevelError::new(cause));
        }
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Err(LevelError::new(too_large().to_string()));
        }
        let extension = extension_of(name);
        if bytes.starts_with(baked::MAGIC) || (extension == baked::EXTENSION && !bytes.is_empty()) {
            return baked::open(bytes);
        }
        let draft = match extension.as_str() {
            "toml" => description::import(text_of(bytes)?, folder, self),
            _ => self.import_solids(name, bytes, folder),
        };
        let level = draft?.finish(BlockedPlace::Skip)?;
        if level.solids().next().is_none() {
            return Err(LevelError::new("it has no solid brush and no triangle with an area"));
        }
        Ok(level)
    }

    /// Imports a `.map` or a glTF.
    pub(super) fn import_solids(
        &self,
        name: &Path,
        bytes: &[u8],
        folder: Option<&Path>,
    ) -> Result<Draft, LevelError> {
        match (extension_of(name).as_str(), text_of(bytes)?, folder) {
            #[cfg(feature = "map")]
            ("map", bytes, _) => super::map::import(bytes, self.map_units_per_metre),
            #[cfg(feature = "gltf")]
            ("gltf" | "glb", bytes, folder) => super::gltf::import(bytes, folder),
            ("toml" | baked::EXTENSION, ..) => {
                Err(LevelError::new("only a .map, .gltf or .glb can be part of another level"))
            }
            ("png" | "raw" | "r16", ..) => Err(LevelError::new(
                "a height map has no size of its own; name it in a .toml level, as in \
                 [[terrain]] heights = \"island.png\", size = [4096, 300, 4096]",
            )),
            _ => Err(LevelError::new(UNKNOWN_FORMAT)),
        }
    }
}

const UNKNOWN_FORMAT: &str = if cfg!(all(feature = "map", feature = "gltf")) {
    "unsupported format; a level's name must end in .map, .gltf or .glb, or in .toml for terrain, \
     unless it is baked"
} else {
    "unsupported format; .map needs the cargo feature `map`, and .gltf and .glb need `gltf`"
};

/// In lower case.
pub(super) fn extension_of(name: &Path) -> String {
    name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Without a byte-order mark.
fn text_of(bytes: &[u8]) -> Result<&[u8], LevelError> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if bytes.trim_ascii().is_empty() {
        Err(LevelError::new("the file is empty"))
    } else {
        Ok(bytes)
    }
}

/// Reads a regular file. A pipe or a device could block, or never end.
pub(crate) fn read_file(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > most_bytes {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn too_large() -> io::Error {
    io::Error::other(format!("a level's files may total at most {} MiB", limits::FILE_BYTES >> 20))
}
