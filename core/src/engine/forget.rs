//! Erasing events and all that came of them.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};
use core::ops::ControlFlow;

use super::{Engine, folds::act_kind, replay::visit_log, vectors::ModelUse};
use crate::{
    Confidence, Error, Event, EventKey, Moment, Pattern, PatternKind, Timestamp,
    conversation::Lessons,
    ledger::{Entry, Ledger, Stage},
    pattern::short_id,
    privacy,
    store::{Shelf, Store},
};

pub use crate::privacy::redact;

const END_OF_TIME: Timestamp = Timestamp::from_millis(i64::MAX);
const FORGOTTEN: &str = "(forgotten)";

/// Which events to forget: those that meet every condition that is set.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Events that hold this text in any field, in any letter case.
    pub text: Option<String>,
    /// Dated events from this instant on.
    pub since: Option<Timestamp>,
    /// Dated events before this instant.
    pub before: Option<Timestamp>,
    /// Events of this project: its name, its folder, or a folder above it.
    pub project: Option<String>,
    /// The events behind the pattern with this id.
    pub pattern: Option<String>,
    /// Spares the turns that standing preferences rest on.
    pub keep_preferences: bool,
}

/// What [`Engine::forget`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forgotten {
    /// How many events were erased.
    pub events: u64,
    /// Approved skills that still hold the text. They are the user's own files, so they are left.
    pub skills: Vec<String>,
}

/// A selection, with what it needed from the mined state.
struct Picker<'s> {
    selection: &'s Selection,
    lower_text: Option<String>,
    behind_pattern: Option<BTreeSet<EventKey>>,
    spared: Vec<EventKey>,
}

