//! Weapons as data, and how their projectiles fly.
//!
//! A [`WeaponTable`] comes from the presets, a TOML file or code. `docs/ballistics.md` lists
//! every key with its default and range.
//!
//! ```
//! use fairshot::math::Vec3;
//! use fairshot::weapons::{Air, WeaponTable};
//!
//! let text = r#"
//!     [longbow]
//!     base = "bow"
//!     projectile.speed = 85
//! "#;
//! let table = WeaponTable::parse(text, "weapons.toml")?;
//! let longbow = table.find("longbow").and_then(|id| table.get(id)).unwrap();
//!
//! // Where to aim at someone 60 m ahead, running to the right.
//! let arrow = longbow.projectile.unwrap();
//! let shot = arrow.solve(&Air::default(), Vec3::new(0.0, 0.0, -60.0), Vec3::X * 6.0).unwrap();
//! assert!(shot.aim.direction().x > 0.0 && shot.aim.direction().y > 0.0);
//! # Ok::<(), fairshot::weapons::WeaponError>(())
//! ```

mod aiming;
mod drag;
mod error;
mod flight;
mod forces;
mod keys;
mod path;
mod projectile;
mod section;
mod standard_drag;
mod table;
mod weapon;

pub use aiming::Solution;
pub use drag::Drag;
pub use error::WeaponError;
pub(crate) use flight::Flight;
pub use forces::Air;
pub use path::Waypoint;
pub use projectile::{Bounce, CatchUp, Draw, HitMode, Projectile};
pub use table::{WeaponId, WeaponTable};
pub use weapon::{Blast, Falloff, Weapon};
