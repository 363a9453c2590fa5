//! A game's settings, schema and hooks.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use fairshot::schema::Audience;
use fairshot::weapons::WeaponTable;
use fairshot_script::{Base, FieldSpec, FieldType, Game, Home};

use super::handles::{FsGame, FsTurn};
use super::result::FsResult;
use super::value::FsValue;
use crate::boundary::callbacks::Callbacks;
use crate::boundary::{Flag, In, Out, Owner, Raw, call, choices};

/// What a kind has before the game adds its fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsBase {
    /// Nothing.
    Plain = 0,
    /// A `Transform`.
    Placed = 1,
    /// All that it takes to walk, shoot and be hit.
    Character = 2,
    /// A solid shape that stays where it is put.
    Collider = 3,
    /// A rigid body.
    Body = 4,
    /// A body that can be driven.
    Vehicle = 5,
}

choices!(FsBase => Base: Plain, Placed, Character, Collider, Body, Vehicle);

/// Who is sent a field or an event. Everyone else reads zero, or hears nothing.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsAudience {
    /// Every client.
    All = 0,
    /// The owner's team.
    Team = 1,
    /// The owner.
    Owner = 2,
    /// No client.
    Server = 3,
}

choices!(FsAudience => Audience: All, Team, Owner, Server);

/// What a field holds.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsFieldType {
    /// True or false.
    Flag = 1,
    /// A signed 32-bit integer.
    Integer = 2,
    /// A number on a grid.
    Real = 3,
    /// Three of those.
    Vector = 4,
    /// A rotation.
    Rotation = 5,
    /// A yaw and a pitch.
    Aim = 6,
    /// A place in the world. Its value is a vector.
    Position = 7,
    /// Its value is a real, in radians.
    Angle = 8,
    /// Its value is an integer.
    Entity = 9,
    /// Its value is an integer.
    Player = 10,
    /// A cooldown or a fuse, for `fs_turn_start_timer` and `fs_view_time_left`.
    Timer = 11,
}

choices!(FsFieldType => FieldType:
    Flag, Integer, Real, Vector, Rotation, Aim, Position, Angle, Entity, Player, Timer);

/// The description of a field.
#[repr(C)]
pub struct FsFieldDef {
    pub(crate) size: usize,
    /// As in `Dash.cooldown`. For an event or a command, the first part is its name.
    name: In<c_char>,
    r#type: Raw<FsFieldType>,
    audience: Raw<FsAudience>,
    /// The range of an integer, a real or each part of a vector, unless both are 0.
    min: f64,
    max: f64,
    /// The grid of a real or a vector. The default is 1/1024.
    step: f64,
    /// Whether it is drawn and rewound smoothly between snapshots.
    interpolate: Flag,
}

/// A game's logic at one point of the tick. It runs on the thread that called the server or the
/// client, and again in every rollback, so it must keep nothing outside the state. It must return:
/// no exception or `longjmp` may leave it.
pub type FsHook = Option<unsafe extern "C" fn(turn: FsTurn, user: *mut c_void)>;

/// A game's hooks, any of which may be null, and the names that each gives to `fs_turn_argument`.
/// Those with a star can be set.
#[repr(C)]
pub struct FsHooks {
    pub(crate) size: usize,
    /// Is handed to each function.
    pub(crate) user: *mut c_void,
    /// Runs once, when the game and every server and client made from it have been destroyed.
    pub(crate) release: Option<unsafe extern "C" fn(user: *mut c_void)>,
    /// In the first tick.
    pub(crate) started: FsHook,
    /// player
    pub(crate) left: FsHook,
    /// player
    pub(crate) joined: FsHook,
    /// The command's own fields. See also `fs_turn_command`.
    pub(crate) server_command: FsHook,
    /// The same, and player. An aimed one has eye and aim.
    pub(crate) command: FsHook,
    /// For abilities, forces and stuns.
    pub(crate) before_movement: FsHook,
    /// Moves a character whose `Character.motor` is not 0, and changes nothing else:
    /// entity, motor, feet, velocity, grounded, aim, forward, right
    pub(crate) motor: FsHook,
    /// For the game's own moving things.
    pub(crate) after_movement: FsHook,
    /// For rounds, score and respawns.
    pub(crate) end_tick: FsHook,
    /// This and the next two change only their arguments:
    /// shooter, weapon, target, hitbox, zone, point, normal, direction, damage*, strength*, response*
    pub(crate) hit: FsHook,
    /// shooter, weapon, material, point, normal, direction, thickness, strength*, response*
    pub(crate) wall: FsHook,
    /// target, attacker, amount*, cause, and those that `FsCause` lists
    pub(crate) before_damage: FsHook,
    /// The same, and none can be set.
    pub(crate) damaged: FsHook,
    /// For `fs_turn_reveal`: player
    pub(crate) interest: FsHook,
}

