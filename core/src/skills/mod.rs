//! Skills: whether a habit is worth one, its SKILL.md, and its life after approval.

pub(crate) mod adjustment;
pub(crate) mod content;
pub(crate) mod document;
pub(crate) mod evaluator;
mod export;
pub(crate) mod frontmatter;
pub(crate) mod health;
mod inert;
pub(crate) mod naming;
pub(crate) mod pitfall;
pub(crate) mod planner;
pub(crate) mod procedure;
pub(crate) mod revision;
pub(crate) mod risk;
pub(crate) mod rule;
pub(crate) mod selector;
mod skill;
pub(crate) mod steps;
pub(crate) mod template;
pub(crate) mod undoing;
pub(crate) mod worth;

use alloc::{string::String, vec::Vec};

pub use self::{
    export::{Export, Layout},
    planner::Brief,
    skill::{Skill, Timing},
    steps::SkillStep,
};
use crate::{Confidence, Occasion, SkillKind, Start, habit::Habit};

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
    /// The times for which it can be scheduled.
    pub starts: Vec<Start>,
    /// Or its time of another kind.
    pub when: Option<Occasion>,
    /// A caution, such as that its category has scored poorly.
    pub note: Option<String>,
    /// The skill that an adjustment changes.
    pub adjusts: Option<String>,
    /// The lines of that skill's document that go (`-`) and come (`+`).
    pub diff: Option<String>,
    /// What a runner would get, for all its times.
    pub steps: Vec<SkillStep>,
    /// The command lines that it would run, in order. A part that varies is a `<placeholder>`.
    pub procedure: Vec<String>,
    /// The project that it is limited to.
    pub project: Option<String>,
    /// For a rule, what the person said, word for word.
    pub quotes: Vec<String>,
    /// What harm it can do, in a sentence. Scheduling it then needs a consent of its own.
    pub risk: Option<String>,
}

impl SkillKind {
    pub(crate) fn of(habit: &Habit) -> Self {
        match (&habit.rubric, &habit.pitfall) {
            (Some(_), _) => Self::Evaluator,
            (_, Some(_)) => Self::Pitfall,
            _ if habit.is_rule() => Self::Rule,
            _ => Self::Task,
        }
    }
}

/// The skill for `habit`, from the template of its kind.
pub(crate) fn draft(name: &str, pattern_id: &str, habit: &Habit) -> document::Draft {
    match (&habit.rubric, &habit.pitfall) {
        (Some(rubric), _) => evaluator::evaluator_skill(name, pattern_id, habit, rubric),
        (_, Some(found)) => pitfall::skill(name, pattern_id, habit, found),
        _ if habit.is_rule() => rule::skill(name, pattern_id, habit),
        _ => template::task_skill(name, pattern_id, habit, None),
    }
}
