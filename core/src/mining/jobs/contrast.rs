//! Tells apart requests that an embedder finds alike: "turn on" and "turn off" the same light.

use serde::{Deserialize, Serialize};

use super::{
    idioms::Idioms,
    label::Style,
    pick::{Pick, is_device, is_unit},
};
use crate::{
    embed::term::{Contrast, Role, Spelling, Term, spelling, spellings},
    suffix,
    text::{hash, words},
};

const MAX_TERMS: usize = 10;
const MAX_WORDS: usize = 64;
/// It is as often left out as said, as in "thermostat to 21".
const SET: &str = "set";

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
    style: Style,
    pick: Pick,
    /// A hash of its content words in any order, in which synonyms differ.
    stems: u8,
    /// A bit for each of the first terms that is a name, says which device is meant, or follows "and".
    names: u8,
    /// A bit for each that ends a compound, as "threads" does in "Slack threads", and is no device.
    heads: u8,
}

/// Two wordings that are the same but for one word.
#[derive(Clone, Copy, Debug)]
struct Swap {
    ours: Term,
    theirs: Term,
    /// It is the first content word, which in a request is usually the verb.
    leads: bool,
}

impl Keywords {
    pub const EMPTY: Self = Self {
        terms: Terms::new(),
        source: None,
        goal: None,
        negated: false,
        forbids: false,
        style: Style::Sentence,
        pick: Pick::NONE,
        stems: 0,
        names: 0,
        heads: 0,
    };

    pub fn of(text: &str) -> Self {
        let (mut keywords, mut idioms) = (Self::EMPTY, Idioms::default());
        let (mut words, mut previous) = (spellings(text).take(MAX_WORDS).peekable(), None::<Term>);
        while let Some(word) = words.next() {
            let word = idioms.read(&word, words.peek().map(Spelling::as_str));
            let (term, place) = (Term::of(word), keywords.terms.len() as u8);
            match (word, term.role()) {
                ("from", _) => keywords.source = Some(place),
                ("to" | "into", _) => keywords.goal = Some(place),
                ("forget", _) if keywords.negated && place == 0 => keywords = Self::EMPTY,
                ("dont" | "never", _) if place == 0 => (keywords.negated, keywords.forbids) = (true, true),
                (_, Role::Negation) => keywords.negated = true,
                _ if previous.is_some_and(|previous| previous.role() == Role::Number) && is_unit(word) => {}
                // "commit and push" asks for more than "commit".
                ("and", _) if place > 0 => keywords.names |= bit(place.into(), true),
                (_, Role::Content) => keywords.add(word, previous, words.peek().map(Spelling::as_str)),
                _ => {}
            }
            previous = Some(term);
        }
        for name in proper_names(text).map(|name| Term::of(&spelling(name))) {
            keywords.names |= keywords.terms.iter().position(|term| *term == name).map_or(0, |place| bit(place, true));
        }
        Self { style: Style::of(text), pick: Pick::of(text), ..keywords }
    }

    /// Adds a content word that stands between `previous` and `next`. Terms beyond the first few are left out.
    fn add(&mut self, word: &str, previous: Option<Term>, next: Option<&str>) {
        let (term, place) = (Term::of(word), self.terms.len());
        if self.terms.contains(&term) || self.terms.push(term).is_err() {
            return;
        }
        if word != SET {
            self.stems = self.stems.wrapping_add(hash(suffix::stem(word, &[&["s"], &["e"]], 2).bytes()) as u8);
        }
        let is_verb = term.has_opposite() || place == 0 && term.is_listed();
        self.names |= bit(place, !is_verb && !is_device(word) && next.is_some_and(is_device));
        // A first word is taken for a verb, unless it is a known thing such as "Slack".
        let is_noun = |term: Term| {
            let is_thing = term.has_sibling() && !term.is_of_family("call");
            term.role() == Role::Content && !term.has_opposite() && (place > 1 || is_thing)
        };
        let is_last = next.is_none_or(|next| Term::of(next).role() != Role::Content);
        self.heads |= bit(place, previous.is_some_and(is_noun) && is_last && !is_device(word));
    }

    pub fn style(&self) -> Style {
        self.style
    }

    /// Whether any of the terms that `marks` has a bit for is missing from `other`.
    fn misses_marked(&self, marks: u8, other: &Self) -> bool {
        self.terms.iter().enumerate().any(|(place, term)| marks & bit(place, true) != 0 && !other.terms.contains(term))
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

    /// Whether the two surely ask for different things: by an opposite, a sibling, a negation, a
    /// reversed direction or a device's number, or by being different labels.
    pub fn opposes(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.terms_not_in(other), other.terms_not_in(self));
        let differing = ours.len() + theirs.len();
        let differ_by = |contrast| ours.iter().any(|a| theirs.iter().any(|b| a.contrast(*b) == Some(contrast)));
        let calls_off = |term: &Term| ["stop", "cancel"].map(Term::of).contains(term);
        self.negated != other.negated && (differing == 0 || (self.forbids || other.forbids) && differing <= 2)
            || self.pick.sure() != other.pick.sure()
                && (self.pick.differs(other.pick) || differing <= 2 + SIBLING_SLACK)
            || differing > 0 && self.style == Style::Label && other.style == Style::Label
            || differing == 0 && (self.reverses(other) || other.reverses(self))
            || differing == 1 && ours.iter().chain(&theirs).all(calls_off)
            || differing <= 2 + OPPOSITE_SLACK && differ_by(Contrast::Opposite)
            || differing <= 2 + SIBLING_SLACK && differ_by(Contrast::Sibling)
    }

