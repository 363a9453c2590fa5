use std::fmt;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::hints::Hints;
use super::{
    Entity, EntityId, Kind, KindSpec, Player, PlayerId, Pose, Rules, Table, Tick, Transform,
};
use crate::math::{Position, Vec3};
use crate::motion::Character;
use crate::schema::Fields;

/// The whole of a match at one tick, as flat integers.
///
/// Saving it is a clone, and `clone_from` restores it without allocating. A client's copy has
/// zero in the fields that it may not know.
pub struct State {
    rules: Arc<Rules>,
    pub(crate) tick: Tick,
    pub(crate) tables: Vec<Table>,
    hints: Hints,
}

impl State {
    /// A state with no entities.
    pub fn new(rules: &Arc<Rules>, tick: Tick) -> Self {
        let tables = rules.kinds.iter().map(|kind| Table::new(kind.layout.slots.len())).collect();
        Self { rules: rules.clone(), tick, tables, hints: Hints::new() }
    }

    /// The last tick that ran.
    #[inline]
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The rules that it runs under.
    #[inline]
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The same entities under other rules, if those have the same kinds and fields.
    pub(crate) fn under(&self, rules: &Arc<Rules>) -> Option<Self> {
        let same_fields = |(old, new): (&KindSpec, &KindSpec)| old.layout.slots == new.layout.slots;
        let (old, new) = (&self.rules.kinds, &rules.kinds);
        let fits = old.len() == new.len() && old.iter().zip(new).all(same_fields);
        fits.then(|| Self { rules: rules.clone(), ..self.clone() })
    }

    /// A hash of every word, the same on every platform.
    pub fn hash(&self) -> u64 {
        self.tables.iter().fold(self.tick.0.into(), |hash, table| {
            xxh3_64_with_seed(bytemuck::cast_slice(table.words()), hash)
        })
    }

