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
        for (kind, spec) in self.rules.kinds() {
            let Some(transform) = spec.layout.offset::<Transform>() else { continue };
            // Letting go adds and removes no rows.
            for index in 0..self.tables[kind.index()].len() {
                let child = self.entity_at(kind, index);
                if Transform::parent_in(&child.row[transform..]).is_some_and(|it| doomed(self, it))
                {
                    self.attach(child.id(), None);
                }
            }
        }
    }
}
