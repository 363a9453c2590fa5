//! Tokens for a transport that does its own encryption.

use std::net::{Ipv6Addr, SocketAddr};
use std::time::{Duration, SystemTime};

use renetcode2::{
    ClientAuthentication, NetcodeClient, NetcodeServer, ServerAuthentication, ServerConfig,
    ServerResult, ServerSocketConfig,
};

use super::token::{read_claims, unix_time};
use super::{Key, PROTOCOL, SOCKET, Token};
use crate::{DropCause, Identity, Peer};

/// Admits by the rule of a [`UdpListener`](super::UdpListener), for a transport that is private
/// already, so that a client can hand over its whole token.
///
/// It does not know which tokens another listener has taken, so give it an address of its own.
pub struct TokenCheck {
    netcode: NetcodeServer,
    attempts: u128,
}

impl TokenCheck {
    /// For tokens issued with `key` from `now` on, for any of the `public` addresses.
    pub fn new(key: &Key, public: Vec<SocketAddr>, now: SystemTime) -> Self {
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: unix_time(now),
            max_token_lifetime: Token::LIFETIME.as_secs() as u16,
            max_clients: 1,
            protocol_id: PROTOCOL,
            sockets: vec![ServerSocketConfig::new(public)],
            authentication: ServerAuthentication::Secure { private_key: key.0 },
        });
        Self { netcode, attempts: 0 }
    }

    /// Whose token it is. That uses it up.
    pub fn admit(&mut self, token: Token, now: SystemTime) -> Result<Identity, DropCause> {
        self.netcode.update(unix_time(now).saturating_sub(self.netcode.current_time()));
        if token.0.expire_timestamp <= self.netcode.current_time().as_secs() {
            return Err(DropCause::ExpiredToken);
        }
        // The library opens a token only in a handshake, so both ends of one are played in memory.
        // It knows a second use by its other address, so each attempt has a made-up one.
        self.attempts += 1;
        let from = SocketAddr::from((Ipv6Addr::from(self.attempts), 0));
        let authentication = ClientAuthentication::Secure { connect_token: *token.0 };
        let mut client = NetcodeClient::new(Duration::ZERO, authentication)
            .map_err(|_| DropCause::InvalidToken)?;
        for _request_then_response in 0..2 {
            let (packet, _) = client.generate_ping().ok_or(DropCause::InvalidToken)?;
            match self.netcode.process_packet(SOCKET.into(), from, packet) {
                ServerResult::ConnectionAccepted { payload, .. } => {
                    client.process_packet(payload);
                }
                ServerResult::ClientConnected { client_id, user_data, .. } => {
                    let identity = read_claims(Peer(client_id), &*user_data);
                    self.netcode.disconnect(client_id);
                    return identity.ok_or(DropCause::InvalidToken);
                }
                ServerResult::ConnectionDenied { .. } => return Err(DropCause::ReusedToken),
                _ => break,
            }
        }
        Err(DropCause::InvalidToken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fresh_token_of_this_key_and_address_admits_and_only_once() {
        let (key, start) = (Key::generate(), SystemTime::now());
        let [here, elsewhere] = [8080, 7777].map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
        let ranger = Identity::new(7, "ranger");
        let issue = |key: &Key, server, time| Token::issue(key, &ranger, server, time).unwrap();
        let mut check = TokenCheck::new(&key, vec![here], start);

        let token = issue(&key, here, start);
        assert_eq!(check.admit(token.clone(), start), Ok(ranger.clone()));
        assert_eq!(check.admit(token, start), Err(DropCause::ReusedToken));
        for token in [
            issue(&Key::generate(), here, start),
            issue(&key, elsewhere, start),
            issue(&key, here, start - Duration::from_secs(5)),
            Token::open(&ranger, here).unwrap(),
        ] {
            assert_eq!(check.admit(token, start), Err(DropCause::InvalidToken));
        }
        let later = start + Token::LIFETIME;
        assert_eq!(check.admit(issue(&key, here, start), later), Err(DropCause::ExpiredToken));
        assert_eq!(check.admit(issue(&key, here, later), later), Ok(ranger.clone()));
    }
}
