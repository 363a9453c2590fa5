//! Rows and events coded on demand, and kept for the other clients that need the same.

use super::Present;
use super::census::Census;
use crate::schema::Audience;
use crate::wire::{Base, Clip, Clips, Known, News, checksum};
use crate::world::{Entity, Event, MAX_ENTITY_WORDS};

/// Ages that are remembered for each entity. Others share a place with one of them.
const AGES: usize = 16;

/// Events that are remembered, each for one anchor and audience: a busy snapshot's worth.
const MESSAGES: usize = 2048;

#[derive(Clone, Copy, Default)]
struct Coded {
    /// The snapshot, age and audience that it is for.
    key: u64,
    clip: Clip,
    checksum: u32,
}

#[derive(Default)]
pub(super) struct Stock {
    pub clips: Clips,
    /// Counts snapshots, so that nothing need be cleared.
    serial: u64,
    /// By age and then by tag, since a client mostly needs one age of everything.
    coded: [Vec<Coded>; AGES],
    /// By a hash of the event and its key.
    messages: Vec<(u64, Coded)>,
}

impl Stock {
    pub fn renew(&mut self, census: &Census) {
        self.serial += 1;
        self.clips.clear();
        self.messages.resize(MESSAGES, Default::default());
        self.coded.iter_mut().for_each(|it| it.resize(census.members.len(), Coded::default()));
    }

    /// An entity as someone with `access` may know it, coded against its row of `age` snapshots ago.
    #[inline(always)]
    pub fn row(&mut self, census: &Census, tag: u32, age: Option<u32>, access: Audience) -> News {
        let lane = age.unwrap_or(0) as usize;
        let key = self.serial << 16 | (lane as u64) << 8 | access as u64;
        let coded = &mut self.coded[(lane + access as usize * AGES / 3) % AGES][tag as usize];
        if coded.key != key {
            let (clip, checksum) = code(&mut self.clips, census, tag, age, access);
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
        let variant = anchor.map_or(0, |(mention, it)| (mention as u64) << 8 | u64::from(it.age));
        let key = self.serial << 16 | (access as u64) << 12 | variant;
        let place = serial * AGES as u64 + variant + (variant >> 8) + access as u64 * 5;
        let (known, coded) = &mut self.messages[place as usize % MESSAGES];
        if (*known, coded.key) != (serial, key) {
            let (rules, mut message) = (present.state.rules(), event.message);
            rules.events[usize::from(message.index)].layout.conceal(&mut message.words, access);
            let anchor = anchor.map(|(_, it)| present.census.entity(it.tag, it.age).row);
            (*known, coded.key, coded.clip) =
                (serial, key, self.clips.message(rules, &message, anchor));
        }
        coded.clip
    }
}

fn code(
    clips: &mut Clips,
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
    let [new, old] = &mut [[0; MAX_ENTITY_WORDS]; 2];
    code(concealed(entity, access, new), base.map(|base| concealed(base, access, old)))
}

fn concealed<'a>(entity: Entity<'_>, access: Audience, buffer: &'a mut [i32]) -> &'a [i32] {
    let row = &mut buffer[..entity.row.len()];
    row.copy_from_slice(entity.row);
    entity.spec.layout.conceal(row, access);
    row
}
