//! Where a replay is, and what is being looked at in it, apart from any window.

use std::f32::consts::FRAC_PI_2;

use fairshot::math::{Aim, Angle, Vec3};
use fairshot::replay::{Replay, ReplayError};
use fairshot::shots::{ShotReport, Verdict};
use fairshot::world::{Controls, EntityId, Kind, PlayerId};

use super::inquiry::{Inquiry, Witness};
use crate::render::{Camera, Effects};

/// The slowest and the fastest that it plays.
const SPEEDS: [f64; 2] = [1.0 / 16.0, 8.0];

/// The shots on the list are those from this many seconds before the time to as many after.
const LISTED_SECONDS: f64 = 3.0;

/// The most shots that are read for one list, which bounds the work of a frame.
const MAX_LISTED: usize = 4096;

/// Shots that are read at a time when searching backwards.
const STRIDE: usize = 256;

/// What the user asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Request {
    TogglePause,
    Seek(f64),
    Step(i32),
    ScaleSpeed(f64),
    CyclePlayer(isize),
    ToggleFreeCamera,
    /// Metres to the right, up and ahead.
    Fly(Vec3),
    /// Radians to the left, and up.
    Turn([f32; 2]),
    Examine(usize),
    NextShot,
    NextMiss,
    PreviousShot,
    Call(Witness),
    Dismiss,
}

pub(super) struct Theatre {
    pub replay: Replay,
    pub time: f64,
    pub speed: f64,
    pub is_paused: bool,
    /// Whose eyes it is seen from, and whose shots are listed. With nobody the camera is free.
    pub followed: Option<PlayerId>,
    pub inquiry: Option<(usize, Inquiry)>,
    pub effects: Effects,
    /// The shots around `listed_at`, with their numbers.
    listed: Vec<(usize, ShotReport)>,
    listed_at: f64,
    /// The free camera, or where the last frame was seen from.
    camera: Camera,
}

impl Theatre {
    pub fn new(replay: Replay) -> Result<Self, ReplayError> {
        let start = replay.level().spawns()[0];
        let aim = Aim { yaw: start.yaw, pitch: Angle::from_radians(-0.3) };
        let followed = replay.state().of_kind(Kind::PLAYER).find_map(|player| player.owner());
        let mut theatre = Self {
            followed,
            replay,
            time: 0.0,
            speed: 1.0,
            is_paused: false,
            inquiry: None,
            effects: Effects::default(),
            listed: Vec::new(),
            listed_at: f64::NEG_INFINITY,
            camera: Camera::new(start.feet + Vec3::Y * 1.6, aim),
        };
        theatre.show()?;
        Ok(theatre)
    }

    /// Lets real time pass.
    pub fn advance(&mut self, seconds: f64) -> Result<(), ReplayError> {
        if self.is_paused {
            return Ok(());
        }
        self.play_to(self.time + seconds * self.speed)?;
        self.is_paused = self.time == self.replay.seconds();
        Ok(())
    }

    pub fn handle(&mut self, request: Request) -> Result<(), ReplayError> {
        match request {
            Request::TogglePause => {
                (self.is_paused, self.inquiry) = (!self.is_paused, None);
                if self.time == self.replay.seconds() {
                    self.jump(0.0);
                }
            }
            Request::Seek(time) => self.jump(time),
            Request::Step(ticks) => {
                let rate = f64::from(self.replay.state().rules().settings().tick_rate);
                let time = ((self.time * rate).round() + f64::from(ticks)) / rate;
                (self.is_paused, self.inquiry) = (true, None);
                if time > self.time { self.play_to(time)? } else { self.jump(time) }
            }
            Request::ScaleSpeed(by) => self.speed = (self.speed * by).clamp(SPEEDS[0], SPEEDS[1]),
            Request::CyclePlayer(by) => self.cycle_player(by),
            Request::ToggleFreeCamera if self.followed.is_none() => self.cycle_player(1),
            Request::ToggleFreeCamera => self.free_camera(),
            Request::Fly(way) => {
                self.free_camera();
                let pose = self.camera.pose();
                let level = pose.rotation * Vec3::new(way.x, 0.0, -way.z);
                self.camera.eye = pose.position + (level + Vec3::Y * way.y);
            }
            Request::Turn(turn) => self.turn(turn),
            Request::Examine(number) => {
                let found = self.numbered(number).next().transpose()?;
                self.examine(found);
            }
            Request::NextShot => self.examine(self.next_shot(|_| true)?),
            Request::NextMiss => {
                let is_miss =
                    |it: &ShotReport| !it.targets.is_empty() && it.verdict != Verdict::Hit;
                self.examine(self.next_shot(is_miss)?);
            }
            Request::PreviousShot => self.examine(self.previous_shot()?),
            Request::Call(witness) => {
                self.inquiry.iter_mut().for_each(|(_, it)| it.witness = witness)
            }
            Request::Dismiss => self.inquiry = None,
        }
        self.show()
    }

    /// Where the frame is seen from, and the character whose eyes those are.
    pub fn viewpoint(&self) -> (Camera, Option<EntityId>) {
        if let Some((_, inquiry)) = &self.inquiry {
            let shooter = (inquiry.witness == Witness::Shooter).then_some(inquiry.shot.shooter);
            return (inquiry.camera(self.replay.level()), shooter);
        }
        let state = self.replay.state();
        let eyes = self.followed.and_then(|player| {
            let entity = state.viewpoint(player)?;
            let eye = state.eye(entity.id()).or(state.pose(entity.id()).map(|it| it.position))?;
            Some((Camera::new(eye, entity.get::<Controls>()?.aim), Some(entity.id())))
        });
        eyes.unwrap_or((self.camera, None))
    }

