//! The time to embed a text, tokenizing included, and to load the model. `measure/embedding.py` adds onnxruntime's.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use habitude_benches::{model, texts};
use habitude_core::embed::Embedder;

fn embed(criterion: &mut Criterion) {
    let mut model = model();
    let mut group = criterion.benchmark_group("embed");
    for (tokens, text) in texts() {
        group.bench_function(tokens, |bencher| bencher.iter(|| model.embed(black_box(text)).unwrap()));
    }
    group.finish();
}

/// From the folder's name to the vector of an empty text, checking the hashes on the way.
fn load(criterion: &mut Criterion) {
    let load = |()| {
        let mut model = model();
        model.embed("").unwrap();
        model
    };
    criterion.bench_function("load", |bencher| bencher.iter_batched(|| (), load, BatchSize::PerIteration));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = embed, load
}
criterion_main!(benches);
