use std::collections::{BTreeMap, HashMap};
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, SystemTime};

use renetcode2::{
    NetcodeServer, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig,
};

use super::header::Header;
use super::token::{read_claims, unix_time};
use super::{Key, PROTOCOL, SOCKET, Token};
use crate::session::Allowance;
use crate::{Arrival, DropCause, Listener, Peer};

/// The most that the library allows. The host has a lower limit, and can say that it is full.
const MAX_PEERS: usize = 1024;

/// Seconds' worth of a full match's inputs, so that a slow tick loses none. The system may cap it.
const RECEIVE_BUFFER: usize = 4 << 20;

/// Room for any datagram, since some systems report a longer one as an error and not as its start.
const LARGEST_DATAGRAM: usize = 1 << 16;

/// Challenges sent to one address. An honest client asks for four a second until it has one.
const CHALLENGES_PER_SECOND: u32 = 8;

/// How often handshakes are helped along and forgotten.
const UPKEEP_INTERVAL: Duration = Duration::from_millis(50);

/// Who may connect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Access {
    /// Those with a [`Token`] that was issued with this key, for one of these addresses: the ones
    /// that players reach this server at. With none, it is the address that is bound.
    Tokens(Key, Vec<SocketAddr>),
    /// Anyone, as any user, and whoever can see the traffic can read it. It is for development and
    /// a LAN.
    Open,
}

struct Link {
    peer: Peer,
    /// Where the library keeps it.
    slot: usize,
    /// To tell a repeat from a forgery, which the library does not.
    newest: Option<u64>,
}

/// A server's UDP socket.
pub struct UdpListener {
    socket: UdpSocket,
    netcode: NetcodeServer,
    links: HashMap<SocketAddr, Link>,
    addresses: BTreeMap<Peer, SocketAddr>,
    /// Those who have shown a good token, until it expires. The library bounds their number.
    challenged: HashMap<SocketAddr, (Allowance, u64)>,
    /// When the library's clock, which is Unix time, was last moved on.
    kept_up_at: Option<Duration>,
    datagram: Vec<u8>,
}

