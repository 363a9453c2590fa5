/// Random numbers that belong to one cause, such as one shot.
///
/// A generator shared by the whole world would go out of step on a client as soon as someone
/// fired unseen. Dice are seeded by their cause alone, so every machine rolls the same.
#[derive(Clone, Debug)]
pub struct Dice(u64);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        (self.roll() >> 8) as f32 / (1 << 24) as f32
    }

    /// A whole number below `count`, or 0 if `count` is 0.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u64::from(self.roll()) * u64::from(count)) >> 32) as u32
    }

    pub(crate) fn roll(&mut self) -> u32 {
        self.0 = mix(self.0, 0);
        (self.0 >> 32) as u32
    }
}

/// A quicker and weaker hash, whose high bits differ between keys that are alike.
#[inline]
pub(crate) fn scatter(key: u32) -> u32 {
    /// An odd factor near the golden ratio.
    const FACTOR: u32 = 0x9e37_79b1;
    key.wrapping_mul(FACTOR)
}

/// Folds a value into a hash, with SplitMix64's constants.
#[inline]
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let mut bits = (hash ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
