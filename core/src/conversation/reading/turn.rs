//! Splitting a turn into words, clauses and sentences.

use alloc::vec::Vec;

use super::{
    lexicon::{Class, spelling_hash},
    span::Span,
    word::{Pause, Word},
};
use crate::text;

/// Signals come early in a turn; these bound the work on a long one.
const MAX_WORDS: usize = 96;
const MAX_BYTES: usize = 2048;

/// The start of a turn, split into words.
pub struct Turn<'a> {
    pub(super) text: &'a str,
    pub(super) words: Vec<Word>,
}

impl<'a> Turn<'a> {
    /// Every word of `text`; a quotation counts as one.
    pub fn verbatim(text: &'a str) -> Self {
        let text = text::prefix(text, MAX_BYTES);
        let mut words: Vec<Word> = Vec::with_capacity(MAX_WORDS.min(text.len() / 3 + 1));
        let mut at = 0;
        while let Some(c) = text[at..].chars().next() {
            let word = if let Some(end) = quotation_end(text, at, c) {
                Word::quoted(text, at, end)
            } else if let Some(end) = word_end(text, at, c) {
                Word::new(text, at, end, words.last().is_none_or(|word| word.pause >= Pause::Sentence))
            } else {
                if let Some(last) = words.last_mut() {
                    last.pause = last.pause.max(pause_at(text, at, c, last));
                }
                at += c.len_utf8();
                continue;
            };
            if words.len() == MAX_WORDS {
                // Half a sentence may say the opposite of the whole.
                let whole = words.iter().rposition(|word| word.pause >= Pause::Sentence);
                words.truncate(whole.map_or(MAX_WORDS, |last| last + 1));
                break;
            }
            at = word.end;
            words.push(word);
        }
        mark_joined_clauses(&mut words);
        mark_clause_edges(&mut words);
        Self { text, words }
    }

    pub fn span(&self) -> Span<'_> {
        Span::new(self.text, &self.words)
    }
}

/// The end of the quotation that `opener` starts at `at`, if it starts one.
fn quotation_end(text: &str, at: usize, opener: char) -> Option<usize> {
    let closer = match opener {
        '"' | '`' | '\'' => opener,
        '“' => '”',
        '‘' => '’',
        '«' => '»',
        _ => return None,
    };
    let inner = at + opener.len_utf8();
    let mut ends = text[inner..].match_indices(closer).map(|(offset, mark)| inner + offset + mark.len());
    ends.find(|&end| !text[end..].starts_with(char::is_alphanumeric))
}

/// The end of the word that `first` starts at `at`. `UTC+08:00`, `--force` and an emoji are each one word.
fn word_end(text: &str, at: usize, first: char) -> Option<usize> {
    let rest = &text[at..];
    if matches!(first, '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1f3fa}' | '\u{1f400}'..='\u{1faff}') {
        return Some(at + first.len_utf8());
    }
    let sigils = rest.bytes().take(3).take_while(|byte| b"-./~$#@_+".contains(byte)).count();
    let detached = || text[..at].chars().next_back().is_none_or(char::is_whitespace);
    if !rest[sigils..].starts_with(char::is_alphanumeric) || sigils > 0 && !detached() {
        return None;
    }
    let (mut end, mut previous) = (sigils, first);
    for (offset, c) in rest[sigils..].char_indices() {
        let after = sigils + offset + c.len_utf8();
        let next = || rest[after..].chars().next().unwrap_or(' ');
        let belongs = match c {
            '_' | '+' | '#' | '%' | '°' => true,
            '\'' | '’' | '/' | '@' | '=' | '&' => next().is_alphanumeric(),
            '.' => next().is_alphanumeric() && !(previous.is_lowercase() && next().is_uppercase()),
            ':' | ',' => previous.is_numeric() && next().is_numeric(),
            '-' => next().is_numeric() || sigils > 0 && next().is_alphabetic(),
            _ => c.is_alphanumeric(),
        };
        if !belongs {
            break;
        }
        (end, previous) = (after, c);
    }
    Some(at + end)
}

/// The pause made by the character `c` at `at`, which follows the word `last`.
fn pause_at(text: &str, at: usize, c: char, last: &Word) -> Pause {
    const ABBREVIATIONS: [&str; 8] = ["mr", "mrs", "ms", "dr", "st", "vs", "e.g", "i.e"];
    match c {
        '?' => Pause::Question,
        '.' if ABBREVIATIONS.iter().any(|short| text[last.start..at].eq_ignore_ascii_case(short)) => Pause::None,
        '.' | '!' | '\n' => Pause::Sentence,
        ',' | ';' | ':' | '—' | '–' | '…' => Pause::Clause,
        '-' if at > last.end => Pause::Clause,
        _ => Pause::None,
    }
}

/// Speech comes without commas, so "but" and "so" start a clause on their own.
fn mark_joined_clauses(words: &mut [Word]) {
    const BUT: u32 = spelling_hash(b"but");
    const SO: u32 = spelling_hash(b"so");
    for at in 2..words.len().saturating_sub(2) {
        let next = &words[at + 1];
        let leads_on = !next.is(Class::Degree) && (!next.is_content() || next.is(Class::Verb) || next.is(Class::Light));
        if words[at].hash == BUT || words[at].hash == SO && leads_on {
            words[at - 1].closes = true;
            words[at + 1].opens = true;
        }
    }
}

fn mark_clause_edges(words: &mut [Word]) {
    for clause in words.split_inclusive_mut(|word| word.pause != Pause::None) {
        let fillers = clause.iter().take_while(|word| word.is(Class::Filler)).count();
        clause.iter_mut().take(fillers + 1).for_each(|word| word.opens = true);
        let tail = clause.iter().rev().take_while(|word| word.is(Class::Tail)).count();
        clause.iter_mut().rev().take(tail + 1).for_each(|word| word.closes = true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_flags_and_quotations_stay_whole() {
        let turn = Turn::verbatim("It's UTC-08:00, pass --no-verify to 'don't panic' in ./src/main.rs.");
        let words: Vec<_> = turn.span().pieces().map(|(_, word)| word).collect();
        assert_eq!(words, ["It's", "UTC-08:00", "pass", "--no-verify", "to", "'don't panic'", "in", "./src/main.rs"]);
    }
}
