//! What C holds in place of pointers.

/// The solids and spawns of a level that is being made.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsBuilder {
    pub(crate) id: u64,
}

/// The world that does not change. A server or a client keeps it for as long as it needs it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsLevel {
    pub(crate) id: u64,
}

/// All else that a server and its clients must agree on. Each takes a copy when it is created.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsGame {
    pub(crate) id: u64,
}

/// Runs one match.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsServer {
    pub(crate) id: u64,
}

/// One player's side of a match.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsClient {
    pub(crate) id: u64,
}

/// One call of a hook. It is good until the hook returns, and on that thread alone.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsTurn {
    pub(crate) id: u64,
}

/// The present state of a server, a client or a turn. It is good for as long as they are.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsView {
    pub(crate) id: u64,
}

/// An entity, the same on the server and on every client. A player is an entity too, from 1 to 128.
/// 0 is none.
pub type FsEntity = u32;

/// The entity that holds the fields of the whole match.
pub const FS_MATCH: FsEntity = 134217728;
