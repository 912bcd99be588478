//! Claude Code's `history.jsonl`: every prompt, long after its transcript has been cleaned away.

use anyhow::{Context, Result};
use habitude_core::EventKind;

use super::{
    claude_code::HOST,
    claude_prompt::typed_text,
    scope::{PromptKey, Scope},
    speaker::{Marks, Speaker},
    transcript::NOT_TYPED,
};
use crate::{
    import::{
        fingerprint::outline,
        json::{Object, Reader},
        sink::Sink,
    },
    own_commands::runs_habitude,
    when,
};

#[derive(Default)]
pub(super) struct Prompts(Scope);

impl Reader for Prompts {
    fn take(&mut self, line: u64, json: &str, sink: &mut Sink) -> Result<()> {
        let (entry, scope) = (Object::parse(json)?, &mut self.0);
        let text = typed_text(&entry.text("display").unwrap_or_default());
        let Some(actor) = Speaker::default().hear(&text, Marks::default()) else {
            sink.skip(NOT_TYPED);
            return Ok(());
        };
        scope.host = HOST;
        scope.time = when::parse(&entry.text("timestamp").context("the timestamp is missing")?, &sink.options.zone)?;
        scope.session = entry.text("sessionId").unwrap_or_default().into_owned();
        scope.move_to(entry.text("project").as_deref());
        let mut event = match text.strip_prefix('!').map(str::trim) {
            Some(command) if command.is_empty() || runs_habitude(command) => return Ok(()),
            Some(command) => scope.unkeyed(EventKind::Command, command, actor),
            None => scope.prompt(&text, PromptKey::Repeat(0)),
        };
        // The store knows by this id that a transcript may have the same prompt.
        event.id = Some(format!("{HOST}:history:{}:{}", scope.time.instant.millis(), outline(&text)));
        event.actor = actor;
        sink.push(line, event);
        Ok(())
    }
}
