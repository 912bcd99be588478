//! One act that two sources report differently: a command in a shell's hook and in its history, a commit in an agent's
//! session and in git, a prompt in a transcript and in the agent's list of prompts.

use habitude_core::{Event, EventKind, Moment, Timestamp};

/// The channel of commands from a history file, which knows neither their terminal nor their folder.
const HISTORY: &str = "shell";
/// A history has whole seconds, and takes its time just before the hook does.
const COMMAND_MILLIS: i64 = 2_000;
/// An agent's call may wait for permission or run tests before it commits, and a prompt may wait for its turn.
const WAIT_MILLIS: i64 = 600_000;

fn has_id(event: &Event, start: &str) -> bool {
    event.id.as_deref().is_some_and(|id| id.starts_with(start))
}

fn is_hooked_command(event: &Event) -> bool {
    event.kind == EventKind::Command && matches!(event.channel.as_deref(), Some("bash" | "zsh" | "fish"))
}

fn is_listed_prompt(event: &Event) -> bool {
    has_id(event, "claude-code:history:")
}

/// How far in time from `event` its twin may be, if it can have one.
pub(super) fn reach(event: &Event) -> Option<i64> {
    match event.kind {
        EventKind::Command if event.channel.as_deref() == Some(HISTORY) => Some(COMMAND_MILLIS),
        EventKind::Commit if event.id.is_some() => Some(WAIT_MILLIS),
        EventKind::Message | EventKind::SkillUse if has_id(event, "claude-code:") => Some(WAIT_MILLIS),
        _ => None,
    }
}

/// Whether `stored`, which is within [`reach`], reports the same act as `event`.
pub(super) fn are_twins(event: &Event, stored: &Event) -> bool {
    if event.kind != stored.kind {
        return false;
    }
    let is_same_text = event.description == stored.description;
    match event.kind {
        EventKind::Command => is_same_text && is_hooked_command(stored),
        EventKind::Commit => is_same_text && has_id(event, "git:") != has_id(stored, "git:"),
        _ if is_listed_prompt(event) == is_listed_prompt(stored) || event.channel != stored.channel => false,
        // The list has a mark in place of what was pasted.
        _ if !is_same_text => {
            let apart = event.time.zip(stored.time).map(|(a, b)| a.instant.millis().abs_diff(b.instant.millis()));
            event.session == stored.session && event.actor == stored.actor && apart.is_some_and(|millis| millis < 1_000)
        }
        _ => event.session.as_ref().zip(stored.session.as_ref()).is_none_or(|(one, other)| one == other),
    }
}

/// A hooked command as its shell's history may have it: undated, or in one of three seconds.
pub(crate) fn in_history(event: &Event) -> Vec<Event> {
    let Some(time) = event.time.filter(|_| is_hooked_command(event)) else { return Vec::new() };
    let mut line = Event::new(EventKind::Command, &*event.description);
    line.channel = Some(HISTORY.into());
    let second = time.instant.millis().div_euclid(1000);
    let at = |second: i64| Moment::new(Timestamp::from_millis(second.saturating_mul(1000)), time.offset);
    (second - 1..=second + 1).map(|second| line.clone().at(at(second))).chain([line.clone()]).collect()
}
