//! The trees of a baked level: those of its prefabs, then that of its own solids, then that of its parts.

use super::tree::{Item, Tree};
use super::{Parts, Primitive, Read, Sink, Source, StaticGeometry, Surface};

/// Gives geometry its stored trees, in that order. If they are of a layout that this release does
/// not use, it builds new ones.
pub(crate) struct Trees<'a>(Option<Source<'a>>);

impl<'a> Trees<'a> {
    pub(crate) fn write(geometry: &StaticGeometry, sink: &mut impl Sink) {
        sink.put(Tree::LAYOUT);
        geometry.parts().prefabs.iter().for_each(|prefab| prefab.tree().write(sink));
        geometry.tree().write(sink);
        geometry.tree_of_parts().write(sink);
    }

    pub(crate) fn open(bytes: &'a [u8]) -> Read<Self> {
        let mut source = Source(bytes);
        Ok(Self((source.get::<u32>()? == Tree::LAYOUT).then_some(source)))
    }

    /// As [`StaticGeometry::new`].
    pub(crate) fn index(&mut self, solids: Vec<(Primitive, Surface)>) -> Read<StaticGeometry> {
        let (geometry, items) = StaticGeometry::unindexed(solids);
        Ok(geometry.with_tree(self.next(items)?))
    }

    /// As [`StaticGeometry::with_parts`].
    pub(crate) fn join(mut self, geometry: StaticGeometry, parts: Parts) -> Read<StaticGeometry> {
        let tree = self.next(parts.items())?;
        Ok(geometry.with_assembly(parts, tree))
    }

    fn next(&mut self, items: Vec<Item>) -> Read<Tree> {
        match &mut self.0 {
            Some(source) => Tree::read(source, &items),
            None => Ok(Tree::new(items)),
        }
    }
}
