//! Shot reports, to and from their stored form.

use std::array::from_fn;

use super::changes;
use super::error::{Outcome, corrupt, ensure};
use super::events::Messages;
use super::format::{self, HITBOX_WORDS, METRE, TURN, UNIT};
use super::mapping::Mapping;
use crate::combat::{Hitbox, HitboxShape, Hitboxes, Zone};
use crate::math::{Aim, Angle, Position, Quat, Vec3, round};
use crate::shots::{Figure, Outlook, ShotReport, Target, Verdict};
use crate::weapons::WeaponId;
use crate::world::{EntityId, Message, Moment, PlayerId, Rules, Tick};

// Positions and angles are stored as they are. If either grid changes, convert them here.
const _: () = assert!(Position::STEPS_PER_METRE == METRE && 1 << Angle::BITS == TURN);

/// Stored by their places in these lists, so add only at the end.
const ZONES: [Zone; 3] = [Zone::Torso, Zone::Head, Zone::Limb];
const VERDICTS: [Verdict; 12] = {
    use Verdict::*;
    [
        Hit,
        Void,
        Refused,
        TestedElsewhere,
        Blocked,
        Spread,
        OutOfRange,
        Ignored,
        Blast,
        Wide,
        NobodyNear,
        InFlight,
    ]
};

/// More than any report has.
const MAX_TARGETS: usize = 16;

/// What the reports of one chunk are coded against.
pub(super) struct Reports {
    messages: Messages,
    hitboxes: [[i32; HITBOX_WORDS]; Hitboxes::MAX],
}

/// The time, place and yaw that a figure's are given from.
type Anchor = (Moment, Position, Angle);

impl Reports {
    pub fn new(event_kinds: usize) -> Self {
        Self { messages: Messages::new(event_kinds), hitboxes: Default::default() }
    }

    pub fn store(&mut self, report: &ShotReport, now: Tick, rules: &Rules) -> format::Shot {
        let ShotReport { tick, aim, claimed, tested, .. } = *report;
        let refusal = report.refusal.and_then(|it| Message::new(&rules.events, &it));
        let impacts = report.impacts.iter().filter_map(|it| Message::new(&rules.events, it));
        let anchor = (tested.time, tested.origin, Angle::ZERO);
        format::Shot {
            player: report.player.index() as u8,
            shooter: report.shooter.0,
            weapon: report.weapon.0,
            verdict: place_in(&VERDICTS, report.verdict),
            age: now - tick,
            lateness: tick - report.cause_tick,
            aim: [aim.yaw.steps(), aim.pitch.steps()],
            origins: [tested.origin.0, offset(tested.origin, claimed.origin)],
            lags: [Moment::from(tick).since(tested.time), tested.time.since(claimed.time)],
            messages: refusal
                .into_iter()
                .chain(impacts)
                .map(|it| self.messages.store(&it))
                .collect(),
            targets: report.targets.iter().map(|it| self.store_target(it, anchor)).collect(),
        }
    }

    pub fn restore(
        &mut self,
        shot: &format::Shot,
        now: Tick,
        mapping: &Mapping,
    ) -> Outcome<ShotReport> {
        let impossible = || corrupt("a shot's report is impossible");
        ensure(shot.targets.len() <= MAX_TARGETS, "a shot has too many targets")?;
        let (mut refusal, mut impacts) = (None, Vec::new());
        for stored in &shot.messages {
            let (kind, words) = self.messages.restore(stored)?;
            let message = mapping.message(kind, words).ok_or_else(impossible)?;
            refusal = refusal.or(message.get());
            impacts.extend(message.get::<crate::combat::Impact>());
        }
        let tick = now + shot.age.wrapping_neg();
        let (origin, time) =
            (Position(shot.origins[0]), shift(tick.into(), shot.lags[0].wrapping_neg()));
        let [yaw, pitch] = shot.aim.map(Angle::from_steps);
        let anchor = (time, origin, Angle::ZERO);
        Ok(ShotReport {
            player: PlayerId::new(shot.player.into()).ok_or_else(impossible)?,
            shooter: EntityId(shot.shooter),
            weapon: WeaponId(shot.weapon),
            tick,
            cause_tick: tick + shot.lateness.wrapping_neg(),
            aim: Aim { yaw, pitch },
            claimed: Outlook {
                origin: moved(origin, shot.origins[1]),
                time: shift(time, shot.lags[1].wrapping_neg()),
            },
            tested: Outlook { origin, time },
            refusal,
            impacts,
            targets: shot
                .targets
                .iter()
                .map(|it| self.target(it, anchor))
                .collect::<Outcome<_>>()?,
            verdict: *VERDICTS.get(usize::from(shot.verdict)).ok_or_else(impossible)?,
        })
    }

