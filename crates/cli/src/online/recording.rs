//! `serve --record`.

use std::path::{Path, PathBuf};

use fairshot_hosting::Director;
use fairshot_lab::{LabError, Recording};
use fairshot_transport::Host;

/// Records one match, if it has a file.
#[derive(Default)]
pub struct Recordist(Option<(Recording, String)>);

impl Recordist {
    /// One for each match. With several, each file has its match's index: `final-0.replay`.
    pub fn for_matches(path: &Path, matches: usize, note: &str) -> Result<Vec<Self>, LabError> {
        let file = |index| if matches == 1 { path.to_owned() } else { numbered(path, index) };
        let one = |index| Ok(Self(Some((Recording::create(file(index))?, note.to_owned()))));
        (0..matches).map(one).collect()
    }

    fn act(&mut self, act: impl FnOnce(&mut Recording, &str) -> Result<(), LabError>) {
        if let Some(Err(error)) = self.0.as_mut().map(|(recording, note)| act(recording, note)) {
            tracing::warn!(cause = error.to_string(), "the match goes on unrecorded");
        }
    }
}

fn numbered(path: &Path, index: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{index}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

impl Director for Recordist {
    fn started(&mut self, host: &mut Host) {
        self.act(|recording, note| recording.start(host.server(), note));
    }

    fn ticked(&mut self, host: &mut Host) {
        self.act(|recording, _| recording.record(host.server()));
    }

    fn ended(&mut self, host: &mut Host) {
        self.act(|recording, _| recording.finish(host.server()));
    }
}
