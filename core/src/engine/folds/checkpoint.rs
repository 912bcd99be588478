//! Streams state to and from a store's checkpoints, never holding a second copy of it.

use alloc::vec::Vec;

use bincode::{
    config::{self, Config},
    error::{DecodeError, EncodeError},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    state::{StateError, StateReader, StateWriter},
    store::{ChunkSink, ChunkSource},
};

const CHUNK_BYTES: usize = 16 * 1024;
/// No single value is near this size, so a wrong length can't exhaust memory.
const VALUE_LIMIT: usize = 8 << 20;

fn encoding() -> impl Config {
    config::standard().with_limit::<VALUE_LIMIT>()
}

pub(super) struct CheckpointWriter<'a> {
    sink: ChunkSink<'a>,
    chunk: Vec<u8>,
}

impl<'a> CheckpointWriter<'a> {
    pub fn new(sink: ChunkSink<'a>) -> Self {
        Self { sink, chunk: Vec::with_capacity(CHUNK_BYTES) }
    }

    /// Passes on what is buffered.
    pub fn flush(&mut self) {
        (self.sink)(&self.chunk);
        self.chunk.clear();
    }
}

impl bincode::enc::write::Writer for CheckpointWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        if self.chunk.len() + bytes.len() > CHUNK_BYTES {
            self.flush();
        }
        self.chunk.extend_from_slice(bytes);
        Ok(())
    }
}

impl StateWriter for CheckpointWriter<'_> {
    fn put<T: Serialize>(&mut self, value: &T) -> Result<(), StateError> {
        bincode::serde::encode_into_writer(value, self, encoding()).map_err(|_| StateError)
    }
}

pub(super) struct CheckpointReader<'a> {
    source: ChunkSource<'a>,
    chunk: Vec<u8>,
    taken: usize,
}

impl<'a> CheckpointReader<'a> {
    pub fn new(source: ChunkSource<'a>) -> Self {
        Self { source, chunk: Vec::new(), taken: 0 }
    }
}

impl bincode::de::read::Reader for CheckpointReader<'_> {
    fn read(&mut self, mut wanted: &mut [u8]) -> Result<(), DecodeError> {
        while !wanted.is_empty() {
            if self.taken == self.chunk.len() {
                self.chunk = self.source.next().ok_or(DecodeError::UnexpectedEnd { additional: wanted.len() })?;
                self.taken = 0;
            }
            let (filled, rest) = wanted.split_at_mut(wanted.len().min(self.chunk.len() - self.taken));
            filled.copy_from_slice(&self.chunk[self.taken..][..filled.len()]);
            self.taken += filled.len();
            wanted = rest;
        }
        Ok(())
    }

    fn peek_read(&mut self, len: usize) -> Option<&[u8]> {
        self.chunk.get(self.taken..self.taken + len)
    }

    fn consume(&mut self, len: usize) {
        self.taken += len;
    }
}

impl StateReader for CheckpointReader<'_> {
    fn take<T: DeserializeOwned>(&mut self) -> Result<T, StateError> {
        bincode::serde::decode_from_reader(self, encoding()).map_err(|_| StateError)
    }
}
