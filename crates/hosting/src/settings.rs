//! What a server process is told. `docs/server.md` lists the keys of the file.

use std::net::{Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fairshot::world::MAX_PLAYERS;
use fairshot_transport::HostSettings;
use fairshot_transport::udp::Key;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use crate::error::read_text;
use crate::{HostingError, WebSettings, find_key};

/// Each is a thread and a port.
const MATCHES: RangeInclusive<usize> = 1..=256;
const AGONES_PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";

/// The settings of a server process. `G` is the game's own, from the file's `[game]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default, bound = "G: Default + DeserializeOwned")]
#[non_exhaustive]
pub struct Settings<G = ()> {
    /// Where the first match listens, with each further one on the next port. The default is
    /// `127.0.0.1:7777`, which no other machine can reach. With port 0 the system picks them.
    pub bind: SocketAddr,
    /// Where players reach the first match, which is what their tokens name. The default is what
    /// Agones says, or else `bind`.
    pub public: Vec<SocketAddr>,
    /// How many matches, from 1 to 256. The default is 1.
    #[serde(deserialize_with = "matches")]
    pub matches: usize,
    /// How long each runs. The default is until it is stopped.
    #[serde(rename = "seconds", deserialize_with = "lifetime")]
    pub lifetime: Option<Duration>,
    /// Ends a match when the last of those who had a seat has gone. The default is false.
    pub stop_when_empty: bool,
    /// Admits anyone without a token, for development and a LAN. The default is false.
    pub open: bool,
    /// Where [`read_environment`](Self::read_environment) finds the key.
    pub key_file: Option<PathBuf>,
    /// What tokens must be issued with, unless the server is open.
    #[serde(skip)]
    pub key: Option<Key>,
    /// Where to serve `/metrics` for Prometheus. The default is nowhere.
    pub metrics: Option<SocketAddr>,
    /// How browsers reach the match. The default is that they do not.
    pub web: Option<WebSettings>,
    /// The port of an Agones sidecar on this machine.
    #[serde(skip)]
    pub agones_port: Option<u16>,
    /// Timeouts and spectators.
    #[serde(with = "Sessions")]
    pub sessions: HostSettings,
    /// The game's own.
    pub game: G,
}

impl<G: Default> Default for Settings<G> {
    fn default() -> Self {
        Self {
            bind: (Ipv4Addr::LOCALHOST, 7777).into(),
            public: Vec::new(),
            matches: 1,
            lifetime: None,
            stop_when_empty: false,
            open: false,
            key_file: None,
            key: None,
            metrics: None,
            web: None,
            agones_port: None,
            sessions: HostSettings::default(),
            game: G::default(),
        }
    }
}

impl<G: Default + DeserializeOwned> Settings<G> {
    /// The settings in a TOML file. Its paths are taken from the file's own folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HostingError> {
        let path = path.as_ref();
        let mut settings = Self::parse(&read_text(path)?, &path.display().to_string())?;
        let web = settings.web.iter_mut().flat_map(WebSettings::paths);
        for file in settings.key_file.iter_mut().chain(web) {
            *file = path.with_file_name("").join(&file);
        }
        Ok(settings)
    }

    /// Settings from their text. `name` is for messages.
    pub fn parse(text: &str, name: &str) -> Result<Self, HostingError> {
        fairshot::stored::parse(text).map_err(|fault| {
            let before = text.bytes().take(fault.offset);
            let line = before.filter(|byte| *byte == b'\n').count() + 1;
            HostingError::about(format!("{name}:{line}"), fault.cause)
        })
    }
}

impl<G> Settings<G> {
    /// Reads the key from `key_file` or else `FAIRSHOT_KEY`, and the sidecar's port from
    /// `AGONES_SDK_HTTP_PORT`. Call it once any flags have been applied.
    pub fn read_environment(&mut self) -> Result<(), HostingError> {
        self.key = find_key(self.key_file.as_deref())?.or(self.key.take());
        if let Some(text) = std::env::var_os(AGONES_PORT_VARIABLE) {
            let port = text.to_str().and_then(|text| text.trim().parse().ok());
            let refuse =
                || HostingError::about(AGONES_PORT_VARIABLE, format!("{text:?} is not a port"));
            self.agones_port = Some(port.ok_or_else(refuse)?);
        }
        Ok(())
    }

    /// Refuses settings that cannot be served, as [`Service::start`](crate::Service::start) does.
    pub fn check(&self) -> Result<(), HostingError> {
        within(self.matches, MATCHES).map_err(|cause| HostingError::about("matches", cause))?;
        let fault = |web: &WebSettings| web.fault(self.matches, self.open, &self.public);
        if let Some(cause) = self.web.as_ref().and_then(fault) {
            return Err(HostingError::new(cause));
        }
        let has_room =
            |first: &SocketAddr| usize::from(first.port()) + self.matches <= 1 << u16::BITS;
        let knows_its_address = !self.bind.ip().is_unspecified()
            || !self.public.is_empty()
            || self.agones_port.is_some();
        Err(HostingError::new(match (self.open, &self.key) {
            _ if !self.public.iter().chain([&self.bind]).all(has_room) => {
                "each match takes the next port, and they would run past 65535"
            }
            (true, _) if self.key_file.is_some() => {
                "the server is both open and given a key file; keep one"
            }
            (false, None) => {
                "there is no key for tokens: give a key file or set FAIRSHOT_KEY, or for development \
                 and a LAN make the server open (--open)"
            }
            (false, _) if !knows_its_address => {
                "a token names its server, so with every address bound, give the one that players \
                 reach (--public)"
            }
            _ => return Ok(()),
        }))
    }
}

/// The `[sessions]` table.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Sessions {
    #[serde(deserialize_with = "timeout")]
    timeout: Option<Duration>,
    #[serde(deserialize_with = "timeout")]
    load_timeout: Option<Duration>,
    #[serde(deserialize_with = "hold")]
    seat_hold: Option<Duration>,
    #[serde(deserialize_with = "spectators")]
    spectators: usize,
}

impl Sessions {
    fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<HostSettings, D::Error> {
        let Self { timeout, load_timeout, seat_hold, spectators } =
            Deserialize::deserialize(input)?;
        let mut settings = HostSettings::default();
        settings.timeout = timeout.unwrap_or(settings.timeout);
        settings.load_timeout = load_timeout.unwrap_or(settings.load_timeout);
        settings.seat_hold = seat_hold.unwrap_or(settings.seat_hold);
        settings.spectators = spectators;
        Ok(settings)
    }
}

fn matches<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    within(usize::deserialize(input)?, MATCHES).map_err(D::Error::custom)
}

fn spectators<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    within(usize::deserialize(input)?, 0..=MAX_PLAYERS).map_err(D::Error::custom)
}

fn lifetime<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    seconds(input, 0.1..=1e9)
}

fn timeout<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    seconds(input, 1.0..=3600.0)
}

fn hold<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    seconds(input, 0.0..=3600.0)
}

fn seconds<'de, D: Deserializer<'de>>(
    input: D,
    range: RangeInclusive<f64>,
) -> Result<Option<Duration>, D::Error> {
    let seconds = within(f64::deserialize(input)?, range).map_err(D::Error::custom)?;
    Ok(Some(Duration::from_secs_f64(seconds)))
}

fn within<T: PartialOrd + std::fmt::Display>(
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    match range.contains(&value) {
        true => Ok(value),
        false => Err(format!("{value} is not from {} to {}", range.start(), range.end())),
    }
}
