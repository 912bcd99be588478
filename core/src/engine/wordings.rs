//! Turns the miner's keys back into the person's words.

use alloc::{string::String, vec::Vec};

use super::folds::Mined;
use crate::{
    Error,
    habit::Step,
    mining::{Category, Cue, JobSlot, Step as MinedStep},
    store::Store,
};

impl<S: Store> Mined<'_, S> {
    pub fn step(&mut self, step: MinedStep) -> Result<Step, Error> {
        match step {
            MinedStep::Job(slot) => self.job_step(slot),
            MinedStep::Category(category) => self.category_step(Some(category)),
        }
    }

    /// A job in the person's words.
    pub fn job_step(&mut self, slot: JobSlot) -> Result<Step, Error> {
        let jobs = self.miner.jobs();
        let mut step = self.category_step(jobs.category(slot))?;
        let Some(job) = jobs.get(slot) else { return Ok(step) };
        step.kind = Some(job.kind());
        step.wordings.reserve_exact(job.wordings().count());
        for wording in job.wordings() {
            let Some(quote) = self.quotes.of(self.store, wording.origin)? else { continue };
            if step.wordings.is_empty() {
                step.settled = wording.count * 2 > job.samples();
            }
            step.action = step.action.or(quote.action);
            step.wordings.push(quote.description);
        }
        Ok(step)
    }

    /// What sets a trigger off, in the person's or the host's words.
    pub fn cue_step(&mut self, cue: Cue) -> Result<Step, Error> {
        let Some(slot) = cue.job else {
            let quote = self.quotes.of(self.store, cue.origin)?;
            return Ok(Step::new(None, quote.map(|quote| quote.description).into_iter().collect()));
        };
        let step = self.job_step(slot)?;
        Ok(Step { action: step.action.as_deref().map(|json| self.bonds.passing.replayable(json)), ..step })
    }

    /// Where the commonest wording of a job last came from.
    pub fn channel(&mut self, step: Option<MinedStep>) -> Result<Option<String>, Error> {
        let Some(MinedStep::Job(slot)) = step else { return Ok(None) };
        let quote = self.miner.wording(slot).map(|key| self.quotes.of(self.store, key)).transpose()?;
        Ok(quote.flatten().and_then(|quote| quote.channel))
    }

    fn category_step(&mut self, category: Option<Category>) -> Result<Step, Error> {
        let labelled = category.map(|category| self.quotes.of(self.store, category.origin)).transpose()?.flatten();
        Ok(Step { category: labelled.and_then(|quote| quote.category), ..Step::new(None, Vec::new()) })
    }
}
