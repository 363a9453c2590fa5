//! Money, and buying with it. A purchase is a command: predicted at once, and run once.

use fairshot::combat::Arms;
use fairshot::math::min;
use fairshot::schema::{Audience, Fields, Value};
use fairshot::weapons::WeaponId;
use fairshot::world::{EntityId, Hooks, Kind, Message, PlayerId, RulesBuilder, State, World};

use crate::health::{FULL, Vitals};
use crate::rounds;
use crate::smoke::Pouch;

const FIRST_MONEY: i32 = 1000;
const MOST_MONEY: i32 = 16_000;
const KILL_REWARD: i32 = 300;
/// For a round lost, and for one won.
const WAGES: [i32; 2] = [1900, 3000];
/// Far more damage than one soldier can do to five.
const MOST_MERIT: f32 = 2000.0;

/// The part that each player has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct Wallet {
    /// What they can spend.
    #[field(range = 0..=MOST_MONEY, audience = Team)]
    pub money: i32,
    /// Damage dealt in this round, which is paid at its end. Until then not even they are told,
    /// since it would give away how hurt an enemy is.
    #[field(range = 0.0..=MOST_MERIT, audience = Server)]
    pub merit: f32,
}

/// What is for sale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Value)]
pub enum Item {
    /// In place of the gun in hand.
    Rifle,
    /// In place of the gun in hand.
    Shotgun,
    /// Full armour.
    Armour,
    /// One smoke grenade.
    Smoke,
}

/// Command: buy something, in the buy time.
#[derive(Clone, Copy, Fields)]
pub struct Buy {
    /// What.
    pub item: Item,
}

/// Event, for the team: the source bought something.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
pub struct Bought {
    /// What.
    pub item: Item,
    /// The money that they have left.
    pub balance: i32,
}

impl Item {
    /// What it costs.
    pub fn price(self) -> i32 {
        match self {
            Self::Rifle => 2700,
            Self::Shotgun => 1500,
            Self::Armour => 650,
            Self::Smoke => 300,
        }
    }
}

/// `issued` is what everyone carries in place of buying guns, if it is not empty.
pub(crate) fn install(rules: &mut RulesBuilder, issued: &[WeaponId]) {
    rules.extend::<Wallet>(Kind::PLAYER).command::<Buy>().event::<Bought>(Audience::Team);
    rules.hooks(Shop { sells_guns: issued.is_empty() });
}

struct Shop {
    sells_guns: bool,
}

impl Hooks for Shop {
    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        world.set(player.entity(), &Wallet { money: FIRST_MONEY, merit: 0.0 });
    }

    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let Some(Buy { item }) = command.get() else { return };
        let Some(buyer) = world.viewpoint(player).map(|it| it.id()) else { return };
        let balance = money(world, player) - item.price();
        if rounds::is_buying(world) && balance >= 0 && self.hand_over(world, buyer, item) {
            world.update(player.entity(), |wallet: &mut Wallet| wallet.money = balance);
            world.emit(buyer, &Bought { item, balance });
        }
    }
}

impl Shop {
    /// False if they have it already, or it is not to be had.
    fn hand_over(&self, world: &mut World<'_>, buyer: EntityId, item: Item) -> bool {
        let mut is_new = false;
        match item {
            Item::Armour => world.update(buyer, |it: &mut Vitals| {
                is_new = std::mem::replace(&mut it.armour, FULL) < FULL;
            }),
            Item::Smoke => world.update(buyer, |it: &mut Pouch| {
                is_new = !std::mem::replace(&mut it.has_smoke, true);
            }),
            Item::Rifle | Item::Shotgun => {
                let name = if item == Item::Rifle { "rifle" } else { "shotgun" };
                let gun = world.rules().settings().weapons.find(name).filter(|_| self.sells_guns);
                let arms = Arms::new(world.rules(), gun.as_slice(), world.tick());
                is_new = gun.is_some() && world.get(buyer).and_then(|it: Arms| it.weapon()) != gun;
                if is_new {
                    world.set(buyer, &arms);
                }
            }
        }
        is_new
    }
}

/// A player's money, which is 0 as their enemies know it.
pub fn money(state: &State, player: PlayerId) -> i32 {
    state.get::<Wallet>(player.entity()).map_or(0, |wallet| wallet.money)
}

pub(crate) fn credit(world: &mut World<'_>, player: PlayerId, damage: f32, killed: bool) {
    world.update(player.entity(), |wallet: &mut Wallet| {
        wallet.merit = min(wallet.merit + damage, MOST_MERIT);
        wallet.money = MOST_MONEY.min(wallet.money + KILL_REWARD * i32::from(killed));
    });
}

pub(crate) fn pay_wages(world: &mut World<'_>, player: EntityId, won: bool) {
    world.update(player, |wallet: &mut Wallet| {
        let pay = WAGES[usize::from(won)] + std::mem::take(&mut wallet.merit) as i32;
        wallet.money = MOST_MONEY.min(wallet.money + pay);
    });
}
