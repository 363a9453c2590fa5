//! Rows and events coded on demand, and kept for the other clients that need the same.

use super::Present;
use super::census::Census;
use crate::math::scatter;
use crate::schema::Audience;
use crate::wire::{BASE_REACH, Base, Clip, Clips, Known, News, checksum};
use crate::world::{Entity, Event};

/// Places for rows and for events, for each tag. Few entities are wanted against more than two bases.
const PLACES_EACH: usize = 4;
const MOST_PLACES: usize = 1 << 15;

#[derive(Clone, Copy, Default)]
struct Coded {
    /// What it is for. No key is 0.
    key: u32,
    clip: Clip,
    checksum: u32,
}

/// What has been coded for this snapshot, by a hash of its key. A newcomer takes another's place.
#[derive(Default)]
struct Shelf(Vec<Coded>);

impl Shelf {
    fn clear(&mut self, tags: usize) {
        self.0.clear();
        self.0.resize((PLACES_EACH * tags).next_power_of_two().min(MOST_PLACES), Coded::default());
    }

    #[inline(always)]
    fn place(&mut self, key: u32) -> &mut Coded {
        let index = (u64::from(scatter(key)) * self.0.len() as u64) >> u32::BITS;
        &mut self.0[index as usize]
    }
}

#[derive(Default)]
pub(super) struct Stock {
    pub clips: Clips,
    rows: Shelf,
    messages: Shelf,
    /// Scratch for a row and its base, with their secrets taken out.
    buffers: [Vec<i32>; 2],
}

impl Stock {
    pub fn renew(&mut self, census: &Census) {
        self.clips.clear();
        self.rows.clear(census.members.len());
        self.messages.clear(census.members.len());
    }

    /// An entity as someone with `access` may know it, coded against its row of `age` snapshots ago.
    #[inline(always)]
    pub fn row(&mut self, census: &Census, tag: u32, age: Option<u32>, access: Audience) -> News {
        let key = row_key(tag, age, access);
        let coded = self.rows.place(key);
        if coded.key != key {
            let (clip, checksum) =
                code(&mut self.clips, &mut self.buffers, census, tag, age, access);
            *coded = Coded { key, clip, checksum };
        }
        News::Row { age, row: coded.clip, checksum: coded.checksum, inputs: None }
    }

    /// The fields of the event with this serial number, as someone with `access` may know them.
    /// `anchor` is a row that they hold, and which of the event's mentions that is of.
    #[inline(always)]
    pub fn message(
        &mut self,
        present: &Present<'_>,
        (serial, event): (u64, &Event),
        anchor: Option<(usize, Known)>,
        access: Audience,
    ) -> Clip {
        // The log is far shorter than the 21 bits that are left for the serial number.
        let variant = anchor.map_or(0, |(mention, it)| (mention as u32 + 1) * BASE_REACH + it.age);
        let key = (serial as u32) << 11 | variant << 3 | (access as u32) << 1 | 1;
        let coded = self.messages.place(key);
        if coded.key != key {
            (coded.key, coded.clip) =
                (key, code_message(&mut self.clips, present, event, anchor, access));
        }
        coded.clip
    }
}

/// Every kind at its limit takes 23 bits of tags.
#[inline(always)]
fn row_key(tag: u32, age: Option<u32>, access: Audience) -> u32 {
    tag << 8 | age.unwrap_or(0) << 2 | (access as u32 + 1)
}

fn code_message(
    clips: &mut Clips,
    present: &Present<'_>,
    event: &Event,
    anchor: Option<(usize, Known)>,
    access: Audience,
) -> Clip {
    let (rules, mut message) = (present.state.rules(), event.message);
    rules.events[usize::from(message.index)].layout.conceal(&mut message.words, access);
    clips.message(rules, &message, anchor.map(|(_, it)| present.census.entity(it.tag, it.age).row))
}

fn code(
    clips: &mut Clips,
    buffers: &mut [Vec<i32>; 2],
    census: &Census,
    tag: u32,
    age: Option<u32>,
    access: Audience,
) -> (Clip, u32) {
    let entity = census.entity(tag, 0);
    let ticks = age.unwrap_or(0) as i32 * census.interval;
    let mut code = |row: &[i32], base: Option<&[i32]>| {
        let base = base.map(|row| Base { row, ticks });
        (clips.row(Entity { row, ..entity }, base), checksum(tag, row))
    };
    let base = age.map(|age| census.entity(tag, age));
    if !census.members[tag as usize].has_secrets {
        return code(entity.row, base.map(|base| base.row));
    }
    let [new, old] = buffers;
    code(concealed(entity, access, new), base.map(|base| concealed(base, access, old)))
}

fn concealed<'a>(entity: Entity<'_>, access: Audience, row: &'a mut Vec<i32>) -> &'a [i32] {
    entity.row.clone_into(row);
    entity.spec.layout.conceal(row, access);
    row
}
