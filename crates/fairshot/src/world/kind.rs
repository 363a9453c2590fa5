use super::parts::Header;
use super::{Controls, Entity, Transform};
use crate::bodies::{Body, Collider, Vehicle};
use crate::combat::{Arms, Hitboxes, humanoid};
use crate::math::Vec3;
use crate::motion::Character;
use crate::schema::{Fields, Layout};

/// The most words in one entity.
pub(crate) const MAX_ENTITY_WORDS: usize = 128;

type Poser = Box<dyn Fn(Entity<'_>, &mut Hitboxes) + Send + Sync>;

/// The description of a kind of entity: a name, and the structs that each entity holds.
pub struct KindSpec {
    pub(crate) layout: Layout,
    pub(crate) limit: usize,
    pub(crate) poser: Option<Poser>,
    pub(crate) hitbox_reach: f32,
    pub(crate) eye_offset: Option<fn(Entity<'_>) -> Vec3>,
}

impl KindSpec {
    /// The most entities of one kind that [`limit`](Self::limit) may allow.
    pub(crate) const MAX_LIMIT: usize = 65_536;
    const DEFAULT_LIMIT: usize = 1024;

    /// A kind with no fields yet.
    pub fn new(name: &str) -> Self {
        let mut layout = Layout::new(name);
        layout.add::<Header>();
        Self {
            layout,
            limit: Self::DEFAULT_LIMIT,
            poser: None,
            hitbox_reach: 0.0,
            eye_offset: None,
        }
    }

    /// A kind that walks, carries weapons and has human hitboxes. It has a [`Transform`],
    /// [`Controls`], a [`Character`] and [`Arms`], and is dead until it is
    /// [respawned](super::World::respawn).
    pub fn character(name: &str) -> Self {
        Self::new(name)
            .with::<Transform>()
            .with::<Controls>()
            .with::<Character>()
            .with::<Arms>()
            .hitboxes(0.0, humanoid)
    }

    /// A kind that is solid and stays where it is put. It has a [`Transform`] and a [`Collider`].
    /// Make one with [`World::place`](super::World::place).
    pub fn collider(name: &str) -> Self {
        Self::new(name).with::<Transform>().with::<Collider>()
    }

    /// A [`collider`](Self::collider) that is also a rigid [`Body`].
    pub fn body(name: &str) -> Self {
        Self::collider(name).with::<Body>()
    }

    /// A [`body`](Self::body) that is also a [`Vehicle`].
    pub fn vehicle(name: &str) -> Self {
        Self::body(name).with::<Vehicle>()
    }

    /// Gives every entity of the kind a `T`, which starts with all fields at zero.
    pub fn with<T: Fields>(mut self) -> Self {
        self.layout.add::<T>();
        self
    }

    /// Sets how many may exist at once. The default is 1,024.
    pub fn limit(mut self, limit: usize) -> Self {
        self.limit = limit;
        self
    }

    /// Lets shots hit the kind, which needs a [`Transform`].
    ///
    /// `pose` adds hitboxes in the entity's own frame. It must depend only on fields that every
    /// client is sent. No hitbox may stick out more than `reach` metres from the entity's
    /// position, or from its capsule if it is a character.
    pub fn hitboxes(
        mut self,
        reach: f32,
        pose: impl Fn(Entity<'_>, &mut Hitboxes) + Send + Sync + 'static,
    ) -> Self {
        self.poser = Some(Box::new(pose));
        self.hitbox_reach = reach;
        self
    }

    /// Moves a character's [eye](super::State::eye) from its usual place, as a lean does. The offset
    /// is in the entity's own frame, and should keep the eye inside the capsule, and so out of walls.
    pub fn eye_offset(mut self, offset: fn(Entity<'_>) -> Vec3) -> Self {
        self.eye_offset = Some(offset);
        self
    }

    pub(crate) fn has<T: Fields>(&self) -> bool {
        self.layout.offset::<T>().is_some()
    }

    /// Writes the row of a new entity into `buffer`.
    pub(crate) fn blank_row<'a>(
        &self,
        header: &Header,
        buffer: &'a mut [i32; MAX_ENTITY_WORDS],
    ) -> &'a mut [i32] {
        let row = &mut buffer[..self.layout.slots.len()];
        self.layout.fill_blank(row);
        header.write(row);
        row
    }
}
