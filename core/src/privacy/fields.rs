//! The fields of an event that hold text.

use alloc::string::String;

use super::action;
use crate::Event;

/// The description and the assistant's turns.
pub(super) fn turns_mut(event: &mut Event) -> impl Iterator<Item = &mut String> {
    [Some(&mut event.description), event.previous_assistant.as_mut(), event.assistant.as_mut()].into_iter().flatten()
}

/// All that someone wrote: the turns and a handoff's lists.
pub(super) fn prose_mut(event: &mut Event) -> impl Iterator<Item = &mut String> {
    let Event {
        description,
        previous_assistant,
        assistant,
        completed_tasks,
        blocked_items,
        next_steps,
        decisions_made,
        ..
    } = event;
    let lists = [completed_tasks, blocked_items, next_steps, decisions_made];
    [Some(description), previous_assistant.as_mut(), assistant.as_mut()]
        .into_iter()
        .flatten()
        .chain(lists.into_iter().flatten())
}

/// What identifies something else, the event's own id aside.
pub(super) fn names_mut(event: &mut Event) -> impl Iterator<Item = &mut String> {
    let Event { channel, category, session, project, branch, reference, skills_used, .. } = event;
    [channel, category, session, project, branch, reference].into_iter().flatten().chain(skills_used)
}

/// Whether `holds` is true of any text in `event`.
pub(crate) fn mentions(event: &Event, mut holds: impl FnMut(&str) -> bool) -> bool {
    // Naming every field makes a new one a compile error here, rather than a leak.
    let Event {
        id,
        description,
        channel,
        category,
        skills_used,
        session,
        project,
        action,
        previous_assistant,
        assistant,
        branch,
        completed_tasks,
        blocked_items,
        next_steps,
        decisions_made,
        reference,
        time: _,
        at_midnight: _,
        kind: _,
        actor: _,
        score: _,
        outcome: _,
    } = event;
    let single = [id, channel, category, session, project, action, previous_assistant, assistant, branch, reference];
    let lists = [skills_used, completed_tasks, blocked_items, next_steps, decisions_made];
    holds(description)
        || single.into_iter().flatten().chain(lists.into_iter().flatten()).any(|text| holds(text))
        || action.as_deref().is_some_and(|json| action::values(json).any(|value| holds(&value.text)))
}