    /// An entity, if it exists.
    #[inline]
    pub fn entity(&self, id: EntityId) -> Option<Entity<'_>> {
        self.entity_near(id, self.hints.get(id))
    }

    /// The same, found at once if it is in the `likely` row of its table.
    #[inline(always)]
    pub(crate) fn entity_near(&self, id: EntityId, likely: usize) -> Option<Entity<'_>> {
        let (rules, kind) = (&*self.rules, id.kind().index());
        match self.tables.get(kind)?.row_with(id, likely) {
            Some(row) => Some(Entity { rules, spec: rules.kinds.get(kind)?, row }),
            None => self.entity_afar(id),
        }
    }

    #[inline(never)]
    fn entity_afar(&self, id: EntityId) -> Option<Entity<'_>> {
        Some(self.entity_at(id.kind(), self.search(&self.tables[id.kind().index()], id)?))
    }

    /// Says in which row an entity is that is about to be asked for.
    #[inline]
    pub(crate) fn expect_at(&self, id: EntityId, row: usize) {
        self.hints.set(id, row);
    }

    /// An entity's `T`, if it exists and has one.
    #[inline]
    pub fn get<T: Fields>(&self, id: EntityId) -> Option<T> {
        self.entity(id)?.get()
    }

    /// Every entity, in order of id.
    pub fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        self.rules.kinds().flat_map(|(kind, _)| self.of_kind(kind))
    }

    /// The entities of one kind, in order of id.
    #[inline]
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Entity<'_>> {
        let rules = &*self.rules;
        let (rows, spec) = match self.tables.get(kind.index()) {
            Some(table) => (table.rows(), &rules.kinds[kind.index()]),
            None => ([].chunks_exact(1), &rules.kinds[0]),
        };
        rows.map(move |row| Entity { rules, spec, row })
    }

    /// The entities that have a `T`, in order of id.
    pub fn with<T: Fields>(&self) -> impl Iterator<Item = Entity<'_>> {
        let kinds = self.rules.kinds().filter(|(_, spec)| spec.has::<T>());
        kinds.flat_map(|(kind, _)| self.of_kind(kind))
    }

    /// The entity that a player sees from and steers.
    pub fn viewpoint(&self, player: PlayerId) -> Option<Entity<'_>> {
        self.entity(self.get::<Player>(player.entity())?.viewpoint?)
    }

    /// Whether two players are one, or on one team.
    pub fn are_allies(&self, first: PlayerId, second: PlayerId) -> bool {
        let team = |player: PlayerId| self.get::<Player>(player.entity()).map_or(0, |it| it.team);
        first == second || (team(first) != 0 && team(first) == team(second))
    }

    /// Whether two entities belong to one player, or to one team. The first may be from the past.
    pub fn are_friends(&self, first: Entity<'_>, second: EntityId) -> bool {
        let second = self.entity(second).and_then(Entity::owner);
        first.owner().zip(second).is_some_and(|(first, second)| self.are_allies(first, second))
    }

    /// Where an entity is in the world.
    pub fn pose(&self, id: EntityId) -> Option<Pose> {
        self.pose_of(self.entity(id)?)
    }

    pub(crate) fn pose_of(&self, entity: Entity<'_>) -> Option<Pose> {
        Some(Pose::resolve(entity.get::<Transform>()?, |parent| self.get(parent)))
    }

    /// Where a character looks and fires from.
    pub fn eye(&self, id: EntityId) -> Option<Position> {
        let entity = self.entity(id)?;
        let (character, pose) = (entity.get::<Character>()?, self.pose_of(entity)?);
        let height = self.rules.profile(&character).eye_height(character.crouch);
        let offset = entity.spec.eye_offset.map_or(Vec3::ZERO, |offset| offset(entity));
        Some(pose.position + pose.rotation * (Vec3::Y * height + offset))
    }

    #[inline]
    pub(crate) fn entity_at(&self, kind: Kind, index: usize) -> Entity<'_> {
        let row = self.tables[kind.index()].row(index);
        Entity { rules: &self.rules, spec: &self.rules.kinds[kind.index()], row }
    }

    /// Replaces an entity's `T`, outside a tick.
    pub(crate) fn store<T: Fields>(&mut self, id: EntityId, value: &T) {
        if let Some(words) = self.part_mut::<T>(id) {
            value.write(words);
        }
    }

    /// The words of an entity's `T`.
    #[inline]
    pub(crate) fn part_mut<T: Fields>(&mut self, id: EntityId) -> Option<&mut [i32]> {
        let start = self.rules.kinds.get(id.kind().index())?.layout.offset::<T>()?;
        Some(&mut self.row_mut(id)?[start..])
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, id: EntityId) -> Option<&mut [i32]> {
        let index = self.index_of(id)?;
        Some(self.tables[id.kind().index()].row_mut(index))
    }

    #[inline]
    fn index_of(&self, id: EntityId) -> Option<usize> {
        let (table, likely) = (self.tables.get(id.kind().index())?, self.hints.get(id));
        if table.id_at(likely) == Some(id) { Some(likely) } else { self.search(table, id) }
    }

    #[inline(never)]
    fn search(&self, table: &Table, id: EntityId) -> Option<usize> {
        table.search(id).ok().inspect(|&index| self.hints.set(id, index))
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self {
            rules: self.rules.clone(),
            tick: self.tick,
            tables: self.tables.clone(),
            hints: Hints::new(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.rules, &source.rules) {
            *self = source.clone();
            return;
        }
        self.tick = source.tick;
        self.tables.iter_mut().zip(&source.tables).for_each(|(to, from)| to.copy_from(from));
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.tick == other.tick && self.tables == other.tables
    }
}

impl fmt::Debug for State {
    /// Lists every word that is not zero, by name.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "tick {}", self.tick)?;
        for entity in self.entities() {
            write!(formatter, "{}", entity.kind_name())?;
            let words = entity.spec.layout.slots.iter().zip(entity.row);
            for (slot, word) in words.filter(|(_, word)| **word != 0) {
                write!(formatter, " {}={word}", slot.name)?;
            }
            writeln!(formatter)?;
        }
        Ok(())
    }
}
