//! Cue phrases: a small pattern language over words, compiled at build time.
//!
//! A phrase is a row of slots, set apart by spaces. It stays within one clause, except across a gap.
//!
//! | Slot | Matches |
//! |---|---|
//! | `great\|@praise` | one of these words, or any word of a [class](super::Class) |
//! | `_`, `_?` | any word; at most one |
//! | `very?`, `@degree*` | at most one such word; any number of them |
//! | `!to\|that` | nothing, and fails if one of these words is next |
//! | `...` | a gap of up to six words in the same sentence |
//! | `^`, `$` | the start and the end of a clause, fillers aside |

use core::ops::Range;

use super::{
    lexicon::{class_named, spelling_hash, split_once},
    span::Span,
    word::{Pause, Word, filter_bit},
};

const MAX_GAP: usize = 6;

/// Compiles phrases into [`Cues`].
macro_rules! cues {
    ($($phrase:expr),+ $(,)?) => {{
        use $crate::conversation::reading::phrase::{Compiled, Cues, Phrase, count};
        const PHRASES: &[Phrase] = &[$({
            const TEXT: &str = $phrase;
            const COMPILED: &Compiled<{ count(TEXT, b' ') }, { count(TEXT, b' ') + count(TEXT, b'|') }> =
                &Compiled::new(TEXT);
            COMPILED.phrase()
        }),+];
        Cues(PHRASES)
    }};
}
pub(crate) use cues;

