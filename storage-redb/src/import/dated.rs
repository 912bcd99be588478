//! Matching dated events to stored rows, one to one, in any order and with a bit for each row.

use std::collections::HashMap;
use std::ops::Bound;

use habitude_core::store::Imported;
use habitude_core::{Event, EventKey, Timestamp};

use super::twins;
use crate::fault::Result;
use crate::records::{Arrivals, instant_of, key_bytes, key_from_bytes};
use crate::rows::Draft;
use crate::tombstones::Identity;

/// An instant with this many claimed rows gets a bookmark, so that each batch needn't pass them again.
const CROWD: usize = 256;
const MAX_BOOKMARKS: usize = 4096;
/// Bounds the search for a twin where a whole history has one time.
const MAX_TWIN_ROWS: usize = 1024;

/// The rows that a source has matched or added. Each row answers for one event of the source only,
/// so the source's real repeats are kept.
#[derive(Default)]
pub(super) struct Claims {
    appended: Bits,
    imported: Bits,
    /// For crowded instants, a position before which all rows are claimed.
    bookmarks: HashMap<Timestamp, u64>,
}

impl Claims {
    /// Marks as duplicates the dated events without an id that match an unclaimed row.
    pub(super) fn judge(&mut self, draft: &Draft<'_>, events: &[Event], outcomes: &mut [Imported]) -> Result<()> {
        let Some(latest) = draft.events.last()?.map(|logged| logged.event_key().instant) else { return Ok(()) };
        let mut candidates: Vec<_> = (events.iter().enumerate())
            .filter(|(_, event)| event.id.is_none() && event.time.is_some_and(|time| time.instant <= latest))
            .map(|(index, event)| (instant_of(event), index))
            .collect();
        candidates.sort_unstable();
        for group in candidates.chunk_by(|a, b| a.0 == b.0) {
            let mut wanted = HashMap::<_, Vec<_>>::new();
            for (_, index) in group {
                wanted.entry(Identity::of(&events[*index])).or_default().push(*index);
            }
            for index in self.match_instant(draft, group[0].0, &wanted, group.len())? {
                outcomes[index] = Imported::Duplicate;
            }
        }
        Ok(())
    }

    /// Marks as duplicates the events that another source has [reported](twins) in an unclaimed row.
    pub(super) fn judge_twins(&mut self, draft: &Draft<'_>, events: &[Event], outcomes: &mut [Imported]) -> Result<()> {
        for (event, outcome) in events.iter().zip(outcomes).filter(|(_, outcome)| **outcome == Imported::Stored) {
            let Some((time, reach)) = event.time.map(|time| time.instant.millis()).zip(twins::reach(event)) else {
                continue;
            };
            let start = EventKey { instant: Timestamp::from_millis(time.saturating_sub(reach)), position: 0 };
            for entry in draft.events.entries(Bound::Included(&key_bytes(start)))?.take(MAX_TWIN_ROWS) {
                let entry = entry?;
                let key = key_from_bytes(entry.key())?;
                if key.instant.millis() > time.saturating_add(reach) {
                    break;
                }
                if !self.is_claimed(key.position) && twins::are_twins(event, &entry.record()?.event) {
                    self.claim(key.position);
                    *outcome = Imported::Duplicate;
                    break;
                }
            }
        }
        Ok(())
    }

    /// Claims rows at `instant` for the `count` events in `wanted`, and returns the indexes matched.
    fn match_instant(
        &mut self,
        draft: &Draft<'_>,
        instant: Timestamp,
        wanted: &HashMap<Identity<'_>, Vec<usize>>,
        count: usize,
    ) -> Result<Vec<usize>> {
        let start = EventKey { instant, position: self.bookmarks.get(&instant).copied().unwrap_or(0) };
        let mut matched = Vec::new();
        let mut copies_taken = HashMap::<usize, usize>::new();
        let (mut leading_claimed, mut bookmark) = (0, start.position);
        for (passed, entry) in draft.events.entries(Bound::Included(&key_bytes(start)))?.enumerate() {
            let entry = entry?;
            let key = key_from_bytes(entry.key())?;
            if key.instant != instant || matched.len() == count {
                break;
            }
            if !self.is_claimed(key.position)
                && let Some(copies) = wanted.get(&Identity::of(&entry.record()?.event))
            {
                let taken = copies_taken.entry(copies[0]).or_default();
                if let Some(index) = copies.get(*taken) {
                    *taken += 1;
                    matched.push(*index);
                    self.claim(key.position);
                }
            }
            if leading_claimed == passed && self.is_claimed(key.position) {
                (leading_claimed, bookmark) = (passed + 1, key.position);
            }
        }
        if leading_claimed >= CROWD {
            if self.bookmarks.len() == MAX_BOOKMARKS {
                self.bookmarks.clear();
            }
            self.bookmarks.insert(instant, bookmark);
        }
        Ok(matched)
    }

    pub(super) fn claim(&mut self, position: u64) {
        match Arrivals::at(position) {
            Arrivals { appended, imported: 0 } => self.appended.set(appended),
            Arrivals { imported, .. } => self.imported.set(imported),
        }
    }

    fn is_claimed(&self, position: u64) -> bool {
        match Arrivals::at(position) {
            Arrivals { appended, imported: 0 } => self.appended.get(appended),
            Arrivals { imported, .. } => self.imported.get(imported),
        }
    }
}

#[derive(Default)]
struct Bits(Vec<u64>);

impl Bits {
    fn set(&mut self, index: u32) {
        let word = index as usize / 64;
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] |= 1 << (index % 64);
    }

    fn get(&self, index: u32) -> bool {
        self.0.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }
}
