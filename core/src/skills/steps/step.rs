//! One step of a skill, and which steps are meant for a time.

use alloc::{format, string::String, vec::Vec};

use crate::{EventKind, Start, habit::Step, mining::ActKind, privacy::MARK};

/// Steps that were written for one time say nothing of a time further from it than this.
const FARTHEST_MINUTES: u16 = 6 * 60;

/// One step of a skill.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkillStep {
    /// A task, a command or an integration; `None` for any work of a category.
    pub kind: Option<EventKind>,
    /// The person's usual wording, the command line, or the category's name.
    pub wording: String,
    /// JSON text of the call that carries it out.
    pub action: Option<String>,
    /// Whether it is left to the assistant, since its values follow no pattern. It then has no `action`.
    pub varies: bool,
    /// The times that it is meant for; none means any time.
    pub starts: Vec<Start>,
    /// For a step that varies, a call that shows its target.
    pub(crate) example: Option<String>,
}

impl SkillStep {
    pub(crate) fn new(kind: Option<EventKind>, wording: String) -> Self {
        Self { kind, wording, action: None, varies: false, starts: Vec::new(), example: None }
    }

    /// `step` as it may be replayed.
    pub(crate) fn of(step: &Step) -> Self {
        let call = step.call();
        let command = step.command();
        let varies = step.varies
            || command.as_ref().is_some_and(|line| !step.settled || line != step.wording())
            || call.as_ref().is_some_and(|call| call.contains(MARK));
        let (action, example) = if varies { (None, call) } else { (call, None) };
        let wording = command.unwrap_or_else(|| step.open_wording());
        Self { wording, action, varies, example, ..Self::as_stored(step) }
    }

    /// `step` as the first release gave it to a runner.
    pub(crate) fn as_stored(step: &Step) -> Self {
        let kind = step.kind.map(|kind| match kind {
            ActKind::Request => EventKind::Task,
            ActKind::Command => EventKind::Command,
            ActKind::Integration => EventKind::Integration,
        });
        Self { action: step.action.clone(), ..Self::new(kind, step.wording().into()) }
    }

    pub(crate) fn command(&self) -> Option<&str> {
        (self.kind == Some(EventKind::Command)).then_some(&self.wording)
    }

    /// A call with its operation and target, whether or not it may be sent.
    pub(crate) fn known_call(&self) -> Option<&str> {
        self.action.as_deref().or(self.example.as_deref())
    }

    /// Whether it holds the mark of a redacted secret.
    pub(crate) fn is_redacted(&self) -> bool {
        self.wording.contains(MARK) || self.action.as_ref().is_some_and(|call| call.contains(MARK))
    }
}

/// The written time that is nearest to `slot`, on the same day if there is one in reach.
fn nearest_time(steps: &[SkillStep], slot: Start) -> Option<Start> {
    let rank = |start: &Start| {
        let minutes = start.minutes_from(slot.at);
        (minutes > FARTHEST_MINUTES, !start.shares_a_day(slot), minutes)
    };
    steps.iter().flat_map(|step| &step.starts).copied().min_by_key(rank)
}

/// Those of `steps` that are meant for any time, or for the time nearest to `slot`.
pub(crate) fn nearest(steps: &[SkillStep], slot: Start) -> Vec<SkillStep> {
    let time = nearest_time(steps, slot);
    steps
        .iter()
        .filter(|step| step.starts.is_empty() || time.is_some_and(|time| step.starts.contains(&time)))
        .cloned()
        .collect()
}

/// [`nearest`], unless that is too far from `slot` to be meant for it.
pub(crate) fn at(steps: &[SkillStep], slot: Start) -> Result<Vec<SkillStep>, String> {
    match nearest_time(steps, slot) {
        Some(time) if time.minutes_from(slot.at) > FARTHEST_MINUTES => {
            Err(format!("its steps differ by time, and none are written for {}; add a heading for that time", slot.at))
        }
        _ => Ok(nearest(steps, slot)),
    }
}
