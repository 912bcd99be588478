//! Finds secrets in text. Each rule looks at one word and what follows it, and sits beside its samples.

mod assignments;
mod cards;
mod commands;
mod names;
mod spoken;
mod tokens;

use alloc::{borrow::Cow, string::String, vec::Vec};
use core::ops::Range;

pub(super) use assignments::is_secret_field;
pub(super) use spoken::{answers_with_secret, may_answer_with_secret};

pub(crate) const MARK: &str = "[redacted]";
/// How far the rules look for the words around a secret.
const SENTENCE_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    All,
    /// For ids and paths, which often look like cards or random keys without being either.
    Unmistakable,
}

/// A run of ASCII letters, digits, `_` and `-`, in its text.
struct Word<'t> {
    text: &'t str,
    before: &'t str,
    word: &'t str,
    /// The word and all after it.
    onward: &'t str,
    /// The word in lower case, if it is short enough to be a keyword.
    lower: heapless::String<64>,
}

impl<'t> Word<'t> {
    fn after(&self) -> &'t str {
        &self.onward[self.word.len()..]
    }

    /// The words before it in its sentence, nearest first.
    fn earlier(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let near = ending(self.before, SENTENCE_BYTES);
        let sentence = [". ", "? ", "! ", "\n"].iter().fold(near, |rest, end| rest.rsplit(end).next().unwrap_or(rest));
        sentence.rsplit(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
    }

    fn previous(&self) -> &'t str {
        self.earlier().next().unwrap_or_default()
    }
}

/// Returns the secret as a slice of the word's text, at or after the word.
type Rule = for<'t> fn(&Word<'t>) -> Option<&'t str>;

const UNMISTAKABLE: [Rule; 5] =
    [tokens::private_key, tokens::branded, tokens::bot_token, tokens::webhook, assignments::url_password];
const BY_CONTEXT: [Rule; 10] = [
    tokens::random,
    assignments::named_value,
    assignments::bearer,
    commands::sql_password,
    commands::piped_password,
    cards::card_number,
    spoken::told_secret,
    spoken::named_afterwards,
    spoken::code_for_lock,
    spoken::seed_phrase,
];

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// The longest start of `text` whose characters all pass.
fn leading(text: &str, passes: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !passes(c)).unwrap_or(text.len())]
}

/// Where `part`, a slice of `text`, starts in it.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// What follows `part`, a slice of `text`.
fn beyond<'t>(text: &'t str, part: &str) -> &'t str {
    &text[offset(text, part) + part.len()..]
}

/// The end of `text`, of about `bytes`.
fn ending(text: &str, bytes: usize) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(bytes))..]
}

/// `text` with each secret replaced by [`MARK`].
pub(super) fn redact(text: &str, rules: Rules) -> Cow<'_, str> {
    let mut secrets = find(text, rules);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    secrets.sort_by_key(|secret| secret.start);
    let (mut redacted, mut copied) = (String::new(), 0);
    for secret in secrets {
        if secret.start >= copied {
            redacted.extend([&text[copied..secret.start], MARK]);
        }
        copied = copied.max(secret.end);
    }
    Cow::Owned(redacted + &text[copied..])
}

fn find(text: &str, rules: Rules) -> Vec<Range<usize>> {
    let by_context = if rules == Rules::All { &BY_CONTEXT[..] } else { &[] };
    let (mut secrets, mut at) = (Vec::<Range<usize>>::new(), 0);
    while let Some(gap) = text[at..].find(is_word_char) {
        let (before, onward) = text.split_at(at + gap);
        let word = leading(onward, is_word_char);
        let mut lower = heapless::String::try_from(word).unwrap_or_default();
        lower.make_ascii_lowercase();
        let word = Word { text, before, word, onward, lower };
        let found = UNMISTAKABLE.iter().chain(by_context).filter_map(|rule| rule(&word));
        let arguments = if rules == Rules::All { commands::password_arguments(&word) } else { Vec::new() };
        for secret in found.chain(arguments).filter(|secret| !secret.is_empty() && !secret.starts_with(MARK)) {
            let start = offset(text, secret);
            secrets.push(start..start + secret.len());
        }
        at = before.len() + word.word.len();
        // Skipping what is already known to be secret keeps the scan linear.
        at = secrets.last().filter(|secret| secret.contains(&at)).map_or(at, |secret| secret.end);
    }
    secrets
}

#[cfg(test)]
mod samples {
    use super::*;

    /// Each sample marks its secrets with `«` and `»`, or has none.
    pub fn check(samples: &[&str]) {
        for sample in samples {
            let expected: String =
                sample.split(['«', '»']).enumerate().map(|(n, part)| if n % 2 == 1 { MARK } else { part }).collect();
            assert_eq!(redact(&sample.replace(['«', '»'], ""), Rules::All), expected);
            assert_eq!(redact(&expected, Rules::All), expected, "redacting again changed it");
        }
    }

    #[test]
    fn no_mixture_of_cues_panics() {
        let pieces = "password|pin| is |=|:|\"|'|\\| |\n|é|密|-p|--token|mysql|https://|@|4111|sk-|eyJ|.|-----BEGIN |PRIVATE KEY|echo|<<<|curl |-u|sqlplus |`|<|>|unlock |code|\u{a0}|one";
        let (pieces, mut rng): (Vec<_>, _) = (pieces.split('|').collect(), fastrand::Rng::with_seed(8));
        let changed = (0..20_000).filter(|_| {
            let text: String = (0..rng.usize(..12)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            redact(&text, Rules::All) != text
        });
        assert!(changed.count() > 100);
    }
}
