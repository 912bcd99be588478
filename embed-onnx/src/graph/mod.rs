//! The ONNX graph, rewritten into fused operations that tract plans and runs.
//!
//! tract can run the file as it is, but its int8 product is a hundred times slower than the kernels here, and its
//! loader holds the weights twice.

mod ops;
mod reader;
mod rewrite;
mod source;
mod table;

use std::fs::File;

use tract_onnx::tract_core::internal::*;

use crate::{kernels::Kernel, tokenizer::texts_in};
pub(crate) use reader::read;
use source::SourceGraph;

/// A BERT encoder, ready to run.
pub(crate) struct Encoder {
    plan: Arc<TypedSimplePlan>,
}

impl Encoder {
    /// `file` is the one that `graph` was read from.
    pub fn new(graph: SourceGraph, file: File, kernel: Kernel) -> TractResult<Self> {
        Ok(Self { plan: SimplePlan::new(rewrite::rewrite(graph, file, kernel)?)? })
    }

    /// The last layer's state, averaged over the tokens of each of the texts that stand one after another in `ids`.
    /// A text's result doesn't depend on the others.
    pub fn mean_states(&self, ids: &[u16]) -> TractResult<Vec<Vec<f32>>> {
        let outputs = self.plan.run(tvec!(tensor1(ids).into()))?;
        let width = outputs[0].shape()[1];
        let mut states = outputs[0].try_as_plain_ram()?.as_slice::<f32>()?.chunks_exact(width);
        let mean_of = |text: &[u16]| {
            let mut mean = vec![0.0; width];
            for state in states.by_ref().take(text.len()) {
                for (mean, value) in mean.iter_mut().zip(state) {
                    *mean += value / text.len() as f32;
                }
            }
            mean
        };
        Ok(texts_in(ids).map(mean_of).collect())
    }
}

#[cfg(test)]
mod tests;
