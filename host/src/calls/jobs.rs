//! The person's jobs, and their corrections to them.

use habitude_core::JobList;

use crate::{Answer, Habitude, Result, household::Embeds};

impl Habitude {
    /// The jobs that were done more than once, or with an `id` that job and all its wordings.
    pub fn jobs(&mut self, id: Option<&str>) -> Result<Answer<JobList>> {
        self.ask(Embeds::Maybe, |engine, now| match id {
            Some(id) => engine.job(id, now),
            None => engine.jobs(now),
        })
    }

    /// Makes one `wording` of the job `id` a job of its own.
    pub fn split_job(&mut self, id: &str, wording: &str) -> Result<Answer<JobList>> {
        self.ask(Embeds::Maybe, |engine, now| engine.split_job(id, wording, now))
    }

    /// Makes two jobs one, unless their calls do different things.
    pub fn join_jobs(&mut self, id: &str, other: &str) -> Result<Answer<JobList>> {
        self.ask(Embeds::Maybe, |engine, now| engine.join_jobs(id, other, now))
    }

    /// Gives a job a name.
    pub fn rename_job(&mut self, id: &str, name: &str) -> Result<Answer<JobList>> {
        self.ask(Embeds::Maybe, |engine, now| engine.rename_job(id, name, now))
    }

    /// Takes back a split, a join or a name by its `number`.
    pub fn undo_correction(&mut self, number: u32) -> Result<Answer<JobList>> {
        self.ask(Embeds::Maybe, |engine, now| engine.undo_correction(number, now))
    }
}
