//! Where a client puts an entity that a snapshot left out: on from where it last was, at the
//! velocity that it then had. The server runs the same code to know what the client drew.

use super::{
    Entity, EntityId, History, KindSpec, MAX_ENTITY_WORDS, Rules, Scene, State, Transform,
};
use crate::bodies::{Body, Collider};
use crate::math::{Quat, Vec3, min};
use crate::motion::Character;
use crate::schema::Fields;

/// Seconds with no news after which an entity stops, rather than run on through walls. It
/// outlasts three lost packets in a row that each had the entity in it.
const MAX_RECKONING: f32 = 0.5;

/// How fast an entity moves and turns by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Course {
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Course {
    /// Zero for what is dead, fixed or carried by a parent.
    #[inline]
    pub fn of(entity: Entity<'_>) -> Self {
        let own = match entity.get::<Character>() {
            Some(it) => it.alive.then_some(Self { velocity: it.velocity, spin: Vec3::ZERO }),
            None => entity
                .get::<Body>()
                .filter(|it| !it.fixed && entity.get::<Collider>().is_some_and(|it| it.solid))
                .map(|it| Self { velocity: it.velocity, spin: it.angular_velocity }),
        };
        let is_free = |_: &Self| entity.get::<Transform>().is_some_and(|it| it.parent.is_none());
        own.filter(is_free).unwrap_or_default()
    }

    /// How long a course is followed for, in `ticks` with no news.
    pub fn seconds(ticks: i32, rules: &Rules) -> f32 {
        min(ticks as f32 * rules.tick_seconds(), MAX_RECKONING)
    }

    pub fn is_still(self) -> bool {
        self == Self::default()
    }
}

impl Entity<'_> {
    /// Writes into `row` this entity as it is reckoned to be `ticks` later.
    pub(crate) fn reckon(self, ticks: i32, row: &mut [i32]) {
        row.copy_from_slice(self.row);
        let course = if ticks > 0 { Course::of(self) } else { Course::default() };
        let Some(start) = self.spec.layout.offset::<Transform>().filter(|_| !course.is_still())
        else {
            return;
        };
        let seconds = Course::seconds(ticks, self.rules);
        let mut transform = Transform::read(&row[start..]);
        transform.position = transform.position + course.velocity * seconds;
        if course.spin == Vec3::ZERO {
            return Transform::write_position(transform.position, &mut row[start..]);
        }
        transform.rotation = Quat::from_turn(course.spin * seconds) * transform.rotation;
        transform.write(&mut row[start..]);
    }
}

impl KindSpec {
    /// Where the velocity is in a row. It leads both the parts that have one.
    #[inline]
    pub(crate) fn velocity_offset(&self) -> Option<usize> {
        self.layout.offset::<Character>().or_else(|| self.layout.offset::<Body>())
    }
}

/// An entity that a shooter drew by reckoning, since their picture's snapshots left it out.
///
/// The server lists these in the [`Record`](super::Record), so the tick rebuilds what was drawn
/// from its history and knows nothing of clients.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reckoned {
    pub id: EntityId,
    /// For each of the picture's two snapshots, the ticks since the row that the shooter had.
    pub ages: [u8; 2],
    /// Whether it was drawn further than [`MAX_DRIFT`](Self::MAX_DRIFT) from where it was.
    pub strayed: bool,
}

impl Reckoned {
    /// In metres. Within this, the bounds of the real entity find the drawn one.
    pub const MAX_DRIFT: f32 = 0.1;
}

/// All that was reckoned in one picture, and the history to rebuild it from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reckonings<'a> {
    /// In order of id.
    pub list: &'a [Reckoned],
    pub history: Option<&'a History>,
}

impl<'a> Reckonings<'a> {
    #[inline]
    pub fn get(self, id: EntityId) -> Option<Reckoned> {
        self.list.binary_search_by_key(&id, |it| it.id).ok().map(|index| self.list[index])
    }

    /// How much wider a search of the real entities must be to find all but the strays. A rider
    /// has its parent's drift as well as its own.
    #[inline]
    pub fn slack(self) -> f32 {
        if self.list.is_empty() { 0.0 } else { 2.0 * Reckoned::MAX_DRIFT }
    }

    pub fn strays(self) -> impl Iterator<Item = EntityId> {
        self.list.iter().filter(|it| it.strayed).map(|it| it.id)
    }

    /// Writes into `row` an entity as it was drawn in `scene`, if it was reckoned.
    pub fn draw(self, id: EntityId, scene: Scene<'_>, row: &mut [i32]) -> Option<()> {
        let ages = self.get(id)?.ages.map(i32::from);
        let sent =
            |snapshot: &State, age: i32| self.history?.frame(snapshot.tick() + -age)?.entity(id);
        let (first, second) = (sent(scene.from, ages[0])?, sent(scene.to, ages[1])?);
        first.reckon(ages[0], row);
        if scene.fraction > 0 && first.leads_to(second) {
            let later = &mut [0; MAX_ENTITY_WORDS][..row.len()];
            second.reckon(ages[1], later);
            first.spec.layout.blend(row, later, scene.fraction);
        }
        Some(())
    }
}
