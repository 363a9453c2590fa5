//! Two teams buy, fight until one is gone or time is up, and change ends.

use fairshot::combat::Arms;
use fairshot::motion::Character;
use fairshot::schema::{Fields, Value};
use fairshot::weapons::WeaponId;
use fairshot::world::{
    Controls, Entity, EntityId, Hooks, Kind, Player, PlayerId, RulesBuilder, State, Timer, World,
};

use crate::health::{FULL, Vitals};
use crate::shop;
use crate::smoke::Pouch;

/// Seconds for each phase, in order.
const PHASE_TIMES: [f32; 3] = [3.0, 40.0, 2.0];
/// Rounds between changes of ends.
const HALF: i32 = 3;

/// What a round has got to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Value)]
pub enum Phase {
    /// Nobody can walk or be hurt, and the shop is open.
    #[default]
    Buying,
    /// The fight.
    Live,
    /// It is decided, and the next is about to begin.
    Over,
}

/// The part that the match has.
#[derive(Clone, Copy, Debug, Default, Fields)]
pub struct Round {
    /// Counted from 0.
    pub number: i32,
    /// What it has got to.
    pub phase: Phase,
    /// Until the next phase.
    pub clock: Timer,
    /// The rounds won by teams 1 and 2.
    pub score: [i32; 2],
}

impl Round {
    /// The round that a state is in.
    pub fn of(state: &State) -> Self {
        state.get(EntityId::MATCH).unwrap_or_default()
    }

    fn begin(self, phase: Phase, world: &mut World<'_>) {
        let clock = world.timer(PHASE_TIMES[phase as usize]);
        world.set(EntityId::MATCH, &Self { phase, clock, ..self });
    }
}

pub(crate) fn is_buying(state: &State) -> bool {
    Round::of(state).phase == Phase::Buying
}

/// Those who did not survive the last round get `issued`, or else the first weapon that there is.
pub(crate) fn install(rules: &mut RulesBuilder, soldier: Kind, mut issued: Vec<WeaponId>) {
    if issued.is_empty() {
        issued.extend(rules.settings().weapons.iter().map(|(id, _)| id).next());
    }
    rules.extend::<Round>(Kind::MATCH).hooks(Referee { soldier, issued });
}

struct Referee {
    soldier: Kind,
    issued: Vec<WeaponId>,
}

impl Hooks for Referee {
    fn started(&self, world: &mut World<'_>) {
        Round::default().begin(Phase::Buying, world);
    }

    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        let team = if members(world, 1).count() <= members(world, 2).count() { 1 } else { 2 };
        let soldier = world.spawn(self.soldier, Some(player.entity()));
        world.update(player.entity(), |it: &mut Player| (it.team, it.viewpoint) = (team, soldier));
        if is_buying(world) {
            self.deploy(world, player.entity());
        }
    }

    fn before_movement(&self, world: &mut World<'_>) {
        if is_buying(world) {
            world.for_each(self.soldier, |world, id| {
                world.update(id, |it: &mut Controls| (it.forward, it.right) = (0.0, 0.0));
            });
        }
    }

    fn end_tick(&self, world: &mut World<'_>) {
        let round = Round::of(world);
        let is_due = !round.clock.is_running(world);
        match round.phase {
            Phase::Buying if is_due => round.begin(Phase::Live, world),
            // Only the server knows who has died.
            Phase::Live if world.is_server() => judge(world, round, is_due),
            Phase::Over if is_due => {
                Round { number: round.number + 1, ..round }.begin(Phase::Buying, world);
                world.for_each(Kind::PLAYER, |world, player| self.deploy(world, player));
            }
            _ => {}
        }
    }
}

impl Referee {
    /// Puts a player at their team's end, which has half of the spawns. A survivor keeps their kit.
    fn deploy(&self, world: &mut World<'_>, player: EntityId) {
        let seat = world.get::<Player>(player).filter(|_| world.is_certain(player));
        let Some(Player { team, viewpoint: Some(soldier), .. }) = seat else { return };
        let spawns = world.level().spawns();
        let end = (i32::from(team) - 1 + Round::of(world).number / HALF) as usize % 2;
        let rank = members(world, team).take_while(|member| member.id() != player).count();
        let half = spawns.len().div_ceil(2);
        let spawn = spawns[(end * half + rank % half) % spawns.len()];

        let kept = world.get::<Arms>(soldier).filter(|_| is_alive(world, soldier));
        let guns: Vec<_> = kept.iter().flat_map(Arms::carried).map(|it| it.weapon).collect();
        let guns = if kept.is_some() { &guns } else { &self.issued };
        world.set(soldier, &Arms::new(world.rules(), guns, world.tick()));
        if kept.is_none() {
            world.set(soldier, &Vitals::default());
            world.set(soldier, &Pouch::default());
        }
        world.update(soldier, |vitals: &mut Vitals| vitals.health = FULL);
        world.respawn(soldier, spawn.feet, spawn.yaw);
    }
}

/// Ends the round if a team is gone or time is up. The team with more left standing wins.
fn judge(world: &mut World<'_>, mut round: Round, is_due: bool) {
    let standing = [1, 2].map(|team| {
        let soldiers = members(world, team).filter_map(|it| it.get::<Player>()?.viewpoint);
        soldiers.filter(|soldier| is_alive(world, *soldier)).count()
    });
    let is_gone =
        |team: u8| standing[usize::from(team - 1)] == 0 && members(world, team).count() > 0;
    if is_due || is_gone(1) || is_gone(2) {
        let won = [standing[0] > standing[1], standing[1] > standing[0]];
        round.score = [0, 1].map(|team| round.score[team] + i32::from(won[team]));
        round.begin(Phase::Over, world);
        world.for_each(Kind::PLAYER, |world, player| {
            let is_second = world.get::<Player>(player).is_some_and(|it| it.team == 2);
            shop::pay_wages(world, player, won[usize::from(is_second)]);
        });
    }
}

fn members(state: &State, team: u8) -> impl Iterator<Item = Entity<'_>> {
    state
        .of_kind(Kind::PLAYER)
        .filter(move |it| it.get::<Player>().is_some_and(|it| it.team == team))
}

fn is_alive(state: &State, soldier: EntityId) -> bool {
    state.get::<Character>(soldier).is_some_and(|body| body.alive)
}
