use wide::u8x16;

/// The tags in one [word](Tags::word). Lists by tag are padded to whole words.
pub(super) const WORD: usize = u64::BITS as usize;

/// A set of tags, as a bit for each. Eight make a block, which is what goes into lanes at once.
#[derive(Default)]
pub(super) struct Tags(Vec<u8>);

impl Tags {
    /// Makes room for the tags below `count`.
    pub fn grow(&mut self, count: usize) {
        self.0.resize(count.div_ceil(64) * 8, 0);
    }

    /// The same, with none in it.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.grow(count);
    }

    #[inline(always)]
    pub fn has(&self, tag: u32) -> bool {
        self.0[tag as usize / 8] >> (tag % 8) & 1 != 0
    }

    #[inline(always)]
    pub fn set(&mut self, tag: u32, is_in: bool) {
        let block = &mut self.0[tag as usize / 8];
        *block = *block & !(1 << (tag % 8)) | u8::from(is_in) << (tag % 8);
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[u8] {
        &self.0
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }

    /// How many [words](Self::word) it has.
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.0.len() / 8
    }

    /// The bits of 64 tags.
    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        u64::from_le_bytes(self.0.as_chunks().0[index])
    }

    #[inline(always)]
    pub fn set_word(&mut self, index: usize, bits: u64) {
        self.0.as_chunks_mut().0[index] = bits.to_le_bytes();
    }
}

/// The tags whose bits are set in one word of a set, in order.
#[inline(always)]
pub(super) fn tags_in(word: usize, mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(64 * word as u32 + bit)
    })
}

/// A small number for each tag of one word.
#[derive(Clone, Copy)]
pub(super) struct Counts(pub [u8; WORD]);

impl Counts {
    #[inline(always)]
    pub fn all(count: u32) -> Self {
        Self([count as u8; WORD])
    }

    /// A bit for each that is below the other's.
    #[inline(always)]
    pub fn are_below(&self, others: &Self) -> u64 {
        let [own, others] = [self.0, others.0].map(bytemuck::cast::<_, [u8x16; 4]>);
        let are_not = |part: usize| own[part].max(others[part]).simd_eq(own[part]).to_bitmask();
        !(0..4).fold(0, |bits, part| bits | u64::from(are_not(part)) << (16 * part))
    }
}
