//! What the server believes of a client's commands, before they enter a tick.
//!
//! The weapon, its rate of fire and its ammunition are state, and are checked within the tick.

use super::latency::Latency;
use super::{Rewind, ServerSettings, props};
use crate::bodies::Collider;
use crate::combat::Reason;
use crate::geometry::Layers;
use crate::level::Level;
use crate::math::Position;
use crate::world::{
    Action, Claims, Command, History, InputRing, Moment, Picture, PlayerId, Shot, State, Tick,
};

/// Lag allowed beyond the worst round trip and two snapshot intervals, in seconds. It covers the
/// input buffer, a slow frame, and a shot that had to be sent a few times.
const LAG_SLACK: f64 = 0.15;

/// The least cosine between a shot and the aim in its tick's input: 5°. An honest client puts the
/// same aim in both.
const MIN_AIM_COSINE: f32 = 0.996;

/// What the server knows for itself.
pub(super) struct Facts<'a> {
    pub settings: &'a ServerSettings,
    pub level: &'a Level,
    pub state: &'a State,
    pub history: &'a History,
}

/// What the server knows of one client.
pub(super) struct Sender<'a> {
    pub player: PlayerId,
    pub latency: &'a Latency,
    pub inputs: &'a InputRing,
    pub acknowledged: Option<Tick>,
    /// A tick that it had no more commands for, before this one came.
    pub vouched: Option<Tick>,
}

/// What a client has claimed before, which it may not go back on.
pub(super) struct Validator {
    last_tick: Tick,
    last_view: Moment,
}

impl Validator {
    pub fn new(joined: Tick) -> Self {
        Self { last_tick: joined, last_view: joined.into() }
    }

    /// The command as it enters the next tick.
    pub fn accept(&mut self, claim: Command, sender: &Sender<'_>, facts: &Facts<'_>) -> Command {
        let (rules, next) = (facts.state.rules(), facts.state.tick() + 1);
        let lag = sender.latency.worst_round_trip()
            + rules.seconds(2 * rules.snapshot_interval())
            + LAG_SLACK;
        let longest_wait =
            rules.ticks(lag as f32).min(rules.history_window()).min(next - self.last_tick);
        let longest_wait =
            sender.vouched.map_or(longest_wait, |tick| longest_wait.min(next - tick - 1));
        let tick = next + -(next - claim.tick).clamp(0, longest_wait.max(0));
        self.last_tick = tick;

        let mut check = |shot: Shot| match tick == claim.tick {
            true => self.check_shot(shot, tick, lag, sender, facts),
            false => Err(Reason::NamedTime),
        };
        let checked = match claim.action {
            Action::Fire(shot) => check(shot).map(Action::Fire),
            Action::Game(message, Some(sight)) => {
                check(sight).map(|it| Action::Game(message, Some(it)))
            }
            action => return Command { tick, action },
        };
        // A refusal keeps the claimed tick, which is how the client knows the shot.
        Command { action: checked.unwrap_or_else(Action::Refuse), ..claim }
    }

    fn check_shot(
        &mut self,
        mut shot: Shot,
        tick: Tick,
        allowed_lag: f64,
        sender: &Sender<'_>,
        facts: &Facts<'_>,
    ) -> Result<Shot, Reason> {
        let looked = sender.inputs.get(tick).map(|input| input.controls().aim);
        if looked.is_some_and(|aim| aim.direction().dot(shot.aim.direction()) < MIN_AIM_COSINE) {
            return Err(Reason::Direction);
        }

        let (rules, present) = (facts.state.rules(), Moment::from(facts.state.tick()));
        let ago = |seconds: f64| {
            present.shifted(-(seconds / rules.seconds(1) * Moment::PARTS as f64) as i64)
        };
        let earliest =
            ago(allowed_lag).latest(ago(rules.settings().rewind_cap.into())).latest(self.last_view);
        shot.picture = match facts.settings.rewind {
            Rewind::Off => Picture::at(present),
            Rewind::Estimate => {
                let lag = 0.5 * sender.latency.round_trip() + sender.latency.interpolation_delay;
                Picture::at(ago(lag).latest(earliest))
            }
            Rewind::Exact if !was_sent(shot.picture, tick, sender, facts) => {
                return Err(Reason::NamedTime);
            }
            Rewind::Exact => {
                let in_history = facts.state.tick() - shot.picture.from < rules.history_window();
                let is_brief = shot.picture.to - shot.picture.from <= rules.picture_span();
                if in_history && is_brief && shot.picture.moment().since(earliest) >= 0 {
                    shot.picture
                } else {
                    shot.overruled = Some(Reason::NamedTime);
                    Picture::at(shot.picture.moment().latest(earliest))
                }
            }
        };
        self.last_view = shot.picture.moment();

        if facts.settings.rewind != Rewind::Exact {
            shot.props = Claims::NONE;
        }
        for claim in shot.props.iter_mut() {
            if !props::check(claim, shot.picture, shot.origin, facts) {
                shot.overruled = Some(Reason::Prop);
            }
        }

        if let Some(eye) = eye_instead_of(shot.origin, tick, sender.player, facts) {
            (shot.origin, shot.overruled) = (eye, Some(Reason::Muzzle));
        }
        Ok(shot)
    }
}

/// Whether a picture is made of snapshots that the client has, from before the shot.
fn was_sent(picture: Picture, tick: Tick, sender: &Sender<'_>, facts: &Facts<'_>) -> bool {
    let is_held = |snapshot: Tick| {
        facts.state.rules().is_snapshot_tick(snapshot)
            && tick - snapshot > 0
            && sender.acknowledged.is_some_and(|newest| newest - snapshot >= 0)
    };
    is_held(picture.from) && is_held(picture.to)
}

/// The server's own eye for a player, if their claimed origin is not to be believed.
fn eye_instead_of(
    origin: Position,
    tick: Tick,
    player: PlayerId,
    facts: &Facts<'_>,
) -> Option<Position> {
    let shooter = facts.state.viewpoint(player)?.id();
    // A loose prop may have come between the two eyes by an honest error of prediction.
    let walls = || facts.state.with::<Collider>().filter(|prop| !prop.is_loose());
    let is_near = |eye: Position| {
        origin == eye
            || (origin - eye).length() <= facts.settings.muzzle_tolerance
                && facts.level.cast_ray(eye, origin - eye, Layers::SHOTS).is_none()
                && walls()
                    .find(facts.state.is_across(facts.level, eye, origin - eye, Layers::SHOTS))
                    .is_none()
    };
    // The click's frame was drawn between these two ticks, and there may be a teleport between.
    let drawn =
        [-1, -2].into_iter().filter_map(|age| facts.history.frame(tick + age)?.eye(shooter));
    let eye = facts.state.eye(shooter)?;
    (!drawn.chain([eye]).any(is_near)).then_some(eye)
}
