//! Finds the job of a known wording or command in constant time.

use super::JobSlot;
use crate::table::Table;

/// Entries for each job. A job has at most one key more than [`WORDINGS`](super::job::WORDINGS), so
/// the table never fills.
pub(super) const ENTRIES_PER_JOB: usize = 8;

/// 16 bits of a key, and its job's slot plus one; zero when vacant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    tag: u16,
    owner: u16,
}

impl Entry {
    pub const VACANT: Self = Self { tag: 0, owner: 0 };

    fn new(key: u64, slot: JobSlot) -> Self {
        Self { tag: (key >> 48) as u16, owner: slot.0 + 1 }
    }
}

/// A linear-probing table from keys to slots. It follows from the jobs, so it is never saved.
pub(super) struct Index<'a>(Table<'a, Entry>);

impl<'a> Index<'a> {
    pub fn new(mut entries: Table<'a, Entry>) -> Self {
        while entries.push(Entry::VACANT).is_some() {}
        Self(entries)
    }

    pub fn clear(&mut self) {
        self.0.fill(Entry::VACANT);
    }

    fn home(&self, entry: Entry) -> usize {
        ((u64::from(entry.tag) * self.0.len() as u64) >> 16) as usize
    }

    /// The occupied places from `start` up to the next vacant one.
    fn run(&self, start: usize) -> impl Iterator<Item = usize> {
        (start..self.0.len()).chain(0..start).take_while(|&at| self.0[at] != Entry::VACANT)
    }

    /// The slots that may hold `key`; the caller checks which does.
    pub fn candidates(&self, key: u64) -> impl Iterator<Item = JobSlot> {
        let wanted = Entry::new(key, JobSlot(0));
        let entries = self.run(self.home(wanted)).map(|at| self.0[at]);
        entries.filter(move |entry| entry.tag == wanted.tag).map(|entry| JobSlot(entry.owner - 1))
    }

    pub fn insert(&mut self, key: u64, slot: JobSlot) {
        let entry = Entry::new(key, slot);
        let home = self.home(entry);
        let vacant = (home + self.run(home).count()) % self.0.len();
        self.0[vacant] = entry;
    }

    pub fn remove(&mut self, key: u64, slot: JobSlot) {
        let (entry, len) = (Entry::new(key, slot), self.0.len());
        let Some(mut gap) = self.run(self.home(entry)).find(|&at| self.0[at] == entry) else { return };
        // Later entries move back into the gap, unless that would put them before their home.
        let mut at = (gap + 1) % len;
        while self.0[at] != Entry::VACANT {
            if (at + len - self.home(self.0[at])) % len >= (at + len - gap) % len {
                self.0[gap] = self.0[at];
                gap = at;
            }
            at = (at + 1) % len;
        }
        self.0[gap] = Entry::VACANT;
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    #[test]
    fn it_finds_what_a_plain_list_holds() {
        let (mut rng, mut entries, mut held) = (fastrand::Rng::with_seed(2), [Entry::VACANT; 16], Vec::new());
        let mut index = Index::new(Table::borrowed(&mut entries));
        for slot in (0..5000).map(JobSlot) {
            if held.len() == 12 {
                let (key, slot) = held.swap_remove(rng.usize(..12));
                index.remove(key, slot);
                assert!(index.candidates(key).all(|found| found != slot));
            }
            held.push((rng.u64(..), slot));
            index.insert(held[held.len() - 1].0, slot);
            assert!(held.iter().all(|&(key, slot)| index.candidates(key).any(|found| found == slot)));
        }
    }
}
