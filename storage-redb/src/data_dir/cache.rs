//! Saving to the cache. A failure to save is not an error: reads must go on when the disk is full or read-only.

use habitude_core::embed::Vector;
use habitude_core::store::{Cache, ChunkSink, ChunkSource, StoreError};

use super::DataDir;
use crate::cache::checkpoints;
use crate::disk;
use crate::fault::Result;
use crate::format;
use crate::layout::CACHE;

impl DataDir {
    /// Runs `save` unless `epoch` has passed, holding off any erase meanwhile.
    fn save_to_cache(&mut self, epoch: u64, save: impl FnOnce(&mut Self) -> Result<()>) -> Result<(), StoreError> {
        self.attempt(|this| {
            let _lock = this.lock_shared()?;
            if format::check_format(&this.root)? && this.snapshot()?.meta.epoch == epoch {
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
            if format::check_format(&this.root)? { disk::remove(&this.root.join(CACHE)) } else { Ok(()) }
        })
    }
}
