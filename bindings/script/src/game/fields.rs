//! A game's own fields, and the parts that they are gathered into.

use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::named::Part;
use fairshot::schema::{Audience, Field};
use fairshot::world::{EntityId, Kind, PlayerId, RulesBuilder, Timer};

use crate::numbers::{self, refusal};
use crate::{Fault, Result};

/// The longest name of a kind, part or field, in bytes.
const MAX_NAME: usize = 64;

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    /// True or false.
    Flag,
    /// A signed 32-bit integer.
    Integer,
    /// A number on a grid.
    Real,
    /// Three of those.
    Vector,
    /// A place in the world. Its value is a vector, in metres.
    Position,
    /// A quaternion.
    Rotation,
    /// Its value is a real, in radians.
    Angle,
    /// A yaw and a pitch.
    Aim,
    /// Its value is an integer: an entity, or 0.
    Entity,
    /// Its value is an integer: a player, or 0.
    Player,
    /// A cooldown or a fuse, for [`Turn::start_timer`](crate::Turn::start_timer).
    Timer,
}

/// The description of a field.
#[derive(Clone, Copy, Debug)]
pub struct FieldSpec {
    /// What it holds.
    pub holds: FieldType,
    /// The least and the most of an integer, a real, or each part of a vector.
    pub range: Option<[f64; 2]>,
    /// The grid of a real or a vector. The default is 1/1024.
    pub step: Option<f64>,
    /// Whether it is drawn and rewound smoothly between snapshots.
    pub interpolate: bool,
    /// Who is sent it.
    pub audience: Audience,
}

impl FieldSpec {
    /// A field that everyone is sent, with its type's defaults.
    pub fn new(holds: FieldType) -> Self {
        Self { holds, range: None, step: None, interpolate: false, audience: Audience::All }
    }

    fn field(&self, name: &str) -> Result<Field> {
        use FieldType as T;
        let misfit =
            |option| Fault::Argument.because(format!("{name} is {:?}, {option}", self.holds));
        let mut field = match self.holds {
            T::Flag => Field::of::<bool>(),
            T::Integer => Field::of::<i32>(),
            T::Real => Field::of::<f32>(),
            T::Vector => Field::of::<Vec3>(),
            T::Position => Field::of::<Position>(),
            T::Rotation => Field::of::<Quat>(),
            T::Angle => Field::of::<Angle>(),
            T::Aim => Field::of::<Aim>(),
            T::Entity => Field::of::<Option<EntityId>>(),
            T::Player => Field::of::<Option<PlayerId>>(),
            T::Timer => Field::of::<Timer>(),
        };
        field = match (self.step, self.holds) {
            (None, _) => field,
            (Some(step), T::Real | T::Vector) => field.step(numbers::positive("the step", step)?),
            _ => return Err(misfit("which has no step")),
        };
        field = match (self.range, self.holds) {
            (None, _) => field,
            (Some([low, high]), T::Integer | T::Real | T::Vector) => {
                if !(low.is_finite() && high.is_finite() && low <= high) {
                    return Err(refusal("the range", [low, high], "finite, and the least first"));
                }
                field.range(low, high)
            }
            _ => return Err(misfit("which has no range")),
        };
        field = match (self.interpolate, self.holds) {
            (false, _) => field,
            (true, T::Flag | T::Entity | T::Player | T::Timer) => {
                return Err(misfit("which cannot be interpolated"));
            }
            (true, _) => field.interpolate(),
        };
        Ok(field.audience(self.audience))
    }
}

/// What a field is added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home<'a> {
    /// Every entity of a kind: the game's own, `character`, `player`, `match` or `mover`.
    Kind(&'a str),
    /// What each player sends on every tick.
    Input,
    /// The event or command that the field's name starts with.
    Message,
}

#[derive(Clone)]
enum Use {
    Kind(String),
    Input,
    Event(Audience),
    Command,
}

/// A part, and what it is for.
#[derive(Clone)]
pub(super) struct Declared {
    name: String,
    used_as: Use,
    fields: Vec<(String, Field)>,
}

impl Declared {
    fn is(&self, home: Home<'_>, name: &str) -> bool {
        let own_home = match &self.used_as {
            Use::Kind(kind) => Home::Kind(kind),
            Use::Input => Home::Input,
            Use::Event(_) | Use::Command => Home::Message,
        };
        (own_home, self.name.as_str()) == (home, name)
    }

    pub fn install(&self, rules: &mut RulesBuilder, kinds: &[(&str, Kind)]) {
        let fields = self.fields.iter();
        let part = fields.fold(Part::new(&self.name), |part, (name, it)| part.with(name, *it));
        match &self.used_as {
            Use::Kind(name) => {
                let named = kinds.iter().filter(|(known, _)| known == name);
                named.for_each(|&(_, kind)| _ = rules.extend_part(kind, &part));
            }
            Use::Input => _ = rules.input_part(&part),
            Use::Event(audience) => _ = rules.event_part(&part, *audience),
            Use::Command => _ = rules.command_part(&part),
        }
    }
}

pub(super) fn check_name(name: &str) -> Result {
    if name.is_empty() || name.len() > MAX_NAME || name.contains(['.', '\0']) {
        return Err(refusal("a name", name, &format!("1 to {MAX_NAME} bytes, with no dot")));
    }
    Ok(())
}

/// Adds an event if there is an `audience`, and otherwise a command.
pub(super) fn add_message(
    parts: &mut Vec<Declared>,
    name: &str,
    audience: Option<Audience>,
) -> Result {
    check_name(name)?;
    if parts.iter().any(|part| part.is(Home::Message, name)) {
        return Err(Fault::Order.because(format!("there is already a message {name:?}")));
    }
    let used_as = audience.map_or(Use::Command, Use::Event);
    parts.push(Declared { name: name.to_owned(), used_as, fields: Vec::new() });
    Ok(())
}

pub(super) fn add(
    parts: &mut Vec<Declared>,
    home: Home<'_>,
    name: &str,
    spec: &FieldSpec,
) -> Result {
    let (part, member) = name
        .split_once('.')
        .ok_or_else(|| refusal("a field's name", name, "as in Dash.cooldown"))?;
    check_name(part).and(check_name(member))?;
    let field = (member.to_owned(), spec.field(name)?);
    if let Some(known) = parts.iter_mut().find(|known| known.is(home, part)) {
        if known.fields.iter().any(|(taken, _)| taken == member) {
            return Err(Fault::Order.because(format!("there is already a field {name:?}")));
        }
        known.fields.push(field);
        return Ok(());
    }
    let used_as = match home {
        Home::Kind(kind) => Use::Kind(kind.to_owned()),
        Home::Input => Use::Input,
        Home::Message => {
            return Err(Fault::Order.because(format!("add the event or command {part:?} first")));
        }
    };
    parts.push(Declared { name: part.to_owned(), used_as, fields: vec![field] });
    Ok(())
}
