use fairshot_transport::{DropCause, HostEvent, MAX_MESSAGE, SendError, UserId};

use crate::party::Party;

#[test]
fn messages_cross_a_lossy_link_once_and_in_order_both_ways_while_the_player_moves() {
    let mut party = Party::of_two();
    party.visitors[1].spoil(75, 0.05);
    let sizes = [0, 1, 300, 1024, MAX_MESSAGE].into_iter().cycle();
    let sent: Vec<Vec<u8>> = (0..30).zip(sizes).map(|(fill, size)| vec![fill; size]).collect();
    for message in &sent {
        party.host.send(UserId(2), message).unwrap();
        party.visitors[1].guest.send(message).unwrap();
    }
    party.run(0.5);
    assert!(party.has_control(1));
    party.run(3.0);

    assert!(party.visitors[1].messages() == sent && party.visitors[0].messages().is_empty());
    let heard = sent.into_iter().map(|message| HostEvent::Message(UserId(2), message));
    assert!(party.events == Vec::from_iter(heard));
    assert_eq!(party.drops(DropCause::TooFrequent), 0);
}

#[test]
fn message_that_cannot_be_taken_is_refused_with_the_reason() {
    let mut party = Party::of_two();
    assert_eq!(party.host.send(UserId(3), b"hello"), Err(SendError::NotConnected));
    assert_eq!(party.host.send(UserId(2), &[0; MAX_MESSAGE + 1]), Err(SendError::TooLarge));

    let outcomes: Vec<_> = (0..20).map(|_| party.host.send(UserId(2), &[0; MAX_MESSAGE])).collect();
    assert_eq!(outcomes[14..16], [Ok(()), Err(SendError::Congested)]);
    party.run(5.0);
    assert_eq!(party.visitors[1].messages().len(), 15);
    assert_eq!(party.host.send(UserId(2), &[0; MAX_MESSAGE]), Ok(()));
}
