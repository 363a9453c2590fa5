use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::chunks::{Chunk, Kind, seal};
use super::format::{Description, put, take};
use super::{Recorder, Replay, ReplayError};
use crate::bodies::{Model, ModelId, VehicleSpec};
use crate::combat::Round;
use crate::deathmatch::Deathmatch;
use crate::level::Level;
use crate::math::{Aim, Position, Quat, Vec3};
use crate::schema::{Audience, Fields};
use crate::server::{Server, ServerSettings};
use crate::weapons::WeaponId;
use crate::world::{
    self, Controls, EntityId, Event, Hooks, KindSpec, Rules, Settings, State, Tick, World,
};

#[derive(Debug, PartialEq, Fields)]
struct Weather {
    #[field(step = 0.25)]
    gust: f32,
}

/// Characters run about and fire among props, with no clients.
struct Fair(world::Kind, [ModelId; 2], f32);

impl Hooks for Fair {
    fn started(&self, world: &mut World<'_>) {
        for (x, model) in [0.0, 5.0].into_iter().zip(self.1) {
            world.place(self.0, model, Position::new(x, 6.0, 0.0), Quat::IDENTITY);
        }
    }

    fn before_movement(&self, world: &mut World<'_>) {
        let tick = world.tick().0 % 1000;
        for id in Vec::from_iter(world.with::<Controls>().map(|it| it.id())) {
            let aim = Aim::from_radians(0.03 * tick as f32 + id.0 as f32 % 7.0, 0.1);
            world.set(id, &Controls { forward: 1.0, aim, ..Controls::default() });
            if let Some(eye) = world.eye(id).filter(|_| tick.is_multiple_of(20)) {
                world.fire(id, WeaponId((tick / 20 % 5) as u8), eye, aim);
            }
        }
        let weather = Weather { gust: (tick / 50) as f32 * self.2 };
        world.set(EntityId::MATCH, &weather);
        world.emit(EntityId::MATCH, &weather);
    }
}

fn rules(gustiness: f32) -> Arc<Rules> {
    let mut rules = Rules::builder(Settings::default());
    Deathmatch::default().install(&mut rules);
    let wedge = Model::hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z], 10.0).unwrap();
    let models = [rules.model(wedge), rules.model(VehicleSpec::tank())];
    let fair = Fair(rules.kind(KindSpec::vehicle("prop")), models, gustiness);
    rules.extend::<Weather>(world::Kind::MATCH).event::<Weather>(Audience::All).hooks(fair);
    rules.build().unwrap()
}

