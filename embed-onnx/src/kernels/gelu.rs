//! The activation function.

use std::f32::consts::FRAC_1_SQRT_2;

use super::{Kernel, lanes::polynomial};

/// Abramowitz and Stegun 7.1.28: for x ≥ 0, `1 − erf(x)` is this polynomial to the power −16, within 3·10⁻⁷.
const ERFC: [f32; 7] =
    [1.0, 0.070_523_08, 0.042_282_01, 0.009_270_527, 0.000_152_014_3, 0.000_276_567_2, 0.000_043_063_8];

/// Replaces each `x` by `x · (1 + erf(x / √2)) / 2`.
pub(crate) fn gelu(kernel: Kernel, values: &mut [f32]) {
    kernel.vectorized(
        #[inline(always)]
        || {
            for value in values {
                let mut power = polynomial(ERFC, value.abs() * FRAC_1_SQRT_2);
                for _ in 0..4 {
                    power *= power;
                }
                let tail = 0.5 / power;
                *value *= if *value < 0.0 { tail } else { 1.0 - tail };
            }
        },
    );
}
