//! The fitted weights, read in place from the bytes that `core/training/train.py` writes.
//!
//! The file holds the model for words and then the one for meaning. Each has, for every quality, a bias, a scale
//! for its buckets and a scale for its dimensions; then two rows of pair weights; all as little-endian `f32`. A row
//! of one `i8` a quality follows for each bucket, and then for each dimension.

use core::array;

use super::{Features, QUALITIES, Scores};
use crate::embed::MAX_DIMENSIONS;

/// The name and the revision of the embedder that the model for meaning was fitted to.
pub const EMBEDDER: (&str, u32) = ("minilm", 1);
pub const BUCKETS: usize = 1 << 14;
/// How many features describe a pair of statements.
pub const PAIR_FEATURES: usize = 14;
/// Each feature is weighed alone, times the cosine, and times the chance of a change of mind.
const PAIR_WEIGHTS: usize = 3 * PAIR_FEATURES;
const FLOATS: usize = 3 * QUALITIES + 2 * PAIR_WEIGHTS;
const MODEL_BYTES: usize = 4 * FLOATS + (BUCKETS + MAX_DIMENSIONS) * QUALITIES;

static FILE: [u8; 2 * MODEL_BYTES] = *include_bytes!("weights.bin");

/// One of the two models.
#[derive(Clone, Copy)]
pub struct Weights(&'static [u8]);

impl Weights {
    pub fn for_words() -> Self {
        Self(&Self::file()[..MODEL_BYTES])
    }

    pub fn for_meaning() -> Self {
        Self(&Self::file()[MODEL_BYTES..])
    }

    /// Opaque to the compiler, so that cross-validation can swap the bytes in a built binary.
    fn file() -> &'static [u8] {
        core::hint::black_box(&FILE)
    }

    fn float(self, index: usize) -> f32 {
        f32::from_le_bytes(array::from_fn(|byte| self.0[4 * index + byte]))
    }

    fn sums(self, values: impl Iterator<Item = (usize, f32)>) -> [f32; QUALITIES] {
        let mut sums = [0.0; QUALITIES];
        for (row, value) in values {
            let weights = &self.0[4 * FLOATS + row * QUALITIES..][..QUALITIES];
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += value * f32::from(*weight as i8));
        }
        sums
    }

    /// `1 / (1 + e^−(bias + w·features + v·meaning / |meaning|))` for each quality.
    pub fn scores(self, features: &Features, meaning: &[i8]) -> Scores {
        let words = self.sums(features.iter().map(|(bucket, value)| (usize::from(*bucket), *value)));
        let values = meaning.iter().copied().map(f32::from);
        let length = libm::sqrtf(values.clone().map(|value| value * value).sum()).max(1.0);
        let meaning = self.sums((BUCKETS..).zip(values));
        Scores(array::from_fn(|quality| {
            let [bias, per_word, per_dimension] = array::from_fn(|part| self.float(3 * quality + part));
            1.0 / (1.0 + libm::expf(-(bias + per_word * words[quality] + per_dimension * meaning[quality] / length)))
        }))
    }

    /// The probabilities that a later statement repeats an earlier one, and that it replaces it: a softmax in
    /// which being unrelated has the weight zero.
    pub fn pair(self, features: &[f32; PAIR_FEATURES], cosine: f32, changes: f32) -> [f32; 2] {
        let odds: [f32; 2] = array::from_fn(|row| {
            let inputs = [1.0, cosine, changes].into_iter().flat_map(|factor| features.map(|value| value * factor));
            let first = 3 * QUALITIES + row * PAIR_WEIGHTS;
            libm::expf(inputs.zip(first..).map(|(value, index)| value * self.float(index)).sum())
        });
        odds.map(|own| own / (1.0 + odds[0] + odds[1]))
    }
}
