//! Opening the redb store, in the weakest way that serves.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use redb::backends::InMemoryBackend;
use redb::{
    Builder, ConcurrencyMode, Database, DatabaseError, ReadOnlyDatabase, ReadTransaction, ReadableDatabase,
    WriteTransaction,
};

use crate::backend::{OnDisk, Overlay};
use crate::disk;
use crate::fault::{At, Fault, Result, contain};
use crate::free_list;
use crate::records::Meta;
use crate::rows::Tables;

/// redb's default is 1 GiB. This holds the upper levels of a million events' tree.
const CACHE_BYTES: usize = 1 << 20;
/// A reader seldom comes back to any page but the few above the leaves.
const READER_CACHE_BYTES: usize = 128 << 10;

fn builder(mode: ConcurrencyMode) -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(CACHE_BYTES).set_concurrency_mode(mode);
    builder
}

/// Opens `file` beside other processes, recovering from a crash. An empty file becomes a database.
pub(crate) fn writable(file: File, path: &Path) -> Result<Database> {
    shuttable(file, path, Arc::default())
}

fn shuttable(file: File, path: &Path, is_shut: Arc<AtomicBool>) -> Result<Database> {
    Ok(builder(ConcurrencyMode::MultiWriter).create_with_backend(OnDisk::new(file, is_shut).at(path)?)?)
}

/// A database that is written only while its list of free pages is sound.
struct Writer {
    database: Database,
    is_shut: Arc<AtomicBool>,
}

impl Writer {
    fn open(path: &Path) -> Result<Self> {
        let file = disk::open_to_write(path).at(path)?;
        // Whoever published the file may have been killed before its name was durable.
        disk::sync_folder(disk::parent(path))?;
        let is_shut = Arc::default();
        Ok(Self { database: shuttable(file, path, Arc::clone(&is_shut))?, is_shut })
    }

    /// For a reader that finds the file as a crash left it. Closing commits, so this too verifies the list.
    fn recover(path: &Path) -> Result<Self> {
        let writer = Self::open(path)?;
        writer.begin_write(path)?.abort()?;
        Ok(writer)
    }

    fn begin_write(&self, path: &Path) -> Result<WriteTransaction> {
        let begun = contain(|| {
            let transaction = self.database.begin_write()?;
            free_list::verify(path).map(|()| transaction)
        });
        // A failed read ends the commit that redb makes as it closes.
        begun.inspect_err(|_| self.is_shut.store(true, Ordering::Relaxed))
    }
}

/// Opens a database that nobody is writing, without changing it. `verify` checks every page first.
pub(crate) fn untouched(path: &Path, verify: bool) -> Result<Untouched> {
    if fs::metadata(path).at(path)?.len() == 0 {
        return Err(emptied(path));
    }
    let is_shut = Arc::default();
    let overlay = File::open(path).and_then(|file| Overlay::new(file, Arc::clone(&is_shut))).at(path)?;
    let database =
        builder(ConcurrencyMode::ExclusiveWriter).set_check_integrity_on_open(verify).create_with_backend(overlay)?;
    Ok(Untouched { database, is_shut })
}

/// A database whose file doesn't change.
pub(crate) struct Untouched {
    database: Database,
    is_shut: Arc<AtomicBool>,
}

impl Untouched {
    pub(crate) fn begin_read(&self) -> Result<ReadTransaction> {
        Ok(self.database.begin_read()?)
    }
}

impl Drop for Untouched {
    fn drop(&mut self) {
        // redb commits as it closes, and a damaged list of freed pages then makes it panic twice,
        // which nothing can catch. A failed read ends that commit harmlessly.
        self.is_shut.store(true, Ordering::Relaxed);
    }
}

/// A snapshot of a store with nothing in it, which stands in for a file not yet created.
pub(crate) fn blank() -> Result<ReadTransaction> {
    static BLANK: OnceLock<Database> = OnceLock::new();
    if let Some(database) = BLANK.get() {
        return Ok(database.begin_read()?);
    }
    let database = builder(ConcurrencyMode::ExclusiveWriter).create_with_backend(InMemoryBackend::new())?;
    let transaction = database.begin_write()?;
    Tables::create(&transaction, Meta::default())?.close()?;
    transaction.commit()?;
    Ok(BLANK.get_or_init(|| database).begin_read()?)
}

enum Handle {
    Reader(ReadOnlyDatabase),
    Writer(Writer),
    /// Recovered from a crash in memory only.
    Recovered(Untouched),
}

/// A handle on a database file, opened on demand and again whenever the file has been replaced.
#[derive(Default)]
pub(crate) struct Connection {
    /// With the inode that it is open on.
    open: Option<(u64, Handle)>,
}

impl Connection {
    /// Connects for reading. Returns false if there is no such file.
    pub(crate) fn connect(&mut self, path: &Path) -> Result<bool> {
        let Some(inode) = self.drop_if_replaced(path)? else { return Ok(false) };
        if self.open.is_none() {
            let handle =
                match builder(ConcurrencyMode::MultiWriter).set_cache_size(READER_CACHE_BYTES).open_read_only(path) {
                    Ok(database) => Handle::Reader(database),
                    Err(DatabaseError::RepairAborted) => match Writer::recover(path) {
                        Err(Fault::Io(..)) => Handle::Recovered(untouched(path, false)?),
                        opened => Handle::Writer(opened?),
                    },
                    Err(error) => return Err(error.into()),
                };
            self.open = Some((inode, handle));
        }
        Ok(true)
    }

    /// The latest commit of the file last connected to.
    pub(crate) fn begin_read(&self) -> Result<ReadTransaction> {
        match &self.open {
            Some((_, Handle::Reader(database))) => Ok(database.begin_read()?),
            Some((_, Handle::Writer(writer))) => Ok(writer.database.begin_read()?),
            Some((_, Handle::Recovered(database))) => database.begin_read(),
            None => blank(),
        }
    }

    /// Waits for other writers, and starts a transaction on a file that exists.
    pub(crate) fn begin_write(&mut self, path: &Path) -> Result<WriteTransaction> {
        self.drop_if_replaced(path)?;
        if let Some((_, Handle::Writer(writer))) = &self.open {
            return writer.begin_write(path);
        }
        self.close();
        let inode = fs::metadata(path).at(path)?.ino();
        let writer = Writer::open(path)?;
        let transaction = writer.begin_write(path);
        self.open = Some((inode, Handle::Writer(writer)));
        transaction
    }

    /// Whether closing will write to the file.
    pub(crate) fn is_writer(&self) -> bool {
        matches!(self.open, Some((_, Handle::Writer(_))))
    }

    pub(crate) fn close(&mut self) {
        if let Some(open) = self.open.take() {
            // All commits are durable already, so a failure here only leaves work for the next open.
            let _ = contain(|| {
                drop(open);
                Ok(())
            });
        }
    }

    /// Returns the file's inode.
    fn drop_if_replaced(&mut self, path: &Path) -> Result<Option<u64>> {
        let metadata = fs::metadata(path).if_present(path)?;
        if metadata.as_ref().is_some_and(|metadata| metadata.len() == 0) {
            return Err(emptied(path));
        }
        let inode = metadata.map(|metadata| metadata.ino());
        if self.open.as_ref().map(|(open_on, _)| *open_on) != inode {
            self.close();
        }
        Ok(inode)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close();
    }
}

/// redb would take an empty file for a new database.
fn emptied(path: &Path) -> Fault {
    Fault::Damaged(path.into(), "it is empty".into())
}
