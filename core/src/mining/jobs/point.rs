//! Where a request or a job lies: a direction for its meaning and one for its spelling.
//!
//! A model's vectors of text that its vocabulary shreds are all alike, so such text is compared by
//! spelling instead, and text in between by a blend of the two.

use core::ops::Range;

use serde::{Deserialize, Serialize};

use crate::embed::{
    EmbedderInfo, LEXICAL, MAX_DIMENSIONS, Vector,
    dot::{BLOCK_LEN, Block, dot},
    lexical_vector,
    term::{Term, spellings},
};

pub(super) const SPELLING_BLOCKS: usize = LEXICAL.dimensions / BLOCK_LEN;
const MAX_BLOCKS: usize = MAX_DIMENSIONS / BLOCK_LEN + SPELLING_BLOCKS;

const MEANING: usize = 0;
const SPELLING: usize = 1;

/// How many blocks of a point hold its meaning, and how many after them its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Layout {
    meaning: u8,
    spelling: u8,
    /// Meaning is trusted in any language.
    multilingual: bool,
}

impl Layout {
    pub fn of(info: EmbedderInfo) -> Self {
        let dimensions = if info.spelling_only { 0 } else { info.dimensions.min(MAX_DIMENSIONS) };
        let meaning = dimensions.div_ceil(BLOCK_LEN) as u8;
        Self { meaning, spelling: SPELLING_BLOCKS as u8, multilingual: info.multilingual }
    }

    /// With room for only one short vector, which is the embedder's.
    pub fn narrow(info: EmbedderInfo) -> Self {
        match Self::of(info) {
            lexical @ Self { meaning: 0, .. } => lexical,
            wide => Self { meaning: wide.meaning.min(wide.spelling), spelling: 0, ..wide },
        }
    }

    pub fn blocks(self) -> usize {
        usize::from(self.meaning + self.spelling)
    }

    fn part(self, part: usize) -> Range<usize> {
        if part == MEANING { 0..self.meaning.into() } else { self.meaning.into()..self.blocks() }
    }
}

/// The figures that go with a point's blocks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Scale {
    /// For each part, one over the norm of its blocks; zero if it has none.
    inverse_norms: [f32; 2],
    /// For each part, the length of the mean of the unit vectors that made it.
    lengths: [f32; 2],
    /// How far its meaning can be trusted, from 0 to 1.
    trust: f32,
}

impl Scale {
    pub const ZERO: Self = Self { inverse_norms: [0.0; 2], lengths: [0.0; 2], trust: 0.0 };

    /// The share that meaning has in comparing two points.
    fn meaning_share(&self, other: &Self) -> f32 {
        let both_have = |part: usize| self.inverse_norms[part] * other.inverse_norms[part] > 0.0;
        match (both_have(MEANING), both_have(SPELLING)) {
            (false, _) => 0.0,
            (true, false) => 1.0,
            (true, true) => self.trust.min(other.trust),
        }
    }

    /// The mean cosine of the point's members to its direction: 1 when they are all the same.
    pub fn tightness(&self) -> f32 {
        let share = self.meaning_share(self);
        (share * self.lengths[MEANING] + (1.0 - share) * self.lengths[SPELLING]).min(1.0)
    }
}

/// A point, wherever its blocks are kept.
#[derive(Clone, Copy)]
pub(super) struct PointRef<'a> {
    pub layout: Layout,
    pub scale: &'a Scale,
    pub blocks: &'a [Block],
}

impl PointRef<'_> {
    fn cosine(self, other: Self, part: usize) -> f32 {
        let product = dot(&self.blocks[self.layout.part(part)], &other.blocks[self.layout.part(part)]);
        product as f32 * self.scale.inverse_norms[part] * other.scale.inverse_norms[part]
    }

    /// `share × cosine of meanings + (1 - share) × cosine of spellings`, where `share` is the lower trust.
    pub fn similarity(self, other: Self) -> f32 {
        let share = self.scale.meaning_share(other.scale);
        let weighed = |part, weight: f32| if weight > 0.0 { weight * self.cosine(other, part) } else { 0.0 };
        weighed(MEANING, share) + weighed(SPELLING, 1.0 - share)
    }

    pub fn copied(self) -> Point {
        let mut point = Point { scale: *self.scale, ..Point::zero(self.layout) };
        point.blocks[..self.blocks.len()].copy_from_slice(self.blocks);
        point
    }

    /// The cosine of the meanings, if the embedder understood both.
    pub fn trusted_cosine(self, other: Self) -> Option<f32> {
        (self.scale.meaning_share(other.scale) >= 0.5).then(|| self.cosine(other, MEANING))
    }
}

