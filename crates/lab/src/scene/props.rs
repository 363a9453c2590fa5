//! A scene's crates, vehicles and cover, and the hooks that put them in the world.

use fairshot::bodies::{Body, Model, ModelId, Vehicle, VehicleSpec};
use fairshot::cover::Cover;
use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::schema::Fields;
use fairshot::world::{EntityId, Hooks, Kind, KindSpec, Pose, RulesBuilder, World};
use serde::Deserialize;

use super::values::{Choice, Count, Number, Place, Triple};
use super::{Scene, on_circle};
use crate::LabError;
use crate::bots::steering_towards;

/// The most props in a scene.
const MAX_PROPS: usize = 2048;

/// How far above its resting place a vehicle's middle starts, in metres: enough for any model.
const VEHICLE_DROP: f32 = 1.2;

/// A grid of stacks.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Crates {
    at: Place,
    across: Count<1, 64>,
    deep: Count<1, 64>,
    high: Count<1, 32>,
    spacing: Number<0, 1000>,
    size: Number<0, 20>,
    mass: Number<0, 100_000>,
}

impl Default for Crates {
    fn default() -> Self {
        let (at, spacing, size, mass) = (Place::default(), Number(2.0), Number(1.0), Number(20.0));
        Self { at, across: Count(1), deep: Count(1), high: Count(1), spacing, size, mass }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum VehicleModel {
    #[default]
    Car,
    Jeep,
    Tank,
}

/// Vehicles evenly spaced on a ring, facing along it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Vehicles {
    model: Choice<VehicleModel>,
    at: Place,
    count: Option<Count<1, 256>>,
    ring: Number<0, 4000>,
    /// With a speed, they drive themselves round a circle of radius `lane` while nobody is in them.
    speed: Number<0, 40>,
    lane: Number<0, 4000>,
}

/// A wall of breakable pieces, each column standing on its lowest.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Wall {
    at: Place,
    yaw: Number<-360, 360>,
    across: Count<1, 64>,
    high: Count<1, 32>,
    piece: Triple<0, 20>,
    health: Number<1, 1_000_000>,
    mass: Number<0, 100_000>,
}

impl Default for Wall {
    fn default() -> Self {
        let (at, yaw, piece) = (Place::default(), Number(0.0), Triple([1.0, 1.0, 0.5]));
        Self {
            at,
            yaw,
            across: Count(3),
            high: Count(2),
            piece,
            health: Number(150.0),
            mass: Number(60.0),
        }
    }
}

#[derive(Clone, Copy, Fields)]
struct Autopilot {
    centre: Position,
    lane: f32,
    speed: f32,
}

enum Prop {
    Crate,
    Vehicle(Autopilot),
    Piece { health: f32, is_lowest: bool },
}

struct Props {
    crate_kind: Kind,
    vehicle_kind: Kind,
    cover: Cover,
    props: Vec<(Prop, ModelId, Pose)>,
}

/// `count` offsets that are `spacing` apart, about zero.
fn row(count: usize, spacing: f32) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |index| (index as f32 - 0.5 * (count - 1) as f32) * spacing)
}

impl Scene {
    /// Adds the scene's props to the rules. Their places are from `centre`.
    pub(crate) fn install_props(
        &self,
        rules: &mut RulesBuilder,
        centre: Position,
    ) -> Result<(), LabError> {
        let keys = &self.keys;
        let jeeps = keys.countryside.as_ref().map_or(Vec::new(), |it| it.get_ref().jeeps());
        if keys.crates.is_empty()
            && keys.vehicles.is_empty()
            && keys.cover.is_empty()
            && jeeps.is_empty()
        {
            return Ok(());
        }
        let mut props = Props {
            crate_kind: rules.kind(KindSpec::body("crate").limit(MAX_PROPS)),
            vehicle_kind: rules
                .kind(KindSpec::vehicle("vehicle").with::<Autopilot>().limit(MAX_PROPS)),
            cover: Cover::install(rules),
            props: Vec::new(),
        };
        props.add_jeeps(&jeeps, rules);
        let at_line = |start: usize| move |cause: String| self.error_at(start, &cause);
        for crates in &keys.crates {
            props
                .add_crates(crates.get_ref(), rules, centre)
                .map_err(at_line(crates.span().start))?;
        }
        for vehicles in &keys.vehicles {
            props
                .add_vehicles(vehicles.get_ref(), rules, centre)
                .map_err(at_line(vehicles.span().start))?;
        }
        for wall in &keys.cover {
            props.add_wall(wall.get_ref(), rules, centre).map_err(at_line(wall.span().start))?;
        }
        rules.hooks(props);
        Ok(())
    }
}

impl Props {
    fn add(
        &mut self,
        prop: Prop,
        model: ModelId,
        position: Position,
        rotation: Quat,
    ) -> Result<(), String> {
        if self.props.len() == MAX_PROPS {
            return Err(format!("this takes the scene past its limit of {MAX_PROPS} props"));
        }
        self.props.push((prop, model, Pose { position, rotation }));
        Ok(())
    }