    fn store_target(&mut self, target: &Target, shot: Anchor) -> format::Target {
        let anchor = anchor_of(&target.tested);
        format::Target {
            id: target.id.0,
            owner: PlayerId::to_word(target.owner) as u8,
            nearest: offset(target.tested.position, target.nearest),
            gap: round(target.gap * METRE) as u32,
            tested: self.store_figure(&target.tested, shot),
            seen: target.seen.as_ref().map(|it| self.store_figure(it, anchor)),
            actual: target.actual.as_ref().map(|it| self.store_figure(it, anchor)),
        }
    }

    fn target(&mut self, stored: &format::Target, shot: Anchor) -> Outcome<Target> {
        let tested = self.figure(&stored.tested, shot)?;
        let anchor = anchor_of(&tested);
        Ok(Target {
            id: EntityId(stored.id),
            owner: PlayerId::from_word(stored.owner.into()),
            seen: stored.seen.as_ref().map(|it| self.figure(it, anchor)).transpose()?,
            actual: stored.actual.as_ref().map(|it| self.figure(it, anchor)).transpose()?,
            nearest: moved(tested.position, stored.nearest),
            gap: stored.gap as f32 / METRE,
            tested,
        })
    }

    /// With the yaw taken out, one standing character's hitboxes are the same as the next one's.
    fn store_figure(&mut self, figure: &Figure, (time, place, yaw): Anchor) -> format::Figure {
        let back = Quat::from_axis_angle(Vec3::Y, figure.yaw).inverse();
        let words: Vec<_> =
            figure.hitboxes.iter().map(|it| hitbox_words(it.turned(back))).collect();
        format::Figure {
            later: figure.time.since(time),
            offset: offset(place, figure.position),
            yaw: (figure.yaw - yaw).steps(),
            hitbox_count: words.len() as u8,
            hitboxes: changes::update(self.hitboxes.as_flattened_mut(), words.as_flattened()),
        }
    }

    fn figure(&mut self, stored: &format::Figure, (time, place, yaw): Anchor) -> Outcome<Figure> {
        changes::apply(self.hitboxes.as_flattened_mut(), &stored.hitboxes)?;
        let yaw = yaw + Angle::from_steps(stored.yaw);
        let facing = Quat::from_axis_angle(Vec3::Y, yaw);
        let words = self.hitboxes.iter().take(stored.hitbox_count.into());
        let hitboxes: Option<_> = words.map(|words| Some(hitbox(words)?.turned(facing))).collect();
        Ok(Figure {
            time: shift(time, stored.later),
            position: moved(place, stored.offset),
            yaw,
            hitboxes: hitboxes.ok_or_else(|| corrupt("a hitbox is of no known shape or zone"))?,
        })
    }
}

fn anchor_of(figure: &Figure) -> Anchor {
    (figure.time, figure.position, figure.yaw)
}

fn hitbox_words(hitbox: Hitbox) -> [i32; HITBOX_WORDS] {
    let steps = |vector: Vec3| <[f32; 3]>::from(vector * METRE).map(round);
    let (shape, first, second, rest) = match hitbox.shape() {
        HitboxShape::Cuboid { centre, half_extents, rotation } => {
            (0, centre, half_extents, <[f32; 4]>::from(rotation).map(|part| round(part * UNIT)))
        }
        HitboxShape::Capsule { from, to, radius } => {
            (1, from, to, [round(radius * METRE), 0, 0, 0])
        }
    };
    let lead = [place_in(&ZONES, hitbox.zone).into(), round(hitbox.multiplier * UNIT), shape];
    let mut words = [lead, steps(first), steps(second)].into_iter().flatten().chain(rest);
    from_fn(|_| words.next().unwrap_or(0))
}

fn hitbox(words: &[i32; HITBOX_WORDS]) -> Option<Hitbox> {
    let zone = *ZONES.get(usize::try_from(words[0]).ok()?)?;
    let vector = |start: usize| Vec3::from(from_fn(|axis| words[start + axis] as f32 / METRE));
    let hitbox = match words[2] {
        0 => {
            let rotation = Quat::from(from_fn(|part| words[9 + part] as f32));
            Hitbox::cuboid(zone, Vec3::ZERO, vector(6)).turned(rotation).moved(vector(3))
        }
        1 => Hitbox::capsule(zone, vector(3), vector(6), words[9] as f32 / METRE),
        _ => return None,
    };
    Some(hitbox.with_multiplier(words[1] as f32 / UNIT))
}

fn place_in<T: PartialEq>(list: &[T], item: T) -> u8 {
    list.iter().position(|listed| *listed == item).expect("every variant is listed") as u8
}

fn offset(from: Position, to: Position) -> [i32; 3] {
    from_fn(|axis| to.0[axis].wrapping_sub(from.0[axis]))
}

fn moved(from: Position, offset: [i32; 3]) -> Position {
    Position(from_fn(|axis| from.0[axis].wrapping_add(offset[axis])))
}

/// Ticks wrap at 32 bits, so the parts above those mean nothing, and could overflow.
fn shift(time: Moment, parts: i64) -> Moment {
    time.shifted(parts % (Moment::PARTS << u32::BITS))
}
