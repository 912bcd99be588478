//! The graph as the file has it, indexed for matching patterns and taking weights out.

use tract_onnx::{
    pb::{NodeProto, TensorProto, tensor_proto::DataType},
    tract_core::internal::*,
};

use super::table::{Bytes, Table};

#[derive(Default)]
pub(crate) struct SourceGraph {
    pub(super) nodes: Nodes,
    pub(super) initializers: Initializers,
    /// The name of the value that the graph computes.
    pub(super) output: String,
}

/// A step back through the graph: the operator that must have produced a value, and which of its inputs to go to.
pub(super) type Step = (&'static str, usize);

/// The nodes, by the name of their first output.
#[derive(Default)]
pub(super) struct Nodes(HashMap<String, Node>);

struct Node {
    operator: String,
    inputs: Vec<String>,
    /// The value of a `Constant` that is one float.
    scalar: Option<f32>,
}

impl Nodes {
    pub fn add(&mut self, node: NodeProto) {
        let constant = node.attribute.first().and_then(|attribute| attribute.t.as_ref());
        let scalar = constant
            .filter(|tensor| tensor.data_type == DataType::Float as i32)
            .and_then(|tensor| Some(f32::from_le_bytes(tensor.raw_data.as_slice().try_into().ok()?)));
        if let Some(output) = node.output.into_iter().next() {
            self.0.insert(output, Node { operator: node.op_type, inputs: node.input, scalar });
        }
    }

    /// The value at the end of `path` from `value`; `None` if the graph has another shape there.
    pub fn follow<'a>(&'a self, value: &'a str, path: &[Step]) -> Option<&'a str> {
        path.iter().try_fold(value, |value, &(operator, input)| {
            let node = self.0.get(value).filter(|node| node.operator == operator)?;
            Some(node.inputs.get(input)?.as_str())
        })
    }

    /// The float constant at the end of `path` from `value`.
    pub fn scalar(&self, value: &str, path: &[Step]) -> Option<f32> {
        self.0.get(self.follow(value, path)?)?.scalar
    }
}

/// A stored tensor. Its numbers are in `raw` or, failing that, in `proto`.
pub(super) struct Initializer {
    pub proto: TensorProto,
    pub raw: Option<Bytes>,
}

/// The stored tensors, by name. Each can be taken once, and only as the type that it has.
#[derive(Default)]
pub(super) struct Initializers(HashMap<String, Initializer>);

impl Initializers {
    pub fn add(&mut self, initializer: Initializer) {
        self.0.insert(initializer.proto.name.clone(), initializer);
    }

    pub fn floats(&mut self, name: &str) -> TractResult<Vec<f32>> {
        let Initializer { proto, raw } = self.take(name, DataType::Float)?;
        match raw {
            None => Ok(proto.float_data),
            Some(Bytes::InMemory(raw)) => Ok(raw.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()),
            Some(Bytes::InFile(_)) => bail!("{name} is too large"),
        }
    }

    /// The zero point that all of a tensor's channels share.
    pub fn zero_point(&mut self, name: &str, data_type: DataType) -> TractResult<i32> {
        match self.take(name, data_type)?.proto.int32_data.as_slice() {
            [first, rest @ ..] if rest.iter().all(|other| other == first) => Ok(*first),
            _ => bail!("{name} isn't one zero point"),
        }
    }

    pub fn table(&mut self, name: &str, data_type: DataType) -> TractResult<Table> {
        let Initializer { proto, raw } = self.take(name, data_type)?;
        match (raw, proto.dims.as_slice()) {
            (Some(bytes), &[_, width @ (1..)]) => Ok(Table { bytes, width: width.try_into()? }),
            _ => bail!("{name} isn't a matrix of bytes"),
        }
    }

    fn take(&mut self, name: &str, data_type: DataType) -> TractResult<Initializer> {
        let initializer = self.0.remove(name).with_context(|| format!("{name} isn't a stored tensor"))?;
        ensure!(initializer.proto.data_type == data_type as i32, "{name} isn't of type {data_type:?}");
        Ok(initializer)
    }
}
