//! An embedder that needs no model: hashed words and letter triples.

use super::{EmbedderInfo, Vector};
use crate::text::{hash_caseless, words};

const DIMENSIONS: usize = 128;

/// Describes [`lexical_vector`].
pub const LEXICAL: EmbedderInfo =
    EmbedderInfo { name: "lexical", revision: 1, dimensions: DIMENSIONS, similarity_threshold: 0.5, costly: false };

/// The vector of `text`'s spelling. It doesn't allocate.
pub fn lexical_vector(text: &str) -> Vector {
    let mut sums = [0.0; DIMENSIONS];
    for hash in words(text).map(hash_caseless) {
        sums[hash as usize % DIMENSIONS] += if hash >> 63 == 0 { 1.0 } else { -1.0 };
    }
    Vector::new(&sums, 1.0)
}

/// The embedder behind [`lexical_vector`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Lexical;

#[cfg(feature = "alloc")]
impl super::Embedder for Lexical {
    fn info(&self) -> EmbedderInfo {
        LEXICAL
    }

    fn embed(&mut self, text: &str) -> Result<Vector, super::EmbedError> {
        Ok(lexical_vector(text))
    }
}
