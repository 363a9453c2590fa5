//! Every tolerance of the geometry. Lengths are in metres.

/// Shapes this close are touching. It is above the rounding of a nearby `f32` coordinate: any less,
/// and a capsule sliding on a floor would catch on its seams.
pub(super) const TOUCH: f64 = 1e-6;

/// Motion at less than this sine to a surface runs along it. An `f32` vector projected onto a plane
/// is off by a fifth of this, and would otherwise stick.
pub(super) const GRAZE: f64 = 1e-6;

/// How much larger a hull is to a ray, which closes the cracks that rounding opens between flush hulls.
pub(super) const SEAM: f64 = 1e-5;

/// The radius given to anything thinner that is not a ray. A contact's normal is the direction
/// between two cores, so they must stop apart.
pub(super) const THINNEST: f64 = 1e-5;

/// A length or sine this small is `f64` rounding, even 16 km away, and has no direction.
pub(super) const NOISE: f64 = 1e-9;

/// A brush's corner this close to a plane lies on it. Without it, planes that meet in a point would
/// leave specks of faces.
#[cfg(any(feature = "map", test))]
pub(super) const ON_PLANE: f64 = 1e-6;

/// The same for a cloud of `f32` points, as a share of its largest coordinate: eight roundings.
pub(super) const ON_PLANE_SHARE: f64 = 1e-6;

/// What the tree adds to a query's box, so that it culls nothing within [`SEAM`] or [`THINNEST`].
pub(super) const CULL_MARGIN: f64 = 3e-5;

/// What it adds for each metre from the world's centre: two `f32` roundings, where one is made.
pub(super) const CULL_MARGIN_BY_PLACE: f64 = 1.2e-7;

/// What it adds for each metre of the query's size: eight `f32` roundings, where four are made.
pub(super) const CULL_MARGIN_BY_SIZE: f64 = 4.8e-7;

/// What ends this far below a capsule is out of the way of a level move. It is less than the gap
/// that a character leaves to the ground, and well above the rounding of that gap.
pub(crate) const UNDERFOOT: f32 = 5e-4;

/// More than a point moves when it is put on the position grid, with [`CULL_MARGIN`] to spare.
pub(super) const SNAP: f64 = 2.5e-4;

/// An axis this close to one of the world's was meant to be it: a few roundings of an `f32` turn.
pub(super) const SQUARE: f64 = 5e-7;

/// Tops within this much of each other are one floor: less than a step of the position grid.
pub(super) const FLUSH: f64 = 1e-4;
