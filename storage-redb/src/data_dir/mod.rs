//! One person's data directory, and the locking that every use of it follows.
//!
//! Each call holds a shared lock on the directory, and only for as long as it runs. Whatever
//! replaces the store's file holds that lock alone. An append takes only the inbox's lock.

mod cache;
mod deferring;
mod erase;
mod ledger;
mod log;
mod problems;
mod remnants;
mod skills;
mod users;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use habitude_core::store::{Store, StoreError};

pub use self::cache::OldVectors;
use self::cache::Reuse;
use self::log::{Counted, FullScan};
use crate::backlog::{Backlog, DRAIN_AT, Size, UNLIMITED};
use crate::cache::Vectors;
use crate::database::Connection;
use crate::disk::{self, Lock};
use crate::drain::DrainStep;
use crate::fault::{At, Fault, Result, contain};
use crate::format;
use crate::import::Source;
use crate::inbox::Inbox;
use crate::layout::{STAGING, STORE};
use crate::records::Meta;
use crate::rewrite::NewStore;
use crate::rows::{Draft, Snapshot};

/// A snapshot keeps writers from reusing pages, so a long run of reads takes a new one this often.
const HOLD_FOR: Duration = Duration::from_millis(100);

/// One person's events, decisions, cache and skills, in a folder that other processes may share.
pub struct DataDir {
    pub(crate) root: PathBuf,
    pub(crate) connection: Connection,
    /// Kept between calls, so that a long-lived process decodes each inbox record once.
    backlog: Backlog,
    /// Set while draining fails, as on a full disk, so that not every read tries again.
    cannot_drain: bool,
    /// Whether reads may share a snapshot; see [`Store::hold`].
    is_holding: bool,
    /// That snapshot, which goes with `backlog`, and when it was taken.
    pub(crate) held: Option<(Snapshot, Instant)>,
    pub(crate) source: Source,
    may_defer: bool,
    pub(crate) full_scan: Option<FullScan>,
    counted: Counted,
    pub(crate) vectors: Vectors,
    reuse: Option<Reuse>,
}

impl std::fmt::Debug for DataDir {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("DataDir").field(&self.root).finish()
    }
}

