//! The learned reader: a linear model that scores one sentence for each [`Quality`].
//!
//! `core/training` fits its weights, and credits the data that they come from.

mod weights;

use alloc::vec::Vec;
use core::ops::Index;

pub(crate) use self::weights::{BUCKETS, PAIR_FEATURES, Weights};
use crate::{
    Error,
    embed::{EmbedderInfo, Vector},
};

/// What a sentence can be, in the order of the weights. It may be several of these, or none.
#[derive(Clone, Copy)]
pub(crate) enum Quality {
    /// It tells a taste or a wish, however passing.
    Stated,
    /// It is plainly meant to last.
    Plain,
    /// It tells an allergy or a diet.
    Need,
    /// It says how work is to be done, rather than what.
    Rule,
    /// It introduces somebody else's text, or asks about it.
    HandsOver,
    /// It has the assistant run, fetch, send or pay something.
    Acts,
    /// It takes something back.
    Changes,
    /// It asks for something to eat.
    Meal,
    Praise,
    Complaint,
    /// It puts right what the assistant stated or did.
    Corrects,
    /// Read alone, it is an instruction that holds beyond one task.
    Stands,
}

const QUALITIES: usize = Quality::Stands as usize + 1;

/// The probability of each [`Quality`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Scores([f32; QUALITIES]);

impl Scores {
    /// Whether the sentence more likely has `quality` than not.
    pub fn is(&self, quality: Quality) -> bool {
        self[quality] >= 0.5
    }

    /// Takes on the qualities of a sentence that is read together with this one.
    pub fn join(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = own.max(other));
    }

    /// Takes it as certain that the sentence has `quality`.
    pub fn assume(&mut self, quality: Quality) {
        self.0[quality as usize] = 1.0;
    }
}

impl Index<Quality> for Scores {
    type Output = f32;

    fn index(&self, quality: Quality) -> &f32 {
        &self.0[quality as usize]
    }
}

/// A sentence and its setting, as values in hashed buckets below [`BUCKETS`].
pub(crate) type Features = Vec<(u16, f32)>;

/// What a [`Reader`] makes of a sentence.
#[derive(Clone)]
pub(crate) struct Reading {
    pub scores: Scores,
    /// Its embedding, if one was used.
    pub meaning: Option<Vector>,
}

/// Judges sentences.
pub(crate) trait Reader {
    fn read(&mut self, sentence: &str, features: &Features) -> Result<Reading, Error>;
}

/// Reads by hashed words alone. It needs no model, and never fails.
pub(crate) struct WordReader;

impl Reader for WordReader {
    fn read(&mut self, _sentence: &str, features: &Features) -> Result<Reading, Error> {
        Ok(Reading { scores: Weights::for_words().scores(features, &[]), meaning: None })
    }
}

/// Reads by words and by the vectors that `embed` gives. With any embedder but the one that the weights were
/// fitted to, or where `embed` has no vector, it reads as [`WordReader`] does.
pub(crate) struct MeaningReader<F> {
    pub embedder: EmbedderInfo,
    pub embed: F,
}

impl<F: FnMut(&str) -> Result<Option<Vector>, Error>> Reader for MeaningReader<F> {
    fn read(&mut self, sentence: &str, features: &Features) -> Result<Reading, Error> {
        let is_fitted = (self.embedder.name, self.embedder.revision) == weights::EMBEDDER;
        match if is_fitted { (self.embed)(sentence)? } else { None } {
            Some(vector) => {
                let scores = Weights::for_meaning().scores(features, vector.components());
                Ok(Reading { scores, meaning: Some(vector) })
            }
            None => WordReader.read(sentence, features),
        }
    }
}
