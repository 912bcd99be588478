//! Moving events from the inbox to the log. Rows and the inbox's mark commit together.

use std::path::Path;

use crate::backlog::{Backlog, DRAIN_STEP};
use crate::fault::Result;
use crate::inbox::Inbox;
use crate::problems;
use crate::records::Place;
use crate::rows::Draft;

/// What one transaction took from the inbox.
pub(crate) struct DrainStep {
    pub events: u64,
    /// Whether it reached the inbox's end.
    pub is_last: bool,
    conflicts: Vec<String>,
    /// The place reached, if that leaves whole segments behind.
    spent_before: Option<Place>,
}

impl DrainStep {
    pub(crate) fn take(root: &Path, draft: &mut Draft<'_>) -> Result<Self> {
        let inbox = Inbox::of(root);
        let mut backlog = Backlog::after(draft.meta);
        let lock = inbox.lock_to_read()?;
        if lock.is_some() || draft.meta.drained.is_some() {
            backlog.catch_up(&inbox, draft, DRAIN_STEP)?;
        }
        let first_segment = inbox.segments()?.first().copied();
        drop(lock);
        if let Some(end) = backlog.end.filter(|end| Some(*end) != draft.meta.drained) {
            // Were the store ahead of the inbox after a power cut, new events would land behind its mark.
            inbox.sync(end.segment)?;
        }
        let step = Self {
            events: backlog.events.len() as u64,
            is_last: !backlog.size.exceeds(DRAIN_STEP),
            conflicts: backlog.conflicts,
            spent_before: backlog.end.filter(|end| Some(end.segment) != first_segment),
        };
        draft.meta.drained = backlog.end;
        draft.meta.arrivals = backlog.arrivals;
        draft.add_events(backlog.events.into_values().collect())?;
        Ok(step)
    }

    /// Follows the commit, which a failure here doesn't undo.
    pub(crate) fn tidy(self, root: &Path) {
        if let Some(place) = self.spent_before {
            let _ = Inbox::of(root).remove_before(place);
        }
        let _ = problems::note(root, self.conflicts.iter().map(|id| problems::conflict(id)));
    }
}