fn add_field(game: FsGame, home: Home<'_>, def: In<FsFieldDef>) -> crate::boundary::Result {
    let def = def.read("def")?;
    let spec = FieldSpec {
        holds: def.r#type.get()?,
        range: Some([def.min, def.max]).filter(|range| *range != [0.0; 2]),
        step: Some(def.step).filter(|step| *step != 0.0),
        interpolate: def.interpolate.get(),
        audience: def.audience.get()?,
    };
    game.with(|game| Ok(game.add_field(home, def.name.text("def->name")?, &spec)?))
}

/// Creates a game with the default settings and the preset weapons.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_create(game: Out<FsGame>) -> FsResult {
    call(|| game.required("game")?(FsGame::create(Game::default())))
}

/// Destroys a game. Its servers and clients play on.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_destroy(game: FsGame) -> FsResult {
    call(|| game.destroy())
}

/// Changes a setting, such as `tick_rate`, `wind`, `profile.walk_speed` or `deathmatch.teams`.
/// Its range is checked when a server or a client is created.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_set(game: FsGame, name: In<c_char>, value: FsValue) -> FsResult {
    call(|| game.with(|game| Ok(game.set(name.text("name")?, value.get()?)?)))
}

/// Replaces the weapons with those in the text of a TOML file. `name` appears in errors.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_set_weapons(
    game: FsGame,
    name: In<c_char>,
    toml: In<c_char>,
) -> FsResult {
    call(|| {
        game.with(|game| {
            game.set_weapons(WeaponTable::parse(toml.text("toml")?, name.text("name")?)?);
            Ok(())
        })
    })
}

/// Adds health, death, respawns and score, and the kind `character`.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_add_deathmatch(game: FsGame) -> FsResult {
    call(|| game.with(|game| Ok(game.add_deathmatch()?)))
}

/// Names what everyone carries in the deathmatch. Otherwise it is the first eight weapons.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_set_loadout(
    game: FsGame,
    weapons: In<In<c_char>>,
    count: usize,
) -> FsResult {
    call(|| game.with(|game| Ok(game.set_loadout(&weapons.texts("weapons", count)?)?)))
}

/// Adds a kind of entity, of which `limit` may exist at once, or 1,024 if that is 0.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_add_kind(
    game: FsGame,
    name: In<c_char>,
    base: Raw<FsBase>,
    limit: u32,
) -> FsResult {
    let limit = (limit > 0).then_some(limit as usize);
    call(|| game.with(|game| Ok(game.add_kind(name.text("name")?, base.get()?, limit)?)))
}

/// Adds a field to a kind: the game's own, `character`, `player`, `match` or `mover`.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_add_field(
    game: FsGame,
    kind: In<c_char>,
    def: In<FsFieldDef>,
) -> FsResult {
    call(|| add_field(game, Home::Kind(kind.text("kind")?), def))
}

/// Adds a field to what each player sends on every tick.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_add_input(game: FsGame, def: In<FsFieldDef>) -> FsResult {
    call(|| add_field(game, Home::Input, def))
}

/// Adds an event, which hooks emit and players hear of once.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_add_event(
    game: FsGame,
    name: In<c_char>,
    audience: Raw<FsAudience>,
) -> FsResult {
    call(|| game.with(|game| Ok(game.add_event(name.text("name")?, audience.get()?)?)))
}

/// Adds a command, which a client or the server sends and a hook handles once, in order.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_add_command(game: FsGame, name: In<c_char>) -> FsResult {
    call(|| game.with(|game| Ok(game.add_command(name.text("name")?)?)))
}

/// Adds a field to an event or a command.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_add_message_field(game: FsGame, def: In<FsFieldDef>) -> FsResult {
    call(|| add_field(game, Home::Message, def))
}

/// Adds hooks, which run after those added before. After an error, `release` is not called.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_add_hooks(game: FsGame, hooks: In<FsHooks>) -> FsResult {
    call(|| {
        game.with(|game| {
            let callbacks = Callbacks(hooks.read("hooks")?);
            game.add_script(&callbacks.wanted(), Arc::new(callbacks));
            Ok(())
        })
    })
}

/// Adds text to the fingerprint, such as the version of the hooks' code.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_depend_on(game: FsGame, text: In<c_char>) -> FsResult {
    call(|| game.with(|game| text.text("text").map(|text| game.depend_on(text))))
}

/// Checks the game's settings and limits, and gives a hash of all but its hooks' code. Over UDP, a
/// server refuses a client with another.
#[unsafe(no_mangle)]
pub extern "C" fn fs_game_fingerprint(game: FsGame, fingerprint: Out<u64>) -> FsResult {
    call(|| fingerprint.required("fingerprint")?(game.copy()?.rules()?.fingerprint()))
}
