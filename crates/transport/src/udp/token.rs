//! Keys, and the tokens that are issued with them.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use renetcode2::{ConnectToken, NETCODE_KEY_BYTES, NETCODE_USER_DATA_BYTES, generate_random_bytes};

use super::{PROTOCOL, SOCKET};
use crate::{Identity, Peer};

const MAX_NAME_BYTES: usize = 64;

/// Sessions do their own timing out, whatever the transport.
const NO_TIMEOUT: i32 = -1;

/// Why a key or a token could not be read or made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TokenError {
    /// The text is not a key.
    #[error("this is not a key, which is 32 random bytes in Base64")]
    NotAKey,
    /// The text is not a token.
    #[error("this is not a token, or not the whole of one")]
    NotAToken,
    /// A name may have 64 bytes.
    #[error("the name is over the limit of {MAX_NAME_BYTES} bytes")]
    LongName,
}

/// The secret that a matchmaker shares with its servers. Whoever has it can join as anyone.
#[derive(Clone)]
pub struct Key(pub(super) [u8; NETCODE_KEY_BYTES]);

impl Key {
    /// The key of every open server.
    pub(super) const OPEN: Self = Self([0; NETCODE_KEY_BYTES]);

    /// A new key, from the operating system's randomness.
    pub fn generate() -> Self {
        Self(generate_random_bytes())
    }

    /// The key in Base64, as [`parse`](str::parse) takes it.
    pub fn reveal(&self) -> String {
        BASE64_STANDARD.encode(self.0)
    }
}

impl FromStr for Key {
    type Err = TokenError;

    fn from_str(text: &str) -> Result<Self, TokenError> {
        let bytes = decode(text).and_then(|bytes| bytes.try_into().ok());
        bytes.filter(|bytes| *bytes != Self::OPEN.0).map(Self).ok_or(TokenError::NotAKey)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Key(..)")
    }
}

/// Lets one user connect to one server, once. It holds that connection's keys, so keep it private.
#[derive(Clone)]
pub struct Token(pub(super) Box<ConnectToken>);

impl Token {
    /// How long a token can be used for. All last equally long, which lets a server tell those from
    /// before it started. It refuses them, as it cannot know whether they were used.
    pub const LIFETIME: Duration = Duration::from_secs(120);

    /// A token for the server that players reach at `server`. `now` is the present.
    pub fn issue(
        key: &Key,
        identity: &Identity,
        server: SocketAddr,
        now: SystemTime,
    ) -> Result<Self, TokenError> {
        // Each token is a connection of its own, so a user can come back before the last one ends.
        let peer = Peer(u64::from_le_bytes(generate_random_bytes()));
        let claims = write_claims(peer, identity)?;
        let (now, lifetime) = (unix_time(now), Self::LIFETIME.as_secs());
        let token = ConnectToken::generate(
            now,
            PROTOCOL,
            lifetime,
            peer.0,
            NO_TIMEOUT,
            SOCKET,
            vec![server],
            Some(&claims),
            &key.0,
        );
        Ok(Self(Box::new(token.expect("a token with one address fits its buffer"))))
    }

    /// A token for a server with [`Access::Open`](super::Access::Open), which anyone can make.
    pub fn open(identity: &Identity, server: SocketAddr) -> Result<Self, TokenError> {
        Self::issue(&Key::OPEN, identity, server, SystemTime::now())
    }

    /// The server that it is for.
    pub fn server(&self) -> SocketAddr {
        self.0.server_addresses[0].expect("checked when the token was read")
    }

    /// The token in Base64, as [`parse`](str::parse) takes it.
    pub fn reveal(&self) -> String {
        let mut bytes = Vec::new();
        self.0.write(&mut bytes).expect("a Vec takes any write");
        BASE64_STANDARD.encode(bytes)
    }
}

impl FromStr for Token {
    type Err = TokenError;

    fn from_str(text: &str) -> Result<Self, TokenError> {
        let token = decode(text).and_then(|bytes| ConnectToken::read(&mut bytes.as_slice()).ok());
        // The library takes both on trust, and panics without them.
        let is_sound = |token: &ConnectToken| {
            token.server_addresses[0].is_some() && token.create_timestamp <= token.expire_timestamp
        };
        token.filter(is_sound).map(|token| Self(Box::new(token))).ok_or(TokenError::NotAToken)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Token").field("server", &self.server()).finish_non_exhaustive()
    }
}

fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text.trim_start_matches('\u{feff}').trim()).ok()
}

pub(super) fn unix_time(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

fn write_claims(
    peer: Peer,
    identity: &Identity,
) -> Result<[u8; NETCODE_USER_DATA_BYTES], TokenError> {
    let mut claims = [0; NETCODE_USER_DATA_BYTES];
    let written = postcard::to_slice(&(peer.0, identity.user.0, &identity.name), &mut claims);
    match written.is_ok() && identity.name.len() <= MAX_NAME_BYTES {
        true => Ok(claims),
        false => Err(TokenError::LongName),
    }
}

/// The claims come back with the challenge, and the library does not check that it is this
/// connection's. So they name the connection that they were issued for.
pub(super) fn read_claims(peer: Peer, claims: &[u8]) -> Option<Identity> {
    let (issued_for, user, name): (u64, u64, &str) = postcard::from_bytes(claims).ok()?;
    (issued_for == peer.0 && name.len() <= MAX_NAME_BYTES).then(|| Identity::new(user, name))
}
