//! What a C program cannot test: panics, and numbers that Rust's enums decide.

use std::ffi::{CStr, c_void};
use std::sync::Arc;

use fairshot::client::Tier;
use fairshot::combat::{Cause, Reason, Response, Struck, Zone};
use fairshot::level::Level;
use fairshot::weapons::WeaponTable;
use fairshot::world::EntityId;
use fairshot_script::{Game, Hook, Server, Value, numbers};

use crate::api::game::FsHooks;
use crate::api::handles::{FS_MATCH, FsGame, FsServer, FsTurn};
use crate::api::numbers::{FsCause, FsReason, FsResponse, FsStruck, FsTier, FsZone};
use crate::api::result::{FsResult, fs_error_message};
use crate::boundary::callbacks::Callbacks;
use crate::boundary::{Owner, call};

fn message() -> String {
    // SAFETY: it is text until this thread's next error.
    unsafe { CStr::from_ptr(fs_error_message()) }.to_string_lossy().into_owned()
}

#[test]
fn object_that_a_panic_interrupted_can_only_be_destroyed() {
    let game = FsGame::create(Game::default());
    assert_eq!(call(|| game.with(|_| panic!("half done"))), FsResult::ErrorPanic);
    assert!(message().ends_with("half done"), "{}", message());
    assert_eq!(call(|| game.with(|_| Ok(()))), FsResult::ErrorPanic);
    assert_eq!(call(|| game.copy().map(drop)), FsResult::ErrorPanic);
    assert_eq!(call(|| game.destroy()), FsResult::Ok);
    assert_eq!(call(|| game.destroy()), FsResult::ErrorStale);
}

#[test]
fn panic_in_a_call_from_a_hook_breaks_the_server_that_ran_it() {
    // A failed assertion here ends the process, as nothing may unwind out of a hook.
    extern "C" fn started(turn: FsTurn, _: *mut c_void) {
        assert_eq!(call(|| turn.with(|_| panic!("half done"))), FsResult::ErrorPanic);
        assert_eq!(call(|| turn.with(|_| Ok(()))), FsResult::ErrorPanic);
    }
    // SAFETY: it is `Extensible`, so it may be all zeros.
    let hooks = FsHooks { started: Some(started), ..unsafe { std::mem::zeroed() } };
    let mut game = Game::default();
    game.add_script(&[Hook::Started], Arc::new(Callbacks(hooks)));
    let server = FsServer::create(Server::new(&game, Arc::new(Level::arena()), 1).unwrap());

    let play = |it: &mut Server| Ok(it.update(0.0).and(it.update(0.1)).map(drop)?);
    assert_eq!(call(|| server.with(play)), FsResult::ErrorPanic);
    assert_eq!(call(|| server.with(|_| Ok(()))), FsResult::ErrorPanic);
    assert_eq!(call(|| server.destroy()), FsResult::Ok);
}

#[test]
fn numbers_in_the_header_are_those_that_values_hold() {
    macro_rules! same {
        ($own:ident, $rust:ident, $value:expr, $($variant:ident $(($($part:expr),*))?),*) => {$(
            let number = Value::Integer($own::$variant as i64);
            let value = $value($rust::$variant $(($($part),*))?);
            assert_eq!(value, Some(number), stringify!($own::$variant));
        )*};
    }
    let weapon = WeaponTable::presets().find("rifle").unwrap();
    let cast = |number: i64| Some(Value::Integer(number));
    same! { FsZone, Zone, Value::of, Torso, Head, Limb }
    same! { FsZone, Zone, |zone| cast(zone as i64), Torso, Head, Limb }
    same! { FsStruck, Struck, Value::of, Nothing, Level, Hitbox, Prop }
    same! { FsReason, Reason, Value::of, Dead, WeaponNotHeld, FireRate, Ammunition, Muzzle }
    same! { FsReason, Reason, Value::of, Direction, NamedTime, TooManyProjectiles, Prop }
    same! { FsTier, Tier, |tier| cast(tier as i64), None, Small, Medium, Hard, Warp }
    same! { FsCause, Cause, numbers::cause_value, Shot(weapon, Zone::Head), Blast(weapon) }
    same! { FsCause, Cause, numbers::cause_value, Hazard, OutOfWorld, Ram, Game(9) }
    same! { FsResponse, Response, numbers::response_value, Stop, Continue, Ignore }
    assert_eq!(FS_MATCH, EntityId::MATCH.to_bits());
}
