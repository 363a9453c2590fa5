//! Compares the two engines' answers.

use std::fmt;

/// Stops this close are the same, in metres.
const SAME_STOP: f32 = 0.002;

/// A stop this close to a surface, in metres, is on it. Twice the rounding of a brush's corners.
const ON_SURFACE: f32 = 0.0005;

/// The share of answers that must be the same or be vouched for by the peer. The rest are grazes,
/// which rounding decides.
const LEAST_SHARE: f64 = 0.995;

/// Where one engine stopped a query.
pub struct Stop {
    pub hit: bool,
    /// In metres from the start.
    pub distance: f32,
}

#[derive(Default)]
pub struct Tally {
    queries: usize,
    our_hits: usize,
    peer_hits: usize,
    same: usize,
    /// Of those that differ, the stops that are right by the peer's own measure.
    ours_right: usize,
    peer_right: usize,
}

impl Tally {
    /// `clearance` is the peer's measure from the shape to the level, some way along the query.
    pub fn add(&mut self, ours: &Stop, theirs: &Stop, clearance: impl Fn(f32) -> f32) {
        self.queries += 1;
        self.our_hits += usize::from(ours.hit);
        self.peer_hits += usize::from(theirs.hit);
        if (ours.distance - theirs.distance).abs() <= SAME_STOP {
            self.same += 1;
            return;
        }
        let is_right = |stop: &Stop, other: &Stop| {
            let touches = !stop.hit || clearance(stop.distance).abs() <= ON_SURFACE;
            let passed_freely = other.distance > stop.distance || clearance(other.distance) > 0.0;
            touches && passed_freely
        };
        self.ours_right += usize::from(is_right(ours, theirs));
        self.peer_right += usize::from(is_right(theirs, ours));
    }

    pub fn shows_same_work(&self) -> bool {
        (self.same + self.ours_right) as f64 >= LEAST_SHARE * self.queries as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { queries, our_hits, peer_hits, same, ours_right, peer_right } = self;
        let (within, rest) = (SAME_STOP * 1e3, queries - same);
        write!(out, "Of {queries} queries, {our_hits} hit here and {peer_hits} in Parry. ")?;
        write!(out, "{same} stop within {within} mm of each other.")?;
        if rest > 0 {
            write!(out, " Of the other {rest}, Parry's contact query bears out ")?;
            write!(out, "our stop in {ours_right} and its own in {peer_right}.")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One query at a wall 1 m away.
    fn tally(ours: f32, theirs: f32) -> Tally {
        let [ours, theirs] = [ours, theirs].map(|distance| Stop { hit: true, distance });
        let mut tally = Tally::default();
        tally.add(&ours, &theirs, |distance| 1.0 - distance);
        tally
    }

    #[test]
    fn stopping_short_of_a_wall_or_inside_it_is_not_the_same_work() {
        assert!(!tally(0.9, 1.0).shows_same_work());
        assert!(!tally(1.1, 1.0).shows_same_work());
    }

    #[test]
    fn stopping_on_the_wall_is_the_same_work_even_if_the_peer_does_not() {
        assert!([0.9, 1.0, 1.1].into_iter().all(|theirs| tally(1.0, theirs).shows_same_work()));
    }
}
