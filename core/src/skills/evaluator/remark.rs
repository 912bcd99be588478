//! Reads an English remark: what it reviews, and which issues it flags. The word lists are model-written.

use alloc::{format, string::String, vec::Vec};

use crate::{
    embed::term::{Role, Term},
    suffix,
    text::{self, is_listed},
};

/// A longer text is a brief or a paste, whose start says what it is about.
const READ_BYTES: usize = 400;
const MOST_TOPICS: usize = 12;
const SUBJECT_WORDS: usize = 3;
const ISSUE_WORDS: usize = 3;

const REVIEW_VERBS: &str = "review reviewing reviewed proofread critique audit inspect evaluate assess vet";
/// These ask for a review only before `the`, `this` and the like: not "check if" or "look up".
const LOOSE_REVIEW_VERBS: &str = "check checked checking look looked looking read go went feedback thoughts comments";
const AFTER_VERB: &str = "at over through on of";
const POINTERS: &str = "this these that those";
const DETERMINERS: &str = "the this these that those my your our his her their a an another";
/// Words that find fault, and say nothing of what the fault is.
const FLAW_CUES: &str = "no not never without missing misses lacks lack lacking needs need forgot forgets forgotten omits \
    should must too isnt arent doesnt dont didnt cant cannot wont shouldnt hasnt havent wasnt wheres";
/// "The migration lacks an index" judges a piece of work, where "the card isn't working" doesn't.
const LACKS: &str = "no missing lacks needs without";
/// Words that find fault and name it.
const FLAWS: &str = "wrong broken unsafe unclear vague confusing outdated inconsistent incorrect hardcoded duplicated \
    irreversible typo typos";
/// What follows one of these only says where the issue is.
const PLACES: &str = "on in for of to from at when while because so since during with if after before";
const CLAUSE_WORDS: &str = "and but also plus";
const PRONOUNS: &str = "it its there theres they theyre you youre still also and again same";
/// Words that occur in remarks on any issue.
const NEUTRAL: &str = "add include use put see find found seems seem looks look good great fine lgtm nice still yet even \
    proper properly new latest last next another more enough very way much always either only one step think tell \
    sure issue issues problem problems thats theres theyre up out";
/// Verbs that make one word with their particle: "rolled back" is "rollback".
const PARTICLES: &str = "back up out";

struct Word<'t> {
    written: &'t str,
    /// In lower case, without apostrophes.
    plain: String,
    /// `None` for a word with no meaning of its own here.
    term: Option<Term>,
}

impl Word<'_> {
    fn is(&self, list: &str) -> bool {
        is_listed(list, &self.plain)
    }

    fn finds_fault(&self) -> bool {
        self.is(FLAW_CUES) || self.is(FLAWS)
    }
}

/// A text as clauses of words.
pub(super) struct Reading<'t> {
    clauses: Vec<Vec<Word<'t>>>,
}

/// One thing that a remark says of its subject.
pub(super) struct Issue {
    pub wording: String,
    /// Its first words of substance, each with its spelling.
    pub words: Vec<(Term, String)>,
    /// Whether it is worded as a fault; "locks the table" is not.
    pub is_fault: bool,
}

impl<'t> Reading<'t> {
    pub fn of(text: &'t str) -> Self {
        let text = text::prefix(text, READ_BYTES);
        let mut clauses = Vec::new();
        for part in text.split([':', ';', ',', '!', '?', '\n', '(', ')', '–', '—']).flat_map(|part| part.split(". "))
        {
            for part in part.split(" - ") {
                let mut words = words(part);
                while let Some(at) = words.iter().position(|word| word.is(CLAUSE_WORDS)) {
                    clauses.push(words.drain(..=at).take(at).collect());
                }
                clauses.push(words);
            }
        }
        clauses.retain(|clause: &Vec<Word>| !clause.is_empty());
        Self { clauses }
    }

