//! Which events are to be forgotten.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};
use core::ops::ControlFlow;

use crate::{
    Confidence, Error, Event, EventKey, Moment, Pattern, PatternKind, Timestamp,
    engine::{Engine, folds::ModelUse},
    pattern::short_id,
    privacy::{self, Wanted},
    project,
    store::Store,
};

/// Which events to forget: those that meet every condition that is set.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Events that hold this text in any field, however it was typed or escaped, even inside a word.
    pub text: Option<String>,
    /// Dated events from this instant on.
    pub since: Option<Timestamp>,
    /// Dated events before this instant.
    pub before: Option<Timestamp>,
    /// Events of this project: its name, its folder, or a folder above it.
    pub project: Option<String>,
    /// The project's other folders, such as worktrees whose paths don't show whose they are.
    pub other_folders: Vec<String>,
    /// The events behind the pattern with this id.
    pub pattern: Option<String>,
    /// Spares the turns that standing preferences rest on.
    pub keep_preferences: bool,
}

/// A selection, with what it needed from the mined state.
#[derive(Default)]
pub(super) struct Picker {
    selection: Selection,
    text: Option<Wanted>,
    only: Option<BTreeSet<EventKey>>,
    spared: Vec<EventKey>,
}

impl Picker {
    pub fn of_keys(keys: BTreeSet<EventKey>) -> Self {
        Self { only: Some(keys), ..Self::default() }
    }

    pub fn picks(&self, key: EventKey, event: &Event) -> bool {
        let Selection { since, before, project, other_folders, .. } = &self.selection;
        let instant = event.time.map(|time| time.instant);
        let is_in = |wanted: &String| event.project.as_deref().is_some_and(|own| project::is_within(own, wanted));
        since.is_none_or(|since| instant.is_some_and(|instant| instant >= since))
            && before.is_none_or(|before| instant.is_some_and(|instant| instant < before))
            && project.as_ref().is_none_or(|wanted| is_in(wanted) || other_folders.iter().any(is_in))
            && self.only.as_ref().is_none_or(|keys| keys.contains(&key))
            && self.text.as_ref().is_none_or(|text| privacy::mentions(event, |field| text.is_in(field)))
            && !self.spared.contains(&key)
    }

    /// The text that is to be found nowhere afterwards: there is one when nothing else narrows the selection.
    pub fn banned(&self) -> Option<Wanted> {
        match &self.selection {
            Selection { since: None, before: None, pattern: None, keep_preferences: false, text, project, .. } => {
                match (text, project) {
                    (Some(words), None) | (None, Some(words)) => Some(Wanted::exactly(words)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

impl<S: Store> Engine<S> {
    pub(super) fn picker(&mut self, selection: &Selection, now: Moment) -> Result<Picker, Error> {
        let Selection { text, since, before, project, pattern, keep_preferences, .. } = selection;
        let named = [text, project, pattern];
        if named
            .iter()
            .any(|name| name.as_ref().is_some_and(|name| Wanted::exactly(name.trim_matches(['/', ' '])).is_blank()))
            || (named.iter().all(|name| name.is_none()) && since.or(*before).is_none())
        {
            return Err(Error::Invalid("name what to forget: some text, a time range, a project or a pattern".into()));
        }
        if since.zip(*before).is_some_and(|(since, before)| since >= before) {
            return Err(Error::Invalid("the time range is empty: `since` must be earlier than `before`".into()));
        }
        let pattern = pattern.as_deref().map(|id| self.survey(now, Confidence::ZERO)?.find(id)).transpose()?;
        Ok(Picker {
            selection: selection.clone(),
            text: text.as_deref().map(Wanted::exactly),
            only: pattern.map(|pattern| self.events_behind(&pattern, now)).transpose()?,
            spared: if *keep_preferences { self.conversation(now)?.lessons.standing_sources() } else { Vec::new() },
        })
    }

    fn events_behind(&mut self, pattern: &Pattern, now: Moment) -> Result<BTreeSet<EventKey>, Error> {
        if (pattern.kind.is_taught() || pattern.kind == PatternKind::Rule) && !pattern.examples.is_empty() {
            return self.turns_behind(pattern);
        }
        if pattern.tasks.is_empty() {
            return Err(Error::Invalid(format!(
                "pattern {} has no events of its own; deny it, or forget by text, time or project",
                pattern.id
            )));
        }
        let mut mined = self.mined(now, ModelUse::Allowed)?;
        let (jobs, mut keys) = (mined.miner.jobs(), BTreeSet::new());
        mined.visit_jobs(Timestamp::MAX, |key, _, job| {
            let job = job.and_then(|(_, slot)| jobs.get(slot));
            let is_behind = job.is_some_and(|job| pattern.tasks.contains(&short_id(job.id())));
            keys.extend(is_behind.then_some(key));
            ControlFlow::Continue(())
        })?;
        Ok(keys)
    }
}
