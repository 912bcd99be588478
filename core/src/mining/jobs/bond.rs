//! Places the acts whose job is settled by their deed or by the person, whatever their words are like.

use super::{
    JobSlot, Jobs, Placement,
    centroids::WordingInfo,
    contrast::Keywords,
    job::{Basis, Job},
    line_key,
    point::Point,
};
use crate::mining::{Act, ActKind};

/// What ties an act to one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bond {
    pub basis: Basis,
    pub key: u64,
}

impl Bond {
    /// That of a job which only the likeness of its wordings holds together.
    pub(super) const LIKENESS: Self = Self { basis: Basis::Likeness, key: 0 };
}

/// The hash by which a job with a bond counts the wording whose own is `key`. A command's form would say too little.
pub(super) fn wording_key(kind: ActKind, text: &str, key: u64) -> u64 {
    if kind == ActKind::Command { line_key(text) } else { key }
}

impl Jobs<'_> {
    /// The job of `bond`.
    pub(crate) fn bound(&self, bond: Bond) -> Option<JobSlot> {
        self.holders(bond.key).find(|(_, job)| job.bond() == bond).map(|(slot, _)| slot)
    }

    /// The jobs of deeds that count `wording`.
    fn deeds_worded(&self, wording: u64) -> impl Iterator<Item = JobSlot> {
        let counts = move |job: &Job| job.basis == Basis::Deed && job.place_of(wording).is_some();
        self.holders(wording).filter(move |(_, job)| counts(job)).map(|(slot, _)| slot)
    }

    /// The job of the deed that `wording` asks for, unless it has asked for several.
    pub(super) fn only_deed_worded(&self, wording: u64) -> Option<JobSlot> {
        let mut slots = self.deeds_worded(wording);
        slots.next().filter(|first| slots.all(|slot| slot == *first))
    }

    /// Counts `act`, whose wording or form has the hash `key`, if it has a bond or its words lead to one deed.
    pub(super) fn observe_by_bond(&mut self, act: &Act, key: u64) -> Option<Placement> {
        let wording = wording_key(act.kind, act.text, key);
        match act.bond {
            Some(bond) => Some(self.observe_bound(bond, act, wording)),
            None => self.only_deed_worded(wording).map(|slot| self.observe_member(slot, act, wording)),
        }
    }

    fn observe_bound(&mut self, bond: Bond, act: &Act, wording: u64) -> Placement {
        let known = self.bound(bond);
        let earlier = if bond.basis == Basis::Deed { self.known_by_words(known, act, wording) } else { None };
        if let Some(earlier) = earlier {
            self.reindexing(earlier, |jobs| jobs.jobs[earlier.index()].bind(bond, wording));
        }
        match (known, earlier) {
            (Some(slot), Some(earlier)) => {
                let merged = self.merge(slot, earlier);
                self.observe_member(slot, act, wording);
                merged
            }
            (Some(slot), None) | (None, Some(slot)) => self.observe_member(slot, act, wording),
            (None, None) if act.kind == ActKind::Request => {
                let point = Point::of(self.centroids.layout, act.text, act.vector);
                let nearest = self.centroids.search(point.as_ref(), None);
                let slot = self.create_request(act, bond, wording, &point, Keywords::of(act.text));
                self.share_categories(slot, &nearest);
                Placement::fresh(slot)
            }
            (None, None) => self.found_command(act, bond, wording),
        }
    }

    /// The job that was asked for in the words of `act` before its deed was known, if those words are much of
    /// that job and have asked for no other deed than that of the job `own`.
    fn known_by_words(&self, own: Option<JobSlot>, act: &Act, wording: u64) -> Option<JobSlot> {
        let slot = self.find(act.kind, wording).filter(|_| self.deeds_worded(wording).all(|slot| Some(slot) == own))?;
        let job = &self.jobs[slot.index()];
        let is_much = |place: usize| job.tallies[place].count.saturating_mul(3) >= job.samples;
        match job.basis {
            Basis::Form => act.kind == ActKind::Integration,
            basis => basis == Basis::Likeness && job.place_of(wording).is_some_and(is_much),
        }
        .then_some(slot)
    }

    /// Counts `act` for the job in `slot`, which it never leaves.
    fn observe_member(&mut self, slot: JobSlot, act: &Act, wording: u64) -> Placement {
        let job = &self.jobs[slot.index()];
        let (row, known) = (job.centroid.map(usize::from), job.place_of(wording));
        let Some(place) = known else {
            let place = self.reindexing(slot, |jobs| jobs.count(slot, act, wording));
            let Some(row) = row else { return self.note_command(Placement::existing(slot), act) };
            let info = WordingInfo { keywords: Keywords::of(act.text), ..WordingInfo::UNUSED };
            return self.take_in(row, place, act, &Point::of(self.centroids.layout, act.text, act.vector), info);
        };
        let shows_deed = job.tallies[place].origin;
        self.count(slot, act, wording);
        let job = &mut self.jobs[slot.index()];
        // A step's action is read from its wordings' events.
        if job.basis == Basis::Deed && act.bond.is_none() {
            job.tallies[place].origin = shows_deed;
        }
        match row {
            Some(row) => self.follow_repeat(row, place, act),
            None => self.note_command(Placement::existing(slot), act),
        }
    }
}