/// Every state and event of a match whose tick number wraps, and what recording it gave.
fn play(out: impl Write, ticks: u32) -> (Vec<State>, Vec<Event>, Vec<ReplayError>) {
    let settings = ServerSettings { first_tick: Tick(u32::MAX - 99), ..Default::default() };
    let mut server = Server::new(Arc::new(Level::arena()), &rules(0.25), settings);
    let mut recorder = Recorder::new(out, &server, "a note").unwrap();
    let (mut states, mut events, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    let players = [(); 3].map(|()| server.join().unwrap());
    for tick in 0..=ticks {
        if tick == 300 {
            server.leave(players[1]);
        }
        if server.poll_tick(Duration::from_secs(tick.into()) / 64) {
            errors.extend(recorder.record(&server).err());
            states.push(server.state().clone());
            events.extend(server.events());
        }
    }
    errors.extend(recorder.finish(&server).err());
    (states, events, errors)
}

fn recorded(ticks: u32) -> (Vec<u8>, Vec<State>, Vec<Event>) {
    let mut file = Vec::new();
    let (states, events, _) = play(&mut file, ticks);
    (file, states, events)
}

fn chunks(file: &[u8]) -> Vec<Chunk> {
    let at = |offset| Chunk::at(file, offset, file.len()).unwrap();
    std::iter::successors(at(12), |last| at(last.body.end)).collect()
}

/// The file with changed contents, and checksums to match.
fn resealed(file: &[u8], mut change: impl FnMut(Kind, &mut Vec<u8>)) -> Vec<u8> {
    let mut changed = file[..12].to_vec();
    for chunk in chunks(file) {
        let mut content = chunk.inflate(file).unwrap_or_default();
        change(chunk.kind, &mut content);
        let offset = changed.len() as u64;
        changed.extend(seal(chunk.kind, [chunk.ticks, chunk.shots], &content, offset).unwrap());
    }
    changed
}

fn redescribed(file: &[u8], change: impl Fn(&mut Description)) -> Replay {
    let file = resealed(file, |kind, content| {
        if kind == Kind::Description {
            let mut description = take(&mut &std::mem::take(content)[..]).unwrap();
            change(&mut description);
            put(content, &description);
        }
    });
    Replay::read(&file[..]).unwrap()
}

#[test]
fn seeks_in_any_order_give_the_servers_states_and_read_at_most_five_seconds() {
    let (file, states, events) = recorded(1001);
    let mut replay = Replay::read(&file[..]).unwrap();
    replay.use_rules(states[0].rules()).unwrap();
    let mut random = Pcg32::seed_from_u64(1);
    let snapshots = (0..200).map(|_| 2 * random.random_range(0..500) + 1);
    for index in snapshots.chain((1..1000).step_by(2)).chain([0, 1000]) {
        let read = replay.playhead.seek(index, &replay.index, &replay.mapping).unwrap();
        assert!(read <= 5 * 64, "{read}");
        replay.seek(f64::from(index + 1) / 64.0).unwrap();
        assert_eq!(replay.state(), &states[index as usize]);
    }
    assert_eq!(replay.events(0.0..99.0).unwrap(), events);
    assert_eq!((replay.ticks(), replay.is_cut_short(), replay.note()), (1001, false, "a note"));
    assert_eq!(replay.verify(states[0].rules()).unwrap(), states[1000].hash());
}

#[test]
fn without_the_games_code_it_has_poses_shapes_projectiles_and_the_games_fields_by_name() {
    let (file, states, _) = recorded(200);
    let mut replay = Replay::read(&file[..]).unwrap();
    replay.seek(162.5 / 64.0).unwrap();
    let (drawn, before, after) = (replay.state(), &states[161], &states[163]);
    for entity in before.with::<Controls>() {
        let [drawn, before, after] = [drawn, before, after].map(|it| it.eye(entity.id()).unwrap());
        assert!((drawn - (before + (after - before) * 0.25)).length() < 0.001 && before != after);
    }
    assert_eq!(drawn.rules().models[1].vehicle().unwrap().wheels, VehicleSpec::tank().wheels);
    assert_eq!(drawn.rules().models[1].shape(), before.rules().models[1].shape());
    let in_flight = drawn.of_kind(world::Kind::PROJECTILE).map(|it| it.id());
    let rocket = in_flight.filter(|id| after.entity(*id).is_some()).last().unwrap();
    let [at, start, end] =
        [drawn, before, after].map(|it| it.get::<Round>(rocket).unwrap().flight.0.position());
    assert!((at - (start + (end - start) * 0.25)).length() < 0.001 && start != end);
    let weather = replay.named_entities().find(|it| it.kind == "match").unwrap();
    assert_eq!(weather.fields[2], ("Weather.gust", 0.25));
    let events = replay.named_events(0.0..1.0).unwrap();
    assert_eq!(events.iter().filter(|(_, it)| it.kind == "Weather").count(), 63);
}

#[test]
fn file_from_a_release_with_other_fields_and_steps_is_read_by_name() {
    let (file, states, _) = recorded(200);
    let mut replay = redescribed(&file, |it| {
        it.kinds[2].fields[2].step = 1.0;
        let fields = it.kinds[4].fields.iter_mut();
        fields.filter(|it| it.name == "Controls.forward").for_each(|it| it.name.push('2'));
    });
    replay.use_rules(states[0].rules()).unwrap();
    replay.seek(162.0 / 64.0).unwrap();
    assert_eq!(replay.state().get(EntityId::MATCH), Some(Weather { gust: 1.0 }));
    let [drawn, real] = [replay.state(), &states[161]]
        .map(|state| state.entities().find_map(|it| it.get::<Controls>()).unwrap());
    assert_eq!(drawn, Controls { forward: 0.0, ..real });
}

#[test]
fn verifying_names_the_field_that_differs_or_why_it_cannot_run() {
    let (file, ..) = recorded(200);
    let fault = |replay: &Replay, rules| replay.verify(&rules).unwrap_err().to_string();
    let replay = Replay::read(&file[..]).unwrap();
    let message = fault(&replay, rules(0.5));
    assert!(message.contains("had Weather.gust = 0.75, and now has 1.5"), "{message}");
    let other = Rules::builder(Settings::default()).build().unwrap();
    assert!(fault(&replay, other).contains("other rules"));
    let older = redescribed(&file, |it| it.simulation.as_mut().unwrap().0 = 0);
    assert!(fault(&older, rules(0.25)).contains("version 0 of the simulation"));
}

#[test]
fn file_cut_at_any_byte_opens_to_its_last_whole_tick() {
    let (file, states, _) = recorded(24);
    let (mut lengths, start) = (Vec::new(), chunks(&file)[1].body.end);
    for end in (0..start).step_by(97).chain(start..file.len()) {
        let read =
            |padding: usize| match Replay::read(&[&file[..end], &vec![0; padding]].concat()[..]) {
                Ok(replay) => Some(replay),
                Err(ReplayError::Empty) => None,
                Err(error) => panic!("cut at {end}: {error}"),
            };
        let Some(replay) = read(0) else { continue };
        assert!(replay.is_cut_short());
        assert!(end % 7 != 0 || read(4096).unwrap().ticks() >= replay.ticks() - 1);
        if lengths.last() != Some(&replay.ticks()) {
            lengths.push(replay.ticks());
            let hash = replay.verify(states[0].rules()).unwrap();
            assert_eq!(hash, states[replay.ticks() as usize - 1].hash());
        }
    }
    assert_eq!(lengths, Vec::from_iter(1..=24));
}

#[test]
fn any_changed_byte_or_missing_chunk_is_refused() {
    let (file, ..) = recorded(48);
    let (tail, chunks) = (file.len() - 60..file.len() - 4, chunks(&file));
    for at in (12..tail.start).step_by(11).chain(tail) {
        let mut changed = file.clone();
        changed[at] ^= 0x10;
        assert!(matches!(Replay::read(&changed[..]), Err(ReplayError::Corrupt(_))), "at {at}");
    }
    let gap = [&file[..chunks[2].body.end], &file[chunks[3].body.end..]].concat();
    assert!(matches!(Replay::read(&gap[..]), Err(ReplayError::Corrupt(_))));
}

/// A disk with this much room.
struct Disk(Vec<u8>, usize);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match bytes.len().min(self.1 - self.0.len()) {
            0 => Err(io::ErrorKind::StorageFull.into()),
            fits => self.0.write(&bytes[..fits]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn disk_that_fills_up_is_reported_once_and_keeps_a_file_that_opens() {
    let (whole, states, _) = recorded(400);
    let mut disk = Disk(Vec::new(), whole.len() - 5000);
    let (played, _, errors) = play(&mut disk, 400);
    assert!(matches!(errors[..], [ReplayError::Io(_)]) && played == states);
    let replay = Replay::read(&disk.0[..]).unwrap();
    assert!(replay.is_cut_short() && (100..400).contains(&replay.ticks()));
}
