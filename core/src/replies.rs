//! The assistant's previous turn, as the gate and both folds see it. Its last reply in each open session is kept,
//! for hosts that don't repeat it with the next message.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{Actor, Event, EventKind, Timestamp, text, time::SESSION_GAP_MILLIS};

const MAX_SESSIONS: usize = 16;
/// Of a long reply, this much of each end is kept: its manner shows early, its question comes last.
const END_BYTES: usize = 512;

/// The latest replies, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LastReplies(Vec<Reply>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Reply {
    session: u64,
    time: Option<Timestamp>,
    text: String,
}

impl LastReplies {
    /// The assistant's turn before `event`: the one that it gives, or else the reply that a person's message follows.
    pub fn previous_turn<'a>(&'a self, event: &'a Event) -> Option<&'a str> {
        let given = event.previous_assistant.as_deref().filter(|turn| !turn.trim().is_empty());
        let is_said = (event.kind, event.actor) == (EventKind::Message, Actor::Human);
        given.or_else(|| is_said.then(|| self.before(event)).flatten())
    }

    /// Takes the next event, once its own previous turn has been asked for.
    pub fn observe(&mut self, event: &Event) {
        match (event.kind, event.actor) {
            (EventKind::Message, Actor::Human) => self.remember(event, event.assistant.as_deref()),
            (EventKind::Message, Actor::Agent) => self.remember(event, Some(&event.description)),
            (EventKind::Message, Actor::Automation) => self.remember(event, None),
            _ => {}
        }
    }

    /// The reply that `event` follows. Without a named session, a long gap has ended the conversation.
    fn before(&self, event: &Event) -> Option<&str> {
        let session = session_of(event);
        let reply = self.0.iter().find(|reply| reply.session == session)?;
        let is_open = match (reply.time, event.trusted_time()) {
            (Some(then), Some(now)) => now.instant.millis_since(then) < SESSION_GAP_MILLIS,
            (then, now) => then.is_none() && now.is_none(),
        };
        (is_open || event.session.is_some()).then_some(reply.text.as_str())
    }

    /// Makes `reply` the last in the session of `event`.
    fn remember(&mut self, event: &Event, reply: Option<&str>) {
        let session = session_of(event);
        self.0.retain(|reply| reply.session != session);
        let Some(reply) = reply.filter(|reply| !reply.trim().is_empty()) else { return };
        if self.0.len() == MAX_SESSIONS {
            self.0.remove(0);
        }
        let text = if reply.len() > 2 * END_BYTES {
            format!(
                "{}\n{}",
                text::prefix(reply, END_BYTES),
                &reply[reply.ceil_char_boundary(reply.len() - END_BYTES)..]
            )
        } else {
            reply.into()
        };
        self.0.push(Reply { session, time: event.trusted_time().map(|time| time.instant), text });
    }
}

/// Messages with no session are one conversation for each channel.
fn session_of(event: &Event) -> u64 {
    let name = event.session.as_deref().or(event.channel.as_deref()).unwrap_or_default();
    text::hash(name.bytes().chain([u8::from(event.session.is_some())]))
}
