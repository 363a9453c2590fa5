//! An entity of Bevy's for each of the match's.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use fairshot::client::Client;
use fairshot::level::Level;
use fairshot::schema::Fields;
use fairshot::weapons::WeaponId;
use fairshot::world::{EntityId, Kind, PlayerId, Rules};

use crate::place;
use crate::session::Shown;

/// On each entity that stands for one of the match's. Its `Name` is that of its kind.
///
/// The plugin spawns it, sets its translation and rotation, and despawns it with its children. Add
/// your own components to it. A change to the plugin's does not reach the match.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mirrored {
    /// Its id in the match, which also gives its kind.
    pub id: EntityId,
    /// The player that it belongs to.
    pub owner: Option<PlayerId>,
}

/// On the entity that this app's player sees from and steers.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Viewpoint;

/// On a projectile in flight. Only a client has these.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Projectile {
    /// What fired it.
    pub weapon: WeaponId,
}

/// An entity's `T`, once that is [mirrored](crate::FairshotApp::mirror_part). It counts as changed
/// only when its value does.
#[derive(Component, Debug, PartialEq)]
pub struct Part<T: Send + Sync + 'static>(T);

impl<T: Send + Sync> Deref for Part<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// The resource that finds Bevy's entity for an id in a field or an event.
#[derive(Resource, Default)]
pub struct Mirror {
    entities: HashMap<EntityId, Entity>,
    /// Empty between frames, and kept for its memory.
    earlier: HashMap<EntityId, Entity>,
    /// What a server's entities are of. A client has no view while its level changes.
    stage: Option<(Arc<Level>, Arc<Rules>)>,
}

impl Mirror {
    /// The entity that stands for `id`.
    pub fn entity(&self, id: EntityId) -> Option<Entity> {
        self.entities.get(&id).copied()
    }
}

pub(crate) fn follow_view(
    mut commands: Commands,
    shown: Shown,
    mut mirror: ResMut<Mirror>,
    mut known: Query<(&mut Mirrored, Option<&mut Transform>, Has<Viewpoint>)>,
) {
    let Mirror { entities, earlier, stage } = &mut *mirror;
    let next = shown.server().map(|it| (it.level().clone(), it.state().rules().clone()));
    let [old, new] = [&*stage, &next]
        .map(|it| it.as_ref().map(|(level, rules)| (Arc::as_ptr(level), Arc::as_ptr(rules))));
    if old != new {
        despawn(&mut commands, entities);
    }
    *stage = next;
    std::mem::swap(entities, earlier);

    let viewpoint = shown.viewpoint().map(|it| it.id());
    let mut show = |mirrored: Mirrored, name: &str, place: Option<Transform>, weapon| {
        let found = earlier.remove(&mirrored.id).filter(|entity| known.contains(*entity));
        let entity = found.unwrap_or_else(|| {
            let mut new = commands.spawn(Name::new(name.to_owned()));
            if let Some(place) = place {
                new.insert(place);
            }
            if let Some(weapon) = weapon {
                new.insert(Projectile { weapon });
            }
            new.insert(mirrored).id()
        });
        entities.insert(mirrored.id, entity);

        let mut was_viewpoint = false;
        if let Ok((mut old, transform, is_marked)) = known.get_mut(entity) {
            was_viewpoint = is_marked;
            old.set_if_neq(mirrored);
            if let Some((mut transform, place)) = transform.zip(place) {
                transform.set_if_neq(place.with_scale(transform.scale));
            }
        }
        match (was_viewpoint, viewpoint == Some(mirrored.id)) {
            (false, true) => _ = commands.entity(entity).try_insert(Viewpoint),
            (true, false) => _ = commands.entity(entity).try_remove::<Viewpoint>(),
            _ => {}
        }
    };

    if let Some(state) = shown.state() {
        for entity in state.entities().filter(|entity| entity.kind() != Kind::PROJECTILE) {
            let mirrored = Mirrored { id: entity.id(), owner: entity.owner() };
            show(mirrored, entity.kind_name(), place::of_entity(state, entity), None);
        }
    }
    for it in shown.client().into_iter().flat_map(Client::projectiles) {
        let mirrored = Mirrored { id: it.id, owner: it.owner };
        show(mirrored, "projectile", Some(place::of_projectile(&it)), Some(it.weapon));
    }
    despawn(&mut commands, earlier);
}

fn despawn(commands: &mut Commands, entities: &mut HashMap<EntityId, Entity>) {
    for (_, entity) in entities.drain() {
        if let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_despawn();
        }
    }
}

pub(crate) fn follow_part<T: Fields + PartialEq + Send + Sync>(
    mut commands: Commands,
    shown: Shown,
    mirror: Res<Mirror>,
    mut parts: Query<Option<&mut Part<T>>>,
) {
    for source in shown.state().into_iter().flat_map(|state| state.with::<T>()) {
        let Some((entity, value)) = mirror.entity(source.id()).zip(source.get()) else { continue };
        match parts.get_mut(entity) {
            Ok(Some(mut part)) => _ = part.set_if_neq(Part(value)),
            Ok(None) => _ = commands.entity(entity).try_insert(Part(value)),
            Err(_) => {}
        }
    }
}
