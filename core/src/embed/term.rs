//! Reduces a word to what it means in a request, so that synonyms, inflections and most
//! homophones are equal, and opposites can be told.

use serde::{Deserialize, Serialize};

use super::lexicon::{FILLERS, NEGATIONS, NUMBERS, OPPOSITES, SIBLINGS, SYNONYMS};
use crate::suffix;
use crate::text::words;

/// A word in lower case, without apostrophes, cut to fit.
pub(crate) type Spelling = heapless::String<32>;

/// The part that a word plays in a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Filler,
    Negation,
    Number,
    Content,
}

/// How two words exclude each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contrast {
    Opposite,
    Sibling,
}

/// A word's meaning in 32 bits: two flags, then its family and member in the lexicon, or else a
/// hash of its stem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Term(u32);

const KNOWN: u32 = 1 << 31;
const REVERSED: u32 = 1 << 30;
const MEMBER_BITS: u32 = 5;

const FILLER_FAMILY: u32 = 0;
const NEGATION_FAMILY: u32 = 1;
const NUMBER_FAMILY: u32 = 2;
const FIRST_OPPOSITES: u32 = 3;
const FIRST_SIBLINGS: u32 = 128;
const FIRST_SYNONYMS: u32 = 256;

/// `unpin` reverses `pin`, and `decrypt` reverses `encrypt`.
const REVERSING_PREFIXES: [&str; 9] = ["under", "un", "dis", "de", "ex", "non", "down", "out", "post"];
const PLAIN_PREFIXES: [&str; 7] = ["en", "in", "im", "up", "over", "pre", "pro"];
const SHORTEST_STEM: usize = 3;

impl Term {
    const NUMBER: Self = Self::listed(NUMBER_FAMILY, 0);

    const fn listed(family: u32, member: u32) -> Self {
        Self(KNOWN | family << MEMBER_BITS | member)
    }

    /// The term of a word from [`spellings`].
    pub fn of(word: &str) -> Self {
        if word.starts_with(char::is_numeric) {
            return Self::NUMBER;
        }
        if let Some(term) = look_up(word.as_bytes()).or_else(|| look_up_inflected(word)) {
            return term;
        }
        let (base, flag) = without_prefix(word, &REVERSING_PREFIXES).map_or((word, 0), |base| (base, REVERSED));
        let listed = look_up(base.as_bytes()).or_else(|| look_up_inflected(base));
        match listed.filter(|term| term.role() == Role::Content) {
            Some(term) => Self(term.0 | flag),
            None => Self(sound_hash(without_prefix(base, &PLAIN_PREFIXES).unwrap_or(base)) >> 2 | flag),
        }
    }

    pub fn bits(self) -> u32 {
        self.0
    }

    pub fn is_listed(self) -> bool {
        self.0 & KNOWN != 0
    }

    fn family(self) -> Option<u32> {
        self.is_listed().then_some((self.0 & !(KNOWN | REVERSED)) >> MEMBER_BITS)
    }

    pub fn role(self) -> Role {
        match self.family() {
            Some(FILLER_FAMILY) => Role::Filler,
            Some(NEGATION_FAMILY) => Role::Negation,
            Some(NUMBER_FAMILY) => Role::Number,
            _ => Role::Content,
        }
    }

    /// Whether it is a word such as "stop", "up" or "next", which needs another to say what it acts on.
    pub fn has_opposite(self) -> bool {
        matches!(self.family(), Some(FIRST_OPPOSITES..FIRST_SIBLINGS))
    }

    /// Whether it is one of a known set of alternatives, such as the rooms of a house.
    pub fn has_sibling(self) -> bool {
        matches!(self.family(), Some(FIRST_SIBLINGS..FIRST_SYNONYMS))
    }

    /// Whether it is the listed `word`, or a synonym, opposite or sibling of it.
    pub fn is_of_family(self, word: &str) -> bool {
        self.is_listed() && self.family() == Self::of(word).family()
    }

