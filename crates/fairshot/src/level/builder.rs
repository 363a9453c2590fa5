use super::draft::{BlockedPlace, Draft};
use super::error::Place;
use super::{Level, LevelError, Route, Spawn, Terrain, Trigger, limits};
use crate::geometry::{Hull, StaticGeometry, Surface};
use crate::math::{Angle, Position, Quat, Vec3};

/// Makes a [`Level`] from code. Start with [`Level::builder`].
///
/// The calls chain and cannot fail; [`build`](Self::build) reports the first bad one.
pub struct LevelBuilder {
    draft: Draft,
    surface: Surface,
    items: usize,
    label: Option<String>,
    is_in_prefab: bool,
    first_error: Option<LevelError>,
}

/// Solids that are stored once and placed many times. It belongs to the builder that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prefab(u32);

impl LevelBuilder {
    pub(super) fn new() -> Self {
        Self {
            draft: Draft::default(),
            surface: Surface::default(),
            items: 0,
            label: None,
            is_in_prefab: false,
            first_error: None,
        }
    }

    /// Sets what errors call the items that follow, in place of their numbers: the name of a node
    /// in an editor, say.
    pub fn label(&mut self, label: &str) -> &mut Self {
        self.label = Some(label.to_owned());
        self
    }

    /// Sets the surface of the solids that follow. At first they stop everything.
    pub fn surface(&mut self, surface: Surface) -> &mut Self {
        self.surface = surface;
        self
    }

    /// The number of the material with this name, for [`Surface::with_material`]. The first use
    /// of a name adds it to [`Level::materials`].
    pub fn material(&mut self, name: &str) -> u16 {
        self.draft.material(name).unwrap_or_else(|cause| {
            self.first_error.get_or_insert(LevelError::new(cause));
            0
        })
    }

    /// Adds a box along the axes.
    pub fn cuboid(&mut self, centre: Position, half_extents: Vec3) -> &mut Self {
        self.add_hull("cuboid", check_size(half_extents).map(|half| (centre, Hull::cuboid(half))))
    }

    /// Adds a box turned about its centre.
    pub fn rotated_cuboid(
        &mut self,
        centre: Position,
        half_extents: Vec3,
        rotation: Quat,
    ) -> &mut Self {
        let hull = check_size(half_extents).and_then(|half| {
            let corners: Vec<Vec3> =
                Hull::cuboid(half).vertices().map(|corner| rotation * corner).collect();
            wrap(centre, &corners)
        });
        self.add_hull("rotated cuboid", hull)
    }

    /// Adds the smallest convex solid that holds `points`.
    pub fn hull(&mut self, points: &[Position]) -> &mut Self {
        let hull = check_reach(points).and_then(|()| {
            let anchor = points.first().copied().unwrap_or_default();
            wrap(anchor, &points.iter().map(|&point| point - anchor).collect::<Vec<_>>())
        });
        self.add_hull("hull", hull)
    }

    /// Adds a triangle that is solid from both sides. One with no area is dropped.
    ///
    /// Its front, from which the corners run anticlockwise, matters only for telling floors from
    /// ceilings in a level without spawns.
    pub fn triangle(&mut self, corners: [Position; 3]) -> &mut Self {
        let surface = self.surface;
        self.add("triangle", |draft, _| {
            draft.source.triangles += 1;
            check_reach(&corners)?;
            draft.add_triangle(corners, surface)
        })
    }

    /// Adds terrain, with `corner` where its first sample would be at height 0.
    pub fn terrain(&mut self, corner: Position, terrain: Terrain) -> &mut Self {
        let surface = self.surface;
        self.add_to_level("terrain", |draft, _| draft.parts.add_terrain(corner, terrain.0, surface))
    }

    /// Makes a prefab of the boxes, hulls and triangles that `solids` adds, about their own origin.
    /// They are in the level only where [`instance`](Self::instance) puts them.
    pub fn prefab(&mut self, solids: impl FnOnce(&mut Self)) -> Prefab {
        let (outer, surface) = (std::mem::take(&mut self.draft.solids), self.surface);
        let was_in_prefab = std::mem::replace(&mut self.is_in_prefab, true);
        solids(self);
        (self.is_in_prefab, self.surface) = (was_in_prefab, surface);
        let solids = std::mem::replace(&mut self.draft.solids, outer);
        let prefab = Prefab(self.draft.parts.parts.prefabs.len() as u32);
        self.add_to_level("prefab", |draft, _| {
            draft.parts.add_prefab(StaticGeometry::new(solids), draft.solids.len())
        });
        prefab
    }

