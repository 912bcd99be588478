//! Turning what was said into a statement that stands alone in a prompt.

use alloc::string::String;

use super::reading::Span;
use crate::text;

/// A longer statement is not learned: cutting it short could drop its "unless".
pub const MAX_STATEMENT_BYTES: usize = 180;

/// How much of a turn a statement quotes.
pub const QUOTED_CHARS: usize = 70;

/// "They" agrees with verbs as "I" does, so no verb but "am" has to change.
const FROM_THE_USER: &[(&str, &str)] = &[
    ("i", "they"),
    ("im", "they're"),
    ("i'm", "they're"),
    ("i've", "they've"),
    ("ive", "they've"),
    ("i'd", "they'd"),
    ("i'll", "they'll"),
    ("me", "the user"),
    ("my", "the user's"),
    ("mine", "the user's"),
    ("myself", "themselves"),
    ("we", "they"),
    ("we're", "they're"),
    ("our", "their"),
    ("dont", "don't"),
    ("didnt", "didn't"),
    ("doesnt", "doesn't"),
    ("theres", "there's"),
];
const FROM_THE_ASSISTANT: &[(&str, &str)] = &[("your", "the user's"), ("you're", "the user is")];

/// The person's words, after a subject that already names them.
pub fn about_them(span: Span) -> String {
    about_user(span).replace("the user's", "their").replace("the user", "them")
}

/// The person's words, about them.
pub fn about_user(span: Span) -> String {
    let text = replacing(span, FROM_THE_USER);
    let Some(at) = text.find("they ") else { return text };
    // Once they are "they", "the user" would read as somebody else.
    let (head, rest) = text.split_at(at);
    let rest = rest.replace("they am ", "they are ").replace("they was ", "they were ");
    [head, &rest.replace("the user's", "their")].concat()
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
