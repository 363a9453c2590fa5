//! Which contacts have a floor or a wall behind them, and in what order.

use super::{Contact, Rigid};
use crate::bodies::tolerance::{BACKING, MARGIN};
use crate::math::Vec3;

/// Ends a body's list of contacts.
const END: u32 = u32::MAX;

/// A contact whose first body cannot give way, because of what is behind it.
#[derive(Clone, Copy)]
pub(super) struct Brace {
    pub contact: usize,
    pub body: usize,
    /// How many bodies lie between it and what is immovable.
    pub depth: u32,
    /// The immovable body, and the way that it pushes.
    pub root: usize,
    direction: Vec3,
}

#[derive(Default)]
pub(super) struct Bracing {
    braces: Vec<Brace>,
    braced: Vec<bool>,
    /// For each body, its latest link.
    heads: Vec<u32>,
    /// A contact between two bodies that can move, and the link before it.
    links: Vec<(u32, u32)>,
}

impl Bracing {
    /// Spreads outward from everything immovable, and turns each contact that it reaches to face away.
    pub fn order(&mut self, contacts: &mut [Contact], rigids: &[Rigid]) {
        self.braces.clear();
        self.links.clear();
        self.braced.clear();
        self.heads.clear();
        self.heads.resize(rigids.len(), END);
        for (index, contact) in contacts.iter().enumerate() {
            let [root, body] = contact.bodies;
            self.braced.push(!rigids[root].is_movable());
            if self.braced[index] {
                self.braces.push(Brace {
                    contact: index,
                    body,
                    depth: 0,
                    root,
                    direction: contact.normal,
                });
                continue;
            }
            for body in contact.bodies {
                self.links.push((index as u32, self.heads[body]));
                self.heads[body] = self.links.len() as u32 - 1;
            }
        }

        let mut next = 0;
        while let Some(&brace) = self.braces.get(next) {
            next += 1;
            if contacts[brace.contact].least_gap < MARGIN || contacts[brace.contact].impact > 0.0 {
                self.spread(brace, contacts);
            }
        }
        // The ground is solved last of a body's supports, so that it has the last word.
        self.braces
            .sort_unstable_by_key(|it| (it.depth, it.body, it.root == super::GROUND, it.contact));
    }

    fn spread(&mut self, from: Brace, contacts: &mut [Contact]) {
        let mut link = self.heads[from.body];
        while let Some(&(index, before)) = self.links.get(link as usize) {
            link = before;
            let (index, contact) = (index as usize, &mut contacts[index as usize]);
            let outward = if contact.bodies[0] == from.body { 1.0 } else { -1.0 };
            if self.braced[index] || contact.normal.dot(from.direction) * outward < BACKING {
                continue;
            }
            if outward < 0.0 {
                contact.reverse();
            }
            self.braced[index] = true;
            self.braces.push(Brace {
                contact: index,
                body: contact.bodies[1],
                depth: from.depth + 1,
                ..from
            });
        }
    }

    /// The supports of one body after another, nearest to the ground first.
    pub fn groups(&self) -> impl DoubleEndedIterator<Item = &[Brace]> {
        self.braces.chunk_by(|a, b| (a.depth, a.body) == (b.depth, b.body))
    }

    pub fn contacts(&self) -> impl Iterator<Item = usize> {
        self.braces.iter().map(|brace| brace.contact)
    }

    pub fn holds(&self, contact: usize) -> bool {
        self.braced[contact]
    }
}