impl DataDir {
    /// The data directory at `path`. Nothing is created until the first write.
    ///
    /// Fails if a newer habitude wrote it.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, StoreError> {
        let path = path.into();
        let root = std::path::absolute(&path).at(&path).map_err(|fault| fault.explain(Path::new("")))?;
        match format::check_format(&root) {
            Ok(_) | Err(Fault::Damaged(..)) => Ok(Self {
                vectors: Vectors::of(&root),
                root,
                connection: Connection::default(),
                backlog: Backlog::default(),
                cannot_drain: false,
                is_holding: false,
                held: None,
                source: Source::default(),
                may_defer: false,
                full_scan: None,
                counted: Counted::default(),
                reuse: None,
            }),
            Err(fault) => Err(fault.explain(&root)),
        }
    }

    /// The directory's absolute path.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// The folder in which each recorded event is written, for a program that waits for one.
    pub fn inbox_path(&self) -> PathBuf {
        self.root.join(crate::layout::INBOX)
    }

    /// The folders that are written when the data directory at `path` gets an event, a decision, a proposal or a
    /// user, for a program that waits for those. They need not exist yet.
    pub fn written_folders(path: &Path) -> Vec<PathBuf> {
        vec![path.into(), path.join(crate::layout::INBOX), path.join(crate::layout::USERS)]
    }

    /// How many acknowledged events wait in the inbox. Like any read, it drains a long backlog first.
    pub fn backlog(&mut self) -> Result<u64, StoreError> {
        self.query(|_, backlog| Ok(backlog.events.len() as u64))
    }

    /// Moves the waiting events into the store, and returns how many. Writes nothing if none waits.
    pub fn drain(&mut self) -> Result<u64, StoreError> {
        let drained = self.attempt(|this| {
            let lock = this.lock_shared()?;
            this.catch_up(Size::default())?;
            drop(lock);
            if this.backlog.size.records == 0 { Ok(0) } else { this.drain_all() }
        });
        self.release();
        drained
    }

    /// Runs a public call. After a failure nothing in memory is trusted.
    pub(crate) fn attempt<T>(&mut self, call: impl FnOnce(&mut Self) -> Result<T>) -> Result<T, StoreError> {
        self.held = None;
        contain(|| call(self)).map_err(|fault| {
            self.release();
            self.backlog = Backlog::default();
            fault.explain(&self.root)
        })
    }

    pub(crate) fn lock_shared(&self) -> Result<Option<Lock>> {
        let lock = Lock::shared(&self.root)?;
        format::check_format(&self.root)?;
        Ok(lock)
    }

    /// Runs a public call that only reads, on the held snapshot if there is one. That needs no lock:
    /// whatever replaces the store's file leaves the old one as it is.
    pub(crate) fn query<T>(&mut self, look: impl FnOnce(&Snapshot, &Backlog) -> Result<T>) -> Result<T, StoreError> {
        let held = self.held.take().filter(|(_, taken)| taken.elapsed() < HOLD_FOR);
        self.attempt(|this| {
            let (_lock, snapshot, taken) = match held {
                Some((snapshot, taken)) => (None, snapshot, taken),
                None => this.present().map(|(lock, snapshot)| (lock, snapshot, Instant::now()))?,
            };
            let seen = look(&snapshot, &this.backlog)?;
            this.held = this.is_holding.then_some((snapshot, taken));
            Ok(seen)
        })
    }

    /// Shows `look` the store and the inbox as of one moment.
    pub(crate) fn read<T>(&mut self, look: impl FnOnce(&Snapshot, &Backlog) -> Result<T>) -> Result<T> {
        let (_lock, snapshot) = self.present()?;
        look(&snapshot, &self.backlog)
    }

    /// Locks the directory, drains a long backlog, and takes the snapshot that the backlog then follows.
    fn present(&mut self) -> Result<(Option<Lock>, Snapshot)> {
        let mut lock = self.lock_shared()?;
        let mut snapshot = self.catch_up(if self.cannot_drain { UNLIMITED } else { DRAIN_AT })?;
        if self.backlog.size.exceeds(DRAIN_AT) && !self.cannot_drain {
            drop((snapshot, lock));
            match self.drain_all() {
                Err(Fault::Io(..)) => {
                    self.close_store();
                    self.cannot_drain = true;
                }
                drained => drop(drained?),
            }
            lock = self.lock_shared()?;
            snapshot = self.catch_up(UNLIMITED)?;
        }
        if let Some(drained) = snapshot.meta.drained.filter(|_| self.backlog.has_spent_segments) {
            // A drain or an erase was interrupted. On a read-only disk this has to wait.
            let _ = Inbox::of(&self.root).remove_before(drained);
        }
        Ok((lock, snapshot))
    }

    /// The store without the inbox. The directory must be locked.
    pub(crate) fn snapshot(&mut self) -> Result<Snapshot> {
        self.connection.connect(&self.root.join(STORE))?;
        Snapshot::read(&self.connection.begin_read()?)
    }

    /// Takes a snapshot, and brings the backlog up to date with it. The directory must be locked.
    fn catch_up(&mut self, limit: Size) -> Result<Snapshot> {
        let inbox = Inbox::of(&self.root);
        self.connection.connect(&self.root.join(STORE))?;
        // Locked before the snapshot, so that no drain removes a segment that the snapshot lacks.
        let lock = inbox.lock_to_read()?;
        let snapshot = Snapshot::read(&self.connection.begin_read()?)?;
        if lock.is_none() && snapshot.meta.drained.is_none() {
            self.backlog = Backlog::after(snapshot.meta);
        } else if self.backlog.base != snapshot.meta || self.backlog.catch_up(&inbox, &snapshot, limit).is_err() {
            self.backlog = Backlog::after(snapshot.meta);
            self.backlog.catch_up(&inbox, &snapshot, limit)?;
        }
        Ok(snapshot)
    }

    fn drain_all(&mut self) -> Result<u64> {
        let (_, drained) = self.drain_then(|_| Ok(()))?;
        self.sweep();
        Ok(drained)
    }

    /// Lets `change` edit the store, with all acknowledged events in it, and commits durably.
    pub(crate) fn write<T>(&mut self, change: impl FnOnce(&mut Draft<'_>) -> Result<T>) -> Result<T> {
        self.drain_then(change).map(|(changed, _)| changed)
    }

    /// Also returns how many events were drained.
    fn drain_then<T>(&mut self, change: impl FnOnce(&mut Draft<'_>) -> Result<T>) -> Result<(T, u64)> {
        self.create_store()?;
        let _lock = self.lock_shared()?;
        let (mut change, mut drained) = (Some(change), 0);
        loop {
            let transaction = self.connection.begin_write(&self.root.join(STORE))?;
            let mut draft = Draft::edit(&transaction)?;
            let before = draft.meta;
            let step = DrainStep::take(&self.root, &mut draft)?;
            drained += step.events;
            let changed = change.take_if(|_| step.is_last).map(|change| change(&mut draft)).transpose()?;
            // Every change to a table shows in `meta`.
            if draft.meta == before {
                drop(draft);
                transaction.abort()?;
            } else {
                draft.close()?;
                transaction.commit()?;
            }
            step.tidy(&self.root);
            if let Some(changed) = changed {
                return Ok((changed, drained));
            }
        }
    }

    fn create_store(&mut self) -> Result<()> {
        let path = self.root.join(STORE);
        if !path.exists() {
            format::establish(&self.root)?;
            let _lock = Lock::exclusive(&self.root)?;
            if !path.exists() {
                // An inbox that has been drained before means that the store was lost, not never made.
                let inbox = Inbox::of(&self.root);
                inbox.unread(&inbox.segments()?, None)?;
                NewStore::build(&self.root, Meta::default(), |_| Ok(()))?.publish(&self.root)?;
            }
        }
        Ok(())
    }

    /// Removes what killed processes left half built, if nobody is building anything now.
    fn sweep(&self) {
        let staging = self.root.join(STAGING);
        if disk::names(&staging).is_ok_and(|names| !names.is_empty())
            && let Some(_lock) = Lock::if_free(&self.root)
        {
            let _ = disk::remove(&staging);
        }
    }

    /// The directory must not be locked by this value.
    pub(crate) fn close_store(&mut self) {
        // Closing a writer commits once more, which must not disturb a check or a repair.
        let _lock = self.connection.is_writer().then(|| Lock::shared(&self.root));
        self.connection.close();
    }
}

impl Store for DataDir {
    fn hold(&mut self) {
        self.is_holding = true;
    }

    fn release(&mut self) {
        (self.is_holding, self.held) = (false, None);
        self.close_store();
        self.vectors.close();
        self.cannot_drain = false;
    }
}

impl Drop for DataDir {
    fn drop(&mut self) {
        self.release();
    }
}
