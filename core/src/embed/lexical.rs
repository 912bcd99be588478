//! An embedder that needs no model: hashed words and letter triples, in any language.

use super::{
    EmbedderInfo, Vector,
    term::{Role, Term, is_unspaced, spellings},
};
use crate::text::hash;

const DIMENSIONS: usize = 128;
/// The rest of a long text would only blur its start.
const MAX_WORDS: usize = 128;

// Tuned for grouping F1 on CLINC150, HWU64, BANKING77 and the German and Chinese of xSID.
const FILLER_WEIGHT: f32 = 0.3;
const STEM_WEIGHT: f32 = 0.5;
const LISTED_WEIGHT: f32 = 0.7;
const LISTED_LETTERS_WEIGHT: f32 = 0.6;
const LETTER_PAIR_WEIGHT: f32 = 0.7;
const STEM_LETTERS: usize = 5;
/// In every language short words are the common ones, so a word weighs fully from this length.
const FULL_WORD_LETTERS: usize = 7;
/// A request usually names its job first and its details last: the word at this place weighs half.
const HALF_WEIGHT_PLACE: f32 = 20.0;

/// Describes [`lexical_vector`].
pub const LEXICAL: EmbedderInfo = EmbedderInfo {
    name: "lexical",
    revision: 2,
    dimensions: DIMENSIONS,
    similarity_threshold: 0.51,
    costly: false,
    multilingual: true,
    spelling_only: true,
};

/// The vector of `text`'s spelling. Texts are close when they share words, parts of words or
/// common English synonyms. It doesn't allocate.
pub fn lexical_vector(text: &str) -> Vector {
    let mut features = Features([0.0; DIMENSIONS]);
    let mut previous_letter = None;
    for (place, word) in spellings(text).take(MAX_WORDS).enumerate() {
        let weight = HALF_WEIGHT_PLACE / (HALF_WEIGHT_PLACE + place as f32);
        let letter = word.chars().next().filter(|&letter| is_unspaced(letter));
        match letter {
            Some(letter) => {
                features.add([letter], weight);
                if let Some(previous) = previous_letter {
                    features.add([previous, letter], weight * LETTER_PAIR_WEIGHT);
                }
            }
            None => features.add_word(&word, weight),
        }
        previous_letter = letter;
    }
    Vector::new(&features.0, 1.0)
}

/// Weights summed by signed feature hashing.
struct Features([f32; DIMENSIONS]);

impl Features {
    fn add(&mut self, feature: impl IntoIterator<Item = char>, weight: f32) {
        self.add_hashed(hash(feature.into_iter().flat_map(|letter| (letter as u16).to_le_bytes())), weight);
    }

    fn add_hashed(&mut self, hash: u64, weight: f32) {
        self.0[(hash % DIMENSIONS as u64) as usize] += if hash >> 63 == 0 { weight } else { -weight };
    }

    fn add_word(&mut self, word: &str, weight: f32) {
        let (term, letters) = (Term::of(word), word.chars().count());
        let letters_weight = if term.role() == Role::Content && term.is_listed() && letters > 2 {
            self.add_hashed(hash(term.bits().to_le_bytes()), weight * LISTED_WEIGHT);
            weight * LISTED_LETTERS_WEIGHT
        } else {
            let share = letters.min(FULL_WORD_LETTERS) as f32 / FULL_WORD_LETTERS as f32;
            let weight = weight * if term.role() == Role::Content { libm::powf(share, 0.7) } else { FILLER_WEIGHT };
            self.add(word.chars().take(STEM_LETTERS).chain(['*']), weight * STEM_WEIGHT);
            weight
        };
        let mut triple = [' '; 3];
        for (place, letter) in word.chars().chain([' ']).enumerate() {
            triple = [triple[1], triple[2], letter];
            if place > 0 {
                self.add(triple, letters_weight / libm::sqrtf(letters as f32));
            }
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewordings_are_close_and_other_requests_far() {
        for (text, rewording, other) in [
            ("delete the cache folder", "Remove cache directories!", "what is the time in Lima"),
            ("Wettervorhersage für morgen", "die Wettervorhersagen morgen", "spiel etwas Musik"),
            ("明天天气怎么样", "明天 的 天气", "播放一首歌"),
        ] {
            let cosine = |other| lexical_vector(text).cosine(&lexical_vector(other));
            assert!(cosine(rewording) > LEXICAL.similarity_threshold, "{rewording}");
            assert!(cosine(other) < 0.3, "{other}");
        }
    }

    #[test]
    fn text_without_words_is_close_to_nothing() {
        assert_eq!(lexical_vector("?!").cosine(&lexical_vector("")), 0.0);
    }
}
