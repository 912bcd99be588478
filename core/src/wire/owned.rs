//! The encoding of a whole [`Event`]: its view, then the remaining fields.

use alloc::{string::String, vec::Vec};

use postcard::ser_flavors::AllocVec;

use super::view::{Encoder, text};
use super::{EventView, WireError, stored::Outcome};
use crate::Event;

/// The tags that follow the view's. A tag's meaning never changes.
mod tag {
    pub const CHANNEL: u8 = 5;
    pub const SKILL_USED: u8 = 6;
    pub const SCORE: u8 = 7;
    pub const ACTION: u8 = 8;
    pub const PREVIOUS_ASSISTANT: u8 = 9;
    pub const ASSISTANT: u8 = 10;
    pub const BRANCH: u8 = 11;
    pub const COMPLETED_TASK: u8 = 12;
    pub const BLOCKED_ITEM: u8 = 13;
    pub const NEXT_STEP: u8 = 14;
    pub const DECISION_MADE: u8 = 15;
    pub const REFERENCE: u8 = 16;
    pub const OUTCOME: u8 = 17;
    pub const AT_MIDNIGHT: u8 = 18;
}

impl<'a> From<&'a Event> for EventView<'a> {
    fn from(event: &'a Event) -> Self {
        Self {
            kind: event.kind,
            actor: event.actor,
            time: event.time,
            description: &event.description,
            id: event.id.as_deref(),
            session: event.session.as_deref(),
            project: event.project.as_deref(),
            category: event.category.as_deref(),
        }
    }
}

/// The payload of `event`'s frame.
pub fn encode_event(event: &Event) -> Result<Vec<u8>, WireError> {
    encode(event).map_err(|_| WireError::TooLarge)
}

fn encode(event: &Event) -> postcard::Result<Vec<u8>> {
    // No `..`, so that a new field doesn't compile until it is stored.
    let Event {
        id: _,
        time: _,
        at_midnight,
        kind: _,
        description: _,
        actor: _,
        category: _,
        session: _,
        project: _,
        channel,
        skills_used,
        score,
        action,
        previous_assistant,
        assistant,
        branch,
        completed_tasks,
        blocked_items,
        next_steps,
        decisions_made,
        reference,
        outcome,
    } = event;
    let mut encoder = Encoder::new(AllocVec::new());
    encoder.view(&event.into())?;
    encoder.texts(tag::CHANNEL, channel)?;
    encoder.texts(tag::SKILL_USED, skills_used)?;
    if let Some(score) = score {
        encoder.field(tag::SCORE, &score.to_le_bytes())?;
    }
    encoder.texts(tag::ACTION, action)?;
    encoder.texts(tag::PREVIOUS_ASSISTANT, previous_assistant)?;
    encoder.texts(tag::ASSISTANT, assistant)?;
    encoder.texts(tag::BRANCH, branch)?;
    encoder.texts(tag::COMPLETED_TASK, completed_tasks)?;
    encoder.texts(tag::BLOCKED_ITEM, blocked_items)?;
    encoder.texts(tag::NEXT_STEP, next_steps)?;
    encoder.texts(tag::DECISION_MADE, decisions_made)?;
    encoder.texts(tag::REFERENCE, reference)?;
    if let Some(outcome) = outcome {
        encoder.field(tag::OUTCOME, &[Outcome::from(*outcome) as u8])?;
    }
    if *at_midnight {
        encoder.field(tag::AT_MIDNIGHT, &[])?;
    }
    encoder.finish()
}

/// The event in the payload of an event frame.
pub fn decode_event(payload: &[u8]) -> Result<Event, WireError> {
    let mut event = Event::new(crate::EventKind::Task, String::new());
    let view = EventView::decode_with(payload, |tag, value| set_field(&mut event, tag, value))?;
    Ok(Event {
        kind: view.kind,
        actor: view.actor,
        time: view.time,
        description: view.description.into(),
        id: view.id.map(String::from),
        session: view.session.map(String::from),
        project: view.project.map(String::from),
        category: view.category.map(String::from),
        ..event
    })
}

fn set_field(event: &mut Event, tag: u8, value: &[u8]) -> Result<(), WireError> {
    let string = || text(value).map(String::from);
    match tag {
        tag::CHANNEL => event.channel = Some(string()?),
        tag::SKILL_USED => event.skills_used.push(string()?),
        tag::SCORE => event.score = Some(f32::from_le_bytes(value.try_into().map_err(|_| WireError::Damaged)?)),
        tag::ACTION => event.action = Some(string()?),
        tag::PREVIOUS_ASSISTANT => event.previous_assistant = Some(string()?),
        tag::ASSISTANT => event.assistant = Some(string()?),
        tag::BRANCH => event.branch = Some(string()?),
        tag::COMPLETED_TASK => event.completed_tasks.push(string()?),
        tag::BLOCKED_ITEM => event.blocked_items.push(string()?),
        tag::NEXT_STEP => event.next_steps.push(string()?),
        tag::DECISION_MADE => event.decisions_made.push(string()?),
        tag::REFERENCE => event.reference = Some(string()?),
        tag::OUTCOME => {
            event.outcome = Some(postcard::from_bytes::<Outcome>(value).map_err(|_| WireError::Damaged)?.into())
        }
        tag::AT_MIDNIGHT => event.at_midnight = true,
        _ => {}
    }
    Ok(())
}
