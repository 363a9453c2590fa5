//! Cover that breaks, written on the same public hooks as any game.
//!
//! A piece is a fixed body with health. Bullets, blasts and rams all hurt it. When it breaks it
//! stops being solid, and the pieces that stood on it fall. All of that is state, so a rollback
//! undoes it.
//!
//! ```
//! use fairshot::bodies::{Model, ModelId};
//! use fairshot::cover::Cover;
//! use fairshot::math::{Position, Quat, Vec3};
//! use fairshot::world::{Hooks, Pose, Rules, Settings, World};
//!
//! struct Pillar(Cover, ModelId);
//!
//! impl Hooks for Pillar {
//!     fn started(&self, world: &mut World<'_>) {
//!         let mut below = None;
//!         for height in [0.5, 1.5] {
//!             let pose = Pose { position: Position::new(0.0, height, 0.0), rotation: Quat::IDENTITY };
//!             below = self.0.place(world, self.1, pose, 120.0, below);
//!         }
//!     }
//! }
//!
//! let mut rules = Rules::builder(Settings::default());
//! let pillar = Pillar(Cover::install(&mut rules), rules.model(Model::cuboid(Vec3::splat(0.5), 90.0)?));
//! rules.hooks(pillar);
//! # Ok::<(), fairshot::schema::SchemaError>(())
//! ```

use crate::bodies::{Body, Collider, ModelId};
use crate::combat::Damage;
use crate::schema::{Audience, Fields};
use crate::world::{EntityId, Hooks, Kind, KindSpec, Pose, RulesBuilder, World};

const MAX_PIECES: usize = 4096;

/// The part that each piece of cover has.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Piece {
    /// It breaks at 0.
    #[field(range = 0.0..=1_000_000.0, step = 1.0 / 16.0)]
    pub health: f32,
    /// The piece that holds it up.
    pub rests_on: Option<EntityId>,
}

/// Event: the source, a piece of cover, broke. It still exists, but its collider is not solid.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Broken {
    /// Who broke it, if anyone.
    pub by: Option<EntityId>,
}

/// Destructible cover in a set of rules.
#[derive(Clone, Copy, Debug)]
pub struct Cover(Kind);

impl Cover {
    /// Adds the kind `cover`, of which there may be 4,096 pieces, and the hook that breaks them.
    pub fn install(rules: &mut RulesBuilder) -> Self {
        let kind = rules.kind(KindSpec::body("cover").with::<Piece>().limit(MAX_PIECES));
        rules.event::<Broken>(Audience::All).hooks(Breaking(kind));
        Self(kind)
    }

    /// Puts a piece in place. It falls as a body when the piece that it `rests_on` breaks or falls.
    pub fn place(
        self,
        world: &mut World<'_>,
        model: ModelId,
        pose: Pose,
        health: f32,
        rests_on: Option<EntityId>,
    ) -> Option<EntityId> {
        let id = world.place(self.0, model, pose.position, pose.rotation)?;
        world.update(id, |body: &mut Body| body.fixed = true);
        world.set(id, &Piece { health, rests_on });
        Some(id)
    }
}

struct Breaking(Kind);

impl Hooks for Breaking {
    fn damaged(&self, world: &mut World<'_>, damage: &Damage) {
        let id = damage.target;
        let is_solid = world.get::<Collider>(id).is_some_and(|collider| collider.solid);
        let Some(piece) = world.get::<Piece>(id).filter(|_| is_solid) else { return };
        let health = (piece.health - damage.amount).clamp(0.0, f32::MAX);
        world.set(id, &Piece { health, ..piece });
        // Read back, since rounding may have taken the last of it.
        if world.get::<Piece>(id).is_some_and(|stored| stored.health == 0.0) {
            world.update(id, |collider: &mut Collider| collider.solid = false);
            world.emit(id, &Broken { by: damage.attacker });
            self.loosen(world);
        }
    }
}

impl Breaking {
    /// Lets go of every piece whose support has broken or fallen, one storey a pass.
    fn loosen(&self, world: &mut World<'_>) {
        let mut any = true;
        while std::mem::take(&mut any) {
            world.for_each(self.0, |world, id| {
                let stands = |id: EntityId| {
                    world.get::<Body>(id).is_some_and(|it| it.fixed)
                        && world.get::<Collider>(id).is_some_and(|it| it.solid)
                };
                let support = world.get::<Piece>(id).and_then(|piece| piece.rests_on);
                // What a client has not been sent is not gone.
                let is_known = |id: &EntityId| world.is_server() || world.entity(*id).is_some();
                if support.filter(is_known).is_some_and(|support| !stands(support)) && stands(id) {
                    world.update(id, |body: &mut Body| body.fixed = false);
                    any = true;
                }
            });
        }
    }
}
