use super::frame::Matrix;
use super::solver::Material;
use super::tolerance::{ROLLING_RESISTANCE, SEAM, SEAM_SHARE};
use super::{VehicleSpec, mass};
use crate::geometry::{Capsule, Hull, Piece, Surface};
use crate::math::{Vec3, max, min};
use crate::schema::{Field, Meaning, SchemaError, word_value};
use crate::weapons::WeaponTable;
use crate::world::within;

/// From a model's middle to its side, in metres. A thinner one would be lost in the tolerances.
const SIZES: std::ops::RangeInclusive<f32> = 0.01..=100.0;

/// A [`Model`], as returned by [`RulesBuilder::model`](crate::world::RulesBuilder::model).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModelId(pub(crate) u16);

word_value!(
    ModelId,
    Field::new(Meaning::Label).between(0, u16::MAX as i32),
    |word| ModelId(word as u16),
    |id: ModelId| i32::from(id.0)
);

/// The shape of a [`Model`] about its entity's position, for drawing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Cuboid {
        /// How far it reaches each way.
        half_extents: Vec3,
    },
    /// A capsule along Y, or a sphere.
    Capsule {
        /// Its radius.
        radius: f32,
        /// From tip to tip.
        height: f32,
    },
    /// A convex hull.
    Hull {
        /// Its surface, anticlockwise from outside.
        triangles: Vec<[Vec3; 3]>,
    },
}

/// A convex shape of even density, with its mass in kilograms and its surface.
///
/// Each half extent or radius must be from 0.01 to 100 m, and the mass from 0.01 kg to 1,000 tonnes.
#[derive(Clone, Debug)]
pub struct Model {
    shape: Shape,
    hull: Option<Hull>,
    pub(super) mass: f32,
    pub(super) material: Material,
    pub(super) surface: Surface,
    pub(super) centre: Vec3,
    pub(super) inertia: Matrix,
    pub(super) inverse_inertia: Matrix,
    /// Whether its inertia is the same whichever way it faces, as a cube's or a ball's is.
    is_even: bool,
    /// Of the box and the ball about the entity's position that hold it.
    pub(super) half_extents: Vec3,
    pub(super) radius: f32,
    /// Of the ball about the centre of mass that it holds.
    pub(super) core: f32,
    pub(crate) vehicle: Option<Box<VehicleSpec>>,
}

impl Model {
    /// A box that reaches `half_extents` each way.
    pub fn cuboid(half_extents: Vec3, mass: f32) -> Result<Self, SchemaError> {
        let Vec3 { x, y, z } = half_extents;
        [x, y, z].into_iter().try_for_each(|half| within("a box's half extent", half, SIZES))?;
        let model = Self::new(Shape::Cuboid { half_extents }, mass, mass::cuboid(half_extents))?;
        Ok(Self { half_extents, radius: half_extents.length(), core: min(min(x, y), z), ..model })
    }

    /// A ball.
    pub fn sphere(radius: f32, mass: f32) -> Result<Self, SchemaError> {
        Self::capsule(radius, 2.0 * radius, mass)
    }

    /// A capsule along Y, `height` from tip to tip.
    pub fn capsule(radius: f32, height: f32, mass: f32) -> Result<Self, SchemaError> {
        within("a model's radius", radius, SIZES)?;
        within("a capsule's height", height, 2.0 * radius..=2.0 * SIZES.end())?;
        let inertia = mass::capsule(radius, 0.5 * height - radius);
        let mut model = Self::new(Shape::Capsule { radius, height }, mass, inertia)?;
        model.material.rolling = ROLLING_RESISTANCE * radius;
        let half_extents = Vec3::new(radius, 0.5 * height, radius);
        Ok(Self { half_extents, radius: 0.5 * height, core: radius, ..model })
    }

