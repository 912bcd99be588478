//! Answers each JSON line with what the reader would see, so that `core/training` fits it to exactly that.
//!
//! `{"text", "previous"}` gives a turn's sentences with their features, `{"earlier", "later"}` a pair's features,
//! and `{"embed"}` the model's vector.

use std::{
    error::Error,
    io::{self, Write},
};

use habitude_core::{conversation::training, embed::Embedder};
use habitude_onnx::{MiniLm, default_model_dir};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = default_model_dir().ok_or("set HABITUDE_MODEL_DIR")?;
    let mut model = MiniLm::open(&folder)?.ok_or("there is no model; run `habitude model fetch`")?;
    let mut output = io::BufWriter::new(io::stdout().lock());
    for line in io::stdin().lines() {
        let asked: Value = serde_json::from_str(&line?)?;
        let field = |name: &str| asked[name].as_str();
        let answer = match (field("embed"), field("earlier").zip(field("later")), field("text")) {
            (Some(text), ..) => json!(model.embed(text)?.components()),
            (_, Some((earlier, later)), _) => json!(training::pair(earlier, later)),
            (.., Some(text)) => json!(training::sentences(text, field("previous").unwrap_or_default())),
            _ => return Err(format!("cannot answer {asked}").into()),
        };
        writeln!(output, "{answer}")?;
    }
    Ok(output.flush()?)
}
