//! Each attack, from the click to the server's verdict.
//!
//! An attack is named by its player, its tick and its weapon. It has rays or projectiles, here all called
//! pellets, and each may be seen to hit, and may hit, any number of targets.

use std::collections::BTreeMap;

use fairshot::client::{Client, Sighting};
use fairshot::combat::{Fired, Impact, Reason, Refusal, Struck};
use fairshot::geometry::Layers;
use fairshot::level::Level;
use fairshot::motion::Character;
use fairshot::weapons::WeaponId;
use fairshot::world::{EntityId, Event, Moment, PlayerId, Rules, State, Tick};

use super::{Hits, LagBand, Shots};

const LAG_BAND_MS: u32 = 10;

struct Seen {
    sighting: Sighting,
    /// By the lab's own ray from the drawn eye, so that a hit that was lost is sorted too.
    behind_wall: bool,
    is_rider: bool,
}

#[derive(Default)]
struct Pellet {
    seen: Vec<Seen>,
    /// The server's, on hitboxes.
    hits: Vec<Impact>,
    has_ended: bool,
}

struct Shot {
    shooter: EntityId,
    view_time: Moment,
    weapon: WeaponId,
    flies: bool,
    pellets: Vec<Pellet>,
    /// The tick in which the server fired or refused it.
    handled: Option<Tick>,
    refusal: Option<Refusal>,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Confirmed,
    Void,
    Lost,
}

impl Shot {
    fn new(shooter: EntityId, view_time: Moment, weapon: WeaponId, rules: &Rules) -> Self {
        let spec = rules.settings().weapons.get(weapon);
        let flies = spec.is_some_and(|spec| spec.projectile.is_some());
        let pellets = (0..spec.map_or(1, |spec| spec.pellets)).map(|_| Pellet::default()).collect();
        Self { shooter, view_time, weapon, flies, pellets, handled: None, refusal: None }
    }

    fn pellet(&mut self, index: u8) -> &mut Pellet {
        let count = self.pellets.len().max(usize::from(index) + 1);
        self.pellets.resize_with(count, Pellet::default);
        &mut self.pellets[usize::from(index)]
    }

    fn is_refused(&self) -> bool {
        self.refusal.is_some_and(|refusal| !refusal.fired)
    }

    fn is_by_the_dead(&self) -> bool {
        self.refusal.is_some_and(|refusal| refusal.reason == Reason::Dead)
    }

    fn is_settled(&self) -> bool {
        let has_landed = !self.flies || self.pellets.iter().all(|pellet| pellet.has_ended);
        self.is_refused() || self.handled.is_some() && has_landed
    }
}

#[derive(Default)]
pub(crate) struct ShotLog {
    shots: BTreeMap<(PlayerId, u32, WeaponId), Shot>,
    /// For each character, the life that it is in, and the ticks in which its lives ended.
    lives: BTreeMap<EntityId, (Option<u8>, Vec<Tick>)>,
}

impl ShotLog {
    pub fn note_click(&mut self, client: &Client, shot: Tick, weapon: WeaponId) {
        self.shot_of(client, shot, weapon);
    }

    pub fn note_sighting(&mut self, client: &Client, sighting: Sighting, level: &Level) {
        let Some(shot) = self.shot_of(client, sighting.shot, sighting.weapon) else { return };
        let eye = client.view().eye(shot.shooter);
        let wall = eye.and_then(|eye| level.cast_ray(eye, sighting.point - eye, Layers::SHOTS));
        let is_rider = client.view().seat(sighting.target).is_some();
        shot.pellet(sighting.pellet).seen.push(Seen {
            sighting,
            behind_wall: wall.is_some(),
            is_rider,
        });
    }

    fn shot_of(&mut self, client: &Client, tick: Tick, weapon: WeaponId) -> Option<&mut Shot> {
        let player = client.player()?;
        let shooter = client.view().viewpoint(player).map_or(player.entity(), |it| it.id());
        let new = || Shot::new(shooter, client.view_time(), weapon, client.view().rules());
        Some(self.shots.entry((player, tick.0, weapon)).or_insert_with(new))
    }

    pub fn watch_tick(&mut self, state: &State, events: &[Event]) {
        self.note_lives(state, state.tick());
        for event in events {
            self.note_event(event, state);
        }
    }

    pub fn note_lives(&mut self, state: &State, tick: Tick) {
        for character in state.with::<Character>() {
            let (life, deaths) = self.lives.entry(character.id()).or_default();
            let now = character.get::<Character>().filter(|it| it.alive).map(|it| it.life);
            let before = std::mem::replace(life, now);
            deaths.extend((before.is_some() && before != *life).then_some(tick));
        }
    }

    pub fn note_death(&mut self, character: EntityId, tick: Tick) {
        self.lives.entry(character).or_default().1.push(tick);
    }

    /// Shots that no player aimed, such as a turret's, are left out: nobody saw them hit or miss.
    pub fn note_event(&mut self, event: &Event, state: &State) {
        let Some(player) = event.owner() else { return };
        if let Some(refusal) = event.get::<Refusal>() {
            for (weapon, _) in state.rules().settings().weapons.iter() {
                if let Some(shot) = self.shots.get_mut(&(player, event.cause_tick().0, weapon)) {
                    shot.refusal.get_or_insert(refusal);
                    shot.handled.get_or_insert(event.tick());
                }
            }
        }
        let Some(key) = key(event) else { return };
        let is_aimed = state.viewpoint(player).is_some_and(|it| it.id() == event.source());
        if let Some(Fired { weapon, view_time, .. }) = event.get().filter(|_| is_aimed) {
            let new = || Shot::new(event.source(), view_time, weapon, state.rules());
            self.shots.entry(key).or_insert_with(new);
        }
        let Some(shot) = self.shots.get_mut(&key).filter(|it| it.shooter == event.source()) else {
            return;
        };
        if let Some(impact) = event.get::<Impact>() {
            let pellet = shot.pellet(impact.pellet);
            pellet.has_ended |= impact.ends;
            pellet.hits.extend((impact.struck == Struck::Hitbox).then_some(impact));
        }
        shot.handled.get_or_insert(event.tick());
    }

