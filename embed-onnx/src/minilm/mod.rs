//! The embedder: tokenize, run the graph, average the tokens.

mod batches;

use std::{fmt, io, path::Path};

use habitude_core::embed::{EmbedError, Embedder, EmbedderInfo, Vector};

use crate::{
    ModelError,
    files::{GRAPH, ModelFile, VOCABULARY},
    graph::Encoder,
    kernels::Kernel,
    tokenizer::Tokenizer,
};

const DIMENSIONS: usize = 384;
const INFO: EmbedderInfo = EmbedderInfo::new("minilm", 1, DIMENSIONS, 0.5);

/// The all-MiniLM-L6-v2 sentence model in a folder. It is loaded by the first [`Embedder::embed`].
pub struct MiniLm {
    graph: ModelFile,
    vocabulary: ModelFile,
    kernel: Kernel,
    most_threads: usize,
    loaded: Option<Loaded>,
}

struct Loaded {
    tokenizer: Tokenizer,
    encoder: Encoder,
}

impl MiniLm {
    /// Finds `vocab.txt` and `model_quantized.onnx` (which may lie in `onnx/`) in `dir`, and reads neither.
    ///
    /// `None` means that neither is there. It is an error if only one is, or if one has the wrong size.
    pub fn open(dir: &Path) -> Result<Option<Self>, ModelError> {
        let (graph, vocabulary) = (GRAPH.locate(dir), VOCABULARY.locate(dir));
        match (graph.check_size(), vocabulary.check_size()) {
            (Err(ModelError::Missing { .. }), Err(ModelError::Missing { .. })) => Ok(None),
            (Err(error), _) | (_, Err(error)) => Err(error),
            (Ok(()), Ok(())) => {
                Ok(Some(Self { graph, vocabulary, kernel: Kernel::fastest(), most_threads: usize::MAX, loaded: None }))
            }
        }
    }

    /// Has [`Embedder::embed_ahead`] use no more than `threads` cores, instead of all.
    #[must_use]
    pub fn with_most_threads(self, threads: usize) -> Self {
        Self { most_threads: threads, ..self }
    }

    /// Checks the hashes of both files without loading the model.
    pub fn verify(&self) -> Result<(), ModelError> {
        self.graph.verify()?;
        self.vocabulary.verify()
    }

    /// The name of the instruction set that the model runs on here, such as `avx2` or `neon`.
    pub fn kernel(&self) -> &'static str {
        self.kernel.name()
    }

    fn load(&self) -> Result<Loaded, ModelError> {
        let vocabulary = self.vocabulary.read(|file| io::read_to_string(file))?;
        let tokenizer = Tokenizer::new(vocabulary.map_err(|error| ModelError::io(&self.vocabulary.path, error))?);
        let file = self.graph.open()?;
        let encoder = self
            .graph
            .read(crate::graph::read)?
            .and_then(|graph| Encoder::new(graph, file, self.kernel))
            .map_err(|error| self.failed(error))?;
        Ok(Loaded { tokenizer, encoder })
    }

    fn embed_together(&mut self, texts: &[&str]) -> Result<Vec<Vector>, ModelError> {
        let Loaded { tokenizer, encoder } = match &self.loaded {
            Some(loaded) => loaded,
            None => self.loaded.insert(self.load()?),
        };
        let texts: Vec<_> = texts.iter().map(|text| tokenizer.tokenize(text)).collect();
        batches::vectors(encoder, &texts, self.most_threads).map_err(|error| {
            // The file may have changed; the next call checks it afresh.
            self.release();
            self.failed(error.root_cause())
        })
    }

    fn failed(&self, cause: impl fmt::Display) -> ModelError {
        ModelError::Run { path: self.graph.path.clone(), cause: format!("{cause:#}") }
    }
}

impl Embedder for MiniLm {
    fn info(&self) -> EmbedderInfo {
        INFO
    }

    fn embed(&mut self, text: &str) -> Result<Vector, EmbedError> {
        self.embed_together(&[text])?.pop().ok_or_else(|| self.failed("it gave no vector").into())
    }

    fn embed_ahead(&mut self, texts: &[&str]) -> Vec<Vector> {
        self.embed_together(texts).unwrap_or_default()
    }

    fn release(&mut self) {
        self.loaded = None;
    }
}

impl fmt::Debug for MiniLm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("MiniLm")
            .field("path", &self.graph.path)
            .field("kernel", &self.kernel())
            .field("loaded", &self.loaded.is_some())
            .finish()
    }
}

#[cfg(test)]
mod tests;
