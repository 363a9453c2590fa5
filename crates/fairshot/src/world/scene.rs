use super::{
    Claim, Entity, EntityId, MAX_ENTITY_WORDS, Picture, Pose, Reckonings, State, Transform, World,
};
use crate::math::Position;

/// The world between two states. Drawing and rewinding both go through this, so that they agree.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub from: &'a State,
    pub to: &'a State,
    /// Of 65,536.
    pub fraction: u16,
    /// Props that are somewhere else than the states say.
    pub claims: &'a [Claim],
    /// Entities that were drawn from earlier rows than the states have.
    pub reckoned: Reckonings<'a>,
}

impl World<'_> {
    /// A picture as it was drawn, from the history.
    #[inline]
    pub(crate) fn scene(&self, picture: Picture) -> Scene<'_> {
        self.history.drawn(picture, self.state, self.record)
    }
}

impl<'a> Scene<'a> {
    pub fn between(from: &'a State, to: &'a State, fraction: u16) -> Self {
        Self { from, to, fraction, claims: &[], reckoned: Reckonings::default() }
    }

    pub fn still(state: &'a State) -> Self {
        Self::between(state, state, 0)
    }

    /// Whether two scenes are the very same.
    pub fn is(self, other: Self) -> bool {
        std::ptr::eq(self.from, other.from)
            && std::ptr::eq(self.to, other.to)
            && self.fraction == other.fraction
    }

    /// Moves `row`, a copy of `entity` in the first state, to its place in the scene.
    /// An entity that is about to jump or to vanish waits where it is.
    fn advance(self, entity: Entity<'_>, likely: usize, row: &mut [i32]) {
        if self.fraction == 0 {
            return;
        }
        if let Some(later) = entity.continued_near(self.to, likely) {
            entity.spec.layout.blend(row, later.row, self.fraction);
        }
    }

    /// One entity as it is in the scene, with `buffer` to hold it.
    pub fn entity<'b>(
        self,
        id: EntityId,
        buffer: &'b mut [i32; MAX_ENTITY_WORDS],
    ) -> Option<Entity<'b>>
    where
        'a: 'b,
    {
        Some(self.copy(self.from.entity(id)?, 0, buffer))
    }

    /// The same for an entity of the first state that is in the `likely` row of its table. The
    /// buffer is filled only if the entity is otherwise in the scene.
    #[inline]
    pub fn show<'b>(
        self,
        entity: Entity<'b>,
        likely: usize,
        buffer: &'b mut Option<[i32; MAX_ENTITY_WORDS]>,
    ) -> Entity<'b> {
        if self.fraction == 0 && self.claims.is_empty() && self.reckoned.list.is_empty() {
            return entity;
        }
        self.copy(entity, likely, buffer.insert([0; MAX_ENTITY_WORDS]))
    }

    fn copy<'b>(self, entity: Entity<'b>, likely: usize, buffer: &'b mut [i32]) -> Entity<'b> {
        let row = &mut buffer[..entity.row.len()];
        if self.reckoned.draw(entity.id(), self, row).is_none() {
            row.copy_from_slice(entity.row);
            self.advance(entity, likely, row);
        }
        self.claims
            .iter()
            .filter(|claim| claim.id == entity.id())
            .for_each(|claim| claim.apply(entity.spec, row));
        Entity { row, ..entity }
    }

    /// Where an entity of this scene is in the world.
    pub fn pose(self, entity: Entity<'_>) -> Option<Pose> {
        let parent = |id: EntityId| self.entity(id, &mut [0; MAX_ENTITY_WORDS])?.get();
        Some(Pose::resolve(entity.get::<Transform>()?, parent))
    }

    /// The same without the rotation, which is most of the work.
    #[inline]
    pub fn position(self, entity: Entity<'_>) -> Option<Position> {
        let words = &entity.row[entity.spec.layout.offset::<Transform>()?..];
        Transform::free_position(words).or_else(|| Some(self.pose(entity)?.position))
    }

    /// Writes out the whole scene.
    pub fn copy_into(self, state: &mut State) {
        state.clone_from(self.from);
        for (kind, _) in self.from.rules().kinds() {
            let rows = state.tables[kind.index()].rows_mut();
            for (index, (entity, row)) in self.from.of_kind(kind).zip(rows).enumerate() {
                self.advance(entity, index, row);
            }
        }
    }
}