    fn words(&self) -> impl Iterator<Item = &Word<'t>> {
        self.clauses.iter().flatten()
    }

    pub fn flags_something(&self) -> bool {
        self.words().any(Word::finds_fault)
    }

    /// Whether it names no subject of its own, as in "it has no index" or "missing a rollback".
    pub fn is_follow_up(&self) -> bool {
        self.words().next().is_some_and(|first| first.is(PRONOUNS) || first.finds_fault())
    }

    /// What a statement such as "this migration locks the table" is about.
    pub fn opening_subject(&self) -> Vec<Term> {
        let statement = self.clauses.first().filter(|clause| clause[0].is(DETERMINERS));
        statement.map(|clause| noun_phrase(clause)).unwrap_or_default()
    }

    pub fn topics(&self) -> Vec<Term> {
        self.words().filter_map(|word| word.term).take(MOST_TOPICS).collect()
    }

    /// The words for the thing under review: the object of "review", the word before a closing
    /// "review", "this thing" when it is found fault with, or "the thing" that lacks something.
    pub fn reviewed(&self) -> Vec<Term> {
        let flags_something = self.flags_something();
        let object = |clause: &[Word]| {
            (0..clause.len()).find_map(|at| {
                let (word, rest) = (&clause[at], &clause[at + 1..]);
                let rest = &rest[rest.iter().take_while(|word| word.is(AFTER_VERB)).count()..];
                let named = if word.is(REVIEW_VERBS) && rest.is_empty() {
                    noun_phrase(&clause[..at])
                } else if word.is(REVIEW_VERBS)
                    || word.is(LOOSE_REVIEW_VERBS)
                        && rest.first().is_some_and(|next| next.is("the") || next.is(POINTERS))
                    || word.is(POINTERS) && flags_something
                {
                    noun_phrase(rest)
                } else {
                    Vec::new()
                };
                (!named.is_empty()).then_some(named)
            })
        };
        let lacking = || self.clauses.first()?.iter().any(|word| word.is(LACKS)).then(|| self.opening_subject());
        self.clauses.iter().find_map(|clause| object(clause)).or_else(lacking).unwrap_or_default()
    }

    /// How `subject` is written here, with the word before it if that is one of substance.
    pub fn naming(&self, subject: Term) -> Option<(Option<&str>, &str)> {
        self.clauses.iter().find_map(|clause| {
            let at = clause.iter().position(|word| word.term == Some(subject))?;
            Some((clause[..at].last().filter(|word| word.term.is_some()).map(|word| &*word.plain), &*clause[at].plain))
        })
    }

    pub fn issues(&self, subject: Term) -> Vec<Issue> {
        let issue = |clause: &Vec<Word>| {
            let fault = clause.iter().position(Word::finds_fault);
            let named = clause.iter().position(|word| word.term == Some(subject));
            let start = match (named, fault) {
                (Some(named), Some(fault)) if fault < named => 0,
                // "The migration for orders has no index" says nothing against orders.
                (Some(named), Some(fault)) if clause[named + 1].is(PLACES) => fault,
                (Some(_), None) if clause.iter().any(|word| word.is(REVIEW_VERBS) || word.is(LOOSE_REVIEW_VERBS)) => {
                    return None;
                }
                (Some(named), _) => named + 1,
                (None, _) => 0,
            };
            let (said, mut words) = (&clause[start..], Vec::new());
            let said = &said[said
                .iter()
                .take_while(|word| word.is(PRONOUNS) || word.plain.starts_with(char::is_numeric))
                .count()..];
            if said.first()?.is(PLACES) && fault.is_none() {
                return None;
            }
            for word in said {
                match word.term.filter(|term| *term != subject) {
                    _ if word.is(PLACES) && !words.is_empty() => break,
                    Some(term) if words.len() < ISSUE_WORDS => words.push((term, word.plain.clone())),
                    _ => {}
                }
            }
            let wording = said.iter().map(|word| word.written).collect::<Vec<_>>().join(" ");
            (!words.is_empty()).then_some(Issue { wording, words, is_fault: fault.is_some() })
        };
        self.clauses.iter().filter_map(issue).collect()
    }
}

fn noun_phrase(words: &[Word]) -> Vec<Term> {
    let is_lead = |word: &&Word| {
        word.is(DETERMINERS) || word.is(NEUTRAL) || word.plain.ends_with('s') && word.written.contains('\'')
    };
    words
        .iter()
        .skip_while(is_lead)
        .map_while(|word| word.term.filter(|_| !word.finds_fault()))
        .take(SUBJECT_WORDS)
        .collect()
}

fn words(clause: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word> = Vec::new();
    for written in text::words(clause) {
        let plain: String = written.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
        if let Some(verb) = words.last_mut().filter(|verb| verb.term.is_some() && is_listed(PARTICLES, &plain)) {
            let stem = suffix::stem(&verb.plain, &[&["ing", "ed", "s"]], 0);
            verb.plain = format!("{stem}{plain}");
            verb.term = term(&verb.plain);
            words.push(Word { written, plain, term: None });
        } else {
            words.push(Word { written, term: term(&plain), plain });
        }
    }
    words
}

fn term(word: &str) -> Option<Term> {
    let lists = [REVIEW_VERBS, LOOSE_REVIEW_VERBS, DETERMINERS, FLAW_CUES, PLACES, PRONOUNS, NEUTRAL];
    // "Unindexed" and "no index" are one issue, and so are "irreversible" and "can't be reverted".
    let root = match word.strip_prefix("un").filter(|root| root.len() > 4 && root.ends_with("ed")) {
        _ if is_listed("irreversible reversible reverse reversed undone", word) => "revert",
        root => root.unwrap_or(word),
    };
    Some(Term::of(root)).filter(|term| term.role() == Role::Content && !lists.iter().any(|list| is_listed(list, word)))
}
