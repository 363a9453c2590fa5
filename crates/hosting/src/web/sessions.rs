//! The WebTransport thread.
//!
//! A browser opens one stream, writes its token and ends it. For an open server it writes a user's
//! number instead. The answer is `welcome` or the reason why not. After that, each datagram is one
//! payload.

use std::io;
use std::net::UdpSocket;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use fairshot_transport::udp::TokenCheck;
use fairshot_transport::{DropCause, Identity, MAX_PAYLOAD, Peer};
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use wtransport::config::QuicTransportConfig;
use wtransport::endpoint::IncomingSession;
use wtransport::endpoint::endpoint_side::Server;
use wtransport::tls::rustls;
use wtransport::{Connection, Endpoint, RecvStream, ServerConfig};

use super::listener::News;

/// Twice a full match, for those who are joining or coming back.
const MAX_CONNECTIONS: usize = 256;

/// Half a second of a full match's inputs. More are lost, as in a socket.
const MAX_WAITING_NEWS: usize = 4096;

/// Two seconds of snapshots, for one browser.
const MAX_WAITING_PAYLOADS: usize = 64;

/// What QUIC may hold for one connection, of each of streams and datagrams, each way.
const BUFFER_BYTES: u32 = 64 << 10;

/// Twice a token's length.
const MAX_GREETING_BYTES: usize = 4096;

/// How long a connection may take to say who it is. A page's first frames can take seconds.
const GREETING_TIME: Duration = Duration::from_secs(20);

/// Closing discards whatever is unsent, so last words are given this long to leave.
const LINGER: Duration = Duration::from_millis(200);

struct Door {
    /// With none, the server is open.
    check: Option<Mutex<TokenCheck>>,
    news: Sender<News>,
}

/// Starts the thread, which ends when the receiver is dropped.
pub(super) fn start(
    socket: UdpSocket,
    tls: rustls::ServerConfig,
    check: Option<TokenCheck>,
) -> io::Result<Receiver<News>> {
    let mut limits = QuicTransportConfig::default();
    limits
        .receive_window(BUFFER_BYTES.into())
        .send_window(BUFFER_BYTES.into())
        .datagram_receive_buffer_size(Some(BUFFER_BYTES as usize))
        .datagram_send_buffer_size(BUFFER_BYTES as usize);
    let config = ServerConfig::builder().with_bind_socket(socket);
    let config = config.with_custom_tls_and_transport(tls, limits).build();

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let endpoint = runtime.block_on(async { Endpoint::server(config) })?;
    let (news, receiver) = mpsc::channel(MAX_WAITING_NEWS);
    let door = Arc::new(Door { check: check.map(Mutex::new), news });
    let thread = std::thread::Builder::new().name("webtransport".to_owned());
    thread.spawn(move || runtime.block_on(door.accept_all(endpoint)))?;
    Ok(receiver)
}

impl Door {
    async fn accept_all(self: Arc<Self>, endpoint: Endpoint<Server>) {
        let mut sessions = JoinSet::new();
        for peer in (0..).map(Peer) {
            let incoming = tokio::select! {
                incoming = endpoint.accept() => incoming,
                () = self.news.closed() => break,
            };
            while sessions.try_join_next().is_some() {}
            // A round trip first, so that a forged address takes up no place.
            if !incoming.remote_address_validated() {
                incoming.retry();
            } else if sessions.len() >= MAX_CONNECTIONS {
                incoming.refuse();
            } else {
                sessions.spawn(self.clone().serve(peer, incoming));
            }
        }
        sleep(LINGER).await;
    }

    async fn serve(self: Arc<Self>, peer: Peer, incoming: IncomingSession) {
        let Ok(Some((connection, identity))) = timeout(GREETING_TIME, self.greet(incoming)).await
        else {
            return;
        };
        if let Some(identity) = identity {
            let (sender, outgoing) = mpsc::channel(MAX_WAITING_PAYLOADS);
            // Unlike a payload, these two wait for room.
            self.news.send(News::Connected(peer, identity, sender)).await.ok();
            self.relay(peer, &connection, outgoing).await;
            self.news.send(News::Disconnected(peer)).await.ok();
        }
        sleep(LINGER).await;
        connection.close(0_u32.into(), b"");
    }

    /// The connection, if it got as far as an answer, and who it is, if that was a welcome.
    async fn greet(&self, incoming: IncomingSession) -> Option<(Connection, Option<Identity>)> {
        let connection = incoming.await.ok()?.accept().await.ok()?;
        let (mut reply, mut greeting) = connection.accept_bi().await.ok()?;
        let identity = self.admit(&read_text(&mut greeting).await.unwrap_or_default());
        let answer = match identity {
            Ok(_) => "welcome",
            Err(DropCause::ExpiredToken) => "the token is too old",
            Err(DropCause::ReusedToken) => "the token has been used",
            Err(_) => "the server wants a fresh token of its own",
        };
        if let Err(cause) = identity {
            self.news.try_send(News::Dropped(cause)).ok();
        }
        reply.write_all(answer.as_bytes()).await.ok()?;
        reply.finish().await.ok();
        Some((connection, identity.ok()))
    }

    fn admit(&self, greeting: &str) -> Result<Identity, DropCause> {
        let Some(check) = &self.check else {
            let user = greeting.parse().map_err(|_| DropCause::Malformed)?;
            return Ok(Identity::new(user, "browser"));
        };
        let token = greeting.parse().map_err(|_| DropCause::InvalidToken)?;
        let mut check = check.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        check.admit(token, SystemTime::now())
    }

    /// Until either end closes.
    async fn relay(&self, peer: Peer, connection: &Connection, mut outgoing: Receiver<Vec<u8>>) {
        loop {
            tokio::select! {
                datagram = connection.receive_datagram() => {
                    let news = match datagram {
                        Ok(it) if it.len() <= MAX_PAYLOAD => News::Payload(peer, it.to_vec()),
                        Ok(_) => News::Dropped(DropCause::Oversized),
                        Err(_) => return,
                    };
                    self.news.try_send(news).ok();
                }
                payload = outgoing.recv() => {
                    let Some(payload) = payload else { return };
                    connection.send_datagram(payload).ok();
                }
            }
        }
    }
}

async fn read_text(stream: &mut RecvStream) -> Option<String> {
    let (mut bytes, mut length) = (vec![0; MAX_GREETING_BYTES], 0);
    while length < bytes.len() {
        let Some(more) = stream.read(&mut bytes[length..]).await.ok()? else {
            bytes.truncate(length);
            return String::from_utf8(bytes).ok();
        };
        length += more;
    }
    None
}
