//! The one shape in which every kind of finding is shown and decided on.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{Actor, Confidence, Frequency, Occasion, Schedule, Trigger, event::named_enum, mining::When, text};

named_enum! {
    /// What sort of pattern it is.
    PatternKind {
        /// A job that keeps coming back, with or without a schedule.
        Recurring = "recurring",
        /// A time slot that is busy with one category, or with anything at all.
        Time = "time",
        /// Steps that follow each other.
        Workflow = "workflow",
        /// A trait of the work profile.
        Behavior = "behavior",
        /// Two traits that go together.
        Insight = "insight",
        /// Something the person wants.
        Preference = "preference",
        /// Something the person put right.
        Correction = "correction",
        /// Something the assistant did that was praised or faulted.
        Feedback = "feedback",
        /// A request, with the commands and tool calls that usually answer it.
        Procedure = "procedure",
        /// A command that keeps failing, and what works in its place.
        Pitfall = "pitfall",
        /// Something the person keeps saying, which enters the prompt once they approve it.
        Rule = "rule",
    }
}

impl PatternKind {
    /// Whether it comes of something that the person said, of which once is enough.
    pub(crate) fn is_taught(self) -> bool {
        matches!(self, Self::Preference | Self::Correction | Self::Feedback)
    }
}

named_enum! {
    /// Where a pattern is in its lifecycle.
    Status {
        /// Found, and nothing more.
        Detected = "detected",
        /// A skill awaits review.
        Proposed = "proposed",
        /// Its skill was approved.
        Approved = "approved",
        /// Its skill was dismissed; it may return if it grows stronger.
        Dismissed = "dismissed",
        /// The person said that it is true.
        Confirmed = "confirmed",
        /// The person said that it is false.
        Denied = "denied",
    }
}

named_enum! {
    /// A side of the work profile.
    Dimension {
        /// Which tools are used.
        ToolPreference = "tool_preference",
        /// How commits are made.
        GitWorkflow = "git_workflow",
        /// When and how long the person works.
        SessionTiming = "session_timing",
        /// Which files change together.
        CoEdit = "co_edit",
        /// Which projects get the time.
        ProjectFocus = "project_focus",
        /// Which tools follow each other, and whether sessions end in a handoff.
        WorkflowSequence = "workflow_sequence",
        /// What handoffs hold.
        HandoffQuality = "handoff_quality",
        /// Whether and how fast tasks get finished.
        TaskCompletion = "task_completion",
    }
}

/// Something learned about the person, with its evidence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pattern {
    /// A short id that stays the same as evidence grows.
    pub id: String,
    /// What sort of pattern it is.
    pub kind: PatternKind,
    /// What was learned, on one line.
    pub description: String,
    /// How far it can be trusted.
    pub confidence: Confidence,
    /// How many occurrences stand behind it.
    pub samples: u32,
    /// Where it is in its lifecycle.
    pub status: Status,
    /// The ids of the jobs it is about, in step order for a workflow.
    pub tasks: Vec<String>,
    /// When it happens, of which `schedule` is the weekly kind's view.
    pub(crate) when: Option<When>,
    /// Its window, if it has a reliable one.
    pub schedule: Option<Schedule>,
    /// Its slots, if they are of another kind than a `schedule` or a `trigger`.
    pub recurrence: Option<Occasion>,
    /// What sets it off. Its confidence is then the chance that it follows.
    pub trigger: Option<Trigger>,
    /// How often a job or workflow happens.
    pub frequency: Option<Frequency>,
    /// The lasting name of a behavior, insight, preference, correction or feedback.
    pub key: Option<String>,
    /// A behavior's side of the work profile.
    pub dimension: Option<Dimension>,
    /// Whose trait a behavior or insight is: the person's or their agent's.
    pub actor: Option<Actor>,
    /// The project that it is limited to.
    pub project: Option<String>,
    /// The evidence in words.
    pub evidence: String,
    /// Things the person said that stand behind it.
    pub examples: Vec<String>,
}

impl Pattern {
    /// A detected pattern whose id comes from `identity`.
    pub(crate) fn new(
        kind: PatternKind,
        identity: u64,
        description: String,
        confidence: Confidence,
        samples: u32,
    ) -> Self {
        Self {
            id: short_id(identity),
            kind,
            description,
            confidence,
            samples,
            status: Status::Detected,
            tasks: Vec::new(),
            when: None,
            schedule: None,
            recurrence: None,
            trigger: None,
            frequency: None,
            key: None,
            dimension: None,
            actor: None,
            project: None,
            evidence: String::new(),
            examples: Vec::new(),
        }
    }

    /// The same pattern, happening `when`.
    pub(crate) fn timed(self, when: Option<When>) -> Self {
        Self { when, schedule: when.and_then(When::schedule), recurrence: when.and_then(Occasion::recurring), ..self }
    }

    /// Orders by confidence, then by samples; the id makes the order total.
    pub(crate) fn strongest_first(&self, other: &Self) -> core::cmp::Ordering {
        let by_confidence = other.confidence.get().total_cmp(&self.confidence.get());
        by_confidence.then(other.samples.cmp(&self.samples)).then_with(|| self.id.cmp(&other.id))
    }

    /// A detected pattern that is known by `key`, which is what verdicts on it attach to.
    pub(crate) fn keyed(
        kind: PatternKind,
        key: String,
        description: String,
        confidence: Confidence,
        samples: u32,
    ) -> Self {
        let identity = text::hash(key.bytes());
        Self { key: Some(key), ..Self::new(kind, identity, description, confidence, samples) }
    }
}

/// Applies the user's verdict to a keyed pattern: it sets the status and the final confidence.
///
/// Miners never read decisions, so whatever builds on patterns (insights, the profile, the
/// context) passes each through this first. It is given the confidence before the 0.95 cap.
pub(crate) type Judge<'a> = &'a dyn Fn(&mut Pattern);

/// Eight hex digits: short enough to type, and a clash among thousands of patterns is unlikely.
pub(crate) fn short_id(identity: u64) -> String {
    format!("{:08x}", identity as u32)
}
