//! What the ledger holds of a skill. Part of the stored format; enums only grow at the end.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{Confidence, DaySet, Moment, Start, Timestamp, event::named_enum, text};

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SkillRecord {
    pub name: String,
    pub kind: SkillKind,
    pub origin: Origin,
    pub stage: Stage,
    /// The pattern's confidence when the skill reached this stage.
    pub confidence: Confidence,
    /// A hash of the evidence that the planner was last given, so that it is asked only once.
    pub planned: Option<u64>,
    /// An approval that has begun, from which the next call finishes it after a crash.
    pub terms: Option<Terms>,
    /// Present only after the user's yes to a schedule.
    pub timer: Option<Timer>,
    pub tuning: Tuning,
}

/// Who wanted the skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Origin {
    /// The evidence earned it.
    Mined,
    /// The user asked for the proposal, so it doesn't fade.
    Requested,
    /// The user wrote it, and it has no pattern.
    HandWritten,
}

/// Later stages outrank earlier ones when a merge brings two entries to one habit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Stage {
    Proposed,
    Dismissed,
    Retired,
    Approved,
}

/// What the user approved a proposal as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub name: String,
    pub starts: Vec<Start>,
    pub scheduled: bool,
    pub given: Moment,
}

/// A schedule and the slots that it has used up. A slot is a reading of the person's clock, in
/// minutes since 1970, so that it stays the same slot when the clock is changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub starts: Vec<Start>,
    pub paused: bool,
    /// No slot up to this one fires.
    pub floor: i64,
    /// The slots after `floor` that fired, in order.
    pub fired: Vec<i64>,
    /// When slots were last settled; those that were over by then have been reported.
    pub settled: Moment,
    pub last_missed: Option<Moment>,
}

/// The state of a skill's feedback loop.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tuning {
    /// When its times last changed; earlier runs say nothing of the present ones.
    pub since: Timestamp,
    pub waiting: Option<Adjustment>,
    /// The causes that need no second proposal.
    pub answered: Vec<Cause>,
}

/// A proposed change to an approved skill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Adjustment {
    pub cause: Cause,
    /// The evidence in a sentence, which holds none of the person's text.
    pub reason: String,
    pub confidence: Confidence,
    /// What the skill's times become.
    pub starts: Vec<Start>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Cause {
    FailsOnDays(DaySet),
    /// Bit 0 is the hour after midnight.
    FailsAtHours(u32),
    /// The person now does it then.
    Moved(Start),
}

impl SkillRecord {
    pub fn new(name: String, kind: SkillKind, origin: Origin, stage: Stage, confidence: Confidence) -> Self {
        Self {
            name,
            kind,
            origin,
            stage,
            confidence,
            planned: None,
            terms: None,
            timer: None,
            tuning: Tuning::default(),
        }
    }
}

/// The name under which the adjustment of `skill` is proposed.
pub(crate) fn adjustment_name(skill: &str) -> String {
    let name = format!("{skill}-adjustment");
    if is_skill_name(&name) { name } else { format!("skill-{:08x}-adjustment", text::hash(skill.bytes()) as u32) }
}

/// Whether the Agent Skills format allows `name`.
pub(crate) fn is_skill_name(name: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    name.len() <= 64 && name.split('-').all(is_word)
}
