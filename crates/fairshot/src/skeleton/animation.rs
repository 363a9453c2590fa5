//! What is replicated of a pose.

use super::Skeleton;
use crate::math::{Angle, max, min};
use crate::schema::{Field, Fields, Meaning, word_value};

const MIX_STEP: f32 = 1.0 / 256.0;

/// About how far a person's bones move for a radian of phase or lean, or a whole fade, in metres.
const LEVER: f32 = 0.5;

/// One of a [`Skeleton`]'s clips. The default is the first in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClipId(pub(super) u8);

word_value!(
    ClipId,
    Field::new(Meaning::Label).between(0, u8::MAX as i32),
    |word| ClipId(word as u8),
    |id: ClipId| i32::from(id.0)
);

/// The part that a [`Rig`](super::Rig) is posed from, with the aim in the entity's
/// [`Controls`](crate::world::Controls).
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct Animation {
    /// A slot is given a new clip only while `mix` hides it, so `mix` never jumps, and a picture
    /// between any two snapshots is close to the poses that there really were.
    clips: [ClipId; 2],
    /// From 0, the first clip, to 1.
    #[field(range = 0.0..=1.0, step = MIX_STEP, interpolate)]
    mix: f32,
    /// How far through its loop the clip is: a whole turn is the whole clip. Two clips that are
    /// fading share it, which keeps their feet in step.
    #[field(interpolate)]
    pub phase: Angle,
    /// Positive leans to the right.
    #[field(interpolate)]
    pub lean: Angle,
}

impl Animation {
    /// The clip that has the greater share of the pose.
    pub fn clip(&self) -> ClipId {
        self.clips[usize::from(self.mix > 0.5)]
    }

    /// Fades towards a clip by a `share` of the whole way: 1 cuts to it. Call it on every tick.
    /// A fade between two other clips is first run to its nearer end.
    pub fn fade_to(&mut self, clip: ClipId, share: f32) {
        let shown = usize::from(self.mix > 0.5);
        if self.clips[shown] != clip && (self.mix == shown as f32 || share >= 1.0) {
            self.clips[1 - shown] = clip;
        }
        let is_hidden = self.clips[shown] != clip && self.clips[1 - shown] == clip;
        // Anything less would be rounded away when it is stored.
        let share = max(share, MIX_STEP);
        self.mix = match (shown == 1) != is_hidden {
            true => min(self.mix + share, 1.0),
            false => max(self.mix - share, 0.0),
        };
    }

    /// Moves the phase on by so many seconds of the clip, or back if they are negative.
    ///
    /// A phase is interpolated the short way round, so keep a loop over two snapshots long.
    pub fn advance(&mut self, skeleton: &Skeleton, seconds: f32) {
        let clip = skeleton.clips.get(usize::from(self.clip().0));
        if let Some(clip) = clip.filter(|clip| clip.seconds > 0.0) {
            self.phase = self.phase + Angle::from_degrees(360.0 * (seconds / clip.seconds % 1.0));
        }
    }

    /// Roughly how far the bones have moved, in metres, to tell how soon a client needs this.
    pub(crate) fn distance_from(&self, earlier: &Self) -> f32 {
        let turns = [self.phase - earlier.phase, self.lean - earlier.lean];
        let [phase, lean] = turns.map(|turn| turn.radians().abs());
        (phase + lean + (self.mix - earlier.mix).abs()) * LEVER
    }

    /// The clips that show, and the share of the second.
    pub(super) fn blend(&self) -> (ClipId, Option<(ClipId, f32)>) {
        let [first, second] = self.clips;
        let is_fading = self.mix > 0.0 && self.mix < 1.0 && first != second;
        // Eased, so that a slot's old clip hardly shows before the snapshot that has its new one.
        let share = self.mix * self.mix * (3.0 - 2.0 * self.mix);
        if is_fading { (first, Some((second, share))) } else { (self.clip(), None) }
    }
}
