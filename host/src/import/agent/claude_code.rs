//! Claude Code's transcripts.

use std::{borrow::Cow, path::Path};

use anyhow::Result;
use habitude_core::{Actor, Outcome};

use super::transcript::{BOOKKEEPING, NOT_TYPED, Transcript, text_of};
use crate::import::{
    json::{self, Object},
    sink::Sink,
};

/// The channel of Claude Code's events.
pub const HOST: &str = "claude-code";
/// The first version whose hooks are told a prompt's id. Transcripts had it earlier.
const HOOKS_HAVE_PROMPT_IDS: [u32; 3] = [2, 1, 196];
/// How text starts that Claude Code sends in the person's name.
const HOST_TEXT: [&str; 13] = [
    "<command-",
    "<local-command-",
    "<bash-",
    "<task-notification",
    "<teammate-message",
    "<user-prompt-submit-hook",
    "<user-memory-input",
    "[Request interrupted",
    "Caveat: The messages below",
    "This session is being continued from",
    "Stop hook feedback:",
    "Operation stopped by hook:",
    "Implement the following plan:",
];
/// How a tool's error starts when the call never ran: the person refused it, or one beside it failed.
const NOT_RUN: [&str; 4] = [
    "The user doesn't want to",
    "[Request interrupted",
    "<tool_use_error>Sibling tool call",
    "<tool_use_error>Cancelled",
];
/// Elements that it adds to what the person typed.
const ADDED_ELEMENTS: [&str; 4] = ["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics"];

/// What the person typed of a prompt, from a hook or a transcript; `None` if nothing.
pub fn typed_text(prompt: &str) -> Option<String> {
    let mut text = typed_command(prompt).unwrap_or_else(|| prompt.to_owned());
    for element in ADDED_ELEMENTS {
        let (open, close) = (format!("<{element}>"), format!("</{element}>"));
        let mut parts = text.split(&open);
        let before = parts.next().unwrap_or_default();
        text =
            parts.fold(before.to_owned(), |kept, part| kept + part.split_once(&close).map_or(part, |(_, rest)| rest));
    }
    let text = text.trim();
    (!text.is_empty() && !HOST_TEXT.iter().any(|start| text.starts_with(start))).then(|| text.to_owned())
}

/// A skill's slash command as it was typed, which is what a hook is told. Claude Code's own commands, such as
/// `/clear`, open with their name instead, and reach no hook.
fn typed_command(prompt: &str) -> Option<String> {
    let marked = prompt.trim_start().strip_prefix("<command-message>")?;
    let element = |name| marked.split_once(&format!("<{name}>"))?.1.split(&format!("</{name}>")).next().map(str::trim);
    Some(format!(
        "/{} {}",
        element("command-name")?.trim_start_matches('/'),
        element("command-args").unwrap_or_default()
    ))
}

/// How a call ended whose result is this `error`.
pub fn outcome_of_error(error: &str) -> Outcome {
    if NOT_RUN.iter().any(|start| error.starts_with(start)) { Outcome::Canceled } else { Outcome::Failed }
}

#[derive(Default)]
pub(in crate::import) struct Reader {
    transcript: Transcript,
    /// The id of the turn under way, if a hook would have been told it.
    prompt_id: Option<String>,
}

impl json::Reader for Reader {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let record = Object::parse(json)?;
        let kind = record.tag("type");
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
            _ => self.take_prompt(line, &text_of(&attachment, "prompt"), &[&record, &attachment], sink),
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
            && !scope.project.as_ref().is_some_and(|project| Path::new(&*cwd).starts_with(project))
        {
            scope.project = Some(cwd.into_owned());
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
            let error = result.is("is_error", "true").then(|| outcome_of_error(&text_of(&result, "content")));
            self.transcript.result(&result.text("tool_use_id").unwrap_or_default(), error, sink);
        }
        if !is_result {
            let version = record.tag("version");
            let is_old = !version.is_empty()
                && version.split('.').map_while(|part| part.parse::<u32>().ok()).lt(HOOKS_HAVE_PROMPT_IDS);
            self.prompt_id = record.text("promptId").filter(|_| !is_old).map(Cow::into_owned);
            self.take_prompt(line, &text_of(message, "content"), &[record], sink);
        }
    }

    /// Takes `text` unless one of the objects that carry it says that it isn't the person's.
    fn take_prompt(&mut self, line: u64, text: &str, carriers: &[&Object], sink: &mut Sink) {
        let is_foreign = |carrier: &&Object| {
            ["isMeta", "isSidechain", "isCompactSummary"].iter().any(|flag| carrier.is(flag, "true"))
                || !["", "human", "user", "cli"].contains(&carrier.object("origin").tag("kind").as_str())
        };
        match typed_text(text).filter(|_| !carriers.iter().any(is_foreign)) {
            Some(text) => self.transcript.prompt(line, &text, self.prompt_id.as_deref(), Actor::Human, sink),
            None => sink.skip(NOT_TYPED),
        }
    }
}
