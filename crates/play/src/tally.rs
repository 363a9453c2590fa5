//! The player's hits as they saw them, against the server's word.

use std::collections::VecDeque;

use fairshot::client::Sighting;
use fairshot::combat::{Impact, Refusal, Struck};
use fairshot::world::{EntityId, Event, Tick};

/// The newest pellets that are kept for their other half: more than are ever in the air.
const REMEMBERED: usize = 512;

/// Counts of the player's rays and projectiles, since the netcode was last switched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hits {
    /// Those that the player saw hit someone.
    pub seen: u32,
    /// Of those, the ones that the server found to hit the same target.
    pub confirmed: u32,
    /// Of those, the ones that it did not.
    pub denied: u32,
}

/// What to show at the crosshair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    Seen,
    Confirmed,
    Denied,
}

/// What one side says of a pellet: whom it hit, if anyone.
#[derive(Clone, Copy, PartialEq)]
struct Word {
    shot: Tick,
    /// `None` is all the pellets of the shot.
    pellet: Option<u8>,
    target: Option<EntityId>,
}

impl Word {
    fn answers(&self, sighting: &Self) -> bool {
        self.shot == sighting.shot && (self.pellet.is_none() || self.pellet == sighting.pellet)
    }
}

/// A projectile's verdict can come before the player sees it land, so either half may be first.
#[derive(Default)]
pub(crate) struct Tally {
    pub hits: Hits,
    sightings: VecDeque<Word>,
    verdicts: VecDeque<Word>,
}

impl Tally {
    pub fn note_sighting(&mut self, sighting: &Sighting) -> Marker {
        let Sighting { shot, pellet, target, .. } = *sighting;
        self.hits.seen += 1;
        remember(&mut self.sightings, Word { shot, pellet: Some(pellet), target: Some(target) });
        self.settle().unwrap_or(Marker::Seen)
    }

    /// Takes one of the server's events for the player.
    pub fn note_verdict(&mut self, event: &Event) -> Option<Marker> {
        let shot = event.cause_tick();
        if event.get::<Refusal>().is_some_and(|refusal| !refusal.fired) {
            remember(&mut self.verdicts, Word { shot, pellet: None, target: None });
            return self.settle();
        }
        let impact = event.get::<Impact>()?;
        let (pellet, target) =
            (Some(impact.pellet), impact.target.filter(|_| impact.struck == Struck::Hitbox));
        if target.is_some() {
            remember(&mut self.verdicts, Word { shot, pellet, target });
        }
        if impact.ends {
            remember(&mut self.verdicts, Word { shot, pellet, target: None });
        }
        // A hit that the player did not see is worth a marker too.
        self.settle().or(target.map(|_| Marker::Confirmed))
    }

    fn settle(&mut self) -> Option<Marker> {
        let mut marker = None;
        self.sightings.retain(|sighting| {
            let answers = || self.verdicts.iter().filter(|verdict| verdict.answers(sighting));
            if answers().any(|verdict| verdict.target == sighting.target) {
                self.hits.confirmed += 1;
                marker = Some(Marker::Confirmed);
            } else if answers().any(|verdict| verdict.target.is_none()) {
                self.hits.denied += 1;
                marker.get_or_insert(Marker::Denied);
            } else {
                return true;
            }
            false
        });
        marker
    }
}

fn remember(words: &mut VecDeque<Word>, word: Word) {
    if words.len() == REMEMBERED {
        words.pop_front();
    }
    words.push_back(word);
}
