//! One projectile, and its flight through the level.

use super::blast::Burst;
use super::{Discharge, Impact, Passage, Pellet, Response, Struck, Verdict, is_shooters_own};
use crate::geometry::{Capsule, Layers};
use crate::level::{Level, LevelHit};
use crate::math::{Position, Vec3};
use crate::schema::{Field, Fields, Meaning, Value, words_of};
use crate::weapons::{Bounce, Flight, Projectile, WeaponId};
use crate::world::{EntityId, Header, Kind, PlayerId, Rules, State, Table, Tick};

/// How far off a surface a round is put when it hits, in metres. Wider than the position grid,
/// so that neither its next step nor its blast starts inside the wall.
pub(super) const STAND_OFF: f32 = 0.004;

/// Below this speed after a bounce, in metres a second, a round lies still on level ground.
/// Bounces gentler than this make no event either.
const REST_SPEED: f32 = 1.0;

/// The least upward part of the normal of ground that a round can lie on.
const REST_SLOPE: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Value)]
pub(crate) enum Phase {
    Flying,
    Resting,
    /// It has gone off, and waits only to throw its shooter at the true time of its flight.
    Spent,
    /// To be removed within this tick.
    Gone,
}

/// A flight that is never sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Derived(pub Flight);

impl Value for Flight {
    const FIELD: Field =
        Field::new(Meaning::Label).lanes(&["x", "y", "z", "vx", "vy", "vz", "remainder"]);

    #[inline]
    fn read(words: &[i32], field: Field) -> Self {
        Self::from_words(Value::read(words, field))
    }

    #[inline]
    fn write(self, words: &mut [i32], field: Field) -> bool {
        self.to_words().write(words, field)
    }
}

impl Value for Derived {
    const FIELD: Field = Flight::FIELD.derived();

    #[inline]
    fn read(words: &[i32], field: Field) -> Self {
        Self(Flight::read(words, field))
    }

    #[inline]
    fn write(self, words: &mut [i32], field: Field) -> bool {
        self.0.write(words, field)
    }
}

/// The state of a projectile. While nothing disturbs it only `flight` changes, and a client
/// works that out from `course`. So it costs no bytes between launch and impact.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
pub(crate) struct Round {
    pub flight: Derived,
    pub weapon: WeaponId,
    pub shooter: Option<EntityId>,
    /// The tick that the shot was meant for, which names it.
    pub shot: Tick,
    #[field(range = 0..=31)]
    pub pellet: u8,
    #[field(range = 0.0..=1.0)]
    pub strength: f32,
    pub muzzle: Position,
    /// The tick that fired it.
    pub launched: Tick,
    /// Steps that it flew at launch, ahead of true time.
    pub ahead: u16,
    /// How far in the past it meets targets, in 65,536ths of a tick.
    pub lag: i32,
    pub phase: Phase,
    /// Impacts so far.
    pub impacts: u8,
    /// The last target that it went through, so that it is not hit again on the way out.
    pub passed: Option<EntityId>,
    /// A hook has turned it, so it can hit its shooter.
    pub deflected: bool,
    pub by_hook: bool,
    /// The flight when it was last disturbed, and its age in steps then.
    pub course: Flight,
    pub course_age: u16,
}

/// One step of a flight, before any target is considered.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub passage: Passage,
    pub end: Flight,
    /// The normal of what stops the passage at its limit.
    wall: Option<Vec3>,
    /// If that is the level, which never moves from under a round, the contact with it.
    on_level: Option<LevelHit>,
}

impl Leg {
    /// Ends the leg at the level.
    #[inline]
    pub fn stop_at(&mut self, wall: LevelHit) {
        (self.passage.limit, self.wall, self.on_level) =
            (wall.fraction, Some(wall.normal), Some(wall));
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.wall.is_none()
    }

    /// Ends the leg at a prop, for the round to bounce off.
    pub fn block(&mut self, fraction: f32, normal: Vec3) {
        (self.passage.limit, self.wall, self.on_level) = (fraction, Some(normal), None);
    }

    /// Ends the leg early, in a new direction at the same speed.
    pub fn deflect(&mut self, fraction: f32, from: Position, direction: Vec3) {
        self.end = Flight::launch(from, direction * self.end.velocity().length());
        (self.passage.limit, self.wall, self.on_level) = (fraction, None, None);
    }
}

/// What a leg came to, if no target stopped it.
pub(crate) enum Outcome {
    /// As its course foretold.
    Undisturbed,
    /// It changed course, with nothing to report.
    Rolled,
    Impact(Impact),
}

