//! From an animation's channels to tracks.

use super::bones::scale_above;
use super::{Animation, Channel, Sampler, is_scale, offset, rotation};
use crate::level::gltf::{Buffers, Document, Elements};
use crate::skeleton::track::{CLIP_STEPS, Track};
use crate::skeleton::{Bone, Clip};

/// A clip's id is one byte.
const MAX_CLIPS: usize = 256;

/// In all clips together, as baked. They take 80 MB.
const MAX_KEYS: usize = 4_000_000;

/// In seconds. At this length a step of the phase is about a thirtieth of a tick at 64 Hz.
const LONGEST_CLIP: f64 = 600.0;

/// The straight pieces that each span of a spline is baked into. An ease then strays by under
/// 0.3% of its way.
const SPLINE_PIECES: usize = 16;

pub(super) struct Baker<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    bones: &'a [Bone],
    bone_of_node: &'a [Option<usize>],
    keys_left: usize,
}

impl<'a> Baker<'a> {
    pub fn new(
        document: &'a Document,
        buffers: &'a Buffers<'a>,
        bones: &'a [Bone],
        bone_of_node: &'a [Option<usize>],
    ) -> Self {
        Self { document, buffers, bones, bone_of_node, keys_left: MAX_KEYS }
    }

    pub fn bake(mut self, animations: &[Animation]) -> Result<Vec<Clip>, String> {
        if animations.len() > MAX_CLIPS {
            return Err(format!("a skeleton may have at most {MAX_CLIPS} clips"));
        }
        let clips = animations.iter().enumerate().map(|(index, animation)| {
            let name = animation.name.clone().unwrap_or_else(|| format!("animations[{index}]"));
            self.clip(animation, &name).map_err(|cause| format!("clip {name:?}: {cause}"))
        });
        clips.collect()
    }

    fn clip(&mut self, animation: &Animation, name: &str) -> Result<Clip, String> {
        let mut seconds = 0.0;
        for sampler in &animation.samplers {
            let times = self.elements::<1>(sampler.input)?;
            let [end] = times.get(times.len().wrapping_sub(1)).ok_or("a sampler has no keys")?;
            if !(0.0..=LONGEST_CLIP).contains(&end) {
                return Err(format!("it ends at {end} s; it must end from 0 to {LONGEST_CLIP}"));
            }
            seconds = if end > seconds { end } else { seconds };
        }
        let tracks = vec![Default::default(); self.bones.len()];
        let mut clip = Clip { name: name.to_owned(), seconds: seconds as f32, tracks };
        for channel in &animation.channels {
            let bone = channel.target.node.and_then(|node| *self.bone_of_node.get(node)?);
            let Some(bone) = bone else { continue };
            self.add_channel(&mut clip, bone, channel, &animation.samplers)
                .map_err(|cause| format!("bone {:?}: {cause}", self.bones[bone].name))?;
        }
        Ok(clip)
    }

    fn add_channel(
        &mut self,
        clip: &mut Clip,
        bone: usize,
        channel: &Channel,
        samplers: &[Sampler],
    ) -> Result<(), String> {
        let missing = || format!("samplers[{}] does not exist", channel.sampler);
        let sampler = samplers.get(channel.sampler).ok_or_else(missing)?;
        let above = scale_above(self.bones[bone].parent, self.bones);
        let (seconds, (offsets, rotations)) = (clip.seconds.into(), &mut clip.tracks[bone]);
        match channel.target.path.as_str() {
            "translation" => {
                *offsets = self.track(sampler, seconds, |key| offset(key.map(|it| it * above)))?;
            }
            "rotation" => *rotations = self.track(sampler, seconds, rotation)?,
            "scale" => {
                let rest = f64::from(self.bones[bone].scale) / above;
                let changes =
                    || "its scale changes; a clip may only move and turn bones".to_owned();
                self.track(sampler, seconds, |key| {
                    is_scale(key, rest).then_some(()).ok_or_else(changes)
                })?;
            }
            // Morph weights and the like move no bone.
            _ => {}
        }
        Ok(())
    }

    fn track<const N: usize, T>(
        &mut self,
        sampler: &Sampler,
        seconds: f64,
        round: impl Fn([f64; N]) -> Result<T, String>,
    ) -> Result<Track<T>, String> {
        let (holds, is_spline) = match sampler.interpolation.as_deref().unwrap_or("LINEAR") {
            "LINEAR" => (false, false),
            "STEP" => (true, false),
            "CUBICSPLINE" => (false, true),
            other => return Err(format!("{other:?} is not LINEAR, STEP or CUBICSPLINE")),
        };
        let (times, values) = (self.elements::<1>(sampler.input)?, self.elements(sampler.output)?);
        let (pieces, values_per_key) = if is_spline { (SPLINE_PIECES, 3) } else { (1, 1) };
        let left = self.keys_left.checked_sub(times.len().saturating_mul(pieces));
        self.keys_left = left.ok_or(format!("a skeleton may have at most {MAX_KEYS} keys"))?;
        if values.len() != times.len() * values_per_key {
            return Err(format!("it has {} times, but {} values", times.len(), values.len()));
        }

        let value = |index: usize| values.get(index).unwrap_or([0.0; N]);
        let step = |time: f64| (time / seconds * f64::from(CLIP_STEPS)).round() as i32;
        let (mut keys, mut start) = (Vec::new(), 0.0);
        for (key, [time]) in (0..times.len()).map_while(|key| times.get(key)).enumerate() {
            if !(start..=seconds).contains(&time) {
                return Err(format!("its key at {time} s is out of order"));
            }
            for piece in (1..pieces).filter(|_| key > 0) {
                let (share, span) = (piece as f64 / pieces as f64, time - start);
                let ends = [3 * key - 2, 3 * key - 1, 3 * key, 3 * key + 1].map(value);
                keys.push((step(start + share * span), round(hermite(ends, span, share))?));
            }
            keys.push((step(time), round(value(key * values_per_key + values_per_key / 2))?));
            start = time;
        }
        Ok(Track { keys, holds })
    }

    fn elements<const N: usize>(
        &self,
        accessor: ::gltf::json::Index<::gltf::json::Accessor>,
    ) -> Result<Elements<'a, N>, String> {
        Elements::new(self.document, accessor, self.buffers)
    }
}

/// A point of a cubic, from its first value, the tangents out of that and into the next, and the next.
fn hermite<const N: usize>(ends: [[f64; N]; 4], span: f64, share: f64) -> [f64; N] {
    let [from, leaving, arriving, to] = ends;
    let (eased, rest) = (share * share * (3.0 - 2.0 * share), 1.0 - share);
    std::array::from_fn(|part| {
        let bulge = span * share * rest * (leaving[part] * rest - arriving[part] * share);
        from[part] + (to[part] - from[part]) * eased + bulge
    })
}
