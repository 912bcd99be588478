//! Prints how alike the first text is to each of the others.
//!
//!     cargo run --release --workspace --example similarity -- "summarize Slack" "catch me up on slack"

use std::error::Error;

use habitude_core::embed::Embedder;
use habitude_onnx::{MiniLm, default_model_dir};

fn main() -> Result<(), Box<dyn Error>> {
    let dir = default_model_dir().ok_or("set HABITUDE_MODEL_DIR")?;
    let mut model = MiniLm::open(&dir)?.ok_or("no model; run `habitude model fetch`")?;
    let mut texts = std::env::args().skip(1);
    let first = model.embed(&texts.next().ok_or("give two or more texts")?)?;
    for text in texts {
        println!("{:.2}  {text}", first.cosine(&model.embed(&text)?));
    }
    Ok(())
}
