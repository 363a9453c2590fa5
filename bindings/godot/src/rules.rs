//! What is inside a `FairshotRules`. `rules.gd` and `game.gd` say what each call does.

use std::sync::Arc;

use fairshot::bodies::Model;
use fairshot::combat::{Hitbox, Zone};
use fairshot::schema::Audience;
use fairshot::weapons::WeaponTable;
use fairshot_script::{Base, Fault, FieldSpec, FieldType, Game, Home, Result, numbers};
use godot::prelude::*;

use crate::convert::{choice, narrow, parts, present, value, with_names};
use crate::failure::{Code, code, report};
use crate::hooks::Scripted;

const TYPES: [(&str, FieldType); 11] = [
    ("bool", FieldType::Flag),
    ("int", FieldType::Integer),
    ("float", FieldType::Real),
    ("vector", FieldType::Vector),
    ("position", FieldType::Position),
    ("rotation", FieldType::Rotation),
    ("angle", FieldType::Angle),
    ("aim", FieldType::Aim),
    ("entity", FieldType::Entity),
    ("player", FieldType::Player),
    ("timer", FieldType::Timer),
];

const BASES: [(&str, Base); 5] = [
    ("plain", Base::Plain),
    ("placed", Base::Placed),
    ("character", Base::Character),
    ("collider", Base::Collider),
    ("body", Base::Body),
];

const AUDIENCES: [(&str, Audience); 4] = [
    ("all", Audience::All),
    ("team", Audience::Team),
    ("owner", Audience::Owner),
    ("server", Audience::Server),
];

const ZONES: [(&str, Zone); 3] =
    [("torso", Zone::Torso), ("head", Zone::Head), ("limb", Zone::Limb)];

#[derive(GodotClass)]
#[class(init)]
pub struct FairshotRulesCore {
    pub game: Game,
    pub hook_objects: Vec<Gd<RefCounted>>,
}

#[godot_api]
impl FairshotRulesCore {
    #[func]
    fn set_setting(&mut self, name: String, setting: Variant) -> Code {
        code(|| self.game.set(&name, value(&setting)?))
    }

    #[func]
    fn set_weapons(&mut self, toml: String) -> Code {
        code(|| {
            self.game.set_weapons(WeaponTable::parse(&toml, "weapons")?);
            Ok(())
        })
    }

    #[func]
    fn add_deathmatch(&mut self) -> Code {
        code(|| self.game.add_deathmatch())
    }

    #[func]
    fn set_loadout(&mut self, weapons: PackedStringArray) -> Code {
        code(|| with_names(&weapons, |names| self.game.set_loadout(names)))
    }

    #[func]
    fn add_kind(&mut self, name: String, base: String, limit: i64) -> Code {
        code(|| {
            let limit = Some(narrow("the limit", limit)?);
            self.game.add_kind(&name, choice("base", &base, &BASES)?, limit)
        })
    }

    #[func]
    fn add_hitbox(
        &mut self,
        kind: String,
        zone: String,
        from: Vector3,
        to: Vector3,
        radius: f64,
    ) -> Code {
        code(|| {
            let hitbox = Hitbox::capsule(
                choice("zone", &zone, &ZONES)?,
                numbers::vector("from", parts(from))?,
                numbers::vector("to", parts(to))?,
                numbers::positive("radius", radius)?,
            );
            self.game.add_hitbox(&kind, hitbox)
        })
    }

    #[func]
    fn add_model(&mut self, shape: Option<Gd<Resource>>, mass: f64) -> i64 {
        model(shape, mass).map_err(report).map_or(-1, |model| self.game.add_model(model).into())
    }

    #[func]
    fn add_event(&mut self, name: String, audience: String) -> Code {
        code(|| self.game.add_event(&name, choice("audience", &audience, &AUDIENCES)?))
    }

    #[func]
    fn add_command(&mut self, name: String) -> Code {
        code(|| self.game.add_command(&name))
    }

