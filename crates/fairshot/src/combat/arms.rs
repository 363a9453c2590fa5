use super::Reason;
use crate::math::round;
use crate::schema::{Field, Fields, Meaning, word_value, words_of};
use crate::weapons::{Weapon, WeaponId};
use crate::world::{Action, Entity, Moment, Rules, Tick};

/// The rounds that go with one carried weapon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ammunition {
    /// The weapon.
    pub weapon: WeaponId,
    /// In the magazine, or on their way into it.
    pub loaded: u16,
    /// Left to reload from. Unused if the weapon's reserve is endless.
    pub reserve: u16,
}

impl Ammunition {
    const COUNT_BITS: u32 = 12;
    const COUNT_MASK: i32 = (1 << Self::COUNT_BITS) - 1;

    // One word, with the count that changes most often lowest, where a change costs fewest bits.
    fn unpack(word: i32) -> Option<Self> {
        Some(Self {
            weapon: WeaponId(((word >> (2 * Self::COUNT_BITS)) as u8).checked_sub(1)?),
            loaded: (word & Self::COUNT_MASK) as u16,
            reserve: (word >> Self::COUNT_BITS & Self::COUNT_MASK) as u16,
        })
    }

    fn pack(slot: Option<Self>) -> i32 {
        let count = |rounds: u16| i32::from(rounds).min(Self::COUNT_MASK);
        slot.map_or(0, |Self { weapon, loaded, reserve }| {
            ((i32::from(weapon.0) + 1) << Self::COUNT_BITS | count(reserve)) << Self::COUNT_BITS
                | count(loaded)
        })
    }
}

word_value!(Option<Ammunition>, Field::new(Meaning::Label), Ammunition::unpack, Ammunition::pack);

/// The part that holds a character's weapons.
///
/// It has no running timers. Each command sets the time of the next from the tick that the
/// command was meant for, so a late command leaves it as a punctual one would.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct Arms {
    held: Option<WeaponId>,
    #[field(audience = Owner)]
    ready: Moment,
    /// The last reload: when it ends, and the rounds that switching away before then takes back.
    #[field(audience = Owner)]
    reloaded_at: Tick,
    #[field(audience = Owner)]
    reloaded_rounds: u16,
    drawing: bool,
    #[field(audience = Owner)]
    drawn_at: Tick,
    #[field(audience = Owner)]
    carried: [Option<Ammunition>; Arms::SLOTS],
    /// The weapon of the seat that the character is in, and what they held before it.
    #[field(audience = Owner)]
    mounted: Option<Ammunition>,
    #[field(audience = Owner)]
    stowed: Option<WeaponId>,
}

impl Arms {
    /// The most weapons that one character carries.
    pub(crate) const SLOTS: usize = 8;

    /// Carries `weapons`, fully loaded and ready at `now`, and holds the first.
    /// Those past the eighth are left out.
    pub fn new(rules: &Rules, weapons: &[WeaponId], now: Tick) -> Self {
        let mut loadout = weapons.iter().filter_map(|&weapon| {
            let Weapon { magazine, reserve, .. } = rules.weapon(weapon)?;
            Some(Ammunition { weapon, loaded: *magazine, reserve: reserve.unwrap_or(0) })
        });
        let carried: [Option<Ammunition>; Self::SLOTS] = std::array::from_fn(|_| loadout.next());
        Self { held: carried[0].map(|it| it.weapon), ready: now.into(), carried, ..Self::default() }
    }

    /// The weapon in hand.
    pub fn weapon(&self) -> Option<WeaponId> {
        self.held
    }

    /// Everything carried. Only the owner and the server know it.
    pub fn carried(&self) -> impl Iterator<Item = Ammunition> {
        self.carried.iter().flatten().copied()
    }

    /// Whether the weapon in hand is still being reloaded at `tick`.
    pub fn is_reloading(&self, tick: Tick) -> bool {
        self.reloaded_rounds > 0 && tick - self.reloaded_at < 0
    }

    /// Takes a weapon command meant for `tick`. For a shot, gives its strength.
    pub(crate) fn apply(
        &mut self,
        action: &Action,
        tick: Tick,
        rules: &Rules,
    ) -> Result<f32, Reason> {
        match *action {
            Action::Fire(shot) => return self.fire(shot.weapon, tick, rules),
            Action::Refuse(reason) => return Err(reason),
            Action::Draw if !self.drawing && self.holds_bow(rules) => {
                (self.drawing, self.drawn_at) = (true, tick);
            }
            Action::Reload if !self.is_reloading(tick) => self.reload(tick, rules),
            Action::Switch(weapon) => self.switch(weapon, tick, rules),
            Action::Draw | Action::Reload | Action::Game(..) => {}
        }
        Ok(0.0)
    }

    fn holds_bow(&self, rules: &Rules) -> bool {
        let projectile = self.held.and_then(|held| rules.weapon(held)?.projectile);
        projectile.is_some_and(|it| it.draw.is_some())
    }

