//! Settings by name.

use fairshot::deathmatch::Deathmatch;
use fairshot::world::Settings;

use crate::numbers::{self, number, refusal};
use crate::{Error, Fault, Result, Value};

pub(super) fn set(settings: &mut Settings, name: &str, value: Value) -> Result {
    match (name, value) {
        ("tick_rate", _) => settings.tick_rate = whole(name, value)?,
        ("snapshot_rate", _) => settings.snapshot_rate = whole(name, value)?,
        ("max_projectiles", _) => settings.max_projectiles = whole(name, value)?,
        ("body_sleep", _) => settings.body_sleep = flag(name, value)?,
        ("wind", Value::Vector(parts)) => settings.air.wind = numbers::vector(name, parts)?,
        ("wind", _) => return Err(refusal(name, value, "a vector")),
        _ => {
            let setting = real_setting(settings, name).ok_or_else(|| unknown(name))?;
            *setting = number(name, value)?;
        }
    }
    Ok(())
}

fn real_setting<'a>(settings: &'a mut Settings, name: &str) -> Option<&'a mut f32> {
    let profile = settings.profiles.first_mut()?;
    Some(match name {
        "rewind_cap" => &mut settings.rewind_cap,
        "body_gravity" => &mut settings.body_gravity,
        "air_density" => &mut settings.air.density,
        "profile.radius" => &mut profile.radius,
        "profile.height" => &mut profile.height,
        "profile.crouch_height" => &mut profile.crouch_height,
        "profile.crouch_time" => &mut profile.crouch_time,
        "profile.mass" => &mut profile.mass,
        "profile.walk_speed" => &mut profile.walk_speed,
        "profile.sprint_speed" => &mut profile.sprint_speed,
        "profile.crouch_speed" => &mut profile.crouch_speed,
        "profile.acceleration" => &mut profile.acceleration,
        "profile.air_acceleration" => &mut profile.air_acceleration,
        "profile.gravity" => &mut profile.gravity,
        "profile.jump_height" => &mut profile.jump_height,
        "profile.step_height" => &mut profile.step_height,
        "profile.max_slope" => &mut profile.max_slope,
        _ => return None,
    })
}

pub(super) fn set_option(deathmatch: &mut Deathmatch, name: &str, value: Value) -> Result {
    match name {
        "teams" => deathmatch.teams = whole(name, value)?,
        "friendly_fire" => deathmatch.friendly_fire = flag(name, value)?,
        "home_spawns" => deathmatch.home_spawns = flag(name, value)?,
        "respawn_time" => deathmatch.respawn_time = number(name, value)?,
        _ => return Err(unknown(&format!("deathmatch.{name}"))),
    }
    Ok(())
}

fn unknown(name: &str) -> Error {
    Fault::Unknown.because(format!("there is no setting {name:?}"))
}

fn whole<T: TryFrom<i32>>(name: &str, value: Value) -> Result<T> {
    let number = value.to::<i32>().and_then(|number| number.try_into().ok());
    number.ok_or_else(|| refusal(name, value, "a small whole number"))
}

fn flag(name: &str, value: Value) -> Result<bool> {
    value.to().ok_or_else(|| refusal(name, value, "a flag"))
}
