//! What habitude's benchmarks share.

mod mining;
mod person;
mod words;

use std::fs;

use habitude_core::{Engine, Event, Settings, embed::Lexical};
use habitude_onnx::{MiniLm, default_model_dir};
use habitude_redb::DataDir;
pub use mining::Feed;
pub use person::{END, Person};
use tempfile::TempDir;

/// The texts to embed, with their length in tokens. `measure/embedding.py` reads the same file and checks the lengths.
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

/// An engine on the lexical embedder whose store holds `events`, and the folder that it lives in.
pub fn engine_with(events: impl Iterator<Item = Event>) -> (Engine<DataDir>, TempDir) {
    let folder = TempDir::new().expect("there is a temporary folder");
    let store = DataDir::open(folder.path()).expect("the folder is empty");
    let mut engine = Engine::new(store, Box::new(Lexical), Settings::default());
    engine.begin_import().and_then(|()| engine.import(events.collect())).expect("the disk has room");
    (engine, folder)
}
