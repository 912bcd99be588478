//! Vectors by key: an append-only file of frames, and a redb index of all but its end.
//!
//! Saving a vector is one write and no sync. Every frame holds its whole key, so a wrong or stale
//! index can only cause a miss.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use habitude_core::embed::Vector;
use habitude_core::wire::{Frame, WireError};
use redb::{ReadOnlyTable, ReadableTable, TableDefinition, TableError};

use crate::database::{self, Connection};
use crate::disk::{self, Lock, Staged};
use crate::fault::{At, Result, contain};
use crate::frames::FrameReader;
use crate::layout::CACHE;
use crate::records::{self, kind};

const DATA: &str = "vectors";
const INDEX: &str = "vectors.redb";
/// The start of each frame, by the low half of its key.
const OFFSETS: TableDefinition<u64, u64> = TableDefinition::new("offsets");
/// How much of the file is indexed, by the random number with which the file starts.
const INDEXED: TableDefinition<u64, u64> = TableDefinition::new("indexed");
const TAG_LEN: u64 = 8;
/// Keys are random, so each one indexed dirties a page unless many go in together. Every process
/// that wants a vector reads the unindexed ones, 400 bytes each.
const MAX_UNINDEXED: usize = 1024;
const MAX_FRAME_LEN: usize = 512;

pub(crate) struct Vectors {
    root: PathBuf,
    /// `None` until the first lookup after a close, then `Some(None)` if there are no vectors.
    open: Option<Option<Open>>,
    index: Connection,
    tail: Tail,
}

struct Open {
    file: File,
    offsets: Option<ReadOnlyTable<u64, u64>>,
}

/// The frames that the index lacks.
#[derive(Default)]
struct Tail {
    tag: u64,
    start: u64,
    end: u64,
    offsets: HashMap<u64, u64>,
}

impl Vectors {
    pub(crate) fn of(root: &Path) -> Self {
        Self { root: root.into(), open: None, index: Connection::default(), tail: Tail::default() }
    }

    pub(crate) fn close(&mut self) {
        self.open = None;
        self.index.close();
    }

    /// Opens the files until the next close, and says whether there are any.
    pub(crate) fn open(&mut self) -> bool {
        if self.open.is_none() {
            self.open = Some(self.open_files().ok());
        }
        matches!(self.open, Some(Some(_)))
    }

    pub(crate) fn get(&mut self, key: u128) -> Option<Vector> {
        self.open();
        let open = self.open.as_ref()?.as_ref()?;
        let indexed = || {
            let offsets = open.offsets.as_ref()?;
            contain(|| Ok(offsets.get(key as u64)?.map(|offset| offset.value()))).ok()?
        };
        let offset = self.tail.offsets.get(&(key as u64)).copied().or_else(indexed)?;
        let mut bytes = [0; MAX_FRAME_LEN];
        let len = open.file.read_at(&mut bytes, offset).ok()?;
        let (found, vector): ([u8; 16], Vector) = records::decode(Frame::parse(&bytes[..len]).ok()?.payload).ok()?;
        (found == key.to_le_bytes()).then_some(vector)
    }

    /// The data directory must be locked.
    pub(crate) fn save(&mut self, vectors: &[(u128, Vector)]) -> Result<()> {
        let _lock = Lock::exclusive(&self.root.join(CACHE))?;
        let path = self.path(DATA);
        let file = match disk::open_to_write(&path).if_present(&path)? {
            Some(file) => file,
            None => disk::create(&path)?,
        };
        let len = file.metadata().at(&path)?.len();
        let (offset, mut bytes) =
            if len < TAG_LEN { (0, disk::random()?.to_le_bytes().to_vec()) } else { (len, vec![]) };
        for (key, vector) in vectors {
            bytes.extend(Frame::new(kind::VECTOR, &records::encode(&(key.to_le_bytes(), vector))?).to_vec()?);
        }
        disk::write_at(&file, offset, &bytes).at(&path)?;

        self.open = None;
        let open = self.open_files()?;
        if self.tail.offsets.len() <= MAX_UNINDEXED {
            self.open = Some(Some(open));
            return Ok(());
        }
        drop(open);
        disk::sync(&file).at(&path)?;
        contain(|| self.extend_index()).or_else(|_| {
            self.index.close();
            disk::remove(&self.path(INDEX))
        })?;
        // Closed here, while the directory is locked, because closing a writer writes.
        self.index.close();
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.join(CACHE).join(name)
    }

