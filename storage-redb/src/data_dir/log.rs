//! The event log: the store's rows merged with the inbox's backlog.

use std::collections::BTreeMap;
use std::ops::Bound;

use habitude_core::store::{EventLog, Imported, LogCount, StoreError};
use habitude_core::{Event, EventKey, Timestamp};

use super::erase::Fate;
use super::remnants;
use crate::DataDir;
use crate::fault::{Fault, Result};
use crate::import::{Source, is_scattered};
use crate::inbox::Inbox;
use crate::records::{Meta, key_bytes};
use crate::rows::Snapshot;

/// A run of scans that began at the log's start. If the store stays as it is until the run ends,
/// the rows seen must add up to its count: no checksum shows a row that is missing.
#[derive(Clone, Copy)]
pub(crate) struct FullScan {
    meta: Meta,
    reached: Option<EventKey>,
    rows_seen: u64,
}

/// How many rows follow some keys, in one commit. Each fold asks about the same few keys, the latest first.
#[derive(Default)]
pub(crate) struct Counted {
    meta: Meta,
    rows_after: BTreeMap<EventKey, u64>,
}

impl Counted {
    const MOST_KEYS: usize = 64;

    fn rows_after(&mut self, snapshot: &Snapshot, key: EventKey) -> Result<u64> {
        if self.meta != snapshot.meta || self.rows_after.len() > Self::MOST_KEYS {
            *self = Self { meta: snapshot.meta, rows_after: BTreeMap::new() };
        }
        let rows = match self.rows_after.range(key..).next() {
            Some((known, rows)) if *known == key => *rows,
            Some((known, rows)) => rows + rows_between(snapshot, Some(key), Some(*known))?,
            None => rows_between(snapshot, Some(key), None)?,
        };
        self.rows_after.insert(key, rows);
        Ok(rows)
    }
}

impl EventLog for DataDir {
    fn append(&mut self, event: &Event) -> Result<(), StoreError> {
        self.held = None;
        Inbox::of(&self.root).append(event).map_err(|fault| fault.explain(&self.root))
    }

    fn event_with_id(&mut self, id: &str) -> Result<Option<Event>, StoreError> {
        self.query(|snapshot, backlog| backlog.event_with_id(id, snapshot))
    }

    fn begin_import(&mut self) -> Result<(), StoreError> {
        self.source = Source::default();
        Ok(())
    }

    fn import(&mut self, events: &[Event]) -> Result<Vec<Imported>, StoreError> {
        if events.is_empty() {
            return Ok(Vec::new());
        }
        self.attempt(|this| {
            let mut source = std::mem::take(&mut this.source);
            let outcomes = match &mut source.deferred {
                Some(deferred) => deferred.add(events).map(|()| vec![Imported::Deferred; events.len()])?,
                None => this.write(|draft| source.import(draft, events))?,
            };
            if this.may_defer && source.deferred.is_none() && is_scattered(events, &outcomes) {
                // With no room to wait in, the import goes on as it began.
                source.deferred = this.start_deferring().ok();
            }
            this.source = source;
            Ok(outcomes)
        })
    }

    fn scan(
        &mut self,
        after: Option<EventKey>,
        until: Timestamp,
        limit: usize,
    ) -> Result<Vec<(EventKey, Event)>, StoreError> {
        let earlier = self.full_scan.take();
        let (events, full_scan) = self.query(|snapshot, backlog| {
            let mut events = stored_events(snapshot, after, until, limit)?;
            let waiting = backlog.events.range(keys_after(after)).take_while(|(key, _)| key.instant <= until);
            let horizon = events.last().map(|(key, _)| *key).filter(|_| events.len() == limit);
            let waiting = waiting.take(limit).take_while(|(key, _)| horizon.is_none_or(|last| **key < last));
            events.extend(waiting.map(|(key, logged)| (*key, logged.event.clone())));
            events.sort_by_key(|(key, _)| *key);
            events.truncate(limit);

            let start = FullScan { meta: snapshot.meta, reached: None, rows_seen: 0 };
            let mut full_scan = [Some(start), earlier]
                .into_iter()
                .flatten()
                .find(|scan| scan.reached == after && scan.meta == snapshot.meta);
            if let Some(scan) = &mut full_scan {
                scan.rows_seen += events.iter().filter(|(key, _)| !backlog.events.contains_key(key)).count() as u64;
                scan.reached = events.last().map(|(key, _)| *key).or(after);
                if events.len() < limit
                    && scan.rows_seen + rows_between(snapshot, scan.reached, None)? != scan.meta.events
                {
                    return Err(Fault::damaged_store("events are missing from the log"));
                }
            }
            Ok((events, full_scan))
        })?;
        self.full_scan = full_scan;
        Ok(events)
    }

