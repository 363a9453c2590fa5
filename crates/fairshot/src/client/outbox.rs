//! The player's inputs and commands, kept for sending and for replaying.

use std::collections::VecDeque;

use super::clock::SEND_INTERVAL;
use crate::math::Aim;
use crate::schema::Fields;
use crate::wire::{Acks, ClientPacket, Heading, Stamp};
use crate::world::{Action, Command, Controls, Input, InputRing, Rules, Tick};

/// Commands that may be unanswered: as many as the server lets wait.
const MAX_COMMANDS: usize = 64;

pub(super) struct Outbox {
    /// What the player holds now.
    held: Input,
    /// The same, with every button that has been down since the last tick.
    next: Input,
    /// The aim of a shot in the next tick, which that tick's input will carry too.
    pub shot_aim: Option<Aim>,
    pub inputs: InputRing,
    /// The last tick that has an input.
    pub newest: Option<Tick>,
    /// The commands that the newest snapshot does not include.
    pub commands: VecDeque<Command>,
    commands_run: u16,
    /// How many of `commands` the server has.
    commands_delivered: usize,
    has_news: bool,
    sent_at: Option<f64>,
    bytes: Vec<u8>,
}

impl Outbox {
    pub fn new(rules: &Rules) -> Self {
        let blank = Input::blank(&rules.input);
        Self {
            held: blank,
            next: blank,
            shot_aim: None,
            inputs: InputRing::default(),
            newest: None,
            commands: VecDeque::new(),
            commands_run: 0,
            commands_delivered: 0,
            has_news: false,
            sent_at: None,
            bytes: Vec::new(),
        }
    }

    pub fn set_input<T: Fields>(&mut self, rules: &Rules, input: &T) -> bool {
        self.change_input(rules, |held| held.set(&rules.input, input))
    }

    pub fn change_input<T>(&mut self, rules: &Rules, change: impl FnOnce(&mut Input) -> T) -> T {
        let result = change(&mut self.held);
        let pressed = std::mem::replace(&mut self.next, self.held);
        self.next.keep_presses(&pressed, &rules.input);
        result
    }

    /// Makes the inputs up to `tick`. Ticks that a hitch has skipped are too late, and get none.
    pub fn make_inputs(&mut self, tick: Tick, rules: &Rules) {
        // The clock steps back only after the server has stalled.
        self.newest = self.newest.filter(|newest| *newest - tick < rules.ticks(0.5));
        let due =
            self.newest.map_or(1, |newest| tick - newest).min(ClientPacket::MAX_INPUTS as i32);
        for age in (0..due).rev() {
            let mut input = std::mem::replace(&mut self.next, self.held);
            if let Some(aim) = self.shot_aim.take() {
                input.set(&rules.input, &Controls { aim, ..input.controls() });
            }
            self.inputs.set(tick + -age, input);
            (self.newest, self.has_news) = (Some(tick), true);
        }
        if due > 0 {
            // Only a press that a later frame sees belongs to the next tick.
            self.next = Input::blank(&rules.input);
        }
    }

    /// The tick that a command would be for, if one can be sent.
    pub fn next_tick(&self) -> Option<Tick> {
        Some(self.newest.filter(|_| self.commands.len() < MAX_COMMANDS)? + 1)
    }

    /// Queues a command for the next tick, and returns that tick.
    pub fn queue(&mut self, action: Action) -> Option<Tick> {
        let tick = self.next_tick()?;
        self.commands.push_back(Command { tick, action });
        self.has_news = true;
        Some(tick)
    }

    /// Drops the commands that a snapshot includes, and returns how many those are.
    pub fn acknowledge(&mut self, snapshot: &Heading) -> usize {
        let run = usize::from(snapshot.commands_run.wrapping_sub(self.commands_run))
            .min(self.commands.len());
        self.commands.drain(..run);
        self.commands_run = snapshot.commands_run;
        self.commands_delivered = usize::from(snapshot.commands_waiting).min(self.commands.len());
        run
    }

    pub fn poll(
        &mut self,
        now: f64,
        acks: Option<Acks>,
        delay: f64,
        rules: &Rules,
    ) -> Option<&[u8]> {
        if !self.has_news && self.sent_at.is_some_and(|sent_at| now - sent_at < SEND_INTERVAL) {
            return None;
        }
        (self.has_news, self.sent_at) = (false, Some(now));

        let newest_tick = self.newest.or(acks.map(|acks| acks.newest)).unwrap_or_default();
        let inputs = (0..).map_while(|age| self.inputs.get(newest_tick + -age).copied());
        let undelivered = self.commands.iter().skip(self.commands_delivered).copied();
        let packet = ClientPacket {
            sent: Stamp::at(now),
            acks,
            interpolation_delay: (delay * 1000.0) as u8,
            newest_tick,
            inputs: inputs.take(ClientPacket::MAX_INPUTS).collect(),
            first_command: self.commands_run.wrapping_add(self.commands_delivered as u16),
            has_more: undelivered.len() > ClientPacket::MAX_COMMANDS,
            commands: undelivered.take(ClientPacket::MAX_COMMANDS).collect(),
        };
        packet.encode(rules, &mut self.bytes);
        Some(&self.bytes)
    }
}
