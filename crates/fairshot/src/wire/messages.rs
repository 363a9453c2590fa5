//! Commands.

use super::bits::{ensure, width};
use super::{Decoded, PacketError, Reader, Writer, fields};
use crate::math::{Aim, Angle, Position};
use crate::weapons::WeaponId;
use crate::world::{
    Action, Claim, Claims, Command, EntityId, Message, MessageType, Picture, Rules, Shot, Tick,
};

const WEAPON_BITS: u32 = 6;

fn write_message(writer: &mut Writer<'_>, types: &[MessageType], message: &Message) {
    let index = usize::from(message.index);
    writer.bits(index as u32, width(types.len() as u32));
    if let Some(blank) = Message::blank(types, index) {
        fields::write(writer, &types[index].layout, &blank.words, &message.words);
    }
}

fn read_message(reader: &mut Reader<'_>, types: &[MessageType]) -> Decoded<Message> {
    let index = reader.bits(width(types.len() as u32))? as usize;
    let mut message = Message::blank(types, index).ok_or(PacketError::Malformed)?;
    fields::read(reader, &types[index].layout, &mut message.words)?;
    Ok(message)
}

/// Its tick is written as its distance from `now`.
pub(super) fn write_command(writer: &mut Writer<'_>, rules: &Rules, now: Tick, command: &Command) {
    writer.signed(command.tick - now);
    match &command.action {
        Action::Fire(shot) => {
            writer.small(0);
            write_shot(writer, command.tick, shot);
        }
        Action::Draw => writer.small(1),
        Action::Reload => writer.small(2),
        Action::Switch(weapon) => {
            writer.small(3);
            writer.bits(weapon.0.into(), WEAPON_BITS);
        }
        Action::Game(message, sight) => {
            writer.small(4);
            write_message(writer, &rules.commands, message);
            writer.flag(sight.is_some());
            sight.iter().for_each(|sight| write_shot(writer, command.tick, sight));
        }
        Action::Refuse(_) => unreachable!("only the server refuses, and it sends no commands"),
    }
}

pub(super) fn read_command(reader: &mut Reader<'_>, rules: &Rules, now: Tick) -> Decoded<Command> {
    let tick = now + reader.signed()?;
    let action = match reader.small()? {
        0 => Action::Fire(read_shot(reader, tick)?),
        1 => Action::Draw,
        2 => Action::Reload,
        3 => Action::Switch(WeaponId(reader.bits(WEAPON_BITS)? as u8)),
        4 => {
            let message = read_message(reader, &rules.commands)?;
            Action::Game(message, reader.flag()?.then(|| read_shot(reader, tick)).transpose()?)
        }
        _ => return Err(PacketError::Malformed),
    };
    Ok(Command { tick, action })
}

fn write_shot(writer: &mut Writer<'_>, tick: Tick, shot: &Shot) {
    writer.bits(shot.weapon.0.into(), WEAPON_BITS);
    writer.bits(shot.life.into(), u8::BITS);
    write_words(writer, &shot.origin.0, &[0; 3]);
    writer.bits(shot.aim.yaw.steps() as u32, Angle::BITS);
    writer.bits(shot.aim.pitch.steps() as u32, Angle::BITS);
    writer.signed(shot.picture.from - tick);
    writer.small((shot.picture.to - shot.picture.from) as u32);
    writer.bits(shot.picture.fraction.into(), u16::BITS);
    writer.small(shot.props.len() as u32);
    for claim in shot.props.iter() {
        writer.bits(claim.id.to_bits(), u32::BITS);
        writer.flag(claim.solid);
        write_words(writer, &claim.words, &claim_base(shot.origin));
    }
}

/// A claimed prop is near the muzzle.
fn claim_base(Position([x, y, z]): Position) -> [i32; Claim::WORDS] {
    [x, y, z, 0, 0, 0, 0]
}

fn write_words(writer: &mut Writer<'_>, words: &[i32], base: &[i32]) {
    for (word, base) in words.iter().zip(base) {
        if writer.flag(word != base) {
            writer.change(word.wrapping_sub(*base));
        }
    }
}

fn read_words<const N: usize>(reader: &mut Reader<'_>, mut words: [i32; N]) -> Decoded<[i32; N]> {
    for word in &mut words {
        *word = word.wrapping_add(if reader.flag()? { reader.change()? } else { 0 });
    }
    Ok(words)
}

fn read_shot(reader: &mut Reader<'_>, tick: Tick) -> Decoded<Shot> {
    let weapon = WeaponId(reader.bits(WEAPON_BITS)? as u8);
    let life = reader.bits(u8::BITS)? as u8;
    let origin = Position(read_words(reader, [0; 3])?);
    let mut angle = || reader.bits(Angle::BITS).map(|steps| Angle::from_steps(steps as i32));
    let aim = Aim { yaw: angle()?, pitch: angle()? };
    let from = tick + reader.signed()?;
    let span = reader.small()? as i32;
    ensure(span >= 0)?;
    let picture = Picture::between(from, from + span, reader.bits(u16::BITS)? as u16);
    let mut props = Claims::NONE;
    for _ in 0..reader.count(Claims::LIMIT)? {
        let (id, solid) = (EntityId(reader.bits(u32::BITS)?), reader.flag()?);
        ensure(props.add(Claim { id, solid, words: read_words(reader, claim_base(origin))? }))?;
    }
    Ok(Shot { weapon, life, origin, aim, picture, props, overruled: None })
}
