//! Claude Code's hook payloads.

use std::{
    env,
    path::Path,
    time::{Duration, Instant},
};

use habitude_core::{Actor, Engine, ErrorKind, Event, EventKind, Outcome, store::Imported};
use habitude_redb::DataDir;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::repository::Repository;
use crate::{
    Error, Habitude, Result,
    calls::record::new_id,
    household::Embeds,
    import::agent::{PromptKey, Scope, claude_code},
    session::Session,
};

/// A session waits for its hook, so the model gets only this long. The next call goes on where it stopped.
const EMBEDDING_TIME: Duration = Duration::from_millis(1500);

#[derive(Deserialize)]
struct Payload<'a> {
    hook_event_name: String,
    #[serde(default)]
    session_id: String,
    cwd: Option<String>,
    prompt: Option<String>,
    prompt_id: Option<String>,
    tool_name: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    tool_use_id: Option<String>,
    error: Option<String>,
    is_interrupt: Option<bool>,
    last_assistant_message: Option<String>,
}

impl Habitude {
    /// Records the JSON that Claude Code gives a hook. At a session's start, `add_context` gets the block for
    /// the prompt if there is one, even if the recording fails.
    pub fn record_claude_code(&mut self, payload: &str, add_context: impl FnOnce(&str)) -> Result<()> {
        let payload: Payload = serde_json::from_str(payload.trim_start_matches('\u{feff}'))
            .map_err(|cause| Error::bad_input(cause).context("the payload is not a Claude Code hook's JSON"))?;
        let scope = scope_of(&payload, &self.session);
        let engine = self.household.engine(&self.session, Embeds::Never)?;
        let events = match payload.hook_event_name.as_str() {
            "SessionStart" => {
                // A full disk should not cost the session its context.
                let recorded = engine.record(scope.session_start());
                self.household.embed_until(Some(Instant::now() + EMBEDDING_TIME))?;
                let context = self.context(scope.project.as_deref(), None);
                self.household.embed_until(None)?;
                let context = context?;
                if !context.text.is_empty() {
                    add_context(&context.text);
                }
                return Ok(recorded.map(drop)?);
            }
            "UserPromptSubmit" => return record_prompt(&payload, &scope, engine),
            "PostToolUse" => tool_call(&payload, &scope, Outcome::Completed)?,
            "PostToolUseFailure" if payload.is_interrupt == Some(true) => {
                tool_call(&payload, &scope, Outcome::Canceled)?
            }
            "PostToolUseFailure" => tool_call(
                &payload,
                &scope,
                claude_code::outcome_of_error(payload.error.as_deref().unwrap_or_default()),
            )?,
            // The reply tells what the next prompt praises or corrects.
            "Stop" => {
                let reply = payload.last_assistant_message.filter(|reply| !reply.trim().is_empty());
                reply.map(|reply| scope.unkeyed(EventKind::Message, &reply, Actor::Agent)).into_iter().collect()
            }
            "SessionEnd" => vec![scope.unkeyed(EventKind::SessionEnd, "", Actor::Human)],
            _ => Vec::new(),
        };
        events.into_iter().try_for_each(|event| Ok(engine.record(event).map(drop)?))
    }
}

fn scope_of(payload: &Payload, session: &Session) -> Scope {
    // `cwd` follows the agent into the project's subfolders.
    let started_in = env::var("CLAUDE_PROJECT_DIR").ok();
    let project =
        payload.cwd.clone().map(|cwd| started_in.filter(|root| Path::new(&cwd).starts_with(root)).unwrap_or(cwd));
    Scope {
        host: claude_code::HOST,
        session: payload.session_id.clone(),
        branch: project.as_deref().and_then(|project| Repository::around(Path::new(project))?.branch()),
        project,
        time: session.now(),
    }
}

fn record_prompt(payload: &Payload, scope: &Scope, engine: &mut Engine<DataDir>) -> Result<()> {
    let Some(text) = claude_code::typed_text(payload.prompt.as_deref().ok_or_else(|| lacks("prompt"))?) else {
        return Ok(());
    };
    if let Some(id) = &payload.prompt_id {
        return Ok(engine.record(scope.prompt(&text, PromptKey::Id(id))).map(drop)?);
    }
    // Older versions give no id. A repeat is numbered as the transcript's reader will number it.
    for repeat in 0.. {
        match engine.record_unique(scope.prompt(&text, PromptKey::Repeat(repeat))) {
            Ok(Imported::Duplicate) => {}
            Err(error) if error.kind() == ErrorKind::Conflict => {}
            recorded => return Ok(recorded.map(drop)?),
        }
    }
    Ok(())
}

fn tool_call(payload: &Payload, scope: &Scope, outcome: Outcome) -> Result<Vec<Event>> {
    let name = payload.tool_name.as_deref().ok_or_else(|| lacks("tool_name"))?;
    let call_id = payload.tool_use_id.clone().unwrap_or_else(|| new_id(scope.time));
    Ok(scope.tool_call(&call_id, name, payload.tool_input.map_or("{}", RawValue::get), Some(outcome)))
}

fn lacks(field: &str) -> Error {
    Error::bad_input(format!("the payload has no {field}"))
}
