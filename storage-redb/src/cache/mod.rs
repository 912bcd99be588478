//! Checkpoints and vectors. They lie outside the store, so damage to them is never damage to it.
//!
//! A failure to save is not an error: reads must go on when the disk is full or read-only.

mod checkpoints;
mod vectors;

use std::fs::File;
use std::path::Path;

use habitude_core::embed::Vector;
use habitude_core::store::{Cache, ChunkSink, ChunkSource, StoreError};

pub(crate) use self::vectors::Vectors;
use crate::fault::Result;
use crate::frames::FrameReader;
use crate::layout::{self, CACHE};
use crate::{DataDir, disk};

/// Whether a file in the cache is undamaged.
pub(crate) fn is_sound(path: &Path) -> bool {
    vectors::is_sound(path).unwrap_or_else(|| File::open(path).is_ok_and(|file| FrameReader::new(file).is_sound()))
}

impl DataDir {
    /// Runs `save` unless `epoch` has passed, holding off any erase meanwhile.
    fn save_to_cache(&mut self, epoch: u64, save: impl FnOnce(&mut Self) -> Result<()>) -> Result<(), StoreError> {
        self.attempt(|this| {
            let _lock = this.lock_shared()?;
            if layout::check_format(&this.root)? && this.snapshot()?.meta.epoch == epoch {
                let _ = disk::create_folders(&this.root.join(CACHE)).and_then(|()| save(this));
            }
            Ok(())
        })
    }
}

impl Cache for DataDir {
    fn vector(&mut self, key: u128) -> Result<Option<Vector>, StoreError> {
        Ok(self.vectors.get(key))
    }

    fn save_vectors(&mut self, epoch: u64, vectors: &[(u128, Vector)]) -> Result<(), StoreError> {
        if vectors.is_empty() { Ok(()) } else { self.save_to_cache(epoch, |this| this.vectors.save(vectors)) }
    }

    fn load_checkpoint(&mut self, name: &str, read: &mut dyn FnMut(ChunkSource<'_>)) -> Result<(), StoreError> {
        if let Some(mut chunks) = checkpoints::load(&self.root, name) {
            read(&mut chunks);
        }
        Ok(())
    }

    fn save_checkpoint(
        &mut self,
        name: &str,
        epoch: u64,
        write: &mut dyn FnMut(ChunkSink<'_>),
    ) -> Result<(), StoreError> {
        self.save_to_cache(epoch, |this| checkpoints::save(&this.root, name, write))
    }

    fn clear_cache(&mut self) -> Result<(), StoreError> {
        self.vectors.close();
        self.attempt(|this| {
            let _lock = disk::Lock::exclusive(&this.root)?;
            if layout::check_format(&this.root)? { disk::remove(&this.root.join(CACHE)) } else { Ok(()) }
        })
    }
}
