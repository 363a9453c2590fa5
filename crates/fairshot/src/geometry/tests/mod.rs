//! Checks against brute force, which shares no method with the code under test.

mod hulls;
mod levels;
mod oracle;
mod parts;
mod random;
#[cfg(all(feature = "gltf", feature = "map"))]
mod real_levels;
mod sweeps;
