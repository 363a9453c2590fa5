use crate::bodies::Model;
use crate::math::{Vec3, max};
use crate::schema::SchemaError;
use crate::weapons::WeaponTable;
use crate::world::within;

/// A wheel: a ray that points down from the chassis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wheel {
    /// Where the ray starts, in the vehicle's frame. It should be inside the chassis.
    pub mount: Vec3,
    /// Its share of the steering angle: 1 at the front, 0 for a fixed wheel.
    pub steering: f32,
}

impl Wheel {
    /// A wheel at `mount`, with this share of the steering.
    pub fn new(mount: Vec3, steering: f32) -> Self {
        Self { mount, steering }
    }
}

/// A place for a rider.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seat {
    /// The rider's feet, in the vehicle's frame.
    pub feet: Vec3,
    /// The name of a weapon that the rider fires in place of their own. Its reserve must be endless.
    pub weapon: Option<String>,
}

impl Seat {
    /// A seat with no weapon.
    pub fn new(feet: Vec3) -> Self {
        Self { feet, weapon: None }
    }
}

/// How a vehicle drives, in metres and seconds. It faces −Z. Start from a preset, and register it
/// with [`RulesBuilder::model`](crate::world::RulesBuilder::model).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VehicleSpec {
    /// Its body.
    pub chassis: Model,
    /// Up to 16. With none it is a body with seats, such as an aircraft, for hooks to move.
    pub wheels: Vec<Wheel>,
    /// Up to 16. Whoever is in the first drives.
    pub seats: Vec<Seat>,
    /// From a wheel's mount to the ground, with the spring at full stretch.
    pub suspension: f32,
    /// How often it would bounce in a second with no damping, from 0.5 to 3.
    pub stiffness: f32,
    /// From 0 to 1, which is no bounce at all.
    pub damping: f32,
    /// The friction of its tyres.
    pub grip: f32,
    /// Forwards. It reverses at half of this.
    pub top_speed: f32,
    /// At full throttle.
    pub acceleration: f32,
    /// How hard it brakes.
    pub braking: f32,
    /// The furthest that a wheel turns, in degrees.
    pub steering_angle: f32,
    /// How fast it turns by its tracks, even on the spot, in degrees a second. 0 for a car.
    pub pivot_rate: f32,
}

impl VehicleSpec {
    /// A car of 2 × 1 × 4 m and 1,200 kg, with four seats. Its position rests 0.87 m above the ground.
    pub fn car() -> Self {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];
        let wheel =
            |(x, z): (f32, f32)| Wheel::new(Vec3::new(0.85 * x, -0.2, 1.5 * z), max(-z, 0.0));
        Self {
            chassis: chassis(Vec3::new(1.0, 0.5, 2.0), 1200.0),
            wheels: corners.map(wheel).into(),
            seats: corners
                .map(|(x, z)| Seat::new(Vec3::new(0.45 * x, -0.45, 0.6 * z + 0.3)))
                .into(),
            suspension: 0.78,
            stiffness: 1.5,
            damping: 0.6,
            grip: 1.2,
            top_speed: 22.0,
            acceleration: 7.0,
            braking: 11.0,
            steering_angle: 32.0,
            pivot_rate: 0.0,
        }
    }

    /// The car with three seats: the driver's, then a gunner's, who stands at the back above the
    /// others and fires the weapon `machine_gun`, and a passenger's.
    pub fn jeep() -> Self {
        let gunner = Seat::new(Vec3::new(0.0, 0.2, 1.2));
        let [driver, passenger] = [-0.45, 0.45].map(|x| Seat::new(Vec3::new(x, -0.45, -0.3)));
        let gunner = Seat { weapon: Some("machine_gun".to_owned()), ..gunner };
        Self { seats: vec![driver, gunner, passenger], ..Self::car() }
    }

    /// A tank of 3 × 1.4 × 5 m and 12 tonnes, whose one seat fires the weapon `shell`.
    /// Its position rests 1.14 m above the ground.
    pub fn tank() -> Self {
        let axle = |z: f32| [-1.3, 1.3].map(|x| Wheel::new(Vec3::new(x, -0.3, z), 0.0));
        Self {
            chassis: chassis(Vec3::new(1.5, 0.7, 2.5), 12_000.0),
            wheels: [-2.1, 0.0, 2.1].into_iter().flat_map(axle).collect(),
            seats: vec![Seat { weapon: Some("shell".to_owned()), ..Seat::new(Vec3::Y * -0.4) }],
            suspension: 0.95,
            damping: 0.7,
            top_speed: 10.0,
            acceleration: 6.0,
            steering_angle: 0.0,
            pivot_rate: 50.0,
            ..Self::car()
        }
    }

    pub(in crate::bodies) fn check(&self, weapons: &WeaponTable) -> Result<(), SchemaError> {
        let places =
            self.wheels.iter().map(|it| it.mount).chain(self.seats.iter().map(|it| it.feet));
        let places = places.map(|at| ("distance to a wheel or seat", at.length(), 0.0..=100.0));
        let shares = self.wheels.iter().map(|it| ("share of steering", it.steering, -1.0..=1.0));
        [
            ("number of wheels", self.wheels.len() as f32, 0.0..=16.0),
            ("number of seats", self.seats.len() as f32, 0.0..=16.0),
            ("suspension", self.suspension, 0.05..=10.0),
            ("stiffness", self.stiffness, 0.5..=3.0),
            ("damping", self.damping, 0.0..=1.0),
            ("grip", self.grip, 0.0..=10.0),
            ("top_speed", self.top_speed, 0.0..=100.0),
            ("acceleration", self.acceleration, 0.0..=100.0),
            ("braking", self.braking, 0.0..=100.0),
            ("steering_angle", self.steering_angle, 0.0..=80.0),
            ("pivot_rate", self.pivot_rate, 0.0..=360.0),
        ]
        .into_iter()
        .chain(places)
        .chain(shares)
        .try_for_each(|(name, value, range)| {
            within(&format!("a vehicle's {name}"), value, range)
        })?;
        let mut names = self.seats.iter().filter_map(|seat| seat.weapon.as_deref());
        let is_endless = |name: &str| {
            weapons.find(name).and_then(|id| weapons.get(id)).is_some_and(|it| it.reserve.is_none())
        };
        match names.find(|name| !is_endless(name)) {
            Some(name) => Err(SchemaError(format!(
                "a seat fires \"{name}\", which is not among the weapons with an endless reserve"
            ))),
            None => Ok(()),
        }
    }
}

/// A slippery box, so that it skids over what it grounds on.
fn chassis(half_extents: Vec3, mass: f32) -> Model {
    Model::cuboid(half_extents, mass).expect("the presets' sizes are in range").with_friction(0.2)
}

impl From<VehicleSpec> for Model {
    fn from(spec: VehicleSpec) -> Self {
        let mut model = spec.chassis.clone();
        model.vehicle = Some(Box::new(spec));
        model
    }
}

impl Model {
    /// How far its wheels may stick out, if it has any.
    #[inline]
    pub(in crate::bodies) fn wheel_reach(&self) -> f32 {
        self.vehicle.as_ref().map_or(0.0, |vehicle| vehicle.suspension)
    }
}
