//! Finds the requests that a replay is coming to, so that they can be embedded together.

use alloc::{string::String, vec::Vec};

use super::act_kind;
use crate::{Error, EventKey, Timestamp, mining::ActKind, replies::LastReplies, store::Store};

const EVENTS: usize = 128;

/// How far a replay has looked ahead, so that it reads no event a third time.
#[derive(Default)]
pub(super) struct Lookahead(Option<EventKey>);

impl Lookahead {
    /// The likely requests among the events that follow `key`, up to `until`. A wrong guess only costs time.
    pub fn requests_after(
        &mut self,
        store: &mut impl Store,
        key: EventKey,
        until: Timestamp,
    ) -> Result<Vec<String>, Error> {
        if self.0.is_some_and(|seen| key <= seen) {
            return Ok(Vec::new());
        }
        let (page, replies) = (store.scan(Some(key), until, EVENTS)?, LastReplies::default());
        self.0 = page.last().map(|(last, _)| *last);
        let requests = page.into_iter().filter(|(_, event)| act_kind(event, &replies) == Some(ActKind::Request));
        Ok(requests.map(|(_, event)| event.description).collect())
    }
}
