use std::sync::{Arc, Mutex};

use fairshot::schema::Audience;
use fairshot_script::{
    Base, Fault, FieldSpec, FieldType, Game, Home, Hook, Query, Result, Steering, Turn, Value,
};

use crate::rig::{Rig, deathmatch, id, on};

const NOT_FINITE: [f64; 4] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300];

#[track_caller]
fn refused<T>(result: Result<T>, fault: Fault) {
    assert_eq!(result.err().map(|error| error.fault), Some(fault));
}

fn hash_after_a_second(game: &Game) -> u64 {
    let mut rig = Rig::new(game, 1);
    rig.idle(128);
    rig.server.view().hash()
}

#[test]
fn hook_that_makes_only_bad_calls_changes_nothing() {
    let mut game = deathmatch();
    on(&mut game, &[Hook::EndTick], |_, turn| {
        let it = id(turn.read(|view| view.get(1, "Player.viewpoint"))?);
        for bad in NOT_FINITE {
            let (vector, zero) = ([0.0, bad, 0.0], [0.0; 3]);
            for result in [
                turn.set(it, "Vitals.health", Value::Real(bad)),
                turn.set(it, "Character.velocity", Value::Vector(vector)),
                turn.set(it, "Transform.position", Value::Vector(vector)),
                turn.set(it, "Transform.rotation", Value::Rotation([bad; 4])),
                turn.set(it, "Controls.aim", Value::Aim([1.0, bad])),
                turn.start_timer(it, "Vitals.respawn_at", bad),
                turn.teleport(it, vector, 0.0),
                turn.respawn(it, zero, bad),
                turn.fire(it, "rifle", zero, [bad, 0.0]),
                turn.blast(it, "rocket", vector),
                turn.damage(it, bad, 0, 0),
                turn.impulse(it, vector, zero),
                turn.read(|it| {
                    it.cast(&Query { from: zero, delta: vector, radius: 0.0, ignore: 0 })
                })
                .map(drop),
            ] {
                refused(result, Fault::Argument);
            }
        }
        refused(turn.set(it, "Vitals.health", Value::Flag(true)), Fault::Argument);
        refused(turn.set(it, "Vitals.helth", Value::Real(1.0)), Fault::Unknown);
        refused(turn.set(it, "Character.knocked_down", Value::Integer(9)), Fault::Unknown);
        refused(turn.set(it, "Header.id", Value::Integer(9)), Fault::Unknown);
        refused(turn.despawn(it + 1), Fault::Unknown);
        refused(turn.despawn(0), Fault::Unknown);
        refused(turn.spawn("dragon", 0), Fault::Unknown);
        refused(turn.place("character", 0, [0.0; 3], [0.0; 4]), Fault::Unknown);
        refused(turn.arm(it, &["rifle", "spoon"]), Fault::Unknown);
        refused(turn.emit(it, "Killed", &[("by", Value::Integer(500))]), Fault::Argument);
        refused(turn.move_and_slide([1.0; 3]), Fault::Order);
        refused(turn.reveal(it, false), Fault::Order);
        refused(turn.command(), Fault::Order);
        Ok(())
    });
    assert_eq!(hash_after_a_second(&game), hash_after_a_second(&deathmatch()));
}

#[test]
fn turn_is_stale_after_its_hook_and_on_another_thread() {
    let (mut game, kept) = (deathmatch(), Arc::new(Mutex::new(Turn(0))));
    let last = kept.clone();
    on(&mut game, &[Hook::EndTick], move |_, turn| {
        refused(std::mem::replace(&mut *last.lock().unwrap(), turn).is_server(), Fault::Stale);
        refused(std::thread::spawn(move || turn.is_server()).join().unwrap(), Fault::Stale);
        turn.is_server().map(drop)
    });
    Rig::new(&game, 1).idle(8);
    let kept = *kept.lock().unwrap();
    assert_ne!(kept, Turn(0));
    refused(kept.spawn("character", 0), Fault::Stale);
}

