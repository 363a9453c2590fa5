use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use fairshot::replay::Recorder;
use fairshot::server::Server;

use crate::LabError;

/// A match being recorded to a file.
///
/// Once the file is open, an error is only a warning: the recording stops, later calls do nothing,
/// and the match should go on.
pub struct Recording {
    path: PathBuf,
    /// Until it starts.
    file: Option<File>,
    recorder: Option<Recorder<File>>,
}

impl Recording {
    /// Opens the file. It refuses one that has anything in it, or that is being recorded to.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, LabError> {
        let path = path.as_ref();
        let refuse = |cause: &dyn Display| {
            LabError::new(format!("cannot record to {}: {cause}", path.display()))
        };
        let file =
            File::options().append(true).create(true).open(path).map_err(|it| refuse(&it))?;
        // Not every file system has locks, and a device such as /dev/null is anyone's to use.
        let is_plain = file.metadata().is_ok_and(|it| it.is_file());
        if is_plain && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(refuse(&"another match is being recorded there"));
        }
        if is_plain && file.metadata().is_ok_and(|it| it.len() > 0) {
            return Err(refuse(&"the file exists; delete it or choose another name"));
        }
        Ok(Self { path: path.to_owned(), file: Some(file), recorder: None })
    }

    /// Starts it, best before the server's first tick, with the [note](crate::Venue::note) of its venue.
    pub fn start(&mut self, server: &Server, note: &str) -> Result<(), LabError> {
        let started = self.file.take().map(|file| Recorder::new(file, server, note));
        self.recorder = started.transpose().map_err(|cause| self.stopped(cause))?;
        Ok(())
    }

    /// Adds the tick that the server has just run. Call it after every tick.
    pub fn record(&mut self, server: &Server) -> Result<(), LabError> {
        let outcome = self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.record(server));
        outcome.map_err(|cause| self.stopped(cause))
    }

    /// Ends the file.
    pub fn finish(&mut self, server: &Server) -> Result<(), LabError> {
        let outcome = self.recorder.take().map_or(Ok(()), |recorder| recorder.finish(server));
        outcome.map_err(|cause| self.stopped(cause))
    }

    fn stopped(&self, cause: impl Display) -> LabError {
        LabError::new(format!("the recording to {} has stopped: {cause}", self.path.display()))
    }
}