    #[func]
    fn add_field(
        &mut self,
        kind: String,
        name: String,
        holds: String,
        audience: String,
        options: AnyDictionary,
    ) -> Code {
        code(|| {
            let audience = choice("audience", &audience, &AUDIENCES)?;
            let spec = FieldSpec { audience, ..field(&holds, &options)? };
            self.game.add_field(Home::Kind(&kind), &name, &spec)
        })
    }

    #[func]
    fn add_input(&mut self, name: String, holds: String, options: AnyDictionary) -> Code {
        code(|| self.game.add_field(Home::Input, &name, &field(&holds, &options)?))
    }

    #[func]
    fn add_message_field(&mut self, name: String, holds: String, options: AnyDictionary) -> Code {
        code(|| self.game.add_field(Home::Message, &name, &field(&holds, &options)?))
    }

    #[func]
    fn add_hooks(&mut self, object: Option<Gd<RefCounted>>, methods: PackedStringArray) -> Code {
        code(|| {
            let object = present("the script", object)?;
            let (script, objects) = with_names(&methods, |names| Scripted::new(object, names))?;
            self.game.add_script(&script.hooks(), Arc::new(script));
            self.hook_objects.extend(objects);
            Ok(())
        })
    }

    #[func]
    fn depend_on(&mut self, text: String) {
        self.game.depend_on(&text);
    }

    #[func]
    fn fingerprint(&self) -> String {
        let rules = self.game.rules().map_err(report);
        rules.map(|rules| format!("{:016x}", rules.fingerprint())).unwrap_or_default()
    }
}

fn field(holds: &str, options: &AnyDictionary) -> Result<FieldSpec> {
    let mut spec = FieldSpec::new(choice("type", holds, &TYPES)?);
    let (mut low, mut high) = (None, None);
    for (name, option) in options.iter_shared() {
        let name = name.to_string();
        let misfit = |_| Fault::Argument.because(format!("{name} cannot be {option}"));
        let number = || option.try_to().or_else(|_| option.try_to::<i64>().map(|it| it as f64));
        match name.as_str() {
            "min" => low = Some(number().map_err(misfit)?),
            "max" => high = Some(number().map_err(misfit)?),
            "step" => spec.step = Some(number().map_err(misfit)?),
            "interpolate" => spec.interpolate = option.try_to().map_err(misfit)?,
            _ => {
                let known = "min, max, step and interpolate";
                let unknown = format!("there is no option {name:?}; there are {known}");
                return Err(Fault::Argument.because(unknown));
            }
        }
    }
    if low.is_some() != high.is_some() {
        return Err(Fault::Argument.because("give both min and max, or neither"));
    }
    spec.range = low.zip(high).map(Into::into);
    Ok(spec)
}

/// The shapes are not among the `godot` crate's few classes, so they are read by name.
fn model(shape: Option<Gd<Resource>>, mass: f64) -> Result<Model> {
    let (shape, mass) = (present("the shape", shape)?, numbers::real("mass", mass)?);
    let length = |name: &str| numbers::real(name, shape.get(name).to());
    let offset = |vector: Vector3| numbers::vector("the shape", parts(vector));
    Ok(match shape.get_class().to_string().as_str() {
        "BoxShape3D" => Model::cuboid(offset(shape.get("size").to())? * 0.5, mass)?,
        "SphereShape3D" => Model::sphere(length("radius")?, mass)?,
        "CapsuleShape3D" => Model::capsule(length("radius")?, length("height")?, mass)?,
        "ConvexPolygonShape3D" => {
            let points = shape.get("points").to::<PackedVector3Array>().to_vec();
            Model::hull(&points.into_iter().map(offset).collect::<Result<Vec<_>>>()?, mass)?
        }
        other => {
            let wanted = "a box, a sphere, a capsule or a convex shape";
            return Err(Fault::Argument.because(format!("a model is {wanted}, not a {other}")));
        }
    })
}
