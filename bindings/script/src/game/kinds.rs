use fairshot::combat::Hitbox;
use fairshot::math::max;
use fairshot::world::{KindSpec, Transform};

/// What a kind has before the game adds its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// Nothing.
    Plain,
    /// A `Transform`.
    Placed,
    /// All that it takes to walk, shoot and be hit.
    Character,
    /// A solid shape that stays where it is put.
    Collider,
    /// A rigid body.
    Body,
    /// A body that can be driven.
    Vehicle,
}

#[derive(Clone)]
pub(super) struct OwnKind {
    pub name: String,
    pub base: Base,
    pub limit: Option<usize>,
    pub hitboxes: Vec<Hitbox>,
}

impl OwnKind {
    pub fn spec(&self) -> KindSpec {
        let mut spec = match self.base {
            Base::Plain => KindSpec::new(&self.name),
            Base::Placed => KindSpec::new(&self.name).with::<Transform>(),
            Base::Character => KindSpec::character(&self.name),
            Base::Collider => KindSpec::collider(&self.name),
            Base::Body => KindSpec::body(&self.name),
            Base::Vehicle => KindSpec::vehicle(&self.name),
        };
        if let Some(limit) = self.limit {
            spec = spec.limit(limit);
        }
        let hitboxes = self.hitboxes.clone();
        match hitboxes.iter().map(|it| it.centre().length() + it.reach()).reduce(max) {
            None => spec,
            Some(reach) => spec.hitboxes(reach, move |_, posed| {
                hitboxes.iter().for_each(|hitbox| _ = posed.add(*hitbox));
            }),
        }
    }
}