impl Picker<'_> {
    fn picks(&self, key: EventKey, event: &Event) -> bool {
        let Selection { since, before, project, .. } = self.selection;
        let instant = event.time.map(|time| time.instant);
        since.is_none_or(|since| instant.is_some_and(|instant| instant >= since))
            && before.is_none_or(|before| instant.is_some_and(|instant| instant < before))
            && project
                .as_deref()
                .is_none_or(|wanted| event.project.as_deref().is_some_and(|project| is_within(project, wanted)))
            && self.behind_pattern.as_ref().is_none_or(|keys| keys.contains(&key))
            && self
                .lower_text
                .as_deref()
                .is_none_or(|text| privacy::mentions(event, |field| field.to_lowercase().contains(text)))
            && !self.spared.contains(&key)
    }

    /// The text that is to be found nowhere afterwards: there is one when nothing else narrows the selection.
    fn banned(&self) -> Option<String> {
        match self.selection {
            Selection { since: None, before: None, pattern: None, keep_preferences: false, text, project } => {
                match (text, project) {
                    (Some(_), None) => self.lower_text.clone(),
                    (None, Some(project)) => Some(project.to_lowercase()),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn is_within(project: &str, wanted: &str) -> bool {
    let wanted = wanted.trim_end_matches('/');
    let is_below = project.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    is_below || project.trim_end_matches('/').rsplit('/').next() == Some(wanted)
}

/// The text that has to leave the decisions and the skills.
struct Doomed {
    /// Wordings, actions and categories of which no event is left.
    texts: BTreeSet<String>,
    banned: Option<String>,
    any_event: bool,
}

impl Doomed {
    fn holds_banned(&self, text: &str) -> bool {
        self.banned.as_deref().is_some_and(|banned| text.to_lowercase().contains(banned))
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
        for step in &mut entry.subject.steps {
            step.wordings.retain(|wording| !self.covers(wording));
            step.action.take_if(|action| self.covers(action));
            step.category.take_if(|category| self.covers(category));
        }
        // What is left of a habit is proposed afresh, under a name made of what is left.
        entry.skill.take_if(|skill| touched && skill.stage == Stage::Proposed);
        let is_blank = entry.subject.steps.iter().any(|step| step.wording().is_empty());
        (!is_blank || entry.stage() == Some(Stage::Approved)).then_some(entry)
    }
}

impl<S: Store> Engine<S> {
    /// Visits the events that [`Engine::forget`] would erase, changing nothing.
    pub fn selected(&mut self, selection: &Selection, now: Moment, mut visit: impl FnMut(&Event)) -> Result<(), Error> {
        self.call(|engine| {
            let picker = engine.picker(selection, now)?;
            visit_log(&mut engine.store, None, END_OF_TIME, |_, key, event| {
                if picker.picks(key, event) {
                    visit(event);
                }
                Ok(ControlFlow::Continue(()))
            })
        })
    }

    /// Erases the selected events and all that came of them. Importing them again doesn't bring
    /// them back, while new occurrences are recorded.
    pub fn forget(&mut self, selection: &Selection, now: Moment) -> Result<Forgotten, Error> {
        self.call(|engine| {
            let picker = engine.picker(selection, now)?;
            let doomed = engine.doomed(&picker)?;
            let mut skills = Vec::new();
            // Decisions go first: erasing the events also wipes the bytes of replaced records.
            engine.scrub(&doomed, &mut skills)?;
            let events = engine.store.erase(&mut |key, event| picker.picks(key, event))?;
            (engine.conduct, engine.habits) = (None, None);
            // Another process may have made a proposal in between.
            if engine.scrub(&doomed, &mut skills)? {
                engine.store.erase(&mut |_, _| false)?;
            }
            skills.sort();
            skills.dedup();
            Ok(Forgotten { events, skills })
        })
    }

    fn picker<'s>(&mut self, selection: &'s Selection, now: Moment) -> Result<Picker<'s>, Error> {
        let Selection { text, since, before, project, pattern, keep_preferences } = selection;
        let named = [text, project, pattern];
        if named.iter().any(|name| name.as_ref().is_some_and(|name| name.trim_matches(['/', ' ']).is_empty()))
            || (named.iter().all(|name| name.is_none()) && since.or(*before).is_none())
        {
            return Err(Error::Invalid("name what to forget: some text, a time range, a project or a pattern".into()));
        }
        let pattern = pattern.as_deref().map(|id| self.survey(now, Confidence::ZERO)?.find(id)).transpose()?;
        Ok(Picker {
            selection,
            lower_text: text.as_deref().map(str::to_lowercase),
            behind_pattern: pattern.map(|pattern| self.events_behind(&pattern, now)).transpose()?,
            spared: if *keep_preferences { self.conduct(now)?.lessons.standing_sources() } else { Vec::new() },
        })
    }

    fn events_behind(&mut self, pattern: &Pattern, now: Moment) -> Result<BTreeSet<EventKey>, Error> {
        let is_taught =
            matches!(pattern.kind, PatternKind::Preference | PatternKind::Correction | PatternKind::Feedback);
        if !is_taught && pattern.tasks.is_empty() {
            return Err(Error::Invalid(format!(
                "pattern {} has no events of its own; deny it, or forget by text, time or project",
                pattern.id
            )));
        }
        let mined = self.mined(now, ModelUse::Allowed)?;
        let (jobs, mut keys) = (mined.miner.jobs(), BTreeSet::new());
        visit_log(mined.store, None, END_OF_TIME, |store, key, event| {
            let is_behind = match act_kind(event) {
                _ if is_taught => teaches(key, event, pattern, now),
                Some(kind) => {
                    let slot = mined.vectors.job_of(store, jobs, kind, &event.description, ModelUse::Allowed)?;
                    slot.and_then(|slot| jobs.get(slot)).is_some_and(|job| pattern.tasks.contains(&short_id(job.id())))
                }
                None => false,
            };
            keys.extend(is_behind.then_some(key));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(keys)
    }

    fn doomed(&mut self, picker: &Picker<'_>) -> Result<Doomed, Error> {
        #[derive(Default)]
        struct Uses {
            erased: bool,
            kept: bool,
        }
        let mut ledger = Ledger::load(&mut self.store)?;
        let texts = ledger.entries.iter_mut().flat_map(Entry::texts_mut);
        let mut uses: BTreeMap<String, Uses> = texts.map(|text| (core::mem::take(text), Uses::default())).collect();
        let mut any_event = false;
        visit_log(&mut self.store, None, END_OF_TIME, |_, key, event| {
            let picked = picker.picks(key, event);
            any_event |= picked;
            for text in [Some(&event.description), event.action.as_ref(), event.category.as_ref()].into_iter().flatten()
            {
                if let Some(uses) = uses.get_mut(text) {
                    (uses.erased, uses.kept) = (uses.erased || picked, uses.kept || !picked);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let texts = uses.into_iter().filter(|(_, uses)| uses.erased && !uses.kept).map(|(text, _)| text).collect();
        Ok(Doomed { texts, banned: picker.banned(), any_event })
    }

    /// Takes the doomed text out of decisions, proposals and retired skills, and notes the approved
    /// skills that hold it. Returns whether any decision changed.
    fn scrub(&mut self, doomed: &Doomed, still_holding: &mut Vec<String>) -> Result<bool, Error> {
        let (mut changed, mut touched_skills) = (false, Vec::new());
        for entry in Ledger::load(&mut self.store)?.entries {
            if doomed.scrub(entry.clone()).as_ref() != Some(&entry) {
                changed = true;
                touched_skills.extend(entry.skill.map(|skill| skill.name));
                Ledger::update(&mut self.store, &entry.id, |entry| Ok(entry.and_then(|entry| doomed.scrub(entry))))?;
            }
        }
        for shelf in [Shelf::Proposed, Shelf::Retired, Shelf::User] {
            for name in self.store.skill_names(shelf)? {
                let document = self.store.read_skill(shelf, &name)?.unwrap_or_default();
                if touched_skills.contains(&name) || doomed.holds_banned(&name) || doomed.holds_banned(&document) {
                    match shelf {
                        Shelf::User => still_holding.push(name),
                        _ => self.store.remove_skill(shelf, &name)?,
                    }
                }
            }
        }
        Ok(changed)
    }
}

/// Whether `event` is one of the turns that taught `pattern`.
fn teaches(key: EventKey, event: &Event, pattern: &Pattern, now: Moment) -> bool {
    let mut alone = Lessons::default();
    alone.observe(key, event);
    let taught = alone.patterns(event.trusted_time().unwrap_or(now), Confidence::ZERO, &|_| {});
    let is_example = |example: &String| event.description.trim().starts_with(example.trim_end_matches('…'));
    taught.iter().any(|lesson| lesson.key == pattern.key)
        || (event.kind == crate::EventKind::Message && pattern.examples.iter().any(is_example))
}
