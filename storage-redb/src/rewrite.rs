//! Building a store in a new file, which then replaces the old one all at once.
//!
//! Creating, erasing, repairing and restoring all work this way. A new file holds no stale page,
//! and a power cut leaves either the old store or the new one.

use std::path::Path;

use crate::database;
use crate::disk::{self, Staged};
use crate::fault::Result;
use crate::layout::{CACHE, STORE};
use crate::records::{Arrivals, Logged, Meta};
use crate::rows::Draft;

/// How many events are sorted and added at a time.
const BATCH_LEN: usize = 256;

/// A finished, durable store that is not in place yet.
pub(crate) struct NewStore(Staged);

impl NewStore {
    /// Builds a store that starts from `meta` and holds what `fill` adds. `root` must be locked.
    pub(crate) fn build(root: &Path, meta: Meta, fill: impl FnOnce(&mut Filling<'_>) -> Result<()>) -> Result<Self> {
        let staged = Staged::new(root)?;
        let database = database::writable(disk::create(staged.path())?, staged.path())?;
        let transaction = database.begin_write()?;
        let draft = Draft::create(&transaction, Meta { ledger_digest: 0, ..meta })?;
        let mut filling = Filling { draft, batch: Vec::new() };
        fill(&mut filling)?;
        filling.close()?;
        transaction.commit()?;
        database.close()?;
        Ok(Self(staged))
    }

    /// Makes this the store of `root`, whose lock must be held alone.
    pub(crate) fn publish(self, root: &Path) -> Result<()> {
        disk::publish(self.0.path(), &root.join(STORE))
    }

    /// Like [`NewStore::publish`], for a store of a new epoch: what was computed from the old one goes first.
    pub(crate) fn replace(self, root: &Path) -> Result<()> {
        disk::remove(&root.join(CACHE))?;
        self.publish(root)
    }
}

/// A store being filled.
pub(crate) struct Filling<'t> {
    pub draft: Draft<'t>,
    batch: Vec<Logged>,
}

impl Filling<'_> {
    /// Adds an event, which `draft` shows after the next flush. Adding it again changes nothing.
    pub(crate) fn add(&mut self, logged: Logged) -> Result<()> {
        self.draft.meta.arrivals.advance_to(Arrivals::at(logged.position));
        self.batch.push(logged);
        if self.batch.len() == BATCH_LEN { self.flush() } else { Ok(()) }
    }

    pub(crate) fn flush(&mut self) -> Result<()> {
        self.draft.add_events(std::mem::take(&mut self.batch))
    }

    fn close(mut self) -> Result<()> {
        self.flush()?;
        self.draft.close()
    }
}
