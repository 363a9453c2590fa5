use super::Tick;
use crate::math::Aim;
use crate::schema::{Fields, Layout, Meaning, words_of};

/// How a player steers, and the part through which an entity is steered.
///
/// Each tick a player's controls are copied onto their viewpoint. When none arrive the old ones
/// stay, which is how both sides guess. A hook may overwrite them, to stun or to drive a bot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
#[non_exhaustive]
pub struct Controls {
    /// From −1, backwards, to 1.
    #[field(range = -1.0..=1.0, step = 1.0 / 32.0)]
    pub forward: f32,
    /// From −1, left, to 1.
    #[field(range = -1.0..=1.0, step = 1.0 / 32.0)]
    pub right: f32,
    /// Where the player looks.
    #[field(interpolate)]
    pub aim: Aim,
    /// Jumps once for each press. In a vehicle it brakes.
    pub jump: bool,
    /// Crouches while held.
    pub crouch: bool,
    /// Runs faster while held.
    pub sprint: bool,
    /// Gets into or out of a vehicle, once for each press.
    pub interact: bool,
}

/// One player's input for one tick: the controls, then the game's own fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Input {
    pub words: [i32; Self::MAX_WORDS],
    /// A guess holds controls alone: nobody's trigger or ability is ever guessed.
    pub guessed: bool,
}

impl Input {
    pub const CONTROL_WORDS: usize = words_of::<Controls>();
    pub const MAX_GAME_WORDS: usize = 16;
    pub const MAX_WORDS: usize = Self::CONTROL_WORDS + Self::MAX_GAME_WORDS;

    /// No buttons, and every field as near zero as its range allows.
    pub fn blank(layout: &Layout) -> Self {
        let mut input = Self::default();
        layout.fill_blank(&mut input.words);
        input
    }

    pub fn guess(controls: &Controls) -> Self {
        let mut input = Self { guessed: true, ..Self::default() };
        controls.write(&mut input.words);
        input
    }

    pub fn controls(&self) -> Controls {
        Controls::read(&self.words)
    }

    /// Stores `fields`, and says whether they are part of the input at all.
    pub fn set<T: Fields>(&mut self, layout: &Layout, fields: &T) -> bool {
        layout.offset::<T>().map(|start| fields.write(&mut self.words[start..])).is_some()
    }

    /// Keeps the buttons of `earlier` down, so that a press shorter than a tick is not lost.
    pub fn keep_presses(&mut self, earlier: &Self, layout: &Layout) {
        for ((word, earlier), slot) in self.words.iter_mut().zip(earlier.words).zip(&layout.slots) {
            if slot.meaning == Meaning::Flag {
                *word |= earlier;
            }
        }
    }
}

/// One player's inputs for the ticks around the present.
pub(crate) struct InputRing(Vec<Option<(Tick, Input)>>);

impl InputRing {
    /// How many ticks it holds on each side of the present: a second at the highest rate.
    pub const REACH: i32 = 128;

    pub fn get(&self, tick: Tick) -> Option<&Input> {
        let (held, input) = self.0[tick.0 as usize % self.0.len()].as_ref()?;
        (*held == tick).then_some(input)
    }

    pub fn set(&mut self, tick: Tick, input: Input) {
        let index = tick.0 as usize % self.0.len();
        self.0[index] = Some((tick, input));
    }
}

impl Default for InputRing {
    fn default() -> Self {
        Self(vec![None; 2 * Self::REACH as usize])
    }
}
