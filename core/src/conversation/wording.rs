//! Turning what was said into a statement that stands alone in a prompt.

use alloc::{format, string::String};

use super::{
    mood,
    reading::{Span, cues},
};
use crate::text;

/// A longer statement is not learned: cutting it short could drop its "unless".
pub const MAX_STATEMENT_BYTES: usize = 260;

/// How much of a turn a statement quotes.
pub const QUOTED_CHARS: usize = 70;

const FROM_THE_USER: &[(&str, &str)] =
    &[("me", "the user"), ("my", "the user's"), ("mine", "the user's"), ("dont", "don't"), ("doesnt", "doesn't")];
const FROM_THE_ASSISTANT: &[(&str, &str)] = &[("your", "the user's"), ("you're", "the user is")];

/// The person's sentence: in quotation marks if they are its subject, since no rewriting of that is safe.
pub fn own_sentence(span: Span) -> String {
    let mark = if span.has_question_mark() && !mood::orders(span) { "?" } else { "" };
    match cues!["i|im|ive|id|we|weve|our|myself", "^ were|ill", "as a|an|someone"].occur_in(span) {
        true => format!("Said \"{}{mark}\"", replacing(span, &[])),
        false => about_user(span) + mark,
    }
}

/// `draft`, saying that it holds in one project.
pub fn in_this_project(draft: &str) -> String {
    format!("{} in this project", draft.strip_suffix(" here").unwrap_or(draft))
}

/// The person's words, with "me" and "my" said of them.
pub fn about_user(span: Span) -> String {
    replacing(span, FROM_THE_USER)
}

/// The assistant's words to the person, about them.
pub fn about_addressee(span: Span) -> String {
    replacing(span, FROM_THE_ASSISTANT)
}

fn replacing(span: Span, pronouns: &[(&str, &str)]) -> String {
    let mut text = String::with_capacity(span.text().len() + 16);
    for (gap, word) in span.pieces() {
        let spelled = |pronoun: &str| {
            word.chars().map(|c| if c == '’' { '\'' } else { c.to_ascii_lowercase() }).eq(pronoun.chars())
        };
        // A wide gap holds words that were left out as not the person's own.
        text.push_str(if gap.contains(char::is_alphanumeric) { " " } else { gap });
        text.push_str(pronouns.iter().find(|(pronoun, _)| spelled(pronoun)).map_or(word, |(_, third)| third));
    }
    if text.matches('(').count() > text.matches(')').count() {
        text.push(')');
    }
    text
}

/// `draft` on one line and with a capital, unless it starts with an identifier. `None` if it is empty or too long.
pub fn statement(draft: &str) -> Option<String> {
    let mut line = text::one_line(draft).into_owned();
    let first_word = line.split([' ', ',', ':']).next()?;
    if first_word.chars().all(|c| c.is_ascii_lowercase() || "'’-".contains(c)) {
        line.get_mut(..1)?.make_ascii_uppercase();
    }
    (line.len() <= MAX_STATEMENT_BYTES).then_some(line)
}
