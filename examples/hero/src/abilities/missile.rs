//! A slow missile that chases whoever was nearest the crosshair.

use fairshot::geometry::Layers;
use fairshot::math::{Aim, Position, Vec3};
use fairshot::schema::Fields;
use fairshot::weapons::WeaponId;
use fairshot::world::{
    Entity, EntityId, Hooks, Kind, KindSpec, Message, PlayerId, RulesBuilder, Timer, Transform,
    World,
};

use super::{Ability, Cast, cast, chest, sweep_for_enemies, weapon};

const SPEED: f32 = 18.0;
/// Radians a second.
const TURN_RATE: f32 = 2.5;
const FUEL: f32 = 4.0;
const LOCK_RANGE: f32 = 45.0;
/// The cosine of the widest angle off the crosshair that it locks on at, 20°.
const LOCK_CONE: f32 = 0.94;

/// Aimed command: launches the missile.
#[derive(Fields)]
pub struct Launch {}

impl Ability for Launch {
    const SLOT: usize = 4;
    const COOLDOWN: f32 = 6.0;
}

/// The part that a missile has.
#[derive(Fields)]
pub struct Missile {
    /// The way that it flies.
    #[field(interpolate)]
    pub heading: Aim,
    /// Whom it chases.
    pub target: Option<EntityId>,
    hero: Option<EntityId>,
    fuel: Timer,
}

pub(super) fn install(rules: &mut RulesBuilder) {
    let kind = rules.kind(KindSpec::new("missile").with::<Transform>().with::<Missile>());
    let warhead = weapon(rules, "missile");
    rules.command::<Launch>().hooks(Missiles { kind, warhead });
}

struct Missiles {
    kind: Kind,
    warhead: WeaponId,
}

impl Hooks for Missiles {
    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let Some(Cast { hero, eye, aim }) = cast::<Launch>(world, player, command) else { return };
        let target = lock_on(world, hero, eye, aim.direction());
        if let Some(id) = world.spawn(self.kind, Some(hero)) {
            world.set(id, &Transform::at(eye));
            world.set(
                id,
                &Missile { heading: aim, target, hero: Some(hero), fuel: world.timer(FUEL) },
            );
        }
    }

    fn after_movement(&self, world: &mut World<'_>) {
        world.for_each(self.kind, |world, id| {
            if world.is_certain(id) {
                self.fly(world, id);
            }
        });
    }
}

impl Missiles {
    fn fly(&self, world: &mut World<'_>, id: EntityId) -> Option<()> {
        let (mut missile, from) = (world.get::<Missile>(id)?, world.pose(id)?.position);
        let (hero, seconds) = (missile.hero?, world.rules().tick_seconds());
        if let Some(way) = missile.target.and_then(|it| (chest(world, it)? - from).normalized()) {
            let heading = missile.heading.direction();
            missile.heading = Aim::along(heading + (way - heading).limited(TURN_RATE * seconds));
        }

        let step = missile.heading.direction() * (SPEED * seconds);
        if let Some(touch) = sweep_for_enemies(world, hero, from, step) {
            world.strike(hero, self.warhead, &touch);
            world.blast(hero, self.warhead, touch.point);
            world.despawn(id);
        } else if missile.fuel.is_running(world) {
            world.set(id, &missile);
            world.set(id, &Transform::at(from + step));
        } else {
            world.despawn(id);
        }
        Some(())
    }
}

/// The enemy nearest the crosshair, as the player saw them.
fn lock_on(world: &World<'_>, hero: EntityId, eye: Position, ahead: Vec3) -> Option<EntityId> {
    let is_enemy = |other: Entity<'_>| other.capsule().is_some() && !world.are_friends(other, hero);
    let near = world.seen()?.space.overlaps(eye, LOCK_RANGE, Layers::SHOTS, is_enemy);
    let cosines = near.iter().map(|it| ((it.point - eye).dot(ahead) / it.distance, it.target));
    cosines.filter(|(cosine, _)| *cosine > LOCK_CONE).max_by(|a, b| a.0.total_cmp(&b.0))?.1
}
