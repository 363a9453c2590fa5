//! Headless apps that serve and play a small game.

use std::sync::Arc;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{Vec3, vec3};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use fairshot::client::{ClientSettings, Notice};
use fairshot::deathmatch::{Deathmatch, FULL_HEALTH, Killed, Vitals};
use fairshot::level::Level;
use fairshot::math::{Aim, Angle};
use fairshot::schema::{Audience, Fields};
use fairshot::world::{Hooks, Kind, Rules, Settings};
use fairshot_bevy::*;
use fairshot_transport::udp::{Access, Token, UdpConnector, UdpListener};
use fairshot_transport::{Ending, GuestEvent, Host, HostEvent, Identity, Role, Stage, memory};

#[derive(Fields, Default)]
struct TorchButton {
    down: bool,
}

#[derive(Fields, PartialEq)]
struct Torch {
    lit: bool,
}

#[derive(Fields, Clone)]
struct Clicked {
    on: bool,
}

struct Torches(Kind);

impl Hooks for Torches {
    fn before_movement(&self, world: &mut fairshot::world::World<'_>) {
        world.for_each(self.0, |world, id| {
            let owner = world.entity(id).and_then(|it| it.owner());
            let Some(TorchButton { down }) = owner.and_then(|it| world.input(it)) else { return };
            if world.get(id) != Some(Torch { lit: down }) {
                world.set(id, &Torch { lit: down });
                world.emit(id, &Clicked { on: down });
            }
        });
    }
}

/// A floor, on which the second player starts 20 m ahead of the first.
fn stage() -> Stage {
    let mut level = Level::builder();
    level.cuboid(to_position(-Vec3::Y), [100.0, 1.0, 100.0].into());
    for z in [0.0, -20.0] {
        level.spawn(to_position(Vec3::Z * z), Angle::ZERO);
    }
    let mut rules = Rules::builder(Settings::default());
    let soldier = Deathmatch::default().install(&mut rules);
    rules.input::<TorchButton>().extend::<Torch>(soldier).event::<Clicked>(Audience::All);
    rules.hooks(Torches(soldier));
    Stage::new("floor", Arc::new(level.build().unwrap()), rules.build().unwrap())
}

/// Every message of one type that the app's systems have read.
#[derive(Resource)]
struct Log<M: Message>(Vec<M>);

fn log<M: Message + Clone>(app: &mut App) {
    let keep = |mut new: MessageReader<M>, mut log: ResMut<Log<M>>| {
        log.0.extend(new.read().cloned());
    };
    app.insert_resource(Log::<M>(Vec::new())).add_systems(Update, keep);
}

fn logged<M: Message>(app: &App) -> &[M] {
    &app.world().resource::<Log<M>>().0
}

fn load(mut news: MessageReader<Received<GuestEvent>>, mut guest: If<ResMut<GuestSession>>) {
    for Received(event) in news.read() {
        if let GuestEvent::Load(_) = event {
            let Stage { level, rules, .. } = stage();
            guest.load(level, &rules, ClientSettings::default());
        }
    }
}

fn app(session: impl Resource) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, FairshotPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)))
        .insert_resource(session)
        .mirror_part::<Vitals>()
        .mirror_part::<Torch>()
        .mirror_event::<Killed>()
        .mirror_event::<Clicked>()
        .mirror_event::<Clicked>()
        .send_input::<TorchButton>()
        .add_systems(Update, load)
        .add_plugins((log::<Happened<Killed>>, log::<Happened<Clicked>>, log::<Received<Notice>>))
        .add_plugins((log::<Received<HostEvent>>, log::<Received<GuestEvent>>));
    app
}

fn run(apps: &mut [App], frames: usize) {
    (0..frames).for_each(|_| apps.iter_mut().for_each(App::update));
}

fn host() -> (HostSession, memory::Door) {
    let (mut host, (listener, door)) = (Host::new(stage(), Default::default()), memory::listen());
    host.listen(listener);
    (HostSession::new(host), door)
}

fn guest(door: &memory::Door, user: u64) -> GuestSession {
    GuestSession::new(door.connect(Identity::new(user, "player")), Role::Player)
}

const SERVER: usize = 0;
const FIRST: usize = 1;
const SECOND: usize = 2;

/// A dedicated server and two players, who have settled.
fn duel() -> [App; 3] {
    let (host, door) = host();
    let mut apps = [app(host), app(guest(&door, 1)), app(guest(&door, 2))];
    run(&mut apps, 150);
    apps
}

