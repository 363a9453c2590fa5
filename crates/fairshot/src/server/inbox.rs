//! Inputs and commands that have arrived, waiting for their tick.

use std::collections::VecDeque;

use crate::wire::ClientPacket;
use crate::world::{Command, Controls, Input, InputRing, Rules, Tick};

/// Commands that may wait. More are not taken, and the client sends them again.
const MAX_WAITING: usize = 64;

/// Commands that one player gets through in a tick, which bounds the work that they can cause.
pub(super) const MAX_COMMANDS_PER_TICK: usize = 4;

/// Seconds without an input before a character stops, rather than run on for ever.
const PATIENCE: f32 = 0.25;

#[derive(Default)]
pub(super) struct Inbox {
    pub inputs: InputRing,
    /// The tick of the newest input that has been used, on time or late.
    pub freshest: Option<Tick>,
    /// An input that missed its tick. It is still a better guess than the one before it.
    straggler: Option<Input>,
    /// Each with the value of `vouched` when it came.
    waiting: VecDeque<(Command, Option<Tick>)>,
    /// The newest tick that the client has sent all its commands for. A command travels with or
    /// before its tick's input, so one that comes later for such a tick is backdated.
    vouched: Option<Tick>,
    commands_run: u16,
}

impl Inbox {
    pub fn receive(&mut self, packet: &ClientPacket, last_tick: Tick) {
        for (age, input) in (0..).zip(&packet.inputs) {
            let tick = packet.newest_tick + -age;
            let lead = tick - last_tick;
            if !(-InputRing::REACH..InputRing::REACH).contains(&lead)
                || self.inputs.get(tick).is_some()
            {
                continue;
            }
            self.inputs.set(tick, *input);
            if lead <= 0 && self.freshest.is_none_or(|freshest| tick - freshest > 0) {
                (self.freshest, self.straggler) = (Some(tick), Some(*input));
            }
        }

        let expected = self.commands_run.wrapping_add(self.waiting.len() as u16);
        let known = usize::from(expected.wrapping_sub(packet.first_command));
        let room = MAX_WAITING - self.waiting.len();
        let fresh = packet.commands.iter().skip(known);
        let is_complete = fresh.len() <= room && !packet.has_more;
        self.waiting.extend(fresh.take(room).map(|command| (*command, self.vouched)));
        let is_newer = self.vouched.is_none_or(|vouched| packet.newest_tick - vouched > 0);
        if is_complete && is_newer && self.inputs.get(packet.newest_tick).is_some() {
            self.vouched = Some(packet.newest_tick);
        }
    }

    /// The input for `tick`, or a guess. With `None`, the character keeps its controls.
    /// There is one input to a tick, so sending them faster gains nothing.
    pub fn take_input(&mut self, tick: Tick, rules: &Rules) -> Option<Input> {
        let straggler = self.straggler.take();
        if let Some(&input) = self.inputs.get(tick) {
            self.freshest = Some(tick);
            return Some(input);
        }
        let freshest = self.freshest?;
        if tick - freshest > rules.ticks(PATIENCE) {
            let Controls { aim, crouch, .. } = self.inputs.get(freshest)?.controls();
            return Some(Input::guess(&Controls { aim, crouch, ..Controls::default() }));
        }
        straggler.map(|late| Input::guess(&late.controls()))
    }

    /// The next command, if it is due by `tick`.
    #[inline]
    pub fn take_command(&mut self, tick: Tick) -> Option<(Command, Option<Tick>)> {
        // One that is meant for an impossibly distant tick must not hold up the rest.
        let is_due = |(command, _): &mut (Command, _)| {
            !(1..InputRing::REACH).contains(&(command.tick - tick))
        };
        let due = self.waiting.pop_front_if(is_due)?;
        self.commands_run = self.commands_run.wrapping_add(1);
        Some(due)
    }

    /// How many commands have run, and how many wait.
    pub fn command_counts(&self) -> (u16, u8) {
        (self.commands_run, self.waiting.len() as u8)
    }
}
