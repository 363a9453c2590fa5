//! Between Godot's values and those of `fairshot-script`, which does the checking.

use fairshot_script::{Fault, Notice, Result, Value};
use godot::prelude::*;

pub fn parts(vector: Vector3) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

pub fn vector(parts: [f64; 3]) -> Vector3 {
    Vector3::from_array(parts.map(|part| part as f32))
}

/// An aim is a `Vector2` of yaw and pitch.
pub fn radians(aim: Vector2) -> [f64; 2] {
    aim.to_array().map(f64::from)
}

pub fn rotation_parts(Quaternion { x, y, z, w }: Quaternion) -> [f64; 4] {
    [x, y, z, w].map(f64::from)
}

pub fn quaternion([x, y, z, w]: [f64; 4]) -> Quaternion {
    Quaternion::new(x as f32, y as f32, z as f32, w as f32)
}

/// GDScript's integers are all `i64`.
pub fn narrow<T: TryFrom<i64>>(name: &str, number: i64) -> Result<T> {
    T::try_from(number).map_err(|_| Fault::Argument.because(format!("{name} cannot be {number}")))
}

pub fn id(entity: i64) -> Result<u32> {
    narrow("an entity", entity)
}

pub fn present<T: GodotClass>(name: &str, object: Option<Gd<T>>) -> Result<Gd<T>> {
    object.ok_or_else(|| Fault::Stale.because(format!("{name} is null")))
}

/// What `name` stands for in a table of names.
pub fn choice<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = choices.iter().find(|(known, _)| *known == name);
    chosen.map(|(_, chosen)| *chosen).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(known, _)| *known)).join(", ");
        Fault::Argument.because(format!("there is no {what} {name:?}; there are {names}"))
    })
}

pub fn value(variant: &Variant) -> Result<Value> {
    Ok(match variant.get_type() {
        VariantType::BOOL => Value::Flag(variant.to()),
        VariantType::INT => Value::Integer(variant.to()),
        VariantType::FLOAT => Value::Real(variant.to()),
        VariantType::VECTOR2 => Value::Aim(radians(variant.to())),
        VariantType::VECTOR3 => Value::Vector(parts(variant.to())),
        VariantType::QUATERNION => Value::Rotation(rotation_parts(variant.to())),
        other => {
            let wanted = "a bool, an int, a float, a Vector2, a Vector3 or a Quaternion";
            return Err(Fault::Argument.because(format!("a value is {wanted}, not {other:?}")));
        }
    })
}

pub fn variant(value: Value) -> Variant {
    match value {
        Value::Flag(flag) => flag.to_variant(),
        Value::Integer(number) => number.to_variant(),
        Value::Real(number) => number.to_variant(),
        Value::Aim([yaw, pitch]) => Vector2::new(yaw as f32, pitch as f32).to_variant(),
        Value::Vector(parts) => vector(parts).to_variant(),
        Value::Rotation(parts) => quaternion(parts).to_variant(),
        _ => Variant::nil(),
    }
}

/// Lends a dictionary's entries as the fields of a message.
pub fn with_values<T>(
    entries: &AnyDictionary,
    act: impl FnOnce(&[(&str, Value)]) -> Result<T>,
) -> Result<T> {
    let owned = entries.iter_shared().map(|(name, it)| Ok((name.to_string(), value(&it)?)));
    let owned = owned.collect::<Result<Vec<_>>>()?;
    act(&Vec::from_iter(owned.iter().map(|(name, value)| (name.as_str(), *value))))
}

pub fn with_names<T>(names: &PackedStringArray, act: impl FnOnce(&[&str]) -> T) -> T {
    let owned = Vec::from_iter(names.as_slice().iter().map(GString::to_string));
    act(&Vec::from_iter(owned.iter().map(String::as_str)))
}

/// Empty for none.
pub fn notice(notice: Option<Notice>) -> VarDictionary {
    let Some(notice) = notice else { return VarDictionary::new() };
    let mut values = VarDictionary::new();
    notice.values.iter().for_each(|(name, value)| values.set(name.as_str(), &variant(*value)));
    vdict! {
        "status" => format!("{:?}", notice.status).as_str(),
        "name" => notice.name.as_str(),
        "source" => notice.source,
        "tick" => notice.tick,
        "values" => &values,
        "text" => notice.text.as_str(),
    }
}
