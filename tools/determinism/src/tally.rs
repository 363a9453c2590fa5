//! Evidence that the match did all that it is meant to.

use std::collections::BTreeSet;

use fairshot::bodies::Body;
use fairshot::combat::{Fired, Impact, Struck};
use fairshot::cover::Broken;
use fairshot::deathmatch::Killed;
use fairshot::motion::Character;
use fairshot::server::Server;
use fairshot::world::{Entity, Event, State, Transform, Warped};

type Sign = (&'static str, fn(&State, &Event) -> bool);
type Mark = (&'static str, fn(Entity<'_>) -> bool);

const SIGNS: [Sign; 9] = [
    ("a hit on a character", |state, event| struck(state, event, "character")),
    ("a hit on a bone", |state, event| struck(state, event, "dummy")),
    ("a hit on a body", |state, event| struck(state, event, "crate")),
    ("a wall that let a shot on", |_, it| {
        it.get().is_some_and(|it: Impact| it.struck == Struck::Level && !it.ends)
    }),
    ("a blast", |_, it| it.get().is_some_and(|it: Impact| it.detonated)),
    ("an attack by a hook", |_, it| it.get().is_some_and(|it: Impact| it.by_hook)),
    ("broken cover", |_, it| it.get::<Broken>().is_some()),
    ("a death", |_, it| it.get::<Killed>().is_some()),
    ("a teleport", |_, it| it.get::<Warped>().is_some()),
];

const MARKS: [Mark; 4] = [
    ("a motor", |it| it.get().is_some_and(|it: Character| it.motor != 0)),
    ("a ram", |it| it.get().is_some_and(|it: Character| it.is_knocked_down())),
    ("a rider", |it| it.capsule().and(it.get()).is_some_and(|it: Transform| it.parent.is_some())),
    ("a sleeping body", |it| it.get().is_some_and(|it: Body| it.is_asleep())),
];

const WEAPONS: [&str; 8] =
    ["rifle", "shotgun", "sniper", "rocket", "grenade", "bow", "crossbow", "shell"];

fn struck(state: &State, event: &Event, kind: &str) -> bool {
    let target = event.get().and_then(|it: Impact| state.entity(it.target?));
    target.is_some_and(|target| target.kind_name() == kind)
}

#[derive(Debug, Default)]
pub struct Tally(BTreeSet<&'static str>);

impl Tally {
    pub fn watch(&mut self, server: &Server) {
        let state = server.state();
        for event in server.events() {
            self.0.extend(SIGNS.iter().filter(|(_, shows)| shows(state, event)).map(|it| it.0));
            let weapon =
                event.get().and_then(|it: Fired| state.rules().settings().weapons.get(it.weapon));
            self.0.extend(weapon.and_then(|it| WEAPONS.into_iter().find(|name| *name == it.name)));
        }
        self.0.extend(MARKS.iter().filter(|(_, shows)| state.entities().any(shows)).map(|it| it.0));
    }

    pub fn unused(&self) -> Option<&'static str> {
        let all = SIGNS.map(|it| it.0).into_iter().chain(MARKS.map(|it| it.0)).chain(WEAPONS);
        all.into_iter().find(|name| !self.0.contains(name))
    }
}
