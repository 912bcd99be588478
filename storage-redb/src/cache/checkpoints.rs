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
const ENDING: &str = ".checkpoint";

fn path(root: &Path, name: &str) -> PathBuf {
    root.join(CACHE).join(format!("{}{ENDING}", escape(name)))
}

pub(crate) fn save(root: &Path, name: &str, write: &mut dyn FnMut(ChunkSink<'_>)) -> Result<()> {
    let staged = Staged::new(root)?;
    let mut file = FrameWriter::create(staged.path())?;
    let mut outcome = Ok(());
    write(&mut |bytes| {
        if outcome.is_ok() {
            outcome = bytes.chunks(PIECE_LEN).try_for_each(|piece| file.write(kind::CHUNK, piece));
        }
    });
    outcome?;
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

/// Removes every checkpoint, and leaves the vectors.
pub(crate) fn remove_all(root: &Path) -> Result<()> {
    let folder = root.join(CACHE);
    let names = disk::names(&folder)?;
    names.iter().filter(|name| name.ends_with(ENDING)).try_for_each(|name| disk::remove(&folder.join(name)))
}
