//! What a hook may ask and do.

use std::ffi::c_char;

use fairshot_script::Turn;

use super::handles::{FsEntity, FsTurn};
use super::math::{FsAim, FsQuat, FsVec3};
use super::result::FsResult;
use super::value::{FsNamedValue, FsValue};
use super::view::{FsContact, FsQuery, cast};
use crate::boundary::{Flag, In, NOTHING, Out, Result, call, intern};

fn created(entity: FsEntity) -> Result<FsEntity> {
    Some(entity).filter(|it| *it != 0).ok_or(NOTHING)
}

/// One of the arguments that `FsHooks` lists.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_argument(
    turn: FsTurn,
    name: In<c_char>,
    value: Out<FsValue>,
) -> FsResult {
    call(|| {
        let name = name.text("name")?;
        value.required("value")?(turn.with(|it| it.argument(name))?.try_into()?)
    })
}

/// Changes one of the arguments that `FsHooks` stars.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_set_argument(turn: FsTurn, name: In<c_char>, value: FsValue) -> FsResult {
    call(|| {
        let (name, value) = (name.text("name")?, value.get()?);
        turn.with(|it| it.set_argument(name, value))
    })
}

/// The name of the command that is being handled.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_command(turn: FsTurn, name: Out<*const c_char>) -> FsResult {
    call(|| name.required("name")?(intern(&turn.with(Turn::command)?)))
}

/// One field of a player's input, or `FS_NONE` while their input is only a guess.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_input(
    turn: FsTurn,
    player: FsEntity,
    field: In<c_char>,
    value: Out<FsValue>,
) -> FsResult {
    call(|| {
        let (field, give) = (field.text("field")?, value.required("value")?);
        give(turn.with(|it| it.input(player, field))?.ok_or(NOTHING)?.try_into()?)
    })
}

/// Whether this is the real tick, and not a client's prediction of it.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_is_server(turn: FsTurn, answer: Out<bool>) -> FsResult {
    call(|| answer.required("answer")?(turn.with(Turn::is_server)?))
}

/// Whether this side knows what an entity really does: the server of all, a client of its own.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_is_certain(
    turn: FsTurn,
    entity: FsEntity,
    answer: Out<bool>,
) -> FsResult {
    call(|| answer.required("answer")?(turn.with(|it| it.is_certain(entity))?))
}

/// A number from 0 up to 1 that depends only on an entity, the tick and `ordinal`.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_roll(
    turn: FsTurn,
    entity: FsEntity,
    ordinal: u32,
    number: Out<f64>,
) -> FsResult {
    call(|| number.required("number")?(turn.with(|it| it.roll(entity, ordinal))?))
}

/// As `fs_view_cast`, in the world as the player saw it when they aimed this command.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_cast_as_seen(
    turn: FsTurn,
    query: In<FsQuery>,
    contact: Out<FsContact>,
) -> FsResult {
    cast(query, contact, |query| turn.with(|it| it.cast_as_seen(query)))
}

/// Writes a field. A number out of its range is clamped, and reported by an `Overflow` event.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_set(
    turn: FsTurn,
    entity: FsEntity,
    field: In<c_char>,
    value: FsValue,
) -> FsResult {
    call(|| {
        let (field, value) = (field.text("field")?, value.get()?);
        turn.with(|it| it.set(entity, field, value))
    })
}

/// Starts a timer, for up to a day.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_start_timer(
    turn: FsTurn,
    entity: FsEntity,
    field: In<c_char>,
    seconds: f64,
) -> FsResult {
    call(|| field.text("field").and_then(|f| turn.with(|it| it.start_timer(entity, f, seconds))))
}

/// Reports an event. A field that is not given is zero.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_emit(
    turn: FsTurn,
    source: FsEntity,
    name: In<c_char>,
    values: In<FsNamedValue>,
    count: usize,
) -> FsResult {
    call(|| {
        let (name, values) = (name.text("name")?, values.pairs(count)?);
        turn.with(|it| it.emit(source, name, &values))
    })
}

/// Creates an entity that belongs to whoever owns `cause`, which may be 0. It gives `FS_NONE` at
/// the kind's limit. `entity` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_spawn(
    turn: FsTurn,
    kind: In<c_char>,
    cause: FsEntity,
    entity: Out<FsEntity>,
) -> FsResult {
    call(|| {
        let (kind, give) = (kind.text("kind")?, entity.optional("entity")?);
        give(created(turn.with(|it| it.spawn(kind, cause))?)?)
    })
}

