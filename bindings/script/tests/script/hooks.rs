use fairshot::combat::Zone;
use fairshot::math::{Aim, Vec3};
use fairshot_script::{Fault, FieldSpec, FieldType, Home, Hook, Query, Value, numbers};

use crate::rig::{Rig, deathmatch, id, on};

/// From the first spawn towards the second.
fn east() -> [f64; 2] {
    numbers::radians(Aim::along(Vec3::X))
}

#[test]
fn every_type_of_field_reads_back_what_was_written() {
    let cases = [
        (FieldType::Flag, Value::Flag(true)),
        (FieldType::Integer, Value::Integer(-7)),
        (FieldType::Real, Value::Real(-2.5)),
        (FieldType::Vector, Value::Vector([1.0, -0.5, 3.0])),
        (FieldType::Position, Value::Vector([16_000.000_244_140_625, -0.5, 3.0])),
        (FieldType::Rotation, Value::Rotation([0.0, 1.0, 0.0, 0.0])),
        (FieldType::Angle, Value::Real(std::f32::consts::FRAC_PI_2.into())),
        (FieldType::Aim, Value::Aim([std::f32::consts::FRAC_PI_2.into(), 0.0])),
        (FieldType::Entity, Value::Integer(u32::MAX.into())),
        (FieldType::Player, Value::Integer(128)),
    ];
    let (mut game, name) = (deathmatch(), |holds| format!("Sample.{holds:?}"));
    for (holds, value) in cases {
        game.add_field(Home::Kind("player"), &name(holds), &FieldSpec::new(holds)).unwrap();
        on(&mut game, &[Hook::Joined], move |_, turn| turn.set(1, &name(holds), value));
    }
    let mut rig = Rig::new(&game, 1);
    rig.idle(128);
    for (holds, value) in cases {
        assert_eq!(rig.clients[0].view().get(1, &name(holds)), Ok(value));
    }
}

#[test]
fn hit_and_damage_hooks_change_what_a_shot_does() {
    let mut game = deathmatch();
    on(&mut game, &[Hook::Hit, Hook::BeforeDamage], |hook, turn| match hook {
        Hook::Hit => turn.set_argument("damage", Value::Integer(30)),
        _ => {
            assert_eq!(turn.argument("amount")?, Value::Real(30.0));
            assert_eq!(turn.argument("cause")?, Value::Integer(0));
            turn.set_argument("amount", Value::Real(7.5))
        }
    });
    let mut rig = Rig::new(&game, 2);
    rig.idle(128);
    rig.clients[0].fire(east()).unwrap().unwrap();
    rig.idle(64);
    assert_eq!(rig.server.view().get(rig.character(2), "Vitals.health"), Ok(Value::Real(92.5)));
}

#[test]
fn aimed_command_casts_in_what_its_player_saw() {
    let mut game = deathmatch();
    game.add_command("Jab").unwrap();
    game.add_field(Home::Message, "Jab.force", &FieldSpec::new(FieldType::Real)).unwrap();
    on(&mut game, &[Hook::Command], |_, turn| {
        let (Value::Vector(from), Value::Real(force)) =
            (turn.argument("eye")?, turn.argument("force")?)
        else {
            panic!("{} has the wrong arguments", turn.command()?)
        };
        let player = id(turn.argument("player")?);
        let ignore = id(turn.read(|view| view.get(player, "Player.viewpoint"))?);
        let query = Query { from, delta: [10.0, 0.0, 0.0], radius: 0.0, ignore };
        let contact = turn.cast_as_seen(&query)?.unwrap();
        assert_eq!(contact.zone, Some(Zone::Head));
        turn.damage(contact.target, force, ignore, 0)
    });
    let mut rig = Rig::new(&game, 2);
    rig.idle(128);
    rig.clients[0].send("Jab", &[("force", Value::Real(12.0))], Some(east())).unwrap().unwrap();
    rig.idle(64);
    assert_eq!(rig.server.view().get(rig.character(2), "Vitals.health"), Ok(Value::Real(88.0)));
}

#[test]
fn interest_hook_keeps_an_enemy_from_a_client() {
    let mut game = deathmatch();
    on(&mut game, &[Hook::Interest], |_, turn| {
        let second = id(turn.read(|view| view.get(2, "Player.viewpoint"))?);
        turn.reveal(second, id(turn.argument("player")?) == 2)
    });
    let mut rig = Rig::new(&game, 2);
    rig.idle(128);
    let drawn = |seat: usize| rig.clients[seat].view().entities(Some("character")).unwrap().len();
    assert_eq!([drawn(0), drawn(1)], [1, 2]);
}

#[test]
fn damage_that_deals_damage_is_cut_short() {
    let mut game = deathmatch();
    on(&mut game, &[Hook::Joined, Hook::Damaged], |_, turn| {
        let own = id(turn.read(|view| view.get(1, "Player.viewpoint"))?);
        turn.damage(own, 1.0, 0, 0)
            .or_else(|it| if it.fault == Fault::Order { Ok(()) } else { Err(it) })
    });
    let mut rig = Rig::new(&game, 1);
    rig.idle(4);
    assert_eq!(rig.server.view().get(rig.character(1), "Vitals.health"), Ok(Value::Real(84.0)));
}
