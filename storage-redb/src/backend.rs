//! What redb reads and writes: a file through [`disk`], or a file that must stay as it is.

use std::fs::File;
use std::io;
use std::ops::Bound;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

use crate::disk;

type Result<T> = std::result::Result<T, BackendError>;

/// A database file, with redb's own locking.
#[derive(Debug)]
pub(crate) struct OnDisk {
    file: File,
    locks: FileBackend,
    /// Once set, every read and write fails.
    is_shut: Arc<AtomicBool>,
}

impl OnDisk {
    pub(crate) fn new(file: File, is_shut: Arc<AtomicBool>) -> io::Result<Self> {
        Ok(Self { locks: FileBackend::new(file.try_clone()?), file, is_shut })
    }

    fn file(&self) -> io::Result<&File> {
        if self.is_shut.load(Ordering::Relaxed) { Err(io::ErrorKind::InvalidData.into()) } else { Ok(&self.file) }
    }
}

macro_rules! forward_locks {
    ($($name:ident -> $output:ty),+) => {$(
        fn $name(&self, start: Bound<u64>, end: Bound<u64>) -> Result<$output> {
            self.locks.$name(start, end)
        }
    )+};
}

impl StorageBackend for OnDisk {
    fn len(&self) -> Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        Ok(self.file()?.read_exact_at(out, offset)?)
    }

    fn set_len(&self, len: u64) -> Result<()> {
        Ok(disk::resize(self.file()?, len)?)
    }

    fn sync_data(&self) -> Result<()> {
        Ok(disk::sync(&self.file)?)
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<()> {
        Ok(disk::write_at(self.file()?, offset, data)?)
    }

    fn close(&self) -> Result<()> {
        self.locks.close()
    }

    forward_locks!(
        try_lock_range -> bool, try_lock_shared_range -> bool, query_lock_range -> bool,
        lock_range -> (), lock_shared_range -> (), unlock_range -> ()
    );
}

/// A database file whose changes stay in memory. redb must write in order to recover from a crash
/// or to check itself; with this it can on a full or read-only disk, and leaves a damaged file alone.
#[derive(Debug)]
pub(crate) struct Overlay {
    file: File,
    changes: Mutex<Changes>,
    /// Once set, every read fails.
    is_shut: Arc<AtomicBool>,
}

#[derive(Debug)]
struct Changes {
    len: u64,
    /// How much of the file still shows, after any shrinking.
    visible: u64,
    /// Offsets and bytes, by the order of their writing.
    writes: Vec<(u64, Vec<u8>)>,
}

impl Overlay {
    pub(crate) fn new(file: File, is_shut: Arc<AtomicBool>) -> io::Result<Self> {
        let len = file.metadata()?.len();
        Ok(Self { file, is_shut, changes: Mutex::new(Changes { len, visible: len, writes: Vec::new() }) })
    }

    fn changes(&self) -> MutexGuard<'_, Changes> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl StorageBackend for Overlay {
    fn len(&self) -> Result<u64> {
        Ok(self.changes().len)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        let changes = self.changes();
        let end = offset.saturating_add(out.len() as u64);
        if end > changes.len || self.is_shut.load(Ordering::Relaxed) {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let (from_file, beyond) = out.split_at_mut(changes.visible.min(end).saturating_sub(offset) as usize);
        self.file.read_exact_at(from_file, offset)?;
        beyond.fill(0);
        for (at, bytes) in &changes.writes {
            let (first, last) = (offset.max(*at), end.min(at + bytes.len() as u64));
            if first < last {
                out[(first - offset) as usize..(last - offset) as usize]
                    .copy_from_slice(&bytes[(first - at) as usize..(last - at) as usize]);
            }
        }
        Ok(())
    }

    fn set_len(&self, len: u64) -> Result<()> {
        let mut changes = self.changes();
        changes.len = len;
        changes.visible = changes.visible.min(len);
        for (at, bytes) in &mut changes.writes {
            bytes.truncate(usize::try_from(len.saturating_sub(*at)).unwrap_or(usize::MAX));
        }
        Ok(())
    }

    fn sync_data(&self) -> Result<()> {
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<()> {
        self.changes().writes.push((offset, data.to_vec()));
        Ok(())
    }
}
