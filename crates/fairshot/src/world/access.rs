use std::any::TypeId;
use std::ops::Deref;

use super::{
    Entity, EntityId, Event, Header, History, Kind, MAX_ENTITY_WORDS, Message, Overflow,
    OverflowCause, PlayerId, Record, Rules, Shot, State, Table, Tick, Transform, Warped,
};
use crate::bodies::{self, Collider};
use crate::combat::{Attack, Damage};
use crate::level::Level;
use crate::math::{Angle, Dice, Position, Vec3, min, mix};
use crate::motion::Character;
use crate::schema::Fields;

/// Who is running a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Server,
    /// A client, which moves its own characters and others within `radius` metres of its view.
    Client {
        player: PlayerId,
        radius: f32,
    },
}

/// What the side that runs a tick moves. `None` is everything.
#[derive(Clone, Copy)]
pub(crate) struct Scope(Option<Neighbourhood>);

#[derive(Clone, Copy)]
struct Neighbourhood {
    player: PlayerId,
    ride: Option<EntityId>,
    centre: Position,
    radius: f32,
}

impl Scope {
    /// A fast body is predicted from this many seconds before it could come near, so that it does
    /// not arrive in one jump. A client that predicts nobody makes no such exception.
    const FORESIGHT: f32 = 0.9;

    #[inline]
    pub fn holds(&self, entity: Entity<'_>, position: Position, velocity: Vec3) -> bool {
        self.0.is_none_or(|Neighbourhood { player, ride, centre, radius }| {
            entity.owner() == Some(player)
                || ride == Some(entity.id())
                || (position - centre).length()
                    < radius + velocity.length() * min(Self::FORESIGHT, radius)
        })
    }
}

/// A tick in progress, as [`Hooks`](super::Hooks) see it. Read it as the [`State`] that it wraps.
pub struct World<'a> {
    pub(crate) state: &'a mut State,
    pub(crate) history: &'a History,
    pub(crate) level: &'a Level,
    pub(crate) rules: &'a Rules,
    pub(crate) record: &'a Record,
    pub(crate) events: &'a mut Vec<Event>,
    pub(crate) attacks: &'a mut Vec<Attack>,
    /// What the player saw, while their aimed command is handled.
    pub(crate) sight: Option<&'a Shot>,
    pub(crate) role: Role,
    /// The tick that ids, dice and events are derived from: while a command is handled, the one
    /// that it was meant for, so that a late command still matches its prediction.
    pub(crate) cause_tick: Tick,
    pub(crate) in_command: bool,
}

impl Deref for World<'_> {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        self.state
    }
}

