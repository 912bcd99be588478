//! The events that wait in the inbox, with the keys that they will have in the log.

use std::collections::{BTreeMap, HashMap};

use habitude_core::ErrorKind;
use habitude_core::{Event, EventKey};

use crate::fault::{Fault, Result};
use crate::inbox::{Contents, Inbox};
use crate::records::{Arrivals, Logged, Meta, Place, is_sequenced};
use crate::rows::{Readable, Tables};

/// When a backlog is worth a drain, whose fixed cost is about 120 KB of writes.
pub(crate) const DRAIN_AT: Size = Size { records: 256, bytes: 256 << 10 };
/// The most that one transaction drains, which bounds memory.
pub(crate) const DRAIN_STEP: Size = Size { records: 2048, bytes: 512 << 10 };
pub(crate) const UNLIMITED: Size = Size { records: u64::MAX, bytes: usize::MAX };

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub records: u64,
    pub bytes: usize,
}

impl Size {
    pub(crate) fn exceeds(self, limit: Self) -> bool {
        self.records > limit.records || self.bytes > limit.bytes
    }
}

/// The inbox beyond one commit of the store.
#[derive(Default)]
pub(crate) struct Backlog {
    /// That commit.
    pub base: Meta,
    pub events: BTreeMap<EventKey, Logged>,
    ids: HashMap<String, EventKey>,
    /// Ids that came again with another description.
    pub conflicts: Vec<String>,
    pub arrivals: Arrivals,
    /// How far the inbox has been read.
    pub end: Option<Place>,
    /// What has been read, duplicates included.
    pub size: Size,
    /// Whether the inbox still has segments that the commit holds in full.
    pub has_spent_segments: bool,
}

impl Backlog {
    pub(crate) fn after(base: Meta) -> Self {
        Self { base, arrivals: base.arrivals, end: base.drained, ..Self::default() }
    }

    /// Reads on, until the inbox ends or `limit` is passed. The inbox must be locked.
    pub(crate) fn catch_up(&mut self, inbox: &Inbox, tables: &Tables<impl Readable>, limit: Size) -> Result<()> {
        let segments = inbox.segments()?;
        self.has_spent_segments =
            segments.first().zip(self.base.drained).is_some_and(|(first, drained)| *first < drained.segment);
        for place in inbox.unread(&segments, self.end)? {
            if self.size.exceeds(limit) {
                break;
            }
            self.take(inbox.read(place)?, tables)?;
        }
        Ok(())
    }

    /// Adds the next events. One whose id is taken is dropped as a duplicate if it has the same
    /// description, and else loses its id: it was acknowledged, so it must be kept.
    pub(crate) fn take(&mut self, contents: Contents, tables: &Tables<impl Readable>) -> Result<()> {
        self.size.records += contents.events.len() as u64;
        self.size.bytes += contents.len;
        self.end = Some(contents.end);
        for mut event in contents.events {
            let position = self.arrivals.next_appended().ok_or_else(log_is_full)?;
            let holder = event.id.as_deref().map(|id| self.event_with_id(id, tables)).transpose()?.flatten();
            match holder {
                Some(holder) if holder.description == event.description => continue,
                Some(_) => self.conflicts.extend(event.id.take()),
                None => {}
            }
            let logged = Logged { position, resumes: is_sequenced(&event).then_some(0), event };
            self.ids.extend(logged.event.id.clone().map(|id| (id, logged.event_key())));
            self.events.insert(logged.event_key(), logged);
        }
        Ok(())
    }

    /// The event with this id, here or in the store.
    pub(crate) fn event_with_id(&self, id: &str, tables: &Tables<impl Readable>) -> Result<Option<Event>> {
        match self.ids.get(id).and_then(|key| self.events.get(key)) {
            Some(waiting) => Ok(Some(waiting.event.clone())),
            None => Ok(tables.event_with_id(id)?.map(|logged| logged.event)),
        }
    }
}

pub(crate) fn log_is_full() -> Fault {
    Fault::Refused(
        ErrorKind::Other,
        "the log has taken four billion events; export it and start a new data directory".into(),
    )
}
