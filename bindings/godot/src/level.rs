//! `FairshotLevel`: a level that has been built or loaded.

use std::sync::Arc;

use fairshot::geometry::Layers;
use fairshot::level::{Level, Spawn};
use fairshot_script::{Fault, numbers};
use godot::classes::FileAccess;
use godot::prelude::*;

use crate::convert::{parts, vector};
use crate::failure::or_zero;

#[derive(GodotClass)]
#[class(no_init)]
pub struct FairshotLevel {
    pub level: Arc<Level>,
}

impl FairshotLevel {
    pub fn holding(level: Level) -> Gd<Self> {
        Gd::from_object(Self { level: Arc::new(level) })
    }
}

#[godot_api]
impl FairshotLevel {
    #[func]
    fn arena() -> Gd<Self> {
        Self::holding(Level::arena())
    }

    /// Any file that `fairshot serve --map` takes. One under `res://` or `user://` may be inside a
    /// pack, so it cannot name other files.
    #[func]
    fn load(path: String) -> Option<Gd<Self>> {
        or_zero(|| {
            let level = if !path.contains("://") {
                Level::load(&path)?
            } else if FileAccess::file_exists(&path) {
                Level::from_bytes(&path, FileAccess::get_file_as_bytes(&path).as_slice())?
            } else {
                return Err(Fault::File.because(format!("{path}: there is no such file")));
            };
            Ok(Some(Self::holding(level)))
        })
    }

    #[func]
    fn bake(&self) -> PackedByteArray {
        or_zero(|| Ok(self.level.bake()?.into()))
    }

    /// As `fairshot level` prints it.
    #[func]
    fn fingerprint(&self) -> String {
        format!("{:016x}", self.level.fingerprint())
    }

    #[func]
    fn spawns(&self) -> Array<Transform3D> {
        let frame = |spawn: &Spawn| {
            let basis = Basis::from_axis_angle(Vector3::UP, spawn.yaw.radians());
            Transform3D::new(basis, vector(spawn.feet.metres()))
        };
        self.level.spawns().iter().map(frame).collect()
    }

    /// Indexed by the wall hook's `material`.
    #[func]
    fn materials(&self) -> PackedStringArray {
        self.level.materials().iter().map(GString::from).collect()
    }

    #[func]
    fn warnings(&self) -> PackedStringArray {
        self.level.warnings().iter().map(GString::from).collect()
    }

    /// The `point`, `normal` and `material` of the first thing that would stop a shot, or nothing.
    #[func]
    fn cast_ray(&self, from: Vector3, to: Vector3) -> VarDictionary {
        or_zero(|| {
            let from = numbers::position("from", parts(from))?;
            let delta = numbers::position("to", parts(to))? - from;
            let Some(hit) = self.level.cast_ray(from, delta, Layers::SHOTS) else {
                return Ok(VarDictionary::new());
            };
            let material = self.level.materials().get(usize::from(hit.surface.material));
            Ok(vdict! {
                "point" => vector(hit.point.metres()),
                "normal" => vector(numbers::parts(hit.normal)),
                "material" => material.map_or("", String::as_str),
            })
        })
    }
}
