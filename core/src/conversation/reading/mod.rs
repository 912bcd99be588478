//! Reading a turn as words, and finding cue phrases in it. Nothing here knows what a signal is.

mod lexicon;
pub(super) mod phrase;
mod quotation;
mod span;
mod turn;
mod word;

pub(super) use lexicon::Class;
pub(super) use phrase::{Cues, cues};
pub(super) use quotation::OWN_WORDS;
pub(super) use span::Span;
pub(super) use turn::Turn;
pub(super) use word::Word;
