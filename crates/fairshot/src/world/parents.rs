//! Fixing entities to each other, and letting go.

use super::{EntityId, Pose, Transform, World};
use crate::math::Position;

impl World<'_> {
    /// Makes an entity move with `parent`, or with `None` lets it go. It stays where it is.
    ///
    /// It is then sent, drawn and rewound in its parent's frame. A character does not turn its
    /// frame when it looks around. When a parent is removed, its children are let go.
    pub fn attach(&mut self, id: EntityId, parent: Option<EntityId>) {
        let Some(pose) = self.pose(id) else { return };
        let frame = parent.filter(|parent| *parent != id).and_then(|it| Some((it, self.pose(it)?)));
        let Pose { position, rotation } = frame.map_or(pose, |(_, frame)| {
            let inward = frame.rotation.inverse();
            let position = Position::ORIGIN + inward * (pose.position - frame.position);
            Pose { position, rotation: inward * pose.rotation }
        });
        let parent = frame.map(|(parent, _)| parent);
        self.update(id, |it: &mut Transform| *it = Transform { position, rotation, parent, ..*it });
    }

    /// Lets go of everything whose parent is `doomed`.
    pub(super) fn orphan(&mut self, doomed: impl Fn(&Self, EntityId) -> bool) {
        for (kind, _) in self.rules.kinds().filter(|(_, spec)| spec.has::<Transform>()) {
            self.for_each_row(kind, |world, id, index| {
                let parent = world.entity_at(kind, index).get().and_then(|it: Transform| it.parent);
                if parent.is_some_and(|parent| doomed(world, parent)) {
                    world.attach(id, None);
                }
            });
        }
    }
}
