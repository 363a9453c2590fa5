//! A whole state, as edits to the tables of its base. A row that has not changed costs nothing.

use super::bits::ensure;
use super::{Decoded, Reader, Writer, fields};
use crate::world::{EntityId, Header, Kind, KindSpec, MAX_ENTITY_WORDS, State, Table};

const EDIT_BITS: u32 = 2;
const END: u32 = 0;
const CHANGE: u32 = 1;
const ADD: u32 = 2;
const REMOVE: u32 = 3;

pub(super) fn write(writer: &mut Writer<'_>, base: Option<&State>, state: &State) {
    for (kind, spec) in state.rules().kinds() {
        let empty = Table::new(spec.layout.slots.len());
        let base = base.map_or(&empty, |base| &base.tables[kind.index()]);
        write_table(writer, spec, base, &state.tables[kind.index()]);
    }
}

/// Each edit is followed by the number of rows to keep before it, and then its own data.
fn write_table(writer: &mut Writer<'_>, spec: &KindSpec, base: &Table, table: &Table) {
    let mut old_rows = base.rows().peekable();
    let mut kept = 0;
    let edit = |writer: &mut Writer<'_>, edit: u32, kept: &mut u32| {
        writer.bits(edit, EDIT_BITS);
        writer.small(std::mem::take(kept));
    };
    for row in table.rows() {
        let id = Table::id_of(row);
        while old_rows.next_if(|old| Table::id_of(old) < id).is_some() {
            edit(writer, REMOVE, &mut kept);
        }
        match old_rows.next_if(|old| Table::id_of(old) == id) {
            Some(old) if !fields::differ(&spec.layout, 0..row.len(), old, row) => kept += 1,
            Some(old) => {
                edit(writer, CHANGE, &mut kept);
                fields::write(writer, &spec.layout, old, row);
            }
            None => {
                edit(writer, ADD, &mut kept);
                writer.bits(id.serial(), EntityId::SERIAL_BITS);
                fields::write(
                    writer,
                    &spec.layout,
                    blank(spec, id, &mut [0; MAX_ENTITY_WORDS]),
                    row,
                );
            }
        }
    }
    old_rows.for_each(|_| edit(writer, REMOVE, &mut kept));
    writer.bits(END, EDIT_BITS);
}

pub(super) fn read(
    reader: &mut Reader<'_>,
    base: Option<&State>,
    state: &mut State,
) -> Decoded<()> {
    for (kind, spec) in state.rules().clone().kinds() {
        let empty = Table::new(spec.layout.slots.len());
        let base = base.map_or(&empty, |base| &base.tables[kind.index()]);
        read_table(reader, kind, spec, base, &mut state.tables[kind.index()])?;
    }
    Ok(())
}

fn read_table(
    reader: &mut Reader<'_>,
    kind: Kind,
    spec: &KindSpec,
    base: &Table,
    table: &mut Table,
) -> Decoded<()> {
    table.clear();
    let mut next = 0;
    loop {
        let edit = reader.bits(EDIT_BITS)?;
        let left = base.len() - next;
        let kept = if edit == END { left } else { reader.count(left)? };
        for index in next..next + kept {
            table.push(base.row(index));
        }
        next += kept;
        ensure(table.len() <= spec.limit)?;
        if edit == END {
            break;
        }
        if edit == ADD {
            let id = EntityId::from_serial(kind, reader.bits(EntityId::SERIAL_BITS)?);
            fields::read(
                reader,
                &spec.layout,
                table.push(blank(spec, id, &mut [0; MAX_ENTITY_WORDS])),
            )?;
            continue;
        }
        ensure(next < base.len())?;
        if edit == CHANGE {
            fields::read(reader, &spec.layout, table.push(base.row(next)))?;
        }
        next += 1;
    }
    let ids = table.rows().map(Table::id_of);
    ensure(ids.clone().all(|id| id.kind() == kind) && ids.is_sorted_by(|a, b| a < b))
}

fn blank<'a>(spec: &KindSpec, id: EntityId, buffer: &'a mut [i32; MAX_ENTITY_WORDS]) -> &'a [i32] {
    spec.blank_row(&Header { id: Some(id), owner: None }, buffer)
}
