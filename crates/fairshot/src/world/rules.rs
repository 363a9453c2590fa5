use std::any::{Any, TypeId};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{
    Controls, Hooks, Input, Kind, KindSpec, MAX_ENTITY_WORDS, MAX_MESSAGE_WORDS, MAX_PLAYERS,
    MessageType, Overflow, Player, Settings, Tick, Transform, Warped, within,
};
use crate::bodies::{Body, Collider, Lost, Model, ModelId, Transit, Vehicle};
use crate::combat::{Fired, Impact, Refusal, Round};
use crate::math::{Angle, round};
use crate::motion::{Character, Profile};
use crate::schema::{Audience, Fields, Layout, SchemaError};
use crate::weapons::{Weapon, WeaponId};

/// The most types of event, and of command.
const MAX_MESSAGE_TYPES: usize = 256;

/// Seconds of history kept beyond the rewind cap. A picture's first snapshot is older than its
/// view time, by this much when several snapshots in a row were lost.
const PICTURE_SPAN: f32 = 0.25;

/// All that is fixed for a match apart from the level: settings, kinds, events and hooks.
///
/// The server and every client must build the same rules, in the same order.
pub struct Rules {
    settings: Settings,
    tick_seconds: f32,
    pub(crate) kinds: Vec<KindSpec>,
    pub(crate) input: Layout,
    pub(crate) events: Vec<MessageType>,
    pub(crate) commands: Vec<MessageType>,
    pub(crate) hooks: Vec<Box<dyn Hooks>>,
    pub(crate) hook_types: Vec<TypeId>,
    /// Set once all hooks have been seen to leave [`Hooks::wall`] as it is. Every wall then stops
    /// every shot, and need not be measured, which is most of what hitting one costs.
    pub(crate) walls_are_ignored: AtomicBool,
    pub(crate) models: Vec<Model>,
    /// What the game has added to the fingerprint.
    pub(super) dependencies: Vec<String>,
    /// For each weapon, how far its barrel points above its sights.
    elevations: Vec<Angle>,
}

impl Rules {
    /// Starts a set of rules that has only the built-in kinds and events.
    pub fn builder(settings: Settings) -> RulesBuilder {
        let kinds = vec![
            KindSpec::new("player").with::<Player>().limit(MAX_PLAYERS),
            KindSpec::new("projectile").with::<Round>().limit(settings.max_projectiles),
            KindSpec::new("match").limit(1),
            KindSpec::collider("mover").with::<Transit>().limit(crate::level::MAX_MOVERS),
        ];
        let events = vec![
            MessageType::of::<Fired>(Audience::All),
            MessageType::of::<Impact>(Audience::All),
            MessageType::of::<Refusal>(Audience::Owner),
            MessageType::of::<Warped>(Audience::Owner),
            MessageType::of::<Overflow>(Audience::Owner),
            MessageType::of::<Lost>(Audience::All),
        ];
        let mut input = Layout::new("input");
        input.add::<Controls>();
        let (commands, hooks, models, dependencies, elevations) = Default::default();
        RulesBuilder(Self {
            tick_seconds: 1.0 / settings.tick_rate as f32,
            settings,
            kinds,
            input,
            events,
            commands,
            hooks,
            hook_types: Vec::new(),
            walls_are_ignored: AtomicBool::new(false),
            models,
            dependencies,
            elevations,
        })
    }

    /// The settings that the rules were built with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The length of a tick, in seconds.
    #[inline]
    pub fn tick_seconds(&self) -> f32 {
        self.tick_seconds
    }

    /// The whole number of ticks nearest to `seconds`.
    #[inline]
    pub fn ticks(&self, seconds: f32) -> i32 {
        round(seconds * self.settings.tick_rate as f32)
    }

    /// A model that was registered with these rules.
    #[inline]
    pub fn model(&self, id: ModelId) -> Option<&Model> {
        self.models.get(usize::from(id.0))
    }

    pub(crate) fn snapshot_interval(&self) -> i32 {
        self.ticks(1.0 / self.settings.snapshot_rate as f32).max(1)
    }

    pub(crate) fn is_snapshot_tick(&self, tick: Tick) -> bool {
        tick.0.is_multiple_of(self.snapshot_interval() as u32)
    }

    /// The exact length of a number of ticks, for the clocks outside the simulation.
    pub(crate) fn seconds(&self, ticks: i32) -> f64 {
        f64::from(ticks) / f64::from(self.settings.tick_rate)
    }

    /// The most ticks between the two snapshots of a picture.
    pub(crate) fn picture_span(&self) -> i32 {
        self.ticks(PICTURE_SPAN)
    }

    /// How many ticks back a tick may read.
    pub(crate) fn history_window(&self) -> i32 {
        self.ticks(self.settings.rewind_cap + PICTURE_SPAN)
    }

    /// A character's profile. An unknown one counts as the first.
    #[inline]
    pub(crate) fn profile(&self, character: &Character) -> &Profile {
        let profiles = &self.settings.profiles;
        profiles.get(usize::from(character.profile)).unwrap_or(&profiles[0])
    }

    #[inline]
    pub(crate) fn weapon(&self, id: WeaponId) -> Option<&Weapon> {
        self.settings.weapons.get(id)
    }

