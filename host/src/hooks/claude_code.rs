//! Claude Code's hook payloads.

use std::{env, path::Path};

use habitude_core::{Actor, ErrorKind, Event, EventKind, Outcome, store::Imported};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Habitude, Result,
    calls::record::new_id,
    household::Embeds,
    import::{
        Object,
        agent::{
            Marks, PromptKey, Scope, Speaker, claude_code,
            claude_prompt::{outcome_of_error, said_on_refusing, typed_text},
            forgets,
        },
        fingerprint,
    },
    pauses::is_paused_here,
    repository::Repository,
    side_file,
};

/// What the next hook of a session must know of the turn under way. A person's ordinary turn has the default.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Turn {
    speaker: Speaker,
    /// Whether it had habitude forget something, which its reply may well repeat.
    is_forgetting: bool,
}

impl Habitude {
    /// Records the JSON that Claude Code gives a hook. At a session's start, `add_context` gets the block for
    /// the prompt if there is one, even if the recording fails.
    pub fn record_claude_code(&mut self, payload: &str, add_context: impl FnOnce(&str)) -> Result<()> {
        self.note_config_mistake();
        let not_a_payload = |cause| Error::bad_input(cause).context("the payload is not a Claude Code hook's JSON");
        let payload = Object::parse(payload.trim_start_matches('\u{feff}')).map_err(not_a_payload)?;
        let name = payload.text("hook_event_name").ok_or_else(|| lacks("hook_event_name"))?;
        let scope = self.scope_of(&payload);
        if is_paused_here() && !scope.session.is_empty() {
            // Its transcript must stay out too.
            self.pause_session(&scope.session)?;
        }
        if name == "SessionStart" {
            // A full disk should not cost the session its context.
            let recorded = self.record_hooked(scope.session_start());
            let context = self.prompt_context(scope.folder.as_deref())?;
            if !context.text.is_empty() {
                add_context(&context.text);
            }
            return recorded.map(drop);
        }

        let path = self.folder().join("turns").join(fingerprint(&scope.session));
        let before: Turn = side_file::read(&path).unwrap_or_default();
        let mut turn = before;
        let events = match &*name {
            "UserPromptSubmit" => self.record_prompt(&payload, &scope, &mut turn).map(|()| Vec::new())?,
            "PostToolUse" | "PostToolUseFailure" => tool_call(&payload, &scope, name == "PostToolUse", &mut turn)?,
            // The reply tells what the next prompt praises or corrects.
            "Stop" if !turn.is_forgetting => {
                let reply = payload.text("last_assistant_message").filter(|reply| !reply.trim().is_empty());
                reply.map(|reply| scope.unkeyed(EventKind::Message, &reply, Actor::Agent)).into_iter().collect()
            }
            "SessionEnd" => vec![scope.unkeyed(EventKind::SessionEnd, "", Actor::Human)],
            _ => Vec::new(),
        };
        let is_automated = turn.speaker.is_automated;
        if name == "SessionEnd" {
            turn = Turn::default();
        }
        let noted = if turn == before { Ok(()) } else { side_file::write(&path, &turn) };
        for mut event in events {
            if is_automated {
                event.actor = Actor::Automation;
            }
            self.record_hooked(event)?;
        }
        noted
    }

    fn scope_of(&self, payload: &Object) -> Scope {
        // `cwd` follows the agent into the project's subfolders.
        let started_in = env::var("CLAUDE_PROJECT_DIR").ok();
        let cwd = payload.text("cwd").map(String::from);
        let folder = cwd.map(|cwd| started_in.filter(|root| Path::new(&cwd).starts_with(root)).unwrap_or(cwd));
        let mut scope = Scope::new(claude_code::HOST, &payload.text("session_id").unwrap_or_default());
        scope.move_to(folder.as_deref());
        scope.branch = folder.and_then(|folder| Repository::around(Path::new(&folder))?.branch());
        scope.time = self.now();
        scope
    }

    fn record_prompt(&mut self, payload: &Object, scope: &Scope, turn: &mut Turn) -> Result<()> {
        if !payload.has("prompt") {
            return Err(lacks("prompt"));
        }
        let (text, source) = (typed_text(&payload.text("prompt").unwrap_or_default()), payload.tag("source"));
        let marks = Marks { source: &source, is_injected: payload.has("agent_id"), is_through_api: false };
        let Some(actor) = turn.speaker.hear(&text, marks) else { return Ok(()) };
        turn.is_forgetting = false;
        let prompt = |key| {
            let mut event = scope.prompt(&text, key);
            event.actor = actor;
            event
        };
        let id = payload.text("prompt_id");
        if let Some(id) = &id {
            return self.record_hooked(prompt(PromptKey::Id(id))).map(drop);
        }
        if self.is_paused_for(&prompt(PromptKey::Repeat(0)))? {
            return Ok(());
        }
        // Older versions give no id. A repeat is numbered as the transcript's reader will number it.
        let engine = self.household.engine(&self.session, Embeds::Never)?;
        for repeat in 0.. {
            match engine.record_unique(prompt(PromptKey::Repeat(repeat))) {
                Ok(Imported::Duplicate) => {}
                Err(error) if error.kind() == ErrorKind::Conflict => {}
                recorded => return Ok(recorded.map(drop)?),
            }
        }
        Ok(())
    }
}

/// The events of a call that has ended, and of what the person typed if they refused it.
fn tool_call(payload: &Object, scope: &Scope, has_worked: bool, turn: &mut Turn) -> Result<Vec<Event>> {
    let name = payload.text("tool_name").ok_or_else(|| lacks("tool_name"))?;
    let id = payload.text("tool_use_id").map_or_else(|| new_id(scope.time), String::from);
    let (input, error) = (payload.json("tool_input").unwrap_or("{}"), payload.text("error").unwrap_or_default());
    let outcome = match has_worked {
        true => Outcome::Completed,
        false if payload.is("is_interrupt", "true") => Outcome::Canceled,
        false => outcome_of_error(&error),
    };
    turn.is_forgetting |= forgets(&name, input);
    let mut events = scope.tool_call(&id, &name, input, Some(outcome));
    let said = said_on_refusing(&error)
        .filter(|said| turn.speaker.hear(said, Marks { source: "user", ..Marks::default() }).is_some());
    events.extend(said.map(|said| scope.prompt(&said, PromptKey::Id(&id))));
    Ok(events)
}

fn lacks(field: &str) -> Error {
    Error::bad_input(format!("the payload has no {field}"))
}
