//! Tick records. They mean something only to the simulation that wrote them, so unlike the rest
//! of a file their coding may change with [`SIMULATION_VERSION`](crate::world::SIMULATION_VERSION).

use serde::{Deserialize, Serialize};

use super::changes;
use super::error::{Outcome, corrupt, ensure};
use super::format::{Changes, put, take};
use crate::combat::Reason;
use crate::math::{Aim, Angle, Position};
use crate::schema::{Fields, Layout, Value};
use crate::weapons::WeaponId;
use crate::world::{
    Action, Claim, Claims, Command, Controls, Entity, EntityId, Input, MAX_PLAYERS, Message,
    Picture, PlayerId, Reckoned, Record, Rules, Shot, State, Tick,
};

/// Further from its tick than anything that a server accepts, in ticks.
const MAX_AGE: u32 = 1024;

/// More than any server puts into a tick.
const MAX_ITEMS: usize = 1 << 20;

/// A player's input, after a word that is 0 for none, 1 for their own and 2 for a guess.
type InputWords = [i32; 1 + Input::MAX_WORDS];

/// A record is the changes to all the inputs, and then these.
#[derive(Serialize, Deserialize)]
enum Item {
    Join(u8),
    Leave(u8),
    FromServer(StoredMessage),
    Reckoned(u32, [u8; 2], bool),
    /// With its player and its age in ticks.
    Command(u8, i32, StoredAction),
}

type StoredMessage = (u8, Changes);

#[derive(Serialize, Deserialize)]
enum StoredAction {
    Fire(StoredShot),
    Refuse(i32),
    Draw,
    Reload,
    Switch(u8),
    Game(StoredMessage, Option<StoredShot>),
}

#[derive(Serialize, Deserialize)]
struct StoredShot {
    weapon: u8,
    life: u8,
    origin: [i32; 3],
    aim: [i32; 2],
    /// The ages of its two snapshots, and the fraction.
    picture: ([i32; 2], u16),
    reckoned: [u32; 2],
    props: Vec<(u32, [i32; Claim::WORDS], bool)>,
    overruled: Option<i32>,
}

/// The last tick's inputs, which the next are coded against.
pub(super) struct Records(Vec<InputWords>);

impl Default for Records {
    fn default() -> Self {
        Self(vec![InputWords::default(); MAX_PLAYERS])
    }
}

impl Records {
    /// Call it first for a tick that has a snapshot, which already holds most of its inputs.
    pub fn expect_controls_of(&mut self, snapshot: &State) {
        for (words, player) in self.0.iter_mut().zip((0..).map_while(PlayerId::new)) {
            if let Some(controls) = snapshot.viewpoint(player).and_then(Entity::get::<Controls>) {
                controls.write(&mut words[1..]);
            }
        }
    }

    pub fn write(&mut self, record: &Record, now: Tick, bytes: &mut Vec<u8>) {
        let mut inputs = self.0.clone();
        for (words, player) in inputs.iter_mut().zip((0..).map_while(PlayerId::new)) {
            let input = record.input(player);
            words[0] = input.map_or(0, |input| 1 + i32::from(input.guessed));
            input.inspect(|input| words[1..].copy_from_slice(&input.words));
        }
        put(bytes, &changes::update(self.0.as_flattened_mut(), inputs.as_flattened()));

        let seat = |player: &PlayerId| player.index() as u8;
        let joins = record.joins.iter().map(seat).map(Item::Join);
        let leaves = record.leaves.iter().map(seat).map(Item::Leave);
        let own = record.server_commands.iter().map(store_message).map(Item::FromServer);
        let commands = record.commands.iter().map(|(player, Command { tick, action })| {
            Item::Command(seat(player), now - *tick, store_action(action, now))
        });
        let reckoned = (record.reckoned.iter())
            .map(|&Reckoned { id, ages, strayed }| Item::Reckoned(id.0, ages, strayed));
        let items = joins.chain(leaves).chain(own).chain(reckoned).chain(commands);
        items.for_each(|item| put(bytes, &item));
    }

