//! What an event must have, and how large it may be.

use alloc::{format, string::String};

use super::fields;
use crate::{Error, Event, EventKind, text};

/// For a description or an assistant's turn.
const TEXT_BYTES: usize = 4096;
/// For an id, a name, a path or an item of a list.
const NAME_BYTES: usize = 512;
pub(crate) const ACTION_BYTES: usize = 8192;
const LIST_ITEMS: usize = 32;
const CUT_MARK: &str = " […]";

/// Refuses what can't be stored without changing its meaning.
pub(super) fn check(event: &Event) -> Result<(), Error> {
    let needs_description = !matches!(event.kind, EventKind::SessionStart | EventKind::SessionEnd | EventKind::Handoff);
    let problem = if needs_description && event.description.trim().is_empty() {
        format!("a {} event needs a description", event.kind.name())
    } else if let Some(score) = event.score.filter(|score| !(0.0..=1.0).contains(score)) {
        format!("the score {score} is not between 0 and 1")
    } else if event.id.as_ref().is_some_and(|id| id.len() > NAME_BYTES) {
        format!("the id is longer than the limit of {NAME_BYTES} bytes")
    } else if event.action.as_ref().is_some_and(|action| action.len() > ACTION_BYTES) {
        format!("the action is longer than the limit of {ACTION_BYTES} bytes")
    } else {
        return Ok(());
    };
    Err(Error::Invalid(problem))
}

/// Cuts long text at a character boundary and marks the cut.
pub(super) fn cut_to_size(event: &mut Event) {
    fields::turns_mut(event).for_each(|turn| cut(turn, TEXT_BYTES));
    fields::names_mut(event).for_each(|name| cut(name, NAME_BYTES));
    for list in [
        &mut event.skills_used,
        &mut event.completed_tasks,
        &mut event.blocked_items,
        &mut event.next_steps,
        &mut event.decisions_made,
    ] {
        if list.len() > LIST_ITEMS {
            list.truncate(LIST_ITEMS - 1);
            list.push(CUT_MARK.trim().into());
        }
        list.iter_mut().for_each(|item| cut(item, NAME_BYTES));
    }
}

/// Whether `text` lost its end to the limit.
pub(crate) fn is_cut(text: &str) -> bool {
    text.ends_with(CUT_MARK)
}

fn cut(value: &mut String, max_bytes: usize) {
    if value.len() > max_bytes {
        value.truncate(text::prefix(value, max_bytes - CUT_MARK.len()).len());
        value.push_str(CUT_MARK);
    }
}
