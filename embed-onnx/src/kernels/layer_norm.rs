//! Layer normalization.

use super::{
    Kernel,
    lanes::{LANES, sum},
};

/// `(x − mean) / √(variance + epsilon) · gain + bias` over each token's row.
pub(crate) struct LayerNorm {
    gain: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub fn new(gain: Vec<f32>, bias: Vec<f32>, epsilon: f32) -> Result<Self, &'static str> {
        if gain.is_empty() || gain.len() != bias.len() || !gain.len().is_multiple_of(LANES) {
            return Err("a layer norm has an unsupported width");
        }
        Ok(Self { gain, bias, epsilon })
    }

    pub fn apply(&self, kernel: Kernel, rows: &mut [f32]) {
        let width = self.gain.len();
        kernel.vectorized(
            #[inline(always)]
            || {
                for row in rows.chunks_exact_mut(width) {
                    let mean = sum(row, |value| value) / width as f32;
                    let variance = sum(row, |value| (value - mean) * (value - mean)) / width as f32;
                    let scale = 1.0 / (variance + self.epsilon).sqrt();
                    for ((value, gain), bias) in row.iter_mut().zip(&self.gain).zip(&self.bias) {
                        *value = (*value - mean) * scale * gain + bias;
                    }
                }
            },
        );
    }
}