fn input(app: &mut App) -> Mut<'_, PlayerInput> {
    app.world_mut().resource_mut()
}

fn all<C: Component>(app: &mut App) -> Vec<Entity> {
    app.world_mut().query_filtered::<Entity, With<C>>().iter(app.world()).collect()
}

/// The character of the player of `apps[player]`, in each app.
fn character(apps: &mut [App; 3], player: usize) -> [Entity; 3] {
    let [own] = all::<Viewpoint>(&mut apps[player])[..] else { panic!("not one viewpoint") };
    let id = get::<Mirrored>(&apps[player], own).id;
    apps.each_ref().map(|app| app.world().resource::<Mirror>().entity(id).unwrap())
}

fn get<C: Component>(app: &App, entity: Entity) -> &C {
    app.world().get(entity).unwrap()
}

#[test]
fn player_who_walks_left_is_there_in_every_app_and_the_camera_follows() {
    let mut apps = duel();
    let walker = character(&mut apps, FIRST);
    let camera = apps[FIRST].world_mut().spawn(Eye).id();
    apps[FIRST].world_mut().get_mut::<Transform>(walker[FIRST]).unwrap().scale = Vec3::splat(2.0);
    let aim = Aim::along([-1.0, 1.0, 0.0].into());
    input(&mut apps[FIRST]).controls.aim = aim;
    input(&mut apps[FIRST]).controls.forward = 1.0;
    run(&mut apps, 100);

    let places = |apps: &[App; 3]| {
        [SERVER, FIRST, SECOND].map(|at| *get::<GlobalTransform>(&apps[at], walker[at]))
    };
    let [served, predicted, drawn] = places(&apps).map(|it| it.translation().x);
    assert!(predicted < -4.0 && predicted < served && served < drawn, "{:?}", places(&apps));
    let eye = get::<GlobalTransform>(&apps[FIRST], camera);
    assert!(eye.translation().x == predicted && eye.translation().y > 1.4, "{eye:?}");
    assert!(eye.forward().abs_diff_eq(vec3(-1.0, 1.0, 0.0).normalize(), 0.001), "{eye:?}");

    input(&mut apps[FIRST]).controls.forward = 0.0;
    run(&mut apps, 100);
    let at_rest = places(&apps);
    for place in at_rest {
        assert!(place.translation().abs_diff_eq(at_rest[SERVER].translation(), 0.01), "{place:?}");
        assert!(place.forward().abs_diff_eq(-Vec3::X, 0.01), "{place:?}");
    }
    assert!(at_rest[FIRST].scale().abs_diff_eq(Vec3::splat(2.0), 0.001));
    assert_eq!(get::<Name>(&apps[SERVER], walker[SERVER]).as_str(), "character");
}

#[test]
fn held_trigger_kills_and_each_app_hears_of_it_once() {
    let mut apps = duel();
    let victim = character(&mut apps, SECOND);
    assert_eq!(get::<Part<Vitals>>(&apps[FIRST], victim[FIRST]).health, FULL_HEALTH);
    input(&mut apps[FIRST]).trigger = true;
    run(&mut apps, 150);

    let shooter = apps[FIRST].world().resource::<GuestSession>().client().unwrap().player();
    for (app, victim) in apps.iter().zip(victim) {
        let [kill] = logged::<Happened<Killed>>(app) else { panic!("not one kill") };
        assert_eq!((kill.value.by, kill.source), (shooter, Some(victim)));
        assert_eq!(get::<Part<Vitals>>(app, victim).health, 0.0);
    }
    let notices = logged::<Received<Notice>>(&apps[FIRST]);
    assert!(notices.iter().any(|it| matches!(it, Received(Notice::Sighted(_)))));
}

#[test]
fn games_own_input_changes_its_part_once_and_raises_its_event_once() {
    #[derive(Resource, Default)]
    struct Changes(usize);

    let mut apps = duel();
    let holder = character(&mut apps, FIRST);
    let count = |changed: Query<(), Changed<Part<Torch>>>, mut changes: ResMut<Changes>| {
        changes.0 += changed.count();
    };
    for app in &mut apps {
        app.init_resource::<Changes>().add_systems(Update, count).update();
        app.insert_resource(Changes(0));
    }
    apps[FIRST].world_mut().resource_mut::<GameInput<TorchButton>>().down = true;
    run(&mut apps, 50);

    for (app, holder) in apps.iter().zip(holder) {
        assert!(get::<Part<Torch>>(app, holder).lit);
        assert_eq!(app.world().resource::<Changes>().0, 1);
        let [click] = logged::<Happened<Clicked>>(app) else { panic!("not one click") };
        assert_eq!((click.value.on, click.source), (true, Some(holder)));
    }
}

