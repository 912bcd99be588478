//! Places free text: it joins the nearest job or founds one, and jobs merge as they grow.

use super::{
    Basis, Bond, JobSlot, Jobs, Placement,
    centroids::{Neighbour, Shortlist, Standing, WordingInfo},
    contrast::Keywords,
    job::WORDINGS,
    parting::Objection,
    point::{Point, PointRef},
};
#[cfg(feature = "alloc")]
use crate::embed::Vector;
use crate::mining::{Act, ActKind};

/// A centroid is the mean of about this many latest acts.
pub(super) const MAX_WEIGHT: u8 = 32;
/// A job looks for stand-ins at each of its first acts, and then at every few.
const YOUNG_SAMPLES: u32 = 32;
const REVIEW_EVERY: u32 = 8;

impl Jobs<'_> {
    /// Counts a request whose wording, with `hash`, no job holds.
    pub(super) fn observe_new_wording(&mut self, act: &Act, hash: u64) -> Placement {
        let (point, keywords) = (Point::of(self.centroids.layout, act.text, act.vector), Keywords::of(act.text));
        let nearest = self.centroids.search(point.as_ref(), None);
        let Some(&Neighbour { row, slot, .. }) = self.admitting(&nearest, act.text, &keywords) else {
            let slot = self.create_request(act, Bond::LIKENESS, hash, &point, keywords);
            self.share_categories(slot, &nearest);
            return Placement::fresh(slot);
        };
        let on_trial = self.has_rival(row, act.text, &keywords, point.as_ref());
        let place = self.reindexing(slot, |jobs| jobs.count(slot, act, hash));
        let standing = if on_trial { Standing::OnTrial } else { Standing::Member };
        self.take_in(row, place, act, &point, WordingInfo { keywords, standing, ..WordingInfo::UNUSED })
    }

    /// Goes on from counting the new wording of `act` in `place`.
    pub(super) fn take_in(
        &mut self,
        row: usize,
        place: usize,
        act: &Act,
        point: &Point,
        info: WordingInfo,
    ) -> Placement {
        self.centroids.wording_infos[row][place] = info;
        self.note_use(row, place, act, None);
        self.shift(row, point.as_ref(), 1.0);
        self.settle(row)
    }

    /// Counts a request whose wording the job in `slot` holds.
    pub(super) fn observe_repeat(&mut self, slot: JobSlot, row: usize, act: &Act, hash: u64) -> Placement {
        let job = &self.jobs[slot.index()];
        let before = job.place_of(hash).map(|place| job.tallies[place].origin);
        let place = self.count(slot, act, hash);
        self.note_use(row, place, act, before);
        self.part(row, place, act).unwrap_or_else(|| self.follow_repeat(row, place, act))
    }

    /// Goes on from counting a repeat of the wording in `place`. Repeats reach the centroid in batches, which
    /// spares most of them the search.
    pub(super) fn follow_repeat(&mut self, row: usize, place: usize, act: &Act) -> Placement {
        let slot = self.centroids.rows[row].slot;
        let uses = self.jobs[slot.index()].tallies[place].count;
        if settled_uses(uses) < uses || act.kind != ActKind::Request {
            return Placement::existing(slot);
        }
        let batch = uses - settled_uses(uses - 1);
        self.shift(row, Point::of(self.centroids.layout, act.text, act.vector).as_ref(), batch as f32);
        self.settle(row)
    }

    /// Whether the job in `slot` is a request whose turn it is to look for stand-ins.
    pub(in crate::mining) fn is_due_for_review(&self, slot: JobSlot) -> bool {
        let job = &self.jobs[slot.index()];
        job.centroid.is_some()
            && job.basis.is_open()
            && (job.samples <= YOUNG_SAMPLES || job.samples.is_multiple_of(REVIEW_EVERY))
    }

    /// Merges the job in `slot` with a rarer, fairly similar one that stands in for it. `turn_taking`
    /// gives the log-likelihood ratio that a job does.
    pub(in crate::mining) fn merge_stand_in(
        &mut self,
        slot: JobSlot,
        turn_taking: impl Fn(JobSlot) -> f32,
    ) -> Option<Placement> {
        let job = &self.jobs[slot.index()];
        let row = job.centroid?.into();
        let stands_in = |other: &Neighbour| {
            if self.jobs[other.slot.index()].samples > job.samples {
                return false;
            }
            let admits = |doubt| {
                self.thresholds.admits_stand_in(other, self.centroids.rows.len(), doubt, || turn_taking(other.slot))
            };
            admits(false)
                && !self.are_strangers(row, other)
                && match self.objection(row, other) {
                    Objection::None | Objection::Parted => true,
                    Objection::Doubt => admits(true),
                    Objection::Veto => false,
                }
        };
        let other = self.centroids.search(self.centroids.point(row), Some(row)).into_iter().find(stands_in)?;
        for row in [row, other.row] {
            let tallies = &self.jobs[self.centroids.rows[row].slot.index()].tallies;
            let favourite = (0..WORDINGS).max_by_key(|&place| tallies[place].strength()).unwrap_or_default();
            self.centroids.wording_infos[row][favourite].standing = Standing::Vouched;
        }
        Some(self.merge_alike(slot, other.slot))
    }

    /// The job that a request would join, if no job held its wording.
    #[cfg(feature = "alloc")]
    pub(super) fn nearest_job(&self, text: &str, vector: Option<&Vector>) -> Option<JobSlot> {
        let (point, keywords) = (Point::of(self.centroids.layout, text, vector), Keywords::of(text));
        self.admitting(&self.centroids.search(point.as_ref(), None), text, &keywords).map(|job| job.slot)
    }

    /// The first of the `nearest` jobs that a new wording may join.
    fn admitting<'n>(&self, nearest: &'n Shortlist, text: &str, keywords: &Keywords) -> Option<&'n Neighbour> {
        let basis = |job: &Neighbour| self.jobs[job.slot.index()].basis;
        let any_held = |job: &Neighbour, test: &dyn Fn(&Keywords) -> bool| {
            self.held(job.row).any(|held| test(&held.info.keywords))
        };
        // Likeness says nothing of a deed: only its very words lead to it, and only if they lead to no other.
        let is_deed = |job: &Neighbour| {
            cfg!(feature = "alloc")
                && basis(job) == Basis::Deed
                && any_held(job, &|held| keywords.repeats(held) && !keywords.opposes(held))
        };
        let mut deeds = nearest.iter().filter(|job| is_deed(job));
        let admits = |job: &&Neighbour| {
            let restates = || self.thresholds.adapts() && any_held(job, &|held| keywords.rewords(text, held));
            basis(job).is_open()
                && (job.similarity >= self.thresholds.to_join(job, self.centroids.rows.len()) || restates())
                && !any_held(job, &|held| keywords.opposes(held))
                && !self.is_other_label(job, text, keywords)
        };
        deeds.next().filter(|_| deeds.next().is_none()).or_else(|| nearest.iter().find(admits))
    }

    pub(super) fn create_request(
        &mut self,
        act: &Act,
        bond: Bond,
        hash: u64,
        point: &Point,
        keywords: Keywords,
    ) -> JobSlot {
        let slot = self.create(act, bond, hash);
        if let Some(row) = self.centroids.push(slot, point.as_ref(), 1) {
            let job = &mut self.jobs[slot.index()];
            job.centroid = Some(row as u16);
            let place = job.place_of(hash).unwrap_or_default();
            self.centroids.wording_infos[row][place].keywords = keywords;
            self.note_use(row, place, act, None);
        }
        slot
    }

    /// Moves a centroid towards `point` by the weight of `acts`, or away if that is negative.
    pub(super) fn shift(&mut self, row: usize, point: PointRef, acts: f32) {
        let weight = f32::from(self.centroids.rows[row].weight);
        if weight + acts < 1.0 {
            return;
        }
        let mean = Point::mean((self.centroids.point(row), weight), (point, acts));
        self.centroids.set(row, mean.as_ref(), ((weight + acts) as u8).min(MAX_WEIGHT));
        let job = &mut self.jobs[self.centroids.rows[row].slot.index()];
        if job.basis == Basis::Likeness {
            job.cohesion = self.thresholds.cohesion(mean.as_ref().scale.tightness());
        }
    }

    /// After a centroid has moved: merges its job with one that it has converged on.
    fn settle(&mut self, row: usize) -> Placement {
        let slot = self.centroids.rows[row].slot;
        let nearest = self.centroids.search(self.centroids.point(row), Some(row));
        self.share_categories(slot, &nearest);
        match nearest.iter().find(|other| self.converged(row, other)) {
            Some(other) => self.merge_alike(slot, other.slot),
            None => Placement::existing(slot),
        }
    }

    fn converged(&self, row: usize, other: &Neighbour) -> bool {
        let samples = |slot: JobSlot| self.jobs[slot.index()].samples;
        let smaller = samples(self.centroids.rows[row].slot).min(samples(other.slot));
        other.similarity >= self.thresholds.to_merge(other, self.centroids.rows.len(), smaller)
            && self.objection(row, other) == Objection::None
    }

    /// Merges two jobs into the one that the person made, or else the older.
    fn merge_alike(&mut self, a: JobSlot, b: JobSlot) -> Placement {
        let rank = |slot: JobSlot| (self.jobs[slot.index()].basis == Basis::Likeness, self.jobs[slot.index()].born);
        if rank(b) < rank(a) { self.merge(b, a) } else { self.merge(a, b) }
    }

    /// Makes the job in `absorbed` part of the one in `slot`.
    pub(super) fn merge(&mut self, slot: JobSlot, absorbed: JobSlot) -> Placement {
        let other = self.jobs[absorbed.index()].clone();
        let [row, other_row] = [self.jobs[slot.index()].centroid, other.centroid].map(|row| row.map(usize::from));
        if let Some((row, other_row)) = row.zip(other_row) {
            let point = self.centroids.point(other_row).copied();
            self.shift(row, point.as_ref(), self.centroids.rows[other_row].weight.into());
        }
        self.reindexing(slot, |jobs| {
            let job = &mut jobs.jobs[slot.index()];
            job.absorb(&other);
            for (from, tally) in other.tallies.iter().enumerate() {
                let place = job.weakest_place();
                if let Some(same) = job.place_of(tally.hash) {
                    job.tallies[same].count = job.tallies[same].count.saturating_add(tally.count);
                } else if tally.strength() > job.tallies[place].strength() {
                    job.tallies[place] = *tally;
                    let infos = &mut jobs.centroids.wording_infos;
                    let info = other_row.map_or(WordingInfo::UNUSED, |other_row| infos[other_row][from].clone());
                    row.into_iter().for_each(|row| infos[row][place].clone_from(&info));
                }
            }
        });
        self.release(absorbed);
        self.retention.renew(slot, self.jobs[slot.index()].loyalty);
        Placement { absorbed: Some(absorbed), ..Placement::existing(slot) }
    }

    /// Lets the job in `slot` and its near neighbours infer a missing category from each other.
    pub(super) fn share_categories(&mut self, slot: JobSlot, nearest: &Shortlist) {
        let least = self.thresholds.to_share_category();
        for other in nearest.iter().filter(|other| other.similarity >= least && other.slot != slot) {
            for (from, to) in [(other.slot, slot), (slot, other.slot)] {
                if let Some(category) = self.jobs[from.index()].given_category() {
                    self.jobs[to.index()].infer(category, other.similarity);
                }
            }
        }
    }
}

