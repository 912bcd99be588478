//! Walking back from the graph's output, and replacing each known cluster of nodes by one fused operation.
//!
//! Texts stand one after another and are never padded, so the batch axis, the attention mask and the shape arithmetic
//! are never reached and fall away. Anything else that no pattern covers is an error.

use std::{f32::consts::SQRT_2, fs::File, sync::Mutex};

use tract_onnx::{pb::tensor_proto::DataType, tract_core::internal::*};

use super::{
    ops::{Fused, Lookup, Operation, RowChoice},
    source::{Initializers, Nodes, SourceGraph},
    table::{Bytes, Table},
};
use crate::kernels::{Attention, Kernel, LayerNorm, Linear};

/// A model from token ids to one row of state a token.
pub(super) fn rewrite(graph: SourceGraph, file: File, kernel: Kernel) -> TractResult<TypedModel> {
    let mut model = TypedModel::default();
    let ids = model.add_source("input_ids", u16::fact([model.sym("tokens")]))?;
    let mut rewriter = Rewriter {
        initializers: graph.initializers,
        file: Arc::new(Mutex::new(file)),
        wired: HashMap::new(),
        model,
        ids,
        kernel,
    };
    let output = rewriter.wire(&graph.nodes, &graph.output)?;
    rewriter.model.with_output_outlets(&[output])
}

