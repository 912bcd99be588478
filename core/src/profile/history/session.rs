//! The summary of one session.

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::tallies::{Calls, Commits, Handoffs, Task};
use crate::{
    Actor, Event, EventKind, Moment, Outcome, Timestamp, ToolCategories,
    profile::call::Call,
    project::{is_home, main_checkout},
    text,
    time::{MILLIS_PER_MINUTE, SESSION_GAP_MILLIS},
};

/// The pause that splits a work session which the host named or announced. Hosts resume sessions days
/// later and often never end them, and that silence is not time at work.
const LONG_PAUSE_MILLIS: i64 = 4 * 60 * MILLIS_PER_MINUTE;
const MAX_PROJECTS: usize = 8;
/// A session that changes more files is a sweep, such as a reformatting, and pairs none of them.
pub const MAX_FILES: usize = 40;
/// Longer paths keep their end, which tells them apart.
const MAX_PATH_BYTES: usize = 120;

/// A project, and the time that a session gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stay {
    pub project: String,
    pub millis: u64,
}

impl Stay {
    /// Its length. A visit of one event still took a minute.
    pub fn seconds(&self) -> u32 {
        (self.millis / 1000).clamp(60, 1 << 24) as u32
    }
}

/// A file that a session changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EditedFile {
    /// A place in the session's projects.
    pub project: Option<u8>,
    /// Relative to the project, if it is inside it.
    pub path: String,
    pub by_agent: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Session {
    /// The hash of the host's name for it.
    pub name: Option<u64>,
    /// The hash of its first event's channel, which stands for its host.
    pub channel: u16,
    pub start: Option<Moment>,
    pub last: Option<Timestamp>,
    /// It had a `session_start`.
    pub announced: bool,
    pub ended: bool,
    /// It holds more than talk: a household's requests are no work.
    pub is_work: bool,
    /// It holds more than a git history gives, which says nothing of how long it ran or how it ended.
    pub is_observed: bool,
    pub stays: Vec<Stay>,
    /// The place in `stays` that is earning time.
    current_project: Option<u8>,
    /// Some of it took place in a git worktree.
    pub in_worktree: bool,
    pub agent_calls: Calls,
    pub typed_calls: Calls,
    pub files: Vec<EditedFile>,
    pub commits: Commits,
    /// The hash of its last commit's message, and whether that came with a session's name.
    last_commit: Option<(u32, bool)>,
    pub handoffs: Handoffs,
    pub tasks: Vec<Task>,
}

impl Session {
    pub fn new(name: Option<u64>, first: &Event) -> Self {
        let channel = text::hash(first.channel.iter().flat_map(|channel| channel.bytes())) as u16;
        Self { name, channel, start: first.trusted_time(), ..Self::default() }
    }

    /// Whether `event` comes soon enough to be part of this session.
    pub fn reaches(&self, event: &Event) -> bool {
        match (self.last, event.trusted_time()) {
            (Some(last), Some(time)) => time.instant.millis_since(last) <= self.longest_pause(is_work(event)),
            (last, time) => last.is_none() && time.is_none(),
        }
    }

    /// Whether nothing has happened in it since its `session_start`.
    pub fn is_only_announced(&self) -> bool {
        self.announced && self.start.map(|start| start.instant) == self.last
    }

    /// Whether nothing more is expected of it.
    pub fn is_over(&self, now: Timestamp) -> bool {
        self.ended || self.last.is_none_or(|last| now.millis_since(last) > self.longest_pause(false))
    }

    fn longest_pause(&self, work_follows: bool) -> i64 {
        let is_marked = self.name.is_some() || self.announced;
        if is_marked && (self.is_work || work_follows) { LONG_PAUSE_MILLIS } else { SESSION_GAP_MILLIS }
    }

    /// Counts all of `event` but its task, which may have begun in another session.
    /// Returns the place of the project that the event belongs to.
    pub fn count(&mut self, event: &Event, tools: &ToolCategories) -> Option<u8> {
        if let Some(time) = event.trusted_time() {
            self.advance(time.instant);
        }
        if let Some(project) = &event.project {
            self.current_project = self.enter(project);
            self.in_worktree |= main_checkout(project).is_some();
        }
        self.is_work |= is_work(event);
        self.is_observed |= self.name.is_some() || !matches!(event.kind, EventKind::Commit | EventKind::FileEdit);
        self.ended = event.kind == EventKind::SessionEnd;
        match event.kind {
            EventKind::SessionStart => self.announced = true,
            EventKind::Tool | EventKind::Command => Call::read(event, tools, |call| {
                self.is_work |= call.category.is_some();
                let calls = if call.actor == Actor::Human { &mut self.typed_calls } else { &mut self.agent_calls };
                calls.count(call);
                if let Some(path) = call.edits {
                    self.edit(path, call.actor, event);
                }
            }),
            EventKind::FileEdit => self.edit(&event.description, event.actor, event),
            EventKind::Commit => self.commit(event),
            EventKind::Handoff => self.handoffs.count(event),
            _ => {}
        }
        self.current_project
    }

