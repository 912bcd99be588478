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

use crate::kernels::Kernel;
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

    /// The last layer's state, averaged over the tokens.
    pub fn mean_state(&self, ids: &[u16]) -> TractResult<Vec<f32>> {
        let outputs = self.plan.run(tvec!(tensor1(ids).into()))?;
        let states = outputs[0].try_as_plain_ram()?.as_slice::<f32>()?;
        let mut mean = vec![0.0; outputs[0].shape()[1]];
        for state in states.chunks_exact(mean.len()) {
            for (mean, value) in mean.iter_mut().zip(state) {
                *mean += value / ids.len() as f32;
            }
        }
        Ok(mean)
    }
}

#[cfg(test)]
mod tests;
