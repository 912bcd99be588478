//! From one prompt or tool call to events.

use std::path::{Path, PathBuf};

use habitude_core::{Actor, Event, EventKind, Moment, Outcome};

use super::tool_input::{self, Progress};
use crate::{
    import::{
        fingerprint::{fingerprint, outline},
        json::Object,
    },
    repository::Repository,
};

/// Ids this long are random, and stay the same in the copy of a forked session.
const UNIQUE_ID_BYTES: usize = 20;

/// Where and when something happened in an agent's session.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The agent, such as [`super::claude_code::HOST`]. It becomes the events' channel.
    pub host: &'static str,
    /// A hook's `session_id`.
    pub session: String,
    /// Where the agent works.
    pub folder: Option<String>,
    /// The top of that folder's checkout, if this machine has it.
    checkout: Option<PathBuf>,
    pub project: Option<String>,
    pub branch: Option<String>,
    pub time: Moment,
}

/// What tells a prompt from another with the same text.
#[derive(Clone, Copy, Debug)]
pub enum PromptKey<'a> {
    /// The host's id for it: a Claude Code hook's `prompt_id`.
    Id(&'a str),
    /// How often the session had that text before. A hook with no `prompt_id` finds out by
    /// trying each number in turn.
    Repeat(u32),
}

impl Scope {
    pub fn new(host: &'static str, session: &str) -> Self {
        Self { host, session: session.to_owned(), ..Self::default() }
    }

    /// Sets the folder, and the project that it is part of.
    pub fn move_to(&mut self, folder: Option<&str>) {
        if self.folder.as_deref() != folder {
            let repository = folder.and_then(|folder| Repository::of_project(Path::new(folder)));
            self.folder = folder.map(String::from);
            self.project = repository.as_ref().map(Repository::project).or(self.folder.clone());
            self.checkout = repository.map(|repository| repository.root);
        }
    }

    /// The session's start. Resuming or compacting it gives the same id, so it starts once.
    pub fn session_start(&self) -> Event {
        self.event(EventKind::SessionStart, "", Actor::Human, self.id_in_session("start"))
    }

    /// A `message` event for text that the person typed, or a `skill_use` for a slash command. The caller adds the assistant's turns.
    pub fn prompt(&self, text: &str, key: PromptKey) -> Event {
        let id = match key {
            // Prompts typed during a turn share its id.
            PromptKey::Id(id) => format!("{}:{}", self.id_from(id), outline(text)),
            PromptKey::Repeat(repeat) => self.id_in_session(&format!("{}:{repeat}", outline(text))),
        };
        let skill = slash_command(text);
        let mut event =
            self.event(skill.map_or(EventKind::Message, |_| EventKind::SkillUse), text.trim(), Actor::Human, id);
        event.skills_used.extend(skill.map(String::from));
        event
    }

    /// A `command` event for a line that the person ran from the prompt.
    pub fn command(&self, id: &str, line: &str, outcome: Option<Outcome>) -> Event {
        let mut event = self.event(EventKind::Command, line, Actor::Human, self.id_from(id));
        event.outcome = outcome;
        event
    }

    /// A `tool` event and, unless the call failed, the edits, commit, skill use and task starts and
    /// ends that came of it. The arguments are a hook's `tool_use_id`, `tool_name` and `tool_input`
    /// (as JSON text). A to-do list repeats its tasks' events, with the same ids, at each update.
    pub fn tool_call(&self, call_id: &str, name: &str, input: &str, outcome: Option<Outcome>) -> Vec<Event> {
        let id = self.id_from(call_id);
        let effect =
            |kind, description: &str, part: &str| self.event(kind, description, Actor::Agent, format!("{id}:{part}"));
        // Codex's `apply_patch` takes the bare patch.
        let bare_text = (!input.trim_start().starts_with('{')).then_some(input);
        let is_private = tool_input::forgets(name, input);
        let input = Object::parse(input).unwrap_or_default();
        let command = tool_input::shell_command(name, &input).filter(|_| !is_private);

        let mut tool = self.event(EventKind::Tool, name, Actor::Agent, id.clone());
        tool.outcome = outcome;
        tool.action = command.as_deref().map(tool_input::action);
        let mut events = vec![tool];
        if outcome.is_some_and(|outcome| outcome != Outcome::Completed) {
            return events;
        }
        for (number, path) in (1..).zip(tool_input::edited_files(name, &input, command.as_deref().or(bare_text))) {
            events.push(effect(EventKind::FileEdit, &self.within_project(&path), &number.to_string()));
        }
        if let Some(subject) = command.as_deref().and_then(tool_input::commit_subject) {
            let mut commit = effect(EventKind::Commit, &subject, "commit");
            commit.branch.clone_from(&self.branch);
            events.push(commit);
        }
        if let Some(skill) = input.text("skill").filter(|_| name == "Skill") {
            let mut used = effect(EventKind::SkillUse, &skill, "skill");
            used.skills_used.push(skill.into_owned());
            events.push(used);
        }
        events.extend(tool_input::tasks(name, &input).into_iter().map(|(task, progress)| self.task(&task, progress)));
        events
    }

    fn task(&self, task: &str, progress: Progress) -> Event {
        let reference = self.id_in_session(&fingerprint(task));
        let (kind, part, outcome) = match progress {
            Progress::Started => (EventKind::TaskStart, "start", None),
            Progress::Ended(outcome) => (EventKind::TaskEnd, "end", Some(outcome)),
        };
        let mut event = self.event(kind, task, Actor::Agent, format!("{reference}:{part}"));
        event.reference = Some(reference);
        event.outcome = outcome;
        event
    }

    fn event(&self, kind: EventKind, description: &str, actor: Actor, id: String) -> Event {
        let mut event = self.unkeyed(kind, description, actor);
        event.id = Some(id);
        event
    }

    /// An event that no transcript repeats, so that it needs no id.
    pub fn unkeyed(&self, kind: EventKind, description: &str, actor: Actor) -> Event {
        let mut event = Event::new(kind, description).at(self.time);
        event.actor = actor;
        event.channel = Some(self.host.into());
        event.session = Some(self.session.clone()).filter(|session| !session.is_empty());
        event.project.clone_from(&self.project);
        event
    }

    fn id_from(&self, hosts_id: &str) -> String {
        if hosts_id.len() >= UNIQUE_ID_BYTES {
            format!("{}:{hosts_id}", self.host)
        } else {
            self.id_in_session(hosts_id)
        }
    }

    fn id_in_session(&self, part: &str) -> String {
        format!("{}:{}:{part}", self.host, self.session)
    }

    /// `path` as git would name it, if it is in the project.
    fn within_project(&self, path: &str) -> String {
        let folder = Path::new(self.folder.as_deref().unwrap_or_default());
        let whole = folder.join(path);
        let inner = whole.strip_prefix(self.checkout.as_deref().unwrap_or(folder)).ok().and_then(Path::to_str);
        inner.filter(|inner| !inner.is_empty()).unwrap_or(path).to_owned()
    }
}

/// The name in `/name arguments`. A path has a further slash or a dot.
fn slash_command(text: &str) -> Option<&str> {
    let name = text.split_whitespace().next()?.strip_prefix('/')?;
    (name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c)))
        .then_some(name)
}
