//! Erasing events by copying all the others to a new file.

use habitude_core::{Event, EventKey};

use crate::backlog::Backlog;
use crate::disk::{self, Lock};
use crate::fault::Result;
use crate::format;
use crate::inbox::Inbox;
use crate::layout::{DAMAGED, INBOX, PROBLEMS, STAGING, STORE};
use crate::records::{Gap, Logged, Meta, is_sequenced};
use crate::rewrite::NewStore;
use crate::{DataDir, tombstones};

/// How many hashes are gathered before they are merged into their rows: 2 MiB.
const HASHES_AT_ONCE: usize = 1 << 18;

impl DataDir {
    pub(crate) fn erase_matching(&mut self, matches: &mut dyn FnMut(EventKey, &Event) -> bool) -> Result<u64> {
        // Drains a long backlog, and finds damage before anything is changed.
        self.read(|_, _| Ok(()))?;
        let Some(_lock) = Lock::exclusive(&self.root)? else { return Ok(0) };
        if !format::check_format(&self.root)? && ![STORE, INBOX].iter().any(|name| self.root.join(name).exists()) {
            return Ok(0);
        }
        disk::remove(&self.root.join(STAGING))?;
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
        let mut erased = 0;
        let new = NewStore::build(&self.root, meta, |new| {
            for decision in old.decisions()?.iter().filter(|decision| decision.bytes.is_some()) {
                new.draft.put_decision(decision)?;
            }
            old.tombstones.all()?.try_for_each(|row| new.draft.tombstones.put(&row?))?;
            old.gaps.all()?.try_for_each(|gap| new.draft.gaps.put(&gap?))?;
            let mut hashes = Vec::new();
            for logged in old.events.all()?.chain(backlog.events.into_values().map(Ok)) {
                let logged = logged?;
                if !matches(logged.event_key(), &logged.event) {
                    new.add(logged)?;
                    continue;
                }
                erased += 1;
                let Logged { position, resumes, event } = logged;
                if is_sequenced(&event) {
                    new.draft.gaps.put(&Gap { position, resumes, mark: tombstones::mark(salt, &event)? })?;
                }
                for hash in tombstones::hashes(salt, &event) {
                    hashes.push(hash?);
                }
                hashes.extend(tombstones::history_hashes(salt, &event)?);
                if hashes.len() >= HASHES_AT_ONCE {
                    tombstones::add(&mut new.draft, std::mem::take(&mut hashes))?;
                }
            }
            tombstones::add(&mut new.draft, hashes)
        })?;
        drop(old);
        self.connection.close();
        self.vectors.close();

        // What can't be read can't be searched, so every kept damaged file goes.
        disk::remove(&self.root.join(DAMAGED))?;
        disk::remove(&self.root.join(PROBLEMS))?;
        new.replace(&self.root)?;
        // After a power cut here, the next read removes the old segments.
        inbox.remove_before(sealed)?;
        disk::remove(&self.root.join(STAGING))?;
        Ok(erased)
    }
}
