//! Ranking the remembered acts by their chance of coming next.

use alloc::vec::Vec;

use super::{Lead, Memory, Predictor, poll::Poll};
use crate::{
    EventKey,
    mining::{Job, JobSlot, Jobs, stamp::Stamp},
};

/// An act that may come next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guess {
    /// Its latest event.
    pub origin: EventKey,
    /// Where its job was then.
    pub slot: JobSlot,
    /// The low bits of that job's id.
    pub job: u32,
    pub probability: f32,
}

impl Guess {
    /// Its job, unless that has been evicted since.
    pub fn job_in<'a>(&self, jobs: &'a Jobs) -> Option<&'a Job> {
        jobs.get(self.slot).filter(|job| job.id() as u32 == self.job)
    }
}

impl Predictor<'_> {
    /// The likeliest `count` acts after `lead`, if one is done at `stamp`.
    pub(in crate::mining) fn guesses(&self, lead: Lead, stamp: Option<Stamp>, count: usize) -> Vec<Guess> {
        let setting = self.setting(lead, stamp);
        let poll = Poll::new(self.latest_first(), &setting);
        let guess = |(&Memory { origin, slot, job, .. }, probability)| Guess { origin, slot, job, probability };
        let mut guesses: Vec<Guess> = self.model.chances(&poll).into_iter().map(guess).collect();
        guesses.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        guesses.truncate(count);
        guesses
    }
}
