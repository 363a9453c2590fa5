//! Bots that use every ability. Half of them close in to slash.

use fairshot::math::{Aim, Angle};
use fairshot_lab::{Tactics, Turn};

use crate::abilities::dash::DashButton;
use crate::abilities::grapple::Grapple;
use crate::abilities::melee::{REACH, Slash};
use crate::abilities::missile::Launch;
use crate::abilities::shield::RaiseShield;
use crate::abilities::sticky::Throw;
use crate::abilities::turret::Deploy;
use crate::abilities::{Ability, Cooldowns};

pub struct Showoff {
    is_brawler: bool,
}

impl Showoff {
    pub fn new(bot: usize) -> Self {
        Self { is_brawler: matches!(bot % 4, 0 | 3) }
    }
}

impl Tactics for Showoff {
    fn act(&mut self, turn: &mut Turn<'_>) {
        let down = turn.about_every(4.0);
        turn.client.set_input(&DashButton { down });
        if turn.ceasefire {
            return;
        }
        sometimes(turn, &Deploy {}, 6.0);
        let eye = turn.client.view().eye(turn.me).unwrap_or_default();
        let Some(distance) = turn.target.map(|target| (target.feet - eye).flat().length()) else {
            if turn.about_every(2.0) {
                turn.controls.aim = Aim { pitch: Angle::from_degrees(25.0), ..turn.controls.aim };
                sometimes(turn, &Grapple {}, 0.0);
            }
            return;
        };

        sometimes(turn, &RaiseShield {}, 5.0);
        sometimes(turn, &Launch {}, 4.0);
        sometimes(turn, &Throw {}, 4.0);
        if distance < REACH + 1.0 {
            sometimes(turn, &Slash {}, 0.1);
        }
        if self.is_brawler {
            (turn.controls.forward, turn.controls.sprint) = (1.0, true);
            if distance > 15.0 {
                sometimes(turn, &Grapple {}, 2.0);
            }
        }
    }
}

/// Uses an ability about this many seconds after it is ready.
fn sometimes<A: Ability>(turn: &mut Turn<'_>, ability: &A, seconds: f32) {
    let state = turn.client.predicted();
    let is_ready =
        state.get::<Cooldowns>(turn.me).is_some_and(|it| !it.timers[A::SLOT].is_running(state));
    if is_ready && turn.about_every(seconds) {
        turn.client.send_aimed(ability, turn.controls.aim);
    }
}