    fn add_crates(
        &mut self,
        crates: &Crates,
        rules: &mut RulesBuilder,
        centre: Position,
    ) -> Result<(), String> {
        let (size, spacing) = (crates.size.0 as f32, crates.spacing.0 as f32);
        let model = Model::cuboid(Vec3::splat(0.5 * size), crates.mass.0 as f32);
        let model = rules.model(model.map_err(|error| error.to_string())?);
        for x in row(crates.across.0, spacing) {
            for z in row(crates.deep.0, spacing) {
                for y in (0..crates.high.0).map(|storey| (storey as f32 + 0.5) * size) {
                    self.add(
                        Prop::Crate,
                        model,
                        centre + (crates.at.vector() + Vec3::new(x, y, z)),
                        Quat::IDENTITY,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn add_vehicles(
        &mut self,
        vehicles: &Vehicles,
        rules: &mut RulesBuilder,
        centre: Position,
    ) -> Result<(), String> {
        let model = rules.model(match vehicles.model.0 {
            VehicleModel::Car => VehicleSpec::car(),
            VehicleModel::Jeep => VehicleSpec::jeep(),
            VehicleModel::Tank => VehicleSpec::tank(),
        });
        let (centre, count) =
            (centre + vehicles.at.vector(), vehicles.count.map_or(1, |count| count.0));
        let autopilot =
            Autopilot { centre, lane: vehicles.lane.0 as f32, speed: vehicles.speed.0 as f32 };
        (0..count).map(|index| on_circle(vehicles.ring.0, index, count)).try_for_each(|offset| {
            let rotation = Quat::from_axis_angle(Vec3::Y, Aim::along(Vec3::Y.cross(offset)).yaw);
            self.add(
                Prop::Vehicle(autopilot),
                model,
                centre + (offset + Vec3::Y * VEHICLE_DROP),
                rotation,
            )
        })
    }

    fn add_jeeps(&mut self, parked: &[Pose], rules: &mut RulesBuilder) {
        let mut model = None;
        for &Pose { position, rotation } in parked {
            let model = *model.get_or_insert_with(|| rules.model(VehicleSpec::jeep()));
            let idle = Autopilot { centre: position, lane: 0.0, speed: 0.0 };
            let pose = Pose { position: position + Vec3::Y * VEHICLE_DROP, rotation };
            self.props.push((Prop::Vehicle(idle), model, pose));
        }
    }

    fn add_wall(
        &mut self,
        wall: &Wall,
        rules: &mut RulesBuilder,
        centre: Position,
    ) -> Result<(), String> {
        let (size, health) = (wall.piece.vector(), wall.health.0 as f32);
        let model = rules.model(
            Model::cuboid(size * 0.5, wall.mass.0 as f32).map_err(|error| error.to_string())?,
        );
        let rotation = Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(wall.yaw.0 as f32));
        for x in row(wall.across.0, size.x) {
            for storey in 0..wall.high.0 {
                let offset =
                    wall.at.vector() + rotation * Vec3::new(x, (storey as f32 + 0.5) * size.y, 0.0);
                self.add(
                    Prop::Piece { health, is_lowest: storey == 0 },
                    model,
                    centre + offset,
                    rotation,
                )?;
            }
        }
        Ok(())
    }
}

impl Hooks for Props {
    fn started(&self, world: &mut World<'_>) {
        let mut last = None;
        for &(ref prop, model, pose) in &self.props {
            last = match *prop {
                Prop::Crate => world.place(self.crate_kind, model, pose.position, pose.rotation),
                Prop::Vehicle(autopilot) => world
                    .place(self.vehicle_kind, model, pose.position, pose.rotation)
                    .inspect(|id| world.set(*id, &autopilot)),
                Prop::Piece { health, is_lowest } => {
                    self.cover.place(world, model, pose, health, last.filter(|_| !is_lowest))
                }
            };
        }
    }

    fn before_movement(&self, world: &mut World<'_>) {
        world.for_each(self.vehicle_kind, |world, id| {
            if let Some(vehicle) = follow_lane(world, id) {
                world.set(id, &vehicle);
            }
        });
    }
}

/// Steers for a point a little further round the lane.
fn follow_lane(world: &World<'_>, id: EntityId) -> Option<Vehicle> {
    const LOOK_AHEAD_DEGREES: f32 = 50.0;
    let autopilot = world.get::<Autopilot>(id).filter(|autopilot| autopilot.speed > 0.0)?;
    let mut vehicle = world.get::<Vehicle>(id).filter(|vehicle| vehicle.driver.is_none())?;
    let (pose, velocity) = (world.pose(id)?, world.get::<Body>(id)?.velocity);
    let outward = (pose.position - autopilot.centre).flat();
    let onward = Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(LOOK_AHEAD_DEGREES));
    let goal = onward * outward.normalized()? * autopilot.lane - outward;
    let ahead = pose.rotation * -Vec3::Z;
    vehicle.steering = steering_towards(ahead, goal);
    vehicle.throttle = (autopilot.speed - velocity.dot(ahead)).clamp(0.0, 1.0);
    Some(vehicle)
}
