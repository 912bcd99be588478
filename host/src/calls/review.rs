//! Proposing skills, and the person's answers.

use std::collections::BTreeMap;

use habitude_core::{Approval, Review, Skill};
use serde::Serialize;

use crate::{Answer, Error, Habitude, Result, Stop, child::planner, household::Embeds};

/// A proposal or a skill that has changed its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Moved {
    /// Its name.
    pub name: String,
    /// What happened to it.
    pub status: Move,
    /// Where it now is, for a skill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

/// What can happen to a proposal or a skill, besides approval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Move {
    /// It awaits review.
    Proposed,
    /// The person doesn't want it.
    Dismissed,
    /// It is out of use.
    Retired,
    /// It is back in use.
    Reinstated,
    /// It was copied to an agent's skills folder.
    Installed,
}

/// A proposal's or a skill's `SKILL.md`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Document {
    /// The skill's name.
    pub name: String,
    /// The file's text.
    pub document: String,
    /// The text of each script that its steps run, by its file's name.
    pub scripts: BTreeMap<String, String>,
}

impl Habitude {
    /// Mines, proposes skills, and returns what awaits review.
    pub fn learn(&mut self) -> Result<Answer<Review>> {
        self.ask(Embeds::Maybe, |engine, now| engine.learn(now))
    }

    /// Has the config's planner, if there is one, write the instructions of the proposals that it hasn't seen.
    /// Where it fails, the template stands and there is a warning.
    pub fn plan(&mut self, stop: &Stop) -> Result<()> {
        let engine = self.household.engine(&self.session, Embeds::Maybe)?;
        planner::plan_proposals(engine, &self.session, self.session.now(), stop)?;
        if stop.is_asked() { Err(Error::other("interrupted; the planner is asked again next time")) } else { Ok(()) }
    }

    /// The document of a proposal or a skill.
    pub fn view(&mut self, name: &str) -> Result<Document> {
        self.with_engine(Embeds::Maybe, |engine, _| {
            let scripts = engine.view_scripts(name)?.into_iter().collect();
            Ok(Document { name: name.into(), document: engine.view(name)?, scripts })
        })
    }

    /// Moves a proposal among the person's skills, or makes a proposed adjustment.
    pub fn approve(&mut self, name: &str, approval: &Approval) -> Result<Answer<Skill>> {
        let mut skill = self.ask(Embeds::Maybe, |engine, now| engine.approve(name, approval, now))?;
        skill.is_approval = true;
        Ok(skill)
    }

    /// Drops a proposal; it returns only if the habit grows much stronger.
    pub fn dismiss(&mut self, name: &str) -> Result<Moved> {
        self.with_engine(Embeds::Maybe, |engine, now| engine.dismiss(name, now))?;
        Ok(Moved { name: name.into(), status: Move::Dismissed, path: None })
    }

    /// Undoes a dismissal.
    pub fn undismiss(&mut self, name: &str) -> Result<Moved> {
        self.with_engine(Embeds::Maybe, |engine, now| engine.undismiss(name, now))?;
        Ok(Moved { name: name.into(), status: Move::Proposed, path: None })
    }

    /// Proposes a skill for the pattern `id` now, however weak it is.
    pub fn propose(&mut self, id: &str) -> Result<Moved> {
        let name = self.with_engine(Embeds::Maybe, |engine, now| engine.propose(id, now))?;
        Ok(Moved { name, status: Move::Proposed, path: None })
    }
}
