//! What the tests that need the real model share.

use std::{
    env, fs,
    io::{self, Write},
    path::PathBuf,
    thread,
};

use serde_json::Value;

use crate::{MiniLm, default_model_dir};

/// The model's folder. Without a model, says that the test is skipped, or fails if `HABITUDE_REQUIRE_MODEL=1`.
pub(crate) fn model_dir() -> Option<PathBuf> {
    let dir = default_model_dir().filter(|dir| MiniLm::open(dir).unwrap().is_some());
    if dir.is_none() {
        let reason = "there is no model; run `habitude model fetch`";
        assert!(env::var_os("HABITUDE_REQUIRE_MODEL").is_none_or(|value| value != "1"), "{reason}");
        // Not `eprintln`, which the test runner hides when a test passes.
        writeln!(io::stderr(), "skipped {}: {reason}", thread::current().name().unwrap_or("a test")).unwrap();
    }
    dir
}

/// What the Python libraries make of a text; see `fixtures/generate.py`.
pub(crate) struct Reference {
    pub text: String,
    pub ids: Vec<u16>,
    pub vector: Option<Vec<f32>>,
}

pub(crate) fn references() -> Vec<Reference> {
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/reference.jsonl");
    let lines = fs::read_to_string(env::var_os("HABITUDE_REFERENCE").unwrap_or(committed.into())).unwrap();
    let parse = |line| {
        let row: Value = serde_json::from_str(line).unwrap();
        Reference {
            text: row["text"].as_str().unwrap().into(),
            ids: serde_json::from_value(row["ids"].clone()).unwrap(),
            vector: row["vector"].as_str().map(signed_bytes),
        }
    };
    lines.lines().map(parse).collect()
}

fn signed_bytes(hex: &str) -> Vec<f32> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap().cast_signed().into()).collect()
}
