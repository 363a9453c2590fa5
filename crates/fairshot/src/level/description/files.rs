//! The files that a description names.

use std::path::{Component, Path, PathBuf};

use crate::level::draft::Draft;
use crate::level::load::read_file;
use crate::level::{LevelLoader, limits};

/// Its errors are causes that name the file.
pub(super) struct Files<'a> {
    folder: Option<&'a Path>,
    loader: &'a LevelLoader,
    /// Bytes that may still be read.
    budget: u64,
}

impl<'a> Files<'a> {
    pub(super) fn new(folder: Option<&'a Path>, loader: &'a LevelLoader) -> Self {
        Self { folder, loader, budget: limits::FILE_BYTES }
    }

    /// Reads a file, and makes something of its path and its bytes.
    pub(super) fn open<T, E: ToString>(
        &mut self,
        name: &str,
        make: impl FnOnce(&Path, &[u8]) -> Result<T, E>,
    ) -> Result<T, String> {
        if name.is_empty() {
            return Err("the name of a file is empty".into());
        }
        let made = self.path_of(name).and_then(|path| {
            let bytes =
                read_file(&path, self.budget).map_err(|it| format!("cannot be read: {it}"))?;
            self.budget -= bytes.len() as u64;
            make(&path, &bytes).map_err(|error| error.to_string())
        });
        made.map_err(|cause| format!("{name}: {cause}"))
    }

    /// A `.map` or a glTF.
    pub(super) fn level(&mut self, name: &str) -> Result<Draft, String> {
        let loader = self.loader;
        self.open(name, |path, bytes| loader.import_solids(path, bytes, path.parent()))
    }

    fn path_of(&self, name: &str) -> Result<PathBuf, String> {
        let folder = self.folder.ok_or("a level that is loaded from memory can open no file")?;
        let path = PathBuf::from(name.replace('\\', "/"));
        if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err("it must be named by a path in the level's folder or below".into());
        }
        Ok(folder.join(path))
    }
}
