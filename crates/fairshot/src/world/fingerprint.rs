//! Whether two programs will compute the same ticks.

use std::fmt::{self, Debug, Write};

use xxhash_rust::xxh3::Xxh3;

use super::Rules;

/// Changes whenever the same tick gives other bits than before, or packets are coded differently.
/// A server and its clients must have the same one.
pub const SIMULATION_VERSION: u32 = 4;

impl Rules {
    /// A hash of the settings, weapons, profiles, models and schema, the same on every platform.
    ///
    /// It cannot see into hooks. Name what they are set up with, and the version of their code, to
    /// [`RulesBuilder::depend_on`](super::RulesBuilder::depend_on).
    pub fn fingerprint(&self) -> u64 {
        let mut hash = Description(Xxh3::new());
        hash.add(&(self.settings(), &self.models, self.hooks.len(), &self.dependencies));
        hash.add(&self.input.slots);
        for kind in &self.kinds {
            let hitboxes = kind.poser.is_some().then_some(kind.hitbox_reach);
            hash.add(&(&kind.layout.name, &kind.layout.slots, kind.limit, hitboxes));
        }
        for message in self.events.iter().chain(&self.commands) {
            hash.add(&(&message.layout.name, &message.layout.slots, message.audience));
        }
        hash.0.digest()
    }
}

/// Hashes values as they print. That is exact for floats, blind to byte order and the width of
/// `usize`, and cannot miss a field that is added later. Give it no address and no `TypeId`.
struct Description(Xxh3);

impl Description {
    fn add(&mut self, value: &dyn Debug) {
        writeln!(self, "{value:?}").expect("hashing cannot fail");
    }
}

impl Write for Description {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::bodies::Model;
    use crate::deathmatch::{Deathmatch, Killed, Score};
    use crate::schema::Audience;
    use crate::weapons::WeaponTable;
    use crate::world::{Kind, KindSpec, Rules, RulesBuilder, Settings};

    fn with_settings(change: fn(&mut Settings)) -> u64 {
        let mut settings = Settings::default();
        change(&mut settings);
        Rules::builder(settings).build().unwrap().fingerprint()
    }

    fn with_rules<T>(change: fn(&mut RulesBuilder) -> T) -> u64 {
        let mut rules = Rules::builder(Settings::default());
        change(&mut rules);
        rules.build().unwrap().fingerprint()
    }

    fn variations() -> Vec<u64> {
        vec![
            with_settings(|_| {}),
            with_settings(|it| it.tick_rate = 60),
            with_settings(|it| it.body_gravity = it.body_gravity.next_up()),
            with_settings(|it| it.profiles[0].radius = 0.41),
            with_settings(|it| {
                let mut weapons: Vec<_> = it.weapons.iter().map(|(_, it)| it.clone()).collect();
                weapons[2].damage += 1.0;
                it.weapons = WeaponTable::new(weapons).unwrap();
            }),
            with_rules(|it| it.model(Model::sphere(0.5, 10.0).unwrap())),
            with_rules(|it| it.model(Model::sphere(0.5, 11.0).unwrap())),
            with_rules(|it| it.kind(KindSpec::new("flag"))),
            with_rules(|it| it.kind(KindSpec::new("flag").limit(2))),
            with_rules(|it| _ = it.extend::<Score>(Kind::PLAYER)),
            with_rules(|it| _ = it.input::<Score>()),
            with_rules(|it| _ = it.command::<Killed>()),
            with_rules(|it| _ = it.event::<Killed>(Audience::All)),
            with_rules(|it| _ = it.event::<Killed>(Audience::Team)),
            with_rules(|it| Deathmatch::default().install(it)),
            with_rules(|it| Deathmatch { teams: 2, ..Deathmatch::default() }.install(it)),
        ]
    }

    #[test]
    fn rules_that_differ_in_any_way_have_different_fingerprints() {
        assert_eq!(BTreeSet::from_iter(variations()).len(), variations().len());
    }

    #[test]
    fn rules_built_twice_have_the_same_fingerprint() {
        assert_eq!(variations(), variations());
    }
}
