//! Summaries of recent sessions: all that the profile remembers.

mod folders;
mod session;
mod tallies;

use alloc::vec::Vec;

pub use folders::Projects;
use serde::{Deserialize, Serialize};
pub use session::{MAX_FILES, Session};
pub use tallies::{Task, ToolUse};

use crate::{Actor, Event, EventKind, Outcome, Timestamp, ToolCategories, text};

/// A dimension reads the five weeks up to its newest evidence, so old ways give way to new ones.
const RECENT_DAYS: f32 = 35.0;
/// When those weeks hold fewer sessions than this, older ones make up the number.
const ENOUGH_SESSIONS: usize = 20;
/// But none from further back than this.
const STALE_DAYS: f32 = 180.0;
/// How many sessions may begin while an earlier one still runs.
const MAX_OVERLAP: usize = 128;
const MAX_TASKS_A_SESSION: usize = 200;
/// Pruning walks every session, so it waits for this many events.
const PRUNE_INTERVAL: u32 = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// In the order they began.
    sessions: Vec<Session>,
    since_pruned: u32,
}

impl History {
    pub fn observe(&mut self, event: &Event, tools: &ToolCategories) {
        let name = event.session.as_deref().filter(|name| !name.is_empty()).map(|name| text::hash(name.bytes()));
        if event.actor == Actor::Automation {
            // A hook announces a session before it can know that a timer or a script opened it.
            let opened = name.and_then(|_| self.session_of(name, event));
            if let Some(index) = opened.filter(|index| self.sessions[*index].is_only_announced()) {
                self.sessions.remove(index);
            }
            return;
        }
        let index = match self.session_of(name, event) {
            Some(index) => index,
            // A window closed long after the work stopped is no new session.
            None if event.kind == EventKind::SessionEnd => return,
            None => {
                self.sessions.push(Session::new(name, event));
                self.sessions.len() - 1
            }
        };
        let project = self.sessions[index].count(event, tools);
        if matches!(event.kind, EventKind::TaskStart | EventKind::TaskEnd) {
            self.count_task(index, project, event);
        }
        self.since_pruned += 1;
        if self.since_pruned >= PRUNE_INTERVAL {
            self.prune();
        }
    }

    /// The running session that `event` is part of.
    fn session_of(&self, name: Option<u64>, event: &Event) -> Option<usize> {
        let mut latest = self.sessions.iter().enumerate().rev().take(MAX_OVERLAP);
        let found = match (name, event.kind) {
            (Some(_), _) => latest.find(|(_, session)| session.name == name),
            (None, EventKind::SessionStart) => None,
            (None, _) => latest.find(|(_, session)| {
                !session.ended && session.reaches(event) && (session.name.is_none() || session.adopts(event))
            }),
        };
        found.filter(|(_, session)| session.reaches(event)).map(|(index, _)| index)
    }

    fn count_task(&mut self, index: usize, project: Option<u8>, event: &Event) {
        let reference = text::hash(event.reference.as_ref().unwrap_or(&event.description).bytes()) as u32;
        let now = event.trusted_time().map(|time| time.instant);
        let outcome = (event.kind == EventKind::TaskEnd).then(|| event.outcome.unwrap_or(Outcome::Completed));
        // Hosts reuse refs such as "1", so the session's own tasks come first, and a start looks no further.
        let elsewhere = (0..self.sessions.len()).rev().filter(|_| outcome.is_some());
        let open = core::iter::once(index).chain(elsewhere).find_map(|index| {
            let is_match = |task: &Task| task.outcome.is_none() && task.reference == reference;
            Some((index, self.sessions[index].tasks.iter().position(is_match)?))
        });
        if let Some((index, place)) = open {
            let task = &mut self.sessions[index].tasks[place];
            task.outcome = outcome;
            task.seconds =
                now.zip(task.started).and_then(|(now, then)| (now.millis_since(then) / 1000).try_into().ok());
            return;
        }
        let tasks = &mut self.sessions[index].tasks;
        if tasks.len() == MAX_TASKS_A_SESSION {
            tasks.remove(0);
        }
        let started = now.filter(|_| outcome.is_none());
        tasks.push(Task { reference, project, started, outcome, seconds: None, actor: event.actor });
    }

    /// Drops the oldest evidence. Each sort has its own budget of saved bytes, so that a flood of one,
    /// such as voice requests, can't push out another, such as commits.
    fn prune(&mut self) {
        let [mut starts, mut calls, mut files, mut commits, mut handoffs, mut tasks] =
            [40, 48, 40, 16, 12, 24].map(|kilobytes| Budget(kilobytes * 1000));
        self.since_pruned = 0;
        let newest_first = self.sessions.iter_mut().rev().map(|session| {
            let base = 64 + session.stays.iter().map(|stay| stay.project.len() + 6).sum::<usize>();
            let paths: usize = session.files.iter().map(|file| file.path.len() + 4).sum();
            starts.spend(base)
                | calls.keep(base + session.agent_calls.bytes(), &mut session.agent_calls)
                | calls.keep(base + session.typed_calls.bytes(), &mut session.typed_calls)
                | files.keep(base + paths, &mut session.files)
                | tasks.keep(base + 24 * session.tasks.len(), &mut session.tasks)
                | (session.commits.total > 0 && commits.spend(base))
                | (session.handoffs.total > 0 && handoffs.spend(base))
        });
        let mut kept: Vec<bool> = newest_first.collect();
        self.sessions.retain(|_| kept.pop() == Some(true));
    }

    /// Every session that is remembered, oldest first.
    pub fn all(&self) -> &[Session] {
        &self.sessions
    }

    /// The time of the latest event.
    pub fn latest(&self) -> Option<Timestamp> {
        self.sessions.iter().filter_map(|session| session.last).max()
    }

    /// The sessions that speak for how the person works now, among those that `have_evidence`; oldest first.
    pub fn recent(&self, have_evidence: impl Fn(&Session) -> bool) -> Vec<&Session> {
        let mut sessions: Vec<&Session> = self.sessions.iter().filter(|session| have_evidence(session)).collect();
        if let Some(newest) = sessions.last().and_then(|session| session.start) {
            let is_recent = |(rank, session): &(usize, &&Session)| {
                let age = session.start.map_or(STALE_DAYS, |start| newest.instant.days_since(start.instant));
                age < RECENT_DAYS || (*rank < ENOUGH_SESSIONS && age <= STALE_DAYS)
            };
            let count = sessions.iter().rev().enumerate().take_while(is_recent).count();
            sessions.drain(..sessions.len() - count);
        }
        sessions
    }
}

/// The bytes left for one sort of evidence.
struct Budget(usize);

impl Budget {
    fn spend(&mut self, bytes: usize) -> bool {
        self.0 = self.0.saturating_sub(bytes);
        self.0 > 0
    }

    /// Whether `tally` holds anything and fits. One that doesn't fit is emptied.
    fn keep<T: Default + PartialEq>(&mut self, bytes: usize, tally: &mut T) -> bool {
        let kept = *tally != T::default() && self.spend(bytes);
        if !kept {
            *tally = T::default();
        }
        kept
    }
}