    /// Whether the word is a sign that its text is English.
    pub fn suggests_english(self) -> bool {
        let shared = [Self::listed(FILLER_FAMILY, 1), Self::listed(NEGATION_FAMILY, 1), Self::NUMBER];
        self.is_listed() && !shared.contains(&self)
    }

    pub fn contrast(self, other: Self) -> Option<Contrast> {
        if self.0 ^ other.0 == REVERSED {
            return Some(Contrast::Opposite);
        }
        match self.family().filter(|_| self != other && self.family() == other.family())? {
            FIRST_OPPOSITES..FIRST_SIBLINGS => Some(Contrast::Opposite),
            FIRST_SIBLINGS..FIRST_SYNONYMS => Some(Contrast::Sibling),
            _ => None,
        }
    }
}

/// Whether `letter` is of a script in which one or two letters make a word, or spaces don't mark
/// words: Thai, Lao, Burmese, Khmer, Chinese, Japanese and Korean.
pub(crate) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{d7af}')
}

/// The words of `text`; each letter of an unspaced script counts as one.
pub(crate) fn spellings(text: &str) -> impl Iterator<Item = Spelling> {
    words(text).flat_map(|mut rest| {
        core::iter::from_fn(move || {
            let first = rest.chars().next()?;
            let end = if is_unspaced(first) { first.len_utf8() } else { rest.find(is_unspaced).unwrap_or(rest.len()) };
            let word;
            (word, rest) = rest.split_at(end);
            Some(spelling(word))
        })
    })
}

pub(crate) fn spelling(word: &str) -> Spelling {
    let mut spelling = Spelling::new();
    for letter in word.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase) {
        if spelling.push(letter).is_err() {
            break;
        }
    }
    spelling
}

fn without_prefix<'a>(word: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    prefixes.iter().filter_map(|prefix| word.strip_prefix(prefix)).find(|base| base.len() >= SHORTEST_STEM)
}

/// The listed content word of which `word` is a plural, a past tense or a participle.
fn look_up_inflected(word: &str) -> Option<Term> {
    const ENDINGS: [(&str, &str); 8] =
        [("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")];
    let content =
        |stem: &[u8]| look_up(stem).filter(|term| stem.len() >= SHORTEST_STEM && term.role() == Role::Content);
    ENDINGS.into_iter().find_map(|(ending, replacement)| {
        let mut stem = Spelling::try_from(suffix::strip(word, &[ending], 0)?).ok()?;
        stem.push_str(replacement).ok()?;
        content(stem.as_bytes()).or_else(|| content(suffix::undoubled(&stem)?.as_bytes()))
    })
}

/// A hash of `word` without its ending, in which letters that sound alike are alike.
fn sound_hash(word: &str) -> u32 {
    let mut rest = suffix::stem(word, &[&["ing", "ed", "s"], &["e"]], SHORTEST_STEM).as_bytes();
    let mut previous = 0;
    let sounds = core::iter::from_fn(|| {
        let (sound, len) = match rest {
            [] => return None,
            [b'p', b'h', ..] => (b'f', 2),
            [b'w', b'h', ..] => (b'w', 2),
            [b'w', b'r', ..] => (b'r', 2),
            [b'k', b'n', ..] => (b'n', 2),
            [b'c' | b's', b'h', ..] => (b'S', 2),
            [b'e', b'a', ..] => (b'e', 2),
            [b'c', b'e' | b'i', ..] | [b'z', ..] => (b's', 1),
            [b'c', ..] => (b'k', 1),
            [b'y', ..] => (b'i', 1),
            [letter, ..] => (*letter, 1),
        };
        rest = &rest[len..];
        Some(sound)
    });
    (crate::text::hash(sounds.filter(|&sound| core::mem::replace(&mut previous, sound) != sound)) >> 32) as u32
}

