//! What the miners report.

use super::{Category, JobSlot, When};
use crate::{Confidence, Frequency, MinuteOfDay, Moment, Schedule};

/// The most steps that a workflow has.
pub(super) const MAX_STEPS: usize = 5;

/// What sort of habit a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// A job that keeps coming back, with or without a schedule.
    Recurring,
    /// A time slot that is busy with one category, or with anything at all.
    Time,
    /// Steps that follow each other.
    Workflow,
}

/// What a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// One job.
    Job(JobSlot),
    /// Any job of this category.
    Category(Category),
}

/// A habit with its evidence, before the user has had a say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of habit it is.
    pub shape: Shape,
    /// Stays the same as evidence grows, and differs between the windows of a job.
    pub identity: u64,
    pub(crate) steps: heapless::Vec<Step, MAX_STEPS>,
    /// For each step of a workflow, the share of its acts that are part of it.
    pub(crate) step_shares: [f32; MAX_STEPS],
    /// When it happens, of which `schedule` is the weekly kind's view.
    pub(crate) when: Option<When>,
    /// What sets it off, if `when` is a trigger.
    #[cfg(feature = "alloc")]
    pub(crate) after: Option<super::Cue>,
    /// Its window, if chance doesn't explain it. A workflow's is that of its first step.
    pub schedule: Option<Schedule>,
    /// The typical time of day, within the window if there is one.
    pub usual_time: Option<MinuteOfDay>,
    /// How often it happens.
    pub frequency: Frequency,
    /// How far it can be trusted, before the cap on unconfirmed patterns.
    pub confidence: Confidence,
    /// How many occurrences stand behind it.
    pub samples: u32,
    /// On how many days they fell.
    pub days: u32,
    /// How many of the `chances` were taken.
    pub kept: u32,
    /// A schedule's slots, or the times that a workflow's first step was done; otherwise 0.
    pub chances: u32,
    /// The local day and minute of the latest occurrence, at the offset of the query's `now`.
    pub last: Option<Moment>,
}

impl Finding {
    /// What it is about, in order; nothing for activity as a whole.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}
