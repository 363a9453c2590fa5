use super::{Claims, Controls, Input, Message, Picture, PlayerId, Reckoned, Rules, State, Tick};
use crate::combat::{Arms, Reason};
use crate::math::{Aim, Position};
use crate::motion::Character;
use crate::schema::Fields;
use crate::weapons::WeaponId;

/// A pull of the trigger, as it was on the frame of the click.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shot {
    pub weapon: WeaponId,
    /// The shooter's life, so that a shot cannot outlive it.
    pub life: u8,
    pub origin: Position,
    pub aim: Aim,
    pub picture: Picture,
    pub props: Claims,
    /// The server replaced the claimed origin, picture or props with its own.
    pub overruled: Option<Reason>,
}

impl Shot {
    /// What a player sees of `state`, with the first weapon there is.
    fn without_lag(state: &State, player: PlayerId, aim: Aim) -> Option<Self> {
        let shooter = state.viewpoint(player)?;
        Some(Self {
            weapon: WeaponId(0),
            life: shooter.get::<Character>()?.life,
            origin: state.eye(shooter.id())?,
            aim,
            picture: Picture::at(state.tick().into()),
            props: Claims::NONE,
            overruled: None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Fire(Shot),
    /// A shot that the server turned down before the tick.
    Refuse(Reason),
    Draw,
    Reload,
    Switch(WeaponId),
    /// An aimed one has what its player saw, as a shot whose weapon means nothing.
    Game(Message, Option<Shot>),
}

impl Action {
    /// What its player saw, if it is aimed.
    pub fn sight(&self) -> Option<&Shot> {
        match self {
            Self::Fire(shot) | Self::Game(_, Some(shot)) => Some(shot),
            _ => None,
        }
    }

    pub fn sight_mut(&mut self) -> Option<&mut Shot> {
        match self {
            Self::Fire(shot) | Self::Game(_, Some(shot)) => Some(shot),
            _ => None,
        }
    }
}

/// Something that happens once, in order, however late it arrives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Command {
    /// The tick that the player meant it for. Timers count from here, so lateness costs nothing.
    pub tick: Tick,
    pub action: Action,
}

/// Everything that enters one tick. Nothing else changes the state.
///
/// A [`Server`](crate::server::Server) writes these. Write your own to run a
/// [`Simulation`](super::Simulation) with no network.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub(crate) joins: Vec<PlayerId>,
    pub(crate) leaves: Vec<PlayerId>,
    pub(crate) commands: Vec<(PlayerId, Command)>,
    /// Each of `commands` as its client sent it, for reports. No tick reads these.
    pub(crate) asked: Vec<Command>,
    pub(crate) server_commands: Vec<Message>,
    /// What was reckoned in the commands' pictures. Each has its own stretch.
    pub(crate) reckoned: Vec<Reckoned>,
    inputs: Vec<Option<Input>>,
}

impl Record {
    /// Empties the record for the next tick, keeping its memory.
    pub fn clear(&mut self) {
        self.joins.clear();
        self.leaves.clear();
        self.commands.clear();
        self.asked.clear();
        self.server_commands.clear();
        self.reckoned.clear();
        self.inputs.clear();
    }

    /// Seats a player.
    pub fn join(&mut self, player: PlayerId) {
        self.joins.push(player);
    }

    /// Removes a player, with all that they own.
    pub fn leave(&mut self, player: PlayerId) {
        self.leaves.push(player);
    }

    /// Sets a player's controls. A player without any keeps their last.
    pub fn set_controls(&mut self, player: PlayerId, controls: &Controls) {
        controls.write(&mut self.input_mut(player).words);
    }

    /// Sets the game's own input for a player. False if the rules do not know `T`.
    pub fn set_input<T: Fields>(&mut self, rules: &Rules, player: PlayerId, input: &T) -> bool {
        self.input_mut(player).set(&rules.input, input)
    }

    /// Fires a player's weapon on the tick after `state`, from their eye and with no lag.
    pub fn fire(&mut self, state: &State, player: PlayerId, aim: Aim) {
        let weapon = state.viewpoint(player).and_then(|it| it.get::<Arms>()?.weapon());
        if let Some((shot, weapon)) = Shot::without_lag(state, player, aim).zip(weapon) {
            self.add(state, player, Action::Fire(Shot { weapon, ..shot }));
        }
    }

    /// Runs one of the game's commands for a player on the tick after `state`. It is aimed, from
    /// their eye and with no lag, if they have one. False if the rules do not know `T`.
    pub fn send<T: Fields>(
        &mut self,
        state: &State,
        player: PlayerId,
        command: &T,
        aim: Aim,
    ) -> bool {
        let message = Message::new(&state.rules().commands, command);
        let sight = Shot::without_lag(state, player, aim);
        message.map(|message| self.add(state, player, Action::Game(message, sight))).is_some()
    }

    /// Runs one of the game's commands as the server's own. False if the rules do not know `T`.
    pub(crate) fn send_from_server<T: Fields>(&mut self, rules: &Rules, command: &T) -> bool {
        Message::new(&rules.commands, command).map(|it| self.server_commands.push(it)).is_some()
    }

    fn add(&mut self, state: &State, player: PlayerId, action: Action) {
        self.commands.push((player, Command { tick: state.tick() + 1, action }));
    }

    pub(crate) fn input(&self, player: PlayerId) -> Option<&Input> {
        self.inputs.get(player.index())?.as_ref()
    }

    pub(crate) fn input_mut(&mut self, player: PlayerId) -> &mut Input {
        if self.inputs.len() <= player.index() {
            self.inputs.resize(player.index() + 1, None);
        }
        self.inputs[player.index()].get_or_insert_default()
    }
}
