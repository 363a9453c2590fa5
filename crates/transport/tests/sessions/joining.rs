use std::time::Duration;

use fairshot::motion::Character;
use fairshot::world::{SIMULATION_VERSION, Settings};
use fairshot_transport::{
    Connector, DropCause, Ending, GuestEvent, HostEvent, HostSettings, Role, Stage, UserId,
};

use crate::party::{Loader, Party, stage, stage_with, who};

fn characters_drawn(party: &Party, visitor: usize) -> usize {
    party.visitors[visitor].guest.client().unwrap().view().with::<Character>().count()
}

#[test]
fn player_who_joins_mid_match_over_a_bad_link_sees_the_others_and_has_control() {
    let mut party = Party::of_two();
    party.run(5.0);
    party.join(3).spoil(60, 0.2);
    party.run(4.0);
    assert_eq!(party.events, [HostEvent::Seated(who(3), party.visitors[2].player())]);
    assert_eq!(party.visitors[2].events, [GuestEvent::Load("500".into()), GuestEvent::Seated]);
    assert_eq!([0, 1, 2].map(|visitor| characters_drawn(&party, visitor)), [3; 3]);
    assert!(party.has_control(2));
    assert_eq!(party.visitors[2].guest.counts().desyncs, 0);
}

#[test]
fn player_who_leaves_is_gone_at_once() {
    let mut party = Party::of_two();
    party.visitors[1].guest.leave();
    party.run(0.5);
    assert_eq!(party.events, [HostEvent::Left(who(2), Ending::Left)]);
    assert_eq!((party.characters(), characters_drawn(&party, 0)), (1, 1));
}

#[test]
fn other_level_or_rules_are_refused_by_name() {
    fn other_rules(label: u16) -> Option<Stage> {
        let mut settings = Settings::default();
        settings.profiles[0].radius = 0.5;
        Some(stage_with(label, settings))
    }
    let cases: [(Loader, &str); 3] = [
        (|_| Some(stage(499)), "the level differs from the server's"),
        (other_rules, "the rules differ from the server's"),
        (|_| other_rules(499), "the level and the rules differ from the server's"),
    ];
    for (loads, message) in cases {
        let mut party = Party::new();
        party.join(1).loads = loads;
        party.run(1.0);
        let ending = party.ending(0).unwrap();
        assert_eq!(ending.to_string(), message);
        assert_eq!(party.events, [HostEvent::Refused(who(1), ending)]);
        assert!(party.host.is_quiet() && party.characters() == 0);
    }
}

/// In bytes, since every version must go on reading these two.
#[test]
fn other_simulation_version_is_refused_with_both_numbers() {
    let mut party = Party::new();
    let mut stranger = party.door.connect(who(1));
    stranger.send(&[0, 0, 0, 0, 0, 2, 0, 0, 99]);
    party.run(0.1);
    let ending = Ending::Version { server: SIMULATION_VERSION, client: 99 };
    assert_eq!(party.events, [HostEvent::Refused(who(1), ending)]);

    let mut payload = Vec::new();
    while stranger.poll(party.now, &mut payload) && payload[0] != 0 {}
    assert_eq!(payload, [0, 0, 0, 0, 0, 4, 0, 0, 0, SIMULATION_VERSION as u8, 99]);
}

#[test]
fn full_match_refuses_a_player_and_takes_a_spectator_who_has_no_character() {
    let (mut stage, mut settings) = (stage(500), HostSettings::default());
    (stage.server.seats, settings.spectators) = (1, 1);
    let mut party = Party::with(stage, settings);
    for (user, role) in (1..).zip([Role::Spectator, Role::Player, Role::Player, Role::Spectator]) {
        party.join_by(party.door.connect(who(user)), role);
        party.run(0.5);
    }
    assert_eq!(
        [0, 1, 2, 3].map(|it| party.ending(it)),
        [None, None, Some(Ending::Full), Some(Ending::Full)]
    );
    assert_eq!((party.characters(), characters_drawn(&party, 0)), (1, 1));
}

#[test]
fn change_of_level_keeps_every_session_and_drops_the_old_packets() {
    let mut party = Party::of_two();
    party.visitors[1].spoil(100, 0.1);
    party.run(1.0);
    party.host.send(UserId(2), b"before").unwrap();
    party.host.change_level(stage(400));
    party.host.send(UserId(2), b"after").unwrap();
    party.run(4.0);

    let message = |text: &str| GuestEvent::Message(text.into());
    let expected =
        [message("before"), GuestEvent::Load("400".into()), message("after"), GuestEvent::Seated];
    assert_eq!(party.visitors[1].events[2..], expected);
    assert!(party.drops(DropCause::Stale) > 0);
    assert!(party.has_control(0) && party.has_control(1));
    assert_eq!((party.characters(), party.host.counts().desyncs), (2, 0));
}

#[test]
fn levels_that_change_faster_than_they_are_loaded_end_on_the_last() {
    for steps_between in [0, 1, 2, 5, 13] {
        let mut party = Party::of_two();
        party.visitors[1].spoil(30, 0.0);
        for size in 200..340 {
            party.host.change_level(stage(size));
            (0..steps_between).for_each(|_| party.step());
        }
        party.run(2.0);
        assert_eq!([party.ending(0), party.ending(1)], [None; 2], "{steps_between}");
        assert!(party.has_control(0) && party.has_control(1));
    }
}

#[test]
fn guest_may_be_silent_while_it_loads_but_not_for_ever() {
    let mut settings = HostSettings::default();
    settings.load_timeout = Duration::from_secs(20);
    let mut party = Party::with(stage(500), settings);
    party.join(1).loads = |_| None;
    party.join(2).loads = |_| None;
    party.run(0.5);
    party.visitors[0].is_suspended = true;
    party.run(15.0);

    let Stage { level, rules, .. } = stage(500);
    party.visitors[0].guest.load(level, &rules, Default::default());
    party.visitors[0].is_suspended = false;
    party.run(6.0);
    assert_eq!([party.ending(0), party.ending(1)], [None, Some(Ending::TimedOut)]);
    assert!(party.has_control(0));
}

#[test]
fn kicked_player_hears_the_last_message_and_then_why() {
    let mut party = Party::of_two();
    party.host.send(UserId(2), b"no camping").unwrap();
    party.host.kick(UserId(2));
    party.run(0.5);
    let expected = [GuestEvent::Message(b"no camping".into()), GuestEvent::Ended(Ending::Kicked)];
    assert_eq!(party.visitors[1].events[2..], expected);
    assert_eq!(party.characters(), 1);
}

#[test]
fn closed_host_tells_its_guests_and_is_quiet_in_a_second_though_one_is_deaf() {
    let mut party = Party::of_two();
    party.visitors[1].is_suspended = true;
    party.host.close(Ending::Stopped);
    party.join(3);
    party.run(1.1);
    assert_eq!([party.ending(0), party.ending(2)], [Some(Ending::Stopped), Some(Ending::Closed)]);
    assert!(party.host.is_quiet());
}
