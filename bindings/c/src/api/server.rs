//! A server.

use std::ffi::c_char;

use fairshot_script::Server;

use super::handles::{FsEntity, FsGame, FsLevel, FsServer};
use super::result::FsResult;
use super::value::FsNamedValue;
use crate::boundary::{In, NOTHING, Out, Owner, Result, bad_argument, call};

/// The room that a buffer for packets must have, in bytes.
pub const FS_MAX_PACKET: usize = 1200;

const _: () = assert!(fairshot::MAX_PAYLOAD <= FS_MAX_PACKET);

/// Checks where a packet is to go, before one is taken from its queue.
pub(super) fn packet_writer(
    bytes: Out<u8>,
    capacity: usize,
    length: Out<usize>,
) -> Result<impl FnOnce(&[u8]) -> Result> {
    if capacity < FS_MAX_PACKET {
        return Err(bad_argument(format!("capacity is {capacity}; it must be {FS_MAX_PACKET}")));
    }
    let (fill, give) = (bytes.array("bytes", capacity)?, length.required("length")?);
    Ok(move |packet: &[u8]| give(fill(&mut packet.iter().copied())))
}

/// Creates a server for up to 128 players, whose packets the caller carries.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_create(
    game: FsGame,
    level: FsLevel,
    seats: u32,
    server: Out<FsServer>,
) -> FsResult {
    call(|| {
        let give = server.required("server")?;
        give(FsServer::create(Server::new(&game.copy()?, level.copy()?, seats as usize)?))
    })
}

/// Creates a server on a UDP address, such as `0.0.0.0:7777`. With a `key`, players need a token
/// that was issued for that address. If it is null, anyone may join.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_listen(
    game: FsGame,
    level: FsLevel,
    seats: u32,
    address: In<c_char>,
    key: In<c_char>,
    server: Out<FsServer>,
) -> FsResult {
    call(|| {
        let (give, game, level) = (server.required("server")?, game.copy()?, level.copy()?);
        let (address, key) = (address.text("address")?, key.optional_text("key")?);
        give(FsServer::create(Server::listen(&game, level, seats as usize, address, key)?))
    })
}

/// Destroys a server. Over UDP, it tells its players.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_destroy(server: FsServer) -> FsResult {
    call(|| server.destroy())
}

/// The port that a server listens on, or `FS_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_port(server: FsServer, port: Out<u16>) -> FsResult {
    call(|| server.with(|it| port.required("port")?(it.address().ok_or(NOTHING)?.port())))
}

/// Has `fs_server_update` check every tick by replaying the last `depth`, up to 128. It finds hooks
/// that keep something outside the state. Call it before the first tick, and only in tests.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_verify(server: FsServer, depth: u32) -> FsResult {
    call(|| server.with(|it| Ok(it.verify(depth as usize)?)))
}

/// Runs the ticks that are due. Over UDP it also receives and sends. `ticks` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_update(server: FsServer, now: f64, ticks: Out<u32>) -> FsResult {
    call(|| server.with(|it| ticks.optional("ticks")?(it.update(now)?)))
}

/// Has a command enter the next tick, through the `server_command` hook.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_send(
    server: FsServer,
    command: In<c_char>,
    values: In<FsNamedValue>,
    count: usize,
) -> FsResult {
    call(|| server.with(|it| Ok(it.send(command.text("command")?, &values.pairs(count)?)?)))
}

/// Seats a player from the next tick on. This and the next three are not for UDP.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_join(server: FsServer, player: Out<FsEntity>) -> FsResult {
    call(|| server.with(|it| player.required("player")?(it.join()?)))
}

/// Frees a player's seat.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_leave(server: FsServer, player: FsEntity) -> FsResult {
    call(|| server.with(|it| Ok(it.leave(player)?)))
}

/// Takes a packet from a player's client.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_handle_packet(
    server: FsServer,
    now: f64,
    player: FsEntity,
    bytes: In<u8>,
    length: usize,
) -> FsResult {
    call(|| server.with(|it| Ok(it.handle_packet(now, player, bytes.slice("bytes", length)?)?)))
}

/// The next packet to send and the player that it is for, or `FS_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn fs_server_poll_packet(
    server: FsServer,
    player: Out<FsEntity>,
    bytes: Out<u8>,
    capacity: usize,
    length: Out<usize>,
) -> FsResult {
    call(|| {
        let (address, write) =
            (player.required("player")?, packet_writer(bytes, capacity, length)?);
        server.with(|server| {
            let (player, packet) = server.poll_packet()?.ok_or(NOTHING)?;
            address(player).and(write(packet))
        })
    })
}
