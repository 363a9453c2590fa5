use fairshot::client::{Blame, Correction};

/// Counts of the snapshots that have been checked against the player's prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checks {
    /// Those that needed no tick to be run again.
    pub exact: u32,
    /// Those that did.
    pub replayed: u32,
    /// Of those, the ones that moved the player although every input was right.
    pub unexplained: u32,
}

impl Checks {
    pub(crate) fn note(&mut self, correction: &Correction) {
        self.exact += u32::from(correction.replayed == 0);
        self.replayed += u32::from(correction.replayed > 0);
        self.unexplained += u32::from(correction.blame == Some(Blame::NonDeterminism));
    }
}
