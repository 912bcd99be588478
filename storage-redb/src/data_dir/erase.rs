//! Erasing or replacing events by copying the log to a new file.

use std::collections::HashSet;

use habitude_core::{ErrorKind, Event, EventKey};

use crate::backlog::Backlog;
use crate::cache::checkpoints;
use crate::disk::{self, Lock};
use crate::fault::{Fault, Result};
use crate::format;
use crate::import::twins;
use crate::inbox::Inbox;
use crate::layout::{DAMAGED, INBOX, PROBLEMS, STAGING, STORE};
use crate::records::{Gap, Logged, Meta, Record, is_sequenced};
use crate::rewrite::NewStore;
use crate::rows::Snapshot;
use crate::{DataDir, tombstones};

/// How many hashes are gathered before they are merged into their rows: 2 MiB.
const HASHES_AT_ONCE: usize = 1 << 18;
/// A row's key and offsets in its page.
const ROW_OVERHEAD: u64 = 24;
/// An id's row without the id, which it holds twice.
const ID_OVERHEAD: u64 = 40;
/// A hash of 8 bytes, in pages that its growing rows may leave mostly empty.
const HASH_BYTES: u64 = 24;
/// A gap's row, in a page that is half full.
const GAP_BYTES: u64 = 80;
/// The ledger, the rows that hold hashes, redb's own pages and a new segment of the inbox.
const FIXED_BYTES: u64 = 2 << 20;

/// What becomes of an event.
pub(crate) enum Fate {
    Kept,
    Erased,
    Replaced(Box<Event>),
}

pub(crate) type Judge<'a> = &'a mut dyn FnMut(EventKey, &Event) -> Fate;

impl DataDir {
    /// Returns how many events were erased or replaced.
    pub(crate) fn rewrite_log(&mut self, judge: Judge<'_>) -> Result<u64> {
        // Drains a long backlog, and finds damage before anything is changed.
        self.read(|_, _| Ok(()))?;
        let Some(_lock) = Lock::exclusive(&self.root)? else { return Ok(0) };
        if !format::check_format(&self.root)? && ![STORE, INBOX].iter().any(|name| self.root.join(name).exists()) {
            return Ok(0);
        }
        let (new, changed, meta) = match self.copy_log(judge) {
            Err(fault) if fault.kind() == ErrorKind::FullDisk => return Err(self.lack_of_room(judge).unwrap_or(fault)),
            copied => copied?,
        };
        self.connection.close();
        self.vectors.close();

        // What can't be read can't be searched, so every kept damaged file goes.
        disk::remove(&self.root.join(DAMAGED))?;
        disk::remove(&self.root.join(PROBLEMS))?;
        new.replace(&self.root)?;
        // After a power cut here, the next read removes the old segments.
        meta.drained.map_or(Ok(()), |sealed| Inbox::of(&self.root).remove_before(sealed))?;
        disk::remove(&self.root.join(STAGING))?;
        Ok(changed)
    }

