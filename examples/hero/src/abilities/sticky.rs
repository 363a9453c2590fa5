//! A grenade that stays on the first thing that it touches, and goes off a little later.

use fairshot::math::Vec3;
use fairshot::schema::Fields;
use fairshot::weapons::WeaponId;
use fairshot::world::{
    EntityId, Hooks, Kind, KindSpec, Message, PlayerId, RulesBuilder, Timer, Transform, World,
};

use super::{Ability, Cast, cast, sweep_for_enemies, weapon};

const SPEED: f32 = 20.0;
const GRAVITY: f32 = 14.0;
const FUSE: f32 = 2.0;

/// Aimed command: throws the grenade.
#[derive(Fields)]
pub struct Throw {}

impl Ability for Throw {
    const SLOT: usize = 5;
    const COOLDOWN: f32 = 6.0;
}

/// The part that a grenade has. Once it is stuck to someone, they are its parent.
#[derive(Fields)]
pub struct Sticky {
    /// Zero once it is stuck.
    pub velocity: Vec3,
    hero: Option<EntityId>,
    fuse: Timer,
}

pub(super) fn install(rules: &mut RulesBuilder) {
    let kind = rules.kind(KindSpec::new("sticky").with::<Transform>().with::<Sticky>());
    let charge = weapon(rules, "sticky");
    rules.command::<Throw>().hooks(Stickies { kind, charge });
}

struct Stickies {
    kind: Kind,
    charge: WeaponId,
}

impl Hooks for Stickies {
    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let Some(Cast { hero, eye, aim }) = cast::<Throw>(world, player, command) else { return };
        if let Some(id) = world.spawn(self.kind, Some(hero)) {
            let (velocity, fuse) = (aim.direction() * SPEED, world.timer(FUSE));
            world.set(id, &Transform::at(eye));
            world.set(id, &Sticky { velocity, hero: Some(hero), fuse });
        }
    }

    fn after_movement(&self, world: &mut World<'_>) {
        world.for_each(self.kind, |world, id| {
            if world.is_certain(id) {
                self.advance(world, id);
            }
        });
    }
}

impl Stickies {
    fn advance(&self, world: &mut World<'_>, id: EntityId) -> Option<()> {
        let (mut sticky, from) = (world.get::<Sticky>(id)?, world.pose(id)?.position);
        let (hero, seconds) = (sticky.hero?, world.rules().tick_seconds());
        let carrier = world.get::<Transform>(id)?.parent.and_then(|parent| world.entity(parent));
        if !sticky.fuse.is_running(world) {
            world.blast(hero, self.charge, from);
            world.despawn(id);
        } else if carrier.is_some_and(|carrier| carrier.hitboxes().is_empty()) {
            // Its carrier has died, and must not take it to their next life.
            world.attach(id, None);
        } else if sticky.velocity != Vec3::ZERO {
            sticky.velocity.y -= GRAVITY * seconds;
            let touch = sweep_for_enemies(world, hero, from, sticky.velocity * seconds);
            world.set(
                id,
                &Transform::at(touch.map_or(from + sticky.velocity * seconds, |it| it.point)),
            );
            if let Some(touch) = touch {
                sticky.velocity = Vec3::ZERO;
                world.attach(id, touch.target);
            }
            world.set(id, &sticky);
        }
        Some(())
    }
}
