use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};
use std::time::Duration;

use renetcode2::{ClientAuthentication, NetcodeClient};

use super::header::Header;
use super::{MAX_DATAGRAM, Token};
use crate::{Connector, LinkState};

/// Datagrams looked through for one payload, so that a flood of others cannot hold up a frame.
const MAX_SKIPPED: usize = 64;

/// A client's UDP socket. Each connection has a new one, so the last one's packets pass it by.
pub struct UdpConnector {
    socket: UdpSocket,
    netcode: NetcodeClient,
    polled_at: Option<Duration>,
}

impl UdpConnector {
    /// Starts to connect to the token's server.
    pub fn new(token: Token) -> io::Result<Self> {
        let local: IpAddr = match token.server().ip() {
            // Asks nothing of a firewall.
            loopback if loopback == Ipv4Addr::LOCALHOST || loopback == Ipv6Addr::LOCALHOST => {
                loopback
            }
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((local, 0))?;
        socket.connect(token.server())?;
        socket.set_nonblocking(true)?;
        let authentication = ClientAuthentication::Secure { connect_token: *token.0 };
        let netcode =
            NetcodeClient::new(Duration::ZERO, authentication).map_err(io::Error::other)?;
        Ok(Self { socket, netcode, polled_at: None })
    }
}

impl Connector for UdpConnector {
    fn poll(&mut self, now: Duration, payload: &mut Vec<u8>) -> bool {
        self.netcode.update(now.saturating_sub(self.polled_at.replace(now).unwrap_or(now)));
        let mut buffer = [0; MAX_DATAGRAM + 1];
        for _ in 0..MAX_SKIPPED {
            let datagram = match self.socket.recv(&mut buffer) {
                Ok(length) => &mut buffer[..length],
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                // The server may not be up yet.
                Err(_) => continue,
            };
            if Header::read(datagram).is_ok()
                && let Some(bytes) = self.netcode.process_packet(datagram)
            {
                bytes.clone_into(payload);
                return true;
            }
        }
        if self.netcode.is_connecting()
            && let Some((datagram, _)) = self.netcode.generate_ping()
        {
            self.socket.send(datagram).ok();
        }
        false
    }

    fn send(&mut self, payload: &[u8]) {
        if let Ok((_, datagram)) = self.netcode.generate_payload_packet(payload) {
            self.socket.send(datagram).ok();
        }
    }

    fn state(&self) -> LinkState {
        match (self.netcode.is_connecting(), self.netcode.is_connected()) {
            (true, _) => LinkState::Connecting,
            (_, true) => LinkState::Connected,
            _ => LinkState::Closed,
        }
    }

    fn close(&mut self) {
        let was_connected = self.netcode.is_connected();
        if let (Ok((_, farewell)), true) = (self.netcode.disconnect(), was_connected) {
            self.socket.send(farewell).ok();
        }
    }
}
