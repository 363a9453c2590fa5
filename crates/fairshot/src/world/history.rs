use std::sync::Arc;

use super::{Picture, Reckonings, Record, Rules, Scene, State, Tick, Transform};

/// The recent past of everything that has a [`Transform`], for shots to be tested against.
///
/// It is only ever read: nobody is moved back and restored. A state and its history together
/// are a restore point.
#[derive(Clone)]
pub struct History {
    /// A ring by tick. Its length is a power of two, so it stays in order when ticks wrap.
    frames: Vec<Option<State>>,
    window: i32,
}

impl History {
    /// An empty history, long enough for the rules' rewind cap.
    pub fn new(rules: &Arc<Rules>) -> Self {
        Self::with_lead(rules, 0)
    }

    /// A history whose window survives running `lead` ticks ahead and rolling back.
    pub(crate) fn with_lead(rules: &Rules, lead: i32) -> Self {
        let window = rules.history_window();
        Self { frames: vec![None; ((window + lead + 2) as usize).next_power_of_two()], window }
    }

    pub(crate) fn record(&mut self, state: &State) {
        let index = self.index(state.tick);
        let frame = self.frames[index].get_or_insert_with(|| State::new(state.rules(), state.tick));
        frame.tick = state.tick;
        for (kind, _) in state.rules().kinds().filter(|(_, spec)| spec.has::<Transform>()) {
            frame.tables[kind.index()].copy_from(&state.tables[kind.index()]);
        }
    }

    #[inline]
    pub(crate) fn frame(&self, tick: Tick) -> Option<&State> {
        self.frames[self.index(tick)].as_ref().filter(|frame| frame.tick == tick)
    }

    /// The world at `tick` as the tick that is making `present` may read it: from the window,
    /// or else the present itself.
    #[inline]
    pub(crate) fn frame_or<'a>(&'a self, tick: Tick, present: &'a State) -> &'a State {
        let in_window = (1..=self.window).contains(&(present.tick - tick));
        self.frame(tick).filter(|_| in_window).unwrap_or(present)
    }

    #[inline]
    pub(crate) fn scene<'a>(&'a self, picture: Picture, present: &'a State) -> Scene<'a> {
        let from = self.frame_or(picture.from, present);
        let to = if picture.to == picture.from { from } else { self.frame_or(picture.to, present) };
        Scene::between(from, to, picture.fraction)
    }

    /// The same, with what the picture's client had to reckon as the tick's `record` lists it.
    #[inline]
    pub(crate) fn drawn<'a>(
        &'a self,
        picture: Picture,
        present: &'a State,
        record: &'a Record,
    ) -> Scene<'a> {
        let [start, end] = picture.reckoned.map(|index| index as usize);
        let list = record.reckoned.get(start..end).unwrap_or_default();
        Scene { reckoned: Reckonings { list, history: Some(self) }, ..self.scene(picture, present) }
    }

    fn index(&self, tick: Tick) -> usize {
        tick.0 as usize & (self.frames.len() - 1)
    }
}
