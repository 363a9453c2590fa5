//! How long players take to have control again, once a link that was down is back.

use super::Outages;
use crate::Session;

#[derive(Clone, Copy, Default)]
struct Watch {
    is_down: bool,
    /// When the link came back, until the player has control.
    back_at: Option<f64>,
    late_inputs: u64,
}

#[derive(Default)]
pub(crate) struct OutageLog {
    watches: Vec<Watch>,
    pub summary: Outages,
}

impl OutageLog {
    /// A player has control when their input was on time for the tick, and their client predicts.
    pub fn watch_tick(&mut self, session: &Session) {
        let now = session.now().as_secs_f64();
        self.watches.resize(session.participants.len(), Watch::default());
        for (watch, participant) in self.watches.iter_mut().zip(&session.participants) {
            let is_down = participant.link_at(session.now()).loss_percent >= 100.0;
            let was_down = std::mem::replace(&mut watch.is_down, is_down);
            let late_inputs =
                session.server.stats(participant.player).map_or(0, |it| it.late_inputs);
            let was_on_time = std::mem::replace(&mut watch.late_inputs, late_inputs) == late_inputs;
            if was_down && !is_down {
                self.summary.ended += 1;
                watch.back_at = Some(now);
            }
            if let Some(back_at) = watch.back_at {
                self.summary.slowest_recovery_s =
                    self.summary.slowest_recovery_s.max(now - back_at);
                let has_control = was_on_time && !participant.client.is_stalled();
                watch.back_at = Some(back_at).filter(|_| !has_control && !is_down);
            }
        }
    }
}
