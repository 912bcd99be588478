//! What habitude's benchmarks share.

use std::fs;

use habitude_onnx::{MiniLm, default_model_dir};

/// The texts to embed, with their length in tokens. `peers/embedding.py` reads the same file and checks the lengths.
pub fn texts() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../texts.tsv").lines().filter_map(|line| line.split_once('\t'))
}

/// The sentence model, not yet loaded. Panics if there is none.
pub fn model() -> MiniLm {
    let dir = default_model_dir().expect("set HABITUDE_MODEL_DIR");
    MiniLm::open(&dir).unwrap_or_else(|error| panic!("{error}")).expect("run `habitude model fetch` first")
}

/// A memory figure of this process on Linux, in MiB: `VmRSS` is what is resident now, and `VmHWM` its peak.
pub fn memory_mib(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").expect("memory is measured on Linux only");
    let kib = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1)?.parse::<f64>().ok());
    kib.expect("the kernel reports this field") / 1024.0
}
