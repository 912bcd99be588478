//! Storing a source that is in no order.
//!
//! Each batch of such a source would rewrite pages all over the store. So its events wait in a spool, are judged in
//! the source's order as any others are, and go into one transaction in the order of their keys and of their ids.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use habitude_core::Event;
use habitude_core::store::Imported;
use habitude_core::wire::{self, Frame};

use super::Source;
use crate::fault::Result;
use crate::records::{IdEntry, Logged, instant_of};
use crate::rows::Draft;
use crate::spool::{Sorter, Spool};

/// A shorter batch is the end of its source, or too little to go by.
const FEWEST_EVENTS: usize = 256;
/// The most that is judged at a time, as in a batch of an ordinary import.
const JUDGED_EVENTS: usize = 4096;
const JUDGED_BYTES: usize = 1 << 20;
const SORTED_EVENTS: usize = 1024;

/// Whether a batch was mostly new, and its times or ids fell back about as often as random ones do: every other time.
pub(crate) fn is_scattered(events: &[Event], outcomes: &[Imported]) -> bool {
    let often = |falls: fn(&Event, &Event) -> bool| {
        4 * events.windows(2).filter(|pair| falls(&pair[0], &pair[1])).count() > events.len()
    };
    events.len() >= FEWEST_EVENTS
        && 4 * outcomes.iter().filter(|outcome| **outcome == Imported::Stored).count() > events.len()
        && (often(|a, b| instant_of(b) < instant_of(a)) || often(|a, b| b.id.is_some() && b.id < a.id))
}

/// The events of a source that are not judged yet.
pub(crate) struct Deferred {
    spool: Spool,
    hasher: RandomState,
    id_hashes: Vec<u32>,
}

impl Deferred {
    /// `root` must be locked.
    pub(crate) fn new(root: &Path) -> Result<Self> {
        Ok(Self { spool: Spool::new(root)?, hasher: RandomState::new(), id_hashes: Vec::new() })
    }

    pub(crate) fn add(&mut self, events: &[Event]) -> Result<()> {
        for event in events {
            self.id_hashes.extend(event.id.as_ref().map(|id| self.hasher.hash_one(id) as u32));
            self.spool.push(&Frame::new(Frame::EVENT, &wire::encode_event(event)?).to_vec()?)?;
        }
        Ok(())
    }

    /// Adds those that are new, and says what became of each. `root` must be locked.
    pub(crate) fn store(mut self, source: &mut Source, draft: &mut Draft<'_>, root: &Path) -> Result<Vec<Imported>> {
        let repeated = repeated(std::mem::take(&mut self.id_hashes));
        let may_repeat = |id: &String| repeated.binary_search(&(self.hasher.hash_one(id) as u32)).is_ok();
        let (mut rows, mut ids) = (Sorter::<Logged>::new(root)?, Sorter::<IdEntry>::new(root)?);
        let (len, mut outcomes) = (self.spool.flush()?, Vec::new());
        let mut waiting = self.spool.read(0..len, |payload| Ok((payload.len(), wire::decode_event(payload)?)));
        while let Some(events) = next_batch(&mut waiting)? {
            let (judged, mut added) = source.judge(draft, &events)?;
            outcomes.extend(judged);
            // A later event of the source can meet an earlier one only by its id, which must then be in the store.
            draft.add_events(added.extract_if(.., |new| new.event.id.as_ref().is_some_and(may_repeat)).collect())?;
            for logged in added {
                rows.push(&logged)?;
                IdEntry::of(logged).map_or(Ok(()), |entry| ids.push(&entry))?;
            }
        }
        drop(waiting);
        drop(self.spool);
        rows.drain(SORTED_EVENTS, |rows| draft.events.put_sorted(rows))?;
        ids.drain(SORTED_EVENTS, |ids| draft.ids.put_sorted(ids))?;
        Ok(outcomes)
    }
}

/// The hashes that come more than once, in order.
fn repeated(mut hashes: Vec<u32>) -> Vec<u32> {
    hashes.sort_unstable();
    hashes.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]).collect()
}

/// `waiting` gives each event with its length.
fn next_batch(waiting: &mut impl Iterator<Item = Result<(usize, Event)>>) -> Result<Option<Vec<Event>>> {
    let (mut events, mut bytes) = (Vec::new(), 0);
    while events.len() < JUDGED_EVENTS && bytes < JUDGED_BYTES {
        let Some((len, event)) = waiting.next().transpose()? else { break };
        events.push(event);
        bytes += len;
    }
    Ok(Some(events).filter(|events| !events.is_empty()))
}
