//! Approved skills: finding, scheduling, retiring and trying them.

use habitude_core::{Outcome, Skill, Times};
use serde::Serialize;

use crate::{Answer, Error, Habitude, Move, Moved, Result, Stop, child::runner, household::Embeds, json};

/// A skill that the runner has carried out on trial.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TrialRun {
    /// The skill's name.
    pub name: String,
    /// How it ended. A failure is an error instead.
    #[serde(serialize_with = "json::outcome")]
    pub outcome: Outcome,
}

impl Habitude {
    /// The approved skills, or those that match `query` with the best first.
    pub fn skills(&mut self, query: Option<&str>) -> Result<Answer<Vec<Skill>>> {
        let embeds = if query.is_none_or(str::is_empty) { Embeds::Never } else { Embeds::Maybe };
        self.ask(embeds, |engine, now| engine.skills(query, now))
    }

    /// One approved skill.
    pub fn skill(&mut self, name: &str) -> Result<Answer<Skill>> {
        self.ask(Embeds::Never, |engine, now| engine.skill(name, now))
    }

    /// Stores the person's yes to the risk that a skill has now, so that it can be scheduled.
    pub fn accept_risk(&mut self, name: &str) -> Result<()> {
        self.with_engine(Embeds::Never, |engine, now| engine.accept_risk(name, now))
    }

    /// Has the daemon start a skill, at its own times or at those given.
    pub fn schedule(&mut self, name: &str, times: &Times) -> Result<Answer<Skill>> {
        self.ask(Embeds::Never, |engine, now| engine.schedule(name, times, now))
    }

    /// Suspends a skill's schedule.
    pub fn pause(&mut self, name: &str) -> Result<Answer<Skill>> {
        self.ask(Embeds::Never, |engine, now| engine.pause(name, now))
    }

    /// Ends a pause.
    pub fn resume(&mut self, name: &str) -> Result<Answer<Skill>> {
        self.ask(Embeds::Never, |engine, now| engine.resume(name, now))
    }

    /// Drops a skill's schedule.
    pub fn unschedule(&mut self, name: &str) -> Result<Answer<Skill>> {
        self.ask(Embeds::Never, |engine, now| engine.unschedule(name, now))
    }

    /// Takes a skill out of use; its files are kept.
    pub fn retire(&mut self, name: &str) -> Result<Moved> {
        let path = self.with_engine(Embeds::Never, |engine, _| engine.retire(name))?;
        Ok(Moved { name: name.into(), status: Move::Retired, path: Some(path) })
    }

    /// Brings a retired skill back.
    pub fn reinstate(&mut self, name: &str) -> Result<Moved> {
        let path = self.with_engine(Embeds::Never, |engine, _| engine.reinstate(name))?;
        Ok(Moved { name: name.into(), status: Move::Reinstated, path: Some(path) })
    }

    /// The program that carries skills out, with its first arguments. The error says how to set one.
    pub fn runner(&self) -> Result<&[String]> {
        runner::configured(&self.session)
    }

    /// Starts a skill through the runner now, and waits for it; nothing is recorded.
    /// What the runner prints goes to standard error.
    pub fn try_skill(&mut self, name: &str, stop: &Stop) -> Result<TrialRun> {
        let skill = self.skill(name)?.into_inner();
        if let Some(why) = &skill.refusal {
            return Err(Error::bad_input(format!("{} was not run: {why}", skill.name)));
        }
        runner::carry_out(&skill, self.now(), self.runner()?, &self.session, stop)
            .map_err(|failure| Error::other(format!("{} failed: {failure}", skill.name)))?;
        Ok(TrialRun { name: skill.name, outcome: Outcome::Completed })
    }
}
