//! Tells a label that was picked from a list from a request that was put into words.

use crate::{
    embed::term::{Role, Term, spellings},
    text::words,
};

/// What stands between the levels of a label.
const SEPARATORS: [&str; 7] = [" - ", " – ", " > ", " / ", " | ", "::", " › "];
const MAX_LEVEL_WORDS: usize = 3;
const MAX_LABEL_BYTES: usize = 96;

/// Whether `text` is a path such as `Home > Chores > Laundry`, or a name such as `Meal_Preparation`.
pub(super) fn is_label(text: &str) -> bool {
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