/// The lexicon as an open-addressed table of word hashes, built at compile time.
struct Lexicon {
    hashes: [u32; Self::SLOTS],
    /// The family and member of each word, plus one; zero in an empty slot.
    meanings: [u16; Self::SLOTS],
}

static LEXICON: Lexicon = Lexicon { hashes: [0; Lexicon::SLOTS], meanings: [0; Lexicon::SLOTS] }
    .with(FILLERS, FILLER_FAMILY)
    .with(NEGATIONS, NEGATION_FAMILY)
    .with(NUMBERS, NUMBER_FAMILY)
    .with(OPPOSITES, FIRST_OPPOSITES)
    .with(SIBLINGS, FIRST_SIBLINGS)
    .with(SYNONYMS, FIRST_SYNONYMS);

impl Lexicon {
    const SLOTS: usize = 2048;

    /// The slot that holds `word` or else the empty one where it belongs, and its hash.
    const fn probe(&self, mut word: &[u8]) -> (usize, u32) {
        let mut hash = 0x811c_9dc5_u32;
        while let [byte, rest @ ..] = word {
            hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
            word = rest;
        }
        let mut slot = (hash ^ hash >> 16) as usize % Self::SLOTS;
        while self.meanings[slot] != 0 && self.hashes[slot] != hash {
            slot = (slot + 1) % Self::SLOTS;
        }
        (slot, hash)
    }

    const fn with(mut self, list: &str, mut family: u32) -> Self {
        let (mut rest, mut member) = (list.as_bytes(), 0);
        while let [first, tail @ ..] = rest {
            match first {
                b'\n' => (family, member, rest) = (family + 1, 0, tail),
                b'/' => (member, rest) = (member + 1, tail),
                b' ' => rest = tail,
                _ => {
                    let mut len = 0;
                    while len < rest.len() && !rest[len].is_ascii_whitespace() {
                        len += 1;
                    }
                    let word;
                    (word, rest) = rest.split_at(len);
                    let (slot, hash) = self.probe(word);
                    assert!(self.meanings[slot] == 0, "a word stands twice in the lexicon");
                    assert!(member < 1 << MEMBER_BITS, "a family has too many members");
                    (self.hashes[slot], self.meanings[slot]) = (hash, Term::listed(family, member).0 as u16 + 1);
                }
            }
        }
        self
    }
}

fn look_up(word: &[u8]) -> Option<Term> {
    LEXICON.meanings[LEXICON.probe(word).0].checked_sub(1).map(|meaning| Term(KNOWN | u32::from(meaning)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn synonyms_inflections_and_homophones_are_one_term() {
        for (a, b) in [("shut", "closing"), ("stopped", "halts"), ("tomato", "tomatoes"), ("steel", "steal")] {
            assert_eq!(Term::of(a), Term::of(b), "{a} and {b}");
        }
        assert_eq!(Term::of("noted").role(), Role::Content);
    }

    #[test]
    fn prefixes_make_opposites_of_unlisted_words() {
        for (a, b) in [("pin", "unpin"), ("encode", "decode"), ("install", "uninstall"), ("include", "exclude")] {
            assert_eq!(Term::of(a).contrast(Term::of(b)), Some(Contrast::Opposite), "{a} and {b}");
        }
        assert_eq!(Term::of("attic").contrast(Term::of("cellar")), Some(Contrast::Sibling));
        assert_eq!(Term::of("attic").contrast(Term::of("loft")), None);
    }

    #[test]
    fn each_list_fits_its_range_of_families() {
        assert!(OPPOSITES.lines().count() <= (FIRST_SIBLINGS - FIRST_OPPOSITES) as usize);
        assert!(SIBLINGS.lines().count() <= (FIRST_SYNONYMS - FIRST_SIBLINGS) as usize);
        assert!(SYNONYMS.lines().count() <= ((1 << 16 >> MEMBER_BITS) - FIRST_SYNONYMS) as usize);
        assert!([FILLERS, NEGATIONS, NUMBERS].iter().all(|list| list.lines().count() == 1));
    }
}
