//! Prediction, rollback and lag compensation for multiplayer shooters.

pub mod geometry;
pub mod level;
pub mod math;
pub mod weapons;
