//! What a server or a client has to tell.

use std::collections::VecDeque;

use fairshot::client;
use fairshot::world::{Event, Rules};

use crate::Value;

/// How sure a [`Notice`] is. Start an effect on `Predicted` and on `Reported`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The client expects this event. It comes again as `Confirmed` or `Withdrawn`.
    Predicted,
    /// The server had the predicted event too.
    Confirmed,
    /// The server did not have the predicted event.
    Withdrawn,
    /// An event that was not predicted, as all of a server's are.
    Reported,
    /// No event of the match, but news of this side's own:
    ///
    /// | Name | Side | Source | Values, or text |
    /// |---|---|---|---|
    /// | `Sighted` | client | the target | `weapon`, `pellet`, `hitbox`, `zone`, `point` |
    /// | `Reconciled` | client | | `replayed`, `distance`, `tier`; only when ticks were run again |
    /// | `Staggered` | client | what snapped | |
    /// | `Seated` | both, over UDP | on a server, the player | the user's name, on a server |
    /// | `Left` | server, over UDP | | the user's name, and why |
    /// | `Ended` | client, over UDP | | why |
    Local,
}

/// An event, or other news.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// How sure it is.
    pub status: Status,
    /// The event's type, such as `Fired`, `Impact` or `Killed`.
    pub name: String,
    /// The entity that it came from, or 0.
    pub source: u32,
    /// The tick of the command behind it, or else its own. With the source, this names a shot.
    pub tick: u32,
    /// Its fields.
    pub values: Vec<(String, Value)>,
    /// Words for people, or nothing.
    pub text: String,
}

impl Notice {
    /// One of its fields.
    pub fn value(&self, name: &str) -> Option<Value> {
        self.values.iter().find(|(field, _)| field == name).map(|(_, value)| *value)
    }

    pub(crate) fn local(name: &str, source: u32, text: impl ToString) -> Self {
        let (name, text) = (name.to_owned(), text.to_string());
        Self { status: Status::Local, name, source, tick: 0, values: Vec::new(), text }
    }

    pub(crate) fn of_event(status: Status, event: &Event, rules: &Rules) -> Option<Self> {
        let (name, values) = event.describe(rules)?;
        Some(Self {
            status,
            tick: event.cause_tick().0,
            values: values.map(|(name, value)| (name.to_owned(), value)).collect(),
            ..Self::local(name, event.source().to_bits(), "")
        })
    }

    pub(crate) fn of_client(notice: client::Notice, rules: &Rules) -> Option<Self> {
        use client::Notice as Own;
        match notice {
            Own::Predicted(event) => Self::of_event(Status::Predicted, &event, rules),
            Own::Confirmed(event) => Self::of_event(Status::Confirmed, &event, rules),
            Own::Withdrawn(event) => Self::of_event(Status::Withdrawn, &event, rules),
            Own::Reported(event) => Self::of_event(Status::Reported, &event, rules),
            Own::Sighted(it) => {
                let local = Self::local("Sighted", it.target.to_bits(), "");
                Some(Self { tick: it.shot.0, ..local }.with([
                    ("weapon", Value::of(it.weapon)?),
                    ("pellet", Value::of(it.pellet)?),
                    ("hitbox", Value::of(it.hitbox)?),
                    ("zone", Value::of(it.zone)?),
                    ("point", Value::of(it.point)?),
                ]))
            }
            Own::Reconciled(it) if it.replayed > 0 => {
                Some(Self::local("Reconciled", 0, "").with([
                    ("replayed", Value::Integer(it.replayed.into())),
                    ("distance", Value::Real(it.distance.into())),
                    ("tier", Value::Integer(it.tier as i64)),
                ]))
            }
            Own::Staggered(entity) => Some(Self::local("Staggered", entity.to_bits(), "")),
            _ => None,
        }
    }

    fn with<const N: usize>(self, values: [(&str, Value); N]) -> Self {
        Self { values: values.map(|(name, value)| (name.to_owned(), value)).into(), ..self }
    }
}

/// Notices that wait for the game.
#[derive(Default)]
pub(crate) struct Notices(VecDeque<Notice>);

impl Notices {
    /// So that a game that never asks does not run out of memory. The oldest go.
    const LIMIT: usize = 4096;

    pub fn extend(&mut self, notices: impl IntoIterator<Item = Notice>) {
        self.0.extend(notices);
        self.0.drain(..self.0.len().saturating_sub(Self::LIMIT));
    }

    pub fn pop(&mut self) -> Option<Notice> {
        self.0.pop_front()
    }
}