    /// Whom the shooter first saw the ray or projectile of an impact hit.
    pub fn seen_target(&self, event: &Event) -> Option<EntityId> {
        let pellet = usize::from(event.get::<Impact>()?.pellet);
        Some(self.shots.get(&key(event)?)?.pellets.get(pellet)?.seen.first()?.sighting.target)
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

    pub fn by_hitbox(&self) -> BTreeMap<u8, Hits> {
        self.ray_hits(|seen| seen.sighting.hitbox)
    }

    pub fn through_walls(&self) -> Hits {
        self.ray_hits(|seen| seen.behind_wall).remove(&true).unwrap_or_default()
    }

    pub fn on_riders(&self, rules: &Rules) -> BTreeMap<String, Hits> {
        let mut groups = BTreeMap::<String, Hits>::new();
        for shot in self.shots.values() {
            let Some(weapon) = rules.settings().weapons.get(shot.weapon) else { continue };
            for (_, verdict) in self.verdicts(shot).filter(|(seen, _)| seen.is_rider) {
                groups.entry(weapon.name.clone()).or_default().add(verdict);
            }
        }
        groups
    }

    pub fn refusals(&self) -> BTreeMap<String, u64> {
        let mut counts = BTreeMap::new();
        for refusal in self.shots.values().filter_map(|shot| shot.refusal) {
            *counts.entry(format!("{:?}", refusal.reason)).or_default() += 1;
        }
        counts
    }

    fn ray_hits<K: Ord>(&self, group: impl Fn(&Seen) -> K) -> BTreeMap<K, Hits> {
        let mut groups = BTreeMap::<K, Hits>::new();
        for shot in self.shots.values().filter(|shot| !shot.flies) {
            for (seen, verdict) in self.verdicts(shot) {
                groups.entry(group(seen)).or_default().add(verdict);
            }
        }
        groups
    }

    fn grouped<K: Ord>(&self, group: impl Fn(&Shot) -> Option<K>) -> BTreeMap<K, Shots> {
        let mut groups = BTreeMap::<K, Shots>::new();
        for shot in self.shots.values() {
            if let Some(counts) = group(shot).map(|group| groups.entry(group).or_default()) {
                self.count(shot, counts);
            }
        }
        groups
    }

    fn count(&self, shot: &Shot, counts: &mut Shots) {
        for pellet in &shot.pellets {
            let was_seen =
                |hit: &Impact| pellet.seen.iter().any(|it| Some(it.sighting.target) == hit.target);
            counts.fired += 1;
            counts.rejected += u64::from(shot.is_refused() && !shot.is_by_the_dead());
            counts.overruled += u64::from(shot.refusal.is_some_and(|refusal| refusal.fired));
            counts.unseen_hits +=
                pellet.hits.iter().filter(|hit| !hit.void && !was_seen(hit)).count() as u64;
        }
        let Shots { seen_hits, void, confirmed, agreement, .. } = *counts;
        let mut hits = Hits { seen_hits, void, confirmed, agreement };
        self.verdicts(shot).for_each(|(_, verdict)| hits.add(verdict));
        let Hits { seen_hits, void, confirmed, agreement } = hits;
        *counts = Shots { seen_hits, void, confirmed, agreement, ..*counts };
    }

    fn verdicts<'a>(&self, shot: &'a Shot) -> impl Iterator<Item = (&'a Seen, Verdict)> {
        shot.pellets.iter().flat_map(move |pellet| {
            pellet.seen.iter().map(move |seen| (seen, self.judge(shot, pellet, &seen.sighting)))
        })
    }

    fn judge(&self, shot: &Shot, pellet: &Pellet, seen: &Sighting) -> Verdict {
        match pellet.hits.iter().find(|hit| hit.target == Some(seen.target)) {
            Some(hit) if hit.void => Verdict::Void,
            Some(hit) if shot.flies || hit.hitbox == seen.hitbox => Verdict::Confirmed,
            None if shot.is_by_the_dead() || self.died_unseen(seen.target, shot) => Verdict::Void,
            _ => Verdict::Lost,
        }
    }

    /// Whether a target died after the shooter's picture, and before the tick that fired the shot.
    fn died_unseen(&self, target: EntityId, shot: &Shot) -> bool {
        let is_between = |death: &Tick| {
            f64::from(death.0) > shot.view_time.ticks()
                && shot.handled.is_some_and(|fired| fired - *death > 0)
        };
        self.lives.get(&target).is_some_and(|(_, deaths)| deaths.iter().any(is_between))
    }
}

impl Hits {
    fn add(&mut self, verdict: Verdict) {
        self.seen_hits += 1;
        self.void += u64::from(verdict == Verdict::Void);
        self.confirmed += u64::from(verdict == Verdict::Confirmed);
        let contested = self.seen_hits - self.void;
        self.agreement = (contested > 0).then(|| self.confirmed as f64 / contested as f64);
    }
}

fn key(event: &Event) -> Option<(PlayerId, u32, WeaponId)> {
    let weapon = event.get().map(|it: Impact| it.weapon).or(event.get().map(|it: Fired| it.weapon));
    Some((event.owner()?, event.cause_tick().0, weapon?))
}
