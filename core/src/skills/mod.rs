//! Turning a habit into a skill: whether it is worth one, its name and its SKILL.md.

pub(crate) mod document;
mod inert;
pub(crate) mod naming;
mod programs;
pub(crate) mod start;
pub(crate) mod template;
pub(crate) mod worth;

use alloc::string::String;

use serde::{Deserialize, Serialize};

pub use self::start::Start;
use crate::{Confidence, event::named_enum};

named_enum! {
    /// What a skill is for.
    SkillKind {
        /// It carries out a job or a workflow.
        Task = "task",
        /// It reviews something against a rubric.
        Evaluator = "evaluator",
        /// It changes an approved skill.
        Adjustment = "adjustment",
    }
}

/// A skill that awaits the user's answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proposal {
    /// Its name, which stays the same as evidence grows.
    pub name: String,
    /// What it is for.
    pub kind: SkillKind,
    /// The confidence of its pattern.
    pub confidence: Confidence,
    /// The id of its pattern.
    pub pattern: String,
    /// What it does and when, in a sentence.
    pub summary: String,
}