    /// The smallest convex solid that holds up to 256 points, given from the entity's position.
    pub fn hull(points: &[Vec3], mass: f32) -> Result<Self, SchemaError> {
        let hull = Hull::from_points(points)
            .map_err(|cause| SchemaError(format!("a model's points make no hull: {cause}")))?;
        let radius = hull.vertices().fold(0.0, |radius, corner| max(radius, corner.length()));
        within("a hull's reach", radius, SIZES)?;
        let (centre, inertia) = mass::hull(&hull);
        let depths = hull.faces().map(|face| face.distance - face.normal.dot(centre));
        let core = depths.fold(f32::MAX, min);
        within("the depth of a hull's centre", core, SIZES)?;
        let half_extents =
            hull.vertices().fold(Vec3::ZERO, |half, corner| half.highest(corner.abs()));
        let model =
            Self::new(Shape::Hull { triangles: hull.triangles().collect() }, mass, inertia)?;
        Ok(Self { hull: Some(hull), centre, half_extents, radius, core, ..model })
    }

    /// Sets its friction, from 0 to 4. The default is 0.6. Against the level it counts alone, and
    /// two models use the root of their product.
    #[must_use]
    pub fn with_friction(mut self, friction: f32) -> Self {
        self.material.friction = friction;
        self
    }

    /// Sets the share of its speed that it bounces back with, from 0, the default, to 1.
    /// Two models use the greater.
    #[must_use]
    pub fn with_restitution(mut self, restitution: f32) -> Self {
        self.material.restitution = restitution;
        self
    }

    /// Sets what it stops and is made of. A body that does not stop movement meets only the level.
    #[must_use]
    pub fn with_surface(self, surface: Surface) -> Self {
        Self { surface, ..self }
    }

    /// The centre and radius of a ball that it holds.
    pub(crate) fn core(&self) -> (Vec3, f32) {
        (self.centre, self.core)
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Its mass.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// Its wheels and seats, if it is a vehicle's.
    pub fn vehicle(&self) -> Option<&VehicleSpec> {
        self.vehicle.as_deref()
    }

    pub(crate) fn check(&self, weapons: &WeaponTable) -> Result<(), SchemaError> {
        within("a model's friction", self.material.friction, 0.0..=4.0)?;
        within("a model's restitution", self.material.restitution, 0.0..=1.0)?;
        self.vehicle.iter().try_for_each(|vehicle| vehicle.check(weapons))
    }

    #[inline]
    pub(super) fn piece(&self) -> Piece<'_> {
        match (&self.hull, &self.shape) {
            (Some(hull), _) => Piece::Hull(hull),
            (_, &Shape::Capsule { radius, height }) => {
                Piece::Round(Capsule::upright(radius, height))
            }
            _ => Piece::Cuboid(self.half_extents),
        }
    }

    #[inline]
    pub(super) fn seam(&self) -> f32 {
        min(SEAM, SEAM_SHARE * self.core)
    }

    /// The inertia and its inverse along the world's axes.
    #[inline]
    pub(super) fn inertias(&self, rotation: &Matrix) -> [Matrix; 2] {
        if self.is_even {
            return [self.inertia, self.inverse_inertia];
        }
        [self.inertia.turned(rotation), self.inverse_inertia.turned(rotation)]
    }

    /// A model whose extents are still to be filled in.
    fn new(shape: Shape, mass: f32, unit_inertia: Matrix) -> Result<Self, SchemaError> {
        within("a model's mass", mass, 0.01..=1e6)?;
        let inertia = unit_inertia.scaled(mass);
        Ok(Self {
            shape,
            hull: None,
            mass,
            material: Material { friction: 0.6, ..Material::default() },
            surface: Surface::default(),
            centre: Vec3::ZERO,
            inertia,
            inverse_inertia: inertia.inverse(),
            is_even: inertia == Matrix::IDENTITY.scaled(inertia.0[0].x),
            half_extents: Vec3::ZERO,
            radius: 0.0,
            core: 0.0,
            vehicle: None,
        })
    }
}