/// A point that owns its blocks.
pub(super) struct Point {
    layout: Layout,
    scale: Scale,
    blocks: [Block; MAX_BLOCKS],
}

impl Point {
    fn zero(layout: Layout) -> Self {
        Self { layout, scale: Scale::ZERO, blocks: [[0; BLOCK_LEN]; MAX_BLOCKS] }
    }

    /// The point of one request. Without a `vector` it has only a spelling.
    pub fn of(layout: Layout, text: &str, vector: Option<&Vector>) -> Self {
        let mut point = Self::zero(layout);
        if let Some(vector) = vector.filter(|_| layout.meaning > 0) {
            point.set(MEANING, vector.components().iter().copied());
            point.scale.trust = if layout.multilingual { 1.0 } else { trust(text, vector.fluency()) };
        }
        point.set(SPELLING, lexical_vector(text).components().iter().copied());
        point.scale.lengths = [1.0; 2];
        point
    }

    /// The weighted mean of two points. A negative weight takes a member out again.
    pub fn mean((a, a_weight): (PointRef, f32), (b, b_weight): (PointRef, f32)) -> Self {
        let mut mean = Self::zero(a.layout);
        let (a_share, b_share) = (a_weight / (a_weight + b_weight), b_weight / (a_weight + b_weight));
        for part in [MEANING, SPELLING] {
            let factor = |point: PointRef| point.scale.lengths[part] * point.scale.inverse_norms[part];
            let (a_factor, b_factor) = (a_share * factor(a), b_share * factor(b));
            let [xs, ys] = [a, b].map(|point| point.blocks[point.layout.part(part)].as_flattened());
            let values = xs.iter().zip(ys).map(|(x, y)| f32::from(*x) * a_factor + f32::from(*y) * b_factor);
            let (largest, squares) =
                values.clone().fold((1e-6_f32, 0.0), |(largest, sum), x| (largest.max(x.abs()), sum + x * x));
            mean.set(part, values.map(|x| (x * (127.0 / largest) + 0.5_f32.copysign(x)) as i8));
            mean.scale.lengths[part] = libm::sqrtf(squares).min(1.0);
        }
        mean.scale.trust = (a.scale.trust + b_share * (b.scale.trust - a.scale.trust)).clamp(0.0, 1.0);
        mean
    }

    fn set(&mut self, part: usize, components: impl Iterator<Item = i8>) {
        let blocks = &mut self.blocks[self.layout.part(part)];
        blocks.as_flattened_mut().iter_mut().zip(components).for_each(|(held, component)| *held = component);
        let squares = dot(blocks, blocks);
        self.scale.inverse_norms[part] = if squares > 0 { 1.0 / libm::sqrtf(squares as f32) } else { 0.0 };
    }

    pub fn as_ref(&self) -> PointRef<'_> {
        PointRef { layout: self.layout, scale: &self.scale, blocks: &self.blocks[..self.layout.blocks()] }
    }
}

/// How far to trust an English model's vector of `text`, from 0 to 1:
/// `(fluency + 2.5 × (english + 0.4) / (words + 2) - 1.1) / 0.3`, where `english` counts its common
/// English words. Fluency alone is low for English jargon, and high for languages with short words.
/// Tuned on the German and Chinese of xSID against CLINC150, HWU64 and BANKING77.
fn trust(text: &str, fluency: f32) -> f32 {
    let (english, words) = spellings(text).take(64).fold((0_u8, 0_u8), |(english, words), word| {
        (english + u8::from(word.is_ascii() && word.len() > 2 && Term::of(&word).suggests_english()), words + 1)
    });
    ((fluency + 2.5 * (f32::from(english) + 0.4) / (f32::from(words) + 2.0) - 1.1) / 0.3).clamp(0.0, 1.0)
}