    fn fire(&mut self, id: WeaponId, tick: Tick, rules: &Rules) -> Result<f32, Reason> {
        let held = rules.weapon(id).filter(|_| self.held == Some(id));
        let weapon = held.ok_or(Reason::WeaponNotHeld)?;
        if self.is_reloading(tick) {
            return Err(Reason::Ammunition);
        }
        if Moment::from(tick).since(self.ready) < 0 {
            return Err(Reason::FireRate);
        }
        let magazine = self.in_hand().ok_or(Reason::WeaponNotHeld)?;
        magazine.loaded = magazine.loaded.checked_sub(1).ok_or(Reason::Ammunition)?;
        let emptied = magazine.loaded == 0;

        // A bow cannot be drawn while it is being loaded.
        let loaded = if self.reloaded_rounds > 0 { self.reloaded_at.into() } else { self.ready };
        let draw_start = Moment::from(self.drawn_at).latest(self.ready).latest(loaded).tick;
        let held_for =
            if self.drawing { tick - draw_start } else { 0 } as f32 * rules.tick_seconds();
        let draw = weapon.projectile.and_then(|projectile| projectile.draw);

        // Carrying the fraction of a tick keeps a held trigger at the same rate on any server.
        let now = Moment::from(tick);
        let start = if now.since(self.ready) < Moment::PARTS { self.ready } else { now };
        self.ready = after(start, 1.0 / weapon.rate, rules).latest(now.shifted(1));
        (self.reloaded_rounds, self.drawing) = (0, false);
        if emptied {
            self.reload(tick, rules);
        }
        Ok(draw.map_or(1.0, |draw| draw.strength(held_for)))
    }

    fn reload(&mut self, tick: Tick, rules: &Rules) {
        let Some(magazine) = self.in_hand() else { return };
        let Some(weapon) = rules.weapon(magazine.weapon) else { return };
        let mut rounds = weapon.magazine.saturating_sub(magazine.loaded);
        if weapon.reserve.is_some() {
            rounds = rounds.min(magazine.reserve);
            magazine.reserve -= rounds;
        }
        if rounds > 0 {
            magazine.loaded += rounds;
            (self.reloaded_at, self.reloaded_rounds) =
                (tick + rules.ticks(weapon.reload_time), rounds);
        }
    }

    fn switch(&mut self, id: WeaponId, tick: Tick, rules: &Rules) {
        if self.mounted.is_none()
            && self.held != Some(id)
            && self.carried().any(|it| it.weapon == id)
        {
            self.put_away(tick, rules);
            self.take_up(Some(id), tick, rules);
        }
    }

    /// Takes up a seat's weapon, or with `None` the one held before. A seat's weapon starts empty,
    /// so that getting out and in again is no way to reload.
    pub(super) fn mount(&mut self, weapon: Option<WeaponId>, tick: Tick, rules: &Rules) {
        if self.mounted.is_none() {
            self.stowed = self.held;
        }
        self.put_away(tick, rules);

        self.mounted = weapon.map(|weapon| Ammunition { weapon, loaded: 0, reserve: 0 });
        self.take_up(weapon.or(self.stowed), tick, rules);
    }

    /// The weapon of an entity's seat, as its arms have it.
    #[inline]
    pub(super) fn mounted_by(entity: Entity<'_>) -> Option<WeaponId> {
        Some(Self::mounted_in(entity.row.get(entity.spec.layout.offset::<Self>()?..)?)?.weapon)
    }

    /// Reads one field from their words, since unpacking all that is carried costs far more.
    #[inline]
    fn mounted_in(words: &[i32]) -> Option<Ammunition> {
        Ammunition::unpack(words[words_of::<Self>() - 2])
    }

    fn put_away(&mut self, tick: Tick, rules: &Rules) {
        let unfinished = if self.is_reloading(tick) { self.reloaded_rounds } else { 0 };
        if let Some(magazine) = self.in_hand() {
            magazine.loaded = magazine.loaded.saturating_sub(unfinished);
            let is_counted = rules.weapon(magazine.weapon).is_some_and(|it| it.reserve.is_some());
            magazine.reserve =
                magazine.reserve.saturating_add(if is_counted { unfinished } else { 0 });
        }
        (self.reloaded_rounds, self.drawing) = (0, false);
    }

    fn take_up(&mut self, id: Option<WeaponId>, tick: Tick, rules: &Rules) {
        self.held = id;
        let delay = id.and_then(|id| rules.weapon(id)).map_or(0.0, |weapon| weapon.switch_time);
        self.ready = self.ready.latest(after(tick.into(), delay, rules));
        if self.in_hand().is_some_and(|magazine| magazine.loaded == 0) {
            self.reload(tick, rules);
        }
    }

    fn in_hand(&mut self) -> Option<&mut Ammunition> {
        self.mounted
            .iter_mut()
            .chain(self.carried.iter_mut().flatten())
            .find(|it| Some(it.weapon) == self.held)
    }
}

fn after(start: Moment, seconds: f32, rules: &Rules) -> Moment {
    // In 256ths of a tick, which keeps the longest wait within an i32.
    let parts = round(seconds * rules.settings().tick_rate as f32 * 256.0);
    start.shifted(i64::from(parts) * (Moment::PARTS / 256))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mounted_weapon_is_read_from_where_it_is_written() {
        let mounted = Some(Ammunition { weapon: WeaponId(3), loaded: 5, reserve: 7 });
        let mut words = [0; words_of::<Arms>()];
        Arms { mounted, ..Arms::default() }.write(&mut words);
        assert_eq!(Arms::mounted_in(&words), mounted);
    }
}
