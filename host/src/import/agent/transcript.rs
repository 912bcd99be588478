//! What the transcript readers share: turns that wait for their replies, and calls for their results.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use habitude_core::{Actor, Event, EventKind, Outcome};

use super::{
    scope::{PromptKey, Scope},
    speaker::{Marks, Speaker},
    tool_input::forgets,
};
use crate::{
    event_json::raw,
    import::{fingerprint::outline, json::Object, senders::Whose, sink::Sink},
    own_commands::runs_habitude,
    when,
};

/// How many calls may wait for results. Agents run a few at once.
const MAX_OPEN_CALLS: usize = 64;
/// How many events may wait for their turn to end.
const MAX_HELD_EVENTS: usize = 1024;
/// The reason for skipping text that a host put in the person's mouth.
pub(super) const NOT_TYPED: &str = "messages that you didn't type";
/// The reason for skipping records that are neither turns nor tool calls.
pub(super) const BOOKKEEPING: &str = "transcript records of the agent's own bookkeeping";

struct OpenCall {
    line: u64,
    id: String,
    /// The `tool` event, then those of its effects.
    events: Vec<Event>,
}

#[derive(Default)]
pub(super) struct Transcript {
    pub scope: Scope,
    /// Whose the next prompt is, where a session has several senders.
    pub next_sender: Whose,
    sender: Whose,
    speaker: Speaker,
    /// Whether the person had no hand in the open turn.
    is_automated: bool,
    /// Whether the open turn has habitude forget something, which its prompt and reply may well repeat.
    is_forgetting: bool,
    started: bool,
    /// The last prompt, with its line, after the session's start if it was the first.
    open_turn: Vec<(u64, Event)>,
    /// The assistant's latest words since that prompt.
    reply: Option<String>,
    open_calls: VecDeque<OpenCall>,
    /// Events that follow the open turn, with their lines. They wait so that the order is the file's.
    held: Vec<(u64, Event)>,
    repeats: BTreeMap<String, u32>,
    reported_tasks: BTreeSet<String>,
}

impl Transcript {
    /// Moves on to the session called `id`, unless it is the current one.
    pub fn enter(&mut self, host: &'static str, id: &str, sink: &mut Sink) {
        if self.scope.host != host || self.scope.session != id {
            self.finish(sink);
            *self = Self { scope: Scope::new(host, id), ..Self::default() };
        }
    }

    /// Moves to the time of `record`. Without one the record is skipped, and this returns false.
    pub fn reach(&mut self, record: &Object, sink: &mut Sink) -> bool {
        match record.text("timestamp").and_then(|time| when::parse(&time, &sink.options.zone).ok()) {
            Some(time) => self.scope.time = time,
            None => {
                sink.skip("transcript records with no readable time");
                return false;
            }
        }
        true
    }

    /// Takes a prompt, which starts a turn unless the host or another agent wrote it.
    pub fn prompt(&mut self, line: u64, text: &str, id: Option<&str>, marks: Marks, sink: &mut Sink) {
        let awaited_follow_up = self.speaker.awaits_follow_up();
        let Some(actor) = self.speaker.hear(text, marks) else { return sink.skip(NOT_TYPED) };
        self.is_automated &= !(awaited_follow_up && actor == Actor::Human);
        let previous = self.end_turn(sink).filter(|_| self.sender == self.next_sender);
        self.sender.clone_from(&self.next_sender);
        (self.is_automated, self.is_forgetting) = (actor == Actor::Automation, false);
        if !std::mem::replace(&mut self.started, true) {
            self.open_turn.push((line, self.scope.session_start()));
        }
        let key = id.map(PromptKey::Id).unwrap_or_else(|| {
            PromptKey::Repeat(*self.repeats.entry(outline(text)).and_modify(|repeat| *repeat += 1).or_default())
        });
        let mut event = self.scope.prompt(text, key);
        event.previous_assistant = previous;
        self.open_turn.push((line, event));
    }

