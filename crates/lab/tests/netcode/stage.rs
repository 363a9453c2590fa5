//! A scripted match. Player 0 is the shooter, and player 1 the target.

use std::sync::Arc;

use fairshot::bodies::{Collider, Model, VehicleSpec};
use fairshot::client::{Client, ClientSettings, Correction, Notice};
use fairshot::combat::{Cause, Damage, Impact};
use fairshot::cover::Cover;
use fairshot::deathmatch::{Deathmatch, Vitals};
use fairshot::geometry::Layers;
use fairshot::level::{Level, LevelBuilder};
use fairshot::math::{Aim, Angle, Position, Quat, Vec3, max};
use fairshot::schema::Fields;
use fairshot::server::ServerSettings;
use fairshot::weapons::WeaponTable;
use fairshot::world::{
    Controls, EntityId, Event, Hooks, KindSpec, Message, PlayerId, Pose, Rules, RulesBuilder,
    Settings, Tick, World,
};
use fairshot_lab::{Happening, Link, Session};

/// A command that kills its sender, or else teleports them.
#[derive(Default, Fields)]
pub struct Trick {
    pub die: bool,
    pub jump: Vec3,
}

struct Tricks;

impl Hooks for Tricks {
    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let (Some(trick), Some(body)) = (command.get::<Trick>(), world.viewpoint(player)) else {
            return;
        };
        let id = body.id();
        if trick.die {
            world.damage(&Damage::new(id, 1000.0, Cause::Game(0)));
        } else {
            world.teleport(id, world.pose(id).unwrap().position + trick.jump, Angle::ZERO);
        }
    }
}

/// Something solid that a match starts with.
pub enum Prop {
    Body(Model),
    Vehicle(VehicleSpec),
    /// Of 1 × 1 × 0.4 m and this much health. It rests on the prop before it, if it is off the floor.
    Cover(f32),
}

type Placing = Box<dyn Fn(&mut World<'_>, Option<EntityId>) -> Option<EntityId> + Send + Sync>;

struct Props(Vec<Placing>);

impl Props {
    fn install(props: Vec<(Prop, [f64; 3])>, rules: &mut RulesBuilder) {
        let (body, vehicle) =
            (rules.kind(KindSpec::body("crate")), rules.kind(KindSpec::vehicle("vehicle")));
        let cover = Cover::install(rules);
        let placings = props.into_iter().map(|(prop, at)| -> Placing {
            let pose = Pose { position: at.into(), rotation: Quat::IDENTITY };
            let (kind, model) = match prop {
                Prop::Body(model) => (body, rules.model(model)),
                Prop::Vehicle(spec) => (vehicle, rules.model(spec)),
                Prop::Cover(health) => {
                    let model = rules.model(Model::cuboid(Vec3::new(0.5, 0.5, 0.2), 60.0).unwrap());
                    return Box::new(move |world, last| {
                        cover.place(world, model, pose, health, last.filter(|_| at[1] > 1.0))
                    });
                }
            };
            Box::new(move |world, _| world.place(kind, model, pose.position, pose.rotation))
        });
        let props = Self(placings.collect());
        rules.hooks(props);
    }
}

impl Hooks for Props {
    fn started(&self, world: &mut World<'_>) {
        self.0.iter().fold(None, |last, place| place(world, last));
    }
}

pub fn a_crate() -> Prop {
    Prop::Body(Model::cuboid(Vec3::splat(0.5), 20.0).unwrap())
}

pub struct Plan {
    pub props: Vec<(Prop, [f64; 3])>,
    pub level: LevelBuilder,
    pub settings: Settings,
    pub game: Deathmatch,
    pub server: ServerSettings,
    pub client: ClientSettings,
    pub link: Link,
    pub seed: u64,
}

impl Plan {
    /// A wide floor at height 0, with a player at each of `starts`, on a lossless 200 ms link.
    pub fn floor_with(starts: &[[f64; 3]]) -> Self {
        let mut level = Level::builder();
        level.cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(5000.0, 1.0, 5000.0));
        for &start in starts {
            level.spawn(start.into(), Angle::ZERO);
        }
        let (settings, game, server, client) = Default::default();
        Self {
            props: Vec::new(),
            level,
            settings,
            game,
            server,
            client,
            link: Link::with_rtt_ms(200.0),
            seed: 1,
        }
    }

    /// The target starts `distance` ahead of the shooter, along −Z.
    pub fn duel(distance: f64) -> Self {
        Self::floor_with(&[[0.0; 3], [0.0, 0.0, -distance]])
    }

    /// Everyone carries the weapons of this table.
    pub fn armed(mut self, table: &str) -> Self {
        self.settings.weapons = WeaponTable::parse(table, "test").unwrap();
        self
    }

    pub fn with(mut self, prop: Prop, at: [f64; 3]) -> Self {
        self.props.push((prop, at));
        self
    }

    pub fn start(self) -> Stage {
        self.start_with(|_| {})
    }

    /// Connects a client for each spawn, and lets their clocks settle.
    pub fn start_with(mut self, extend: impl FnOnce(&mut RulesBuilder)) -> Stage {
        let level = Arc::new(self.level.build().unwrap());
        let mut rules = Rules::builder(self.settings);
        self.game.install(&mut rules);
        rules.command::<Trick>().hooks(Tricks);
        Props::install(self.props, &mut rules);
        extend(&mut rules);
        let mut session =
            Session::new(level.clone(), &rules.build().unwrap(), self.server, self.seed);
        for _ in level.spawns() {
            session.join(self.link, self.client.clone()).unwrap();
        }
        let mut stage = Stage { session, events: Vec::new() };
        stage.run(2.0);
        stage.forget();
        stage
    }
}

