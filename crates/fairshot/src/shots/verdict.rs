//! How a shot ended, and the same in words.

use super::{ShotReport, Target};
use crate::combat::{Impact, Reason, Struck, Zone};
use crate::world::{EntityId, Moment, Rules};

/// How a shot ended, for the first of its targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It struck a hitbox.
    Hit,
    /// It struck what the shooter saw, but that had already died.
    Void,
    /// The server did not fire it.
    Refused,
    /// It hit what the shooter saw, but the server tested another time or origin.
    TestedElsewhere,
    /// It was on target, but the level or a prop stopped it.
    Blocked,
    /// The sights were on target, but the weapon's spread took it off.
    Spread,
    /// The sights were on target, but that was too far away.
    OutOfRange,
    /// It touched a hitbox, and a hook of the game let it pass.
    Ignored,
    /// It struck nobody, but went off within its blast's radius of the target.
    Blast,
    /// It was off target.
    Wide,
    /// There was no target near it.
    NobodyNear,
    /// It is a projectile that had not ended yet.
    InFlight,
}

impl Verdict {
    /// Its name in lower case, such as `hit` or `out-of-range`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hit => "hit",
            Self::Void => "void",
            Self::Refused => "refused",
            Self::TestedElsewhere => "tested-elsewhere",
            Self::Blocked => "blocked",
            Self::Spread => "spread",
            Self::OutOfRange => "out-of-range",
            Self::Ignored => "ignored",
            Self::Blast => "blast",
            Self::Wide => "wide",
            Self::NobodyNear => "nobody-near",
            Self::InFlight => "in-flight",
        }
    }
}

impl ShotReport {
    /// The reason for the verdict, in a sentence or two of English.
    pub fn explain(&self, rules: &Rules) -> String {
        let mut reason = match (self.verdict, self.targets.first()) {
            (Verdict::Refused, _) => {
                let cause = self.refusal.map_or("of its claims", |it| describe(it.reason));
                return format!("The server refused it, because {cause}.");
            }
            (Verdict::InFlight, _) => "It was still in the air.".to_owned(),
            (Verdict::Hit | Verdict::Void, None) => "It struck a hitbox.".to_owned(),
            (_, None) => "Nobody was near it.".to_owned(),
            (_, Some(target)) => self.explain_for(target, rules),
        };
        if let Some(refusal) = self.refusal {
            reason += &format!(" The server overruled it, because {}.", describe(refusal.reason));
        }
        reason
    }

    fn explain_for(&self, target: &Target, rules: &Rules) -> String {
        let who = target.owner.map_or_else(
            || format!("entity {}", target.id),
            |player| format!("player {}", player.index()),
        );
        let gap = length(target.gap);
        let end = self.impacts.iter().rfind(|impact| impact.ends);
        match self.verdict {
            Verdict::Hit => {
                let part = match self.hit_on(target.id).map(|impact| impact.zone) {
                    Some(Zone::Head) => "the head",
                    Some(Zone::Limb) => "a limb",
                    _ => "the torso",
                };
                format!("It hit {who} in {part}.")
            }
            Verdict::Void => {
                format!("It hit {who} as the shooter saw them, but they had already died.")
            }
            Verdict::TestedElsewhere => {
                let later = milliseconds(self.claimed.time, self.tested.time, rules);
                let moved = target
                    .seen
                    .as_ref()
                    .map_or(0.0, |seen| (target.tested.position - seen.position).length());
                let how = match (self.tested.origin - self.claimed.origin).length() {
                    0.0 => {
                        let order = if later < 0.0 { "earlier" } else { "later" };
                        format!("tested them {:.0} ms {order}, {} away", later.abs(), length(moved))
                    }
                    shift => format!("fired it from {} away", length(shift)),
                };
                format!("It hit {who} as the shooter saw them, but the server {how}.")
            }
            Verdict::Blocked => {
                let what = match end.map(|impact| impact.struck) {
                    Some(Struck::Prop) => "a prop",
                    _ => "the level",
                };
                format!("It was on its way to {who}, but {what} stopped it.")
            }
            Verdict::Spread => format!("The sights were on {who}, but spread took it {gap} wide."),
            Verdict::OutOfRange => format!("The sights were on {who}, who was out of range."),
            Verdict::Ignored => format!("It touched {who}, but the game's rules let it pass."),
            Verdict::Blast => {
                format!("It passed {gap} from {who}, and went off within reach of them.")
            }
            _ => format!("It passed {gap} from {who}."),
        }
    }

    fn hit_on(&self, id: EntityId) -> Option<&Impact> {
        self.impacts.iter().find(|it| it.struck == Struck::Hitbox && it.target == Some(id))
    }

    pub(super) fn has_hit(&self, id: EntityId) -> bool {
        self.hit_on(id).is_some()
    }

    /// The verdict, if the server's events alone give it.
    pub(super) fn verdict_by_events(&self) -> Option<Verdict> {
        if self.refusal.is_some_and(|refusal| !refusal.fired) {
            return Some(Verdict::Refused);
        }
        let first = self.targets.first().and_then(|target| self.hit_on(target.id));
        let hit = first.or_else(|| self.impacts.iter().find(|it| it.struck == Struck::Hitbox))?;
        Some(if hit.void { Verdict::Void } else { Verdict::Hit })
    }
}

fn describe(reason: Reason) -> &'static str {
    match reason {
        Reason::Dead => "the shooter had already died",
        Reason::WeaponNotHeld => "the shooter held another weapon",
        Reason::FireRate => "it came too soon after the last shot or switch",
        Reason::Ammunition => "the weapon was empty or being reloaded",
        Reason::Muzzle => "its origin was too far from the shooter's eye, or behind a wall",
        Reason::Direction => "it pointed away from where the shooter was looking",
        Reason::NamedTime => "its picture was too old, or not one that the shooter was sent",
        Reason::TooManyProjectiles => "too many projectiles were in flight",
        Reason::Prop => "it put a prop where that cannot have been",
    }
}

fn length(metres: f32) -> String {
    match metres {
        ..0.01 => format!("{:.1} mm", metres * 1000.0),
        ..1.0 => format!("{:.0} cm", metres * 100.0),
        _ => format!("{metres:.1} m"),
    }
}

fn milliseconds(from: Moment, to: Moment, rules: &Rules) -> f64 {
    1000.0 * rules.seconds(1) * to.since(from) as f64 / Moment::PARTS as f64
}
