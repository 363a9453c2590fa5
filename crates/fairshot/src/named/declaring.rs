use std::any::TypeId;

use crate::schema::{Audience, Field, Layout};
use crate::world::{Kind, MessageType, RulesBuilder};

/// A struct's worth of fields, described at run time.
#[derive(Clone, Debug)]
pub struct Part {
    name: String,
    fields: Vec<(String, Field)>,
}

impl Part {
    /// A part with no fields yet.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), fields: Vec::new() }
    }

    /// Adds a field.
    pub fn with(mut self, name: &str, field: Field) -> Self {
        self.fields.push((name.to_owned(), field));
        self
    }

    fn add_to(&self, layout: &mut Layout) {
        let fields = self.fields.iter().map(|(name, field)| (name.as_str(), field));
        layout.add_part(Self::id(), &self.name, fields);
    }

    fn message_type(&self, audience: Audience) -> MessageType {
        let mut layout = Layout::new(&self.name);
        self.add_to(&mut layout);
        MessageType { id: Self::id(), layout, audience }
    }

    /// One that no struct has, so that no struct is ever read from a part.
    fn id() -> TypeId {
        TypeId::of::<Self>()
    }
}

impl RulesBuilder {
    /// As [`extend`](Self::extend), for a [`Part`].
    pub fn extend_part(&mut self, kind: Kind, part: &Part) -> &mut Self {
        part.add_to(&mut self.0.kinds[kind.index()].layout);
        self
    }

    /// As [`input`](Self::input), for a [`Part`].
    pub fn input_part(&mut self, part: &Part) -> &mut Self {
        part.add_to(&mut self.0.input);
        self
    }

    /// As [`event`](Self::event), for a [`Part`].
    pub fn event_part(&mut self, part: &Part, audience: Audience) -> &mut Self {
        self.0.events.push(part.message_type(audience));
        self
    }

    /// As [`command`](Self::command), for a [`Part`].
    pub fn command_part(&mut self, part: &Part) -> &mut Self {
        self.0.commands.push(part.message_type(Audience::Server));
        self
    }
}
