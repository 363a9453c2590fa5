//! The solid stretches along a ray, for shooting through walls.

use std::iter::Peekable;

use arrayvec::ArrayVec;

use super::Level;
use crate::geometry::{Boundary, Layers, MOST_NESTED, Span, Spans, Surface};
use crate::math::{Position, Vec3, min};

/// A stretch of a ray that lies in one solid. See [`Level::crossings`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// The fraction of the ray at which it begins, from 0 to 1.
    pub entry: f32,
    /// The fraction at which it ends. It is above 1 if the ray ends inside, and infinite for terrain.
    pub exit: f32,
    /// The unit vector out of the solid where it begins, which faces the ray's start. If the ray
    /// starts inside, it is that of the nearest face.
    pub entry_normal: Vec3,
    /// The unit vector out of the solid where it ends.
    pub exit_normal: Vec3,
    /// What the solid is. For a mesh, the surface of the triangle that the ray went in by.
    pub surface: Surface,
}

impl Level {
    /// Every solid stretch on `layers` that begins between `from` and `from + delta`, in order.
    /// It allocates nothing, and finds each one only when it is asked for.
    ///
    /// - Stretches never overlap. Where solids are flush or overlap, one's `exit` equals the next
    ///   one's `entry`. The solid that was entered last has the overlap, so a plate inside a wall
    ///   gives wall, plate, wall.
    /// - Triangles that share a [`tag`](Surface::tag) are one mesh, solid from a front face to
    ///   the back face that closes it. Any other triangle is a sheet, whose `exit` is its `entry`:
    ///   a lone one, one with a twin that faces the other way, or the way out of a mesh that the
    ///   ray started in.
    /// - Terrain has no exit, and is the last stretch.
    pub fn crossings(
        &self,
        from: Position,
        delta: Vec3,
        layers: Layers,
    ) -> impl Iterator<Item = Crossing> {
        let spans = Spans::new(&self.geometry, from, delta, layers);
        let length = spans.as_ref().map_or(0.0, Spans::length);
        let mut stretches = spans.map(|spans| Stretches {
            ahead: spans.peekable(),
            inside: ArrayVec::new(),
            reached: Boundary { distance: f64::NEG_INFINITY, normal: Vec3::ZERO },
        });
        std::iter::from_fn(move || stretches.as_mut()?.next())
            .take_while(move |span| span.entry.distance <= length + Boundary::FLUSH)
            .map(move |Span { entry, exit, surface }| Crossing {
                entry: min((entry.distance / length) as f32, 1.0),
                exit: (exit.distance / length) as f32,
                entry_normal: entry.normal,
                exit_normal: exit.normal,
                surface,
            })
    }
}

/// Cuts spans that may overlap into stretches that do not.
struct Stretches<'a> {
    ahead: Peekable<Spans<'a>>,
    /// The solids that the ray has gone into, the latest last.
    inside: ArrayVec<Span, MOST_NESTED>,
    /// The end of the last stretch.
    reached: Boundary,
}

impl Stretches<'_> {
    fn next(&mut self) -> Option<Span> {
        while self.reached.distance < f64::INFINITY {
            let here = self.reached.distance + Boundary::FLUSH;
            self.inside.retain(|span| span.exit.distance > here);
            let is_in_the_open = self.inside.is_empty();
            let entered = self.ahead.next_if(|span| is_in_the_open || span.entry.distance <= here);
            let mut stretch = match entered {
                Some(span) => self.enter(span),
                None => Span { entry: self.reached.reversed(), ..*self.inside.last()? },
            };
            if stretch.exit.distance < f64::INFINITY
                && let Some(next) = self.ahead.peek()
                && next.entry.distance < stretch.exit.distance - Boundary::FLUSH
            {
                if next.entry.distance <= stretch.entry.distance + Boundary::FLUSH {
                    self.reached = stretch.entry.reversed();
                    continue;
                }
                stretch.exit = next.entry.reversed();
            }
            self.reached = stretch.exit;
            return Some(stretch);
        }
        None
    }

    /// Notes a solid, and closes the crack or the overlap that rounding may have left before it.
    fn enter(&mut self, mut span: Span) -> Span {
        let reached = self.reached.distance;
        if span.entry.distance <= reached + Boundary::FLUSH {
            span.entry.distance = reached;
        }
        if span.exit.distance <= span.entry.distance + Boundary::FLUSH {
            span.exit.distance = span.entry.distance;
        }
        if self.inside.is_full() {
            self.inside.remove(0);
        }
        self.inside.push(span);
        span
    }
}
