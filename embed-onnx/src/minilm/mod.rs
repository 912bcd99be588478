//! The embedder: tokenize, run the graph, average the tokens.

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
            (Ok(()), Ok(())) => Ok(Some(Self { graph, vocabulary, kernel: Kernel::fastest(), loaded: None })),
        }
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

    fn failed(&self, cause: impl fmt::Display) -> ModelError {
        ModelError::Run { path: self.graph.path.clone(), cause: format!("{cause:#}") }
    }
}

impl Embedder for MiniLm {
    fn info(&self) -> EmbedderInfo {
        INFO
    }

    fn embed(&mut self, text: &str) -> Result<Vector, EmbedError> {
        let Loaded { tokenizer, encoder } = match &self.loaded {
            Some(loaded) => loaded,
            None => self.loaded.insert(self.load()?),
        };
        let tokens = tokenizer.tokenize(text);
        match encoder.mean_state(&tokens.ids) {
            Ok(mean) => Ok(Vector::new(&mean, tokens.fluency)),
            Err(error) => {
                // The file may have changed; the next call checks it afresh.
                self.release();
                Err(self.failed(error.root_cause()).into())
            }
        }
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
