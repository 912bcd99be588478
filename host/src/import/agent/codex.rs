//! Codex's transcripts, which it calls rollouts.

use std::borrow::Cow;

use anyhow::Result;
use habitude_core::Outcome;
use serde_json::json;

use super::{
    speaker::Marks,
    tool_input::shell_command,
    transcript::{BOOKKEEPING, NOT_TYPED, Transcript, text_of},
};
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
    /// Whether it was started by `codex exec` or the SDK.
    is_through_api: bool,
    /// Whether a schedule started it, and its first prompt is still to come.
    is_automation: bool,
    /// The session that a subagent's was spawned from.
    parent: Option<String>,
    /// The script that is running in code mode, until an item tells what it did.
    script: Option<String>,
    /// Whether the session runs its tools from scripts, so that only items tell of them.
    is_code_mode: bool,
    /// Whether it calls its tools directly, so that items only repeat them.
    has_direct_calls: bool,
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
                self.transcript.scope.move_to(payload.text("cwd").as_deref());
            }
            ("event_msg", "user_message") => self.take_prompt(line, &record, &text_of(&payload, "message"), kind, sink),
            ("event_msg", "item_completed") if item.is("type", "UserMessage") => {
                self.take_prompt(line, &record, &text_of(&item, "content"), kind, sink);
            }
            ("event_msg", "agent_message") => self.take_reply(&text_of(&payload, "message")),
            ("event_msg", "item_completed") if item.is("type", "AgentMessage") => {
                self.take_reply(&text_of(&item, "content"));
            }
            ("event_msg", "item_completed") => self.take_item(line, &record, &item, sink),
            ("response_item", "custom_tool_call") if is_script(&payload) => {
                self.is_code_mode = true;
                if self.reach(&record, sink) {
                    self.script = payload.text("input").map(Cow::into_owned);
                }
            }
            ("response_item", "custom_tool_call_output") if self.script.is_some() => {
                // The items of a script that is still running are yet to come.
                if payload.json("output").is_some_and(|output| output.contains("Script running")) {
                    self.script = None;
                    return Ok(());
                }
                self.take_script(line, &payload.text("call_id").unwrap_or_default(), sink);
            }
            ("response_item", "function_call" | "custom_tool_call" | "local_shell_call" | "web_search_call") => {
                self.has_direct_calls = true;
                if self.reach(&record, sink) {
                    let name = payload.text("name").unwrap_or(kind.trim_end_matches("_call").into());
                    let input = ["arguments", "input", "action"].into_iter().find_map(|key| payload.json(key));
                    let input = input.map(|json| raw::string(json).unwrap_or(json.into())).unwrap_or_default();
                    self.transcript.call(line, payload.text("call_id").as_deref(), &name, &input, sink);
                }
            }
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                let failed = has_failed(
                    &payload
                        .text("output")
                        .or_else(|| payload.objects("output").next()?.text("text"))
                        .unwrap_or_default(),
                );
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
        // A subagent's own heading is followed by a copy of its parent's.
        let (id, thread) = (meta.text("id").unwrap_or_default(), meta.tag("thread_source"));
        if self.is_subagent && self.parent.as_deref().is_none_or(|parent| parent == id) {
            return;
        }
        self.transcript.enter(HOST, &id, sink);
        self.transcript.scope.move_to(meta.text("cwd").as_deref());
        self.transcript.scope.branch = meta.object("git").text("branch").map(Cow::into_owned);
        let source = meta.object("source");
        self.is_subagent = source.has("subagent")
            || source.has("internal")
            || ["subagent", "memory_consolidation"].contains(&thread.as_str());
        self.parent = source.object("subagent").object("thread_spawn").text("parent_thread_id").map(Cow::into_owned);
        self.is_through_api = meta.is("source", "exec") || meta.is("source", "mcp");
        self.is_automation = thread == "automation";
    }

    /// Takes a command, an edit or another tool's call that has ended.
    fn take_item(&mut self, line: u64, record: &Object, item: &Object, sink: &mut Sink) {
        let outcome = match item.tag("status").as_str() {
            "declined" => Some(Outcome::Canceled),
            "failed" => Some(Outcome::Failed),
            _ => item.text("exit_code").filter(|code| code.parse() != Ok(0.0_f64)).map(|_| Outcome::Failed),
        };
        let id = item.text("id").unwrap_or_else(|| format!("line-{line}").into());
        let (name, input) = match item.tag("type").as_str() {
            "commandexecution" => {
                let command = shell_command("shell", item).unwrap_or_default();
                if item.tag("source").replace('_', "") == "usershell" && !command.is_empty() && self.reach(record, sink)
                {
                    return self.transcript.command(line, &id, &command, outcome.or(Some(Outcome::Completed)));
                }
                ("exec_command".into(), json!({ "cmd": command }).to_string())
            }
            "filechange" => {
                let changes = item.object("changes");
                ("apply_patch".into(), changes.keys().map(|path| format!("*** Update File: {path}\n")).collect())
            }
            "mcptoolcall" => (format!("mcp__{}__{}", item.tag("server"), item.tag("tool")), String::new()),
            _ => return sink.skip(BOOKKEEPING),
        };
        self.script = None;
        let is_known = self.transcript.has_call(&id) || (self.has_direct_calls && !self.is_code_mode);
        if !is_known && self.reach(record, sink) {
            self.transcript.call(line, Some(&id), &name, &input, sink);
        }
        self.transcript.result(&id, outcome, sink);
    }

    /// Takes the commands that a script spells out, for rollouts that keep no items. How they ended isn't known.
    fn take_script(&mut self, line: u64, id: &str, sink: &mut Sink) {
        let script = self.script.take().unwrap_or_default();
        let commands = script.split("exec_command(").skip(1).filter_map(|call| {
            let (_, value) = call.split_once("cmd")?.1.split_once(':')?;
            serde_json::Deserializer::from_str(value).into_iter::<String>().next()?.ok()
        });
        let mut calls: Vec<_> =
            commands.map(|command| ("exec_command", json!({ "cmd": command }).to_string())).collect();
        if calls.is_empty() {
            calls.push(("exec", "{}".into()));
        }
        for (number, (name, input)) in calls.into_iter().enumerate() {
            let id = if number == 0 { id.to_owned() } else { format!("{id}-{number}") };
            self.transcript.call(line, Some(&id), name, &input, sink);
        }
    }

    fn reach(&mut self, record: &Object, sink: &mut Sink) -> bool {
        self.transcript.scope.host = HOST;
        self.transcript.reach(record, sink)
    }

    fn take_prompt(&mut self, line: u64, record: &Object, text: &str, kind: String, sink: &mut Sink) {
        let text = text.split_once(REQUEST_HEADING).map_or(text, |(_, request)| request).trim();
        let is_echo = self.unanswered.take().is_some_and(|(last, last_kind)| last == text && last_kind != kind);
        if is_echo {
            sink.skip(NOT_TYPED);
        } else if self.reach(record, sink) {
            let source = if std::mem::take(&mut self.is_automation) { "automation" } else { "" };
            let marks = Marks { source, is_injected: self.is_subagent, is_through_api: self.is_through_api };
            self.transcript.prompt(line, text, None, marks, sink);
            self.unanswered = Some((text.to_owned(), kind));
        }
    }

    fn take_reply(&mut self, text: &str) {
        self.unanswered = None;
        self.transcript.reply(text);
    }
}

/// Whether a call is code mode's, whose input is JavaScript that calls the real tools.
fn is_script(call: &Object) -> bool {
    call.is("name", "exec") && call.text("input").is_some_and(|input| Object::parse(&input).is_err())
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