impl<'a> World<'a> {
    /// The level.
    pub fn level(&self) -> &'a Level {
        self.level
    }

    /// Whether this is the real tick, and not a client's prediction of it.
    pub fn is_server(&self) -> bool {
        self.role == Role::Server
    }

    /// Whether this side knows what an entity really does: the server knows it of all, and a
    /// client of its own.
    pub fn is_certain(&self, id: EntityId) -> bool {
        match self.role {
            Role::Server => true,
            Role::Client { player, .. } => {
                self.entity(id).is_some_and(|it| it.owner() == Some(player))
            }
        }
    }

    /// The game's own input from a player for this tick.
    ///
    /// It is `None` when their input is only a guess: on other players' clients, and on the
    /// server when the real one is late.
    pub fn input<T: Fields>(&self, player: PlayerId) -> Option<T> {
        let input = self.record.input(player).filter(|input| !input.guessed)?;
        Some(T::read(&input.words[self.rules.input.offset::<T>()?..]))
    }

    /// Random numbers that depend only on an entity, the tick and `ordinal`.
    pub fn dice(&self, cause: EntityId, ordinal: u32) -> Dice {
        dice(cause, self.cause_tick, ordinal)
    }

    /// Replaces an entity's `T`, rounded onto its grid. Nothing happens if it has none.
    /// A value out of range is clamped, and reported by an [`Overflow`].
    #[inline]
    pub fn set<T: Fields>(&mut self, id: EntityId, value: &T) {
        let disturbs = [TypeId::of::<Transform>(), TypeId::of::<Collider>()]
            .contains(&TypeId::of::<T>())
            && self.rules.kinds.get(id.kind().index()).is_some_and(|kind| kind.has::<Collider>());
        if disturbs {
            bodies::disturb(self, id);
        }
        if self.state.part_mut::<T>(id).is_some_and(|words| !value.write(words)) {
            self.overflow(id, OverflowCause::Range);
        }
        if disturbs {
            bodies::disturb(self, id);
        }
    }

    /// Changes an entity's `T`, if it has one, as [`set`](Self::set) does.
    pub fn update<T: Fields>(&mut self, id: EntityId, change: impl FnOnce(&mut T)) {
        if let Some(mut value) = self.get(id) {
            change(&mut value);
            self.set(id, &value);
        }
    }

    /// Visits the entities of a kind in order of id. The visitor may spawn and despawn.
    pub fn for_each(&mut self, kind: Kind, mut visit: impl FnMut(&mut Self, EntityId)) {
        self.for_each_row(kind, |world, id, row| {
            world.expect_at(id, row);
            visit(world, id);
        });
    }

    /// Also gives each entity's index in its table, which holds until the visitor changes that.
    #[inline]
    pub(crate) fn for_each_row(
        &mut self,
        kind: Kind,
        mut visit: impl FnMut(&mut Self, EntityId, usize),
    ) {
        let Some(spec) = self.rules.kinds.get(kind.index()) else { return };
        let mut index = 0;
        for _ in 0..spec.limit {
            let Some(id) = self.tables[kind.index()].id_at(index) else { break };
            visit(self, id, index);
            let table = &self.tables[kind.index()];
            index = match table.id_at(index) {
                Some(same) if same == id => index + 1,
                _ => table.search(id).map_or_else(|next| next, |moved| moved + 1),
            };
        }
    }

    /// Creates an entity with every field at zero. It belongs to whoever owns `cause`, and takes
    /// its id from it, so that the owner's prediction gets the same id as the server.
    ///
    /// At the kind's limit it gives `None`, and reports an [`Overflow`]. Players, projectiles
    /// and movers cannot be made this way.
    pub fn spawn(&mut self, kind: Kind, cause: Option<EntityId>) -> Option<EntityId> {
        if matches!(kind, Kind::PLAYER | Kind::PROJECTILE | Kind::MOVER) {
            return None;
        }
        let owner = cause.and_then(|cause| self.entity(cause)?.owner());
        let wanted = EntityId::caused(kind, owner, cause, self.cause_tick, 0);
        let spawned = self.insert(wanted, owner);
        if spawned.is_none() {
            self.overflow(cause.unwrap_or(wanted), OverflowCause::Count);
        }
        spawned
    }

    /// Removes an entity. The match's entity stays, and so does a player's until they leave.
    pub fn despawn(&mut self, id: EntityId) {
        bodies::release(self, id);
        if self.get::<Transform>(id).is_some() {
            self.orphan(|_, parent| parent == id);
        }
        if !matches!(id.kind(), Kind::PLAYER | Kind::MATCH)
            && let Some(table) = self.state.tables.get_mut(id.kind().index())
            && let Ok(index) = table.search(id)
        {
            table.remove(index);
        }
    }

    /// Moves an entity at once, off any parent. It is never drawn or hit along the way.
    pub fn teleport(&mut self, id: EntityId, to: Position, yaw: Angle) {
        self.update(id, |transform: &mut Transform| {
            transform.position = to;
            transform.parent = None;
            transform.warps = transform.warps.wrapping_add(1);
        });
        self.update(id, |it: &mut Character| (it.grounded, it.support) = (false, None));
        self.emit(id, &Warped { yaw });
    }

    /// Starts a character's next life, at rest. Shots aimed at an earlier life cannot hurt it.
    pub fn respawn(&mut self, id: EntityId, feet: Position, yaw: Angle) {
        self.teleport(id, feet, yaw);
        self.update(id, |character: &mut Character| {
            character.alive = true;
            character.life = character.life.wrapping_add(1);
            character.velocity = Vec3::ZERO;
            character.crouch = 0.0;
            character.knocked_down = 0;
            character.motor = 0;
        });
    }

    /// Passes damage to every [`Hooks::before_damage`](super::Hooks::before_damage) and then, if
    /// any is left, to every [`Hooks::damaged`](super::Hooks::damaged).
    pub fn damage(&mut self, damage: &Damage) {
        let mut damage = *damage;
        self.rules.hooks.iter().for_each(|hooks| hooks.before_damage(self, &mut damage));
        if damage.amount.abs() > 0.0 {
            self.rules.hooks.iter().for_each(|hooks| hooks.damaged(self, &damage));
        }
    }

    /// Reports an event. A client hears of it once, however often the tick is replayed.
    ///
    /// # Panics
    /// If `T` was not registered with [`RulesBuilder::event`](super::RulesBuilder::event).
    pub fn emit<T: Fields>(&mut self, source: EntityId, event: &T) {
        self.emit_message(source, self.event_message(event));
        if !Message::fits(event) {
            self.overflow(source, OverflowCause::Range);
        }
    }

    pub(crate) fn emit_message(&mut self, source: EntityId, message: Message) {
        let twins = self.events.iter().filter(|earlier| {
            earlier.source == source
                && earlier.cause_tick == self.cause_tick
                && earlier.message.index == message.index
        });
        let ordinal = twins.count() as u16;
        self.push_event(source, self.in_command.then_some(self.cause_tick), ordinal, message);
    }

    pub(crate) fn overflow(&mut self, source: EntityId, cause: OverflowCause) {
        self.emit(source, &Overflow { cause });
    }

    pub(crate) fn emit_as<T: Fields>(
        &mut self,
        source: EntityId,
        command: Option<Tick>,
        ordinal: u16,
        event: &T,
    ) {
        self.push_event(source, command, ordinal, self.event_message(event));
    }

    fn event_message<T: Fields>(&self, event: &T) -> Message {
        Message::new(&self.rules.events, event)
            .unwrap_or_else(|| panic!("{} was emitted, but is not registered as an event", T::NAME))
    }

    fn push_event(
        &mut self,
        source: EntityId,
        command: Option<Tick>,
        ordinal: u16,
        message: Message,
    ) {
        let owner = self.entity(source).and_then(|entity| entity.owner());
        let (tick, cause_tick, commanded) =
            (self.tick, command.unwrap_or(self.tick), command.is_some());
        self.events.push(Event { tick, cause_tick, commanded, ordinal, source, owner, message });
    }

    pub(crate) fn scope(&self) -> Scope {
        let Role::Client { player, radius } = self.role else { return Scope(None) };
        let view = self.viewpoint(player);
        let centre = view.and_then(|view| self.pose_of(view)).unwrap_or_default().position;
        let ride = view.and_then(|view| view.get::<Transform>()?.parent);
        Scope(Some(Neighbourhood { player, ride, centre, radius }))
    }

    /// Adds a blank entity with the first free id from `wanted` on.
    pub(crate) fn insert(&mut self, wanted: EntityId, owner: Option<PlayerId>) -> Option<EntityId> {
        let kind = wanted.kind();
        let spec = self.rules.kinds.get(kind.index())?;
        let table: &mut Table = &mut self.state.tables[kind.index()];
        if table.len() >= spec.limit {
            return None;
        }
        let (id, index) = (wanted.serial()..)
            .map(|serial| EntityId::from_serial(kind, serial))
            .find_map(|id| Some((id, table.search(id).err()?)))?;
        let header = Header { id: Some(id), owner };
        table.insert(index, spec.blank_row(&header, &mut [0; MAX_ENTITY_WORDS]));
        Some(id)
    }
}

pub(crate) fn dice(cause: EntityId, tick: Tick, ordinal: u32) -> Dice {
    Dice::new(mix(u64::from(cause.0) << 32 | u64::from(tick.0), mix(0, ordinal.into())))
}
