//! Secrets that are said in a sentence, as in "my PIN is four eight two one". The cues are English.

use super::{Word, assignments::argument};
use crate::text::{self, is_listed};

const NUMBER_WORDS: &str = "zero oh one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand double triple";
/// What follows "my password is" when the password is only talked about.
const REMARKS: &str = "a about also always an bad being broken case changed correct expired expiring for going hashed in incorrect invalid \
    it long lost missing my no not on optional required reset right safe saved secure sent set short still stored strong that the this \
    too used valid very weak working wrong";
const CODE_OWNERS: &str = "access alarm door entry garage gate lock login pass safe security unlock verification with";
const SENTENCE_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Told {
    Number,
    Password,
    Key,
}

fn kind_of(word: &str, previous: &str) -> Option<Told> {
    match word {
        "pin" | "passcode" | "cvv" | "cvc" | "otp" | "ssn" => Some(Told::Number),
        "code" | "combination" if is_listed(CODE_OWNERS, &previous.to_ascii_lowercase()) => Some(Told::Number),
        "password" | "passphrase" => Some(Told::Password),
        "key" | "token" | "secret" => Some(Told::Key),
        _ => None,
    }
}

/// The value after a secret's name: right after it, or after "is", "to" or a colon a few words on.
pub(super) fn told_secret<'t>(at: &Word<'t>) -> Option<&'t str> {
    let previous = if at.lower.starts_with("co") { at.before.trim_end().rsplit(' ').next()? } else { "" };
    let told = kind_of(&at.lower, previous)?;
    let mut rest = at.after();
    let mut link = "";
    for position in 0..7 {
        if let Some(after) =
            rest.strip_prefix("'s").or_else(|| rest.strip_prefix("’s")).or_else(|| rest.strip_prefix(':'))
        {
            (link, rest) = ("is", after);
        }
        rest = rest.strip_prefix(' ')?.trim_start_matches(' ');
        let word = super::leading(rest, |c| c.is_alphanumeric() || c == '-');
        let is_link = ["is", "was", "now", "to", "as"].iter().find(|link| word.eq_ignore_ascii_case(link));
        if is_link.is_none()
            && (position == 0 || !link.is_empty())
            && let Some(value) = value(told, rest, matches!(link, "is" | "was"))
        {
            return Some(value);
        }
        (link, rest) = (is_link.copied().unwrap_or_default(), &rest[word.len()..]);
    }
    None
}

/// A plain word counts as a password only when it `is_stated` to be one.
fn value(told: Told, text: &str, is_stated: bool) -> Option<&str> {
    let word = argument(text::prefix(text, SENTENCE_BYTES))?.trim_end_matches(['.', '?']);
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    match told {
        Told::Key => (has_digit && word.len() >= 12 && !word.contains('/')).then_some(word),
        Told::Number => number(text),
        Told::Password if text.starts_with(['"', '\'']) => Some(word),
        Told::Password => number(text).or_else(|| match has_digit {
            true => (word.len() >= 4).then_some(word),
            false => (is_stated && !is_listed(REMARKS, &word.to_lowercase())).then(|| clause(text)),
        }),
    }
}

/// A passphrase of several words runs to the end of its clause.
fn clause(text: &str) -> &str {
    let line = super::leading(text::prefix(text, SENTENCE_BYTES), |c| c != '\n');
    [", ", ". ", " and ", " so ", " but "].iter().fold(line, |clause, end| clause.split(end).next().unwrap_or(clause))
}

/// Three or more digits that `text` starts with, as figures or words.
fn number(text: &str) -> Option<&str> {
    let text = text::prefix(text, SENTENCE_BYTES).trim_start_matches(['"', '\'']);
    let (mut digits, mut end, mut at) = (0, 0, 0);
    for piece in text.split_inclusive([' ', '-']) {
        let word = super::leading(piece, |c| c.is_ascii_alphanumeric());
        digits += match word {
            "" => break,
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => word.len(),
            _ if is_listed(NUMBER_WORDS, &word.to_ascii_lowercase()) => 1 + usize::from(word.len() > 5),
            _ => break,
        };
        (end, at) = (at + word.len(), at + piece.len());
        if !matches!(&piece[word.len()..], " " | "-" | ", ") {
            break;
        }
    }
    (digits >= 3).then(|| &text[..end])
}

/// Whether `answer` is the PIN or password that `question` asked for.
pub(in crate::privacy) fn answers_with_secret(question: &str, answer: &str) -> bool {
    let last_sentence = question
        .trim_end_matches(['.', '?', ':', ' '])
        .rsplit(['.', '?', '!', '\n'])
        .next()
        .unwrap_or(question)
        .to_lowercase();
    let words = text::words(&last_sentence);
    let asks = words.clone().any(|word| is_listed("what what's enter say tell give provide type need", word));
    let wanted = words.clone().zip([""].into_iter().chain(words)).find_map(|(word, previous)| kind_of(word, previous));
    let mut said = answer.split_whitespace();
    asks && match wanted {
        Some(Told::Password) if said.clone().count() == 1 => !is_listed(
            "cancel no nevermind ok okay skip stop sure why yes",
            &answer.trim().trim_end_matches(['.', '?', '!']).to_lowercase(),
        ),
        Some(told) if said.clone().count() <= 10 => {
            said.any(|word| answer.find(word).and_then(|start| value(told, &answer[start..], false)).is_some())
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::{super::samples::check, *};

    #[test]
    fn told_secrets_are_found() {
        check(&[
            "My PIN is «4821».",
            "my pin number is «four eight two one» thanks",
            "the pin for my debit card is «4 8 2 1»",
            "disarm the alarm with code «4821»",
            "the password to the wifi is «purple horse», remember it",
            "my password is «Swordfish»",
            "change my password to «hunter2» now",
            "my api key is «abc123def456ghi»",
        ]);
    }

    #[test]
    fn talk_about_them_is_left() {
        check(&[
            "my password is not working",
            "reset my password to something stronger",
            "I forgot my PIN, what is the limit",
            "pin this note to the board",
            "set pin 17 to high",
            "the status code is 404 and the key is missing",
        ]);
    }

    #[test]
    fn an_answer_is_secret_when_a_secret_was_asked_for() {
        assert!(answers_with_secret("Sure. What is your PIN?", "it's 4821"));
        assert!(answers_with_secret("Please say the password.", "swordfish"));
        assert!(!answers_with_secret("Please say the password.", "Cancel."));
        assert!(!answers_with_secret("Your PIN is changed. What else?", "set a timer for 100 seconds"));
    }
}
