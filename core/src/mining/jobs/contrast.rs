//! Tells apart requests that an embedder finds alike: "turn on" and "turn off" the same light.

use serde::{Deserialize, Serialize};

use super::{idioms::Idioms, label::is_label};
use crate::embed::term::{Contrast, Role, Spelling, Term, spellings};

const MAX_TERMS: usize = 10;
const MAX_WORDS: usize = 64;

// How many other terms may differ while a contrast still counts. Tuned for grouping F1 on
// CLINC150, HWU64 and BANKING77.
const OPPOSITE_SLACK: usize = 2;
const SIBLING_SLACK: usize = 2;

type Terms = heapless::Vec<Term, MAX_TERMS, u8>;

/// The content words of a wording, in order: enough to compare wordings without keeping their text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Keywords {
    terms: Terms,
    /// The place of the term after the last "from".
    source: Option<u8>,
    /// The place of the term after the last "to".
    goal: Option<u8>,
    negated: bool,
    /// It begins by saying what not to do.
    forbids: bool,
    /// It was picked from a list, so it has no other wording.
    label: bool,
}

/// Two wordings that are the same but for one word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Swap {
    ours: Term,
    theirs: Term,
    /// It is the first content word, which in a request is usually the verb.
    leads: bool,
}

impl Keywords {
    pub const EMPTY: Self =
        Self { terms: Terms::new(), source: None, goal: None, negated: false, forbids: false, label: false };

    pub fn of(text: &str) -> Self {
        let (mut keywords, mut idioms) = (Self::EMPTY, Idioms::default());
        let mut words = spellings(text).take(MAX_WORDS).peekable();
        while let Some(word) = words.next() {
            let word = idioms.read(&word, words.peek().map(Spelling::as_str));
            let (term, place) = (Term::of(word), keywords.terms.len() as u8);
            match (word, term.role()) {
                ("from", _) => keywords.source = Some(place),
                ("to" | "into", _) => keywords.goal = Some(place),
                ("forget", _) if keywords.negated && place == 0 => keywords = Self::EMPTY,
                ("dont" | "never", _) if place == 0 => (keywords.negated, keywords.forbids) = (true, true),
                (_, Role::Negation) => keywords.negated = true,
                // Terms beyond the first few are left out.
                (_, Role::Content) if !keywords.terms.contains(&term) => _ = keywords.terms.push(term),
                _ => {}
            }
        }
        Self { label: is_label(text), ..keywords }
    }

    fn terms_not_in(&self, other: &Self) -> Terms {
        self.terms.iter().copied().filter(|term| !other.terms.contains(term)).collect()
    }

    /// Whether it goes to where `other` comes from, or to another of the same terms.
    fn reverses(&self, other: &Self) -> bool {
        let term_at = |keywords: &Self, place: Option<u8>| keywords.terms.get(usize::from(place?)).copied();
        term_at(self, self.goal).is_some_and(|goal| match term_at(other, other.goal) {
            Some(theirs) => theirs != goal,
            None => term_at(other, other.source) == Some(goal),
        })
    }

    /// Whether the two surely ask for different things: by an opposite, a sibling, a negation or a
    /// reversed direction, or by being different labels.
    pub fn opposes(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.terms_not_in(other), other.terms_not_in(self));
        let differing = ours.len() + theirs.len();
        let differ_by = |contrast| ours.iter().any(|a| theirs.iter().any(|b| a.contrast(*b) == Some(contrast)));
        let calls_off = |term: &Term| ["stop", "cancel"].map(Term::of).contains(term);
        self.negated != other.negated && (differing == 0 || (self.forbids || other.forbids) && differing <= 2)
            || differing > 0 && self.label && other.label
            || differing == 0 && (self.reverses(other) || other.reverses(self))
            || differing == 1 && ours.iter().chain(&theirs).all(calls_off)
            || differing <= 2 + OPPOSITE_SLACK && differ_by(Contrast::Opposite)
            || differing <= 2 + SIBLING_SLACK && differ_by(Contrast::Sibling)
    }

    /// Whether the two have the same content words, in any order, and at least two.
    pub fn restates(&self, other: &Self) -> bool {
        (2..MAX_TERMS).contains(&self.terms.len())
            && self.terms.len() == other.terms.len()
            && self.terms_not_in(other).is_empty()
    }

    /// Whether these keywords, of `text`, are `other` but for word order, fillers, synonyms or one typo.
    pub fn rewords(&self, text: &str, other: &Self) -> bool {
        self.restates(other) || self.swap(other).is_some_and(|swap| swap.is_typo(text))
    }

    /// The one word in which the two differ, if there is just one.
    pub fn swap(&self, other: &Self) -> Option<Swap> {
        let mut swaps = self.terms.iter().zip(&other.terms).enumerate().filter(|(_, (ours, theirs))| ours != theirs);
        let (place, (&ours, &theirs)) = swaps.next()?;
        let alone = swaps.next().is_none() && self.terms.len() == other.terms.len() && self.terms.len() > 1;
        alone.then_some(Swap { ours, theirs, leads: place == 0 })
    }
}

