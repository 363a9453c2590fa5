use fairshot::server::Server;
use fairshot_lab::{LabError, Recording};

/// A hosted match's recording, and who is told if that stops.
pub(crate) struct Tape {
    pub recording: Recording,
    pub warn: Box<dyn FnMut(LabError)>,
}

impl Tape {
    pub fn write(
        &mut self,
        server: &Server,
        step: impl FnOnce(&mut Recording, &Server) -> Result<(), LabError>,
    ) {
        step(&mut self.recording, server).unwrap_or_else(&mut self.warn);
    }
}
