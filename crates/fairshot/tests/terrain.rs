//! Terrain and instances, as characters, bodies and shots meet them.

mod depot;
mod yard;

use depot::{Depot, at, cube, turn};
use fairshot::geometry::{Layers, Surface};
use fairshot::level::{Level, LevelBuilder, Terrain};
use fairshot::math::{Angle, Position, Quat, Vec3};
use yard::{Yard, walk};

/// Where the grounds below have their middle.
const OUT: Vec3 = Vec3::new(4000.0, 0.0, -4000.0);

/// 64 m square about [`OUT`], in cells of a metre. A height is a whole number of 1/4096 m.
fn ground(height: impl Fn(f32, f32) -> f32) -> LevelBuilder {
    let sample = |index: u16| height(f32::from(index % 65) - 32.0, f32::from(index / 65) - 32.0);
    let heights = (0..65 * 65).map(|index| ((sample(index) + 8.0) * 4096.0).round() as u16);
    let size = Vec3::new(64.0, 65_535.0 / 4096.0, 64.0);
    let mut level = Level::builder();
    let terrain = Terrain::new(65, heights.collect(), size).unwrap();
    level.terrain(at(-32.0, -8.0, -32.0) + OUT, terrain);
    level
}

/// The same plane as terrain, as one triangle and, if it is level, as turned instances of a tile.
fn planes(slope: f32) -> Vec<LevelBuilder> {
    let mut slab = Level::builder();
    let corners = [(-64.0, -128.0), (-64.0, 128.0), (128.0, 0.0)];
    slab.triangle(corners.map(|(x, z)| at(x, slope * x, z) + OUT));
    let mut tiles = Level::builder();
    let tile = tiles.prefab(|tile| {
        tile.cuboid(at(0.0, -0.5, 0.0), Vec3::new(1.0, 0.5, 1.0));
    });
    for (x, z) in (-12..12).flat_map(|x| (-12..12).map(move |z| (x as f32, z as f32))) {
        tiles.instance(tile, at(2.0 * x, 0.0, 2.0 * z) + OUT, turn(Vec3::Y, 90.0 * (x + 3.0 * z)));
    }
    [slab, ground(|x, _| slope * x)].into_iter().chain((slope == 0.0).then_some(tiles)).collect()
}

fn headings() -> impl Iterator<Item = Vec3> {
    (0..16).map(|step| turn(Vec3::Y, 22.5 * step as f32) * Vec3::X)
}

fn assert_same_paths(paths: &[Vec<Position>]) {
    assert!((*paths[0].last().unwrap() - paths[0][0]).length() > 3.0);
    for (found, expected) in paths[1..].iter().flat_map(|path| path.iter().zip(&paths[0])) {
        assert!((*found - *expected).length() < 0.001, "{found:?} is not {expected:?}");
    }
}

#[test]
fn character_crosses_cells_and_instances_as_it_crosses_one_slab() {
    for (slope, heading) in headings().flat_map(|heading| [(0.0, heading), (0.125, heading)]) {
        let path = |mut level: LevelBuilder| {
            let mut yard = Yard::new(level.spawn(at(0.0, 0.1, 0.0) + OUT, Angle::ZERO));
            yard.steer(0, walk(heading));
            let step = |_| {
                yard.tick();
                yard.position(0)
            };
            (0..100).map(step).collect()
        };
        assert_same_paths(&planes(slope).into_iter().map(path).collect::<Vec<_>>());
    }
}

#[test]
fn crate_slides_over_cells_and_instances_as_it_does_over_one_slab() {
    for (slope, heading) in headings().flat_map(|heading| [(0.0, heading), (0.125, heading)]) {
        let path = |mut level: LevelBuilder| {
            level.spawn(at(20.0, 5.0, 0.0) + OUT, Angle::ZERO);
            let (mut depot, mut path) = (Depot::new(&mut level, &[cube(20.0)]), Vec::new());
            let tilt = Quat::from_axis_angle(Vec3::Z, Angle::from_radians(libm::atanf(slope)));
            let id = depot.put_all([(0, Position::ORIGIN + OUT + tilt * Vec3::Y * 0.5, tilt)])[0];
            depot.launch(id, tilt * heading * 9.0);
            depot.watch(2.0, |depot| path.push(depot.state.pose(id).unwrap().position));
            path
        };
        assert_same_paths(&planes(slope).into_iter().map(path).collect::<Vec<_>>());
    }
}