    /// Builds the new store, and counts the events that it changed. The directory's lock must be held alone.
    fn copy_log(&mut self, judge: Judge<'_>) -> Result<(NewStore, u64, Meta)> {
        // Both are about to go, and the copy may need their room.
        disk::remove(&self.root.join(STAGING))?;
        checkpoints::remove_all(&self.root)?;
        let old = self.snapshot()?;

        // Appends go on meanwhile, into segments that this erase leaves alone.
        let inbox = Inbox::of(&self.root);
        let sealed = inbox.seal()?;
        let mut backlog = Backlog::after(old.meta);
        for place in inbox.unread(&inbox.segments()?, old.meta.drained)?.into_iter().filter(|place| *place < sealed) {
            backlog.take(inbox.read(place)?, &old)?;
        }

        let salt = old.meta.salt.unwrap_or([disk::random()?, disk::random()?]);
        let meta = Meta {
            epoch: old.meta.epoch.wrapping_add(1),
            arrivals: backlog.arrivals,
            drained: Some(sealed),
            salt: Some(salt),
            ..old.meta
        };
        let mut changed = 0;
        let new = NewStore::build(&self.root, meta, |new| {
            for decision in old.decisions()?.iter().filter(|decision| decision.bytes.is_some()) {
                new.draft.put_decision(decision)?;
            }
            old.tombstones.all()?.try_for_each(|row| new.draft.tombstones.put(&row?))?;
            old.gaps.all()?.try_for_each(|gap| new.draft.gaps.put(&gap?))?;
            let (mut hashes, mut new_ids) = (Vec::new(), HashSet::new());
            for logged in old.events.all()?.chain(backlog.events.values().cloned().map(Ok)) {
                let logged = logged?;
                let (position, resumes, event) = (logged.position, logged.resumes, &logged.event);
                match judge(logged.event_key(), event) {
                    Fate::Kept => {
                        new.add(logged)?;
                        continue;
                    }
                    Fate::Erased if is_sequenced(event) => {
                        new.draft.gaps.put(&Gap { position, resumes, mark: tombstones::mark(salt, event)? })?;
                    }
                    Fate::Erased => {}
                    Fate::Replaced(revised) => {
                        // It keeps its place among the undated lines, so no gap can keep the old text out.
                        hashes.extend(is_sequenced(event).then(|| tombstones::of_line(salt, event)).transpose()?);
                        let revised = in_place_of(&logged, *revised, (&old, &backlog), &mut new_ids)?;
                        revised.map_or(Ok(()), |event| new.add(Logged { position, resumes, event }))?;
                    }
                }
                changed += 1;
                for hash in tombstones::hashes(salt, event) {
                    hashes.push(hash?);
                }
                hashes.extend(tombstones::history_hashes(salt, event)?);
                if hashes.len() >= HASHES_AT_ONCE {
                    tombstones::add(&mut new.draft, std::mem::take(&mut hashes))?;
                }
            }
            tombstones::add(&mut new.draft, hashes)
        })?;
        Ok((new, changed, meta))
    }

    /// Says how much room the copy needs, if the store can be read.
    fn lack_of_room(&mut self, judge: Judge<'_>) -> Option<Fault> {
        let old = self.snapshot().ok()?;
        let mut bytes = FIXED_BYTES + 2 * self.sizes().inbox;
        for row in old.tombstones.all().ok()? {
            bytes += 2 * (row.ok()?.to_frame().ok()?.len() as u64 + ROW_OVERHEAD);
        }
        bytes += old.gaps.len().ok()? * GAP_BYTES;
        for logged in old.events.all().ok()? {
            let logged = logged.ok()?;
            let row = logged.to_frame().ok()?.len() as u64 + ROW_OVERHEAD;
            // Ids come in any order, so their pages may be half full. A long row may fill only half of its page.
            let id = logged.event.id.as_ref().map_or(0, |id| 2 * (2 * id.len() as u64 + ID_OVERHEAD));
            let kept = id + row + row * row.min(disk::PAGE_LEN as u64) / disk::PAGE_LEN as u64 + row / 16;
            let hashes = 1 + u64::from(logged.event.id.is_some()) + twins::in_history(&logged.event).len() as u64;
            let tombstone = if is_sequenced(&logged.event) { GAP_BYTES } else { hashes * HASH_BYTES };
            bytes += match judge(logged.event_key(), &logged.event) {
                Fate::Kept => kept,
                Fate::Erased => tombstone,
                Fate::Replaced(_) => kept + tombstone,
            };
        }
        let message = format!(
            "there is no room to copy the events that stay in {}, so none was changed. That takes up to {} MB of free \
             space until the old copy is removed. Free some space and try again",
            self.root.display(),
            bytes.div_ceil(1_000_000)
        );
        Some(Fault::Refused(ErrorKind::FullDisk, message))
    }
}

/// `revised` as it can take the place of `logged`; `None` if the log has that very event already.
fn in_place_of(
    logged: &Logged,
    mut revised: Event,
    (old, backlog): (&Snapshot, &Backlog),
    new_ids: &mut HashSet<String>,
) -> Result<Option<Event>> {
    revised.time = logged.event.time;
    if let Some(id) = revised.id.as_mut().filter(|id| logged.event.id.as_ref() != Some(id)) {
        let holder = backlog.event_with_id(id, old)?;
        if holder.as_ref().is_some_and(|holder| holder.description == revised.description) {
            return Ok(None);
        }
        if holder.is_some() || !new_ids.insert(id.clone()) {
            *id = format!("{id} {:x}", logged.position);
        }
    }
    Ok(Some(revised))
}
