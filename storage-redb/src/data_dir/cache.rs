//! Saving to the cache. A failure to save is not an error: reads must go on when the disk is full or read-only.

use std::collections::BTreeMap;

use habitude_core::embed::Vector;
use habitude_core::store::{Cache, ChunkSink, ChunkSource, EventLog, Store, StoreError};

use super::DataDir;
use crate::cache::{Vectors, checkpoints};
use crate::disk;
use crate::fault::Result;
use crate::format;
use crate::layout::CACHE;

/// How many reused vectors are saved at a time.
const REUSED_AT_ONCE: usize = 512;

/// The vectors of a cache, held open. They stay readable after an erase has removed their files, until this is dropped.
pub struct OldVectors(Vectors);

impl std::fmt::Debug for OldVectors {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("OldVectors")
    }
}

pub(super) struct Reuse {
    old: OldVectors,
    epoch: u64,
    unsaved: BTreeMap<u128, Vector>,
}

impl DataDir {
    /// Opens the stored vectors, to be [reused](Self::reuse_vectors) after an erase; `None` if there are none.
    pub fn old_vectors(&self) -> Option<OldVectors> {
        let mut vectors = Vectors::of(&self.root);
        vectors.open().then_some(OldVectors(vectors))
    }

    /// Until this is called with `None`, a vector that the cache lacks is taken from `old` and saved. Only those that
    /// are asked for come back, so a replay after an erase embeds nothing again and keeps none of a forgotten text.
    pub fn reuse_vectors(&mut self, old: Option<OldVectors>) {
        self.save_reused();
        self.reuse = old.and_then(|old| {
            let epoch = self.count_through(None).ok()?.epoch;
            Some(Reuse { old, epoch, unsaved: BTreeMap::new() })
        });
        self.release();
    }

    fn save_reused(&mut self) {
        let Some(Reuse { epoch, unsaved, .. }) = &mut self.reuse else { return };
        let (epoch, vectors) = (*epoch, Vec::from_iter(std::mem::take(unsaved)));
        let _ = self.save_vectors(epoch, &vectors);
    }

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
        let stored = self.vectors.get(key);
        let Some(reuse) = self.reuse.as_mut().filter(|_| stored.is_none()) else { return Ok(stored) };
        let old = reuse.old.0.get(key);
        reuse.unsaved.extend(old.clone().map(|vector| (key, vector)));
        if reuse.unsaved.len() >= REUSED_AT_ONCE {
            self.save_reused();
        }
        Ok(old)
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