    fn event(&mut self, key: EventKey) -> Result<Option<Event>, StoreError> {
        self.query(|snapshot, backlog| match backlog.events.get(&key) {
            Some(waiting) => Ok(Some(waiting.event.clone())),
            None => snapshot.event(key),
        })
    }

    fn count_through(&mut self, key: Option<EventKey>) -> Result<LogCount, StoreError> {
        let mut counted = std::mem::take(&mut self.counted);
        let count = self.query(|snapshot, backlog| {
            let all = snapshot.meta.events + backlog.events.len() as u64;
            let later = match key {
                Some(last) => {
                    counted.rows_after(snapshot, last)? + backlog.events.range(keys_after(key)).count() as u64
                }
                None => 0,
            };
            let events = all.checked_sub(later).ok_or_else(|| Fault::damaged_store("it has too many events"))?;
            Ok(LogCount { epoch: snapshot.meta.epoch, events })
        })?;
        self.counted = counted;
        Ok(count)
    }

    fn erase(&mut self, matches: &mut dyn FnMut(EventKey, &Event) -> bool) -> Result<u64, StoreError> {
        let mut judge = |key, event: &Event| if matches(key, event) { Fate::Erased } else { Fate::Kept };
        self.attempt(|this| this.rewrite_log(&mut judge))
    }

    fn replace(&mut self, revised: &mut dyn FnMut(EventKey, &Event) -> Option<Event>) -> Result<u64, StoreError> {
        let mut judge = |key, event: &Event| revised(key, event).map_or(Fate::Kept, |new| Fate::Replaced(new.into()));
        self.attempt(|this| this.rewrite_log(&mut judge))
    }

    fn may_hold_remnants(&mut self, is_banned: Option<&dyn Fn(&str) -> bool>) -> Result<bool, StoreError> {
        self.attempt(|this| {
            let _lock = this.lock_shared()?;
            remnants::are_possible(&this.root, is_banned)
        })
    }
}

fn keys_after(key: Option<EventKey>) -> (Bound<EventKey>, Bound<EventKey>) {
    (key.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded)
}

fn bound_after(key: Option<&[u8; 16]>) -> Bound<&[u8]> {
    key.map_or(Bound::Unbounded, |key| Bound::Excluded(key))
}

fn stored_events(
    snapshot: &Snapshot,
    after: Option<EventKey>,
    until: Timestamp,
    limit: usize,
) -> Result<Vec<(EventKey, Event)>> {
    let mut events = Vec::new();
    for entry in snapshot.events.entries(bound_after(after.map(key_bytes).as_ref()))?.take(limit) {
        let logged = entry?.record()?;
        let key = logged.event_key();
        if key.instant > until {
            break;
        }
        events.push((key, logged.event));
    }
    Ok(events)
}

/// The rows after `after`, up to and including `through`.
fn rows_between(snapshot: &Snapshot, after: Option<EventKey>, through: Option<EventKey>) -> Result<u64> {
    let (through, mut count) = (through.map(key_bytes), 0);
    for entry in snapshot.events.entries(bound_after(after.map(key_bytes).as_ref()))? {
        let entry = entry?;
        if through.is_some_and(|through| entry.key() > &through[..]) {
            break;
        }
        count += 1;
    }
    Ok(count)
}
