//! Reading an ONNX file in one pass, with each tensor's bytes going straight to their final place.
//!
//! Decoding the file as one message would hold it and a copy of every weight at once. So this walks the outer
//! protobuf fields, and has tract's message types decode the small parts. The hash is known only at the end, so no
//! length is trusted.

use std::io::{self, BufRead, Read};

use memmap2::MmapOptions;
use prost::{
    Message,
    encoding::{WireType, encode_varint},
};
use tract_onnx::{
    pb::{NodeProto, TensorProto, ValueInfoProto},
    tract_core::internal::*,
};

use super::{
    source::{Initializer, SourceGraph},
    table::{Bytes, FileRows},
};

// Field numbers in onnx.proto.
const MODEL_GRAPH: u64 = 7;
const GRAPH_NODE: u64 = 1;
const GRAPH_INITIALIZER: u64 = 5;
const GRAPH_OUTPUT: u64 = 12;
const TENSOR_RAW_DATA: u64 = 9;

/// Above the size of the whole model.
const MAX_FILE_BYTES: u64 = 24 << 20;
/// Only the table of words is larger.
const MAX_LOADED_BYTES: usize = 1 << 20;

pub(crate) fn read(file: &mut dyn BufRead) -> TractResult<SourceGraph> {
    let mut graph = SourceGraph::default();
    for_each_field(&mut file.take(MAX_FILE_BYTES), 0, |field, body| match field.number() {
        MODEL_GRAPH => read_graph(body, field.offset, &mut graph),
        _ => Ok(()),
    })?;
    Ok(graph)
}

fn read_graph(message: &mut Body<'_>, offset: u64, graph: &mut SourceGraph) -> TractResult<()> {
    for_each_field(message, offset, |field, body| {
        match field.number() {
            GRAPH_NODE => graph.nodes.add(decode::<NodeProto>(body)?),
            GRAPH_INITIALIZER => graph.initializers.add(read_initializer(body, field.offset)?),
            GRAPH_OUTPUT => graph.output = decode::<ValueInfoProto>(body)?.name,
            _ => {}
        }
        Ok(())
    })
}

fn read_initializer(message: &mut Body<'_>, offset: u64) -> TractResult<Initializer> {
    let (mut other_fields, mut raw) = (Vec::new(), None);
    for_each_field(message, offset, |field, body| {
        if field.number() == TENSOR_RAW_DATA {
            raw = Some(read_bytes(body, field.offset, &TensorProto::decode(other_fields.as_slice())?.dims)?);
        } else {
            encode_varint(field.key, &mut other_fields);
            encode_varint(field.value, &mut other_fields);
            body.read_to_end(&mut other_fields)?;
        }
        Ok(())
    })?;
    Ok(Initializer { proto: TensorProto::decode(other_fields.as_slice())?, raw })
}

fn read_bytes(body: &mut Body<'_>, offset: u64, shape: &[i64]) -> TractResult<Bytes> {
    let length = body.limit().try_into()?;
    if length > MAX_LOADED_BYTES {
        let width = *shape.last().context("a table has no shape")?;
        return Ok(Bytes::InFile(FileRows::scan(body, offset, length, width.try_into()?)?));
    }
    let mut mapping = MmapOptions::new().len(length).populate().map_anon()?;
    body.read_exact(&mut mapping)?;
    Ok(Bytes::InMemory(mapping))
}

/// The rest of a message or a field.
type Body<'a> = io::Take<&'a mut dyn BufRead>;

/// The two numbers with which a field starts, and where in the file its body does.
struct Field {
    key: u64,
    /// An integer field's value, or the length of any other's body.
    value: u64,
    offset: u64,
}

impl Field {
    fn number(&self) -> u64 {
        self.key >> 3
    }
}

/// Shows each field of `message`, which starts at `offset`, to `visit`, and skips what that leaves unread.
fn for_each_field(
    message: &mut Body<'_>,
    offset: u64,
    mut visit: impl FnMut(Field, &mut Body<'_>) -> TractResult<()>,
) -> TractResult<()> {
    let end = offset + message.limit();
    while !message.fill_buf()?.is_empty() {
        let field = Field { key: read_varint(message)?, value: read_varint(message)?, offset: end - message.limit() };
        let length = match WireType::try_from(field.key & 7)? {
            WireType::Varint => 0,
            WireType::LengthDelimited => field.value,
            other => bail!("unexpected field of type {other:?}"),
        };
        ensure!(length <= message.limit(), "a field is longer than its message");
        let mut body = Read::take(message as &mut dyn BufRead, length);
        visit(field, &mut body)?;
        while let unread @ 1.. = body.fill_buf()?.len() {
            body.consume(unread);
        }
        ensure!(body.limit() == 0, "the file ends within a field");
    }
    Ok(())
}

fn read_varint(message: &mut Body<'_>) -> TractResult<u64> {
    let mut value = 0;
    for (shift, byte) in (0..u64::BITS).step_by(7).zip(message.bytes()) {
        let byte = byte?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    bail!("a number has no end")
}

fn decode<M: Message + Default>(body: &mut Body<'_>) -> TractResult<M> {
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes)?;
    Ok(M::decode(bytes.as_slice())?)
}
