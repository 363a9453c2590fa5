//! When a bot fires, draws, reloads and changes its weapon.

use fairshot::client::Client;
use fairshot::math::Aim;
use fairshot::weapons::WeaponId;
use fairshot::world::Tick;
use rand::seq::IteratorRandom;

use super::{Behaviour, Frame, Whim};

pub(super) struct Trigger {
    behaviour: Behaviour,
    change: Whim,
    seconds_idle: f32,
    seconds_drawn: f32,
}

impl Trigger {
    /// Seconds with nobody to shoot at before it tops up its magazine.
    const LULL: f32 = 2.0;

    pub fn new(behaviour: Behaviour) -> Self {
        Self { behaviour, change: Whim::default(), seconds_idle: 0.0, seconds_drawn: 0.0 }
    }

    pub fn work(
        &mut self,
        client: &mut Client,
        frame: &mut Frame<'_>,
        aim: Aim,
        on_target: bool,
    ) -> Option<(Tick, WeaponId)> {
        let arms = frame.me.arms;
        let weapons = &client.view().rules().settings().weapons;
        let favours = |id| weapons.get(id).is_some_and(|it| self.behaviour.favours(&it.name));
        let favourite = arms.carried().map(|it| it.weapon).find(|id| favours(*id));
        if let Some(favourite) = favourite.filter(|_| !client.weapon().is_none_or(favours)) {
            client.switch_weapon(favourite);
        } else if self.change.strikes(frame.seconds, 4.0..9.0, frame.random) {
            let choice = arms.carried().choose(frame.random)?.weapon;
            if favourite.is_none() || favours(choice) {
                client.switch_weapon(choice);
            }
        }
        self.seconds_idle = if on_target { 0.0 } else { self.seconds_idle + frame.seconds };
        if self.seconds_idle > Self::LULL {
            client.reload();
        }

        // What is in hand for the next shot, which is a tick ahead of what is drawn.
        let weapon = client.weapon()?;
        let projectile = client.view().rules().settings().weapons.get(weapon)?.projectile;
        if let Some(draw) = projectile.and_then(|projectile| projectile.draw) {
            let began = client.draw_weapon();
            let busy = began || arms.is_reloading(client.predicted().tick());
            self.seconds_drawn = if busy { 0.0 } else { self.seconds_drawn + frame.seconds };
            // A bow also cannot be drawn until the last arrow has had its time.
            let nocking = 1.0 / client.view().rules().settings().weapons.get(weapon)?.rate;
            if self.seconds_drawn < draw.time + nocking {
                return None;
            }
        }
        on_target.then(|| client.fire(aim)).flatten().map(|tick| (tick, weapon))
    }
}
