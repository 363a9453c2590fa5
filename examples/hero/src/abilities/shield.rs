//! A barrier that the hero carries in front. Enemy shots wear it down, and friendly ones pass.

use fairshot::combat::{Damage, Hit, Hitbox, Hitboxes, Response, Zone};
use fairshot::math::{Position, Quat, Vec3};
use fairshot::schema::Fields;
use fairshot::world::{
    Controls, Entity, EntityId, Hooks, Kind, KindSpec, Message, PlayerId, RulesBuilder, State,
    Timer, Transform, World,
};

use super::{Ability, Cast, cast};

const HEALTH: f32 = 200.0;
const DURATION: f32 = 4.0;
/// How far it stands from the hero, and sticks out past them, in metres.
const MARGIN: f32 = 0.4;

/// Aimed command: raises the shield.
#[derive(Fields)]
pub struct RaiseShield {}

impl Ability for RaiseShield {
    const SLOT: usize = 2;
    const COOLDOWN: f32 = 9.0;
}

/// The part that a shield has. Its parent is its hero.
#[derive(Fields)]
pub struct Shield {
    /// It breaks at 0.
    #[field(range = -1000.0..=1000.0, step = 0.25)]
    pub health: f32,
    radius: f32,
    height: f32,
    lasts: Timer,
}

pub(super) fn install(rules: &mut RulesBuilder) {
    let spec = KindSpec::new("shield").with::<Transform>().with::<Shield>().hitboxes(4.5, pane);
    let kind = rules.kind(spec);
    rules.command::<RaiseShield>().hooks(Shielding { kind });
}

fn pane(entity: Entity<'_>, hitboxes: &mut Hitboxes) {
    if let Some(Shield { radius, height, .. }) = entity.get() {
        let centre = Vec3::new(0.0, 0.5 * height, -radius);
        hitboxes.add(Hitbox::cuboid(Zone::Torso, centre, Vec3::new(radius, 0.5 * height, 0.03)));
    }
}

struct Shielding {
    kind: Kind,
}

impl Hooks for Shielding {
    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let Some(Cast { hero, .. }) = cast::<RaiseShield>(world, player, command) else { return };
        let Some(body) = world.entity(hero).and_then(Entity::capsule) else { return };
        let Some(shield) = world.spawn(self.kind, Some(hero)) else { return };
        let (radius, height) = (body.radius() + MARGIN, body.height() + MARGIN);
        world.set(shield, &Shield { health: HEALTH, radius, height, lasts: world.timer(DURATION) });
        world.update(shield, |it: &mut Transform| it.parent = Some(hero));
    }

    fn end_tick(&self, world: &mut World<'_>) {
        world.for_each(self.kind, |world, id| match facing(world, id) {
            Some(rotation) => world.update(id, |it: &mut Transform| {
                (it.position, it.rotation) = (Position::ORIGIN, rotation);
            }),
            None => world.despawn(id),
        });
    }

    fn hit(&self, state: &State, hit: &mut Hit<'_>) {
        if hit.target.kind() == self.kind && state.are_friends(hit.target, hit.shooter) {
            hit.response = Response::Ignore;
        }
    }

    fn damaged(&self, world: &mut World<'_>, damage: &Damage) {
        if world.is_server() && damage.is_hostile(world) {
            world.update(damage.target, |shield: &mut Shield| shield.health -= damage.amount);
        }
    }
}

/// The way that a shield faces, or `None` once it has broken, run out or lost its hero.
fn facing(state: &State, id: EntityId) -> Option<Quat> {
    state
        .get::<Shield>(id)
        .filter(|shield| shield.health > 0.0 && shield.lasts.is_running(state))?;
    let hero = state.entity(state.get::<Transform>(id)?.parent?)?;
    hero.capsule()?;
    Some(Quat::from_axis_angle(Vec3::Y, hero.get::<Controls>()?.aim.yaw))
}
