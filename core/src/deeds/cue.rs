//! The words by which a request is known to call for a procedure.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    embed::term::{Role, Spelling, Term, spellings},
    text,
};

/// In a longer request any word may be only its topic, so later words are counted and not kept.
pub(super) const KEPT_TERMS: usize = 12;
const READ_BYTES: usize = 1024;

/// The content words of a request, each once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub terms: heapless::Vec<Term, KEPT_TERMS, u8>,
    /// Whether it has more than `terms` holds.
    is_long: bool,
}

impl Request {
    pub fn of(text: &str) -> Self {
        let mut request = Self::default();
        for (term, _) in content_words(text) {
            if !request.terms.contains(&term) && request.terms.push(term).is_err() {
                return Self { is_long: true, ..request };
            }
        }
        request
    }

    /// Whether it only lets the agent go on, so that what follows depends on what came before.
    pub fn is_assent(&self) -> bool {
        self.terms.iter().all(|term| ["approve", "continue", "yes"].map(Term::of).contains(term))
    }

    /// How many content words it has; all long requests count alike.
    pub fn len(&self) -> usize {
        self.terms.len() + usize::from(self.is_long)
    }
}

/// The words of `text` that carry its meaning. Paths, links and mentions are what it is about, not what it asks.
pub(super) fn content_words(text: &str) -> impl Iterator<Item = (Term, Spelling)> {
    let is_reference = |chunk: &&str| chunk.starts_with(['@', '/', '~']) || chunk.matches('/').count() > 1;
    let words = text::prefix(text, READ_BYTES).split_whitespace().filter(move |chunk| !is_reference(chunk));
    words.flat_map(spellings).map(|word| (Term::of(&word), word)).filter(|(term, _)| term.role() == Role::Content)
}

/// Words that a request holds, when it has at most `reach` content words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cue {
    pub words: Vec<String>,
    pub reach: usize,
}

impl Cue {
    pub fn fits(&self, request: &Request) -> bool {
        request.len() <= self.reach && self.words.iter().all(|word| request.terms.contains(&Term::of(word)))
    }

    /// Reads cues as [`Cue::list`] writes them, passing over what is no cue.
    pub fn read_list(list: &str) -> Vec<Self> {
        let read = |cue: &str| {
            let (words, reach) = cue.split_once('/')?;
            let words: Vec<String> = content_words(words).map(|(_, word)| word.as_str().into()).collect();
            Some(Self { reach: reach.trim().parse().ok().filter(|_| !words.is_empty())?, words })
        };
        list.split(';').filter_map(read).collect()
    }

    /// As in `commit/6; push draft/12`.
    pub fn list(cues: &[Self]) -> String {
        cues.iter().map(|cue| format!("{cue}")).collect::<Vec<_>>().join("; ")
    }

    /// How many words the most specific of `cues` that fits has.
    pub fn best_fit(cues: &[Self], request: &Request) -> Option<usize> {
        cues.iter().filter(|cue| cue.fits(request)).map(|cue| cue.words.len()).max()
    }
}

impl fmt::Display for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.words.join(" "), self.reach)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_fits_short_requests_that_hold_its_words() {
        let cues = Cue::read_list("commit/3; commit push/6; /4; nonsense");
        assert_eq!(Cue::list(&cues), "commit/3; commit push/6");
        let fit = |text| Cue::best_fit(&cues, &Request::of(text));
        assert_eq!((fit("Please commit src/a/b.rs"), fit("push the commits")), (Some(1), Some(2)));
        assert_eq!(fit("explain why the parser rejects a commit with two parents"), None);
    }
}
