use super::Projectile;

/// One row of a [`WeaponTable`](super::WeaponTable).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weapon {
    /// What the table, the command line and reports call it.
    pub name: String,
    /// Damage of a direct hit by one pellet, before falloff and the hitbox's multiplier.
    pub damage: f32,
    /// Shots a second.
    pub rate: f32,
    /// Shots between reloads.
    pub magazine: u16,
    /// Shots carried besides the magazine. `None` is endless.
    pub reserve: Option<u16>,
    /// Seconds to reload.
    pub reload_time: f32,
    /// Seconds from choosing this weapon until it can fire.
    pub switch_time: f32,
    /// Half the angle of the cone that shots fall in, in degrees.
    pub spread: f32,
    /// Rays or projectiles in one shot.
    pub pellets: u8,
    /// Length of a hitscan ray, in metres.
    pub range: f32,
    /// Push given to a body that it hits, in newton seconds.
    pub impulse: f32,
    /// How damage fades with distance.
    pub falloff: Option<Falloff>,
    /// What it launches. `None` is hitscan.
    pub projectile: Option<Projectile>,
    /// How its projectile explodes.
    pub blast: Option<Blast>,
}

impl Weapon {
    /// A plain hitscan weapon, whose fields are then set.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            damage: 20.0,
            rate: 5.0,
            magazine: 30,
            reserve: None,
            reload_time: 2.0,
            switch_time: 0.3,
            spread: 0.0,
            pellets: 1,
            range: 1000.0,
            impulse: 5.0,
            falloff: None,
            projectile: None,
            blast: None,
        }
    }

    /// The damage of one pellet that has come `distance` metres.
    pub fn damage_at(&self, distance: f32) -> f32 {
        self.damage * self.falloff.map_or(1.0, |falloff| falloff.share_at(distance))
    }
}

/// Damage that fades in a straight line between two distances.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Falloff {
    /// Damage is whole up to this many metres.
    pub start: f32,
    /// Damage fades no further after this many metres.
    pub end: f32,
    /// The share of the damage that is left at `end`.
    pub share: f32,
}

impl Falloff {
    fn share_at(self, distance: f32) -> f32 {
        if distance <= self.start {
            1.0
        } else if distance < self.end {
            1.0 - (1.0 - self.share) * (distance - self.start) / (self.end - self.start)
        } else {
            self.share
        }
    }
}

impl Default for Falloff {
    fn default() -> Self {
        Self { start: 20.0, end: 60.0, share: 0.5 }
    }
}

/// An explosion, whose effects fall in a straight line from its centre to its radius.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    /// How far it reaches, in metres.
    pub radius: f32,
    /// Damage at the centre.
    pub damage: f32,
    /// Speed given to an 80 kg character at the centre, in metres a second.
    pub knockback: f32,
    /// The share of the damage that the shooter takes from their own blast.
    pub self_damage: f32,
}

impl Default for Blast {
    fn default() -> Self {
        Self { radius: 4.0, damage: 80.0, knockback: 10.0, self_damage: 0.5 }
    }
}