/// Phrases that mean the same to a rule.
#[derive(Clone, Copy)]
pub struct Cues(pub &'static [Phrase]);

impl Cues {
    /// The words matched by the first phrase that occurs in `span`.
    pub fn find(self, span: Span) -> Option<Range<usize>> {
        self.possible(span).find_map(|phrase| {
            (0..span.len()).find_map(|start| Some(start..phrase.end(phrase.slots, span.words, start, true)?))
        })
    }

    pub fn occur_in(self, span: Span) -> bool {
        self.find(span).is_some()
    }

    /// How many words are matched by the first phrase that `span` starts with.
    pub fn prefix_of(self, span: Span) -> Option<usize> {
        self.possible(span).find_map(|phrase| phrase.end(phrase.slots, span.words, 0, true))
    }

    pub fn start(self, span: Span) -> bool {
        self.prefix_of(span).is_some()
    }

    fn possible(self, span: Span) -> impl Iterator<Item = &'static Phrase> {
        let (filter, classes) = (span.filter, span.classes);
        let may_fill =
            move |slot: &Slot| slot.role != Role::One || slot.filter & filter != 0 || slot.classes & classes != 0;
        self.0.iter().filter(move |phrase| phrase.slots.iter().all(may_fill))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    One,
    Optional,
    Repeated,
    Forbidden,
    Any,
    OptionalAny,
    Gap,
    Opening,
    Closing,
}

#[derive(Clone, Copy)]
struct Slot {
    role: Role,
    classes: u32,
    filter: u128,
    /// Its words' range in the phrase's hashes.
    first: u16,
    end: u16,
}

/// One compiled phrase.
pub struct Phrase {
    slots: &'static [Slot],
    hashes: &'static [u32],
}

impl Phrase {
    /// Where `slots` end if they match from `at`. Only with `may_cross` can punctuation come first.
    fn end(&self, slots: &[Slot], words: &[Word], at: usize, may_cross: bool) -> Option<usize> {
        let Some((slot, rest)) = slots.split_first() else { return Some(at) };
        let previous = at.checked_sub(1).map(|index| &words[index]);
        let next = words.get(at).filter(|_| may_cross || previous.is_none_or(|word| word.pause == Pause::None));
        let fits = || next.is_some_and(|word| self.accepts(slot, word));
        let stay = || self.end(rest, words, at, may_cross);
        let step = |slots| self.end(slots, words, at + 1, false);
        match slot.role {
            Role::One => fits().then(|| step(rest))?,
            Role::Optional => fits().then(|| step(rest)).flatten().or_else(stay),
            Role::Repeated => fits().then(|| step(slots)).flatten().or_else(stay),
            Role::Forbidden => (!fits()).then(stay)?,
            Role::Any => next.and_then(|_| step(rest)),
            Role::OptionalAny => next.and_then(|_| step(rest)).or_else(stay),
            Role::Opening => (at == 0 || next?.opens).then(stay)?,
            Role::Closing => (at == words.len() || previous?.closes).then(stay)?,
            Role::Gap => (at..words.len().min(at + MAX_GAP + 1))
                .take_while(|&to| to == 0 || words[to - 1].pause < Pause::Sentence)
                .find_map(|to| self.end(rest, words, to, true)),
        }
    }

    fn accepts(&self, slot: &Slot, word: &Word) -> bool {
        slot.classes & word.classes != 0
            || slot.filter & filter_bit(word.hash) != 0
                && self.hashes[usize::from(slot.first)..usize::from(slot.end)].contains(&word.hash)
    }
}

/// The storage behind a [`Phrase`].
pub struct Compiled<const SLOTS: usize, const WORDS: usize> {
    slots: [Slot; SLOTS],
    hashes: [u32; WORDS],
}

impl<const SLOTS: usize, const WORDS: usize> Compiled<SLOTS, WORDS> {
    pub const fn new(text: &str) -> Self {
        let mut slots = [Slot { role: Role::One, classes: 0, filter: 0, first: 0, end: 0 }; SLOTS];
        let mut hashes = [0; WORDS];
        let (mut text, mut index, mut used) = (text.as_bytes(), 0, 0);
        while index < SLOTS {
            let (written, rest) = split_once(text, b' ');
            let (role, mut choices) = role_of(written);
            let slot = &mut slots[index];
            (slot.role, slot.first) = (role, used as u16);
            while !choices.is_empty() {
                let (choice, others) = split_once(choices, b'|');
                if let [b'@', name @ ..] = choice {
                    slot.classes |= class_named(name).bit();
                } else {
                    hashes[used] = spelling_hash(choice);
                    slot.filter |= filter_bit(hashes[used]);
                    used += 1;
                }
                choices = others;
            }
            slot.end = used as u16;
            (text, index) = (rest, index + 1);
        }
        Self { slots, hashes }
    }

    pub const fn phrase(&'static self) -> Phrase {
        Phrase { slots: &self.slots, hashes: &self.hashes }
    }
}

/// A written slot's role, and its choices of word.
const fn role_of(written: &[u8]) -> (Role, &[u8]) {
    match written {
        b"_" => (Role::Any, &[]),
        b"_?" => (Role::OptionalAny, &[]),
        b"..." => (Role::Gap, &[]),
        b"^" => (Role::Opening, &[]),
        b"$" => (Role::Closing, &[]),
        [b'!', choices @ ..] => (Role::Forbidden, choices),
        [choices @ .., b'?'] => (Role::Optional, choices),
        [choices @ .., b'*'] => (Role::Repeated, choices),
        choices => (Role::One, choices),
    }
}

/// Into how many pieces `separator` cuts `text`.
pub const fn count(text: &str, separator: u8) -> usize {
    let (mut pieces, mut rest) = (0, text.as_bytes());
    while !rest.is_empty() {
        (pieces, rest) = (pieces + 1, split_once(rest, separator).1);
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::{super::Turn, *};

    fn found(cues: Cues, text: &str) -> Option<Range<usize>> {
        cues.find(Turn::verbatim(text).span())
    }

    #[test]
    fn anchors_look_past_fillers() {
        let cues = cues!["^ thats @degree* @praise $"];
        assert_eq!(found(cues, "Oh wow That’s really very GOOD though"), Some(2..6));
        assert_eq!(found(cues, "check if thats good"), None);
        assert_eq!(found(cues, "thats good cheese"), None);
    }

    #[test]
    fn only_a_gap_crosses_a_comma_and_nothing_crosses_a_full_stop() {
        assert_eq!(found(cues!["no thanks"], "no, thanks"), None);
        assert_eq!(found(cues!["no ... thanks"], "no, not now, thanks"), Some(0..4));
        assert_eq!(found(cues!["no ... thanks"], "No. Thanks"), None);
    }

    #[test]
    fn a_forbidden_word_blocks_the_match() {
        let cues = cues!["call me !a|back _"];
        assert_eq!(found(cues, "call me Sam"), Some(0..3));
        assert_eq!(found(cues, "call me a cab"), None);
    }
}
