//! Lists jobs with their wordings.

use alloc::{collections::BTreeMap, format, string::String, vec, vec::Vec};
use core::{cmp::Reverse, ops::ControlFlow};

use super::{Job, JobChange, JobCorrection, JobList};
use crate::{
    Confidence, Engine, Error, Moment, action,
    engine::folds::{Mined, ModelUse, exact_key},
    ledger::{Change, Correction, Worded},
    mining::JobSlot,
    pattern::short_id,
    runs::Echoes,
    store::Store,
    text,
};

/// A job that was done once is no use in a list.
const LISTED_SAMPLES: u32 = 2;

/// All uses of one wording for one job.
pub(super) struct Uses {
    pub worded: Worded,
    pub count: u32,
    /// The latest call that carried it out.
    pub action: Option<String>,
}

impl<S: Store> Engine<S> {
    /// The jobs that were done more than once, each with its few commonest wordings.
    pub fn jobs(&mut self, now: Moment) -> Result<JobList, Error> {
        self.call(|engine| {
            let mut mined = engine.mined(now, ModelUse::Allowed)?;
            let (mut names, mut jobs) = (mined.names()?, Vec::new());
            for (_, job) in mined.miner.jobs().iter() {
                let id = short_id(job.id());
                let (name, mut wordings, mut action) = (names.remove(&id), Vec::new(), None);
                if job.samples() >= LISTED_SAMPLES || name.is_some() {
                    for wording in job.wordings() {
                        let Some(event) = mined.store.event(wording.origin)? else { continue };
                        wordings.push((event.description, wording.count));
                        action = action.or(event.action.as_deref().map(action::replayable));
                    }
                    jobs.push(Job { id, name, samples: job.samples(), wordings, action });
                }
            }
            jobs.sort_by(|a, b| b.samples.cmp(&a.samples).then_with(|| a.id.cmp(&b.id)));
            Ok(mined.listed(jobs))
        })
    }

    /// The job `id` with every wording that the log has of it. The id may be cut to a unique start, or be that of a
    /// pattern of one job.
    pub fn job(&mut self, id: &str, now: Moment) -> Result<JobList, Error> {
        self.call(|engine| {
            let slot = engine.find_job(id, now)?;
            engine.mined(now, ModelUse::Allowed)?.in_full(Some(slot), now)
        })
    }

    pub(super) fn find_job(&mut self, id: &str, now: Moment) -> Result<JobSlot, Error> {
        let (wanted, shown) = (id.trim().to_ascii_lowercase(), text::excerpt(id, 40));
        let unknown = || Error::NotFound(format!("no job has the id \"{shown}\""));
        let slots = self.mined(now, ModelUse::Allowed)?.slots_starting(&wanted);
        match slots[..] {
            [slot] => Ok(slot),
            [_, _, ..] => {
                Err(Error::Invalid(format!("several jobs have an id that starts with \"{shown}\"; give more of it")))
            }
            [] => match &self.survey(now, Confidence::ZERO)?.find(id).map_err(|_| unknown())?.tasks[..] {
                [task] => self.mined(now, ModelUse::Allowed)?.slots_starting(task).pop().ok_or_else(unknown),
                [] => Err(Error::Invalid(format!("pattern {shown} is about no job"))),
                tasks => {
                    Err(Error::Invalid(format!("pattern {shown} has several jobs; name one of {}", tasks.join(", "))))
                }
            },
        }
    }
}

impl<S: Store> Mined<'_, S> {
    fn slots_starting(&self, start: &str) -> Vec<JobSlot> {
        let jobs =
            self.miner.jobs().iter().filter(|(_, job)| !start.is_empty() && short_id(job.id()).starts_with(start));
        jobs.map(|(slot, _)| slot).collect()
    }

    /// The wordings that the log has of the job in `slot`, commonest first.
    pub(super) fn uses(&mut self, slot: JobSlot, now: Moment) -> Result<Vec<Uses>, Error> {
        let (mut all, bonds) = (BTreeMap::<u64, Uses>::new(), self.bonds);
        let mut echoes = Echoes::default();
        self.visit_jobs(now.instant, |_, event, job| {
            let is_echo = echoes.observe(event);
            if let Some((kind, _)) = job.filter(|(_, own)| *own == slot && !is_echo) {
                let worded = Worded { kind, text: event.description.clone() };
                let uses = all.entry(exact_key(kind, &worded.text)).or_insert_with(|| Uses {
                    worded: worded.clone(),
                    count: 0,
                    action: None,
                });
                let call = event.action.as_deref().filter(|json| bonds.deed(kind, Some(json)).is_some());
                (uses.worded, uses.count) = (worded, uses.count.saturating_add(1));
                uses.action = call.map(action::replayable).or(uses.action.take());
            }
            ControlFlow::Continue(())
        })?;
        let mut all: Vec<Uses> = all.into_values().collect();
        all.sort_by_cached_key(|uses| (Reverse(uses.count), uses.worded.text.clone()));
        Ok(all)
    }

    /// The job in `slot`, if there is one, with all its wordings.
    pub(super) fn in_full(&mut self, slot: Option<JobSlot>, now: Moment) -> Result<JobList, Error> {
        let Some((slot, job)) = slot.and_then(|slot| Some((slot, self.miner.jobs().get(slot)?))) else {
            return Ok(self.listed(Vec::new()));
        };
        let (id, uses) = (short_id(job.id()), self.uses(slot, now)?);
        let job = Job {
            name: self.names()?.remove(&id),
            id,
            samples: uses.iter().map(|uses| uses.count).fold(0, u32::saturating_add),
            action: uses.iter().find_map(|uses| uses.action.clone()),
            wordings: uses.into_iter().map(|uses| (uses.worded.text, uses.count)).collect(),
        };
        Ok(self.listed(vec![job]))
    }

    fn listed(&self, jobs: Vec<Job>) -> JobList {
        JobList { jobs, corrections: self.corrections.list.iter().map(JobCorrection::from).collect() }
    }
}

impl From<&Correction> for JobCorrection {
    fn from(Correction { number, change }: &Correction) -> Self {
        let (kind, name) = match change {
            Change::Split(_) => (JobChange::Split, None),
            Change::Join(_) => (JobChange::Join, None),
            Change::Rename(_, name) => (JobChange::Rename, Some(name.clone())),
        };
        let commonest = change.samples().iter().filter_map(|sample| sample.wordings.first());
        Self { number: *number, kind, wordings: commonest.map(|worded| worded.text.clone()).collect(), name }
    }
}
