//! A game, described by calls.

mod fields;
mod kinds;
mod settings;

use std::sync::Arc;

use fairshot::bodies::Model;
use fairshot::combat::{Hitbox, Hitboxes};
use fairshot::deathmatch::Deathmatch;
use fairshot::schema::Audience;
use fairshot::weapons::WeaponTable;
use fairshot::world::{Kind, Rules, Settings};
use fields::Declared;
pub use fields::{FieldSpec, FieldType, Home};
pub use kinds::Base;
use kinds::OwnKind;

use crate::hooks::Scripted;
use crate::{Fault, Hook, Result, Script, Value, numbers};

const BUILT_IN_KINDS: [(&str, Kind); 3] =
    [("player", Kind::PLAYER), ("match", Kind::MATCH), ("mover", Kind::MOVER)];

/// The name of the deathmatch's kind.
const CHARACTER: &str = "character";

/// All that a server and its clients must agree on, apart from the level. Each takes a copy.
///
/// Its rules are those of a Rust game that installs the deathmatch first, and then adds kinds,
/// models, parts and hooks, each in the order of the calls.
#[derive(Clone, Default)]
pub struct Game {
    settings: Settings,
    deathmatch: Option<Deathmatch>,
    loadout: Option<Vec<String>>,
    kinds: Vec<OwnKind>,
    models: Vec<Model>,
    parts: Vec<Declared>,
    scripts: Vec<Scripted>,
    dependencies: Vec<String>,
}

impl Game {
    /// Changes a setting: a number or flag of [`Settings`] such as `tick_rate`, `wind`,
    /// `air_density`, one of the first profile's such as `profile.walk_speed`, or one of the
    /// deathmatch's such as `deathmatch.teams`. Ranges are checked when the rules are built.
    pub fn set(&mut self, name: &str, value: Value) -> Result {
        match name.strip_prefix("deathmatch.") {
            Some(option) => settings::set_option(self.installed_deathmatch()?, option, value),
            None => settings::set(&mut self.settings, name, value),
        }
    }

    /// Replaces the weapons, which start as the presets.
    pub fn set_weapons(&mut self, weapons: WeaponTable) {
        self.settings.weapons = weapons;
    }

    /// Adds health, death, respawns and score. Its kind is `character`.
    pub fn add_deathmatch(&mut self) -> Result {
        self.check_new_kind(CHARACTER)?;
        self.deathmatch = Some(Deathmatch::default());
        Ok(())
    }

    /// Names what everyone carries in the deathmatch. Otherwise it is the first eight weapons.
    pub fn set_loadout(&mut self, weapons: &[&str]) -> Result {
        self.installed_deathmatch()?;
        weapons.iter().try_for_each(|it| numbers::weapon(&self.settings.weapons, it).map(drop))?;
        self.loadout = Some(weapons.iter().map(|&name| name.to_owned()).collect());
        Ok(())
    }

    /// Adds a kind of entity, of which `limit` may exist at once.
    pub fn add_kind(&mut self, name: &str, base: Base, limit: Option<usize>) -> Result {
        self.check_new_kind(name)?;
        self.kinds.push(OwnKind { name: name.to_owned(), base, limit, hitboxes: Vec::new() });
        Ok(())
    }

    /// Fixes a hitbox to a kind of the game's own. On a character it replaces the human ones.
    pub fn add_hitbox(&mut self, kind: &str, hitbox: Hitbox) -> Result {
        let own = self.kinds.iter_mut().find(|it| it.name == kind && it.base != Base::Plain);
        let unknown = || format!("the game has added no kind {kind:?} with a place");
        let hitboxes = &mut own.ok_or_else(|| Fault::Unknown.because(unknown()))?.hitboxes;
        if hitboxes.len() == Hitboxes::MAX {
            return Err(Fault::Argument.because(format!("{kind:?} has all the hitboxes it may")));
        }
        hitboxes.push(hitbox);
        Ok(())
    }

    /// Adds a shape for colliders, bodies or vehicles, and gives its number.
    pub fn add_model(&mut self, model: impl Into<Model>) -> u32 {
        self.models.push(model.into());
        self.models.len() as u32 - 1
    }

    /// Adds an event, with no fields yet.
    pub fn add_event(&mut self, name: &str, audience: Audience) -> Result {
        fields::add_message(&mut self.parts, name, Some(audience))
    }

    /// Adds a command, with no fields yet.
    pub fn add_command(&mut self, name: &str) -> Result {
        fields::add_message(&mut self.parts, name, None)
    }

    /// Adds a field. Its name is `Part.field`, where the part of a message is the message.
    pub fn add_field(&mut self, home: Home<'_>, name: &str, spec: &FieldSpec) -> Result {
        if let Home::Kind(kind) = home
            && !self.has_kind(kind)
        {
            return Err(Fault::Unknown.because(format!("there is no kind {kind:?} to extend")));
        }
        fields::add(&mut self.parts, home, name, spec)
    }

    /// Has `script` run at each of `hooks`, after the scripts before it.
    pub fn add_script(&mut self, hooks: &[Hook], script: Arc<dyn Script>) {
        self.scripts.push(Scripted::new(hooks, script));
    }

    /// Adds text to the fingerprint, such as the version of the scripts.
    pub fn depend_on(&mut self, text: &str) {
        self.dependencies.push(text.to_owned());
    }

    /// The rules, or the first setting or limit that stands in their way.
    pub fn rules(&self) -> Result<Arc<Rules>> {
        let mut rules = Rules::builder(self.settings.clone());
        let mut kinds = BUILT_IN_KINDS.to_vec();
        if let Some(mut deathmatch) = self.deathmatch.clone() {
            let find = |name: &String| numbers::weapon(&self.settings.weapons, name);
            let loadout = self.loadout.as_ref().map(|names| names.iter().map(find).collect());
            deathmatch.loadout = loadout.transpose()?;
            kinds.push((CHARACTER, deathmatch.install(&mut rules)));
        }
        kinds.extend(self.kinds.iter().map(|own| (own.name.as_str(), rules.kind(own.spec()))));
        self.models.iter().for_each(|model| _ = rules.model(model.clone()));
        self.parts.iter().for_each(|part| part.install(&mut rules, &kinds));
        self.scripts.iter().for_each(|script| _ = rules.hooks(script.clone()));
        self.dependencies.iter().for_each(|text| _ = rules.depend_on(text));
        Ok(rules.build()?)
    }

    fn installed_deathmatch(&mut self) -> Result<&mut Deathmatch> {
        self.deathmatch.as_mut().ok_or_else(|| Fault::Order.because("add the deathmatch first"))
    }

    fn has_kind(&self, name: &str) -> bool {
        BUILT_IN_KINDS.iter().any(|(known, _)| *known == name)
            || (name == CHARACTER && self.deathmatch.is_some())
            || self.kinds.iter().any(|own| own.name == name)
    }

    fn check_new_kind(&self, name: &str) -> Result {
        fields::check_name(name)?;
        if self.has_kind(name) || name == "projectile" {
            return Err(Fault::Order.because(format!("there is already a kind {name:?}")));
        }
        Ok(())
    }
}