/// How many of a wording's `uses` have reached the centroid: the 1st, 2nd, 3rd and 4th at once,
/// then up to the 8th, the 16th and every 16th.
pub(super) fn settled_uses(uses: u32) -> u32 {
    match uses {
        0..4 => uses,
        4..16 => 1 << uses.ilog2(),
        _ => uses - uses % 16,
    }
}

/// Whether two well-used requests would be one job: they are similar, and neither opposites nor siblings.
#[cfg(feature = "alloc")]
pub(crate) fn same_request(
    info: crate::embed::EmbedderInfo,
    threshold: Option<f32>,
    a: (&str, &Vector),
    b: (&str, &Vector),
) -> bool {
    let (thresholds, layout) = (super::Thresholds::new(info, threshold), super::Layout::of(info));
    let (ours, theirs) = (Keywords::of(a.0), Keywords::of(b.0));
    let points = [a, b].map(|(text, vector)| Point::of(layout, text, Some(vector)));
    let (here, there) = (points[0].as_ref(), points[1].as_ref());
    let is_rival = ours.means_other(a.0, &theirs, here.trusted_cosine(there));
    let is_similar = here.similarity(there) >= thresholds.alone() || thresholds.adapts() && ours.rewords(a.0, &theirs);
    super::wording_hash(a.0) == super::wording_hash(b.0) || is_similar && !is_rival && !ours.opposes(&theirs)
}
