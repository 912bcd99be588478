//! The one gate between an event and the disk.

mod action;
mod fields;
mod ignore;
mod limits;
mod secrets;

use alloc::{borrow::Cow, format, string::String};

pub(crate) use fields::mentions;
pub(crate) use limits::{ACTION_BYTES, is_cut};
pub(crate) use secrets::MARK;

use self::secrets::Rules;
use crate::{Error, Event, Settings, replies::LastReplies, text};

/// What may be stored of `event`, which follows `replies`; `None` if the settings keep it out.
pub(crate) fn admit(mut event: Event, settings: &Settings, replies: &LastReplies) -> Result<Option<Event>, Error> {
    if !settings.enabled || ignore::is_ignored(&event, &settings.ignore) {
        return Ok(None);
    }
    limits::check(&event)?;
    // Redacting comes before cutting, which could leave half a secret that no rule knows.
    redact_event(&mut event, replies);
    limits::cut_to_size(&mut event);
    Ok(Some(event))
}

/// `text` with each secret replaced by `[redacted]`, for whatever else a host keeps on disk.
pub fn redact(text: &str) -> Cow<'_, str> {
    secrets::redact(text, Rules::All)
}

fn redact_event(event: &mut Event, replies: &LastReplies) {
    if replies.previous_turn(event).is_some_and(|question| secrets::answers_with_secret(question, &event.description)) {
        event.description = MARK.into();
    }
    for prose in fields::prose_mut(event) {
        if let Cow::Owned(redacted) = redact(prose) {
            *prose = redacted;
        }
    }
    for name in fields::names_mut(event) {
        redact_name(name);
    }
    event.id.iter_mut().for_each(redact_name);
    if let Some(redacted) = event.action.as_deref().and_then(action::redact) {
        event.action = Some(redacted);
    }
}

/// Names that differed still differ afterwards. The hash is too short to give a secret away.
fn redact_name(name: &mut String) {
    if let Cow::Owned(redacted) = secrets::redact(name, Rules::Unmistakable) {
        *name = format!("{redacted} {:06x}", text::hash(name.bytes()) >> 40);
    }
}

#[cfg(test)]
mod tests {
    use std::vec;

    use super::*;
    use crate::EventKind;

    #[test]
    fn no_field_lets_a_secret_through() {
        let secret = ["ghp", "_0a1B2c3D4e5F6g7H8i9J0a1B2c3D4e5F6g7H"].concat();
        let (one, list) = (Some(secret.clone()), vec![secret.clone()]);
        let event = Event {
            id: one.clone(),
            channel: one.clone(),
            category: one.clone(),
            skills_used: list.clone(),
            session: one.clone(),
            project: one.clone(),
            action: Some(format!("[\"{secret}\"]")),
            previous_assistant: one.clone(),
            assistant: one.clone(),
            branch: one.clone(),
            completed_tasks: list.clone(),
            blocked_items: list.clone(),
            next_steps: list.clone(),
            decisions_made: list,
            reference: one,
            ..Event::new(EventKind::Handoff, secret)
        };
        let admitted = admit(event, &Settings::default(), &LastReplies::default()).unwrap().unwrap();
        assert!(!format!("{admitted:?}").contains("0a1B"));
        assert_eq!(admit(admitted.clone(), &Settings::default(), &LastReplies::default()), Ok(Some(admitted)));
    }

    #[test]
    fn an_id_that_looks_like_a_card_is_kept() {
        let event = Event { id: Some("4111111111111111".into()), ..Event::new(EventKind::Task, "hello") };
        assert_eq!(admit(event.clone(), &Settings::default(), &LastReplies::default()), Ok(Some(event)));
    }
}