pub struct Stage {
    pub session: Session,
    /// The server's.
    pub events: Vec<Event>,
}

pub fn walk(direction: Vec3) -> Controls {
    let mut controls = Controls::default();
    (controls.forward, controls.aim) = (1.0, Aim::along(direction));
    controls
}

impl Stage {
    pub fn advance(&mut self) -> Happening {
        let happening = self.session.advance();
        if happening == Happening::Tick {
            self.events.extend(self.session.server.events());
        }
        happening
    }

    pub fn seconds(&self) -> f64 {
        self.session.now().as_secs_f64()
    }

    /// Runs until a client has drawn its next frame.
    pub fn frame(&mut self, index: usize) -> &mut Client {
        while self.advance() != Happening::Frame(index) {}
        &mut self.session.participants[index].client
    }

    /// Runs for a time, and calls `watch` after each frame of one client.
    pub fn watch(&mut self, index: usize, seconds: f64, mut watch: impl FnMut(&mut Self)) {
        let end = self.seconds() + seconds;
        while self.seconds() < end {
            self.frame(index);
            watch(self);
        }
    }

    /// Runs for a time, ending on a frame of the shooter's.
    pub fn run(&mut self, seconds: f64) {
        self.watch(0, seconds, |_| {});
    }

    pub fn forget(&mut self) {
        self.events.clear();
        self.session.participants.iter_mut().for_each(|participant| participant.notices.clear());
    }

    pub fn steer(&mut self, index: usize, controls: Controls) {
        self.session.participants[index].controls = controls;
    }

    pub fn client(&mut self, index: usize) -> &mut Client {
        &mut self.session.participants[index].client
    }

    pub fn body(&self, index: usize) -> EntityId {
        self.session.server.state().viewpoint(self.session.participants[index].player).unwrap().id()
    }

    /// The prop that is nearest to a place on the server.
    pub fn prop_at(&self, at: [f64; 3]) -> EntityId {
        let distance = |id: &EntityId| (self.real_place(*id) - Position::from(at)).length();
        let props = self.session.server.state().with::<Collider>().map(|prop| prop.id());
        props.min_by(|one, other| distance(one).total_cmp(&distance(other))).unwrap()
    }

