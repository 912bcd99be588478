//! Files that are one frame after another, written and read in bounded memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use habitude_core::wire::{Frame, WireError};

use crate::disk;
use crate::fault::{At, Result};

const BUFFER_LEN: usize = 32 << 10;

pub(crate) struct FrameWriter {
    path: PathBuf,
    file: File,
    written: u64,
    buffer: Vec<u8>,
}

impl FrameWriter {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        Ok(Self { path: path.into(), file: disk::create(path)?, written: 0, buffer: Vec::new() })
    }

    pub(crate) fn write(&mut self, kind: u8, payload: &[u8]) -> Result<()> {
        self.buffer.extend(Frame::new(kind, payload).to_vec()?);
        if self.buffer.len() >= BUFFER_LEN { self.flush() } else { Ok(()) }
    }

    /// Makes the file's contents durable, and returns its length.
    pub(crate) fn finish(mut self) -> Result<u64> {
        self.flush()?;
        disk::sync(&self.file).at(&self.path)?;
        Ok(self.written)
    }

    fn flush(&mut self) -> Result<()> {
        disk::write_at(&self.file, self.written, &self.buffer).at(&self.path)?;
        self.written += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(())
    }
}

pub(crate) struct FrameReader<R> {
    source: R,
    buffer: Vec<u8>,
    /// Where in `buffer` the unread bytes start.
    start: usize,
    /// Where in the source `buffer` starts.
    passed: u64,
}

impl FrameReader<File> {
    /// After the file failed to read, goes on at its next page.
    pub(crate) fn skip_unreadable(&mut self) -> io::Result<()> {
        let failed_at = self.source.stream_position()?;
        let next_page = (failed_at + 1).next_multiple_of(disk::PAGE_LEN as u64);
        if failed_at >= self.source.metadata()?.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.buffer.resize(self.buffer.len() + (next_page - failed_at) as usize, 0);
        self.source.seek(SeekFrom::Start(next_page)).map(drop)
    }
}

impl<R: Read> FrameReader<R> {
    pub(crate) fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), start: 0, passed: 0 }
    }

    /// How many bytes have been taken.
    pub(crate) fn offset(&self) -> u64 {
        self.passed + self.start as u64
    }

    /// The frame that comes next; `None` at the end. An error takes one byte, so that a caller who
    /// goes on finds the next frame that is whole.
    pub(crate) fn next_frame(&mut self) -> Result<Option<Frame<'_>>, WireError> {
        if self.fill(Frame::HEADER_LEN).map_err(|_| WireError::Stream)? == 0 {
            return Ok(None);
        }
        if let Ok(len) = Frame::announced_len(&self.buffer[self.start..]) {
            self.fill(len).map_err(|_| WireError::Stream)?;
        }
        let frame = Frame::parse(&self.buffer[self.start..]);
        self.start += frame.map_or(1, |frame| frame.encoded_len());
        frame.map(Some)
    }

    /// Whether all the rest is whole frames.
    pub(crate) fn is_sound(&mut self) -> bool {
        while let Ok(frame) = self.next_frame() {
            if frame.is_none() {
                return true;
            }
        }
        false
    }

    /// Buffers `len` unread bytes if there are as many, and returns how many are buffered.
    fn fill(&mut self, len: usize) -> io::Result<usize> {
        if self.buffer.len() - self.start < len {
            self.buffer.drain(..self.start);
            self.passed += std::mem::take(&mut self.start) as u64;
            let wanted = (len - self.buffer.len()).max(BUFFER_LEN);
            self.buffer.reserve(wanted.min(2 * BUFFER_LEN));
            (&mut self.source).take(wanted as u64).read_to_end(&mut self.buffer)?;
        }
        Ok(self.buffer.len() - self.start)
    }
}
