//! The checks that the hash of the pinned file keeps out of a user's way, for whoever pins another.

use std::fs;

use prost::Message;
use tract_onnx::pb::{GraphProto, ModelProto, TensorProto, tensor_proto::DataType};

use super::{
    table::{Bytes, Table},
    *,
};
use crate::{files::GRAPH, testing};

fn real_model() -> Option<ModelProto> {
    let bytes = fs::read(GRAPH.locate(&testing::model_dir()?).path).unwrap();
    Some(ModelProto::decode(bytes.as_slice()).unwrap())
}

fn tensor<'a>(graph: &'a mut GraphProto, name: &str) -> &'a mut TensorProto {
    graph.initializer.iter_mut().find(|tensor| tensor.name == name).unwrap()
}

#[test]
fn a_graph_that_the_kernels_would_get_wrong_is_refused() {
    let Some(model) = real_model() else { return };
    let assert_refused = |complaint: &str, change: fn(&mut GraphProto)| {
        let mut model = model.clone();
        change(model.graph.as_mut().unwrap());
        let graph = read(&mut model.encode_to_vec().as_slice()).unwrap();
        let message = format!(
            "{:#}",
            Encoder::new(graph, tempfile::tempfile().unwrap(), Kernel::PORTABLE).err().expect(complaint)
        );
        assert!(message.contains(complaint), "{message}");
    };
    assert_refused("isn't zero", |graph| tensor(graph, "onnx::MatMul_787_zero_point").int32_data.fill(1));
    assert_refused("isn't one zero point", |graph| tensor(graph, "onnx::MatMul_787_zero_point").int32_data[7] = 1);
    assert_refused("beyond ±64", |graph| tensor(graph, "onnx::MatMul_787_quantized").raw_data[7] = 65);
    assert_refused("isn't of type Int8", |graph| {
        tensor(graph, "onnx::MatMul_787_quantized").data_type = DataType::Uint8 as i32;
    });
    assert_refused("no pattern computes", |graph| {
        graph.node.iter_mut().find(|node| node.op_type == "Erf").unwrap().op_type = "Tanh".into();
    });
}

/// The reader sees a file before its hash is known.
#[test]
fn the_reader_notices_a_cut_and_survives_any_damage() {
    let weights = TensorProto { name: "w".into(), dims: vec![2, 4], raw_data: vec![7; 8], ..Default::default() };
    let graph = GraphProto { initializer: vec![weights], node: vec![Default::default()], ..Default::default() };
    let sound = ModelProto { graph: Some(graph), ..Default::default() }.encode_to_vec();
    let table = read(&mut &sound[..]).unwrap().initializers.table("w", DataType::Undefined).unwrap();
    assert!(matches!(table, Table { bytes: Bytes::InMemory(bytes), width: 4 } if bytes[..] == [7; 8]));

    for length in 1..sound.len() {
        assert!(read(&mut &sound[..length]).is_err(), "cut to {length}");
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let refused = (0..2000).filter(|_| {
        let mut damaged = sound.clone();
        let at = rng.usize(..sound.len());
        damaged.splice(at..=at, (0..rng.usize(1..12)).map(|_| rng.u8(..)));
        read(&mut damaged.as_slice()).is_err()
    });
    assert!(refused.count() > 1000);
}
