use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::HostingError;

/// Asks a [`Service`](crate::Service) to stop. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// One that SIGTERM and Ctrl-C throw. A second Ctrl-C ends the process at once.
    pub fn on_signals() -> Result<Self, HostingError> {
        let stop = Self::default();
        signal_hook::flag::register_conditional_default(SIGINT, stop.0.clone())
            .and_then(|_| signal_hook::flag::register(SIGINT, stop.0.clone()))
            .and_then(|_| signal_hook::flag::register(SIGTERM, stop.0.clone()))
            .map_err(|cause| HostingError::about("cannot catch signals", cause))?;
        Ok(stop)
    }

    /// Has every match tell its players, and end.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether that has been asked for.
    pub(crate) fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
