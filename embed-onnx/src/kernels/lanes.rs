//! Reductions in an order that vectorizes and is the same on every CPU.

/// The floats in the widest register. Rows are a multiple of this long.
pub(super) const LANES: usize = 16;

pub(super) type Lanes = [f32; LANES];

/// Adding 1.5 · 2²³ to a small number rounds it, and leaves the integer in the low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// `Σ term(value)`.
#[inline(always)]
pub(super) fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    reduce(values, 0.0, term, |a, b| a + b)
}

#[inline(always)]
pub(super) fn largest(values: &[f32]) -> f32 {
    reduce(values, f32::MIN, |value| value, |a, b| if a > b { a } else { b })
}

#[inline(always)]
pub(super) fn smallest(values: &[f32]) -> f32 {
    reduce(values, f32::MAX, |value| value, |a, b| if a < b { a } else { b })
}

/// `c[0] + c[1]·x + c[2]·x² + …`
#[inline(always)]
pub(super) fn polynomial<const TERMS: usize>(coefficients: [f32; TERMS], x: f32) -> f32 {
    let mut result = coefficients[TERMS - 1];
    for power in (0..TERMS - 1).rev() {
        result = result * x + coefficients[power];
    }
    result
}

#[inline(always)]
fn reduce(values: &[f32], neutral: f32, term: impl Fn(f32) -> f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let mut lanes = [neutral; LANES];
    for chunk in values.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            lanes[lane] = combine(lanes[lane], term(chunk[lane]));
        }
    }
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            lanes[lane] = combine(lanes[lane], lanes[lane + width]);
        }
    }
    lanes[0]
}
