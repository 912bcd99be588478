//! Joins rules to the habits, the ledger and the prompt block.

use alloc::{collections::BTreeSet, string::String, vec::Vec};
use core::ops::ControlFlow;

use super::{
    Engine,
    folds::{ConversationFold, ModelUse, visit_log},
};
use crate::{
    Error, EventKey, Moment, Pattern, PatternKind, SkillKind, Timestamp,
    conversation::Gist,
    habit::Habit,
    ledger::{Entry, Ledger, Stage, Verdict},
    rules::{Candidates, Rule, section},
    skills::pitfall,
    store::{Shelf, Store},
};

/// The decisions on rules among `entries`, each with the sense of what it was about.
fn decisions<'l>(entries: impl IntoIterator<Item = &'l Entry>) -> Vec<(&'l Entry, Gist)> {
    let rules = entries.into_iter().filter(|entry| entry.subject.kind == PatternKind::Rule);
    rules.map(|entry| (entry, Gist::of_statement(&entry.subject.description))).collect()
}

fn is_about(entry: &Entry, said: &Gist, rule: &Rule) -> bool {
    rule.has_had_id(&entry.id) || rule.restates(said) && entry.subject.may_be_about(rule.project.as_deref())
}

/// Whether nearly all quotes of `rule` are, word for word, requests for one procedure. Its skill then says the same.
fn is_only_a_request(rule: &Pattern, habits: &[Habit]) -> bool {
    habits.iter().filter_map(|habit| habit.procedure.as_ref()).any(|procedure| {
        let is_asked = |quote: &&String| procedure.wordings.iter().any(|wording| wording.eq_ignore_ascii_case(quote));
        4 * rule.examples.iter().filter(is_asked).count() >= 3 * rule.examples.len()
    })
}

/// The ids of the approved rules that the person has since taken back.
pub(super) fn withdrawn(candidates: &Candidates, ledger: &Ledger) -> Vec<String> {
    let is_withdrawn = |(entry, said): &(&Entry, Gist)| {
        let own = candidates.all().iter().filter(|rule| is_about(entry, said, rule));
        own.max_by_key(|rule| rule.last).is_some_and(|rule| rule.is_withdrawn)
    };
    let approved = ledger.entries.iter().filter(|entry| entry.stage() == Some(Stage::Approved));
    decisions(approved).into_iter().filter(is_withdrawn).map(|(entry, _)| entry.id.clone()).collect()
}

impl<S: Store> Engine<S> {
    /// `document`, such as an `AGENTS.md`, with the approved rules and pitfalls of `project` in a marked section.
    /// The rest of it stays as it is. Also returns those rules.
    pub fn with_rules(
        &mut self,
        document: &str,
        project: Option<&str>,
        now: Moment,
    ) -> Result<(String, Vec<String>), Error> {
        self.call(|engine| {
            let ledger = engine.healed_ledger()?;
            let withdrawn = withdrawn(&engine.conversation(now)?.candidates, &ledger);
            let mut lines = engine.rule_lines(&ledger, &withdrawn, project);
            lines.extend(engine.pitfall_lines(&ledger, project, now)?);
            Ok((section::with_rules(document, &lines)?, lines))
        })
    }

    /// Adds the rules that are worth listing. Of several that one decision is about, the first speaks for all.
    pub(super) fn add_rules(&mut self, habits: &mut Vec<Habit>, ledger: &Ledger, now: Moment) -> Result<(), Error> {
        let (decisions, mut taken) = (decisions(&ledger.entries), BTreeSet::new());
        let candidates = &self.conversation(now)?.candidates;
        for rule in candidates.listed() {
            let own = decisions.iter().filter(|(entry, said)| is_about(entry, said, rule)).map(|(entry, _)| *entry);
            let entry = own.max_by_key(|entry| (entry.verdict == Some(Verdict::Denied), entry.stage()));
            let mut pattern = rule.pattern();
            pattern.id = entry.map_or(pattern.id, |entry| entry.id.clone());
            if taken.insert(pattern.id.clone()) {
                let covered_by = (is_only_a_request(&pattern, habits).then(|| "the procedure for that request".into()))
                    .or_else(|| candidates.has_stronger_twin(rule).then(|| "a rule that says the same".into()));
                habits.push(Habit { covered_by, ..Habit::new(pattern, Vec::new()) }.decided(entry));
            }
        }
        Ok(())
    }

    /// What the approved rules of `project` tell an assistant.
    pub(super) fn rule_lines(&mut self, ledger: &Ledger, withdrawn: &[String], project: Option<&str>) -> Vec<String> {
        let approved = ledger.skills().filter(|(entry, skill)| {
            let holds = !entry.is_refused() && !withdrawn.contains(&entry.id);
            (skill.kind, skill.stage) == (SkillKind::Rule, Stage::Approved) && holds
        });
        // A document that can't be read must not cost the session its context.
        let documents = approved.filter_map(|(_, skill)| self.store.read_skill(Shelf::User, &skill.name).ok()?);
        documents.filter_map(|document| pitfall::block_line(&document, project)).collect()
    }

    /// The turns that taught or repeated `pattern`, which is a lesson or a rule.
    pub(super) fn turns_behind(&mut self, pattern: &Pattern) -> Result<BTreeSet<EventKey>, Error> {
        let Self { store, vectors, .. } = self;
        let (mut fold, mut keys) = (ConversationFold::default(), BTreeSet::new());
        visit_log(store, None, Timestamp::MAX, |store, key, event| {
            fold.observe(key, event, &mut vectors.reader(store, ModelUse::Allowed))?;
            let is_behind = match &pattern.key {
                Some(lesson) => fold.lessons.was_taught_by(lesson, key),
                None => fold.candidates.all().iter().any(|rule| rule.last == key && rule.has_had_id(&pattern.id)),
            };
            let is_quoted = |example: &String| event.description.trim().starts_with(example.trim_end_matches('…'));
            keys.extend((is_behind || pattern.examples.iter().any(is_quoted)).then_some(key));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(keys)
    }
}