#[test]
fn bad_calls_between_frames_change_nothing() {
    let mut rig = Rig::new(&deathmatch(), 1);
    rig.idle(64);
    let (server, client) = (&mut rig.server, &mut rig.clients[0]);
    for bad in NOT_FINITE {
        refused(server.update(bad), Fault::Argument);
        refused(client.update(bad, &Steering::default()), Fault::Argument);
        refused(
            client.update(9.0, &Steering { right: bad, ..Default::default() }),
            Fault::Argument,
        );
        refused(client.set_input("Controls.forward", Value::Real(bad)), Fault::Argument);
        refused(client.fire([bad, 0.0]), Fault::Argument);
    }
    refused(server.update(0.1), Fault::Order);
    refused(server.verify(10), Fault::Order);
    refused(server.join(), Fault::Order);
    refused(server.leave(2), Fault::Unknown);
    refused(server.handle_packet(9.0, 1, &[]), Fault::Network);
    refused(client.handle_packet(9.0, &[]), Fault::Network);
    refused(client.send("Buy", &[], None), Fault::Unknown);
    rig.idle(64);
    assert_eq!(rig.server.view().hash(), hash_after_a_second(&deathmatch()));
}

#[test]
fn bad_declarations_leave_the_game_as_it_was() {
    let (mut game, real) = (deathmatch(), FieldSpec::new(FieldType::Real));
    game.add_field(Home::Input, "Lean.angle", &real).unwrap();
    let before = game.rules().unwrap().fingerprint();
    for spec in [
        FieldSpec { step: Some(0.0), ..real },
        FieldSpec { step: Some(f64::NAN), ..real },
        FieldSpec { range: Some([1.0, 0.0]), ..real },
        FieldSpec { range: Some([0.0, f64::NAN]), ..real },
        FieldSpec { range: Some([0.0, 1.0]), ..FieldSpec::new(FieldType::Timer) },
        FieldSpec { step: Some(1.0), ..FieldSpec::new(FieldType::Integer) },
        FieldSpec { interpolate: true, ..FieldSpec::new(FieldType::Flag) },
    ] {
        refused(game.add_field(Home::Input, "Lean.speed", &spec), Fault::Argument);
    }
    refused(game.add_field(Home::Input, "speed", &real), Fault::Argument);
    refused(game.add_field(Home::Input, "Lean.angle", &real), Fault::Order);
    refused(game.add_field(Home::Kind("projectile"), "Spin.rate", &real), Fault::Unknown);
    refused(game.add_field(Home::Message, "Buy.price", &real), Fault::Order);
    refused(game.add_kind("character", Base::Plain, None), Fault::Order);
    refused(game.add_event("", Audience::All), Fault::Argument);
    refused(game.add_deathmatch(), Fault::Order);
    refused(game.set("profile.mass", Value::Real(f64::NAN)), Fault::Argument);
    refused(game.set("tick_rate", Value::Integer(-1)), Fault::Argument);
    refused(game.set("tickrate", Value::Integer(60)), Fault::Unknown);
    refused(game.set_loadout(&["spoon"]), Fault::Unknown);
    assert_eq!(game.rules().unwrap().fingerprint(), before);
}

#[test]
fn number_out_of_range_is_clamped_and_reported() {
    let mut game = deathmatch();
    let spec = FieldSpec { range: Some([0.0, 9.0]), ..FieldSpec::new(FieldType::Integer) };
    game.add_field(Home::Kind("player"), "Purse.coins", &spec).unwrap();
    on(&mut game, &[Hook::Joined], |_, turn| turn.set(1, "Purse.coins", Value::Integer(1 << 40)));
    let mut rig = Rig::new(&game, 1);
    rig.idle(4);
    assert_eq!(rig.server.view().get(1, "Purse.coins"), Ok(Value::Integer(9)));
    assert_eq!(rig.events("Overflow").len(), 1);
}
