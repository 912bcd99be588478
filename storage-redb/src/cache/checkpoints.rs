//! A checkpoint is a file of frames, each holding the next piece of its bytes.

use std::fs::File;
use std::path::{Path, PathBuf};

use habitude_core::store::ChunkSink;

use crate::disk::{self, Staged};
use crate::fault::Result;
use crate::frames::{FrameReader, FrameWriter};
use crate::layout::{CACHE, escape};
use crate::records::kind;

const PIECE_LEN: usize = 32 << 10;

fn path(root: &Path, name: &str) -> PathBuf {
    root.join(CACHE).join(format!("{}.checkpoint", escape(name)))
}

pub(crate) fn save(root: &Path, name: &str, write: &mut dyn FnMut(ChunkSink<'_>)) -> Result<()> {
    let staged = Staged::new(root)?;
    let mut file = FrameWriter::create(staged.path())?;
    let mut piece = Vec::with_capacity(PIECE_LEN);
    let mut outcome = Ok(());
    write(&mut |bytes| {
        for part in bytes.chunks(PIECE_LEN) {
            piece.extend_from_slice(part);
            if piece.len() >= PIECE_LEN {
                if outcome.is_ok() {
                    outcome = file.write(kind::CHUNK, &piece);
                }
                piece.clear();
            }
        }
    });
    outcome?;
    file.write(kind::CHUNK, &piece)?;
    file.finish()?;
    // The name needn't be durable: after a power cut the older checkpoint serves as well.
    disk::rename(staged.path(), &path(root, name))
}

/// The pieces of a checkpoint, up to the first that is damaged.
pub(crate) fn load(root: &Path, name: &str) -> Option<impl Iterator<Item = Vec<u8>>> {
    let mut file = FrameReader::new(File::open(path(root, name)).ok()?);
    let pieces = std::iter::from_fn(move || Some(file.next_frame().ok()??.payload.to_vec()));
    Some(pieces.fuse().filter(|piece| !piece.is_empty()))
}
