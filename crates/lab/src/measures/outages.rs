//! How long players take to have control again, once a link that was down is back.

use super::Outages;
use crate::Session;

#[derive(Clone, Copy, Default)]
struct Watch {
    is_down: bool,
    /// When the link came back, until the player has control and until their inputs are on time.
    back_at: [Option<f64>; 2],
}

#[derive(Default)]
pub(crate) struct OutageLog {
    watches: Vec<Watch>,
    pub summary: Outages,
}

impl OutageLog {
    pub fn watch_tick(&mut self, session: &Session) {
        let now = session.now().as_secs_f64();
        let tick_seconds = f64::from(session.server.state().rules().tick_seconds());
        self.watches.resize(session.participants.len(), Watch::default());
        for (watch, participant) in self.watches.iter_mut().zip(&session.participants) {
            let is_down = participant.link_at(session.now()).loss_percent >= 100.0;
            if std::mem::replace(&mut watch.is_down, is_down) && !is_down {
                self.summary.ended += 1;
                watch.back_at = [Some(now); 2];
            }
            let age = session.server.stats(participant.player).map_or(0, |stats| stats.input_age);
            let is_heard =
                watch.back_at[0].is_some_and(|it| now - f64::from(age) * tick_seconds >= it);
            let Outages { slowest_control_s, slowest_on_time_s, .. } = &mut self.summary;
            let goals = [(slowest_control_s, is_heard), (slowest_on_time_s, age == 0)];
            for (back_at, (slowest, is_met)) in watch.back_at.iter_mut().zip(goals) {
                *slowest = slowest.max(back_at.map_or(0.0, |back_at| now - back_at));
                back_at.take_if(|_| is_down || is_met && !participant.client.is_stalled());
            }
        }
    }
}