impl Swap {
    /// Whether the swap changes the request, given the model's cosine of the two wordings.
    ///
    /// A model puts synonyms closer than siblings. The lexicon knows most opposed verbs, so an
    /// unlisted verb is more often a synonym. Tuned on model-written pairs with MiniLM.
    pub fn matters(self, cosine: Option<f32>) -> bool {
        let synonyms_from = match (self.leads, self.ours.is_listed() && self.theirs.is_listed()) {
            (true, false) => 0.68,
            (true, true) => 0.83,
            (false, false) => 0.87,
            (false, true) => 0.94,
        };
        cosine.is_none_or(|cosine| cosine < synonyms_from)
    }

    /// Whether one slip of the finger turns our word, which is in `text`, into theirs.
    pub fn is_typo(self, text: &str) -> bool {
        !(self.ours.is_listed() && self.theirs.is_listed())
            && spellings(text)
                .take(MAX_WORDS)
                .find(|word| Term::of(word) == self.ours)
                .is_some_and(|word| any_slip(&word, |slip| Term::of(slip) == self.theirs))
    }
}

/// Whether `test` holds for some word one edit from `word`. Short words are often one edit from
/// another real word, so the looser the edit, the longer the word must be.
fn any_slip(word: &str, test: impl Fn(&str) -> bool) -> bool {
    let (bytes, len) = (word.as_bytes(), word.len());
    let edited = |at: usize, removed: usize, inserted: &[u8]| {
        let mut slip = heapless::Vec::<u8, 40>::new();
        [&bytes[..at], inserted, &bytes[at + removed..]].iter().all(|part| slip.extend_from_slice(part).is_ok())
            && str::from_utf8(&slip).is_ok_and(&test)
    };
    word.is_ascii()
        && len >= 4
        && ((0..len - 1).any(|at| edited(at, 2, &[bytes[at + 1], bytes[at]]))
            || len >= 5 && (1..len).any(|at| edited(at, 1, &[]))
            || (1..=len).any(|at| (b'a'..=b'z').any(|letter| edited(at, 0, &[letter])))
            || len >= 6 && (1..len).any(|at| (b'a'..=b'z').any(|letter| edited(at, 1, &[letter]))))
}

/// Whether two wordings surely ask for different things, however alike they look: they differ by
/// an opposite, a known sibling, a negation or a direction.
#[cfg(feature = "alloc")]
pub(crate) fn contrasts(a: &str, b: &str) -> bool {
    Keywords::of(a).opposes(&Keywords::of(b))
}

#[cfg(all(test, feature = "alloc"))]
mod tests {
    use super::*;

    #[test]
    fn opposites_siblings_negations_and_directions_contrast() {
        for (a, b) in [
            ("switch the fan on", "turn off the fan on the landing"),
            ("sign in to the portal", "sign out of the portal"),
            ("subscribe to the newsletter", "unsubscribe from the newsletter"),
            ("attic lights on", "turn on the lights in the living room"),
            ("feed the fish", "Don't feed the fish"),
            ("convert euros to yen", "convert yen to euros"),
            ("sync to the server", "sync from the server"),
            ("share my screen", "stop sharing my screen"),
            ("spin up the cluster", "shut down the cluster"),
            ("put figs on the list", "take figs off the list"),
            ("mach das Licht an", "mach das Licht aus"),
            ("打开空调", "关闭空调"),
            ("Home > Chores", "Home > Hobbies > Piano"),
        ] {
            assert!(contrasts(a, b) && contrasts(b, a), "{a} | {b}");
        }
    }

    #[test]
    fn rewordings_do_not_contrast() {
        for (a, b) in [
            ("turn off the fan", "turn of the fan on the landing"),
            ("feed the fish", "don't forget to feed the fish"),
            ("my card is not working", "my card is broken"),
            ("snooze for 5 minutes", "snooze for ten minutes"),
            ("", "?"),
        ] {
            assert!(!contrasts(a, b) && !contrasts(b, a), "{a} | {b}");
        }
    }

    #[test]
    fn a_typo_is_no_real_swap() {
        let is_typo = |a, b| Keywords::of(a).swap(&Keywords::of(b)).unwrap().is_typo(a);
        assert!(is_typo("water the tomatos plnats", "water the tomatoes plants"));
        assert!(is_typo("water the plants", "water the plats"));
        assert!(!is_typo("ping the dock", "ping the sock"));
    }
}
