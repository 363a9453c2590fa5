//! Another language's numbers as Fairshot's types. Each refusal names its argument.

use std::fmt::Debug;
use std::net::SocketAddr;
use std::time::Duration;

use fairshot::combat::{Cause, Response};
use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::weapons::{WeaponId, WeaponTable};
use fairshot::world::{EntityId, PlayerId};

use crate::{Error, Fault, Result, Value};

/// The longest time, in seconds. It is three centuries, so a clock may count from 1970.
const MAX_SECONDS: f64 = 1e10;

pub(crate) fn refusal(name: &str, value: impl Debug, wanted: &str) -> Error {
    Fault::Argument.because(format!("{name} is {value:?}; it must be {wanted}"))
}

fn narrow<const N: usize>(name: &str, numbers: [f64; N]) -> Result<[f32; N]> {
    let narrowed = Some(numbers.map(|number| number as f32));
    let finite = narrowed.filter(|all| all.iter().all(|number| number.is_finite()));
    finite.ok_or_else(|| refusal(name, numbers, "finite"))
}

/// A finite number.
pub fn real(name: &str, number: f64) -> Result<f32> {
    Some(number as f32).filter(|it| it.is_finite()).ok_or_else(|| refusal(name, number, "finite"))
}

/// A finite number above 0.
pub fn positive(name: &str, number: f64) -> Result<f32> {
    Some(real(name, number)?).filter(|it| *it > 0.0).ok_or_else(|| refusal(name, number, "above 0"))
}

/// A finite vector.
pub fn vector(name: &str, parts: [f64; 3]) -> Result<Vec3> {
    narrow(name, parts).map(Vec3::from)
}

/// A place, in metres.
pub fn position(name: &str, metres: [f64; 3]) -> Result<Position> {
    let wanted = || format!("within {} m of the origin", Position::REACH);
    Position::checked(metres).ok_or_else(|| refusal(name, metres, &wanted()))
}

/// A quaternion, as x, y, z and w. It need not have unit length, and all zeros is no rotation.
pub fn rotation(name: &str, parts: [f64; 4]) -> Result<Quat> {
    narrow(name, parts).map(Quat::from)
}

/// An angle, in radians.
pub fn angle(name: &str, radians: f64) -> Result<Angle> {
    real(name, radians).map(Angle::from_radians)
}

/// A yaw and a pitch, in radians.
pub fn aim(name: &str, radians: [f64; 2]) -> Result<Aim> {
    narrow(name, radians).map(|[yaw, pitch]| Aim::from_radians(yaw, pitch))
}

/// The parts of a vector.
pub fn parts(vector: Vec3) -> [f64; 3] {
    <[f32; 3]>::from(vector).map(f64::from)
}

/// The yaw and the pitch of an aim.
pub fn radians(aim: Aim) -> [f64; 2] {
    [aim.yaw, aim.pitch].map(|angle| angle.radians().into())
}

/// A field's value as a number, whether it is written as an integer or not.
pub(crate) fn number(name: &str, value: Value) -> Result<f32> {
    match value {
        Value::Real(number) => real(name, number),
        Value::Integer(number) => Ok(number as f32),
        _ => Err(refusal(name, value, "a number")),
    }
}

pub(crate) fn entity(bits: u32) -> Option<EntityId> {
    Value::Integer(bits.into()).to()?
}

pub(crate) fn bits(id: Option<EntityId>) -> u32 {
    id.map_or(0, EntityId::to_bits)
}

pub(crate) fn player(bits: u32) -> Result<PlayerId> {
    let player = bits.checked_sub(1).and_then(|seat| PlayerId::new(seat as usize));
    player.ok_or_else(|| Fault::Unknown.because(format!("{bits} is not a player")))
}

pub(crate) fn weapon(weapons: &WeaponTable, name: &str) -> Result<WeaponId> {
    weapons.find(name).ok_or_else(|| Fault::Unknown.because(format!("there is no weapon {name:?}")))
}

/// A weapon's place in its table.
pub fn weapon_number(weapon: WeaponId) -> u32 {
    Value::of(weapon).and_then(Value::to::<u8>).map_or(0, u32::from)
}

/// The cause of damage as a hook is given it.
pub fn cause_value(cause: Cause) -> Option<Value> {
    Some(Value::Integer(match cause {
        Cause::Shot(..) => 0,
        Cause::Blast(_) => 1,
        Cause::Hazard => 2,
        Cause::OutOfWorld => 3,
        Cause::Ram => 4,
        Cause::Game(_) => 5,
        _ => return None,
    }))
}

/// In the order of their numbers.
const RESPONSES: [Response; 3] = [Response::Stop, Response::Continue, Response::Ignore];

/// A response as a hook is given it: a number, or the vector of a deflection.
pub fn response_value(response: Response) -> Option<Value> {
    match response {
        Response::Deflect(direction) => Some(Value::Vector(parts(direction))),
        _ => Value::of(RESPONSES.iter().position(|known| *known == response)? as i32),
    }
}

pub(crate) fn response(value: Value) -> Result<Response> {
    if let Value::Vector(direction) = value {
        return vector("response", direction).map(Response::Deflect);
    }
    let numbered = value.to::<u8>().and_then(|number| RESPONSES.get(usize::from(number)));
    numbered.copied().ok_or_else(|| refusal("response", value, "0, 1, 2 or a vector"))
}

pub(crate) fn address(text: &str) -> Result<SocketAddr> {
    text.parse().map_err(|_| refusal("the address", text, "an IP address and a port"))
}

/// The latest time that a caller has given, so that theirs can be held to going forwards.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clock(pub Duration);

impl Clock {
    /// Checks a time. The caller keeps the result once nothing else can be refused.
    pub fn at(self, seconds: f64) -> Result<Self> {
        if !(0.0..=MAX_SECONDS).contains(&seconds) {
            return Err(refusal("the time", seconds, &format!("from 0 to {MAX_SECONDS} s")));
        }
        let now = Duration::from_secs_f64(seconds);
        let backwards = || format!("the time went back from {:?} to {now:?}", self.0);
        (now >= self.0).then_some(Self(now)).ok_or_else(|| Fault::Order.because(backwards()))
    }
}
