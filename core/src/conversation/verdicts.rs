//! Finds the verdict on a lesson, also one given when the lesson had another wording and so another key.

use alloc::{string::String, vec::Vec};

use super::{gist::Gist, lesson::Lesson};
use crate::{
    Pattern,
    ledger::{self, Entry, Ledger, Verdict},
};

/// The verdicts on what conversation taught.
pub(crate) struct Verdicts<'l>(Vec<(&'l Entry, Vec<Gist>)>);

impl<'l> Verdicts<'l> {
    pub fn new(ledger: &'l Ledger) -> Self {
        let taught =
            ledger.entries.iter().filter(|entry| entry.subject.kind.is_taught() && entry.subject.key.is_some());
        Self(taught.map(|entry| (entry, senses(&entry.subject.description))).collect())
    }

    fn on(&self, lesson: &Lesson) -> Option<&'l Entry> {
        let keyed = |key: String| self.0.iter().find(|(entry, _)| entry.subject.key.as_ref() == Some(&key));
        let worded = || {
            self.0
                .iter()
                .find(|(_, said)| lesson.gist.as_ref().is_some_and(|own| said.iter().any(|said| own.restates(said))))
        };
        self.0.first().and_then(|_| lesson.keys().find_map(keyed).or_else(worded)).map(|(entry, _)| *entry)
    }

    pub(super) fn of(&self, lesson: &Lesson) -> Option<Verdict> {
        self.on(lesson)?.verdict
    }

    /// Sets the status and the final confidence of `lesson`'s `pattern`.
    pub(super) fn judge(&self, lesson: &Lesson, pattern: &mut Pattern) {
        ledger::apply(self.of(lesson), None, pattern);
    }

    /// The wishes and facts that the person confirmed, and that none of `lessons` stands for any longer.
    pub(super) fn orphans(&self, lessons: &[Lesson]) -> Vec<&'l Entry> {
        let stands = |entry: &&Entry| {
            let (key, said) = (entry.subject.key.as_deref().unwrap_or_default(), &entry.subject.description);
            // Which project it was is not kept, and `forget` leaves a word in brackets.
            let is_usable = !said.contains("this project") && !said.starts_with('(');
            entry.verdict == Some(Verdict::Confirmed) && key.starts_with("wish:") && is_usable
        };
        let mut orphans: Vec<&Entry> = self.0.iter().map(|(entry, _)| *entry).filter(stands).collect();
        for lesson in lessons.iter().take(if orphans.is_empty() { 0 } else { usize::MAX }) {
            let taken = self.on(lesson);
            orphans.retain(|entry| taken.is_none_or(|taken| taken.id != entry.id));
        }
        orphans
    }
}

/// The ways in which the turn behind `statement` may now be read: whole, or as a reason and a wish.
fn senses(statement: &str) -> Vec<Gist> {
    let plain = statement.replace(',', "");
    [statement, &plain]
        .into_iter()
        .chain(plain.split(" so "))
        .chain(statement.split(", "))
        .map(Gist::of_statement)
        .collect()
}
