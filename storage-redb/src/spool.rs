//! Records that wait on the disk, in a file with no name, and sorting more of them than memory holds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::marker::PhantomData;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use habitude_core::wire::Frame;

use crate::disk::{self, Staged};
use crate::fault::{At, Fault, Result};
use crate::layout::STAGING;
use crate::records::Record;

const WRITE_LEN: usize = 32 << 10;
/// A sort reads all its runs at once.
const READ_LEN: usize = 4 << 10;
/// How many bytes of records are sorted in memory.
const RUN_LEN: usize = 1 << 20;

/// Frames that only this process can read, and that no crash leaves behind.
pub(crate) struct Spool {
    file: File,
    written: u64,
    buffer: Vec<u8>,
}

impl Spool {
    /// `root` must be locked.
    pub(crate) fn new(root: &Path) -> Result<Self> {
        Ok(Self { file: disk::create(Staged::new(root)?.path())?, written: 0, buffer: Vec::new() })
    }

    pub(crate) fn push(&mut self, frame: &[u8]) -> Result<()> {
        self.buffer.extend_from_slice(frame);
        if self.buffer.len() >= WRITE_LEN { self.flush().map(drop) } else { Ok(()) }
    }

    /// Returns the length so far.
    pub(crate) fn flush(&mut self) -> Result<u64> {
        disk::write_at(&self.file, self.written, &self.buffer).at(Path::new(STAGING))?;
        self.written += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(self.written)
    }

    /// What `decode` makes of each frame's payload in a `part` that was flushed.
    pub(crate) fn read<T>(
        &self,
        part: Range<u64>,
        decode: impl Fn(&[u8]) -> Result<T>,
    ) -> impl Iterator<Item = Result<T>> {
        let mut left = part.end - part.start;
        let (mut reader, mut frame) = (BufReader::with_capacity(READ_LEN, ReadAt(&self.file, part.start)), Vec::new());
        let damaged =
            |_| Fault::Io(STAGING.into(), io::Error::other("the disk gave back other bytes than were written"));
        std::iter::from_fn(move || {
            (left > 0).then(|| {
                frame.resize(Frame::HEADER_LEN, 0);
                reader.read_exact(&mut frame).at(Path::new(STAGING))?;
                frame.resize(Frame::announced_len(&frame).map_err(damaged)?, 0);
                reader.read_exact(&mut frame[Frame::HEADER_LEN..]).at(Path::new(STAGING))?;
                left = left.saturating_sub(frame.len() as u64);
                decode(Frame::parse(&frame).map_err(damaged)?.payload)
            })
        })
    }
}

/// A place in a file that has several readers.
struct ReadAt<'a>(&'a File, u64);

impl Read for ReadAt<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read_at(out, self.1).inspect(|len| self.1 += *len as u64)
    }
}

/// Sorts records by their keys.
pub(crate) struct Sorter<R> {
    spool: Spool,
    runs: Vec<Range<u64>>,
    /// The next run: each record's key and then its frame.
    bytes: Vec<u8>,
    /// Where in `bytes` each key starts, each frame starts and each frame ends.
    bounds: Vec<[u32; 3]>,
    records: PhantomData<R>,
}

impl<R: Record> Sorter<R> {
    /// `root` must be locked.
    pub(crate) fn new(root: &Path) -> Result<Self> {
        Ok(Self { spool: Spool::new(root)?, runs: vec![], bytes: vec![], bounds: vec![], records: PhantomData })
    }

    pub(crate) fn push(&mut self, record: &R) -> Result<()> {
        let mut end_after = |bytes: &[u8]| {
            self.bytes.extend_from_slice(bytes);
            self.bytes.len() as u32
        };
        self.bounds.push([end_after(&[]), end_after(record.key().as_ref()), end_after(&record.to_frame()?)]);
        if self.bytes.len() >= RUN_LEN - READ_LEN { self.end_run() } else { Ok(()) }
    }

    fn end_run(&mut self) -> Result<()> {
        let part = |from: u32, to: u32| &self.bytes[from as usize..to as usize];
        self.bounds.sort_unstable_by_key(|[key, frame, _]| part(*key, *frame));
        let start = self.spool.flush()?;
        self.bounds.drain(..).try_for_each(|[_, frame, end]| self.spool.push(part(frame, end)))?;
        self.runs.push(start..self.spool.flush()?);
        self.bytes.clear();
        Ok(())
    }

    /// Gives `take` all the records in order, at most `count` at a time.
    pub(crate) fn drain(mut self, count: usize, mut take: impl FnMut(&[R]) -> Result<()>) -> Result<()> {
        self.end_run()?;
        (self.bytes, self.bounds) = (Vec::new(), Vec::new());
        let read = |run: &Range<u64>| (self.spool.read(run.clone(), |payload| Ok(R::decode(payload)?)), None::<R>);
        let mut runs: Vec<_> = self.runs.iter().map(read).collect();
        let (mut heads, mut batch) = (BinaryHeap::new(), Vec::with_capacity(count));
        let mut unread = 0..runs.len();
        while let Some(index) = unread.next().or_else(|| heads.pop().map(|Reverse((_, index))| index)) {
            let (rest, head) = &mut runs[index];
            batch.extend(std::mem::replace(head, rest.next().transpose()?));
            heads.extend(head.as_ref().map(|next| Reverse((next.key().as_ref().to_vec(), index))));
            if batch.len() == count {
                take(&batch)?;
                batch.clear();
            }
        }
        take(&batch)
    }
}
