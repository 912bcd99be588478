//! Turns the miner's keys back into the person's words.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use super::folds::Mined;
use crate::{
    Error, Event, EventKey,
    habit::Step,
    mining::{Category, JobSlot, Step as MinedStep},
    store::Store,
};

/// Enough for the routines, which are read on every turn.
const MOST_QUOTES: usize = 192;
const MOST_QUOTE_BYTES: usize = 512;

/// What a step takes from one event.
#[derive(Clone)]
struct Quote {
    description: String,
    action: Option<String>,
    category: Option<String>,
    channel: Option<String>,
}

/// The quotes that were read lately. An event never changes within an epoch.
#[derive(Default)]
pub(super) struct Quotes(BTreeMap<EventKey, Quote>);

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
            let Some(quote) = self.quote(wording.origin)? else { continue };
            if step.wordings.is_empty() {
                step.settled = wording.count * 2 > job.samples();
            }
            step.action = step.action.or(quote.action);
            step.wordings.push(quote.description);
        }
        Ok(step)
    }

    /// Where the commonest wording of a job last came from.
    pub fn channel(&mut self, step: Option<MinedStep>) -> Result<Option<String>, Error> {
        let Some(MinedStep::Job(slot)) = step else { return Ok(None) };
        let quote = self.miner.wording(slot).map(|key| self.quote(key)).transpose()?;
        Ok(quote.flatten().and_then(|quote| quote.channel))
    }

    fn category_step(&mut self, category: Option<Category>) -> Result<Step, Error> {
        let labelled = category.map(|category| self.quote(category.origin)).transpose()?.flatten();
        Ok(Step {
            kind: None,
            wordings: Vec::new(),
            settled: true,
            action: None,
            category: labelled.and_then(|quote| quote.category),
        })
    }

    fn quote(&mut self, key: EventKey) -> Result<Option<Quote>, Error> {
        let Quotes(known) = &mut self.quotes;
        if let Some(quote) = known.get(&key) {
            return Ok(Some(quote.clone()));
        }
        let Some(event) = self.store.event(key)? else { return Ok(None) };
        let Event { description, action, category, channel, .. } = event;
        let quote = Quote { description, action, category, channel };
        if known.len() == MOST_QUOTES {
            known.clear();
        }
        if quote.description.len() + quote.action.as_ref().map_or(0, String::len) <= MOST_QUOTE_BYTES {
            known.insert(key, quote.clone());
        }
        Ok(Some(quote))
    }
}
