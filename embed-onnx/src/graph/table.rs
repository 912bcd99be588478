//! Embedding tables. The table of words is half the model and a text needs a few of its rows, so it stays in the file.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

use memmap2::MmapMut;
use tract_onnx::tract_core::internal::*;

/// The bytes of a stored tensor.
pub(super) enum Bytes {
    InMemory(MmapMut),
    InFile(FileRows),
}

/// Rows that were seen while the file's hash was taken, with a checksum of each to notice any later change.
pub(super) struct FileRows {
    offset: u64,
    checksums: Vec<u64>,
}

impl FileRows {
    /// Reads `length` bytes in rows of `width` from `source`, which stands at `offset` in the file.
    pub fn scan(source: &mut impl Read, offset: u64, length: usize, width: usize) -> TractResult<Self> {
        ensure!(length > 0 && length.is_multiple_of(width), "a table isn't made of whole rows");
        let mut row = vec![0; width];
        let checksums = (0..length / width).map(|_| source.read_exact(&mut row).map(|()| checksum(&row)));
        Ok(Self { offset, checksums: checksums.collect::<io::Result<_>>()? })
    }
}

/// A matrix of bytes that is read a row at a time.
pub(super) struct Table {
    pub bytes: Bytes,
    pub width: usize,
}

impl Table {
    /// Copies a row into `row`. `file` is the model's file.
    pub fn read_row(&self, mut file: &File, index: usize, row: &mut [u8]) -> TractResult<()> {
        const NO_ROW: &str = "a token has no embedding";
        match &self.bytes {
            Bytes::InMemory(bytes) => row.copy_from_slice(bytes.chunks_exact(self.width).nth(index).context(NO_ROW)?),
            Bytes::InFile(rows) => {
                let expected = *rows.checksums.get(index).context(NO_ROW)?;
                file.seek(SeekFrom::Start(rows.offset + (index * self.width) as u64))?;
                file.read_exact(row)?;
                ensure!(checksum(row) == expected, "the file has changed since it was loaded");
            }
        }
        Ok(())
    }
}

/// FNV-1a over 64-bit words. Each step is one-to-one, so a change within one word always shows.
fn checksum(row: &[u8]) -> u64 {
    let (words, rest) = row.as_chunks();
    let words = words.iter().copied().map(u64::from_le_bytes).chain(rest.iter().copied().map(u64::from));
    words.fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x0100_0000_01b3))
}