/// A cluster of nodes, by the names of the values that enter it.
enum Cluster<'a> {
    Lookup { table: &'a str, scale: &'a str, zero_point: &'a str, rows: RowChoice },
    Linear { input: &'a str, weights: &'a str, scales: &'a str, zero_points: &'a str, bias: &'a str },
    LayerNorm { input: &'a str, gain: &'a str, bias: &'a str, epsilon: f32 },
    Gelu { input: &'a str },
    Attention { inputs: [&'a str; 3], divisor: f32 },
    Sum { inputs: [&'a str; 2] },
}

impl<'a> Cluster<'a> {
    /// The cluster that ends in `value`. A sum is tried last, since other clusters end in `Add` too.
    fn ending_in(nodes: &'a Nodes, value: &'a str) -> Option<Self> {
        [Self::lookup, Self::linear, Self::layer_norm, Self::gelu, Self::attention, Self::sum]
            .iter()
            .find_map(|pattern| pattern(nodes, value))
    }

    /// `DequantizeLinear(Gather(table, indices), scale, zero_point)`
    fn lookup(nodes: &'a Nodes, value: &'a str) -> Option<Self> {
        let operand = |index| nodes.follow(value, &[("DequantizeLinear", index)]);
        let rows = match nodes.follow(operand(0)?, &[("Gather", 1)])? {
            "input_ids" => RowChoice::TokenId,
            "token_type_ids" => RowChoice::First,
            sliced if nodes.follow(sliced, &[("Slice", 0)])? == "embeddings.position_ids" => RowChoice::Position,
            _ => return None,
        };
        let table = nodes.follow(operand(0)?, &[("Gather", 0)])?;
        Some(Self::Lookup { table, scale: operand(1)?, zero_point: operand(2)?, rows })
    }

    /// `bias + Cast(MatMulInteger(DynamicQuantizeLinear(input), weights, _, zero_points)) · (_ · scales)`
    fn linear(nodes: &'a Nodes, value: &'a str) -> Option<Self> {
        let product = nodes.follow(value, &[("Add", 1), ("Mul", 0), ("Cast", 0)])?;
        Some(Self::Linear {
            input: nodes.follow(product, &[("MatMulInteger", 0), ("DynamicQuantizeLinear", 0)])?,
            weights: nodes.follow(product, &[("MatMulInteger", 1)])?,
            zero_points: nodes.follow(product, &[("MatMulInteger", 3)])?,
            scales: nodes.follow(value, &[("Add", 1), ("Mul", 1), ("Mul", 1)])?,
            bias: nodes.follow(value, &[("Add", 0)])?,
        })
    }

    /// `(input − ReduceMean(input)) / Sqrt(variance + epsilon) · gain + bias`
    fn layer_norm(nodes: &'a Nodes, value: &'a str) -> Option<Self> {
        let normalized = nodes.follow(value, &[("Add", 0), ("Mul", 0)])?;
        Some(Self::LayerNorm {
            input: nodes.follow(normalized, &[("Div", 0), ("Sub", 1), ("ReduceMean", 0)])?,
            epsilon: nodes.scalar(normalized, &[("Div", 1), ("Sqrt", 0), ("Add", 1)])?,
            gain: nodes.follow(value, &[("Add", 0), ("Mul", 1)])?,
            bias: nodes.follow(value, &[("Add", 1)])?,
        })
    }

    /// `input · (Erf(input / √2) + 1) · 0.5`
    fn gelu(nodes: &'a Nodes, value: &'a str) -> Option<Self> {
        let scaled = nodes.follow(value, &[("Mul", 0), ("Mul", 1), ("Add", 0), ("Erf", 0)])?;
        let input = nodes.follow(scaled, &[("Div", 0)])?;
        let constants = (nodes.scalar(scaled, &[("Div", 1)])?, nodes.scalar(value, &[("Mul", 1)])?);
        (constants == (SQRT_2, 0.5)).then_some(Self::Gelu { input })
    }

    /// `Softmax(queries · keys / divisor + mask) · values`, between the reshapings into heads and back.
    fn attention(nodes: &'a Nodes, value: &'a str) -> Option<Self> {
        let mixed = nodes.follow(value, &[("Reshape", 0), ("Transpose", 0)])?;
        let scaled = nodes.follow(mixed, &[("MatMul", 0), ("Softmax", 0), ("Add", 0)])?;
        let scores = nodes.follow(scaled, &[("Div", 0)])?;
        let operand = |product, index| nodes.follow(product, &[("MatMul", index), ("Transpose", 0), ("Reshape", 0)]);
        Some(Self::Attention {
            inputs: [operand(scores, 0)?, operand(scores, 1)?, operand(mixed, 1)?],
            divisor: nodes.scalar(scaled, &[("Div", 1)])?,
        })
    }

    fn sum(nodes: &'a Nodes, value: &'a str) -> Option<Self> {
        Some(Self::Sum { inputs: [nodes.follow(value, &[("Add", 0)])?, nodes.follow(value, &[("Add", 1)])?] })
    }

    /// The computed values that it reads. A lookup reads the token ids instead.
    fn inputs(&self) -> &[&'a str] {
        match self {
            Self::Lookup { .. } => &[],
            Self::Linear { input, .. } | Self::LayerNorm { input, .. } | Self::Gelu { input } => {
                std::slice::from_ref(input)
            }
            Self::Attention { inputs, .. } => inputs,
            Self::Sum { inputs } => inputs,
        }
    }
}

struct Rewriter<'a> {
    initializers: Initializers,
    file: Arc<Mutex<File>>,
    wired: HashMap<&'a str, OutletId>,
    model: TypedModel,
    ids: OutletId,
    kernel: Kernel,
}

impl<'a> Rewriter<'a> {
    /// Adds what computes `value` to the model, once.
    fn wire(&mut self, nodes: &'a Nodes, value: &'a str) -> TractResult<OutletId> {
        if let Some(outlet) = self.wired.get(value) {
            return Ok(*outlet);
        }
        let cluster = Cluster::ending_in(nodes, value).with_context(|| format!("no pattern computes {value}"))?;
        let mut inputs: TVec<_> = match cluster.inputs() {
            [] => tvec!(self.ids),
            inputs => inputs.iter().map(|input| self.wire(nodes, input)).collect::<TractResult<_>>()?,
        };
        inputs.extend(matches!(cluster, Cluster::Attention { .. }).then_some(self.ids));
        let operation = self.operation(&cluster, inputs[0]).with_context(|| format!("rewriting {value}"))?;
        let outlet = self.model.wire_node(value, Fused::new(operation, self.kernel), &inputs)?[0];
        self.wired.insert(value, outlet);
        Ok(outlet)
    }

    fn operation(&mut self, cluster: &Cluster<'_>, first_input: OutletId) -> TractResult<Operation> {
        let stored = &mut self.initializers;
        Ok(match *cluster {
            Cluster::Lookup { table, scale, zero_point, rows } => {
                let table = stored.table(table, DataType::Uint8)?;
                let &[scale] = stored.floats(scale)?.as_slice() else { bail!("{scale} isn't one scale") };
                let zero_point = stored.zero_point(zero_point, DataType::Uint8)?;
                Operation::Lookup(Lookup { table, file: self.file.clone(), scale, zero_point, rows })
            }
            Cluster::Linear { weights, scales, zero_points, bias, .. } => {
                ensure!(stored.zero_point(zero_points, DataType::Int8)? == 0, "{zero_points} isn't zero");
                let Table { bytes: Bytes::InMemory(matrix), width } = stored.table(weights, DataType::Int8)? else {
                    bail!("{weights} is too large")
                };
                let linear = Linear::new(self.kernel, matrix, stored.floats(scales)?, stored.floats(bias)?);
                let linear = linear.map_err(TractError::msg)?;
                ensure!(linear.width() == width, "{weights} hasn't one scale a column");
                Operation::Linear(linear)
            }
            Cluster::LayerNorm { gain, bias, epsilon, .. } => Operation::LayerNorm(
                LayerNorm::new(stored.floats(gain)?, stored.floats(bias)?, epsilon).map_err(TractError::msg)?,
            ),
            Cluster::Attention { divisor, .. } => {
                let width = self.model.outlet_fact(first_input)?.shape[1].to_usize()?;
                Operation::Attention(Attention::new(width, divisor).map_err(TractError::msg)?)
            }
            Cluster::Gelu { .. } => Operation::Gelu,
            Cluster::Sum { .. } => Operation::Sum,
        })
    }
}
