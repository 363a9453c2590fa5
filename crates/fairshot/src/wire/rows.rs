//! One entity, coded against an earlier row of it that the receiver holds, or against nothing.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bits::{Clip, Clips, ensure, width};
use super::{Decoded, PacketError, Reader, Writer, fields};
use crate::combat::derive_flights;
use crate::math::Position;
use crate::world::{
    Entity, EntityId, Header, Kind, KindSpec, MAX_ENTITY_WORDS, Rules, State, Table, Transform,
};

/// An earlier row of an entity, and how many ticks earlier it is.
#[derive(Clone, Copy)]
pub(crate) struct Base<'a> {
    pub row: &'a [i32],
    pub ticks: i32,
}

impl Clips {
    /// Codes an entity once, for all receivers who hold the same base.
    pub fn row(&mut self, entity: Entity<'_>, base: Option<Base<'_>>) -> Clip {
        self.record(|writer| write(writer, entity, base))
    }
}

/// What a row adds to the checksum of a snapshot.
pub(crate) fn checksum(tag: u32, row: &[i32]) -> u32 {
    xxh3_64_with_seed(bytemuck::cast_slice(row), tag.into()) as u32
}

fn write(writer: &mut Writer<'_>, entity: Entity<'_>, base: Option<Base<'_>>) {
    let Entity { rules, spec, row } = entity;
    let buffer = &mut [0; MAX_ENTITY_WORDS];
    let guess = match base {
        Some(base) => {
            let guess = &mut buffer[..row.len()];
            guess.copy_from_slice(base.row);
            add_travel(guess, row, base, spec, rules);
            guess
        }
        None => {
            writer.bits(entity.kind().index() as u32, width(rules.kinds.len() as u32 - 1));
            writer.bits(entity.id().serial(), EntityId::SERIAL_BITS);
            spec.blank_row(&Header { id: Some(entity.id()), owner: None }, buffer)
        }
    };
    fields::write(writer, &spec.layout, guess, row);
}

/// The row's derived words are left as the base has them.
pub(super) fn read<'a>(
    reader: &mut Reader<'_>,
    rules: &Rules,
    base: Option<Base<'_>>,
    buffer: &'a mut [i32; MAX_ENTITY_WORDS],
) -> Decoded<&'a [i32]> {
    let id = match base {
        Some(base) => Table::id_of(base.row),
        None => {
            let kind = Kind(reader.bits(width(rules.kinds.len() as u32 - 1))? as u8);
            EntityId::from_serial(kind, reader.bits(EntityId::SERIAL_BITS)?)
        }
    };
    let spec = rules.kinds.get(id.kind().index()).ok_or(PacketError::Malformed)?;
    let row = spec.blank_row(&Header { id: Some(id), owner: None }, buffer);
    base.inspect(|base| row.copy_from_slice(base.row));
    fields::read(reader, &spec.layout, row)?;
    if let Some(base) = base {
        let new = &mut [0; MAX_ENTITY_WORDS][..row.len()];
        new.copy_from_slice(row);
        add_travel(row, new, base, spec, rules);
    }
    ensure(Table::id_of(row) == id && id.to_bits() != 0).map(|()| &*row)
}

/// Moves `row` as far as the mean of the base's velocity and the new one would take it, so that
/// only the error of that is sent.
#[inline]
fn add_travel(row: &mut [i32], new: &[i32], base: Base<'_>, spec: &KindSpec, rules: &Rules) {
    let Some((place, velocity)) = spec.layout.offset::<Transform>().zip(spec.velocity_offset())
    else {
        return;
    };
    // A velocity's step is this many of a position's, each second.
    let steps = Position::STEPS_PER_METRE / 1024.0;
    let scale = 0.5 * steps * base.ticks as f32 * rules.tick_seconds();
    for axis in 0..3 {
        let sum = base.row[velocity + axis].wrapping_add(new[velocity + axis]);
        row[place + axis] = row[place + axis].wrapping_add((sum as f32 * scale) as i32);
    }
}

/// `state` as a receiver would have it after each entity had crossed the wire with no base.
/// An entity that does not decode is left out.
pub(crate) fn round_trip(state: &State, bytes: &mut Vec<u8>) -> State {
    let mut decoded = State::new(state.rules(), state.tick());
    for entity in state.entities() {
        let mut writer = Writer::start(bytes);
        write(&mut writer, entity, None);
        writer.finish();
        let buffer = &mut [0; MAX_ENTITY_WORDS];
        let row = Reader::start(bytes).and_then(|mut it| read(&mut it, entity.rules, None, buffer));
        if let Ok(row) = row {
            decoded.tables[entity.kind().index()].push(row);
        }
    }
    derive_flights(&mut decoded, None);
    decoded
}