impl Round {
    /// Where the struct starts in its row.
    pub const OFFSET: usize = words_of::<Header>();

    /// From a projectile's row. Fields that the caller has no use for cost nothing.
    #[inline(always)]
    pub fn in_row(row: &[i32]) -> Self {
        Self::read(&row[Self::OFFSET..][..const { words_of::<Self>() }])
    }

    /// A pellet of a shot, at the muzzle.
    pub fn new(discharge: &Discharge<'_>, projectile: &Projectile, pellet: u8) -> Self {
        let Discharge { shooter, tick, shot, strength, .. } = *discharge;
        let velocity = discharge.direction(pellet) * (projectile.speed * strength);
        let course = Flight::launch(shot.origin, velocity);
        Self {
            flight: Derived(course),
            weapon: shot.weapon,
            shooter: Some(shooter),
            shot: tick,
            pellet,
            strength,
            muzzle: shot.origin,
            launched: tick,
            ahead: 0,
            lag: 0,
            phase: Phase::Flying,
            impacts: 0,
            passed: None,
            deflected: false,
            by_hook: discharge.by_hook,
            course,
            course_age: 0,
        }
    }

    /// Fires a round that is still at its muzzle from another.
    pub fn move_muzzle(&mut self, muzzle: Position) {
        self.muzzle = muzzle;
        self.flight.0 = Flight::launch(muzzle, self.flight.0.velocity());
    }

    /// The id that it gets, unless that is taken.
    pub fn id(&self, owner: Option<PlayerId>) -> EntityId {
        EntityId::caused(Kind::PROJECTILE, owner, self.shooter, self.shot, self.pellet.into())
    }

