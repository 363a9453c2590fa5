//! The shape of a solid entity, whether it comes from the rules or from the level.

use super::frame::{Frame, Matrix};
use super::{Collider, Model, ModelId, Transit};
use crate::geometry::{Capsule, Contact, Layers, Overlap, Piece, Surface, Sweep};
use crate::level::{Level, Mover};
use crate::math::{Position, Vec3, max};
use crate::world::{Entity, Kind, Rules, Scene, State};

/// Names a [`Form`], for scratch memory that cannot borrow it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FormId {
    Model(ModelId),
    Mover(u16),
}

impl FormId {
    #[inline(always)]
    pub fn of(entity: Entity<'_>) -> Option<Self> {
        let collider = entity.get::<Collider>().filter(|collider| collider.solid)?;
        Some(match entity.kind() {
            Kind::MOVER => Self::Mover(entity.get::<Transit>()?.mover),
            _ => Self::Model(collider.model),
        })
    }

    #[inline]
    pub fn form<'a>(self, rules: &'a Rules, level: &'a Level) -> Option<Form<'a>> {
        match self {
            Self::Model(id) => rules.model(id).map(Form::Model),
            Self::Mover(index) => level.movers().get(usize::from(index)).map(Form::Mover),
        }
    }
}

/// One or more convex pieces, in an entity's own frame.
#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    Model(&'a Model),
    Mover(&'a Mover),
}

impl<'a> Form<'a> {
    #[inline(always)]
    pub fn of(entity: Entity<'a>, level: &'a Level) -> Option<Self> {
        FormId::of(entity)?.form(entity.rules, level)
    }

    /// Of the ball about the entity's position that holds it.
    #[inline]
    pub fn radius(self) -> f32 {
        match self {
            Self::Model(model) => model.radius,
            Self::Mover(mover) => mover.half_extents().length(),
        }
    }

    /// The half extents of the box about the entity's position that holds it, along its own axes.
    #[inline]
    pub fn size(self) -> Vec3 {
        match self {
            Self::Model(model) => model.half_extents,
            Self::Mover(mover) => mover.half_extents(),
        }
    }

    /// Of the box along the world's axes that holds it.
    #[inline]
    pub fn half_extents(self, rotation: &Matrix) -> Vec3 {
        match self {
            Self::Model(model) => {
                (rotation.abs() * model.half_extents).lowest(Vec3::splat(model.radius))
            }
            Self::Mover(mover) => rotation.abs() * mover.half_extents(),
        }
    }