    pub fn real_place(&self, id: EntityId) -> Position {
        self.session.server.state().pose(id).unwrap().position
    }

    pub fn drawn_place(&self, viewer: usize, id: EntityId) -> Position {
        self.session.participants[viewer].client.view().pose(id).unwrap().position
    }

    /// How deep a player's own drawn capsule is in a drawn prop or a wall.
    pub fn drawn_penetration(&self, index: usize) -> f32 {
        let (view, level) = (self.session.participants[index].client.view(), self.session.level());
        let capsule = view.entity(self.body(index)).unwrap().capsule().unwrap();
        let centre = self.drawn_feet(index, index) + Vec3::Y * (0.5 * capsule.height());
        max(
            view.penetration(level, capsule, centre, Layers::MOVEMENT),
            level.penetration(capsule, centre, Layers::MOVEMENT),
        )
    }

    pub fn real_feet(&self, index: usize) -> Position {
        self.real_place(self.body(index))
    }

    pub fn drawn_feet(&self, viewer: usize, index: usize) -> Position {
        self.drawn_place(viewer, self.body(index))
    }

    /// The centre of a player's head, as the shooter draws it.
    pub fn drawn_head(&self, index: usize) -> Position {
        self.session.participants[0].client.view().eye(self.body(index)).unwrap()
    }

    pub fn aim_at(&self, point: Position) -> Aim {
        Aim::along(point - self.drawn_head(0))
    }

    pub fn fire_at(&mut self, point: Position) -> Tick {
        let aim = self.aim_at(point);
        self.client(0).fire(aim).expect("the weapon is ready")
    }

    pub fn health(&self, index: usize) -> f32 {
        self.session.server.state().get::<Vitals>(self.body(index)).unwrap().health
    }

    pub fn server_events<T: Fields>(&self) -> Vec<T> {
        self.events.iter().filter_map(Event::get).collect()
    }

    /// The server's last word on a shot.
    pub fn verdict(&self, shot: Tick) -> Impact {
        let impacts = self.events.iter().filter(|event| event.cause_tick() == shot);
        let verdicts: Vec<Impact> =
            impacts.filter_map(Event::get::<Impact>).filter(|it| it.ends).collect();
        assert_eq!(verdicts.len(), 1, "shot {shot} needs exactly one verdict");
        verdicts[0]
    }

    pub fn notices(&self, index: usize) -> &[Notice] {
        &self.session.participants[index].notices
    }

    /// How a client was told of the events of one type, in order.
    pub fn told<T: Fields>(&self, index: usize) -> Vec<&'static str> {
        let told = self.notices(index).iter().filter_map(|notice| match notice {
            Notice::Predicted(event) => Some(("predicted", event)),
            Notice::Confirmed(event) => Some(("confirmed", event)),
            Notice::Withdrawn(event) => Some(("withdrawn", event)),
            Notice::Reported(event) => Some(("reported", event)),
            _ => None,
        });
        told.filter(|(_, event)| event.get::<T>().is_some()).map(|(how, _)| how).collect()
    }

    pub fn sighted(&self, shot: Tick) -> Option<EntityId> {
        self.notices(0).iter().find_map(|notice| match notice {
            Notice::Sighted(sighting) if sighting.shot == shot => Some(sighting.target),
            _ => None,
        })
    }

    pub fn corrections(&self, index: usize) -> Vec<Correction> {
        let corrections = self.notices(index).iter().filter_map(|notice| match notice {
            Notice::Reconciled(correction) => Some(*correction),
            _ => None,
        });
        corrections.collect()
    }

    /// Asserts that a client has had snapshots, and that none of them made it replay.
    pub fn assert_never_rolled_back(&self, index: usize) {
        let corrections = self.corrections(index);
        assert!(corrections.len() > 10);
        assert_eq!(corrections.iter().find(|it| it.replayed > 0), None);
    }
}