/// The same for a collider, a body or a vehicle, which belongs to nobody.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_place(
    turn: FsTurn,
    kind: In<c_char>,
    model: u32,
    at: FsVec3,
    rotation: FsQuat,
    entity: Out<FsEntity>,
) -> FsResult {
    call(|| {
        let (kind, give) = (kind.text("kind")?, entity.optional("entity")?);
        give(created(turn.with(|it| it.place(kind, model, at.into(), rotation.into()))?)?)
    })
}

/// Removes an entity.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_despawn(turn: FsTurn, entity: FsEntity) -> FsResult {
    call(|| turn.with(|it| it.despawn(entity)))
}

/// Fixes an entity to another where it now is, or frees it if `parent` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_attach(turn: FsTurn, entity: FsEntity, parent: FsEntity) -> FsResult {
    call(|| turn.with(|it| it.attach(entity, parent)))
}

/// Moves an entity at once. It is never drawn or hit along the way.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_teleport(
    turn: FsTurn,
    entity: FsEntity,
    to: FsVec3,
    yaw: f64,
) -> FsResult {
    call(|| turn.with(|it| it.teleport(entity, to.into(), yaw)))
}

/// Starts a character's next life, at rest.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_respawn(
    turn: FsTurn,
    entity: FsEntity,
    feet: FsVec3,
    yaw: f64,
) -> FsResult {
    call(|| turn.with(|it| it.respawn(entity, feet.into(), yaw)))
}

/// Replaces a character's weapons with up to eight full ones.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_arm(
    turn: FsTurn,
    entity: FsEntity,
    weapons: In<In<c_char>>,
    count: usize,
) -> FsResult {
    call(|| weapons.texts("weapons", count).and_then(|all| turn.with(|it| it.arm(entity, &all))))
}

/// Fires a weapon from any entity when the hook returns.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_fire(
    turn: FsTurn,
    shooter: FsEntity,
    weapon: In<c_char>,
    from: FsVec3,
    aim: FsAim,
) -> FsResult {
    call(|| {
        let weapon = weapon.text("weapon")?;
        turn.with(|it| it.fire(shooter, weapon, from.into(), aim.into()))
    })
}

/// Sets off a weapon's blast when the hook returns.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_blast(
    turn: FsTurn,
    attacker: FsEntity,
    weapon: In<c_char>,
    centre: FsVec3,
) -> FsResult {
    call(|| {
        let weapon = weapon.text("weapon")?;
        turn.with(|it| it.blast(attacker, weapon, centre.into()))
    })
}

/// Hurts an entity, through the damage hooks. `attacker` may be 0, and `code` is the game's own.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_damage(
    turn: FsTurn,
    target: FsEntity,
    amount: f64,
    attacker: FsEntity,
    code: u16,
) -> FsResult {
    call(|| turn.with(|it| it.damage(target, amount, attacker, code)))
}

/// Strikes a body at a point, in newton seconds.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_impulse(
    turn: FsTurn,
    body: FsEntity,
    impulse: FsVec3,
    at: FsVec3,
) -> FsResult {
    call(|| turn.with(|it| it.impulse(body, impulse.into(), at.into())))
}

/// In the `motor` hook: moves for one tick, sliding along what is in the way. `remaining` is what
/// is left of the velocity, and may be null.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_move_and_slide(
    turn: FsTurn,
    velocity: FsVec3,
    remaining: Out<FsVec3>,
) -> FsResult {
    call(|| {
        let give = remaining.optional("remaining")?;
        give(turn.with(|it| it.move_and_slide(velocity.into()))?.into())
    })
}

/// In the `motor` hook: hands the character back to the built-in walk.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_release_motor(turn: FsTurn) -> FsResult {
    call(|| turn.with(Turn::release_motor))
}

/// In the `interest` hook: sends an entity from any distance, or keeps it from this player.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_reveal(turn: FsTurn, entity: FsEntity, shown: Flag) -> FsResult {
    call(|| turn.with(|it| it.reveal(entity, shown.get())))
}