    /// The followed player's shots around the time, or everyone's.
    pub fn listed(&self) -> impl Iterator<Item = &(usize, ShotReport)> {
        self.listed.iter().filter(|(_, shot)| self.is_followed(shot))
    }

    fn is_followed(&self, shot: &ShotReport) -> bool {
        self.followed.is_none_or(|player| player == shot.player)
    }

    fn play_to(&mut self, time: f64) -> Result<(), ReplayError> {
        let before = std::mem::replace(&mut self.time, time.min(self.replay.seconds()));
        self.show()?;
        let (state, seconds) = (self.replay.state(), (self.time - before) as f32);
        self.effects.advance(seconds);
        self.replay.events(before..self.time)?.iter().for_each(|it| self.effects.start(it, state));
        state.projectiles().for_each(|it| self.effects.trail(&it, state.rules(), seconds));
        Ok(())
    }

    fn jump(&mut self, time: f64) {
        self.time = time.clamp(0.0, self.replay.seconds());
        (self.inquiry, self.effects) = Default::default();
    }

    /// Brings the replay and the list to what is to be drawn.
    fn show(&mut self) -> Result<(), ReplayError> {
        let moment = self.inquiry.as_ref().map(|(_, inquiry)| inquiry.moment());
        self.replay.seek(moment.map_or(self.time, |moment| self.replay.time_of(moment)))?;
        if (self.time - self.listed_at).abs() > 0.25 * LISTED_SECONDS {
            let [first, end] = [-LISTED_SECONDS, LISTED_SECONDS]
                .map(|offset| self.replay.shots_before(self.time + offset));
            // In a storm of shots, those around the time itself matter most.
            let first =
                first.max(self.replay.shots_before(self.time).saturating_sub(MAX_LISTED / 2));
            let listed = self.numbered(first).take((end - first).min(MAX_LISTED));
            (self.listed, self.listed_at) = (listed.collect::<Result<_, _>>()?, self.time);
        }
        self.camera = self.viewpoint().0;
        Ok(())
    }

    fn cycle_player(&mut self, by: isize) {
        let state = self.replay.state();
        let players: Vec<_> = state.of_kind(Kind::PLAYER).filter_map(|it| it.owner()).collect();
        let place = players.iter().position(|player| Some(*player) == self.followed);
        let next = place.map_or(0, |at| (at as isize + by).rem_euclid(players.len() as isize));
        (self.followed, self.inquiry) = (players.get(next as usize).copied(), None);
    }

    /// It starts from where the last frame was seen from.
    fn free_camera(&mut self) {
        (self.followed, self.inquiry) = (None, None);
        self.camera = Camera::new(self.camera.eye, self.camera.aim);
    }

    fn turn(&mut self, [left, up]: [f32; 2]) {
        let aim = match &mut self.inquiry {
            Some((_, inquiry)) if inquiry.witness == Witness::Shooter => return,
            Some((_, inquiry)) => &mut inquiry.orbit,
            None if self.followed.is_some() => return,
            None => &mut self.camera.aim,
        };
        aim.yaw = aim.yaw + Angle::from_radians(left);
        aim.pitch = Angle::from_radians((aim.pitch.radians() + up).clamp(-FRAC_PI_2, FRAC_PI_2));
    }

    fn examine(&mut self, found: Option<(usize, ShotReport)>) {
        let Some((number, shot)) = found else { return };
        let witness = self.inquiry.as_ref().map_or(Witness::Shooter, |(_, it)| it.witness);
        self.jump(self.replay.time_of(shot.tick));
        self.followed = self.followed.map(|_| shot.player);
        (self.is_paused, self.inquiry) =
            (true, Some((number, Inquiry { witness, ..Inquiry::new(shot) })));
    }

    fn numbered(&self, first: usize) -> impl Iterator<Item = Found> {
        self.replay.shots(first).zip(first..).map(|(shot, number)| Ok((number, shot?)))
    }

    fn next_shot(
        &self,
        is_wanted: impl Fn(&ShotReport) -> bool,
    ) -> Result<Option<(usize, ShotReport)>, ReplayError> {
        let (first, earliest) = match &self.inquiry {
            Some((number, _)) => (number + 1, 0.0),
            None => (self.replay.shots_before(self.time), self.time),
        };
        let fits = |shot: &ShotReport| {
            self.is_followed(shot) && is_wanted(shot) && self.replay.time_of(shot.tick) >= earliest
        };
        self.numbered(first).find(|it| it.as_ref().map_or(true, |(_, shot)| fits(shot))).transpose()
    }

    fn previous_shot(&self) -> Result<Option<(usize, ShotReport)>, ReplayError> {
        let (end, latest) = match &self.inquiry {
            Some((number, _)) => (*number, f64::INFINITY),
            None => (self.replay.shots_before(self.time + 1.0), self.time),
        };
        let fits =
            |shot: &ShotReport| self.is_followed(shot) && self.replay.time_of(shot.tick) <= latest;
        for first in (0..end).step_by(STRIDE).rev() {
            let shots: Vec<_> =
                self.numbered(first).take(STRIDE.min(end - first)).collect::<Result<_, _>>()?;
            if let Some(found) = shots.into_iter().rfind(|(_, shot)| fits(shot)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

type Found = Result<(usize, ShotReport), ReplayError>;
