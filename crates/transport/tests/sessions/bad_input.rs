//! What an admitted player can send. Visitor 1 misbehaves, and visitor 0 must not notice.

use fairshot_transport::{Connector, DropCause, Ending, HostEvent, MAX_PAYLOAD};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::party::{Party, who};

fn send(party: &mut Party, payload: &[u8]) {
    party.visitors[1].path.borrow_mut().inner.send(payload);
}

#[test]
fn malformed_and_oversized_payloads_are_dropped_and_counted() {
    let cases: [(&[u8], _); 6] = [
        (&[], DropCause::Malformed),
        (&[77, 1, 2], DropCause::Malformed),
        (&[1, 0, 0], DropCause::Malformed),
        (&[0x80], DropCause::Malformed),
        (&[0x80; MAX_PAYLOAD + 1], DropCause::Oversized),
        (&[0; 1100], DropCause::Oversized),
    ];
    for (payload, cause) in cases {
        let mut party = Party::of_two();
        party.is_unmoved_by(|party| send(party, payload));
        assert_eq!(party.drops(cause), 250, "{:?}", &payload[..payload.len().min(4)]);
    }
}

#[test]
fn flood_of_good_packets_is_cut_to_the_limit() {
    let mut party = Party::of_two();
    let packet =
        party.visitors[1].path.borrow().sent.iter().rfind(|it| it[0] == 0x80).cloned().unwrap();
    party.is_unmoved_by(|party| (0..200).for_each(|_| send(party, &packet)));
    assert!((49_000..49_500).contains(&party.drops(DropCause::TooFrequent)));
}

#[test]
fn replayed_handshake_and_messages_have_no_second_effect() {
    let mut party = Party::of_two();
    party.visitors[1].guest.send(b"buy armour").unwrap();
    party.run(0.5);
    let sent = party.visitors[1].path.borrow().sent.clone();
    let mut chunks = sent.iter().filter(|payload| payload[0] == 0).cycle();
    party.is_unmoved_by(|party| send(party, chunks.next().unwrap()));
    assert_eq!((party.drops(DropCause::Repeated), party.events.len()), (250, 1));
}

#[test]
fn nonsense_in_the_stream_ends_only_that_session() {
    let mut party = Party::of_two();
    party.is_unmoved_by(|party| send(party, &[0, 2, 0, 0, 0, 0xff, 0xff]));
    assert_eq!(party.events, [HostEvent::Left(who(2), Ending::Protocol)]);
}

#[test]
fn noise_from_a_player_is_not_felt_by_another() {
    let (mut party, mut random) = (Party::of_two(), Pcg32::seed_from_u64(1));
    party.is_unmoved_by(|party| {
        let mut payload: Vec<u8> =
            (0..random.random_range(1..80)).map(|_| random.random()).collect();
        payload[0] = [0, 1, 2, 0x80][random.random_range(0..4)];
        send(party, &payload);
    });
    assert!(party.drops(DropCause::Malformed) > 100);
}

#[test]
fn connections_that_say_nothing_are_bounded_and_then_dropped() {
    let mut party = Party::of_two();
    let idlers: Vec<_> = (100..700).map(|user| party.door.connect(who(user))).collect();
    party.is_unmoved_by(|_| {});
    assert_eq!(party.events.len(), 602 - 512);
    party.run(4.5);
    assert!(idlers.iter().all(|idler| idler.state() == fairshot_transport::LinkState::Closed));
}
