//! What the reader sees, for the script that fits it. This is no part of the public interface.

use alloc::{string::String, vec::Vec};

use super::{features, gist::Gist, prior::Prior, reading::Turn, sentence, wish::Wish};

/// The text and the features of each sentence of a turn.
pub fn sentences(text: &str, previous_assistant: &str) -> Vec<(String, Vec<(u16, f32)>)> {
    let (turn, prior) = (Turn::own_words(text), Prior::new(Some(previous_assistant)));
    let parts = sentence::split(turn.span());
    parts.iter().map(|&words| (words.as_written().into(), features::of(words, parts.len(), &prior))).collect()
}

/// The features of a pair of sentences, and the cosine of their lexical vectors.
pub fn pair(earlier: &str, later: &str) -> (Vec<f32>, f32) {
    let [earlier, later] = [earlier, later].map(|text| Gist::new(Wish::new(Turn::verbatim(text).span()).body, None));
    (earlier.beside(&later).into(), earlier.cosine(&later))
}
