//! Who wrote a prompt. Every agent's reader and hook asks here.

use habitude_core::Actor;
use serde::{Deserialize, Serialize};

/// What hosts call a prompt that a timer sent.
const TIMER_SOURCES: [&str; 5] =
    ["schedule_wakeup", "loop_wakeup", "scheduled-trigger", "internal_system", "automation"];
/// What they call one that the person typed.
const PERSON_SOURCES: [&str; 3] = ["user", "human", "cli"];
/// How the prompts of timers start. They repeat punctually, and must not pass for habits.
const TIMER_TEXT: [&str; 9] = [
    "<scheduled-task",
    "<tick>",
    "<heartbeat>",
    "<<autonomous-loop",
    "[cron:",
    "[OpenClaw cron",
    "[OpenClaw heartbeat",
    "Read HEARTBEAT.md",
    "A scheduled reminder has been triggered",
];
/// The elements in which hosts pass on what they, or other agents, have to say.
const HOST_ELEMENTS: [&str; 20] = [
    "agent-message",
    "bash-",
    "channel source=",
    "command-",
    "coordinator-relay",
    "cross-session-message",
    "environment_context",
    "fetched-web-content",
    "goal_context",
    "hook_prompt",
    "local-command-",
    "observed_from_primary_session",
    "remote-review",
    "slack-",
    "subagent_notification",
    "task-notification",
    "teammate-message",
    "turn_aborted",
    "user-prompt-submit-hook",
    "user_instructions",
];
/// How other text starts that a host sends in the person's name.
const HOST_TEXT: [&str; 18] = [
    "[Request interrupted",
    "Caveat: The messages below",
    "This session is being continued from",
    "Continue from where you left off.",
    "Stop hook feedback:",
    "Operation stopped by hook:",
    "Implement the following plan:",
    "Another Claude session sent a message",
    "Tool loaded.",
    "The user wants to clarify these questions.",
    "{\"task_id\":",
    "# AGENTS.md instructions",
    "A new session was started via",
    "Pre-compaction memory flush",
    "[Subagent Context]",
    "[System Message]",
    "[Inter-session message]",
    "[OpenClaw ",
];

/// What a host says of a prompt, beside its text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks<'a> {
    /// Its name for who sent it, in lower case; empty if it gives none.
    pub source: &'a str,
    /// Whether it is flagged as the host's own, or as one agent's to another.
    pub is_injected: bool,
    /// Whether it came through an interface for programs. People's own front ends use those too.
    pub is_through_api: bool,
}

/// Who has the word in one session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Speaker {
    api: ApiUse,
    /// Whether a timer or a script began the turn under way, so that none of it is the person's work.
    pub is_automated: bool,
}

/// What the prompts that came through an interface for programs have shown so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum ApiUse {
    #[default]
    None,
    /// One prompt, as a script gives.
    Once,
    /// Follow-ups, as a person gives.
    Conversation,
    /// A program's brief to a model.
    Bot,
}

impl Speaker {
    /// Who sent the next prompt; `None` if the host or another agent did, and it is not to be stored.
    pub fn hear(&mut self, text: &str, marks: Marks) -> Option<Actor> {
        let is_timer = TIMER_SOURCES.contains(&marks.source)
            || TIMER_TEXT.iter().any(|start| text.starts_with(start))
            || (text.starts_with("Automation: ") && text.contains("\nAutomation ID: "));
        let is_person = PERSON_SOURCES.contains(&marks.source);
        self.is_automated = if is_timer && !text.is_empty() {
            true
        } else if marks.is_injected || is_hosts(text) || !(is_person || matches!(marks.source, "" | "sdk")) {
            return None;
        } else if !is_person && (marks.is_through_api || marks.source == "sdk") {
            self.api = match self.api {
                ApiUse::None if is_brief(text) => ApiUse::Bot,
                ApiUse::None => ApiUse::Once,
                ApiUse::Once => ApiUse::Conversation,
                settled => settled,
            };
            self.api != ApiUse::Conversation || is_one_element(text)
        } else {
            false
        };
        Some(if self.is_automated { Actor::Automation } else { Actor::Human })
    }

    /// Whether the turn under way is taken for a script's only for want of a follow-up.
    pub fn awaits_follow_up(&self) -> bool {
        self.api == ApiUse::Once
    }
}

/// Whether `text` is nothing that a person wrote.
pub(super) fn is_hosts(text: &str) -> bool {
    text.is_empty()
        || HOST_TEXT.iter().any(|start| text.starts_with(start))
        || text.strip_prefix('<').is_some_and(|element| HOST_ELEMENTS.iter().any(|name| element.starts_with(name)))
}

/// Whether `text` opens by giving the model a role, or is all markup.
fn is_brief(text: &str) -> bool {
    let opening = text[..text.floor_char_boundary(80)].to_lowercase();
    let addresses_agent = opening.split(',').next().is_some_and(|greeting| greeting.ends_with(" agent"));
    ["you are a", "you are the ", "your role ", "your task "].iter().any(|start| opening.starts_with(start))
        || (addresses_agent && opening.contains(", you are "))
        || is_one_element(text)
}

fn is_one_element(text: &str) -> bool {
    let name = text.strip_prefix('<').and_then(|rest| rest.split(['>', ' ']).next());
    name.is_some_and(|name| text.ends_with(&format!("</{name}>")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(prompts: &[&str], marks: Marks) -> Vec<Option<Actor>> {
        let mut speaker = Speaker::default();
        prompts.iter().map(|text| speaker.hear(text, marks)).collect()
    }

    #[test]
    fn through_an_api_a_follow_up_shows_a_person_unless_a_brief_came_first() {
        let (api, [person, script]) =
            (Marks { is_through_api: true, ..Marks::default() }, [Actor::Human, Actor::Automation].map(Some));
        assert_eq!(heard(&["fix the build", "now the docs"], api), [script, person]);
        assert_eq!(heard(&["You are an observer. Never reply.", "the user ran ls"], api), [script, script]);
        assert_eq!(heard(&["You are a reviewer."], Marks { source: "human", ..api }), [person]);
        assert_eq!(heard(&["You are a reviewer.", "<div>why is this red</div>"], Marks::default()), [person, person]);
    }
}
