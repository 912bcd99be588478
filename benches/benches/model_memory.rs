//! Prints, as JSON, the resident MiB of a process that loads the model, embeds and releases it, over and over.

use habitude_benches::{memory_mib, model, texts};
use habitude_core::embed::Embedder;

/// An allocator may give memory back the first time and keep it later.
const ROUNDS: usize = 5;

fn main() {
    let mut model = model();
    let before = memory_mib("VmRSS");
    for _ in 0..ROUNDS {
        for (_, text) in texts() {
            model.embed(text).unwrap();
        }
        model.release();
    }
    let (kernel, peak, released) = (model.kernel(), memory_mib("VmHWM"), memory_mib("VmRSS"));
    println!(r#"{{"kernel": "{kernel}", "before": {before:.1}, "peak": {peak:.1}, "released": {released:.1}}}"#);
}