    #[inline]
    pub fn projectile<'a>(&self, rules: &'a Rules) -> Option<&'a Projectile> {
        rules.weapon(self.weapon)?.projectile.as_ref()
    }

    /// Steps flown by the end of `tick`.
    #[inline]
    pub fn age_after(&self, tick: Tick) -> i32 {
        (tick - self.launched).saturating_add(i32::from(self.ahead) + 1)
    }

    /// Makes the present flight the one that receivers carry on from.
    pub fn set_course(&mut self, age: i32) {
        (self.course, self.course_age) = (self.flight.0, age as u16);
    }

    #[inline]
    pub fn next_leg(&self, projectile: &Projectile, rules: &Rules, level: &Level) -> Leg {
        let mut leg = self.open_leg(Some(projectile), rules);
        let Passage { from, delta, radius, .. } = leg.passage;
        if let Some(wall) = level.sweep(Capsule::sphere(radius), from, delta, Layers::SHOTS) {
            leg.stop_at(wall);
        }
        leg
    }

    /// The next leg, as it would be with no level.
    #[inline(always)]
    pub fn open_leg(&self, projectile: Option<&Projectile>, rules: &Rules) -> Leg {
        let (from, mut end) = (self.flight.0.position(), self.flight.0);
        if let Some(projectile) = projectile.filter(|_| self.phase == Phase::Flying) {
            end.step(projectile, &rules.settings().air, rules.tick_seconds());
        }
        let (delta, radius) = (end.position() - from, projectile.map_or(0.0, |it| it.radius));
        Leg {
            passage: Passage { from, delta, radius, limit: 1.0 },
            end,
            wall: None,
            on_level: None,
        }
    }

    /// Takes a leg that met no target, to reach `age`.
    #[inline]
    pub fn follow(
        &mut self,
        leg: &Leg,
        age: i32,
        projectile: &Projectile,
        level: &Level,
        state: &State,
    ) -> Outcome {
        let outcome = match leg.wall {
            Some(normal) => self
                .pass_wall(leg, level, state)
                .unwrap_or_else(|| self.meet_wall(leg, normal, projectile.bounce)),
            None => {
                self.flight.0 = leg.end;
                Outcome::Undisturbed
            }
        };
        let stopped = matches!(outcome, Outcome::Impact(Impact { ends: true, .. }));
        if !stopped && age >= state.rules().ticks(projectile.lifetime) {
            return Outcome::Impact(self.impact());
        }
        outcome
    }

    /// An impact with nothing, where the round now is.
    pub fn impact(&self) -> Impact {
        self.as_pellet().miss(self.flight.0.position())
    }

    pub fn as_pellet(&self) -> Pellet {
        let Self { weapon, pellet: number, muzzle: origin, strength, by_hook, .. } = *self;
        let shooter = self.shooter.unwrap_or(EntityId::MATCH);
        Pellet { shooter, weapon, number, origin, strength, by_hook }
    }

    pub(super) fn burst(&self) -> Burst {
        Burst { weapon: self.weapon, centre: self.flight.0.position(), shooter: self.shooter }
    }

    #[inline]
    pub fn may_hit(&self, target: EntityId, state: &State) -> bool {
        self.passed != Some(target)
            && (self.deflected || !is_shooters_own(state, self.shooter, target))
    }

    /// Goes on from a target that it has struck.
    pub fn pass(&mut self, verdict: &Verdict) {
        (self.passed, self.strength) = (Some(verdict.meeting.target), verdict.strength);
        self.deflected |= matches!(verdict.response, Response::Deflect(_));
    }

    /// Whether the weapon's blast goes off at `impact`.
    pub fn detonates(&self, impact: &Impact, rules: &Rules) -> bool {
        let Some(weapon) = rules.weapon(self.weapon) else { return false };
        let fused = weapon.projectile.is_some_and(|projectile| projectile.fused);
        impact.ends && weapon.blast.is_some() && (fused || impact.struck != Struck::Nothing)
    }

    /// Goes through the level or glances off it, if the hooks say so. That ends its step.
    fn pass_wall(&mut self, leg: &Leg, level: &Level, state: &State) -> Option<Outcome> {
        let (wall, velocity) = (leg.on_level?, leg.end.velocity());
        let direction =
            velocity.normalized().filter(|_| -velocity.dot(wall.normal) >= REST_SPEED)?;
        let onward = self.as_pellet().meet_wall(&wall, direction, level, state)?;
        let leaving = match onward.response {
            Response::Deflect(turned) => {
                self.deflected = true;
                turned * velocity.length()
            }
            _ => velocity,
        };
        self.strength = onward.strength;
        self.flight.0 = Flight::launch(onward.clear_by(leg.passage.radius), leaving);
        Some(match onward.response {
            Response::Ignore => Outcome::Rolled,
            _ => Outcome::Impact(self.as_pellet().miss(wall.point).on_level(wall.normal, false)),
        })
    }

    fn meet_wall(&mut self, leg: &Leg, normal: Vec3, bounce: Option<Bounce>) -> Outcome {
        let Passage { from, delta, limit, .. } = leg.passage;
        let (before, after) = (self.flight.0.velocity(), leg.end.velocity());
        let arriving = before + (after - before) * limit;
        let closing = -arriving.dot(normal);
        let mut leaving = bounce.map_or(Vec3::ZERO, |Bounce { restitution, friction }| {
            let along = arriving.along_plane(normal);
            along * (1.0 - friction) + normal * (closing.abs() * restitution)
        });
        if leg.on_level.is_some() && leaving.length() < REST_SPEED && normal.y > REST_SLOPE {
            (leaving, self.phase) = (Vec3::ZERO, Phase::Resting);
        }
        // Backing along the way that it came stays clear of a second wall in a corner.
        let travelled = delta * limit;
        let place = travelled - travelled.limited(2.0 * STAND_OFF) + normal * (0.1 * STAND_OFF);
        self.flight.0 = Flight::launch(from + place, leaving);

        let ends = bounce.is_none();
        if !ends && closing < REST_SPEED {
            return Outcome::Rolled;
        }
        Outcome::Impact(self.impact().on_level(normal, ends))
    }
}

/// Fills in the flights of a decoded snapshot, carrying on from those in its base where it can.
pub(crate) fn derive_flights(state: &mut State, base: Option<&State>) {
    let (rules, tick) = (state.rules().clone(), state.tick());
    for row in state.tables[Kind::PROJECTILE.index()].rows_mut() {
        let mut round = Round::read(&row[Round::OFFSET..]);
        let known = base.and_then(|base| {
            let earlier: Round = base.get(Table::id_of(row))?;
            let undisturbed = Round { flight: round.flight, ..earlier } == round;
            undisturbed.then(|| (earlier.flight.0, earlier.age_after(base.tick())))
        });
        let (mut flight, age) = known.unwrap_or((round.course, round.course_age.into()));
        if let Some(projectile) = round.projectile(&rules).filter(|_| round.phase == Phase::Flying)
        {
            for _ in age.max(0)..round.age_after(tick).min(rules.ticks(projectile.lifetime)) {
                flight.step(projectile, &rules.settings().air, rules.tick_seconds());
            }
        }
        round.flight.0 = flight;
        round.write(&mut row[Round::OFFSET..]);
    }
}