#[test]
fn nothing_catches_on_rolling_ground() {
    let hills = || ground(|x, z| 0.6 * libm::cosf(0.2 * x) * libm::cosf(0.15 * z) - 0.6);
    for heading in headings() {
        let mut yard = Yard::new(hills().spawn(Position::ORIGIN + OUT, Angle::ZERO));
        yard.steer(0, walk(heading));
        yard.run(0.5);
        let stride = |_| {
            let before = yard.position(0);
            yard.tick();
            assert_eq!(yard.penetration(0), 0.0);
            (yard.position(0) - before).length()
        };
        let strides: Vec<f32> = (0..120).map(stride).collect();
        assert!(strides.iter().all(|stride| *stride > 0.95 * strides[0]), "{strides:?}");

        let mut level = hills();
        let mut depot =
            Depot::new(level.spawn(at(30.0, 1.0, 0.0) + OUT, Angle::ZERO), &[cube(20.0)]);
        let id = depot.put(0, at(0.0, 0.5, 0.0) + OUT);
        depot.launch(id, heading * 12.0);
        let mut path = Vec::new();
        depot.watch(1.0, |depot| path.push(depot.state.pose(id).unwrap().position));
        let speeds: Vec<f32> = path.windows(2).map(|it| (it[1] - it[0]).length() * 60.0).collect();
        assert!(speeds.windows(2).all(|it| it[0] - it[1] < 1.0), "{speeds:?}");
    }
}

#[test]
fn holes_let_shots_through_and_the_ground_has_no_exit() {
    let mut level = Level::builder();
    let sand = Surface::default().with_material(level.material("sand"));
    let flat = Terrain::new(5, vec![0; 25], Vec3::splat(4.0)).unwrap();
    let holed = flat.painted(|column, row| ((column, row) != (2, 1)).then_some(sand)).unwrap();
    level.terrain(Position::ORIGIN, holed).cuboid(at(2.0, -3.0, 2.0), Vec3::new(2.0, 1.0, 2.0));
    let level = level.build().unwrap();
    let down_from = |x, z| {
        let crossings = level.crossings(at(x, 4.0, z), Vec3::Y * -16.0, Layers::SHOTS);
        let named = |material| level.materials()[usize::from(material)].as_str();
        crossings.map(|it| (it.entry, it.exit, named(it.surface.material))).collect::<Vec<_>>()
    };
    assert_eq!(down_from(1.5, 2.5), [(0.25, f32::INFINITY, "sand")]);
    assert_eq!(down_from(2.5, 1.5), [(0.375, 0.5, "")]);
    assert_eq!(level.solids().count(), 1 + 2 * 15);
}

#[test]
fn shot_crosses_the_wall_of_a_turned_instance() {
    let mut level = Level::builder();
    let wall = level.prefab(|it| {
        it.cuboid(at(0.0, 0.0, 4.0), Vec3::new(2.0, 2.0, 1.0));
    });
    let level = level.instance(wall, at(4.0, 0.0, 0.0), turn(Vec3::Y, 90.0)).build().unwrap();
    let crossings = level.crossings(Position::ORIGIN, Vec3::X * 16.0, Layers::SHOTS);
    let found: Vec<_> =
        crossings.map(|it| (it.entry * 16.0, it.exit * 16.0, it.exit_normal)).collect();
    assert_eq!(found, [(7.0, 9.0, Vec3::X)]);
}

#[test]
fn four_painted_kilometres_take_under_64_mb_and_get_spawns() {
    let held = allocation_counter::measure(|| {
        let terrain = Terrain::new(4097, vec![9; 4097 * 4097], Vec3::splat(4096.0)).unwrap();
        let terrain = terrain.painted(|_, _| Some(Surface::default())).unwrap();
        let level = Level::builder().terrain(Position::ORIGIN, terrain).build().unwrap();
        assert!((55_000_000..57_000_000).contains(&level.memory_bytes()));
        assert_eq!(level.spawns().len(), 32);
        std::mem::forget(level);
    });
    assert!((55_000_000..57_000_000).contains(&held.bytes_current), "{held:?}");
}

#[test]
fn bad_terrain_and_prefabs_are_refused_by_cause() {
    let size = Vec3::splat(8.0);
    let flat = || Terrain::new(17, vec![0; 17 * 17], size).unwrap();
    let built = |add: &dyn Fn(&mut LevelBuilder)| {
        let mut level = Level::builder();
        add(&mut level);
        level.build().err()
    };
    let cube = |level: &mut LevelBuilder| level.prefab(|it| _ = it.cuboid(Position::ORIGIN, size));
    let foreign = cube(&mut Level::builder());
    let tagged = |x, z| Some(Surface::default().with_tag((16 * x + z) as u32));
    let cases = [
        (Terrain::new(3, vec![0; 8], size).err(), "8 heights do not make whole rows of 3"),
        (Terrain::new(0, Vec::new(), size).err(), "0 by 0 samples"),
        (Terrain::new(2, vec![0; 4], Vec3::new(1.0, f32::NAN, 1.0)).err(), "its size is"),
        (Terrain::new(101, vec![0; 202], size).err(), "at least 0.1 m wide"),
        (flat().painted(tagged).err(), "at most 255 surfaces"),
        (built(&|it| _ = it.terrain(at(16_380.0, 0.0, 0.0), flat())), "within 16384 m"),
        (built(&|it| _ = it.prefab(|_| {})), "a prefab: it has no hull"),
        (built(&|it| _ = it.prefab(|it| _ = cube(it))), "a prefab holds only"),
        (built(&|it| _ = it.instance(foreign, at(0.0, 0.0, 0.0), Quat::IDENTITY)), "not one of"),
    ];
    for (error, cause) in cases {
        let error = error.expect(cause).to_string();
        assert!(error.contains(cause), "{error}");
    }
}
