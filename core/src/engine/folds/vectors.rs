//! Embeds each distinct text once.

use alloc::{boxed::Box, string::String, vec, vec::Vec};

use sha2::{Digest, Sha256};

use crate::{
    Error,
    embed::{Embedder, EmbedderInfo, Vector},
    store::Store,
};

/// New vectors wait until they about fill a page of the disk. A process that ends sooner leaves them
/// for the next to embed again.
const BATCH: usize = 8;
/// While replaying, larger batches spare the disk further.
const BULK_BATCH: usize = 512;

/// Whether a call may load the model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) enum ModelUse {
    Allowed,
    /// Only the vectors stored so far are used.
    Avoided,
}

pub(in crate::engine) struct Vectors {
    embedder: Box<dyn Embedder>,
    unsaved: Vec<(u128, Vector)>,
    epoch: u64,
}

impl Vectors {
    pub fn new(embedder: Box<dyn Embedder>) -> Self {
        Self { embedder, unsaved: Vec::new(), epoch: 0 }
    }

    pub fn info(&self) -> EmbedderInfo {
        self.embedder.info()
    }

    pub fn release(&mut self) {
        self.embedder.release();
    }

    /// Notes the log's epoch, dropping vectors that may come of events forgotten since.
    pub fn enter_epoch(&mut self, epoch: u64) {
        if core::mem::replace(&mut self.epoch, epoch) != epoch {
            self.unsaved.clear();
        }
    }

    /// The vector of a text that is not in the log, such as a query. It is never stored.
    pub fn of_passing(&mut self, text: &str) -> Result<Vector, Error> {
        Ok(self.embedder.embed(text)?)
    }

    /// The vector of `text`; `None` only when it takes the model and the model is to be avoided.
    pub fn of(&mut self, store: &mut impl Store, text: &str, model: ModelUse) -> Result<Option<Vector>, Error> {
        self.of_first(store, text, model, |_| Ok(Vec::new()))
    }

    /// [`Self::of`]. If that takes the model, the `coming` texts that have no vector are embedded with it.
    pub fn of_first<S: Store>(
        &mut self,
        store: &mut S,
        text: &str,
        model: ModelUse,
        coming: impl FnOnce(&mut S) -> Result<Vec<String>, Error>,
    ) -> Result<Option<Vector>, Error> {
        if !self.info().costly {
            return self.of_passing(text).map(Some);
        }
        let key = cache_key(self.info(), text);
        let known = self.known(store, key)?;
        if known.is_some() || model == ModelUse::Avoided {
            return Ok(known);
        }
        let (coming, mut keys, mut texts) = (coming(store)?, vec![key], vec![text]);
        for text in &coming {
            let key = cache_key(self.info(), text);
            if !keys.contains(&key) && self.known(store, key)?.is_none() {
                keys.push(key);
                texts.push(text);
            }
        }
        let mut made = if texts.len() > 1 { self.embedder.embed_ahead(&texts) } else { Vec::new() };
        if made.is_empty() {
            made.push(self.of_passing(text)?);
        }
        let vector = made.first().cloned();
        self.unsaved.extend(keys.into_iter().zip(made));
        if self.unsaved.len() >= BULK_BATCH {
            self.flush(store);
        }
        Ok(vector)
    }

    fn known(&self, store: &mut impl Store, key: u128) -> Result<Option<Vector>, Error> {
        match self.unsaved.iter().find(|(unsaved, _)| *unsaved == key) {
            Some((_, vector)) => Ok(Some(vector.clone())),
            None => Ok(store.vector(key)?),
        }
    }

    pub fn flush_if_due(&mut self, store: &mut impl Store) {
        if self.unsaved.len() >= BATCH {
            self.flush(store);
        }
    }

    pub fn flush(&mut self, store: &mut impl Store) {
        if !self.unsaved.is_empty() {
            // A full or read-only disk must not stop a query; the texts are embedded again later.
            let _ = store.save_vectors(self.epoch, &self.unsaved);
            self.unsaved.clear();
        }
    }
}

fn cache_key(info: EmbedderInfo, text: &str) -> u128 {
    let digest =
        Sha256::new().chain_update(info.name).chain_update(info.revision.to_le_bytes()).chain_update(text).finalize();
    digest.iter().take(16).fold(0, |key, byte| key << 8 | u128::from(*byte))
}
