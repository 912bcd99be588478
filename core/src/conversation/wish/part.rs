//! One thing that a wish wants or refuses.

use alloc::string::String;

use super::markers::without_markers;
use crate::conversation::{
    reading::{Cues, Span, cues},
    signature::{Signature, Stems},
    style::Style,
};

pub(super) const REFUSES: Cues = cues![
    "i|we|you? dont|never|didnt|wouldnt ever|need|have|bother|want* to?",
    "do not ever?",
    "stop|quit|avoid|skip|omit|exclude|ditch",
    "enough with",
    "leave out|off",
    "no more|need? to|for?",
    "not to?",
];

pub(super) const RATHER_THAN: Cues =
    cues!["instead of", "rather than", "as opposed to", "^ not|never", "over|than|not"];

/// One thing that is wanted or refused.
pub struct Part<'a> {
    pub(super) wanted: Span<'a>,
    /// What follows "instead of".
    rejected: Span<'a>,
    pub(super) refused: bool,
}

impl<'a> Part<'a> {
    /// `against` says that the words follow "I hate" or the like.
    pub fn new(words: Span<'a>, against: bool) -> Self {
        let words = without_markers(words);
        let refusal = REFUSES.prefix_of(words);
        let words = words.after(refusal.unwrap_or(0));
        let contrast = RATHER_THAN.find(words).filter(|found| {
            found.start > 0 && !cues!["should|must|do|does|is|are|im"].start(words.after(found.start - 1))
        });
        let contrast = contrast.unwrap_or(words.len()..words.len());
        let wanted = words.before(contrast.start);
        let denied = cues!["should|must|do|does|is|are|im|you not|never|dont", "shouldnt|mustnt"].occur_in(wanted);
        Self { wanted, rejected: words.after(contrast.end), refused: against ^ (refusal.is_some() || denied) }
    }

    /// Its statement and signature, if it is a common choice and nothing more.
    pub fn as_style(&self) -> Option<(String, Signature)> {
        let style = Style::of(self.wanted, self.refused).filter(|style| style.is_bare)?;
        Some((style.statement(), style.signature))
    }

    pub(super) fn signature(&self) -> Signature {
        Style::of(self.wanted, self.refused).map_or_else(
            || Signature { negated: self.refused, rejected: Stems::of(self.rejected), ..Signature::of(self.wanted) },
            |style| style.signature,
        )
    }
}