#[test]
#[should_panic = "add `.input::<Unknown>()` to the rules"]
fn input_that_the_rules_lack_is_named() {
    #[derive(Fields, Default)]
    struct Unknown {
        down: bool,
    }

    let mut apps = duel();
    apps[FIRST].send_input::<Unknown>().update();
}

#[test]
fn rocket_is_an_entity_for_as_long_as_it_flies() {
    let mut apps = duel();
    let rocket = Settings::default().weapons.find("rocket").unwrap();
    let mut session = apps[FIRST].world_mut().resource_mut::<GuestSession>();
    assert!(session.client_mut().unwrap().switch_weapon(rocket));
    run(&mut apps, 60);
    input(&mut apps[FIRST]).trigger = true;
    run(&mut apps, 25);
    input(&mut apps[FIRST]).trigger = false;

    for app in &mut apps[FIRST..] {
        let [flying] = all::<Projectile>(app)[..] else { panic!("not one projectile") };
        let place = get::<Transform>(app, flying);
        assert_eq!(get::<Projectile>(app, flying).weapon, rocket);
        assert!(place.translation.z < -2.0 && place.forward().z < -0.99, "{place:?}");
    }
    run(&mut apps, 100);
    assert_eq!(apps.each_mut().map(|app| all::<Projectile>(app).len()), [0; 3]);
}

#[test]
fn app_that_exits_leaves_and_its_character_goes_with_its_children() {
    let mut apps = duel();
    let leaver = character(&mut apps, SECOND);
    let model = apps[FIRST].world_mut().spawn(ChildOf(leaver[FIRST])).id();
    apps[SECOND].world_mut().write_message(AppExit::Success);
    run(&mut apps, 1);
    run(&mut apps[..SECOND], 50);
    let news = logged::<Received<HostEvent>>(&apps[SERVER]);
    assert!(matches!(news.last(), Some(Received(HostEvent::Left(_, Ending::Left)))), "{news:?}");
    assert!(apps[SERVER].world().get_entity(leaver[SERVER]).is_err());
    assert!(apps[FIRST].world().get_entity(model).is_err());

    apps[SERVER].world_mut().write_message(AppExit::Success);
    run(&mut apps[..SECOND], 1);
    let news = logged::<Received<GuestEvent>>(&apps[FIRST]);
    assert_eq!(news.last().unwrap().0, GuestEvent::Ended(Ending::Stopped));
    assert_eq!(all::<Mirrored>(&mut apps[FIRST]), []);
}

#[test]
fn new_level_replaces_every_entity() {
    let mut apps = duel();
    let old = apps.each_mut().map(all::<Mirrored>);
    apps[SERVER].world_mut().resource_mut::<HostSession>().change_level(stage());
    run(&mut apps, 150);
    for (app, old) in apps.iter_mut().zip(old) {
        let new = all::<Mirrored>(app);
        assert!(new.len() == old.len() && new.iter().all(|it| !old.contains(it)), "{new:?}");
    }
}

#[test]
fn entity_that_the_game_despawns_comes_back() {
    let mut apps = duel();
    let old = character(&mut apps, FIRST)[FIRST];
    apps[FIRST].world_mut().despawn(old);
    run(&mut apps, 1);
    let new = character(&mut apps, FIRST)[FIRST];
    assert_eq!(get::<Part<Vitals>>(&apps[FIRST], new).health, FULL_HEALTH);
}

#[test]
fn player_who_hosts_has_each_entity_and_event_once_and_is_joined_over_udp() {
    let (mut host, door) = host();
    let listener = UdpListener::bind(([127, 0, 0, 1], 0).into(), Access::Open).unwrap();
    let token = Token::open(&Identity::new(2, "visitor"), listener.address().unwrap()).unwrap();
    host.listen(listener);
    let visitor = GuestSession::new(UdpConnector::new(token).unwrap(), Role::Player);
    let mut apps = [app(host), app(visitor)];
    apps[0].insert_resource(guest(&door, 1));
    run(&mut apps, 200);
    apps[0].world_mut().resource_mut::<GameInput<TorchButton>>().down = true;
    run(&mut apps, 50);

    for app in &mut apps {
        assert_eq!((all::<Part<Vitals>>(app).len(), all::<Viewpoint>(app).len()), (2, 1));
        assert_eq!(logged::<Happened<Clicked>>(app).len(), 1);
    }
}
