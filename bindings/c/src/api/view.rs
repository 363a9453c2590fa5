//! Reading a state, wherever it is.

use std::ffi::c_char;

use fairshot_script::{Contact, Query, View};

use super::handles::{FsClient, FsEntity, FsServer, FsTurn, FsView};
use super::math::{FsQuat, FsVec3};
use super::numbers::FsZone;
use super::result::FsResult;
use super::value::FsValue;
use crate::boundary::{Flag, Handle, In, NOTHING, Out, Owner, Raw, Result, call, intern};

/// Where an entity is in the world. A character's position is between its feet.
#[repr(C)]
pub struct FsPose {
    position: FsVec3,
    rotation: FsQuat,
}

/// The weapon in a character's hands. Only its owner and the server know the rounds.
#[repr(C)]
pub struct FsHeldWeapon {
    weapon: u32,
    loaded: u32,
    reserve: u32,
}

/// A ray or a swept ball, which meets what a shot would.
#[repr(C)]
pub struct FsQuery {
    pub(crate) size: usize,
    from: FsVec3,
    /// How far it goes, and which way.
    delta: FsVec3,
    /// 0 for a ray.
    radius: f64,
    /// An entity that it passes through, or 0.
    ignore: FsEntity,
}

/// What a query met.
#[repr(C)]
pub struct FsContact {
    pub(crate) size: usize,
    point: FsVec3,
    normal: FsVec3,
    distance: f64,
    /// An entity, or 0 for the level.
    target: FsEntity,
    /// Only if `is_hitbox`.
    zone: Raw<FsZone>,
    is_hitbox: Flag,
}

pub(super) fn cast(
    query: In<FsQuery>,
    contact: Out<FsContact>,
    cast: impl FnOnce(&Query) -> Result<Option<Contact>>,
) -> FsResult {
    call(|| {
        let (give, FsQuery { from, delta, radius, ignore, .. }) =
            (contact.extensible("contact")?, query.read("query")?);
        let query = Query { from: from.into(), delta: delta.into(), radius, ignore };
        let met = cast(&query)?.ok_or(NOTHING)?;
        give(FsContact {
            size: size_of::<FsContact>(),
            point: met.point.into(),
            normal: met.normal.into(),
            distance: met.distance,
            target: met.target,
            zone: Raw::new(met.zone.map_or(0, |zone| zone as u32)),
            is_hitbox: Flag(met.zone.is_some().into()),
        })
    })
}

impl FsView {
    /// A view has the id of its source.
    fn of(source: impl Handle) -> Self {
        Self { id: if source.is_of_type() { source.id() } else { 0 } }
    }

    fn read<T>(self, read: impl FnOnce(View<'_>) -> fairshot_script::Result<T>) -> Result<T> {
        let Self { id } = self;
        let (turn, server, client) = (FsTurn { id }, FsServer { id }, FsClient { id });
        if turn.is_of_type() {
            turn.with(|turn| turn.read(read))
        } else if server.is_of_type() {
            server.with(|server| Ok(read(server.view())?))
        } else if client.is_of_type() {
            client.with(|client| Ok(read(client.view())?))
        } else {
            Err(FsResult::ErrorStale.because("the view is of no server, client or turn"))
        }
    }
}

/// A server's state after its last tick.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_view(server: FsServer) -> FsView {
    FsView::of(server)
}

/// A client's world as it should be drawn. It is empty until the client has found the server's time.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_view(client: FsClient) -> FsView {
    FsView::of(client)
}

/// The state that a hook is running in.
#[unsafe(no_mangle)]
pub extern "C" fn fs_turn_view(turn: FsTurn) -> FsView {
    FsView::of(turn)
}

/// The last tick that ran, or the one that is running.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_tick(view: FsView, tick: Out<u32>) -> FsResult {
    call(|| tick.required("tick")?(view.read(|it| Ok(it.tick()))?))
}

/// A hash of the whole state, the same on every platform and in every language.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_hash(view: FsView, hash: Out<u64>) -> FsResult {
    call(|| hash.required("hash")?(view.read(|it| Ok(it.hash()))?))
}

/// Lists the entities of a kind, or of every kind if it is null, in order of id.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_entities(
    view: FsView,
    kind: In<c_char>,
    entities: Out<FsEntity>,
    capacity: usize,
    count: Out<usize>,
) -> FsResult {
    call(|| {
        let (kind, fill) = (kind.optional_text("kind")?, entities.array("entities", capacity)?);
        count.required("count")?(fill(&mut view.read(|it| it.entities(kind))?.into_iter()))
    })
}

/// The name of an entity's kind, or `FS_NONE` if there is no such entity.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_kind(
    view: FsView,
    entity: FsEntity,
    name: Out<*const c_char>,
) -> FsResult {
    let kind = |it: View<'_>| Ok(it.entity(entity).ok().map(|found| intern(found.kind_name())));
    call(|| name.required("name")?(view.read(kind)?.ok_or(NOTHING)?))
}

/// The player that an entity belongs to, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_owner(view: FsView, entity: FsEntity, player: Out<FsEntity>) -> FsResult {
    call(|| player.required("player")?(view.read(|it| it.owner(entity))?))
}

/// A field, such as `Vitals.health`. A player's character is their `Player.viewpoint`. The error
/// for an unknown field lists those that the entity has.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_get(
    view: FsView,
    entity: FsEntity,
    field: In<c_char>,
    value: Out<FsValue>,
) -> FsResult {
    call(|| {
        let field = field.text("field")?;
        value.required("value")?(view.read(|it| it.get(entity, field))?.try_into()?)
    })
}

/// The seconds until a timer ends, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_time_left(
    view: FsView,
    entity: FsEntity,
    field: In<c_char>,
    seconds: Out<f64>,
) -> FsResult {
    call(|| {
        let field = field.text("field")?;
        seconds.required("seconds")?(view.read(|it| it.time_left(entity, field))?)
    })
}

/// Where an entity is, with its parents accounted for.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_pose(view: FsView, entity: FsEntity, pose: Out<FsPose>) -> FsResult {
    call(|| {
        let (position, rotation) = view.read(|it| it.pose(entity))?;
        pose.required("pose")?(FsPose { position: position.into(), rotation: rotation.into() })
    })
}

/// Where a character looks and fires from.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_eye(view: FsView, entity: FsEntity, eye: Out<FsVec3>) -> FsResult {
    call(|| eye.required("eye")?(view.read(|it| it.eye(entity))?.into()))
}

/// The weapon that a character holds, or `FS_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_held_weapon(
    view: FsView,
    entity: FsEntity,
    held: Out<FsHeldWeapon>,
) -> FsResult {
    call(|| {
        let give = held.required("held")?;
        let [weapon, loaded, reserve] = view.read(|it| it.held_weapon(entity))?.ok_or(NOTHING)?;
        give(FsHeldWeapon { weapon, loaded, reserve })
    })
}

/// The name of a weapon, whose number is its place in the table.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_weapon_name(
    view: FsView,
    weapon: u32,
    name: Out<*const c_char>,
) -> FsResult {
    call(|| name.required("name")?(view.read(|it| it.weapon_name(weapon).map(intern))?))
}

/// The first thing that a query meets, or `FS_NONE`. The hooks `hit`, `wall` and `before_damage`
/// cannot cast.
#[unsafe(no_mangle)]
pub extern "C" fn fs_view_cast(
    view: FsView,
    query: In<FsQuery>,
    contact: Out<FsContact>,
) -> FsResult {
    cast(query, contact, |query| view.read(|it| it.cast(query)))
}