    /// Whether the two have the same content words, in any order, but for synonyms.
    pub fn has_terms_of(&self, other: &Self) -> bool {
        self.terms.len() == other.terms.len() && self.terms_not_in(other).is_empty()
    }

    pub fn shares_a_term(&self, other: &Self) -> bool {
        self.terms.iter().any(|term| other.terms.contains(term))
    }

    /// Whether the two share a content word, and not just one object of two known verbs that differ in more, as
    /// "review the PR" and "open a draft PR" do.
    pub fn overlaps(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.terms_not_in(other), other.terms_not_in(self));
        let leads =
            |own: &Terms, all: &Terms| own.first().is_some_and(|term| term.is_listed() && all.first() == Some(term));
        let shared = self.terms.len() - ours.len();
        shared > 0
            && !(leads(&ours, &self.terms) && leads(&theirs, &other.terms) && ours.len() + theirs.len() > 2 * shared)
    }

    /// Whether the two have the same content words, at least two, and no different number that may pick a target.
    pub fn restates(&self, other: &Self) -> bool {
        (2..MAX_TERMS).contains(&self.terms.len()) && self.has_terms_of(other) && !self.pick.differs(other.pick)
    }

    /// Whether the two are the very same words, but for their order, fillers and quantities.
    pub fn repeats(&self, other: &Self) -> bool {
        let is_within = |a: &Self, b: &Self| a.terms_not_in(b).iter().all(|term| *term == Term::of(SET));
        (self.stems, self.pick) == (other.stems, other.pick)
            && self.shares_a_term(other)
            && is_within(self, other)
            && is_within(other, self)
    }

    /// Whether the two differ in little more than a name or a number that may pick a target.
    fn picks_other(&self, other: &Self) -> bool {
        let differing = self.terms_not_in(other).len() + other.terms_not_in(self).len();
        let names_other = self.misses_marked(self.names, other) || other.misses_marked(other.names, self);
        differing <= 2 && self.shares_a_term(other) && (names_other || self.pick.differs(other.pick))
    }

    /// Whether the two differ in one word or name, and so may be different jobs.
    pub fn rivals(&self, other: &Self) -> bool {
        self.swap(other).is_some() || self.picks_other(other)
    }

    /// Whether these keywords, of `text`, rival `other` by more than a typo, or a synonym by the model's `cosine`.
    pub fn means_other(&self, text: &str, other: &Self, cosine: Option<f32>) -> bool {
        let swap = self.swap(other);
        (self.picks_other(other) || swap.is_some_and(|swap| swap.matters(cosine)))
            && !swap.is_some_and(|swap| swap.is_typo(text))
    }

    /// Whether the word in which two rivals differ could be a loose synonym: it ends a compound whose start names
    /// the target, the lexicon doesn't know better, and nothing is switched or opened.
    pub fn may_stand_in(&self, other: &Self) -> bool {
        !self.picks_other(other)
            && self.misses_marked(self.heads, other)
            && other.misses_marked(other.heads, self)
            && !self.terms.iter().any(|term| ["on", "open", "lock"].iter().any(|verb| term.is_of_family(verb)))
            && self.swap(other).is_some_and(|swap| !(swap.ours.is_listed() && swap.theirs.is_listed()))
    }

    /// Whether these keywords, of `text`, are `other` but for word order, fillers, synonyms or one typo.
    pub fn rewords(&self, text: &str, other: &Self) -> bool {
        self.restates(other) || self.swap(other).is_some_and(|swap| swap.is_typo(text))
    }

    /// The one word in which the two differ, if there is just one.
    fn swap(&self, other: &Self) -> Option<Swap> {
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
    fn matters(self, cosine: Option<f32>) -> bool {
        let synonyms_from = match (self.leads, self.ours.is_listed() && self.theirs.is_listed()) {
            (true, false) => 0.68,
            (true, true) => 0.83,
            (false, false) => 0.87,
            (false, true) => 0.94,
        };
        cosine.is_none_or(|cosine| cosine < synonyms_from)
    }

    /// Whether one slip of the finger turns our word, which is in `text`, into theirs.
    fn is_typo(self, text: &str) -> bool {
        !(self.ours.is_listed() && self.theirs.is_listed())
            && spellings(text)
                .take(MAX_WORDS)
                .find(|word| Term::of(word) == self.ours)
                .is_some_and(|word| any_slip(&word, |slip| Term::of(slip) == self.theirs))
    }
}

/// The bit for the term in `place`, if it `is_set` and among the first.
fn bit(place: usize, is_set: bool) -> u8 {
    u8::from(is_set).checked_shl(place as u32).unwrap_or_default()
}

/// The words of `text` that own something, or have a capital where the others have none.
fn proper_names(text: &str) -> impl Iterator<Item = &str> {
    let is_capitalised = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_uppercase())
            && !word.ends_with(|last: char| last.is_ascii_uppercase())
    };
    let is_title = words(text).take(MAX_WORDS).all(|word| !word.starts_with(|first: char| first.is_ascii_lowercase()));
    let is_name = move |(place, word): &(usize, &str)| {
        *place > 0 && !is_title && is_capitalised(word)
            || (word.ends_with("'s") || word.ends_with("’s")) && !Term::of(&spelling(word)).is_listed()
    };
    words(text).take(MAX_WORDS).enumerate().filter(is_name).map(|(_, word)| word)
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
            ("turn on lamp 1", "switch lamp two on"),
            ("turn on the lamp", "turn on lamp 2"),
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
