//! Codex's transcripts, which it calls rollouts.

use std::borrow::Cow;

use anyhow::Result;
use habitude_core::{Actor, Outcome};

use super::transcript::{BOOKKEEPING, NOT_TYPED, Transcript, text_of};
use crate::{
    event_json::raw,
    import::{
        json::{self, Object},
        sink::Sink,
    },
};

const HOST: &str = "codex";
/// An IDE puts the open files before this, and the person's words after.
const REQUEST_HEADING: &str = "## My request for Codex:";

#[derive(Default)]
pub(in crate::import) struct Reader {
    transcript: Transcript,
    /// Whether the session's prompts come from another agent.
    is_subagent: bool,
    /// The last prompt while it has no answer, and the sort of record it came in. Some versions write it in two.
    unanswered: Option<(String, String)>,
}

impl json::Reader for Reader {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let record = Object::parse(json)?;
        let payload = record.object("payload");
        let (item, kind) = (payload.object("item"), payload.tag("type"));
        match (record.tag("type").as_str(), kind.as_str()) {
            ("session_meta", _) => self.take_session(&payload, sink),
            ("turn_context", _) if payload.has("cwd") => {
                self.transcript.scope.project = payload.text("cwd").map(Cow::into_owned);
            }
            ("event_msg", "user_message") => self.take_prompt(line, &record, &text_of(&payload, "message"), kind, sink),
            ("event_msg", "item_completed") if item.is("type", "UserMessage") => {
                self.take_prompt(line, &record, &text_of(&item, "content"), kind, sink);
            }
            ("event_msg", "agent_message") => self.take_reply(&text_of(&payload, "message")),
            ("event_msg", "item_completed") if item.is("type", "AgentMessage") => {
                self.take_reply(&text_of(&item, "content"));
            }
            ("response_item", "function_call" | "custom_tool_call" | "local_shell_call" | "web_search_call") => {
                if self.reach(&record, sink) {
                    let name = payload.text("name").unwrap_or(kind.trim_end_matches("_call").into());
                    let input = ["arguments", "input", "action"].into_iter().find_map(|key| payload.json(key));
                    let input = input.map(|json| raw::string(json).unwrap_or(json.into())).unwrap_or_default();
                    self.transcript.call(line, payload.text("call_id").as_deref(), &name, &input, sink);
                }
            }
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                let failed = has_failed(&payload.text("output").unwrap_or_default());
                self.transcript.result(
                    &payload.text("call_id").unwrap_or_default(),
                    failed.then_some(Outcome::Failed),
                    sink,
                );
            }
            _ => sink.skip(BOOKKEEPING),
        }
        Ok(())
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<()> {
        self.transcript.finish(sink);
        Ok(())
    }
}

impl Reader {
    fn take_session(&mut self, meta: &Object, sink: &mut Sink) {
        self.transcript.enter(HOST, &meta.text("id").unwrap_or_default(), sink);
        self.transcript.scope.project = meta.text("cwd").map(Cow::into_owned);
        self.transcript.scope.branch = meta.object("git").text("branch").map(Cow::into_owned);
        self.is_subagent = meta.object("source").has("subagent");
    }

    fn reach(&mut self, record: &Object, sink: &mut Sink) -> bool {
        self.transcript.scope.host = HOST;
        self.transcript.reach(record, sink)
    }

    fn take_prompt(&mut self, line: u64, record: &Object, text: &str, kind: String, sink: &mut Sink) {
        let text = text.split_once(REQUEST_HEADING).map_or(text, |(_, request)| request).trim();
        let is_echo = self.unanswered.take().is_some_and(|(last, last_kind)| last == text && last_kind != kind);
        let is_context = ["<environment_context>", "<user_instructions>"].iter().any(|tag| text.starts_with(tag));
        if self.is_subagent || is_echo || is_context || text.is_empty() {
            sink.skip(NOT_TYPED);
        } else if self.reach(record, sink) {
            self.transcript.prompt(line, text, None, Actor::Human, sink);
            self.unanswered = Some((text.to_owned(), kind));
        }
    }

    fn take_reply(&mut self, text: &str) {
        self.unanswered = None;
        self.transcript.reply(text);
    }
}

/// Whether a tool's output gives an exit code other than 0, in any of the ways that versions do.
fn has_failed(output: &str) -> bool {
    let in_json = Object::parse(output).ok().and_then(|output| output.object("metadata").text("exit_code"));
    let in_text = || {
        let code = |line| {
            ["Exit code: ", "Process exited with code "].into_iter().find_map(|label| str::strip_prefix(line, label))
        };
        output.lines().take(4).find_map(code).map(Cow::from)
    };
    in_json.or_else(in_text).is_some_and(|code| code.trim() != "0")
        || output.starts_with("apply_patch verification failed")
}
