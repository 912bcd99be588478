//! The assistant's last reply in each open session, for hosts that don't repeat it with the next message.

use alloc::{format, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{Event, Timestamp, text, time::SESSION_GAP_MILLIS};

const MAX_SESSIONS: usize = 16;
/// Of a long reply, this much of each end is kept: its manner shows early, its question comes last.
const END_BYTES: usize = 512;

/// The latest replies, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LastReplies(Vec<Reply>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Reply {
    session: u64,
    time: Option<Timestamp>,
    text: String,
}

impl LastReplies {
    /// The reply that `event` follows. Without a named session, a long gap has ended the conversation.
    pub fn before(&self, event: &Event) -> Option<&str> {
        let session = session_of(event);
        let reply = self.0.iter().find(|reply| reply.session == session)?;
        let is_open = match (reply.time, event.trusted_time()) {
            (Some(then), Some(now)) => now.instant.millis_since(then) < SESSION_GAP_MILLIS,
            (then, now) => then.is_none() && now.is_none(),
        };
        (is_open || event.session.is_some()).then_some(reply.text.as_str())
    }

    /// Makes `reply` the last in the session of `event`.
    pub fn remember(&mut self, event: &Event, reply: Option<&str>) {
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
