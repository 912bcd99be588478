//! Tells a label that was picked from a list from a request that was put into words.

use serde::{Deserialize, Serialize};

use super::contrast::Keywords;
use crate::{
    embed::term::{Role, Term, spellings},
    text::{is_listed, words},
};

/// What stands between the levels of a label.
const SEPARATORS: [&str; 7] = [" - ", " – ", " > ", " / ", " | ", "::", " › "];
const MAX_LEVEL_WORDS: usize = 3;
const MAX_LABEL_BYTES: usize = 96;
const MAX_TERSE_WORDS: usize = 5;
/// Words that are said to someone, which no label holds.
const SPOKEN: &str = "\
i im ill id ive me my mine we us our you your youre it its this that please pls plz thanks can could would will do \
does did is are am was what whats how hows when where which who why any some anything lets hey ok okay bitte ich mir \
mich mein meine du wie 我 请 吗";
/// A person picks from a list once this many labels have recurred, and twice as many as sentences.
const USUAL_LABELS: u16 = 6;

/// How a wording is put.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Style {
    #[default]
    Sentence,
    /// A few words that are said to no one, such as "morning meds". If it recurs, it is probably a label.
    Terse,
    /// It was surely picked from a list, so it has no other wording.
    Label,
}

impl Style {
    pub fn of(text: &str) -> Self {
        if is_label(text) {
            Self::Label
        } else if spellings(text).nth(MAX_TERSE_WORDS).is_none()
            && spellings(text).all(|word| !is_listed(SPOKEN, &word))
        {
            Self::Terse
        } else {
            Self::Sentence
        }
    }
}

/// How two wordings differ that are probably different labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Labels {
    /// They share much, as two ways to say one thing also do.
    Related,
    Unrelated,
}

/// How many of a person's wordings have recurred letter for letter.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct LabelUse {
    labels: u16,
    sentences: u16,
}

impl LabelUse {
    pub fn note_recurring(&mut self, style: Style) {
        if self.labels.max(self.sentences) == u16::MAX {
            (self.labels, self.sentences) = (self.labels / 2, self.sentences / 2);
        }
        *if style == Style::Sentence { &mut self.sentences } else { &mut self.labels } += 1;
    }

    /// Whether the person seems to pick their acts from a list.
    pub fn are_usual(self) -> bool {
        self.labels >= USUAL_LABELS && self.labels / 2 >= self.sentences
    }

    /// How `a` and `b` differ, if for this person they are probably different labels.
    pub fn compare(self, a: &Keywords, b: &Keywords) -> Option<Labels> {
        if a.style() == Style::Sentence || b.style() == Style::Sentence || a.has_terms_of(b) {
            None
        } else if a.overlaps(b) {
            self.are_usual().then_some(Labels::Related)
        } else {
            Some(Labels::Unrelated)
        }
    }
}

/// Whether `text` is a path such as `Home > Chores > Laundry`, or a name such as `Meal_Preparation`.
fn is_label(text: &str) -> bool {
    text.len() <= MAX_LABEL_BYTES && (is_path(text) || is_name(text.trim()))
}

fn is_path(text: &str) -> bool {
    let is_level = |level: &str| {
        let is_content = |word: &str| Term::of(word).role() == Role::Content;
        words(level).count() == 1
            || words(level).count() <= MAX_LEVEL_WORDS && spellings(level).all(|word| is_content(&word))
    };
    SEPARATORS.iter().any(|separator| text.contains(separator) && text.split(separator).all(is_level))
}

fn is_name(text: &str) -> bool {
    text.contains('_') && !text.contains(char::is_whitespace)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_names_are_labels_and_sentences_are_not() {
        for label in ["Home > Chores > Laundry", "Work - Client calls", "health::sleep", "Meal_Preparation"] {
            assert!(is_label(label), "{label}");
        }
        for request in ["lights off", "quick one - what is the time", "run test_parser again", "e-mail Sam", ""] {
            assert!(!is_label(request), "{request}");
        }
    }
}
