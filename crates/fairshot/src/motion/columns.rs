//! Reading and writing characters straight in their tables.

use super::Character;
use super::walker::Walker;
use crate::bodies::Collider;
use crate::math::Vec3;
use crate::schema::Fields;
use crate::world::{Controls, Entity, KindSpec, Scope, Transform, World};

/// Where the parts of one kind of character start in its rows.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    transform: u8,
    controls: u8,
    character: u8,
    /// It is a collider too, so moving it wakes what rests on it.
    is_solid: bool,
}

impl Columns {
    /// `None` for a kind that does not walk.
    pub fn of(spec: &KindSpec) -> Option<Self> {
        Some(Self {
            character: spec.layout.offset::<Character>()?.try_into().ok()?,
            transform: spec.layout.offset::<Transform>()?.try_into().ok()?,
            controls: spec.layout.offset::<Controls>()?.try_into().ok()?,
            is_solid: spec.has::<Collider>(),
        })
    }

    /// `None` for a character that is dead or rides something.
    #[inline(always)]
    pub fn read(self, entity: Entity<'_>, row: usize, scope: &Scope) -> Option<Walker> {
        let character = Character::read(&entity.row[self.character.into()..]);
        let transform = Transform::read(&entity.row[self.transform.into()..]);
        (character.alive && transform.parent.is_none()).then(|| Walker {
            id: entity.id(),
            columns: self,
            row,
            feet: transform.position,
            character,
            controls: Controls::read(&entity.row[self.controls.into()..]),
            simulated: scope.holds(entity, transform.position, Vec3::ZERO),
            step: Vec3::ZERO,
            push: Vec3::ZERO,
            carry: Vec3::ZERO,
            in_crush: false,
            is_parted: false,
        })
    }

    /// Does what [`World::set`] would, and leaves anything unusual to it.
    #[inline]
    pub fn write(self, world: &mut World<'_>, walker: &Walker) {
        let table = &mut world.state.tables[walker.id.kind().index()];
        if !self.is_solid && table.id_at(walker.row) == Some(walker.id) {
            let row = table.row_mut(walker.row);
            Transform::write_position(walker.feet, &mut row[self.transform.into()..]);
            if walker.character.write(&mut row[self.character.into()..]) {
                return;
            }
        }
        set(world, walker);
    }
}

#[cold]
fn set(world: &mut World<'_>, walker: &Walker) {
    world.update(walker.id, |transform: &mut Transform| transform.position = walker.feet);
    world.set(walker.id, &walker.character);
}
