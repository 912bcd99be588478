//! Prints, as JSON, the resident MiB of a process that loads the model, embeds and releases it, over and over,
//! and the vectors that it gave.

use habitude_benches::{memory_mib, model, texts};
use habitude_core::embed::Embedder;
use serde_json::json;

/// An allocator may give memory back the first time and keep it later.
const ROUNDS: usize = 5;

fn main() {
    let mut model = model();
    let before = memory_mib("VmRSS");
    let mut vectors = Vec::new();
    for _ in 0..ROUNDS {
        vectors = texts().map(|(_, text)| model.embed(text).unwrap().components().to_vec()).collect();
        model.release();
    }
    let (kernel, peak, released) = (model.kernel(), memory_mib("VmHWM"), memory_mib("VmRSS"));
    println!("{}", json!({"kernel": kernel, "before": before, "peak": peak, "released": released, "vectors": vectors}));
}
