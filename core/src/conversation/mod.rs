//! Learning preferences, corrections and feedback from conversation.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Confidence, Event, EventKey, Moment, Pattern, pattern::Judge};

/// What conversation has taught so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lessons {}

impl Lessons {
    pub fn observe(&mut self, _key: EventKey, _event: &Event) {}

    pub fn patterns(&self, _now: Moment, _min_confidence: Confidence, _judge: Judge) -> Vec<Pattern> {
        Vec::new()
    }

    pub fn standing_sources(&self) -> Vec<EventKey> {
        Vec::new()
    }
}

/// Whether a message also counts as a task.
pub(crate) fn is_request(text: &str, _previous_assistant: Option<&str>) -> bool {
    !is_small_talk(text)
}

/// Whether `text` asks for nothing.
pub(crate) fn is_small_talk(text: &str) -> bool {
    crate::text::words(text).all(|word| ["hi", "hello", "thanks", "ok"].iter().any(|w| word.eq_ignore_ascii_case(w)))
}
