use crate::math::Vec3;

/// The `u` at which a critically damped spring, (1 + u)·e⁻ᵘ, has just passed 95% of its way.
const SETTLED: f32 = 4.75;

/// An offset that returns to zero as fast as it can without overshooting.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spring {
    pub offset: Vec3,
    velocity: Vec3,
}

impl Spring {
    /// Moves on by `seconds`, for a spring that is 95% gone in `settling_time`. This is the exact
    /// solution, so the frame rate makes no difference.
    pub fn decay(&mut self, seconds: f32, settling_time: f32) {
        if settling_time <= 0.0 {
            *self = Self::default();
            return;
        }
        let rate = SETTLED / settling_time;
        // Speed left from an earlier error must not carry a smaller one past zero.
        let mut pull = self.velocity + self.offset * rate;
        if pull.dot(self.offset) <= 0.0 {
            pull = Vec3::ZERO;
            self.velocity = self.offset * -rate;
        }
        let fade = libm::expf(-rate * seconds);
        self.offset = (self.offset + pull * seconds) * fade;
        self.velocity = (self.velocity - pull * (rate * seconds)) * fade;
    }

    pub fn is_within(&self, tolerance: f32) -> bool {
        self.offset.length_squared() < tolerance * tolerance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_error_is_95_percent_gone_in_60_ms_at_any_frame_rate_with_no_overshoot() {
        for frame_rate in [30.0, 60.0, 144.0, 240.0] {
            let mut spring = Spring { offset: Vec3::X * 0.09, velocity: Vec3::ZERO };
            let mut left = 0.06_f32;
            while left > 0.0 {
                let before = spring.offset.x;
                spring.decay(crate::math::min(1.0 / frame_rate, left), 0.06);
                left -= 1.0 / frame_rate;
                assert!((0.0..before).contains(&spring.offset.x));
            }
            assert!(
                (0.045..0.05).contains(&(spring.offset.x / 0.09)),
                "{spring:?} at {frame_rate}"
            );
        }
    }

    #[test]
    fn opposite_error_in_mid_decay_does_not_overshoot() {
        let mut spring = Spring { offset: Vec3::X * 0.09, velocity: Vec3::ZERO };
        spring.decay(0.012, 0.06);
        spring.offset.x = 0.001;
        for _ in 0..50 {
            spring.decay(0.004, 0.06);
            assert!(spring.offset.x >= 0.0);
        }
    }
}
