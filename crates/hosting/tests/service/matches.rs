use std::net::{SocketAddr, UdpSocket};

use fairshot::world::{Hooks, PlayerId, World};
use fairshot_hosting::{Director, Service, Stop};
use fairshot_transport::{Ending, Host, HostEvent};

use crate::{Player, open_settings, stage, stage_with, wait_until};

fn scrape(address: SocketAddr) -> String {
    let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
    agent
        .get(format!("http://{address}/metrics"))
        .call()
        .unwrap()
        .body_mut()
        .read_to_string()
        .unwrap()
}

/// The value of a series, or 0.
fn value(metrics: &str, series: &str) -> f64 {
    let found =
        metrics.lines().find_map(|line| line.strip_prefix("fairshot_")?.strip_prefix(series));
    found.map_or(0.0, |number| number.trim().parse().unwrap())
}

struct Faulty;

impl Hooks for Faulty {
    fn joined(&self, world: &mut World<'_>, _: PlayerId) {
        assert!(!world.is_server(), "a fault in the game");
    }
}

#[test]
fn panic_in_one_match_tells_its_players_and_spares_the_other() {
    let (mut settings, stop) = (open_settings(), Stop::default());
    settings.matches = 2;
    let stages = [stage_with(|rules| _ = rules.hooks(Faulty)), stage()];
    let service =
        Service::start(&settings, stop.clone(), |index| (stages[index].clone(), ())).unwrap();
    let addresses: Vec<_> = service.addresses().collect();

    let mut spared = Player::join_open(addresses[1], &stages[1]);
    spared.play_until(|it| it.tick() > 0);
    let mut doomed = Player::join_open(addresses[0], &stages[0]);
    doomed.play_until(|it| it.guest.ending().is_some());
    assert_eq!(doomed.guest.ending(), Some(Ending::Failed));
    let then = spared.tick();
    spared.play_until(|it| it.tick() > then + 64);

    let metrics = scrape(service.metrics_address().unwrap());
    let failures = [0, 1].map(|it| value(&metrics, &format!("failures_total{{match=\"{it}\"}}")));
    assert_eq!(failures, [1.0, 0.0]);
    stop.request();
    spared.play_until(|it| it.guest.ending().is_some());
    assert_eq!(spared.guest.ending(), Some(Ending::Stopped));
    assert_eq!(service.wait().unwrap_err().to_string(), "1 of 2 matches failed");
}

#[test]
fn metrics_count_what_happens_and_hold_no_players_name() {
    let service = Service::start(&open_settings(), Stop::default(), |_| (stage(), ())).unwrap();
    let (server, endpoint) =
        (service.addresses().next().unwrap(), service.metrics_address().unwrap());
    UdpSocket::bind("127.0.0.1:0").unwrap().send_to(b"hello?", server).unwrap();
    let mut stranger = Player::join_open(server, &stage_with(|rules| _ = rules.depend_on("v2")));
    stranger.play_until(|it| it.guest.ending().is_some());

    let expected = [
        r#"tick_seconds_count{match="0"}"#,
        r#"round_trip_seconds_sum{match="0"}"#,
        r#"shot_lag_seconds_sum{match="0"}"#,
        r#"members{match="0",state="playing"}"#,
        r#"refused_joins_total{match="0",reason="rules"}"#,
        r#"corrections_total{match="0",tier="none"}"#,
        r#"payload_bytes_total{match="0",direction="sent"}"#,
        r#"payload_bytes_total{match="0",direction="received"}"#,
        r#"dropped_packets_total{match="0",cause="malformed"}"#,
    ];
    let mut metrics = String::new();
    Player::join_open(server, &stage()).play_until(|player| {
        player.guest.client_mut().map(|client| client.fire(Default::default()));
        metrics = scrape(endpoint);
        expected.iter().all(|series| value(&metrics, series) > 0.0)
    });
    assert_eq!(metrics.matches("# EOF").count(), 1);
}

struct Echo;

impl Director for Echo {
    fn heard(&mut self, host: &mut Host, event: HostEvent) {
        match event {
            HostEvent::Message(_, message) if message == b"gg" => host.close(Ending::Stopped),
            HostEvent::Message(user, message) => host.send(user, &message).unwrap(),
            _ => {}
        }
    }
}

#[test]
fn director_answers_messages_and_ends_the_match() {
    let service = Service::start(&open_settings(), Stop::default(), |_| (stage(), Echo)).unwrap();
    let mut player = Player::join_open(service.addresses().next().unwrap(), &stage());
    player.guest.send(b"hello").unwrap();
    player.guest.send(b"gg").unwrap();
    player.play_until(|it| it.guest.ending().is_some());
    assert_eq!(
        (player.guest.ending(), player.messages),
        (Some(Ending::Stopped), vec![b"hello".into()])
    );
    service.wait().unwrap();
}

#[test]
fn dropped_service_frees_its_port() {
    let service = Service::start(&open_settings(), Stop::default(), |_| (stage(), ())).unwrap();
    let address = service.addresses().next().unwrap();
    assert!(UdpSocket::bind(address).is_err());
    drop(service);
    wait_until(|| UdpSocket::bind(address).is_ok());
}

#[test]
fn match_that_stops_when_empty_waits_for_its_first_player_and_ends_with_its_last() {
    let mut settings = open_settings();
    settings.stop_when_empty = true;
    let service = Service::start(&settings, Stop::default(), |_| (stage(), ())).unwrap();
    let mut player = Player::join_open(service.addresses().next().unwrap(), &stage());
    player.play_until(|it| it.tick() > 32);
    player.guest.leave();
    let waiting = std::thread::spawn(|| service.wait().unwrap());
    wait_until(|| waiting.is_finished());
}
