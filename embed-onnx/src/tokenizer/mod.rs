//! BERT's uncased WordPiece tokenizer.
//!
//! It gives the same ids as Hugging Face's `tokenizers`, except that `[SEP]` and the like in a text stay text.

mod vocabulary;
mod words;

use vocabulary::Vocabulary;

/// The most tokens of one text, the two markers included. The model was trained on texts of this length.
pub(crate) const MAX_TOKENS: usize = 128;
/// The most characters read, so that a text of blanks or one endless word takes bounded time.
const MAX_TEXT_CHARS: usize = 16_384;
/// BERT takes a longer word as unknown.
const MAX_WORD_CHARS: usize = 100;
/// A word in more pieces than this is being spelled out rather than recognised.
const MAX_KNOWN_PIECES: usize = 2;

const UNKNOWN: u16 = 100;
const START: u16 = 101;
const END: u16 = 102;

/// Parts the ids of several texts that stand one after another.
pub(crate) fn texts_in(ids: &[u16]) -> impl Iterator<Item = &[u16]> {
    ids.chunk_by(|_, next| *next != START)
}

/// A text as the model reads it.
#[derive(Debug, PartialEq)]
pub(crate) struct Tokens {
    pub ids: Vec<u16>,
    /// Letters in known words ÷ all letters read; 0 without letters.
    pub fluency: f32,
}

pub(crate) struct Tokenizer {
    vocabulary: Vocabulary,
}

impl Tokenizer {
    /// `vocabulary` has one piece a line, in the order of their ids.
    pub fn new(vocabulary: String) -> Self {
        Self { vocabulary: Vocabulary::new(vocabulary) }
    }

    pub fn tokenize(&self, text: &str) -> Tokens {
        let mut ids = vec![START];
        let (mut letters, mut known_letters) = (0, 0);
        for word in words::split(text.chars().take(MAX_TEXT_CHARS)) {
            let pieces = self.pieces(&word);
            let count = word.chars().filter(|c| c.is_alphabetic()).count();
            letters += count;
            if pieces.as_ref().is_some_and(|ids| ids.len() <= MAX_KNOWN_PIECES) && !word.contains(words::is_cjk) {
                known_letters += count;
            }
            ids.extend(pieces.as_deref().unwrap_or(&[UNKNOWN]));
            if ids.len() >= MAX_TOKENS - 1 {
                break;
            }
        }
        ids.truncate(MAX_TOKENS - 1);
        ids.push(END);
        Tokens { ids, fluency: known_letters as f32 / letters.max(1) as f32 }
    }

    /// Covers `word` with the longest pieces from the left; `None` if some part of it has no piece.
    fn pieces(&self, word: &str) -> Option<Vec<u16>> {
        if word.chars().count() > MAX_WORD_CHARS {
            return None;
        }
        let (mut ids, mut rest) = (Vec::new(), word);
        while !rest.is_empty() {
            let (id, length) = self.vocabulary.longest_prefix(rest, !ids.is_empty())?;
            ids.push(id);
            rest = &rest[length..];
        }
        Some(ids)
    }
}

#[cfg(test)]
mod tests;
