//! Finds today's job of an event, of a decision's step and of a name.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::{cmp::Reverse, ops::ControlFlow};

use crate::{
    Error, Event, EventKey, PatternKind, Timestamp,
    engine::folds::{Mined, act_kind, visit_log},
    habit::{Habit, STEP_TITLE_CHARS, Step},
    ledger::{Change, Sample, Worded},
    mining::{ActKind, Basis, JobSlot},
    pattern::short_id,
    replies::LastReplies,
    store::Store,
};

impl<S: Store> Mined<'_, S> {
    /// The job that an act now belongs to. Only a request with no bond is embedded.
    pub fn job_of(&mut self, kind: ActKind, text: &str, action: Option<&str>) -> Result<Option<JobSlot>, Error> {
        let jobs = self.miner.jobs();
        if let Some(bond) = self.bonds.of(kind, text, action) {
            return Ok(jobs.bound(bond));
        }
        match jobs.counting(kind, text) {
            None if kind == ActKind::Request => {
                Ok(jobs.classify(kind, text, self.vectors.of(self.store, text, self.model)?.as_ref()))
            }
            known => Ok(known),
        }
    }

    /// Visits every event, and with each of the person's acts up to `until` its kind and its job.
    pub fn visit_jobs(
        &mut self,
        until: Timestamp,
        mut visit: impl FnMut(EventKey, &Event, Option<(ActKind, JobSlot)>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let Self { miner, episodes, occurrences, bonds, corrections, settings, model, .. } = *self;
        let (routines, quotes, vectors) = (&mut *self.routines, &mut *self.quotes, &mut *self.vectors);
        let mut replies = LastReplies::default();
        visit_log(self.store, None, Timestamp::MAX, |store, key, event| {
            let kind = act_kind(event, &replies).filter(|_| key.instant <= until);
            replies.observe(event);
            let mut mined = Mined {
                miner,
                episodes,
                occurrences,
                bonds,
                corrections,
                routines,
                quotes,
                store,
                vectors,
                settings,
                model,
            };
            let slot = kind.map(|kind| mined.job_of(kind, &event.description, event.action.as_deref())).transpose()?;
            Ok(visit(key, event, kind.zip(slot.flatten())))
        })
    }

    /// The jobs that a decision's `step` now stands for. What was one job may be several by now: a refusal holds for
    /// them all, unless the person split one off, while anything else follows the step's call or its first wording.
    pub fn jobs_of_step(&mut self, kind: ActKind, step: &Step, is_refused: bool) -> Result<Vec<JobSlot>, Error> {
        let (jobs, action) = (self.miner.jobs(), step.action.as_deref());
        let (deed, mut slots) = (self.bonds.deed(kind, action), Vec::new());
        for wording in &step.wordings {
            slots.extend(self.job_of(kind, wording, action)?);
        }
        let basis = |slot: JobSlot| jobs.get(slot).map(|job| job.bond().basis);
        if deed.is_some() && (is_refused || slots.is_empty()) {
            for wording in &step.wordings {
                // A job that is gone has left its words to no other deed.
                let worded = self.job_of(kind, wording, None)?;
                slots.extend(worded.filter(|slot| is_refused || basis(*slot) != Some(Basis::Deed)));
            }
        }
        let is_split = |slot: &JobSlot| jobs.get(*slot).is_some_and(|job| self.bonds.is_split(job.bond()));
        let first = slots.iter().find(|slot| is_refused && !is_split(slot)).or(slots.first()).copied();
        let Some(first) = first else { return Ok(slots) };
        slots.retain(|slot| *slot == first || !is_split(slot) && (is_refused || !jobs.tells_apart(first, *slot)));
        Ok(slots)
    }

    /// The names that the person has given, by the id of their job.
    pub fn names(&mut self) -> Result<BTreeMap<String, String>, Error> {
        let mut names = BTreeMap::new();
        for correction in &self.corrections.list {
            if let Change::Rename(sample, name) = &correction.change
                && let Some(job) = self.job_of_sample(sample)?.and_then(|slot| self.miner.jobs().get(slot))
            {
                names.insert(short_id(job.id()), name.clone());
            }
        }
        Ok(names)
    }

    /// The job of the commonest wording of `sample`, or of the next if that was split off since.
    pub(super) fn job_of_sample(&mut self, sample: &Sample) -> Result<Option<JobSlot>, Error> {
        let mut slots = Vec::new();
        for Worded { kind, text } in &sample.wordings {
            slots.extend(self.job_of(*kind, text, sample.action.as_deref())?);
        }
        let is_split = |slot: &JobSlot| self.miner.jobs().get(*slot).is_some_and(|job| self.bonds.is_split(job.bond()));
        Ok(slots.into_iter().rev().max_by_key(|slot| Reverse(is_split(slot))))
    }

    /// Describes `habits` by the names that the person has given their jobs.
    pub fn apply_names(&mut self, habits: &mut [Habit]) -> Result<(), Error> {
        let names = self.names()?;
        for Habit { pattern, steps, given_name, .. } in habits {
            let is_of_jobs = matches!(pattern.kind, PatternKind::Recurring | PatternKind::Workflow)
                && pattern.tasks.len() == steps.len();
            if is_of_jobs && pattern.tasks.iter().any(|task| names.contains_key(task)) {
                let title = |(task, step): (&String, &Step)| {
                    names.get(task).cloned().unwrap_or_else(|| step.title(STEP_TITLE_CHARS))
                };
                pattern.description = pattern.tasks.iter().zip(&*steps).map(title).collect::<Vec<_>>().join(" -> ");
                *given_name = (steps.len() == 1).then(|| pattern.description.clone());
            }
        }
        Ok(())
    }
}