    pub(crate) fn elevation(&self, id: WeaponId) -> Angle {
        self.elevations.get(usize::from(id.0)).copied().unwrap_or_default()
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = (Kind, &KindSpec)> {
        (0..).map(Kind).zip(&self.kinds)
    }
}

/// Collects a game's kinds, input, events, commands and hooks.
pub struct RulesBuilder(pub(crate) Rules);

impl RulesBuilder {
    /// The settings that the rules will have.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Adds a kind of entity. There may be 60.
    pub fn kind(&mut self, spec: KindSpec) -> Kind {
        self.0.kinds.push(spec);
        Kind((self.0.kinds.len() - 1) as u8)
    }

    /// Adds a [`Model`], or a [`VehicleSpec`](crate::bodies::VehicleSpec). There may be 65,536.
    pub fn model(&mut self, model: impl Into<Model>) -> ModelId {
        self.0.models.push(model.into());
        ModelId((self.0.models.len() - 1) as u16)
    }

    /// Gives every entity of a kind that is already there a `T`, such as a score for each
    /// [`Kind::PLAYER`]. Projectiles cannot be extended.
    ///
    /// # Panics
    /// If `kind` came from another builder.
    pub fn extend<T: Fields>(&mut self, kind: Kind) -> &mut Self {
        self.0.kinds[kind.index()].layout.add::<T>();
        self
    }

    /// Adds `T` to what each player sends every tick. All such structs may take 16 words.
    pub fn input<T: Fields>(&mut self) -> &mut Self {
        self.0.input.add::<T>();
        self
    }

    /// Lets hooks [emit](super::World::emit) a `T`, of up to 24 words.
    pub fn event<T: Fields>(&mut self, audience: Audience) -> &mut Self {
        self.0.events.push(MessageType::of::<T>(audience));
        self
    }

    /// Lets clients [send](crate::client::Client::send) a `T`, of up to 24 words.
    pub fn command<T: Fields>(&mut self) -> &mut Self {
        self.0.commands.push(MessageType::of::<T>(Audience::Server));
        self
    }

    /// Adds game logic. Hooks run in the order that they were added.
    pub fn hooks(&mut self, hooks: impl Hooks) -> &mut Self {
        self.0.hook_types.push(hooks.type_id());
        self.0.hooks.push(Box::new(hooks));
        self
    }

    /// Adds to the [fingerprint](Rules::fingerprint) something that hooks go by, such as their
    /// options or the game's version. It must print the same in every program.
    pub fn depend_on(&mut self, value: impl std::fmt::Debug) -> &mut Self {
        self.0.dependencies.push(format!("{value:?}"));
        self
    }

    /// Finishes the rules, or names the first setting or field that cannot work.
    pub fn build(self) -> Result<Arc<Rules>, SchemaError> {
        let mut rules = self.0;
        rules.settings.check()?;
        rules.input.check(Input::MAX_WORDS)?;
        within("the number of kinds", rules.kinds.len(), 0..=Kind::LIMIT)?;
        check_layouts(rules.kinds.iter().map(|kind| &kind.layout), MAX_ENTITY_WORDS)?;
        rules.kinds.iter().try_for_each(check_kind)?;
        if rules.kinds[Kind::PROJECTILE.index()].layout.parts().count() > 2 {
            return Err(SchemaError("\"projectile\" cannot be extended".to_owned()));
        }
        within("the number of models", rules.models.len(), 0..=1 << u16::BITS)?;
        rules.models.iter().try_for_each(|model| model.check(&rules.settings.weapons))?;
        for types in [&rules.events, &rules.commands] {
            within("the number of event or command types", types.len(), 0..=MAX_MESSAGE_TYPES)?;
            check_layouts(types.iter().map(|known| &known.layout), MAX_MESSAGE_WORDS)?;
        }
        let weapons = rules.settings.weapons.iter();
        rules.elevations = weapons
            .map(|(_, weapon)| weapon.projectile.as_ref().map_or(Angle::ZERO, |it| it.elevation()))
            .collect();
        Ok(Arc::new(rules))
    }
}

fn check_layouts<'a>(
    layouts: impl Iterator<Item = &'a Layout>,
    max_words: usize,
) -> Result<(), SchemaError> {
    let mut names = Vec::new();
    for layout in layouts {
        if names.contains(&&layout.name) {
            return Err(SchemaError(format!("\"{}\" is registered twice", layout.name)));
        }
        names.push(&layout.name);
        layout.check(max_words)?;
    }
    Ok(())
}

fn check_kind(kind: &KindSpec) -> Result<(), SchemaError> {
    let name = &kind.layout.name;
    let lacks = |part: &str| Err(SchemaError(format!("\"{name}\" also needs {part}")));
    if (kind.poser.is_some() || kind.has::<Character>() || kind.has::<Collider>())
        && !kind.has::<Transform>()
    {
        return lacks("a Transform");
    }
    if kind.has::<Character>() && !kind.has::<Controls>() {
        return lacks("Controls");
    }
    if kind.has::<Body>() && !kind.has::<Collider>() {
        return lacks("a Collider");
    }
    if kind.has::<Vehicle>() && !kind.has::<Body>() {
        return lacks("a Body");
    }
    if kind.has::<Character>() && kind.has::<Collider>() {
        return Err(SchemaError(format!(
            "\"{name}\" is a character, so it cannot have a Collider"
        )));
    }
    within(&format!("the limit of \"{name}\""), kind.limit, 1..=KindSpec::MAX_LIMIT)?;
    within(&format!("the hitbox reach of \"{name}\""), kind.hitbox_reach, 0.0..=1000.0)
}