    /// Gives the time since the last event to that event's project.
    fn advance(&mut self, now: Timestamp) {
        let last = self.last.unwrap_or(now);
        if let Some(stay) = self.current_project.and_then(|place| self.stays.get_mut(usize::from(place))) {
            stay.millis += now.millis_since(last).max(0).unsigned_abs();
        }
        self.last = Some(last.max(now));
    }

    fn enter(&mut self, project: &str) -> Option<u8> {
        let project = project_key(project);
        let known = self.stays.iter().position(|stay| stay.project == project);
        if known.is_none() && self.stays.len() < MAX_PROJECTS && !is_home(project) {
            self.stays.push(Stay { project: project.into(), millis: 0 });
            return Some(self.stays.len() as u8 - 1);
        }
        known.map(|place| place as u8)
    }

    /// Counts a commit once, though both the agent that made it and git may report it.
    fn commit(&mut self, event: &Event) {
        let subject = event.description.trim().bytes().take_while(|byte| *byte != b'\n');
        let (subject, is_named) = (text::hash(subject) as u32, event.session.is_some());
        if self.last_commit.take() != Some((subject, !is_named)) {
            self.last_commit = Some((subject, is_named));
            self.commits.count(event);
        } else if event.actor == Actor::Agent {
            // Git reported it first, under the person's name.
            self.commits.by_agent = self.commits.by_agent.saturating_add(1).min(self.commits.total);
        }
    }

    fn edit(&mut self, path: &str, actor: Actor, event: &Event) {
        // One file over the cap marks a sweep.
        if self.files.len() > MAX_FILES || matches!(event.outcome, Some(Outcome::Failed | Outcome::Canceled)) {
            return;
        }
        let project = self.current_project;
        let path = path.trim();
        // In a worktree the event's own folder is the root, rather than the project's.
        let mut roots = event.project.as_deref().into_iter().chain(self.project(project));
        let inside = roots.find_map(|root| path.strip_prefix(root)?.strip_prefix('/'));
        let path = tail(inside.or(path.strip_prefix("./")).unwrap_or(path));
        let by_agent = actor == Actor::Agent;
        match self.files.iter_mut().find(|file| file.project == project && is_same_file(&file.path, path)) {
            Some(file) => file.by_agent |= by_agent,
            None if path.is_empty() => {}
            None => self.files.push(EditedFile { project, path: path.into(), by_agent }),
        }
    }

    /// The commands that the person typed, or the calls that their agent made.
    pub fn calls(&self, actor: Actor) -> &Calls {
        if actor == Actor::Human { &self.typed_calls } else { &self.agent_calls }
    }

    /// The project at `place` in `stays`.
    pub fn project(&self, place: Option<u8>) -> Option<&str> {
        Some(&self.stays.get(usize::from(place?))?.project)
    }

    /// Whether an event with no session is part of this named one. Git knows no session names,
    /// yet a commit made during a session belongs to it.
    pub fn adopts(&self, event: &Event) -> bool {
        let pause = event.trusted_time().zip(self.last).map(|(time, last)| time.instant.millis_since(last));
        match (event.kind, &event.project) {
            (EventKind::Handoff, project) => project.as_ref().is_none_or(|project| self.visited(project)),
            (EventKind::Commit | EventKind::FileEdit, Some(project)) => {
                pause.is_some_and(|pause| pause <= SESSION_GAP_MILLIS) && self.visited(project)
            }
            _ => false,
        }
    }

    fn visited(&self, project: &str) -> bool {
        self.stays.iter().any(|stay| stay.project == project_key(project))
    }

    /// Minutes from its first event to its last.
    pub fn minutes(&self) -> f32 {
        let millis = self.start.zip(self.last).map_or(0, |(start, last)| last.millis_since(start.instant));
        millis as f32 / MILLIS_PER_MINUTE as f32
    }
}

/// Whether the event alone shows that its session is work.
fn is_work(event: &Event) -> bool {
    use EventKind::{Integration, Message, SkillUse, Task, Tool};
    event.project.is_some() || !matches!(event.kind, Task | Message | Integration | SkillUse | Tool)
}

/// The form in which a project is kept and compared.
pub fn project_key(project: &str) -> &str {
    let project = project.trim_ascii().trim_end_matches('/');
    tail(main_checkout(project).unwrap_or(project))
}

/// Whether two paths are equal, or one is the absolute form of the other.
fn is_same_file(a: &str, b: &str) -> bool {
    let spells_out =
        |whole: &str, part| whole.starts_with('/') && whole.strip_suffix(part).is_some_and(|root| root.ends_with('/'));
    a == b || spells_out(a, b) || spells_out(b, a)
}

fn tail(path: &str) -> &str {
    &path[path.ceil_char_boundary(path.len().saturating_sub(MAX_PATH_BYTES))..]
}
