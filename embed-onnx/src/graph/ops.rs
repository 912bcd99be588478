//! The kernels as tract operations. Every value but the token ids is a matrix of floats with one row a token.

use std::{
    fmt,
    fs::File,
    sync::{Mutex, PoisonError},
};

use memmap2::MmapMut;
use tract_onnx::tract_core::internal::*;

use super::table::Table;
use crate::{
    kernels::{Attention, Kernel, LayerNorm, Linear, gelu},
    tokenizer::texts_in,
};

pub(super) enum Operation {
    Lookup(Lookup),
    Linear(Linear<MmapMut>),
    LayerNorm(LayerNorm),
    Gelu,
    /// It takes the token ids last, to keep the texts apart.
    Attention(Attention),
    Sum,
}

/// A quantized embedding table, from which each token takes a row.
pub(super) struct Lookup {
    pub table: Table,
    pub file: Arc<Mutex<File>>,
    pub scale: f32,
    pub zero_point: i32,
    pub rows: RowChoice,
}

/// Which row of its table a token takes.
#[derive(Clone, Copy)]
pub(super) enum RowChoice {
    TokenId,
    Position,
    /// The row of the first sentence type: there are no sentence pairs here.
    First,
}

impl Lookup {
    fn apply(&self, ids: &[u16], output: &mut [f32]) -> TractResult<()> {
        let mut row = vec![0; self.table.width];
        let tokens = texts_in(ids).flat_map(|text| text.iter().enumerate());
        for ((position, id), output) in tokens.zip(output.chunks_exact_mut(self.table.width)) {
            let index = match self.rows {
                RowChoice::TokenId => usize::from(*id),
                RowChoice::Position => position,
                RowChoice::First => 0,
            };
            self.table.read_row(&self.file.lock().unwrap_or_else(PoisonError::into_inner), index, &mut row)?;
            for (output, level) in output.iter_mut().zip(&row) {
                *output = (i32::from(*level) - self.zero_point) as f32 * self.scale;
            }
        }
        Ok(())
    }
}

/// An [`Operation`] as a node of a tract model. Clones share the weights.
#[derive(Clone)]
pub(super) struct Fused {
    operation: Arc<Operation>,
    kernel: Kernel,
}

impl Fused {
    pub fn new(operation: Operation, kernel: Kernel) -> Self {
        Self { operation: Arc::new(operation), kernel }
    }
}

impl Op for Fused {
    fn name(&self) -> StaticName {
        match *self.operation {
            Operation::Lookup(_) => "Lookup",
            Operation::Linear(_) => "Linear",
            Operation::LayerNorm(_) => "LayerNorm",
            Operation::Gelu => "Gelu",
            Operation::Attention(_) => "Attention",
            Operation::Sum => "Sum",
        }
        .into()
    }

    op_as_typed_op!();
}

impl EvalOp for Fused {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, mut inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let (kernel, first) = (self.kernel, inputs.remove(0));
        let blank = |width| Tensor::zero::<f32>(&[first.shape()[0], width]);
        let output = match &*self.operation {
            Operation::Lookup(lookup) => {
                edit(blank(lookup.table.width)?, |output| lookup.apply(slice(&first)?, output))
            }
            Operation::Linear(linear) => edit(blank(linear.width())?, |output| {
                linear.apply(slice(&first)?, output);
                Ok(())
            }),
            Operation::Attention(attention) => edit(blank(first.shape()[1])?, |output| {
                let (operands, mut start) = ([slice(&first)?, slice(&inputs[0])?, slice(&inputs[1])?], 0);
                for text in texts_in(slice(&inputs[2])?) {
                    let rows = start..start + text.len() * first.shape()[1];
                    start = rows.end;
                    attention.apply(kernel, operands.map(|operand| &operand[rows.clone()]), &mut output[rows]);
                }
                Ok(())
            }),
            // The rest work in place: `into_tensor` copies only a value that another node still needs.
            Operation::LayerNorm(norm) => edit(first.into_tensor(), |values| {
                norm.apply(kernel, values);
                Ok(())
            }),
            Operation::Gelu => edit(first.into_tensor(), |values| {
                gelu(kernel, values);
                Ok(())
            }),
            Operation::Sum => edit(first.into_tensor(), |values| {
                values.iter_mut().zip(slice::<f32>(&inputs[0])?).for_each(|(value, other)| *value += other);
                Ok(())
            }),
        };
        Ok(tvec!(output?.into()))
    }
}

impl TypedOp for Fused {
    as_op!();

    fn output_facts(&self, inputs: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        let shape = &inputs[0].shape;
        ensure!(inputs.iter().take(3).all(|input| input.shape == *shape), "the inputs differ in shape");
        let width = match &*self.operation {
            Operation::Lookup(lookup) => lookup.table.width.to_dim(),
            Operation::Linear(linear) => linear.width().to_dim(),
            _ => shape[1].clone(),
        };
        Ok(tvec!(f32::fact([shape[0].clone(), width])))
    }
}

impl PartialEq for Fused {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.operation, &other.operation)
    }
}

impl Eq for Fused {}

impl fmt::Debug for Fused {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name())
    }
}

fn slice<T: Datum>(tensor: &Tensor) -> TractResult<&[T]> {
    tensor.try_as_plain_ram()?.as_slice()
}

fn edit(mut tensor: Tensor, change: impl FnOnce(&mut [f32]) -> TractResult<()>) -> TractResult<Tensor> {
    change(tensor.try_as_plain_ram_mut()?.as_slice_mut()?)?;
    Ok(tensor)
}
