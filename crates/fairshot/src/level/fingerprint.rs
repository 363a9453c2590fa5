use xxhash_rust::xxh3::Xxh3;

use super::{Level, Solid};

impl Level {
    /// A hash of all that affects play, the same on every platform. It is worked out once.
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hash = Xxh3::new();
            let moving = self.movers.iter().flat_map(|mover| mover.solids());
            let stored = self.geometry.stored_primitives();
            stored
                .map(|(primitive, surface)| Solid { primitive, surface })
                .chain(moving)
                .for_each(|solid| add_solid(&mut hash, solid));
            let routes: Vec<_> = self.movers.iter().map(|mover| mover.route()).collect();
            hash.update(format!("{:?}{:?}{routes:?}", self.spawns, self.materials).as_bytes());
            hash.digest()
        })
    }
}

fn add_solid(hash: &mut Xxh3, solid: Solid) {
    let surface = solid.surface();
    hash.update(&surface.layers.0.to_le_bytes());
    hash.update(&surface.material.to_le_bytes());
    hash.update(&surface.tag.to_le_bytes());
    solid.vertices().flat_map(|at| at.0).for_each(|steps| hash.update(&steps.to_le_bytes()));
}
