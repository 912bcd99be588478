//! What the ledger holds of a skill.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::Timer;
use crate::{Confidence, DaySet, Moment, Start, Timestamp, event::named_enum, mining::When, skills::risk::Harms, text};

/// Times this close are the same time.
pub(crate) const SAME_TIME_MINUTES: u16 = 30;
const MOST_ANSWERED: usize = 16;

named_enum! {
    /// What a skill is for.
    SkillKind {
        /// It carries out a job or a workflow.
        Task = "task",
        /// It reviews something against a rubric.
        Evaluator = "evaluator",
        /// It changes an approved skill.
        Adjustment = "adjustment",
        /// It names a command that keeps failing in a project, and what works there.
        Pitfall = "pitfall",
        /// It states something that the person keeps saying.
        Rule = "rule",
    }
}

#[derive(Clone, Debug, PartialEq)]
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
    /// The harms that the user accepted when they scheduled it. A schedule from the first release has no record.
    pub accepted: Option<Harms>,
}

/// Who wanted the skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// The evidence earned it.
    Mined,
    /// The user asked for the proposal, so it doesn't fade.
    Requested,
    /// The user wrote it, and it has no pattern.
    HandWritten,
}

/// Later stages outrank earlier ones when a merge brings two entries to one habit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Proposed,
    Dismissed,
    Retired,
    Approved,
}

/// What the user approved a proposal as.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Terms {
    pub name: String,
    pub starts: Vec<Start>,
    /// Its time of another kind. A trigger's cue is in the entry's subject.
    pub when: Option<When>,
    pub scheduled: bool,
    pub given: Moment,
}

/// The state of a skill's feedback loop.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tuning {
    /// When its times last changed; earlier runs say nothing of the present ones.
    pub since: Timestamp,
    pub waiting: Option<Adjustment>,
    /// The causes that need no second proposal.
    pub answered: Vec<Cause>,
}

/// A proposed change to an approved skill.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Adjustment {
    pub cause: Cause,
    /// The evidence in a sentence, which holds none of the person's text.
    pub reason: String,
    pub confidence: Confidence,
    /// What the skill's times become.
    pub starts: Vec<Start>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    FailsOnDays(DaySet),
    /// Bit 0 is the hour after midnight.
    FailsAtHours(u32),
    /// The person now does it then.
    Moved(Start),
    /// Its steps should be others, which have this hash.
    Steps(u32),
    /// The person keeps undoing the run at this time.
    Undone(Start),
    /// This time was learned from another target than the skill's.
    OtherTarget(Start),
}

impl Adjustment {
    /// Whether it leaves the skill no time, and so suspends its schedule.
    pub fn pauses(&self) -> bool {
        self.starts.is_empty() && matches!(self.cause, Cause::Undone(_) | Cause::OtherTarget(_))
    }

    pub fn changes_steps(&self) -> bool {
        matches!(self.cause, Cause::Steps(_))
    }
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
            accepted: None,
        }
    }

    pub fn approve(&mut self, terms: Option<&Terms>) {
        if self.stage == Stage::Approved {
            return;
        }
        (self.stage, self.terms) = (Stage::Approved, None);
        if let Some(terms) = terms {
            self.name.clone_from(&terms.name);
            self.timer = terms
                .scheduled
                .then(|| Timer { when: terms.when, ..Timer::new(terms.starts.clone(), None, terms.given) });
        }
    }

    pub fn retire(&mut self) {
        (self.stage, self.tuning.waiting) = (Stage::Retired, None);
        self.timer.iter_mut().for_each(|timer| timer.paused = true);
    }
}

impl Tuning {
    pub fn has_answered(&self, cause: Cause) -> bool {
        self.answered.iter().any(|answered| match (*answered, cause) {
            (Cause::Moved(old), Cause::Moved(new)) => old.minutes_from(new.at) <= SAME_TIME_MINUTES,
            _ => *answered == cause,
        })
    }

    /// Closes the waiting adjustment, whose cause is not raised again.
    pub fn answer(&mut self) {
        // Steps may change back, so only the latest answer about them counts.
        if self.waiting.as_ref().is_some_and(Adjustment::changes_steps) {
            self.answered.retain(|cause| !matches!(cause, Cause::Steps(_)));
        }
        self.answered.extend(self.waiting.take().map(|adjustment| adjustment.cause));
        self.answered.drain(..self.answered.len().saturating_sub(MOST_ANSWERED));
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