    /// Visits the pieces that are on `layers`, each with where its own origin is.
    #[inline]
    pub fn each_piece(self, layers: Layers, mut visit: impl FnMut(Piece<'a>, Vec3, Surface)) {
        match self {
            Self::Model(model) if model.surface.layers.intersects(layers) => {
                visit(model.piece(), Vec3::ZERO, model.surface);
            }
            Self::Model(_) => {}
            Self::Mover(mover) => {
                for solid in
                    mover.solids().filter(|solid| solid.surface().layers.intersects(layers))
                {
                    let (piece, offset) = solid.primitive.piece(mover.home());
                    visit(piece, offset, solid.surface());
                }
            }
        }
    }

    /// False if a sweep misses the box that holds it by more than rounding.
    #[inline]
    pub fn may_meet(self, &Sweep { shape, start, delta }: &Sweep) -> bool {
        /// In metres: more than `f32` loses over the longest ray.
        const ROUNDING: f32 = 0.005;
        let size = self.size() + shape.half_extents() + Vec3::splat(ROUNDING);
        let (way, middle) = (delta.abs(), start + delta * 0.5);
        let reach = Vec3::new(
            size.y * way.z + size.z * way.y,
            size.z * way.x + size.x * way.z,
            size.x * way.y + size.y * way.x,
        );
        let apart = (middle.abs() - way * 0.5 - size).highest(start.cross(delta).abs() - reach);
        max(max(apart.x, apart.y), apart.z) <= 0.0
    }

    #[inline]
    pub fn sweep(self, sweep: &Sweep, layers: Layers) -> Option<(Contact, Surface)> {
        let mut first: Option<(Contact, Surface)> = None;
        self.each_piece(layers, |piece, offset, surface| {
            if let Some(contact) = piece.sweep(&Sweep { start: sweep.start - offset, ..*sweep })
                && first.is_none_or(|(first, _)| contact.fraction < first.fraction)
            {
                first = Some((Contact { point: contact.point + offset, ..contact }, surface));
            }
        });
        first
    }

    /// As [`sweep`](Self::sweep), for a form that stops movement, and to a fiftieth of a millimetre.
    #[inline]
    pub fn sweep_character(self, sweep: &Sweep) -> Option<Contact> {
        match self {
            Self::Model(model) => model.piece().quick_sweep(sweep),
            Self::Mover(_) => Some(self.sweep(sweep, Layers::MOVEMENT)?.0),
        }
    }

    /// The same for [`overlap`](Self::overlap).
    #[inline]
    pub fn overlap_character(self, shape: Capsule, centre: Vec3) -> Option<Overlap> {
        let Self::Model(model) = self else { return self.overlap(shape, centre, Layers::MOVEMENT) };
        let near = model.piece().quick_clearance(shape, centre, 0.0)?;
        (near.gap < 0.0).then_some(Overlap { depth: -near.gap, normal: near.normal })
    }

    pub fn overlap(self, shape: Capsule, centre: Vec3, layers: Layers) -> Option<Overlap> {
        let mut deepest: Option<Overlap> = None;
        self.each_piece(layers, |piece, offset, _| {
            if let Some(overlap) = piece.overlap(shape, centre - offset)
                && deepest.is_none_or(|deepest| overlap.depth > deepest.depth)
            {
                deepest = Some(overlap);
            }
        });
        deepest
    }
}

/// How far an entity's collider reaches from its position. `None` if it is not solid.
#[inline]
pub(crate) fn collider_radius(entity: Entity<'_>, level: &Level) -> Option<f32> {
    Some(Form::of(entity, level)?.radius())
}

/// The same, and the half extents of its box.
#[inline(always)]
pub(crate) fn collider_size(entity: Entity<'_>, level: &Level) -> Option<(f32, Vec3)> {
    Form::of(entity, level).map(|form| (form.radius(), form.size()))
}

/// The first contact of a sweep with an entity's collider on `layers`, in the entity's own frame.
#[inline(always)]
pub(crate) fn sweep_collider(
    entity: Entity<'_>,
    level: &Level,
    sweep: &Sweep,
    layers: Layers,
) -> Option<(Contact, Surface)> {
    let form = Form::of(entity, level)?;
    form.may_meet(sweep).then(|| form.sweep(sweep, layers))?
}

/// The shortest way out of an entity's collider on `layers`, in the entity's own frame.
pub(crate) fn overlap_collider(
    entity: Entity<'_>,
    level: &Level,
    shape: Capsule,
    centre: Vec3,
    layers: Layers,
) -> Option<Overlap> {
    Form::of(entity, level)?.overlap(shape, centre, layers)
}

impl State {
    /// A test of whether a ray touches an entity's collider on `layers`.
    #[inline]
    pub(crate) fn is_across<'a>(
        &'a self,
        level: &'a Level,
        from: Position,
        delta: Vec3,
        layers: Layers,
    ) -> impl Fn(&Entity<'_>) -> bool {
        let length = delta.length();
        let touches = move |entity: Entity<'_>| {
            let (start, reach) = (
                from - Scene::still(self).position(entity)?,
                collider_radius(entity, level)? + length,
            );
            if start.length_squared() > reach * reach {
                return None;
            }
            let inward = self.pose_of(entity)?.rotation.inverse();
            sweep_collider(
                entity,
                level,
                &Sweep { shape: Capsule::POINT, start: inward * start, delta: inward * delta },
                layers,
            )
        };
        move |entity| touches(*entity).is_some()
    }

    /// How deep `shape` is in the collider on `layers` that it overlaps most, in metres, or 0 if it
    /// is clear. Lifts and doors count, and the rest of the level is for [`Level::penetration`].
    pub fn penetration(
        &self,
        level: &Level,
        shape: Capsule,
        centre: Position,
        layers: Layers,
    ) -> f32 {
        let reach = shape.radius + shape.half_axis.length();
        let depth = |entity: Entity<'_>| {
            let pose = self.pose_of(entity)?;
            let origin = pose.position - centre;
            if origin.length() > collider_radius(entity, level)? + reach {
                return None;
            }
            let frame = Frame { rotation: pose.rotation.into(), origin };
            let (shape, centre) = (frame.capsule_inward(shape), frame.inward(Vec3::ZERO));
            Some(overlap_collider(entity, level, shape, centre, layers)?.depth)
        };
        self.with::<Collider>().filter_map(depth).fold(0.0, max)
    }
}
