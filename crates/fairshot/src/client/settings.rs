/// What only a client needs to know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClientSettings {
    /// Others within this many metres of the player are predicted, so that bumping into them
    /// needs little correction. With 0, only the player's own are. The default is 10.
    pub prediction_radius: f32,
    /// How corrections are hidden.
    pub smoothing: Smoothing,
    /// Seconds in which someone else's projectile gets from their drawn muzzle to where it is
    /// predicted to be now. The default is 0.25.
    pub projectile_convergence: f32,
}

impl Default for ClientSettings {
    fn default() -> Self {
        Self {
            prediction_radius: 10.0,
            smoothing: Smoothing::default(),
            projectile_convergence: 0.25,
        }
    }
}

/// The three tiers of correction. They change only what is drawn: the logic always takes the
/// server's state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Smoothing {
    /// Errors under this many metres are small. The default is 0.1.
    pub small_distance: f32,
    /// Turns under this many radians are small. The default is 0.1.
    pub small_angle: f32,
    /// Seconds until a small error is 95% gone. The default is 0.06, and 0 snaps.
    pub small_time: f32,
    /// Seconds until a medium error is 95% gone. The default is 0.2, and 0 snaps.
    pub medium_time: f32,
    /// Whether what is left of an error slides along walls, and never through. The default is true.
    pub slide: bool,
    /// Errors over this many metres trip the breaker. The default is 1.5.
    pub breaker_distance: f32,
    /// Turns over this many radians trip the breaker. The default is 1.5.
    pub breaker_angle: f32,
}

impl Default for Smoothing {
    fn default() -> Self {
        Self {
            small_distance: 0.1,
            small_angle: 0.1,
            small_time: 0.06,
            medium_time: 0.2,
            slide: true,
            breaker_distance: 1.5,
            breaker_angle: 1.5,
        }
    }
}