    /// Takes a command line that the person ran from the prompt.
    pub fn command(&mut self, line: u64, id: &str, command: &str, outcome: Option<Outcome>) {
        if !runs_habitude(command) {
            self.held.push((line, self.scope.command(id, command, outcome)));
        }
    }

    /// Takes words of the assistant. The last before the next prompt are its reply.
    pub fn reply(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.reply = Some(text.trim().to_owned());
        }
    }

    /// Takes a tool call; one with no id goes by its line.
    pub fn call(&mut self, line: u64, id: Option<&str>, name: &str, input: &str, sink: &mut Sink) {
        if name.trim().is_empty() {
            return;
        }
        if self.open_calls.len() == MAX_OPEN_CALLS {
            self.close_call(0, None, sink);
        }
        let id = id.map_or_else(|| format!("line-{line}-{}", self.open_calls.len()), String::from);
        self.is_forgetting |= forgets(name, input);
        let events = self.scope.tool_call(&id, name, input, None);
        self.open_calls.push_back(OpenCall { line, id, events });
    }

    pub fn has_call(&self, id: &str) -> bool {
        self.open_calls.iter().any(|call| call.id == id)
    }

    /// Takes the result of the call `id`, with how it ended unless it worked.
    pub fn result(&mut self, id: &str, error: Option<Outcome>, sink: &mut Sink) {
        if let Some(index) = self.open_calls.iter().position(|call| call.id == id) {
            self.close_call(index, error.or(Some(Outcome::Completed)), sink);
        }
    }

    /// Gives what still waits. The transcript may yet grow, so the session isn't ended.
    pub fn finish(&mut self, sink: &mut Sink) {
        while !self.open_calls.is_empty() {
            self.close_call(0, None, sink);
        }
        self.end_turn(sink);
    }

    /// Gives the open turn its reply, which is returned.
    fn end_turn(&mut self, sink: &mut Sink) -> Option<String> {
        if self.is_forgetting {
            self.reply = None;
            self.open_turn.pop().into_iter().for_each(|_| sink.skip("turns that had habitude forget something"));
        }
        if let Some((_, prompt)) = self.open_turn.last_mut() {
            prompt.assistant.clone_from(&self.reply);
        }
        let turn = std::mem::take(&mut self.open_turn);
        self.give(turn, sink);
        self.release_held(sink);
        self.reply.take()
    }

    fn release_held(&mut self, sink: &mut Sink) {
        let mut held = std::mem::take(&mut self.held);
        held.sort_by_key(|(line, _)| *line);
        self.give(held, sink);
    }

    fn give(&self, events: Vec<(u64, Event)>, sink: &mut Sink) {
        for (line, mut event) in events {
            if self.is_automated && event.kind != EventKind::Command {
                event.actor = Actor::Automation;
            }
            sink.push_for(&self.sender, line, event);
        }
    }

    fn close_call(&mut self, index: usize, outcome: Option<Outcome>, sink: &mut Sink) {
        let Some(OpenCall { line, mut events, .. }) = self.open_calls.remove(index) else { return };
        events[0].outcome = outcome;
        if outcome.is_some_and(|outcome| outcome != Outcome::Completed) {
            events.truncate(1);
        }
        for event in events {
            let is_task = matches!(event.kind, EventKind::TaskStart | EventKind::TaskEnd);
            if !is_task || self.reported_tasks.insert(event.id.clone().unwrap_or_default()) {
                self.held.push((line, event));
            }
        }
        if self.held.len() >= MAX_HELD_EVENTS {
            self.release_held(sink);
        }
    }
}

/// The text under `key`, which is a string or a list of blocks.
pub(super) fn text_of(message: &Object, key: &str) -> String {
    if let Some(text) = message.json(key).and_then(raw::string) {
        return text.into_owned();
    }
    let texts = message.objects(key).filter(|block| block.is("type", "text")).filter_map(|block| block.text("text"));
    texts.collect::<Vec<_>>().join("\n")
}
