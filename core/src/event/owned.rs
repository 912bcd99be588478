//! The whole event, as the log keeps it.

use alloc::{string::String, vec::Vec};

use super::{Actor, EventKind, Outcome};
use crate::time::Moment;

/// One thing that was asked or done. Make one with [`Event::new`], then set its fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The caller's key: the same key again is a duplicate, or a conflict if the description differs.
    pub id: Option<String>,
    /// When it happened. With `None` its order counts and its time doesn't.
    pub time: Option<Moment>,
    /// Whether a `time` of exactly 00:00 is that time of day. Otherwise it is a date whose time is unknown.
    pub at_midnight: bool,
    /// What sort of thing happened.
    pub kind: EventKind,
    /// The request, command line, tool name, file path or commit message.
    pub description: String,
    /// Who did it.
    pub actor: Actor,
    /// Where it came from, such as `cli` or `slack`.
    pub channel: Option<String>,
    /// The host's name for this sort of work.
    pub category: Option<String>,
    /// The skills that took part.
    pub skills_used: Vec<String>,
    /// How well it went, from 0 to 1.
    pub score: Option<f32>,
    /// The session; without one, a 30-minute gap starts a new session.
    pub session: Option<String>,
    /// The project or working folder.
    pub project: Option<String>,
    /// JSON text of the call that carried the request out. For a tool call, its input.
    pub action: Option<String>,
    /// The assistant's turn before a message.
    pub previous_assistant: Option<String>,
    /// The assistant's turn after a message.
    pub assistant: Option<String>,
    /// A commit's branch.
    pub branch: Option<String>,
    /// A handoff's finished work.
    pub completed_tasks: Vec<String>,
    /// A handoff's blockers.
    pub blocked_items: Vec<String>,
    /// A handoff's next steps.
    pub next_steps: Vec<String>,
    /// A handoff's decisions.
    pub decisions_made: Vec<String>,
    /// Ties a task's start to its end.
    pub reference: Option<String>,
    /// How it ended.
    pub outcome: Option<Outcome>,
}

impl Event {
    /// An undated event by the person, with no other field set.
    pub fn new(kind: EventKind, description: impl Into<String>) -> Self {
        Self {
            id: None,
            time: None,
            at_midnight: false,
            kind,
            description: description.into(),
            actor: Actor::Human,
            channel: None,
            category: None,
            skills_used: Vec::new(),
            score: None,
            session: None,
            project: None,
            action: None,
            previous_assistant: None,
            assistant: None,
            branch: None,
            completed_tasks: Vec::new(),
            blocked_items: Vec::new(),
            next_steps: Vec::new(),
            decisions_made: Vec::new(),
            reference: None,
            outcome: None,
        }
    }

    /// The same event, dated.
    #[must_use]
    pub fn at(mut self, time: Moment) -> Self {
        self.time = Some(time);
        self
    }

    /// Whether only its date is known.
    pub fn is_date_only(&self) -> bool {
        !self.at_midnight && self.time.is_some_and(Moment::is_bare_date)
    }

    /// The event's time, unless it has none or it was read from a clock that was never set.
    pub(crate) fn trusted_time(&self) -> Option<Moment> {
        self.time.filter(|time| time.is_plausible())
    }
}