impl UdpListener {
    /// Listens at `address`. With port 0 the system picks one.
    pub fn bind(address: SocketAddr, access: Access) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        socket2::SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER).ok();
        let lifetime = Token::LIFETIME.as_secs() as u16;
        let (authentication, mut public, max_token_lifetime) = match access {
            Access::Tokens(Key(private_key), public) => {
                (ServerAuthentication::Secure { private_key }, public, lifetime)
            }
            Access::Open => (ServerAuthentication::Unsecure, Vec::new(), 0),
        };
        if public.is_empty() {
            public.push(socket.local_addr()?);
        }
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: unix_time(SystemTime::now()),
            max_token_lifetime,
            max_clients: MAX_PEERS,
            protocol_id: PROTOCOL,
            sockets: vec![ServerSocketConfig::new(public)],
            authentication,
        });
        let (links, addresses, challenged, kept_up_at) = Default::default();
        let datagram = vec![0; LARGEST_DATAGRAM];
        Ok(Self { socket, netcode, links, addresses, challenged, kept_up_at, datagram })
    }

    /// The address that is bound.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn keep_up(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(*self.kept_up_at.get_or_insert(now));
        if elapsed < UPKEEP_INTERVAL {
            return;
        }
        self.kept_up_at = Some(now);
        self.netcode.update(elapsed);
        let second = self.netcode.current_time().as_secs();
        self.challenged.retain(|_, (_, expiry)| second < *expiry);
        // The handshake's last step may have been lost, until the client is heard from.
        for link in self.links.values().filter(|link| link.newest.is_none()) {
            let ping = self.netcode.generate_client_ping(link.slot, link.peer.0);
            if let ServerResult::PacketToSend { addr, payload, .. } = ping {
                self.socket.send_to(payload, addr).ok();
            }
        }
    }

    /// Refuses what the library should not see, and says what its own refusal would mean.
    fn screen(
        &mut self,
        header: Header,
        from: SocketAddr,
        now: Duration,
    ) -> Result<DropCause, DropCause> {
        match (header, self.links.get(&from)) {
            (Header::Connected { sequence }, Some(link)) if Some(sequence) <= link.newest => {
                Ok(DropCause::Repeated)
            }
            (Header::Connected { .. }, Some(_)) | (Header::Handshake, None) => {
                Ok(DropCause::Unauthenticated)
            }
            (Header::Connected { .. }, None) => Err(DropCause::Unauthenticated),
            (Header::Request { .. } | Header::Handshake, Some(_)) => Err(DropCause::Repeated),
            (Header::Request { expiry }, None)
                if expiry <= self.netcode.current_time().as_secs() =>
            {
                Err(DropCause::ExpiredToken)
            }
            (Header::Request { .. }, None) => match self.challenged.get_mut(&from) {
                Some((allowance, _)) => allowance
                    .take(now)
                    .then_some(DropCause::InvalidToken)
                    .ok_or(DropCause::TooFrequent),
                None => Ok(DropCause::InvalidToken),
            },
        }
    }

    fn take(
        &mut self,
        length: usize,
        from: SocketAddr,
        now: Duration,
        out: &mut Vec<u8>,
    ) -> Result<Arrival, DropCause> {
        let header = Header::read(&self.datagram[..length])?;
        let refusal = self.screen(header, from, now)?;
        let result = self.netcode.process_packet(SOCKET.into(), from, &mut self.datagram[..length]);
        if let (Header::Connected { sequence }, Some(link)) = (header, self.links.get_mut(&from))
            && !matches!(result, ServerResult::Error { .. })
        {
            link.newest = link.newest.max(Some(sequence));
        }
        match result {
            ServerResult::Payload { client_id, payload } => {
                payload.clone_into(out);
                Ok(Arrival::Payload(Peer(client_id)))
            }
            ServerResult::ConnectionAccepted { payload, .. } => {
                self.socket.send_to(payload, from).ok();
                if let Header::Request { expiry } = header {
                    let allowance = Allowance::new(CHALLENGES_PER_SECOND, CHALLENGES_PER_SECOND);
                    self.challenged.entry(from).or_insert((allowance, expiry));
                }
                Ok(Arrival::Handled)
            }
            ServerResult::ClientConnected { client_id, user_data, payload, .. } => {
                self.socket.send_to(payload, from).ok();
                self.accept(Peer(client_id), from, &*user_data)
            }
            ServerResult::ClientDisconnected { client_id, .. } => {
                self.close(Peer(client_id));
                Ok(Arrival::Disconnected(Peer(client_id)))
            }
            ServerResult::ConnectionDenied { .. } => Err(DropCause::ReusedToken),
            ServerResult::Error { .. } => Err(refusal),
            ServerResult::None | ServerResult::PacketToSend { .. } => Ok(Arrival::Handled),
        }
    }

    fn accept(
        &mut self,
        peer: Peer,
        from: SocketAddr,
        claims: &[u8],
    ) -> Result<Arrival, DropCause> {
        let slot = self.netcode.clients_id_iter_with_slots().find(|(_, id)| *id == peer.0);
        // On an open server a client picks its own number, and may pick someone else's.
        let is_new = !self.addresses.contains_key(&peer);
        let (Some((slot, _)), Some(identity), true) = (slot, read_claims(peer, claims), is_new)
        else {
            self.netcode.disconnect(peer.0);
            return Err(DropCause::InvalidToken);
        };
        self.links.insert(from, Link { peer, slot, newest: None });
        self.addresses.insert(peer, from);
        Ok(Arrival::Connected(peer, identity))
    }
}

impl Listener for UdpListener {
    fn poll(&mut self, now: Duration, payload: &mut Vec<u8>) -> Option<Arrival> {
        self.keep_up(now);
        match self.socket.recv_from(&mut self.datagram) {
            Ok((length, from)) => {
                Some(self.take(length, from, now, payload).unwrap_or_else(Arrival::Dropped))
            }
            // Windows says this when an earlier datagram found nobody listening.
            Err(error) if error.kind() == io::ErrorKind::ConnectionReset => Some(Arrival::Handled),
            Err(_) => None,
        }
    }

    fn send(&mut self, peer: Peer, payload: &[u8]) {
        if let Some(link) = self.addresses.get(&peer).and_then(|address| self.links.get(address))
            && let Ok((_, address, datagram)) =
                self.netcode.generate_payload_packet(link.slot, peer.0, payload)
        {
            self.socket.send_to(datagram, address).ok();
        }
    }

    fn close(&mut self, peer: Peer) {
        let Some(address) = self.addresses.remove(&peer) else { return };
        self.links.remove(&address);
        if let ServerResult::ClientDisconnected { payload: Some(farewell), .. } =
            self.netcode.disconnect(peer.0)
        {
            self.socket.send_to(farewell, address).ok();
        }
    }
}