    pub fn read(&mut self, mut bytes: &[u8], now: Tick, rules: &Rules) -> Outcome<Record> {
        let mut record = Record::default();
        changes::apply(self.0.as_flattened_mut(), &take::<Changes>(&mut bytes)?)?;
        for ([state, words @ ..], player) in self.0.iter().zip((0..).map_while(PlayerId::new)) {
            if *state != 0 {
                check_words(words, &rules.input)?;
                *record.input_mut(player) = Input { words: *words, guessed: *state == 2 };
            }
        }
        let player = |seat: u8| PlayerId::new(seat.into()).ok_or_else(impossible);
        for count in 0.. {
            if bytes.is_empty() {
                break;
            }
            ensure(count < MAX_ITEMS, "a tick has too many commands")?;
            match take(&mut bytes)? {
                Item::Join(seat) => record.join(player(seat)?),
                Item::Leave(seat) => record.leave(player(seat)?),
                Item::FromServer(stored) => record.server_commands.push(message(&stored, rules)?),
                Item::Reckoned(id, ages, strayed) => {
                    record.reckoned.push(Reckoned { id: EntityId(id), ages, strayed });
                }
                Item::Command(seat, age, stored) => {
                    let action = action(&stored, now, rules)?;
                    // A refusal keeps whatever tick its client claimed.
                    let is_refusal = matches!(action, Action::Refuse(_));
                    let tick = if is_refusal { now + age.wrapping_neg() } else { ago(now, age)? };
                    record.commands.push((player(seat)?, Command { tick, action }));
                }
            }
        }
        Ok(record)
    }
}

fn impossible() -> super::ReplayError {
    corrupt("a tick's record is impossible")
}

fn ago(now: Tick, age: i32) -> Outcome<Tick> {
    if age.unsigned_abs() <= MAX_AGE { Ok(now + -age) } else { Err(impossible()) }
}

fn check_words(words: &[i32], layout: &Layout) -> Outcome<()> {
    let fit = words.iter().zip(&layout.slots).all(|(word, it)| (it.low..=it.high).contains(word));
    if fit { Ok(()) } else { Err(impossible()) }
}

fn store_message(message: &Message) -> StoredMessage {
    (message.index, changes::update(&mut message.words.map(|_| 0), &message.words))
}

fn message((index, stored): &StoredMessage, rules: &Rules) -> Outcome<Message> {
    let mut message = Message::blank(&rules.commands, (*index).into()).ok_or_else(impossible)?;
    message.words.fill(0);
    changes::apply(&mut message.words, stored)?;
    check_words(&message.words, &rules.commands[usize::from(*index)].layout)?;
    Ok(message)
}

fn reason(word: i32) -> Reason {
    Reason::read(&[word], Reason::FIELD)
}

fn store_action(action: &Action, now: Tick) -> StoredAction {
    match action {
        Action::Fire(shot) => StoredAction::Fire(store_shot(shot, now)),
        Action::Refuse(reason) => StoredAction::Refuse(*reason as i32),
        Action::Draw => StoredAction::Draw,
        Action::Reload => StoredAction::Reload,
        Action::Switch(weapon) => StoredAction::Switch(weapon.0),
        Action::Game(message, sight) => {
            StoredAction::Game(store_message(message), sight.map(|it| store_shot(&it, now)))
        }
    }
}

fn action(stored: &StoredAction, now: Tick, rules: &Rules) -> Outcome<Action> {
    Ok(match stored {
        StoredAction::Fire(stored) => Action::Fire(shot(stored, now)?),
        StoredAction::Refuse(word) => Action::Refuse(reason(*word)),
        StoredAction::Draw => Action::Draw,
        StoredAction::Reload => Action::Reload,
        StoredAction::Switch(weapon) => Action::Switch(WeaponId(*weapon)),
        StoredAction::Game(stored, sight) => Action::Game(
            message(stored, rules)?,
            sight.as_ref().map(|it| shot(it, now)).transpose()?,
        ),
    })
}

fn store_shot(shot: &Shot, now: Tick) -> StoredShot {
    let Shot { weapon, life, origin, aim, picture, props, overruled } = *shot;
    StoredShot {
        weapon: weapon.0,
        life,
        origin: origin.0,
        aim: [aim.yaw.steps(), aim.pitch.steps()],
        picture: ([now - picture.from, now - picture.to], picture.fraction),
        reckoned: picture.reckoned,
        props: props.iter().map(|claim| (claim.id.0, claim.words, claim.solid)).collect(),
        overruled: overruled.map(|reason| reason as i32),
    }
}

fn shot(stored: &StoredShot, now: Tick) -> Outcome<Shot> {
    let StoredShot { weapon, life, origin, aim, picture: ([from, to], fraction), .. } = *stored;
    let [yaw, pitch] = aim.map(Angle::from_steps);
    let mut props = Claims::NONE;
    for &(id, words, solid) in &stored.props {
        ensure(props.add(Claim { id: EntityId(id), words, solid }), "a shot names too many props")?;
    }
    Ok(Shot {
        weapon: WeaponId(weapon),
        life,
        origin: Position(origin),
        aim: Aim { yaw, pitch },
        picture: Picture {
            from: ago(now, from)?,
            to: ago(now, to)?,
            fraction,
            reckoned: stored.reckoned,
        },
        props,
        overruled: stored.overruled.map(reason),
    })
}
