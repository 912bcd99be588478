//! Claude Code's transcripts.

use std::{borrow::Cow, path::Path};

use anyhow::Result;

use super::{
    claude_history::Prompts,
    claude_prompt::{outcome_of_error, said_on_refusing, typed_command, typed_text},
    claude_queue::Queue,
    speaker::{Marks, is_hosts},
    transcript::{BOOKKEEPING, Transcript, text_of},
};
use crate::{
    import::{
        json::{self, Object},
        sink::Sink,
    },
    when,
};

/// The channel of Claude Code's events.
pub const HOST: &str = "claude-code";
/// The first version whose hooks are told a prompt's id. Transcripts had it earlier.
const HOOKS_HAVE_PROMPT_IDS: [u32; 3] = [2, 1, 196];

#[derive(Default)]
pub(in crate::import) struct Reader {
    transcript: Transcript,
    /// The id of the turn under way, if a hook would have been told it.
    prompt_id: Option<String>,
    queue: Queue,
    history: Prompts,
}

impl json::Reader for Reader {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let record = Object::parse(json)?;
        let kind = record.tag("type");
        if kind.is_empty() && record.has("display") {
            return self.history.take(line, json, sink);
        }
        if kind == "queue-operation" {
            self.take_operation(line, &record, sink);
            return Ok(());
        }
        let attachment = record.object("attachment");
        let is_queued = attachment.is("type", "queued_command") && attachment.is("commandMode", "prompt");
        if kind != "user" && kind != "assistant" && !is_queued {
            sink.skip(BOOKKEEPING);
            return Ok(());
        }
        if !self.enter(&record, sink) {
            return Ok(());
        }
        let message = record.object("message");
        match kind.as_str() {
            "assistant" => self.take_assistant(line, &record, &message, sink),
            "user" => self.take_user(line, &record, &message, sink),
            _ => self.take_prompt(line, &text_of(&attachment, "prompt"), &[&record, &attachment], true, sink),
        }
        Ok(())
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<()> {
        self.transcript.finish(sink);
        Ok(())
    }
}

impl Reader {
    fn enter(&mut self, record: &Object, sink: &mut Sink) -> bool {
        let session = record.text("sessionId").map_or_else(|| self.transcript.scope.session.clone(), Cow::into_owned);
        self.transcript.enter(HOST, &session, sink);
        let scope = &mut self.transcript.scope;
        // `cwd` follows the agent's `cd` into the project's subfolders.
        if let Some(cwd) = record.text("cwd")
            && !scope.folder.as_ref().is_some_and(|folder| Path::new(&*cwd).starts_with(folder))
        {
            scope.move_to(Some(&cwd));
        }
        scope.branch = record.text("gitBranch").map(Cow::into_owned).filter(|branch| branch != "HEAD");
        self.transcript.reach(record, sink)
    }

    fn take_assistant(&mut self, line: u64, record: &Object, message: &Object, sink: &mut Sink) {
        if !record.is("isSidechain", "true") && !record.is("isApiErrorMessage", "true") {
            self.transcript.reply(&text_of(message, "content"));
        }
        for call in message.objects("content").filter(|block| block.is("type", "tool_use")) {
            let (id, name) = (call.text("id"), call.text("name").unwrap_or_default());
            self.transcript.call(line, id.as_deref(), &name, call.json("input").unwrap_or_default(), sink);
        }
    }

    fn take_user(&mut self, line: u64, record: &Object, message: &Object, sink: &mut Sink) {
        let mut is_result = false;
        for result in message.objects("content").filter(|block| block.is("type", "tool_result")) {
            is_result = true;
            let id = result.text("tool_use_id").unwrap_or_default();
            let error = result.is("is_error", "true").then(|| text_of(&result, "content"));
            self.transcript.result(&id, error.as_deref().map(outcome_of_error), sink);
            // The person also answers for a subagent's calls.
            if let Some(said) = error.as_deref().and_then(said_on_refusing) {
                self.transcript.prompt(line, &said, Some(&id), Marks { source: "user", ..Marks::default() }, sink);
            }
        }
        let text = text_of(message, "content");
        if let Some(command) = typed_command(&text).filter(|_| !record.is("isSidechain", "true")) {
            let id = record.text("uuid").unwrap_or_else(|| format!("line-{line}").into());
            return self.transcript.command(line, &id, command, None);
        }
        if !is_result {
            let version = record.tag("version");
            let is_old = !version.is_empty()
                && version.split('.').map_while(|part| part.parse::<u32>().ok()).lt(HOOKS_HAVE_PROMPT_IDS);
            self.prompt_id = record.text("promptId").filter(|_| !is_old).map(Cow::into_owned);
        }
        // Beside a result stands what the person added as they allowed the call.
        if !is_result || !text.is_empty() {
            self.take_prompt(line, &text, &[record], is_result, sink);
        }
    }

    /// Takes `text`, with what the objects that carry it say of its author.
    fn take_prompt(&mut self, line: u64, text: &str, carriers: &[&Object], is_mid_turn: bool, sink: &mut Sink) {
        let text = typed_text(text);
        if !is_hosts(&text) && self.queue.is_repeated(&text, is_mid_turn) {
            return sink.skip(BOOKKEEPING);
        }
        let source = carriers.iter().map(|carrier| source_of(carrier)).find(|source| !source.is_empty());
        let is_flagged = |carrier: &&Object| {
            ["isMeta", "isSidechain", "isCompactSummary"].iter().any(|flag| carrier.is(flag, "true"))
        };
        let entry = carriers[0].tag("entrypoint");
        let marks = Marks {
            source: source.as_deref().unwrap_or_default(),
            is_injected: carriers.iter().any(is_flagged),
            is_through_api: entry.starts_with("sdk") || ["mcp", "claude-code-github-action"].contains(&entry.as_str()),
        };
        self.transcript.prompt(line, &text, self.prompt_id.as_deref(), marks, sink);
    }

    fn take_operation(&mut self, line: u64, record: &Object, sink: &mut Sink) {
        let text = Some(typed_text(&text_of(record, "content"))).filter(|_| record.has("content"));
        match record.tag("operation").as_str() {
            "enqueue" => {
                let text = text.filter(|text| !is_hosts(text));
                let time = record.text("timestamp").and_then(|time| when::parse(&time, &sink.options.zone).ok());
                text.zip(time).into_iter().for_each(|(text, time)| self.queue.enqueue(text, time));
            }
            "dequeue" => self.queue.dequeue(),
            "popall" => self.queue.clear(),
            "remove" if self.transcript.scope.host == HOST => {
                if let Some((text, time)) = self.queue.remove(text.as_deref()) {
                    self.transcript.scope.time = time;
                    return self.transcript.prompt(line, &text, self.prompt_id.as_deref(), Marks::default(), sink);
                }
            }
            _ => {}
        }
        sink.skip(BOOKKEEPING);
    }
}

/// Claude Code's name for who sent a prompt; empty if it gives none.
fn source_of(carrier: &Object) -> String {
    let (origin, source) = (carrier.object("origin"), carrier.tag("promptSource"));
    let wakeup = if carrier.has("wakeupText") { "loop_wakeup" } else { "" };
    let source =
        if source == "sdk" || source == "system" || source.ends_with("wakeup") { source } else { String::new() };
    [origin.tag("subkind"), wakeup.into(), origin.tag("kind"), source]
        .into_iter()
        .find(|name| !name.is_empty())
        .unwrap_or_default()
}
