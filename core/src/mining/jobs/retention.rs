//! Decides which job gives way when the table is full.
//!
//! Time is counted in jobs created, so that a quiet month evicts nothing. Each use renews a job's
//! lease for `capacity × (1 + loyalty)` creations, and the lease that ends first is evicted. A
//! weekly habit can still be evicted before its second use, so evicted wordings leave a
//! fingerprint, and one that comes back starts out loyal.

use super::JobSlot;
use crate::{
    state::{StateError, StateReader, StateWriter},
    table::Table,
};

/// The fingerprints of evicted keys that fall in one row, newest first.
pub(super) type Ghosts = [u16; 32];

/// The lease of a slot that holds no job.
const FREE: u64 = 0;

pub(super) struct Retention<'a> {
    /// For each slot, the value of `created` at which its lease ends.
    leases: Table<'a, u64>,
    /// Empty until the first eviction.
    ghosts: Table<'a, Ghosts>,
    created: u64,
}

impl<'a> Retention<'a> {
    pub fn new(leases: Table<'a, u64>, ghosts: Table<'a, Ghosts>) -> Self {
        Self { leases, ghosts, created: 0 }
    }

    /// How many jobs were ever created.
    pub fn created(&self) -> u64 {
        self.created
    }

    /// How many slots were ever used.
    pub fn slots(&self) -> usize {
        self.leases.len()
    }

    /// The slot for a new job: a freed one, else an unused one, else the weakest job's.
    pub fn claim(&mut self) -> JobSlot {
        self.created = self.created.saturating_add(1);
        let soonest = self.leases.iter().copied().min();
        let unused = if soonest == Some(FREE) { None } else { self.leases.push(FREE) };
        let index = unused.or_else(|| self.leases.iter().position(|&lease| Some(lease) == soonest));
        JobSlot(index.unwrap_or_default() as u16)
    }

    pub fn renew(&mut self, slot: JobSlot, loyalty: u8) {
        let term = self.leases.capacity() as u64 * (1 + u64::from(loyalty));
        self.leases[slot.index()] = self.created.saturating_add(term);
    }

    pub fn free(&mut self, slot: JobSlot) {
        self.leases[slot.index()] = FREE;
    }

    fn ghost(&self, key: u64) -> (usize, u16) {
        (key as u32 as usize % self.ghosts.capacity(), ((key >> 32) as u16).max(1))
    }

    pub fn note_evicted(&mut self, key: u64) {
        while self.ghosts.push(Ghosts::default()).is_some() {}
        let (row, fingerprint) = self.ghost(key);
        self.ghosts[row].rotate_right(1);
        self.ghosts[row][0] = fingerprint;
    }

    pub fn was_evicted(&self, key: u64) -> bool {
        let (row, fingerprint) = self.ghost(key);
        self.ghosts.get(row).is_some_and(|row| row.contains(&fingerprint))
    }

    pub fn clear(&mut self) {
        self.leases.truncate(0);
        self.ghosts.truncate(0);
        self.created = 0;
    }

    pub fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        writer.put(&self.created)?;
        self.leases.save(writer)?;
        self.ghosts.save(writer)
    }

    pub fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.created = reader.take()?;
        self.leases.restore(reader)?;
        self.ghosts.restore(reader)
    }
}
