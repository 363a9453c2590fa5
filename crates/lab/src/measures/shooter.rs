use fairshot::client::{Client, Notice};
use fairshot::deathmatch::Killed;
use fairshot::level::Level;
use fairshot::world::Tick;

use super::{ShotLog, Shots};
use crate::Move;

/// One player's shots, judged from what the server tells their client. It is for a server that is
/// somewhere else, and counts as a [`Match`](crate::Match) does.
#[derive(Default)]
pub struct ShooterLog(ShotLog);

impl ShooterLog {
    /// Takes note of a frame in which a bot has played, and takes all the client's notices.
    pub fn watch(&mut self, client: &mut Client, played: &Move, level: &Level) {
        if let Some((shot, weapon)) = played.shot {
            self.0.note_click(client, shot, weapon);
        }
        // The view shows a death up to a snapshot late. A deathmatch also says the very tick.
        self.0.note_lives(client.view(), Tick(client.view_time().ticks() as u32));
        while let Some(notice) = client.poll_notice() {
            match notice {
                Notice::Sighted(sighting) => self.0.note_sighting(client, sighting, level),
                Notice::Confirmed(event) | Notice::Reported(event) => {
                    if event.get::<Killed>().is_some() {
                        self.0.note_death(event.source(), event.tick());
                    } else if event.owner() == client.player() {
                        self.0.note_event(&event, client.view());
                    }
                }
                _ => {}
            }
        }
    }

    /// Whether the server has had its last word on every shot.
    pub fn is_settled(&self) -> bool {
        self.0.is_settled()
    }

    /// The shots of all these players.
    pub fn total<'a>(logs: impl IntoIterator<Item = &'a Self>) -> Shots {
        let mut all = Shots::default();
        for own in logs.into_iter().map(|log| log.0.total()) {
            all.fired += own.fired;
            all.seen_hits += own.seen_hits;
            all.void += own.void;
            all.confirmed += own.confirmed;
            all.unseen_hits += own.unseen_hits;
            all.rejected += own.rejected;
            all.overruled += own.overruled;
        }
        let contested = all.seen_hits - all.void;
        Shots { agreement: (contested > 0).then(|| all.confirmed as f64 / contested as f64), ..all }
    }
}
