//! Against a stand-in for the sidecar, written from Agones' "REST Game Server Client API" page.

use std::net::{TcpListener, UdpSocket};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, SystemTime};

use fairshot_hosting::{Director, Service, Settings, Stop};
use fairshot_transport::udp::{Key, Token};
use fairshot_transport::{Host, Identity};
use tiny_http::{Method, Response};

use crate::{Player, open_settings, stage, wait_until};

/// The paths of the requests that were as documented.
#[derive(Clone, Default)]
struct Calls(Arc<Mutex<Vec<String>>>);

impl Calls {
    fn count(&self, path: &str) -> usize {
        self.0.lock().unwrap().iter().filter(|call| *call == path).count()
    }
}

/// A port that stays ours, and answers nothing until [`sidecar`] takes it over.
fn reserve() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

/// It comes up late: it hangs up on its first callers, then fails a few, and at first has no address.
fn sidecar(listener: TcpListener, game_port: u16) -> Calls {
    let calls = Calls::default();
    let log = calls.clone();
    thread::spawn(move || {
        listener.incoming().take(2).for_each(drop);
        let server = tiny_http::Server::from_listener(listener, None).unwrap();
        for (number, mut request) in server.incoming_requests().enumerate() {
            let body = std::io::read_to_string(request.as_reader()).unwrap();
            let is_json = request
                .headers()
                .iter()
                .any(|it| it.to_string().to_lowercase() == "content-type: application/json");
            let status = format!(
                r#"{{"state":"Scheduled","address":"127.0.0.1","ports":[{{"name":"default","port":{game_port}}}]}}"#
            );
            let (code, answer) = match (request.method(), request.url()) {
                _ if number < 2 => (503, String::new()),
                (Method::Get, "/gameserver") if number == 2 => {
                    (200, r#"{"status":{"state":"Starting"}}"#.into())
                }
                (Method::Get, "/gameserver") => {
                    (200, format!(r#"{{"object_meta":{{"name":"local"}},"status":{status}}}"#))
                }
                (Method::Post, "/ready" | "/health" | "/shutdown") if is_json && body == "{}" => {
                    (200, "{}".into())
                }
                _ => (404, String::new()),
            };
            log.0.lock().unwrap().extend((code == 200).then(|| request.url().to_owned()));
            request.respond(Response::from_string(answer).with_status_code(code)).ok();
        }
    });
    calls
}

fn with_key(sidecar: u16) -> (Settings, Key) {
    let (mut settings, key) = (open_settings(), Key::generate());
    (settings.open, settings.key, settings.agones_port) = (false, Some(key.clone()), Some(sidecar));
    (settings, key)
}

#[test]
fn late_sidecar_is_told_ready_once_then_health_then_shutdown() {
    let ((listener, port), mut settings, stop) = (reserve(), open_settings(), Stop::default());
    settings.agones_port = Some(port);
    let service = Service::start(&settings, stop.clone(), |_| (stage(), ())).unwrap();
    let waiting = thread::spawn(|| service.wait());
    let calls = sidecar(listener, 0);
    wait_until(|| calls.count("/ready") == 1 && calls.count("/health") >= 2);
    stop.request();
    waiting.join().unwrap().unwrap();
    assert_eq!((calls.count("/ready"), calls.count("/shutdown")), (1, 1));
    assert_eq!(calls.0.lock().unwrap().last().unwrap(), "/shutdown");
}

#[test]
fn token_for_the_address_that_agones_gives_is_accepted() {
    // The node's port, which is mapped to the container's.
    let node = UdpSocket::bind("127.0.0.1:0").unwrap();
    let (public, (listener, port)) = (node.local_addr().unwrap(), reserve());
    let (_calls, (settings, key)) = (sidecar(listener, public.port()), with_key(port));
    let service = Service::start(&settings, Stop::default(), |_| (stage(), ())).unwrap();
    let container = service.addresses().next().unwrap();
    thread::spawn(move || {
        let (mut buffer, mut client) = ([0; 1500], container);
        while let Ok((length, from)) = node.recv_from(&mut buffer) {
            client = if from == container { client } else { from };
            node.send_to(&buffer[..length], if from == container { client } else { container })
                .ok();
        }
    });
    let token = Token::issue(&key, &Identity::new(1, ""), public, SystemTime::now()).unwrap();
    Player::join(token, &stage()).play_until(|it| it.tick() > 0);
}

#[test]
fn game_server_with_too_few_ports_is_refused() {
    let (listener, port) = reserve();
    let (_calls, (mut settings, _)) = (sidecar(listener, 7000), with_key(port));
    settings.matches = 2;
    let error = Service::start(&settings, Stop::default(), |_| (stage(), ())).err().unwrap();
    assert_eq!(error.to_string(), "Agones' GameServer: it has 1 ports for 2 matches");
}

#[test]
fn server_stops_while_it_waits_for_a_sidecar_that_never_comes() {
    let ((listener, port), stop) = (reserve(), Stop::default());
    let switch = stop.clone();
    thread::spawn(move || listener.incoming().for_each(|_| switch.request()));
    let service = Service::start(&with_key(port).0, stop, |_| (stage(), ())).unwrap();
    assert_eq!(service.addresses().count(), 0);
    service.wait().unwrap();
}

/// Hangs its match while someone else holds the lock.
struct Hanging(Arc<Mutex<()>>);

impl Director for Hanging {
    fn ticked(&mut self, _: &mut Host) {
        drop(self.0.lock());
    }
}

#[test]
fn health_stops_while_the_only_match_hangs() {
    let ((listener, port), mut settings, lock) =
        (reserve(), open_settings(), Arc::new(Mutex::new(())));
    settings.agones_port = Some(port);
    let (calls, stop) = (sidecar(listener, 0), Stop::default());
    let service =
        Service::start(&settings, stop.clone(), |_| (stage(), Hanging(lock.clone()))).unwrap();
    thread::spawn(|| service.wait());
    wait_until(|| calls.count("/health") > 0);

    let (hang, before) = (lock.lock(), calls.count("/health"));
    thread::sleep(Duration::from_secs(4));
    assert!(calls.count("/health") <= before + 2, "only those that were under way");
    drop(hang);
    wait_until(|| calls.count("/health") > before + 2);
    stop.request();
}
