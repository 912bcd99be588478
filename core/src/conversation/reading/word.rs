//! One word of a turn.

use super::lexicon::{self, Class};

/// A word, with its classes and its place in its clause.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// Its byte range in the turn's text.
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) hash: u32,
    pub(super) classes: u32,
    /// The punctuation between it and the next word.
    pub(super) pause: Pause,
    /// Only fillers come before it in its clause.
    pub(super) opens: bool,
    /// Only trailing fillers come after it in its clause.
    pub(super) closes: bool,
    /// The rest of its sentence was left out, as not the person's own.
    pub is_cut_off: bool,
}

/// How strongly two words are set apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pause {
    None,
    Clause,
    Sentence,
    Question,
}

impl Word {
    /// The word at `start..end` of `text`.
    pub(super) fn new(text: &str, start: usize, end: usize, starts_sentence: bool) -> Self {
        let spelling = &text.as_bytes()[start..end];
        let hash = lexicon::spelling_hash(spelling);
        let mut classes = lexicon::classes_of(hash);
        let is_function = classes & Class::Function.bit() != 0;
        let mut mark = |class: Class, holds: bool| classes |= if holds { class.bit() } else { 0 };
        mark(Class::Value, spelling.iter().any(u8::is_ascii_digit));
        mark(Class::Gerund, spelling.len() > 4 && spelling.ends_with(b"ing") && !spelling.ends_with(b"thing"));
        mark(Class::Plural, !is_function && spelling.len() > 3 && matches!(spelling, [.., b, b's'] if *b != b's'));
        let capitalised = !starts_sentence && !is_function && spelling.first().is_some_and(u8::is_ascii_uppercase);
        mark(Class::Name, capitalised || spelling.iter().any(|byte| b"_./".contains(byte)));
        Self { start, end, hash, classes, pause: Pause::None, opens: false, closes: false, is_cut_off: false }
    }

    /// Quoted text, which counts as one name and matches no cue.
    pub(super) fn quoted(text: &str, start: usize, end: usize) -> Self {
        let inner = text[start..end].trim_matches(|c: char| !c.is_alphanumeric());
        let hash = !lexicon::spelling_hash(inner.as_bytes());
        Self {
            start,
            end,
            hash,
            classes: Class::Name.bit(),
            pause: Pause::None,
            opens: false,
            closes: false,
            is_cut_off: false,
        }
    }

    pub fn is(&self, class: Class) -> bool {
        self.classes & class.bit() != 0
    }

    /// Whether it says something of its own.
    pub fn is_content(&self) -> bool {
        let empty = Class::Function.bit() | Class::Filler.bit() | Class::Tail.bit() | Class::Negation.bit();
        self.classes & empty == 0
    }

    /// The same for every way of writing this word.
    pub fn id(&self) -> u32 {
        self.hash
    }
}

/// A word's one bit in a 128-bit filter of words.
pub(super) const fn filter_bit(hash: u32) -> u128 {
    1 << (hash >> 25)
}
