//! Turning text into vectors whose cosine says how alike two requests are.

pub(crate) mod dot;
mod lexical;
mod lexicon;
pub(crate) mod term;
mod vector;

pub use lexical::{LEXICAL, Lexical, lexical_vector};
pub use vector::{MAX_DIMENSIONS, Vector};

/// What the miners and the store must know about an embedder.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EmbedderInfo {
    /// A short name, such as `minilm`.
    pub name: &'static str,
    /// Changes whenever the same text would get another vector.
    pub revision: u32,
    /// The length of its vectors, [`MAX_DIMENSIONS`] at most.
    pub dimensions: usize,
    /// The cosine from which two requests are usually the same job.
    pub similarity_threshold: f32,
    /// Whether embedding is slow enough that vectors are worth storing.
    pub costly: bool,
    /// Whether it understands languages besides English. If not, they are compared by spelling.
    pub multilingual: bool,
    /// Whether its vectors are those of [`lexical_vector`], which know spelling and no meaning.
    pub spelling_only: bool,
}

impl EmbedderInfo {
    /// Describes an embedder of English whose vectors are worth storing.
    pub const fn new(name: &'static str, revision: u32, dimensions: usize, similarity_threshold: f32) -> Self {
        Self {
            name,
            revision,
            dimensions,
            similarity_threshold,
            costly: true,
            multilingual: false,
            spelling_only: false,
        }
    }
}

/// Turns free text into a [`Vector`]. It is `Send`, so that an engine can move to another thread.
#[cfg(feature = "alloc")]
pub trait Embedder: Send {
    /// What this embedder is. Must not load a model.
    fn info(&self) -> EmbedderInfo;

    /// The vector of `text`. The first call may load a model.
    fn embed(&mut self, text: &str) -> Result<Vector, EmbedError>;

    /// The vectors of `texts`, which will be wanted soon, if making them together is quicker. It may give those of
    /// only the first texts, or none; [`Embedder::embed`] is asked for the rest, and reports any failure.
    fn embed_ahead(&mut self, _texts: &[&str]) -> alloc::vec::Vec<Vector> {
        alloc::vec::Vec::new()
    }

    /// Frees the memory of a loaded model; the next [`Embedder::embed`] loads it again.
    fn release(&mut self) {}
}

/// An embedder failed; the text names the cause and the next step.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EmbedError(alloc::string::String);

#[cfg(feature = "alloc")]
impl EmbedError {
    /// An error that displays as `message`.
    pub fn new(message: impl Into<alloc::string::String>) -> Self {
        Self(message.into())
    }
}
