//! Which entities of a shooter's picture were reckoned, and from what.

use super::{Feed, Replication};
use crate::world::{Kind, Picture, Reckoned, Record, State};

impl Replication {
    /// Lists in the record what the client of `feed` reckoned in a picture, and points the picture
    /// at the list. `state` is the one that the record will run on.
    ///
    /// A client takes no snapshot that its view has passed, so what it has acknowledged is what it
    /// drew from. A row that is older than a picture may span is not believed, or holding back
    /// acknowledgements would buy more rewind.
    pub fn explain(&self, picture: &mut Picture, feed: &Feed, record: &mut Record, state: &State) {
        let (census, rules, replica) = (&self.census, state.rules(), &feed.replica);
        let (Some(from), Some(to)) = (census.age_of(picture.from), census.age_of(picture.to))
        else {
            return;
        };
        let first = record.reckoned.len() as u32;
        for &(id, tag) in &census.tags {
            let Some(carried) = replica.carried.get(tag as usize) else { continue };
            let held = carried & replica.acked;
            let gaps = [from, to].map(|snapshot| (held >> snapshot).trailing_zeros());
            let is_in_history =
                || id.kind() != Kind::PROJECTILE && census.members[tag as usize].place.is_some();
            if gaps == [0; 2]
                || gaps[0] == u64::BITS
                || !replica.has_rows.has(tag)
                || !is_in_history()
            {
                continue;
            }
            let sent = [from + gaps[0], to + gaps[1]].map(|age| census.tick_of(age));
            let ages = [picture.from - sent[0], picture.to - sent[1]];
            if ages[0].max(ages[1]) <= rules.picture_span()
                && state.tick() - sent[0] < rules.history_window()
            {
                let strayed =
                    [(from, gaps[0]), (to, gaps[1])].into_iter().any(|(snapshot, gap)| {
                        gap > 0 && census.drift(tag, snapshot, gap) >= Reckoned::MAX_DRIFT
                    });
                record.reckoned.push(Reckoned { id, ages: ages.map(|age| age as u8), strayed });
            }
        }
        picture.reckoned = [first, record.reckoned.len() as u32];
    }
}
