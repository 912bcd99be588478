//! Which events are to be forgotten.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};
use core::ops::ControlFlow;

use crate::{
    Confidence, Error, Event, EventKey, Moment, Pattern, PatternKind, Timestamp,
    engine::{Engine, folds::ModelUse},
    pattern::short_id,
    privacy,
    store::Store,
};

/// Which events to forget: those that meet every condition that is set.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Events that hold this text in any field, in any letter case, even inside a word.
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

/// A selection, with what it needed from the mined state.
pub(super) struct Picker<'s> {
    selection: &'s Selection,
    lower_text: Option<String>,
    behind_pattern: Option<BTreeSet<EventKey>>,
    spared: Vec<EventKey>,
}

impl Picker<'_> {
    pub fn picks(&self, key: EventKey, event: &Event) -> bool {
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
    pub fn banned(&self) -> Option<String> {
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

/// Narrower than `project::holds`, since erasing is final: a path never selects a project that is only a name.
fn is_within(project: &str, wanted: &str) -> bool {
    let wanted = wanted.trim_end_matches('/');
    let is_below = project.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    is_below || project.trim_end_matches('/').rsplit('/').next() == Some(wanted)
}

impl<S: Store> Engine<S> {
    pub(super) fn picker<'s>(&mut self, selection: &'s Selection, now: Moment) -> Result<Picker<'s>, Error> {
        let Selection { text, since, before, project, pattern, keep_preferences } = selection;
        let named = [text, project, pattern];
        if named.iter().any(|name| name.as_ref().is_some_and(|name| name.trim_matches(['/', ' ']).is_empty()))
            || (named.iter().all(|name| name.is_none()) && since.or(*before).is_none())
        {
            return Err(Error::Invalid("name what to forget: some text, a time range, a project or a pattern".into()));
        }
        if since.zip(*before).is_some_and(|(since, before)| since >= before) {
            return Err(Error::Invalid("the time range is empty: `since` must be earlier than `before`".into()));
        }
        let pattern = pattern.as_deref().map(|id| self.survey(now, Confidence::ZERO)?.find(id)).transpose()?;
        Ok(Picker {
            selection,
            lower_text: text.as_deref().map(str::to_lowercase),
            behind_pattern: pattern.map(|pattern| self.events_behind(&pattern, now)).transpose()?,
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
