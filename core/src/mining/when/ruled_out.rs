//! Remembers the jobs in whose past no monthly habit or interval was found.
//!
//! That search is most of a survey, a survey follows each act, and an act changes the past of only one job.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering};

use super::contest::Candidate;
use crate::{Confidence, mining::JobSlot, text::hash};

type Found = [Vec<Candidate>; 2];

/// For each job, a fingerprint of all that its last fruitless search read. Atomic, so that a miner stays `Sync`.
#[derive(Default)]
pub(in crate::mining) struct RuledOut(Vec<AtomicU32>);

impl RuledOut {
    pub fn for_jobs(jobs: usize) -> Self {
        Self((0..jobs).map(|_| AtomicU32::new(0)).collect())
    }

    /// The shown habits of each kind that `search` finds within `allowance`. If there were none, it isn't asked again
    /// while the fingerprint of the job's `past` stays the same.
    pub(super) fn unless_known(
        &self,
        slot: JobSlot,
        past: u64,
        allowance: f64,
        search: impl Fn(f64) -> Found,
    ) -> Found {
        let Some(known) = self.0.get(slot.index()) else { return shown(search(allowance)) };
        // The allowance moves with the number of jobs, and what a wider one rules out, a narrower one does too.
        let wider = libm::ldexp(1.0, libm::frexp(allowance).1);
        let marks = [wider, allowance]
            .map(|tried| (hash([past, tried.to_bits()].into_iter().flat_map(u64::to_le_bytes)) as u32).max(1));
        if marks.contains(&known.load(Ordering::Relaxed)) {
            return Found::default();
        }
        if search(wider).iter().all(Vec::is_empty) {
            known.store(marks[0], Ordering::Relaxed);
            return Found::default();
        }
        let found = shown(search(allowance));
        if found.iter().all(Vec::is_empty) {
            known.store(marks[1], Ordering::Relaxed);
        }
        found
    }
}

fn shown(mut found: Found) -> Found {
    found.iter_mut().for_each(|kind| kind.retain(|found| found.confidence >= Confidence::SHOWN));
    found
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use core::cell::Cell;

    use super::*;
    use crate::{DaySet, mining::When};

    #[test]
    fn a_search_is_spared_only_where_it_would_find_nothing() {
        let ruled_out = RuledOut::for_jobs(1);
        // Whether a habit with this `chance` is found, and whether that took a search.
        let ask = |past: u64, chance: f64, allowance: f64| {
            let has_searched = Cell::new(false);
            let found = ruled_out.unless_known(JobSlot(0), past, allowance, |allowance| {
                has_searched.set(true);
                let habit = Candidate::new(When::Days(DaySet::DAILY), Confidence::new(1.0), (9, 9), Vec::new());
                [vec![habit; usize::from(chance <= allowance)], Vec::new()]
            });
            (!found[0].is_empty(), has_searched.get())
        };
        let (spared, fruitless, found) = ((false, false), (false, true), (true, true));
        assert_eq!([0.3, 0.26, 0.49, 0.7].map(|allowance| ask(1, 0.6, allowance)), [fruitless, spared, spared, found]);
        assert_eq!([0.3, 0.3, 0.45].map(|allowance| ask(2, 0.4, allowance)), [fruitless, spared, found]);
        assert_eq!(ask(3, 0.1, 0.3), found);
    }
}
