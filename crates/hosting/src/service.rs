//! All the matches of one process.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use fairshot_transport::udp::{Access, UdpListener};
use fairshot_transport::{Host, Stage};
use prometheus_client::registry::Registry;
use tracing::{info, info_span, warn};

use crate::agones::Sidecar;
use crate::metrics::{Endpoint, Metrics};
use crate::running::Running;
use crate::{Director, HostingError, Settings, Stop};

/// Long enough for a tick at the lowest rate, and short beside any wait for a process to end.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// Matches that are being served. Dropping it asks them to stop.
pub struct Service {
    matches: Vec<(SocketAddr, JoinHandle<bool>)>,
    ticks: Arc<AtomicU64>,
    endpoint: Option<Endpoint>,
    sidecar: Option<Sidecar>,
    stop: Stop,
}

impl Service {
    /// Binds every socket, and starts a thread for each match with what `set_up` gives for its
    /// index. Under Agones it may first wait for the sidecar, to learn the public addresses.
    pub fn start<G, D: Director>(
        settings: &Settings<G>,
        stop: Stop,
        mut set_up: impl FnMut(usize) -> (Stage, D),
    ) -> Result<Self, HostingError> {
        settings.check()?;
        let mut sidecar = settings.agones_port.map(Sidecar::new);
        let listeners = bind(settings, public_addresses(settings, sidecar.as_mut(), &stop)?)?;
        let mut registry = Registry::with_prefix("fairshot");
        let metrics =
            Vec::from_iter((0..listeners.len()).map(|it| Metrics::register(&mut registry, it)));
        let endpoint =
            settings.metrics.map(|address| Endpoint::start(address, registry)).transpose()?;
        let mut service =
            Self { matches: Vec::new(), ticks: Arc::default(), endpoint, sidecar, stop };
        if let Some(address) = service.metrics_address() {
            info!(%address, "serving metrics");
        }
        if settings.open {
            warn!(
                "the server is open: anyone can join as anyone. That is for development and a LAN only"
            );
        }

        for (index, ((address, listener), metrics)) in
            listeners.into_iter().zip(metrics).enumerate()
        {
            let (stage, director) = set_up(index);
            let mut host = Host::new(stage, settings.sessions.clone());
            host.listen(listener);
            #[cfg(feature = "web")]
            if let Some(web) = &settings.web {
                let key = settings.key.as_ref().filter(|_| !settings.open);
                host.listen(crate::web::listen(web, key, host.server().level())?);
            }
            let (stop, ticks) = (service.stop.clone(), service.ticks.clone());
            let Settings { lifetime, stop_when_empty, .. } = *settings;
            let running =
                Running { host, director, metrics, lifetime, stop_when_empty, stop, ticks };
            let span = info_span!("match", index);
            span.in_scope(|| info!(%address, "listening"));
            let thread = thread::Builder::new().name(format!("match {index}"));
            let thread = thread.spawn(move || span.in_scope(|| running.run()));
            let thread =
                thread.map_err(|cause| HostingError::about("cannot start a match", cause))?;
            service.matches.push((address, thread));
        }
        Ok(service)
    }

    /// Where each match listens.
    pub fn addresses(&self) -> impl Iterator<Item = SocketAddr> {
        self.matches.iter().map(|(address, _)| *address)
    }

    /// Where the metrics are served.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.endpoint.as_ref()?.address()
    }

    /// Keeps Agones informed until every match has ended. It is an error if any of them panicked.
    pub fn wait(mut self) -> Result<(), HostingError> {
        let mut ticks = 0;
        while !self.matches.iter().all(|(_, thread)| thread.is_finished()) {
            thread::sleep(WATCH_INTERVAL);
            // Agones kills an unhealthy pod, so one match that still runs keeps it healthy.
            let before = std::mem::replace(&mut ticks, self.ticks.load(Ordering::Relaxed));
            if let Some(sidecar) = self.sidecar.as_mut().filter(|_| ticks != before) {
                sidecar.keep_informed();
            }
        }
        if let Some(sidecar) = &mut self.sidecar {
            sidecar.shut_down();
        }
        let all = self.matches.len();
        let outcomes = self.matches.drain(..).map(|(_, thread)| thread.join().unwrap_or(false));
        match outcomes.filter(|has_ended_well| !has_ended_well).count() {
            0 => Ok(()),
            failed => Err(HostingError::new(format!("{failed} of {all} matches failed"))),
        }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.stop.request();
    }
}

/// For each match. There are none if the service was stopped while it waited for them.
fn public_addresses<G>(
    settings: &Settings<G>,
    sidecar: Option<&mut Sidecar>,
    stop: &Stop,
) -> Result<Vec<Vec<SocketAddr>>, HostingError> {
    let of_match = |index| settings.public.iter().map(|first| nth(*first, index)).collect();
    match sidecar.filter(|_| !settings.open && settings.public.is_empty()) {
        Some(sidecar) => Ok(sidecar.public_addresses(settings.matches, stop)?.unwrap_or_default()),
        None => Ok((0..settings.matches).map(of_match).collect()),
    }
}

fn bind<G>(
    settings: &Settings<G>,
    public: Vec<Vec<SocketAddr>>,
) -> Result<Vec<(SocketAddr, UdpListener)>, HostingError> {
    let listen = |(index, public)| {
        let address = nth(settings.bind, index);
        let access = match (&settings.key, settings.open) {
            (Some(key), false) => Access::Tokens(key.clone(), public),
            (_, true) => Access::Open,
            (None, false) => unreachable!("the settings have been checked"),
        };
        UdpListener::bind(address, access)
            .and_then(|listener| Ok((listener.address()?, listener)))
            .map_err(|cause| HostingError::about(format!("cannot listen at {address}"), cause))
    };
    public.into_iter().enumerate().map(listen).collect()
}

fn nth(mut first: SocketAddr, index: usize) -> SocketAddr {
    if first.port() != 0 {
        first.set_port(first.port() + index as u16);
    }
    first
}
