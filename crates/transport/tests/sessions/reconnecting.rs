use fairshot_transport::{Connector, DropCause, Ending, HostEvent};

use crate::party::{Party, stage, who};

#[test]
fn t5_reconnecting_while_old_packets_are_on_the_way_keeps_one_avatar_that_obeys_the_new_input() {
    let mut party = Party::of_two();
    party.visitors[1].spoil(300, 0.0);
    party.visitors[1].controls.right = 1.0;
    party.run(3.0);
    let player = party.visitors[1].player();
    let avatar = party.character(player).id();

    party.join(2);
    party.run(0.1);
    assert_eq!(party.events, [HostEvent::Reconnected(who(2), player)]);
    party.run(0.5);
    assert!(party.drops(DropCause::Stale) > 10, "the old packets went on arriving");

    let start = party.place(player);
    party.visitors[2].controls.forward = 1.0;
    party.run(1.0);
    let walked = party.place(player) - start;
    assert!(walked.z.abs() > 2.0 && walked.x.abs() < 0.05, "{walked:?}");
    assert_eq!((party.visitors[2].player(), party.character(player).id()), (player, avatar));
    assert_eq!((party.characters(), party.ending(1)), (2, Some(Ending::Replaced)));
    assert_eq!(party.events.len(), 1, "the old connection's end is not the player's");
}

#[test]
fn t5_shots_after_reconnecting_are_fired_once_each() {
    let mut party = Party::of_two();
    let fire_three = |party: &mut Party, visitor: usize| {
        let mut fired = 0;
        for step in 0..300 {
            if step % 60 == 0 && step < 180 {
                party.visitors[visitor]
                    .guest
                    .client_mut()
                    .unwrap()
                    .fire(Default::default())
                    .unwrap();
            }
            let before = party.host.server().state().tick();
            party.step();
            let server = party.host.server();
            let events = server.events().iter().filter(|_| server.state().tick() != before);
            fired += events.filter_map(|event| event.get::<fairshot::combat::Fired>()).count();
        }
        fired
    };
    assert_eq!(fire_three(&mut party, 1), 3);
    party.join(2);
    party.run(1.0);
    assert_eq!(fire_three(&mut party, 2), 3);
}

#[test]
fn t2_client_suspended_for_less_than_the_timeout_keeps_its_session() {
    let mut party = Party::of_two();
    party.visitors[1].is_suspended = true;
    party.run(4.5);
    party.visitors[1].is_suspended = false;
    party.run(1.0);
    assert!(party.events.is_empty() && party.has_control(1));
}

#[test]
fn t2_client_suspended_past_the_timeout_is_told_in_its_first_frame_and_can_come_back() {
    let mut party = Party::of_two();
    let player = party.visitors[1].player();
    party.visitors[1].is_suspended = true;
    party.run(8.0);
    assert_eq!(party.events, [HostEvent::Lost(who(2), Ending::TimedOut)]);

    party.visitors[1].is_suspended = false;
    party.step();
    assert_eq!(party.ending(1), Some(Ending::TimedOut));
    party.join(2);
    party.run(1.0);
    assert_eq!(party.events[1..], [HostEvent::Reconnected(who(2), player)]);
    assert!(party.has_control(2));
}

#[test]
fn dead_link_times_out_at_both_ends_and_the_seat_is_freed_after_the_hold() {
    let mut party = Party::of_two();
    party.visitors[1].spoil(0, 1.0);
    party.run(5.2);
    assert_eq!(party.ending(1), Some(Ending::TimedOut));
    party.run(29.0);
    assert_eq!(party.characters(), 2);
    party.run(1.0);
    assert!(matches!(party.events[..], [HostEvent::Lost(..), HostEvent::Left(..)]));
    assert_eq!((party.characters(), party.host.members().count()), (1, 1));
}

#[test]
fn held_seat_is_kept_from_a_newcomer_even_through_a_change_of_level() {
    let single = |size| {
        let mut stage = stage(size);
        stage.server.seats = 1;
        stage
    };
    let mut party = Party::with(single(500), Default::default());
    party.join(1);
    party.run(1.0);
    party.visitors[0].path.borrow_mut().inner.close();
    party.run(0.1);
    party.host.change_level(single(400));
    party.join(2);
    party.run(1.0);
    party.join(1);
    party.run(1.0);
    assert_eq!(party.ending(1), Some(Ending::Full));
    assert!(party.has_control(2));
}

#[test]
fn server_that_never_answers_is_given_up_on() {
    let mut party = Party::new();
    party.join(1).spoil(0, 1.0);
    party.run(6.5);
    assert_eq!(party.ending(0), Some(Ending::NoAnswer));
    assert!(party.host.is_quiet());
}
