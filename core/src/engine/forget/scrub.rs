//! Takes forgotten text out of decisions and skills.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    string::String,
    vec::Vec,
};
use core::ops::ControlFlow;

use super::selection::Picker;
use crate::{
    Error, Timestamp, action,
    engine::{Engine, folds::visit_log},
    ledger::{Change, Corrections, Entry, Ledger, Sample, Stage},
    privacy::Wanted,
    skills::document,
    store::{Shelf, Store},
};

const FORGOTTEN: &str = "(forgotten)";

/// The text that has to leave the decisions and the skills.
pub(super) struct Doomed {
    /// Wordings, actions and categories of which no event is left.
    texts: BTreeSet<String>,
    banned: Option<Wanted>,
    any_event: bool,
}

impl Doomed {
    fn holds_banned(&self, text: &str) -> bool {
        self.banned.as_ref().is_some_and(|banned| banned.is_in(text))
    }

    /// Whether `store` has an event to erase, or may have the text in bytes that no record shows.
    pub fn may_be_in(&self, store: &mut impl Store) -> Result<bool, Error> {
        let is_banned: &dyn Fn(&str) -> bool = &|text| self.holds_banned(text);
        Ok(self.any_event || store.may_hold_remnants(self.banned.is_some().then_some(is_banned))?)
    }

    fn covers(&self, text: &str) -> bool {
        self.texts.contains(text) || self.holds_banned(text)
    }

    /// What is left of `entry`; `None` when it no longer says what it is about.
    fn scrub(&self, mut entry: Entry) -> Option<Entry> {
        let touched = entry.texts_mut().any(|text| self.covers(text));
        let names = entry.subject.key.iter().chain(entry.skill.as_ref().map(|skill| &skill.name));
        if names.into_iter().any(|name| self.holds_banned(name)) {
            return None;
        }
        // A keyed pattern's description is made from its events, and is only shown once they are gone.
        if touched || (self.any_event && entry.subject.key.is_some()) {
            entry.subject.description = FORGOTTEN.into();
        }
        for step in entry.subject.steps.iter_mut().chain(&mut entry.subject.after) {
            step.wordings.retain(|wording| !self.covers(wording));
            step.action.take_if(|action| self.covers(action) || step.wordings.is_empty());
            step.category.take_if(|category| self.covers(category));
        }
        // What is left of a habit is proposed afresh, under a name made of what is left.
        entry.skill.take_if(|skill| touched && skill.stage == Stage::Proposed);
        if entry.has_all_steps() {
            return Some(entry);
        }
        // A runner could no longer be told what to do.
        let skill = entry.skill.as_mut().filter(|skill| skill.stage == Stage::Approved)?;
        (skill.timer, skill.tuning.waiting) = (None, None);
        Some(entry)
    }

    /// Takes the text out of `change`, and says whether that is still about anything.
    fn scrub_change(&self, change: &mut Change) -> bool {
        let is_left = |sample: &mut Sample| {
            sample.wordings.retain(|worded| !self.covers(&worded.text));
            // Without its call, it would be about whatever else is asked for in those words.
            !sample.wordings.is_empty() && !sample.action.as_deref().is_some_and(|action| self.covers(action))
        };
        change.samples_mut().iter_mut().all(is_left)
            && !matches!(change, Change::Rename(_, name) if self.holds_banned(name))
    }
}

impl<S: Store> Engine<S> {
    pub(super) fn doomed(&mut self, picker: &Picker) -> Result<Doomed, Error> {
        #[derive(Default)]
        struct Uses {
            erased: bool,
            kept: bool,
        }
        let mut ledger = Ledger::load(&mut self.store)?;
        let mut corrections = Corrections::load(&mut self.store)?;
        let samples = corrections.list.iter_mut().flat_map(|correction| correction.change.samples_mut());
        let texts = ledger.entries.iter_mut().flat_map(Entry::texts_mut).chain(samples.flat_map(Sample::texts_mut));
        let mut uses: BTreeMap<String, Uses> = texts.map(|text| (core::mem::take(text), Uses::default())).collect();
        let calls: Vec<String> = uses.keys().filter(|text| text.starts_with(['{', '['])).cloned().collect();
        let mut any_event = false;
        visit_log(&mut self.store, None, Timestamp::MAX, |_, key, event| {
            let picked = picker.picks(key, event);
            any_event |= picked;
            // A decision may hold an action as it is replayed.
            let replayed = event.action.as_deref().filter(|_| !uses.is_empty()).map(action::replayable);
            let is_unmatched = |call: &&String| uses.contains_key(&event.description) && !uses.contains_key(*call);
            // Or without the fields that were found to be new at every call.
            let shortened = replayed.as_ref().filter(is_unmatched).into_iter().flat_map(|made| {
                calls.iter().filter(move |call| action::compare(made, call) == Some(action::Likeness::Same))
            });
            let texts = [&event.action, &replayed, &event.category].into_iter().flatten().chain([&event.description]);
            for text in texts.chain(shortened) {
                if let Some(uses) = uses.get_mut(text) {
                    (uses.erased, uses.kept) = (uses.erased || picked, uses.kept || !picked);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let texts = uses.into_iter().filter(|(_, uses)| uses.erased && !uses.kept).map(|(text, _)| text).collect();
        Ok(Doomed { texts, banned: picker.banned(), any_event })
    }

    /// Takes the doomed text out of decisions, corrections, proposals and retired skills, and notes the approved
    /// skills that hold it. Returns whether any decision changed.
    pub(super) fn scrub(&mut self, doomed: &Doomed, still_holding: &mut Vec<String>) -> Result<bool, Error> {
        let mut touched_skills = Vec::new();
        let mut changed = Corrections::update(&mut self.store, |corrections| {
            let before = corrections.clone();
            corrections.list.retain_mut(|correction| doomed.scrub_change(&mut correction.change));
            Ok(*corrections != before)
        })?;
        for entry in Ledger::load(&mut self.store)?.entries {
            let left = doomed.scrub(entry.clone());
            if left.as_ref() != Some(&entry) {
                changed = true;
                // A keyed entry loses its description whatever was erased, which says nothing of its skill.
                let is_touched = left.is_none() || entry.clone().texts_mut().any(|text| doomed.covers(text));
                touched_skills.extend(entry.skill.filter(|_| is_touched).map(|skill| skill.name));
                Ledger::update(&mut self.store, &entry.id, |entry| Ok(entry.and_then(|entry| doomed.scrub(entry))))?;
            }
        }
        for shelf in [Shelf::Proposed, Shelf::Retired, Shelf::User] {
            for name in self.store.skill_names(shelf)? {
                let document = self.store.read_skill(shelf, &name)?.unwrap_or_default();
                let scripts = self.scripts(shelf, &name, &document)?;
                let mut texts = [&name, &document].into_iter().chain(scripts.iter().map(|script| &script.text));
                // A proposal's commands come of many events, and the next review writes them from those that are left.
                let is_stale = shelf == Shelf::Proposed && doomed.any_event && document::quotes_deeds(&document);
                if is_stale || touched_skills.contains(&name) || texts.any(|text| doomed.holds_banned(text)) {
                    match shelf {
                        Shelf::User => still_holding.push(name.clone()),
                        _ => self.store.remove_skill(shelf, &name)?,
                    }
                }
            }
        }
        Ok(changed)
    }
}
