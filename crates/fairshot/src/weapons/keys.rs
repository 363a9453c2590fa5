//! Every key of a weapon, with the values that it may take.

use std::ops::RangeInclusive;

use super::drag::Resistance;
use super::section::{Checked, Section};
use super::{Air, Blast, Bounce, CatchUp, Drag, Draw, Falloff, HitMode, Projectile, Weapon};

const SHARE: RangeInclusive<f32> = 0.0..=1.0;
const DAMAGE: RangeInclusive<f32> = 0.0..=10_000.0;
const DISTANCE: RangeInclusive<f32> = 0.0..=2000.0;
/// From fine birdshot to a naval shell.
const BALLISTIC_COEFFICIENT: RangeInclusive<f32> = 0.005..=20.0;
/// The share of its speed that a body may lose in a metre. A shuttlecock loses 0.2, so more
/// than this is a slip in the units, and would take many strides a tick to fly.
const MAX_DRAG_PER_METRE: f32 = 1.0;

pub(super) fn weapon(keys: &mut Section, weapon: &mut Weapon) -> Checked {
    keys.number("damage", &mut weapon.damage, DAMAGE)?;
    keys.number("rate", &mut weapon.rate, 0.05..=100.0)?;
    keys.count("magazine", &mut weapon.magazine, 1..=4000)?;
    keys.optional("reserve", &mut weapon.reserve, "endless", |keys, key, reserve| {
        keys.count(key, reserve, 0..=4000)
    })?;
    keys.number("reload_time", &mut weapon.reload_time, 0.0..=30.0)?;
    keys.number("switch_time", &mut weapon.switch_time, 0.0..=10.0)?;
    keys.number("spread", &mut weapon.spread, 0.0..=45.0)?;
    keys.count("pellets", &mut weapon.pellets, 1..=32)?;
    keys.number("range", &mut weapon.range, 0.1..=2000.0)?;
    keys.number("impulse", &mut weapon.impulse, 0.0..=100_000.0)?;
    keys.part("falloff", &mut weapon.falloff, falloff)?;
    keys.part("projectile", &mut weapon.projectile, projectile)?;
    keys.part("blast", &mut weapon.blast, blast)?;
    keys.no_other_keys()?;

    if weapon.blast.is_some() && weapon.projectile.is_none() {
        return Err(keys.refuse("blast", "a blast but no projectile to carry it"));
    }
    Ok(())
}

fn falloff(keys: &mut Section, falloff: &mut Falloff) -> Checked {
    keys.number("start", &mut falloff.start, 0.0..=10_000.0)?;
    keys.number("end", &mut falloff.end, falloff.start..=10_000.0)?;
    keys.number("share", &mut falloff.share, SHARE)?;
    keys.no_other_keys()
}

fn blast(keys: &mut Section, blast: &mut Blast) -> Checked {
    keys.number("radius", &mut blast.radius, 0.1..=100.0)?;
    keys.number("damage", &mut blast.damage, DAMAGE)?;
    keys.number("knockback", &mut blast.knockback, 0.0..=100.0)?;
    keys.number("self_damage", &mut blast.self_damage, SHARE)?;
    keys.no_other_keys()
}

fn projectile(keys: &mut Section, projectile: &mut Projectile) -> Checked {
    keys.number("speed", &mut projectile.speed, 1.0..=2000.0)?;
    keys.number("radius", &mut projectile.radius, 0.0..=2.0)?;
    keys.number("gravity", &mut projectile.gravity, 0.0..=10.0)?;
    let mut any_drag = Some(projectile.drag).filter(|&drag| drag != Drag::None);
    keys.part("drag", &mut any_drag, drag)?;
    projectile.drag = any_drag.unwrap_or_default();
    keys.number("lifetime", &mut projectile.lifetime, 0.05..=30.0)?;
    keys.flag("fused", &mut projectile.fused)?;
    keys.part("bounce", &mut projectile.bounce, bounce)?;
    keys.part("draw", &mut projectile.draw, draw)?;
    keys.number("zero_range", &mut projectile.zero_range, DISTANCE)?;
    keys.number("instant_range", &mut projectile.instant_range, DISTANCE)?;
    keys.choice("hit_mode", &mut projectile.hit_mode, &HitMode::ALL)?;
    keys.optional("catch_up_cap", &mut projectile.catch_up_cap, "none", |keys, key, cap| {
        keys.number(key, cap, 0.0..=1.0)
    })?;
    keys.choice("catch_up_against", &mut projectile.catch_up_against, &CatchUp::ALL)?;
    keys.flag("predicted", &mut projectile.predicted)?;
    keys.no_other_keys()?;

    if projectile.zeroing().is_none() {
        let allowed = "a range that the projectile reaches in its lifetime, or 0";
        return Err(keys.refuse_value("zero_range", projectile.zero_range, allowed));
    }
    Ok(())
}

fn bounce(keys: &mut Section, bounce: &mut Bounce) -> Checked {
    keys.number("restitution", &mut bounce.restitution, SHARE)?;
    keys.number("friction", &mut bounce.friction, SHARE)?;
    keys.no_other_keys()
}

fn draw(keys: &mut Section, draw: &mut Draw) -> Checked {
    keys.number("time", &mut draw.time, 0.05..=10.0)?;
    keys.number("share", &mut draw.share, 0.05..=1.0)?;
    keys.no_other_keys()
}

fn drag(keys: &mut Section, drag: &mut Drag) -> Checked {
    choose_drag_model(keys, drag)?;
    match drag {
        Drag::None => Ok(()),
        Drag::G1(bc) => keys.number("g1", bc, BALLISTIC_COEFFICIENT),
        Drag::G7(bc) => keys.number("g7", bc, BALLISTIC_COEFFICIENT),
        Drag::Body { mass, area, coefficient } => {
            keys.number("mass", mass, 0.000_01..=10_000.0)?;
            keys.number("area", area, 0.000_001..=10.0)?;
            keys.number("coefficient", coefficient, 0.01..=10.0)?;
            let per_metre = Resistance::new(*drag, Air::default().density).slowing(1.0);
            if per_metre > MAX_DRAG_PER_METRE {
                let fault = format!(
                    "a drag of {per_metre:.2} a metre; it must be at most {MAX_DRAG_PER_METRE}, \
                     with the mass in kg and the area in m²"
                );
                return Err(keys.refuse("area", fault));
            }
            Ok(())
        }
    }
}

/// The keys that are written choose the model. Only an inherited body may be changed in part.
fn choose_drag_model(keys: &mut Section, drag: &mut Drag) -> Checked {
    let written = ["g1", "g7", "mass", "area", "coefficient"].map(|key| keys.read(key).is_some());
    keys.no_other_keys()?;
    *drag = match (written, *drag) {
        ([true, false, false, false, false], _) => Drag::G1(0.0),
        ([false, true, false, false, false], _) => Drag::G7(0.0),
        ([false, false, true, true, true], _) => {
            Drag::Body { mass: 0.0, area: 0.0, coefficient: 0.0 }
        }
        ([false, false, ..], Drag::Body { .. }) => *drag,
        ([false, false, false, false, false], Drag::G1(_) | Drag::G7(_)) => *drag,
        _ => {
            let fault =
                "a drag of no one model; give g1, or g7, or all of mass, area and coefficient";
            return Err(keys.refuse_whole(fault));
        }
    };
    Ok(())
}
