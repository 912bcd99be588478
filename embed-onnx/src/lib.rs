//! Sentence embeddings for habitude from the quantized all-MiniLM-L6-v2 model.
//!
//! [`MiniLm`] is an [`Embedder`](habitude_core::embed::Embedder). It runs on one thread, and a text gets the same
//! vector on every CPU. With the feature `fetch`, `fetch` downloads the model; nothing else uses the network.
//!
//! ```no_run
//! use habitude_core::embed::Embedder;
//! use habitude_onnx::MiniLm;
//!
//! let mut model = MiniLm::open("all-MiniLM-L6-v2".as_ref())?.ok_or("no model in that folder")?;
//! let similarity = model.embed("summarize Slack")?.cosine(&model.embed("catch me up on slack")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
#[cfg(feature = "fetch")]
mod fetch;
mod files;
mod graph;
mod kernels;
mod minilm;
#[cfg(test)]
mod testing;
mod tokenizer;

pub use error::ModelError;
#[cfg(feature = "fetch")]
pub use fetch::{FetchProgress, fetch};
pub use files::default_model_dir;
pub use minilm::MiniLm;
