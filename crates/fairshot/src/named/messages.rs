//! Events and commands. Their fields go by their own names alone, with no part in front.

use super::{AnyValue, NameError};
use crate::client::Client;
use crate::math::Aim;
use crate::schema::{Layout, Member};
use crate::server::Server;
use crate::world::{EntityId, Event, Message, MessageType, Rules, Tick, World};

impl Event {
    /// The name of its type, and its fields. `None` if these are not the rules that it came from.
    pub fn describe<'a>(
        &'a self,
        rules: &'a Rules,
    ) -> Option<(&'a str, impl Iterator<Item = (&'a str, AnyValue)>)> {
        describe(&rules.events, &self.message)
    }
}

impl Message {
    /// The name of its type, and its fields. `None` if these are not the rules that it came from.
    pub fn describe<'a>(
        &'a self,
        rules: &'a Rules,
    ) -> Option<(&'a str, impl Iterator<Item = (&'a str, AnyValue)>)> {
        describe(&rules.commands, self)
    }
}

impl World<'_> {
    /// As [`emit`](Self::emit). A field that is not given is zero, and one out of range is refused.
    pub fn emit_named(
        &mut self,
        source: EntityId,
        event: &str,
        values: &[(&str, AnyValue)],
    ) -> Result<(), NameError> {
        let message = compose(&self.rules.events, "event", event, values)?;
        self.emit_message(source, message);
        Ok(())
    }
}

impl Client {
    /// As [`send_aimed`](Self::send_aimed) or, with no `aim`, as [`send`](Self::send). A field that
    /// is not given is zero, and one out of range is refused.
    pub fn send_named(
        &mut self,
        command: &str,
        values: &[(&str, AnyValue)],
        aim: Option<Aim>,
    ) -> Result<Option<Tick>, NameError> {
        let message = compose(&self.view().rules().commands, "command", command, values)?;
        Ok(self.send_message(message, aim))
    }
}

impl Server {
    /// As [`send`](Self::send). A field that is not given is zero, and one out of range is refused.
    pub fn send_named(
        &mut self,
        command: &str,
        values: &[(&str, AnyValue)],
    ) -> Result<(), NameError> {
        let message = compose(&self.state().rules().commands, "command", command, values)?;
        self.next_record().server_commands.push(message);
        Ok(())
    }
}

fn describe<'a>(
    types: &'a [MessageType],
    message: &'a Message,
) -> Option<(&'a str, impl Iterator<Item = (&'a str, AnyValue)>)> {
    let layout = &types.get(usize::from(message.index))?.layout;
    Some((&layout.name, members(layout).map(|(name, it)| (name, it.read(&message.words)))))
}

fn compose(
    types: &[MessageType],
    sort: &str,
    name: &str,
    values: &[(&str, AnyValue)],
) -> Result<Message, NameError> {
    let index = types.iter().position(|known| known.layout.name == name);
    let Some(mut message) = index.and_then(|index| Message::blank(types, index)) else {
        return Err(NameError::Unknown(format!("there is no {sort} {name:?}")));
    };
    let layout = &types[usize::from(message.index)].layout;
    for &(name, value) in values {
        let unknown = || layout.lacks(name, members(layout).map(|(known, _)| known));
        let (_, member) = members(layout).find(|(known, _)| *known == name).ok_or_else(unknown)?;
        member.exact_patch(value)?.apply(&mut message.words);
    }
    Ok(message)
}

fn members(layout: &Layout) -> impl Iterator<Item = (&str, &Member)> {
    layout.members.iter().map(|member| (&member.name[layout.name.len() + 1..], member))
}
