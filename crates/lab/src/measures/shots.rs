//! Each ray and projectile, from the click to the server's verdict.

use std::collections::BTreeMap;

use fairshot::client::Sighting;
use fairshot::combat::{Fired, Impact, Reason, Refusal, Struck};
use fairshot::deathmatch::Killed;
use fairshot::weapons::WeaponId;
use fairshot::world::{EntityId, Event, Moment, PlayerId, Rules, Tick};

use super::{LagBand, Shots};

const LAG_BAND_MS: u32 = 10;

#[derive(Default)]
struct Pellet {
    seen: Option<Sighting>,
    verdict: Option<Impact>,
}

struct Shot {
    weapon: WeaponId,
    is_ray: bool,
    view_time: Moment,
    pellets: Vec<Pellet>,
    /// The tick in which the server fired or refused it.
    handled: Option<Tick>,
    refusal: Option<Refusal>,
}

impl Shot {
    fn is_refused(&self) -> bool {
        self.refusal.is_some_and(|refusal| !refusal.fired)
    }

    fn is_settled(&self) -> bool {
        self.is_refused() || self.pellets.iter().all(|pellet| pellet.verdict.is_some())
    }
}

#[derive(Default)]
pub(crate) struct ShotLog {
    shots: BTreeMap<(PlayerId, u32), Shot>,
    deaths: BTreeMap<EntityId, Vec<Tick>>,
}

impl ShotLog {
    pub fn note_click(
        &mut self,
        shooter: PlayerId,
        shot: Tick,
        weapon: WeaponId,
        view_time: Moment,
        rules: &Rules,
    ) {
        let Some(spec) = rules.settings().weapons.get(weapon) else { return };
        let pellets = (0..spec.pellets).map(|_| Pellet::default()).collect();
        let is_ray = spec.projectile.is_none();
        self.shots.insert(
            (shooter, shot.0),
            Shot { weapon, is_ray, view_time, pellets, handled: None, refusal: None },
        );
    }

    pub fn note_sighting(&mut self, shooter: PlayerId, sighting: &Sighting) {
        if let Some(shot) = self.shots.get_mut(&(shooter, sighting.shot.0)) {
            shot.pellets[usize::from(sighting.pellet)].seen = Some(*sighting);
        }
    }

    pub fn note_server_event(&mut self, event: &Event) {
        if event.get::<Killed>().is_some() {
            self.deaths.entry(event.source()).or_default().push(event.tick());
        }
        let Some(shot) = key(event).and_then(|key| self.shots.get_mut(&key)) else { return };
        if event.get::<Fired>().is_some() || event.get::<Refusal>().is_some() {
            shot.handled = Some(event.tick());
            shot.refusal = shot.refusal.or(event.get());
        }
        if let Some(impact) = event.get::<Impact>().filter(|impact| impact.ends) {
            shot.pellets[usize::from(impact.pellet)].verdict = Some(impact);
        }
    }

    /// Whom the shooter saw the ray or projectile of an impact hit.
    pub fn seen_target(&self, event: &Event) -> Option<EntityId> {
        let pellet = usize::from(event.get::<Impact>()?.pellet);
        Some(self.shots.get(&key(event)?)?.pellets[pellet].seen?.target)
    }

    pub fn is_settled(&self) -> bool {
        self.shots.values().all(Shot::is_settled)
    }

    pub fn total(&self) -> Shots {
        self.grouped(|_| Some(())).remove(&()).unwrap_or_default()
    }

    pub fn by_weapon(&self, rules: &Rules) -> BTreeMap<String, Shots> {
        self.grouped(|shot| Some(rules.settings().weapons.get(shot.weapon)?.name.clone()))
    }

    pub fn by_lag(&self, rules: &Rules) -> Vec<LagBand> {
        let band = |shot: &Shot| {
            let ticks = f64::from(shot.handled?.0) - shot.view_time.ticks();
            Some(
                (ticks * f64::from(rules.tick_seconds()) * 1000.0) as u32 / LAG_BAND_MS
                    * LAG_BAND_MS,
            )
        };
        self.grouped(band).into_iter().map(|(lag_ms, shots)| LagBand { lag_ms, shots }).collect()
    }

    pub fn refusals(&self) -> BTreeMap<String, u64> {
        let mut counts = BTreeMap::new();
        for refusal in self.shots.values().filter_map(|shot| shot.refusal) {
            *counts.entry(format!("{:?}", refusal.reason)).or_default() += 1;
        }
        counts
    }

    fn grouped<K: Ord>(&self, group: impl Fn(&Shot) -> Option<K>) -> BTreeMap<K, Shots> {
        let mut groups = BTreeMap::<K, Shots>::new();
        for shot in self.shots.values() {
            if let Some(counts) = group(shot).map(|group| groups.entry(group).or_default()) {
                shot.pellets.iter().for_each(|pellet| self.count(shot, pellet, counts));
                let contested = counts.seen_hits - counts.void;
                counts.agreement =
                    (contested > 0).then(|| counts.confirmed as f64 / contested as f64);
            }
        }
        groups
    }

    fn count(&self, shot: &Shot, pellet: &Pellet, counts: &mut Shots) {
        let shooter_dead = shot.refusal.is_some_and(|refusal| refusal.reason == Reason::Dead);
        let server_hit = pellet
            .verdict
            .filter(|verdict| verdict.struck == Struck::Hitbox && !verdict.void)
            .and_then(|verdict| verdict.target);
        counts.fired += 1;
        counts.rejected += u64::from(shot.is_refused() && !shooter_dead);
        counts.overruled += u64::from(shot.refusal.is_some_and(|refusal| refusal.fired));
        counts.unseen_hits +=
            u64::from(server_hit.is_some() && server_hit != pellet.seen.map(|seen| seen.target));

        let Some(seen) = pellet.seen else { return };
        let on_target = pellet.verdict.filter(|verdict| verdict.target == Some(seen.target));
        let void = match on_target {
            Some(verdict) => verdict.void,
            None => shooter_dead || self.died_unseen(seen.target, shot),
        };
        counts.seen_hits += 1;
        counts.void += u64::from(void);
        let same_hitbox = |verdict: Impact| !shot.is_ray || verdict.hitbox == seen.hitbox;
        counts.confirmed += u64::from(!void && on_target.is_some_and(same_hitbox));
    }

    /// Whether a target died after the shooter's picture, and before the tick that fired the shot.
    fn died_unseen(&self, target: EntityId, shot: &Shot) -> bool {
        let is_between = |death: &Tick| {
            f64::from(death.0) > shot.view_time.ticks()
                && shot.handled.is_some_and(|fired| fired - *death > 0)
        };
        self.deaths.get(&target).is_some_and(|deaths| deaths.iter().any(is_between))
    }
}

fn key(event: &Event) -> Option<(PlayerId, u32)> {
    Some((event.owner()?, event.cause_tick().0))
}
