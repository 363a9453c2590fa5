use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use fairshot::bodies::Model;
use fairshot::math::{Aim, Vec3};
use fairshot::schema::Audience;
use fairshot_script::{
    Base, Client, Fault, FieldSpec, FieldType, Game, Home, Hook, Result, Server, Status, Steering,
    Turn, Value, numbers,
};

use crate::reference::{self, FRAME_RATE, FRAMES};
use crate::rig::{Rig, deathmatch, id, on};

fn dash(hook: Hook, turn: Turn) -> Result {
    if hook == Hook::Started {
        turn.place("crate", 0, [-4.0, 0.5, -6.0], [0.0, 0.0, 0.0, 1.0])?;
    } else if hook == Hook::BeforeMovement {
        for it in turn.read(|view| view.entities(Some("character")))? {
            let button = turn.input(turn.read(|view| view.owner(it))?, "DashButton.down")?;
            let cooldown = turn.read(|view| view.time_left(it, "Dash.cooldown"))?;
            if button == Some(Value::Flag(true)) && cooldown == 0.0 {
                turn.start_timer(it, "Dash.rush", 0.25)?;
                turn.start_timer(it, "Dash.cooldown", 2.0)?;
                turn.set(it, "Character.motor", Value::Integer(1))?;
                turn.emit(it, "Dashed", &[("speed", Value::Integer(24))])?;
            }
        }
    } else if let Value::Aim([yaw, _]) = turn.argument("aim")? {
        let way = numbers::parts(numbers::aim("aim", [yaw, 0.0])?.direction());
        let it = id(turn.argument("entity")?);
        if turn.read(|view| view.time_left(it, "Dash.rush"))? > 0.0 {
            turn.move_and_slide(way.map(|part| part * 24.0))?;
        } else {
            turn.move_and_slide(way.map(|part| part * 6.0))?;
            turn.release_motor()?;
        }
    }
    Ok(())
}

fn dash_game() -> Game {
    let (mut game, character) = (deathmatch(), Home::Kind("character"));
    game.add_kind("crate", Base::Body, None).unwrap();
    game.add_model(Model::cuboid(Vec3::splat(0.5), 20.0).unwrap());
    game.add_event("Dashed", Audience::All).unwrap();
    for (home, name, holds) in [
        (character, "Dash.rush", FieldType::Timer),
        (character, "Dash.cooldown", FieldType::Timer),
        (Home::Input, "DashButton.down", FieldType::Flag),
        (Home::Message, "Dashed.speed", FieldType::Real),
    ] {
        game.add_field(home, name, &FieldSpec::new(holds)).unwrap();
    }
    on(&mut game, &[Hook::Started, Hook::BeforeMovement, Hook::Motor], dash);
    game
}

fn run(client: &mut Client, frame: u32, now: f64) {
    let aim = [0.5 * f64::from(frame / FRAME_RATE), 0.0];
    client.set_input("DashButton.down", Value::Flag(frame >= FRAME_RATE)).unwrap();
    client.update(now, &Steering { forward: 1.0, aim, ..Steering::default() }).unwrap();
}

fn shoot(client: &mut Client, frame: u32, now: f64) {
    client.update(now, &Steering::default()).unwrap();
    let view = client.view();
    let eye = |player| view.eye(id(view.get(player, "Player.viewpoint")?));
    if let (0, Ok(target), Ok(own)) = (frame % (FRAME_RATE / 2), eye(1), eye(2)) {
        let way = numbers::vector("way", [0, 1, 2].map(|axis| target[axis] - own[axis])).unwrap();
        client.fire(numbers::radians(Aim::along(way))).unwrap();
    }
}

#[test]
fn scripted_match_ends_as_it_does_in_typed_rust() {
    let game = dash_game();
    let mut rig = Rig::new(&game, 2);
    let play = |clients: &mut [Client], frame, now| {
        run(&mut clients[0], frame, now);
        shoot(&mut clients[1], frame, now);
    };
    rig.run(FRAMES, play).unwrap();

    let typed = reference::play();
    assert_eq!(rig.server.view().hash(), typed.state().hash());
    assert_eq!(game.rules().unwrap().fingerprint(), typed.state().rules().fingerprint());
    let view = rig.server.view();
    assert!(matches!(view.get(2, "Score.frags"), Ok(Value::Integer(1..))), "nobody was shot");
    let (place, _) = view.pose(view.entities(Some("crate")).unwrap()[0]).unwrap();
    assert!((place[0] + 4.0).hypot(place[2] + 6.0) > 0.5, "the crate is still at {place:?}");
}

#[test]
fn lone_dash_verifies_and_is_never_corrected() {
    let mut rig = Rig::new(&dash_game(), 1);
    rig.server.verify(10).unwrap();
    rig.run(FRAMES, |clients, frame, now| run(&mut clients[0], frame, now)).unwrap();
    assert_eq!(rig.clients[0].corrections(), 0);
    let notices = std::iter::from_fn(|| rig.clients[0].poll_notice());
    let dashes: Vec<_> = notices.filter(|it| it.name == "Dashed").collect();
    let statuses: Vec<_> = dashes.iter().map(|it| it.status).collect();
    assert_eq!(statuses, [Status::Predicted, Status::Confirmed].repeat(4));
    assert_eq!(dashes[0].value("speed"), Some(Value::Real(24.0)));
}

#[test]
fn script_that_keeps_a_counter_fails_verification_by_name() {
    let (mut game, calls) = (deathmatch(), AtomicI64::new(0));
    game.add_field(Home::Kind("player"), "Tally.calls", &FieldSpec::new(FieldType::Integer))
        .unwrap();
    on(&mut game, &[Hook::EndTick], move |_, turn| {
        turn.set(1, "Tally.calls", Value::Integer(calls.fetch_add(1, Ordering::Relaxed)))
    });
    let mut rig = Rig::new(&game, 1);
    rig.server.verify(10).unwrap();
    let error = rig.run(10, |_, _, _| {}).unwrap_err();
    assert_eq!(error.fault, Fault::Mismatch);
    assert!(error.message.contains("Tally.calls"), "{error}");
}

#[test]
fn over_udp_a_client_of_the_same_game_is_seated_and_another_is_told_why_not() {
    let (game, level) = (dash_game(), reference::level());
    let mut server = Server::listen(&game, level.clone(), 4, "127.0.0.1:0", None).unwrap();
    let address = server.address().unwrap().to_string();
    let mut same = Client::connect_open(&game, level.clone(), &address, 1, "same").unwrap();
    let mut other = Client::connect_open(&deathmatch(), level, &address, 2, "other").unwrap();
    assert_eq!(server.join().unwrap_err().fault, Fault::Order);
    assert_eq!(same.poll_packet(0.0).unwrap_err().fault, Fault::Order);

    let (started, mut refusal) = (Instant::now(), None);
    while same.viewpoint() == 0 || refusal.is_none() {
        let now = started.elapsed().as_secs_f64();
        assert!(now < 30.0, "the handshakes never ended");
        server.update(now).unwrap();
        same.update(now, &Steering::default()).unwrap();
        other.update(now, &Steering::default()).unwrap();
        refusal = refusal.or_else(|| other.poll_notice());
        std::thread::sleep(Duration::from_millis(2));
    }
    let refusal = refusal.unwrap();
    assert!(refusal.name == "Ended" && refusal.text.contains("rules"), "{refusal:?}");
    let seated =
        std::iter::from_fn(|| server.poll_notice()).find(|it| it.name == "Seated").unwrap();
    assert_eq!((seated.source, seated.text.as_str()), (same.player(), "same"));
}