    /// Places a prefab with its origin at `position`, turned about that origin.
    pub fn instance(&mut self, prefab: Prefab, position: Position, rotation: Quat) -> &mut Self {
        self.add_to_level("placing of a prefab", |draft, _| {
            draft.parts.add_instance(prefab.0, position, rotation)
        })
    }

    /// Adds a place to start. If a default character there would be partly in a floor or a wall,
    /// it is moved clear. A level with no spawns gets up to 32 on its largest walkable region.
    pub fn spawn(&mut self, feet: Position, yaw: Angle) -> &mut Self {
        self.add_to_level("spawn", |draft, place| {
            draft.source.spawns += 1;
            draft.add_spawn(Spawn { feet, yaw }, place)
        })
    }

    /// Adds a box that acts on the characters that touch it.
    pub fn trigger(&mut self, centre: Position, half_extents: Vec3, trigger: Trigger) -> &mut Self {
        self.add_to_level("trigger", |draft, place| {
            draft.add_trigger(centre, Hull::cuboid(check_size(half_extents)?), trigger, place)
        })
    }

    /// Adds a box that moves, and carries what is on it: a lift, a door or a platform.
    pub fn mover(&mut self, centre: Position, half_extents: Vec3, route: Route) -> &mut Self {
        let surface = self.surface;
        self.add_to_level("mover", |draft, _| {
            draft.source.brushes += 1;
            draft.add_mover(vec![(centre, Hull::cuboid(check_size(half_extents)?), surface)], route)
        })
    }

    /// Builds the level, and leaves the builder empty.
    pub fn build(&mut self) -> Result<Level, LevelError> {
        let Self { draft, first_error, .. } = std::mem::replace(self, Self::new());
        first_error.map_or_else(|| draft.finish(BlockedPlace::Refuse), Err)
    }

    fn add_hull(&mut self, kind: &str, hull: Result<(Position, Hull), String>) -> &mut Self {
        let surface = self.surface;
        self.add(kind, |draft, _| {
            draft.source.brushes += 1;
            hull.and_then(|(anchor, hull)| draft.add_hull(anchor, hull, surface))
        })
    }

    fn add_to_level(
        &mut self,
        kind: &str,
        add: impl FnOnce(&mut Draft, &Place) -> Result<(), String>,
    ) -> &mut Self {
        if self.is_in_prefab {
            return self
                .add(kind, |_, _| Err("a prefab holds only boxes, hulls and triangles".into()));
        }
        self.add(kind, add)
    }

    fn add(
        &mut self,
        kind: &str,
        add: impl FnOnce(&mut Draft, &Place) -> Result<(), String>,
    ) -> &mut Self {
        if self.first_error.is_none() {
            self.items += 1;
            let place = Place::Item(match &self.label {
                Some(label) => format!("{label}, a {kind}"),
                None => format!("item {}, a {kind}", self.items),
            });
            self.first_error = add(&mut self.draft, &place).err().map(|cause| place.error(cause));
        }
        self
    }
}

fn check_size(half_extents: Vec3) -> Result<Vec3, String> {
    /// Any thinner, and opposite faces could round to the same place on the position grid.
    const THINNEST: f32 = 0.001;
    let parts = <[f32; 3]>::from(half_extents);
    if parts.iter().all(|part| (THINNEST..=limits::REACH as f32).contains(part)) {
        Ok(half_extents)
    } else {
        Err(format!(
            "its half extents are {parts:?}; each must be from {THINNEST} to {} m",
            limits::REACH
        ))
    }
}

fn check_reach(points: &[Position]) -> Result<(), String> {
    points.iter().try_for_each(|point| limits::within_reach(point.metres()).map(drop))
}

fn wrap(anchor: Position, offsets: &[Vec3]) -> Result<(Position, Hull), String> {
    Hull::from_points(offsets).map(|hull| (anchor, hull)).map_err(|error| error.to_string())
}
