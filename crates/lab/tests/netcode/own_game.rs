//! A game adds its own input, kind and event, with no change to the library.

use fairshot::math::{Position, Vec3};
use fairshot::schema::{Audience, Fields};
use fairshot::world::{EntityId, Hooks, Kind, KindSpec, State, Transform, World};

use crate::stage::{Plan, Stage, walk};

#[derive(Fields)]
struct Buttons {
    release: bool,
}

#[derive(Fields)]
struct Pouch {
    was_pressed: bool,
}

#[derive(Debug, PartialEq, Fields)]
struct Balloon {
    #[field(range = 0.0..=100.0, interpolate)]
    size: f32,
    #[field(audience = Team)]
    for_team: u8,
    #[field(audience = Owner)]
    for_owner: u8,
    #[field(audience = Server)]
    for_server: u8,
}

#[derive(Fields)]
struct Released {
    balloon: Option<EntityId>,
}

struct Balloons(Kind);

impl Hooks for Balloons {
    fn after_movement(&self, world: &mut World<'_>) {
        world.for_each(self.0, |world, id| {
            world.update(id, |it: &mut Transform| it.position = it.position + Vec3::Y * 0.03125);
            world.update(id, |it: &mut Balloon| it.size += 0.015625);
        });
        world.for_each(Kind::PLAYER, |world, seat| {
            let player = world.entity(seat).unwrap().owner().unwrap();
            let Some(Buttons { release }) = world.input(player) else { return };
            let was_pressed = world.get::<Pouch>(seat).unwrap().was_pressed;
            world.set(seat, &Pouch { was_pressed: release });
            let body = world.viewpoint(player).unwrap().id();
            if release
                && !was_pressed
                && let Some(id) = world.spawn(self.0, Some(body))
            {
                world.set(id, &Transform::at(world.eye(body).unwrap()));
                let for_server = if world.is_server() { 3 } else { 0 };
                world.set(id, &Balloon { size: 0.0, for_team: 1, for_owner: 2, for_server });
                world.emit(body, &Released { balloon: Some(id) });
            }
        });
    }
}

fn start(plan: Plan) -> Stage {
    plan.start_with(|rules| {
        let balloon = rules.kind(KindSpec::new("balloon").with::<Transform>().with::<Balloon>());
        rules.input::<Buttons>().extend::<Pouch>(Kind::PLAYER).event::<Released>(Audience::All);
        rules.hooks(Balloons(balloon));
    })
}

fn press(stage: &mut Stage, index: usize) {
    for release in [true, false] {
        assert!(stage.client(index).set_input(&Buttons { release }));
        stage.frame(index);
    }
}

fn balloons(state: &State) -> Vec<EntityId> {
    state.with::<Balloon>().map(|balloon| balloon.id()).collect()
}

#[test]
fn entity_spawned_by_a_button_is_predicted_and_replicated() {
    let mut stage = start(Plan::duel(5.0));
    stage.steer(0, walk(Vec3::X));
    stage.run(0.5);
    stage.forget();
    press(&mut stage, 0);
    stage.run(0.04);
    let predicted = balloons(stage.client(0).view());
    assert_eq!(predicted.len(), 1);
    assert_eq!(balloons(stage.session.server.state()), []);

    stage.watch(0, 1.0, |stage| assert_eq!(balloons(stage.client(0).view()), predicted));
    assert_eq!(balloons(stage.session.server.state()), predicted);
    stage.assert_never_rolled_back(0);
    assert_eq!(stage.told::<Released>(0), ["predicted", "confirmed"]);
    assert_eq!(stage.told::<Released>(1), ["reported"]);

    // The observer draws it between snapshots, so it grows and rises on every frame.
    let mut last = (0.0, Position::ORIGIN);
    stage.watch(1, 0.3, |stage| {
        let view = stage.client(1).view();
        let now = (
            view.get::<Balloon>(predicted[0]).unwrap().size,
            view.pose(predicted[0]).unwrap().position,
        );
        assert!(now.0 > last.0 && (now.1 - last.1).y > 0.0);
        last = now;
    });
}

#[test]
fn each_client_is_sent_only_the_fields_of_its_audience() {
    let mut plan = Plan::floor_with(&[[0.0; 3], [3.0, 0.0, 0.0], [6.0, 0.0, 0.0]]);
    plan.game.teams = 2;
    let mut stage = start(plan);
    press(&mut stage, 0);
    stage.run(1.0);
    let secrets = |state: &State| {
        let balloon: Balloon = state.get(balloons(state)[0]).unwrap();
        [balloon.for_team, balloon.for_owner, balloon.for_server]
    };
    assert_eq!(secrets(stage.session.server.state()), [1, 2, 3]);
    assert_eq!(
        [0, 1, 2].map(|index| secrets(stage.client(index).view())),
        [[1, 2, 0], [0, 0, 0], [1, 0, 0]]
    );
}

#[test]
fn leaving_removes_what_a_player_owned_and_frees_the_seat() {
    let mut stage = start(Plan::duel(5.0));
    press(&mut stage, 1);
    stage.run(1.0);
    assert_eq!(balloons(stage.client(0).view()).len(), 1);
    let leaver = stage.session.participants.pop().unwrap().player;
    stage.session.server.leave(leaver);
    let joiner = stage.session.join(Default::default(), Default::default()).unwrap().player;
    stage.run(1.0);
    assert_eq!(joiner, leaver);
    assert_eq!(balloons(stage.client(0).view()), []);
    assert!(stage.client(1).view().viewpoint(joiner).is_some());
}
