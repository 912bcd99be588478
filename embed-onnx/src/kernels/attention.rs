//! Multi-head self-attention over one unpadded text.

use std::{array, f32::consts::LOG2_E};

use super::{
    Kernel,
    lanes::{LANES, Lanes, ROUNDER, largest, polynomial, sum},
};

/// The width of one head.
const HEAD: usize = 32;
/// How many queries are worked on together, so that the sums of one needn't wait for each other.
const QUERIES: usize = 2;

/// `softmax(Q · Kᵀ / √32) · V` for each head of 32 columns.
pub(crate) struct Attention {
    width: usize,
}

impl Attention {
    /// `divisor` is what the graph divides the scores by: the root of a head's width.
    pub fn new(width: usize, divisor: f32) -> Result<Self, &'static str> {
        if width == 0 || !width.is_multiple_of(HEAD) || divisor != (HEAD as f32).sqrt() {
            return Err("attention heads aren't 32 wide");
        }
        Ok(Self { width })
    }

    /// Every slice has one row a token.
    pub fn apply(&self, kernel: Kernel, [queries, keys, values]: [&[f32]; 3], output: &mut [f32]) {
        let heads = self.width / HEAD;
        let tokens = queries.len() / self.width;
        let [queries, keys, values] = [queries, keys, values].map(|rows| rows.as_chunks::<HEAD>().0);
        let output = output.as_chunks_mut::<HEAD>().0;
        // One lane a token, so that scoring needs no sum across lanes.
        let mut transposed_keys = vec![[[0.0; LANES]; HEAD]; tokens.div_ceil(LANES)];
        let mut scores = [(); QUERIES].map(|()| vec![[0.0; LANES]; transposed_keys.len()]);
        kernel.vectorized(
            #[inline(always)]
            || {
                for head in 0..heads {
                    for token in 0..tokens {
                        for (lanes, key) in transposed_keys[token / LANES].iter_mut().zip(&keys[token * heads + head]) {
                            lanes[token % LANES] = *key;
                        }
                    }
                    for first in (0..tokens).step_by(QUERIES) {
                        // Where they don't come out even, the last is worked out again.
                        let places: [usize; QUERIES] = array::from_fn(|at| (first + at).min(tokens - 1) * heads + head);
                        for (group, keys) in transposed_keys.iter().enumerate() {
                            for (scores, lanes) in scores.iter_mut().zip(score(places.map(|at| &queries[at]), keys)) {
                                scores[group] = lanes;
                            }
                        }
                        for scores in &mut scores {
                            scores.as_flattened_mut()[tokens..].fill(f32::MIN);
                            softmax(scores.as_flattened_mut());
                        }
                        let shares = scores.each_ref().map(|shares| &shares.as_flattened()[..tokens]);
                        for (at, mixed) in places.into_iter().zip(mix(shares, &values[head..], heads)) {
                            output[at] = mixed;
                        }
                    }
                }
            },
        );
    }
}

/// The scaled products of each query with a lane's worth of keys.
#[inline(always)]
fn score(queries: [&[f32; HEAD]; QUERIES], keys: &[Lanes; HEAD]) -> [Lanes; QUERIES] {
    let mut scores = [[0.0; LANES]; QUERIES];
    for (column, keys) in keys.iter().enumerate() {
        for (scores, query) in scores.iter_mut().zip(queries) {
            for lane in 0..LANES {
                scores[lane] += query[column] * keys[lane];
            }
        }
    }
    for score in scores.as_flattened_mut() {
        *score *= 1.0 / (HEAD as f32).sqrt();
    }
    scores
}

/// `Σ share · value` for each query, over every `stride`th of `values`.
#[inline(always)]
fn mix(shares: [&[f32]; QUERIES], values: &[[f32; HEAD]], stride: usize) -> [[f32; HEAD]; QUERIES] {
    let mut mixed = [[0.0; HEAD]; QUERIES];
    for token in 0..shares[0].len() {
        for (mixed, shares) in mixed.iter_mut().zip(shares) {
            for (mixed, value) in mixed.iter_mut().zip(&values[token * stride]) {
                *mixed += shares[token] * value;
            }
        }
    }
    mixed
}

#[inline(always)]
fn softmax(scores: &mut [f32]) {
    let top = largest(scores);
    for score in &mut *scores {
        *score = exp(*score - top);
    }
    let scale = 1.0 / sum(scores, |share| share);
    for share in scores {
        *share *= scale;
    }
}

/// `eˣ` for `x ≤ 0`, as `2ⁿ · 2ᶠ` with whole `n` and `|f| ≤ ½`, within 10⁻⁵ of its value.
#[inline(always)]
fn exp(x: f32) -> f32 {
    /// Keeps later products clear of subnormal numbers, which are slow.
    const FLOOR: f32 = -40.0;
    /// Taylor's series of `2ᶠ`: `(ln 2)ᵏ / k!`.
    const EXP2: [f32; 6] = [1.0, std::f32::consts::LN_2, 0.240_226_5, 0.055_504_11, 0.009_618_129, 0.001_333_355_8];

    let exponent = if x > FLOOR { x } else { FLOOR } * LOG2_E;
    let rounded = exponent + ROUNDER;
    let whole_power = f32::from_bits(rounded.to_bits().wrapping_add(127) << 23);
    whole_power * polynomial(EXP2, exponent - (rounded - ROUNDER))
}
