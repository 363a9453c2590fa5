use crate::world::Tick;

/// How the server finds what a shooter saw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rewind {
    /// Rebuilds the picture that the shot names.
    #[default]
    Exact,
    /// Goes back by half the round trip plus the client's interpolation delay. That familiar
    /// estimate misses the snapshot's own trip and the input buffer.
    Estimate,
    /// Tests the present.
    Off,
}

/// What only the server needs to know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerSettings {
    /// How many may play, up to [`MAX_PLAYERS`](crate::world::MAX_PLAYERS). The default is 64.
    pub seats: usize,
    /// The default is exact.
    pub rewind: Rewind,
    /// How far a shot's origin may be from the server's own eye for the shooter, in metres.
    /// Past that it is fired from the server's. Honest error in a crowd reaches 0.4, and the
    /// default is 1.
    pub muzzle_tolerance: f32,
    /// How far a shooter may have drawn a loose prop from anywhere that it has really been during
    /// their lag, in metres. Past that it is tested where it is now. The default is 0.5.
    pub prop_tolerance: f32,
    /// What each client may be sent, in kbit/s of payload. A snapshot is never over
    /// [`MAX_PAYLOAD`](crate::MAX_PAYLOAD), which is 294 kbit/s at 32 a second. The default is 300.
    pub bandwidth: f32,
    /// A client is sent what is within this many metres of its viewpoint, and keeps it until it is
    /// a tenth further. The default is 1,500, which is past any preset weapon's useful range.
    pub relevance_radius: f32,
    /// The tick that the match starts after. The default is 0.
    pub first_tick: Tick,
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            seats: 64,
            rewind: Rewind::Exact,
            muzzle_tolerance: 1.0,
            prop_tolerance: 0.5,
            bandwidth: 300.0,
            relevance_radius: 1500.0,
            first_tick: Tick(0),
        }
    }
}
