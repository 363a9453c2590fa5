//! A client.

use std::ffi::c_char;

use fairshot_script::{Client, Steering, numbers};

use super::handles::{FsClient, FsEntity, FsGame, FsLevel};
use super::math::{FsAim, FsVec3};
use super::result::FsResult;
use super::server::packet_writer;
use super::value::{FsNamedValue, FsValue};
use crate::boundary::{Flag, In, NOTHING, Out, Owner, Result, call};

/// How a player steers on one frame.
#[repr(C)]
pub struct FsControls {
    pub(crate) size: usize,
    /// From -1, backwards, to 1.
    forward: f64,
    /// From -1, left, to 1.
    right: f64,
    aim: FsAim,
    /// Jumps once for each press.
    jump: Flag,
    crouch: Flag,
    sprint: Flag,
    /// Gets into or out of a vehicle, once for each press.
    interact: Flag,
}

/// A projectile, as it should be drawn on this frame.
#[repr(C)]
pub struct FsProjectile {
    /// The same for its whole flight.
    id: FsEntity,
    /// The player who fired it, or 0.
    owner: FsEntity,
    weapon: u32,
    position: FsVec3,
    velocity: FsVec3,
}

fn if_it_could(could: bool) -> Result {
    could.then_some(()).ok_or(NOTHING)
}

/// Creates a client whose packets the caller carries.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_create(
    game: FsGame,
    level: FsLevel,
    client: Out<FsClient>,
) -> FsResult {
    call(|| {
        let give = client.required("client")?;
        give(FsClient::create(Client::new(&game.copy()?, level.copy()?)?))
    })
}

/// Creates a client that joins the server that a token names, over UDP. A `Seated` or an `Ended`
/// notice follows.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_connect(
    game: FsGame,
    level: FsLevel,
    token: In<c_char>,
    client: Out<FsClient>,
) -> FsResult {
    call(|| {
        let (give, game, level) = (client.required("client")?, game.copy()?, level.copy()?);
        give(FsClient::create(Client::connect(&game, level, token.text("token")?)?))
    })
}

/// The same, for a server that lets anyone in. `user` must be no other player's.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_connect_open(
    game: FsGame,
    level: FsLevel,
    address: In<c_char>,
    user: u64,
    name: In<c_char>,
    client: Out<FsClient>,
) -> FsResult {
    call(|| {
        let (give, game, level) = (client.required("client")?, game.copy()?, level.copy()?);
        let (address, name) = (address.text("address")?, name.text("name")?);
        give(FsClient::create(Client::connect_open(&game, level, address, user, name)?))
    })
}

/// Destroys a client. Over UDP, it frees its seat.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_destroy(client: FsClient) -> FsResult {
    call(|| client.destroy())
}

/// Runs one frame: predicts, and redraws the view. Over UDP it also receives and sends.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_update(
    client: FsClient,
    now: f64,
    controls: In<FsControls>,
) -> FsResult {
    call(|| {
        let given = controls.read("controls")?;
        let steering = Steering {
            forward: given.forward,
            right: given.right,
            aim: given.aim.into(),
            jump: given.jump.get(),
            crouch: given.crouch.get(),
            sprint: given.sprint.get(),
            interact: given.interact.get(),
        };
        client.with(|it| Ok(it.update(now, &steering)?))
    })
}

/// Sets a field of the game's own input, from the next update until it is set again.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_set_input(
    client: FsClient,
    field: In<c_char>,
    value: FsValue,
) -> FsResult {
    call(|| client.with(|it| Ok(it.set_input(field.text("field")?, value.get()?)?)))
}

/// Pulls the trigger on what is drawn, or gives `FS_NONE` if the weapon is not ready. `tick` names
/// the shot in notices, and may be null.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_fire(client: FsClient, aim: FsAim, tick: Out<u32>) -> FsResult {
    call(|| client.with(|it| tick.optional("tick")?(it.fire(aim.into())?.ok_or(NOTHING)?)))
}

/// Starts to draw a bow, or gives `FS_NONE` if it cannot.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_draw_weapon(client: FsClient) -> FsResult {
    call(|| client.with(|it| if_it_could(it.draw_weapon())))
}

/// Starts to reload, or gives `FS_NONE` if it cannot.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_reload(client: FsClient) -> FsResult {
    call(|| client.with(|it| if_it_could(it.reload())))
}

/// Starts to change weapon, or gives `FS_NONE` if it cannot.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_switch_weapon(client: FsClient, weapon: In<c_char>) -> FsResult {
    call(|| client.with(|it| if_it_could(it.switch_weapon(weapon.text("weapon")?)?)))
}

/// Sends a command, or gives `FS_NONE` if it cannot now. With an `aim`, its hook can cast in what
/// the player saw. `tick` names the command in notices. Either may be null.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_send(
    client: FsClient,
    command: In<c_char>,
    values: In<FsNamedValue>,
    count: usize,
    aim: In<FsAim>,
    tick: Out<u32>,
) -> FsResult {
    call(|| {
        let (command, values) = (command.text("command")?, values.pairs(count)?);
        let (aim, give) = (aim.optional("aim")?.map(|&aim| aim.into()), tick.optional("tick")?);
        client.with(|it| give(it.send(command, &values, aim)?.ok_or(NOTHING)?))
    })
}

/// Its player, which is 0 until the server has said.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_player(client: FsClient, player: Out<FsEntity>) -> FsResult {
    call(|| client.with(|it| player.required("player")?(it.player())))
}

/// The character that its player steers, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_viewpoint(client: FsClient, entity: Out<FsEntity>) -> FsResult {
    call(|| client.with(|it| entity.required("entity")?(it.viewpoint())))
}

/// How many snapshots have moved its player, apart from deaths and teleports.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_corrections(client: FsClient, count: Out<u64>) -> FsResult {
    call(|| client.with(|it| count.required("count")?(it.corrections())))
}

/// Lists the projectiles to draw, which are not in its view.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_projectiles(
    client: FsClient,
    projectiles: Out<FsProjectile>,
    capacity: usize,
    count: Out<usize>,
) -> FsResult {
    call(|| {
        let (fill, give) = (projectiles.array("projectiles", capacity)?, count.required("count")?);
        client.with(|client| {
            give(fill(&mut client.projectiles().map(|it| FsProjectile {
                id: it.id.to_bits(),
                owner: it.owner.map_or(0, |player| player.entity().to_bits()),
                weapon: numbers::weapon_number(it.weapon),
                position: it.position.metres().into(),
                velocity: numbers::parts(it.velocity).into(),
            })))
        })
    })
}

/// Takes a packet from the server. This and the next are not for UDP.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_handle_packet(
    client: FsClient,
    now: f64,
    bytes: In<u8>,
    length: usize,
) -> FsResult {
    call(|| client.with(|it| Ok(it.handle_packet(now, bytes.slice("bytes", length)?)?)))
}

/// The packet to send, or `FS_NONE` if none is due.
#[unsafe(no_mangle)]
pub extern "C" fn fs_client_poll_packet(
    client: FsClient,
    now: f64,
    bytes: Out<u8>,
    capacity: usize,
    length: Out<usize>,
) -> FsResult {
    call(|| {
        let write = packet_writer(bytes, capacity, length)?;
        client.with(|it| write(it.poll_packet(now)?.ok_or(NOTHING)?))
    })
}
