//! What Prometheus is told. Every label is a number or a word of ours, never a player's text.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use fairshot::client::Tier;
use fairshot::combat::{Fired, Refusal};
use fairshot::server::Server;
use fairshot::world::PlayerId;
use fairshot_transport::{DropCause, Host, HostEvent, Member, Role};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};
use tiny_http::{Header, Response};

use crate::HostingError;

const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

const TIERS: [(Tier, &str); 4] =
    [(Tier::None, "none"), (Tier::Small, "small"), (Tier::Medium, "medium"), (Tier::Hard, "hard")];

/// Seconds, finest about the rewind cap and the round trips that are playable.
const LAG_BUCKETS: [f64; 11] = [0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 1.0];

type Labelled<M> = Family<[(&'static str, String); 1], M>;

/// One match's metrics.
pub(crate) struct Metrics {
    pub failures: Counter,
    tick: Histogram,
    tick_delay: Histogram,
    round_trip: Histogram,
    shot_lag: Histogram,
    members: Labelled<Gauge>,
    losses: Labelled<Counter>,
    departures: Labelled<Counter>,
    refused_joins: Labelled<Counter>,
    refused_shots: Labelled<Counter>,
    overruled_shots: Labelled<Counter>,
    corrections: Labelled<Counter>,
    bytes: Labelled<Counter>,
    drops: Labelled<Counter>,
    desyncs: Counter,
    late_inputs: Counter,
    /// What each seat's count was at the last sample.
    late_by_seat: BTreeMap<PlayerId, u64>,
}

impl Metrics {
    pub fn register(registry: &mut Registry, index: usize) -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let all = registry.sub_registry_with_label(("match".into(), index.to_string().into()));
        // From 62 µs to 128 ms, with an edge at 64 and at 128 ticks a second.
        let ticks = || Histogram::new(exponential_buckets(1.0 / 16_384.0, 2.0, 12));
        let lags = || Histogram::new(LAG_BUCKETS);
        Self {
            failures: add(
                all,
                "failures",
                "Panics, each of which ended the match",
                Counter::default(),
            ),
            tick: add(all, "tick_seconds", "Time to run a tick and send its packets", ticks()),
            tick_delay: add(all, "tick_delay_seconds", "How late a tick began", ticks()),
            round_trip: add(all, "round_trip_seconds", "Each guest's, once a second", lags()),
            shot_lag: add(all, "shot_lag_seconds", "How far back each shot was tested", lags()),
            members: add(all, "members", "Users in the match", Family::default()),
            losses: add(all, "lost_connections", "Players whose seat was held", Family::default()),
            departures: add(
                all,
                "departures",
                "Users who went out of the match",
                Family::default(),
            ),
            refused_joins: add(
                all,
                "refused_joins",
                "Users who were not let in",
                Family::default(),
            ),
            refused_shots: add(
                all,
                "refused_shots",
                "Shots that were not fired",
                Family::default(),
            ),
            overruled_shots: add(
                all,
                "overruled_shots",
                "Shots not fired as claimed",
                Family::default(),
            ),
            corrections: add(
                all,
                "corrections",
                "Snapshots by tier, as clients say",
                Family::default(),
            ),
            bytes: add(all, "payload_bytes", "Without the transport's headers", Family::default()),
            drops: add(all, "dropped_packets", "Packets that were thrown away", Family::default()),
            desyncs: add(
                all,
                "desyncs",
                "Snapshots decoded wrongly, as clients say",
                Counter::default(),
            ),
            late_inputs: add(
                all,
                "late_inputs",
                "Inputs that missed their tick",
                Counter::default(),
            ),
            late_by_seat: BTreeMap::new(),
        }
    }

    pub fn note_tick(&self, server: &Server, delay: Duration, cost: Duration) {
        self.tick.observe(cost.as_secs_f64());
        self.tick_delay.observe(delay.as_secs_f64());
        for event in server.events() {
            if let Some(Refusal { reason, fired, .. }) = event.get() {
                let family = if fired { &self.overruled_shots } else { &self.refused_shots };
                labelled(family, "reason", &format!("{reason:?}")).inc();
            } else if let Some(Fired { view_time, .. }) = event.get() {
                let ticks = (f64::from(event.tick().0) - view_time.ticks()).max(0.0);
                self.shot_lag.observe(ticks * f64::from(server.state().rules().tick_seconds()));
            }
        }
    }

    pub fn note_event(&self, event: &HostEvent) {
        let (family, ending) = match event {
            HostEvent::Refused(_, ending) => (&self.refused_joins, ending),
            HostEvent::Lost(_, ending) => (&self.losses, ending),
            HostEvent::Left(_, ending) => (&self.departures, ending),
            _ => return,
        };
        labelled(family, "reason", ending.name()).inc();
    }

    /// Brings up to date all that the host counts for itself.
    pub fn sample(&mut self, host: &Host) {
        let counts = host.counts();
        let raise =
            |counter: Counter, total: u64| counter.inc_by(total.saturating_sub(counter.get()));
        raise(labelled(&self.bytes, "direction", "sent"), counts.bytes_sent);
        raise(labelled(&self.bytes, "direction", "received"), counts.bytes_received);
        raise(self.desyncs.clone(), counts.desyncs);
        for (cause, name) in DropCause::NAMED {
            raise(labelled(&self.drops, "cause", name), counts.drops(*cause));
        }
        for (tier, name) in TIERS {
            raise(labelled(&self.corrections, "tier", name), counts.corrections(tier));
        }
        for state in ["playing", "spectating", "loading", "away"] {
            let members = host.members().filter(|member| state_of(member) == state);
            labelled(&self.members, "state", state).set(members.count() as i64);
        }

        for player in host.members().filter(|it| it.is_connected()).filter_map(|it| it.player) {
            let Some(stats) = host.server().stats(player) else { continue };
            if !stats.round_trip.is_zero() {
                self.round_trip.observe(stats.round_trip.as_secs_f64());
            }
            let before = self.late_by_seat.insert(player, stats.late_inputs).unwrap_or(0);
            // A seat counts from 0 again for each client.
            self.late_inputs
                .inc_by(stats.late_inputs.checked_sub(before).unwrap_or(stats.late_inputs));
        }
    }
}

fn state_of(member: &Member) -> &'static str {
    match (member.is_connected(), member.player, member.role) {
        (false, ..) => "away",
        (_, None, _) => "loading",
        (.., Role::Player) => "playing",
        _ => "spectating",
    }
}

fn labelled<M: Clone + Default>(family: &Labelled<M>, label: &'static str, value: &str) -> M {
    family.get_or_create(&[(label, value.to_owned())]).clone()
}

/// Serves `/metrics` from a thread of its own, until it is dropped.
pub(crate) struct Endpoint(Arc<tiny_http::Server>);

impl Endpoint {
    pub fn start(address: SocketAddr, registry: Registry) -> Result<Self, HostingError> {
        let refuse =
            |cause| HostingError::about(format!("cannot serve metrics at {address}"), cause);
        let server = Arc::new(tiny_http::Server::http(address).map_err(refuse)?);
        let endpoint = Self(server.clone());
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let mut text = String::new();
                let is_wanted = request.url().split('?').next() == Some("/metrics");
                let is_found = is_wanted
                    && prometheus_client::encoding::text::encode(&mut text, &registry).is_ok();
                let kind =
                    Header::from_bytes("Content-Type", CONTENT_TYPE).expect("both are ASCII");
                let response = Response::from_string(text).with_header(kind);
                request.respond(response.with_status_code(if is_found { 200 } else { 404 })).ok();
            }
        });
        Ok(endpoint)
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.0.server_addr().to_ip()
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        self.0.unblock();
    }
}
