//! An embedding in one byte a dimension.

use serde::{Deserialize, Serialize};

/// The most dimensions that a [`Vector`] holds.
pub const MAX_DIMENSIONS: usize = 384;

/// The direction of a text's meaning, scaled so that its largest component is ±127.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vector {
    components: heapless::Vec<i8, MAX_DIMENSIONS>,
    fluency: u8,
}

impl Vector {
    /// Quantizes the first [`MAX_DIMENSIONS`] of `values`. `fluency`, from 0 to 1, is the share of
    /// the text that the embedder's vocabulary knows as whole words.
    pub fn new(values: &[f32], fluency: f32) -> Self {
        let values = &values[..values.len().min(MAX_DIMENSIONS)];
        let scale = 127.0 / values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        Self {
            components: values.iter().map(|value| libm::roundf(value * scale) as i8).collect(),
            fluency: libm::roundf(fluency * 255.0) as u8,
        }
    }

    /// The quantized components.
    pub fn components(&self) -> &[i8] {
        &self.components
    }

    /// The share of the text that the embedder knew as whole words, from 0 to 1.
    pub fn fluency(&self) -> f32 {
        f32::from(self.fluency) / 255.0
    }

    /// The cosine of the angle between two vectors; 0 if either is empty.
    pub fn cosine(&self, other: &Self) -> f32 {
        let dot = |a, b| super::dot::portable(a, b) as f32;
        let (a, b) = (self.components(), other.components());
        dot(a, b) / libm::sqrtf(dot(a, a) * dot(b, b)).max(1.0)
    }
}
