//! Remembers the jobs in whose past no monthly habit or interval was found.
//!
//! That search is most of a survey, a survey follows each act, and an act changes the past of only one job.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering};

use super::contest::Candidate;
use crate::mining::JobSlot;

type Found = [Vec<Candidate>; 2];

/// For each job, a fingerprint of all that its last fruitless search read. Atomic, so that a miner stays `Sync`.
#[derive(Default)]
pub(in crate::mining) struct RuledOut(Vec<AtomicU32>);

impl RuledOut {
    pub fn for_jobs(jobs: usize) -> Self {
        Self((0..jobs).map(|_| AtomicU32::new(0)).collect())
    }

    /// What `search` finds of each kind. If that was nothing, it isn't asked again while `fingerprint` stays the same.
    pub(super) fn unless_known(&self, slot: JobSlot, fingerprint: u64, search: impl FnOnce() -> Found) -> Found {
        let (known, fingerprint) = (self.0.get(slot.index()), (fingerprint as u32).max(1));
        if known.is_some_and(|known| known.load(Ordering::Relaxed) == fingerprint) {
            return Found::default();
        }
        let found = search();
        if let Some(known) = known.filter(|_| found.iter().all(Vec::is_empty)) {
            known.store(fingerprint, Ordering::Relaxed);
        }
        found
    }
}
