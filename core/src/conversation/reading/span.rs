//! A run of words within a turn.

use core::ops::Range;

use super::{
    lexicon::{self, Class},
    word::{Pause, Word, filter_bit},
};
use crate::suffix;

const SHORTEST_STEM: usize = 3;

/// A run of words, with a summary that lets most cues be ruled out at a glance.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    source: &'a str,
    pub words: &'a [Word],
    pub(super) filter: u128,
    pub(super) classes: u32,
}

impl<'a> Span<'a> {
    pub(super) fn new(source: &'a str, words: &'a [Word]) -> Self {
        let filter = words.iter().fold(0, |filter, word| filter | filter_bit(word.hash));
        let classes = words.iter().fold(0, |classes, word| classes | word.classes);
        Self { source, words, filter, classes }
    }

    pub fn len(self) -> usize {
        self.words.len()
    }

    pub fn is_empty(self) -> bool {
        self.words.is_empty()
    }

    pub fn has(self, class: Class) -> bool {
        self.classes & class.bit() != 0
    }

    pub fn starts_with(self, class: Class) -> bool {
        self.words.first().is_some_and(|word| word.is(class))
    }

    pub fn contains(self, word: &Word) -> bool {
        self.words.iter().any(|own| own.hash == word.hash)
    }

    /// The words that say something of their own.
    pub fn content(self) -> impl Iterator<Item = &'a Word> {
        self.words.iter().filter(|word| word.is_content())
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        Self::new(self.source, &self.words[range])
    }

    pub fn before(self, index: usize) -> Self {
        self.slice(0..index)
    }

    pub fn after(self, index: usize) -> Self {
        self.slice(index..self.len())
    }

    /// Without the fillers at either end.
    pub fn trimmed(self) -> Self {
        let start = self.words.iter().take_while(|word| word.is(Class::Filler)).count();
        let tail = self.words[start..].iter().rev().take_while(|word| word.is(Class::Tail)).count();
        self.slice(start..self.len() - tail)
    }

    pub fn sentences(self) -> impl DoubleEndedIterator<Item = Self> {
        self.split(Pause::Sentence)
    }

    pub fn clauses(self) -> impl DoubleEndedIterator<Item = Self> {
        self.split(Pause::Clause)
    }

    pub fn starts_clause(self, index: usize) -> bool {
        index == 0 || self.words[index - 1].pause != Pause::None
    }

    /// Up to the first punctuation.
    pub fn first_clause(self) -> Self {
        self.clauses().next().unwrap_or(self)
    }

    fn split(self, pause: Pause) -> impl DoubleEndedIterator<Item = Self> {
        self.words.split_inclusive(move |word| word.pause >= pause).map(move |words| Self::new(self.source, words))
    }

    pub fn has_question_mark(self) -> bool {
        self.words.iter().any(|word| word.pause == Pause::Question)
    }

    /// The words as they were written, with what lies between them.
    pub fn text(self) -> &'a str {
        match (self.words.first(), self.words.last()) {
            (Some(first), Some(last)) => &self.source[first.start..last.end],
            _ => "",
        }
    }

    /// Where it lies in the turn's text.
    pub fn range(self) -> Range<usize> {
        self.words.first().map_or(0, |first| first.start)..self.words.last().map_or(0, |last| last.end)
    }

    /// [`Self::text`] with the marks that end it, so that a turn of one sentence is that turn.
    pub fn as_written(self) -> &'a str {
        let (range, rest) = (self.range(), &self.source[self.range().end..]);
        &self.source[range.start..self.source.len() - rest.trim_start_matches(['.', '!', '?', ')']).len()]
    }

    /// Its words from the start of `first` to the end of `last`.
    pub fn between(self, first: Self, last: Self) -> Self {
        let place = |byte: usize| self.words.partition_point(|word| word.start < byte);
        self.slice(place(first.range().start)..place(last.range().end))
    }

    /// Each word as it was written, after the spaces and punctuation that lead up to it.
    pub fn pieces(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut from = self.words.first().map_or(0, |word| word.start);
        self.words.iter().map(move |word| {
            let gap = &self.source[from..word.start];
            from = word.end;
            (gap, &self.source[word.start..word.end])
        })
    }

    /// A hash of `word` that its plural, its past tense and its -ing form share.
    pub fn stem(self, word: &Word) -> u32 {
        let spelling = self.source[word.start..word.end].trim_matches(|c: char| !c.is_alphanumeric());
        let owner = suffix::stem(spelling, &[&["'s", "’s"]], 0);
        let stem = suffix::stem(owner, &[&["s"], &["ing"], &["ed"], &["e"], &["y"], &["i"]], SHORTEST_STEM);
        lexicon::spelling_hash(
            suffix::undoubled(stem).filter(|stem| stem.len() >= SHORTEST_STEM).unwrap_or(stem).as_bytes(),
        )
    }
}