    /// Opens the file and its index, and reads the keys of the frames not seen before.
    fn open_files(&mut self) -> Result<Open> {
        let path = self.path(DATA);
        let mut file = File::open(&path).at(&path)?;
        let mut tag = [0; TAG_LEN as usize];
        file.read_exact_at(&mut tag, 0).at(&path)?;
        let (tag, len) = (u64::from_le_bytes(tag), file.metadata().at(&path)?.len());
        let index = contain(|| self.read_index(tag)).ok().flatten().filter(|(_, indexed)| *indexed <= len);
        let (offsets, start) = index.map_or((None, TAG_LEN), |(offsets, indexed)| (Some(offsets), indexed));
        if (self.tail.tag, self.tail.start) != (tag, start) || self.tail.end > len {
            self.tail = Tail { tag, start, end: start, offsets: HashMap::new() };
        }

        let from = file.seek(SeekFrom::Start(self.tail.end)).at(&path)?;
        let mut frames = FrameReader::new(&file);
        loop {
            let offset = from + frames.offset();
            match frames.next_frame() {
                Ok(None) | Err(WireError::Stream) => break,
                Ok(Some(frame)) => {
                    self.tail.offsets.extend(frame.payload.first_chunk().map(|low| (u64::from_le_bytes(*low), offset)));
                    self.tail.end = offset + frame.encoded_len() as u64;
                }
                Err(_) => {}
            }
        }
        Ok(Open { file, offsets })
    }

    fn read_index(&mut self, tag: u64) -> Result<Option<(ReadOnlyTable<u64, u64>, u64)>> {
        if !self.index.connect(&self.path(INDEX))? {
            return Ok(None);
        }
        let transaction = self.index.begin_read()?;
        let indexed = match transaction.open_table(INDEXED) {
            Err(TableError::TableDoesNotExist(_)) => None,
            table => table?.get(tag)?.map(|indexed| indexed.value()),
        };
        indexed.map(|indexed| Ok((transaction.open_table(OFFSETS)?, indexed))).transpose()
    }

    fn extend_index(&mut self) -> Result<()> {
        let path = self.path(INDEX);
        if self.tail.start == TAG_LEN {
            let staged = Staged::new(&self.root)?;
            database::writable(disk::create(staged.path())?, staged.path())?.close()?;
            disk::rename(staged.path(), &path)?;
        }
        let mut added: Vec<_> = self.tail.offsets.iter().collect();
        added.sort_unstable();
        let transaction = self.index.begin_write(&path)?;
        let mut offsets = transaction.open_table(OFFSETS)?;
        added.into_iter().try_for_each(|(key, offset)| offsets.insert(key, offset).map(drop))?;
        drop(offsets);
        transaction.open_table(INDEXED)?.insert(self.tail.tag, self.tail.end)?;
        Ok(transaction.commit()?)
    }
}

/// Whether the vectors' file or their index at `path` is undamaged; `None` for any other file.
pub(super) fn is_sound(path: &Path) -> Option<bool> {
    if path.ends_with(INDEX) {
        return Some(contain(|| database::untouched(path, true).map(drop)).is_ok());
    }
    path.ends_with(DATA).then(|| {
        File::open(path)
            .is_ok_and(|mut file| file.seek(SeekFrom::Start(TAG_LEN)).is_ok() && FrameReader::new(file).is_sound())
    })
}
