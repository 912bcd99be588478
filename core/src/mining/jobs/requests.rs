//! Places free text: it joins the nearest job or founds one, and jobs merge and split as they grow.

use super::{
    JobSlot, Jobs, Placement,
    centroids::{Neighbour, Shortlist, WordingInfo},
    contrast::Keywords,
    job::{Tally, WORDINGS},
    point::{Point, PointRef},
};
#[cfg(feature = "alloc")]
use crate::embed::Vector;
use crate::mining::{Act, periods::Periods};

/// A centroid is the mean of about this many latest acts.
const MAX_WEIGHT: u8 = 32;
/// A wording used this often is a habit of speech, and no accident.
const WELL_USED: u32 = 2;
/// A wording can leave its job for keeping other times until it has been used this often.
const PARTING_USES: u32 = 16;
/// A job looks for stand-ins at each of its first acts, and then at every few.
const YOUNG_SAMPLES: u32 = 32;
const REVIEW_EVERY: u32 = 8;

impl Jobs<'_> {
    /// Counts a request whose wording, with `hash`, no job holds.
    pub(super) fn observe_new_wording(&mut self, act: &Act, hash: u64) -> Placement {
        let (point, keywords) = (Point::of(self.centroids.layout, act.text, act.vector), Keywords::of(act.text));
        let nearest = self.centroids.search(point.as_ref(), None);
        let Some(&Neighbour { row, slot, .. }) = nearest.iter().find(|job| self.admits(job, act.text, &keywords))
        else {
            let slot = self.create_request(act, hash, &point, keywords, 1);
            self.share_categories(slot, &nearest);
            return Placement::fresh(slot);
        };
        let on_trial = self.has_rival(row, act.text, &keywords, point.as_ref());
        let place = self.reindexing(slot, |jobs| jobs.count(slot, act, hash));
        self.centroids.wording_infos[row][place] = WordingInfo { keywords, on_trial };
        self.shift(row, point.as_ref(), 1.0);
        self.settle(row)
    }

    /// Counts a request whose wording the job in `slot` holds.
    pub(super) fn observe_repeat(&mut self, slot: JobSlot, row: usize, act: &Act, hash: u64) -> Placement {
        let place = self.count(slot, act, hash);
        let uses = self.jobs[slot.index()].tallies[place].count;
        let wording = &self.centroids.wording_infos[row][place];
        let swaps = |(count, other): (u32, &Keywords)| count >= WELL_USED && wording.keywords.swap(other).is_some();
        if wording.on_trial && self.all_keywords(row).any(swaps) {
            return self.split(row, place, act);
        }
        if let Some(periods) = self.own_times(row, place, act) {
            return Placement { parted: Some((slot, periods)), ..self.split(row, place, act) };
        }
        // Repeats reach the centroid in batches, which spares most of them the search.
        let batch = uses - settled_uses(uses - 1);
        if settled_uses(uses) < uses {
            return Placement::existing(slot);
        }
        self.shift(row, Point::of(self.centroids.layout, act.text, act.vector).as_ref(), batch as f32);
        self.settle(row)
    }

    /// The times of day that belong to the wording of `act`, in `place`, if they show it to be
    /// another job than its job's favourite wording.
    fn own_times(&self, row: usize, place: usize, act: &Act) -> Option<Periods> {
        let centroid = &self.centroids.rows[row];
        let job = &self.jobs[centroid.slot.index()];
        let tally = &job.tallies[place];
        // Of wordings used equally often this one is the latest, and would be compared with itself.
        let others = job.tallies.iter().filter(|other| other.hash != tally.hash && other.count >= tally.count);
        let favourite = others.max_by_key(|other| other.strength())?;
        if tally.count > PARTING_USES || !tally.keeps_other_times(favourite) {
            return None;
        }
        let point = Point::of(self.centroids.layout, act.text, act.vector);
        let own_weight = settled_uses(tally.count - 1).min(u32::from(centroid.weight) / 2) as f32;
        let rest = Point::mean((self.centroids.point(row), centroid.weight.into()), (point.as_ref(), -own_weight));
        self.thresholds.parts_by_time(point.as_ref().similarity(rest.as_ref())).then(|| {
            if favourite.periods.is_narrow() && !tally.periods.is_narrow() {
                Periods::ALL.without(favourite.periods.widened())
            } else {
                tally.periods.widened()
            }
        })
    }

    /// Whether the job in `slot` is a request whose turn it is to look for stand-ins.
    pub(in crate::mining) fn is_due_for_review(&self, slot: JobSlot) -> bool {
        let job = &self.jobs[slot.index()];
        job.centroid.is_some() && (job.samples <= YOUNG_SAMPLES || job.samples.is_multiple_of(REVIEW_EVERY))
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
            self.jobs[other.slot.index()].samples <= job.samples
                && self.thresholds.admits_stand_in(other, self.centroids.rows.len(), || turn_taking(other.slot))
                && !self.conflicts(row, other)
        };
        let other = self.centroids.search(self.centroids.point(row), Some(row)).into_iter().find(stands_in)?;
        Some(self.merge_into_older(row, other.row))
    }

    /// The job that a request would join, if no job held its wording.
    #[cfg(feature = "alloc")]
    pub(super) fn nearest_job(&self, text: &str, vector: Option<&Vector>) -> Option<JobSlot> {
        let (point, keywords) = (Point::of(self.centroids.layout, text, vector), Keywords::of(text));
        self.centroids
            .search(point.as_ref(), None)
            .iter()
            .find(|job| self.admits(job, text, &keywords))
            .map(|job| job.slot)
    }

    /// The uses and the keywords of each counted wording of the job in `row`.
    fn all_keywords(&self, row: usize) -> impl Iterator<Item = (u32, &Keywords)> {
        let tallies = &self.jobs[self.centroids.rows[row].slot.index()].tallies;
        let used = tallies.iter().zip(&self.centroids.wording_infos[row]).filter(|(tally, _)| tally.is_used());
        used.map(|(tally, wording)| (tally.count, &wording.keywords))
    }

    fn admits(&self, job: &Neighbour, text: &str, keywords: &Keywords) -> bool {
        let restates = || {
            self.thresholds.admits_restatements()
                && self.all_keywords(job.row).any(|(_, held)| keywords.rewords(text, held))
        };
        (job.similarity >= self.thresholds.to_join(job, self.centroids.rows.len()) || restates())
            && !self.all_keywords(job.row).any(|(_, held)| keywords.opposes(held))
    }

    /// Whether a new wording swaps a word of one in the job for a word that means something else.
    fn has_rival(&self, row: usize, text: &str, keywords: &Keywords, point: PointRef) -> bool {
        let centroid = self.centroids.point(row);
        // The wordings' own vectors are gone. In a varied job none is nearer to the centroid than
        // its tightness, so the cosine is taken relative to that.
        let cosine = point.trusted_cosine(centroid).map(|cosine| cosine / centroid.scale.tightness());
        let mut swaps = self.all_keywords(row).filter_map(|(_, held)| keywords.swap(held));
        match self.centroids.wording_infos[row].iter().find(|wording| keywords.restates(&wording.keywords)) {
            Some(restated) => restated.on_trial,
            None => swaps.any(|swap| swap.matters(cosine) && !swap.is_typo(text)),
        }
    }

    fn create_request(&mut self, act: &Act, hash: u64, point: &Point, keywords: Keywords, weight: u8) -> JobSlot {
        let slot = self.create(act, hash, hash);
        if let Some(row) = self.centroids.push(slot, point.as_ref(), weight) {
            let job = &mut self.jobs[slot.index()];
            job.centroid = Some(row as u16);
            self.centroids.wording_infos[row][job.place_of(hash).unwrap_or_default()].keywords = keywords;
        }
        slot
    }

    /// Moves a centroid towards `point` by the weight of `acts`, or away if that is negative.
    fn shift(&mut self, row: usize, point: PointRef, acts: f32) {
        let weight = f32::from(self.centroids.rows[row].weight);
        if weight + acts < 1.0 {
            return;
        }
        let mean = Point::mean((self.centroids.point(row), weight), (point, acts));
        self.centroids.set(row, mean.as_ref(), ((weight + acts) as u8).min(MAX_WEIGHT));
        self.jobs[self.centroids.rows[row].slot.index()].cohesion =
            self.thresholds.cohesion(mean.as_ref().scale.tightness());
    }

    /// After a centroid has moved: merges its job with one that it has converged on.
    fn settle(&mut self, row: usize) -> Placement {
        let slot = self.centroids.rows[row].slot;
        let nearest = self.centroids.search(self.centroids.point(row), Some(row));
        self.share_categories(slot, &nearest);
        match nearest.iter().find(|other| self.converged(row, other)) {
            Some(other) => self.merge_into_older(row, other.row),
            None => Placement::existing(slot),
        }
    }

    fn converged(&self, row: usize, other: &Neighbour) -> bool {
        let samples = |slot: JobSlot| self.jobs[slot.index()].samples;
        let smaller = samples(self.centroids.rows[row].slot).min(samples(other.slot));
        other.similarity >= self.thresholds.to_merge(other, self.centroids.rows.len(), smaller)
            && !self.conflicts(row, other)
    }

    /// Whether the wordings of two jobs, or the times that they keep, forbid a merge.
    fn conflicts(&self, row: usize, other: &Neighbour) -> bool {
        let favourite = |slot: JobSlot| self.jobs[slot.index()].favourite();
        let conflict = |(our_uses, ours): (u32, &Keywords), (their_uses, theirs): (u32, &Keywords)| {
            ours.opposes(theirs) || our_uses.max(their_uses) >= WELL_USED && ours.swap(theirs).is_some()
        };
        self.thresholds.parts_by_time(other.similarity)
            && favourite(self.centroids.rows[row].slot).keeps_other_times(favourite(other.slot))
            || self.all_keywords(row).any(|ours| self.all_keywords(other.row).any(|theirs| conflict(ours, theirs)))
    }

    fn merge_into_older(&mut self, a: usize, b: usize) -> Placement {
        let born = |row: usize| self.jobs[self.centroids.rows[row].slot.index()].born;
        if born(b) < born(a) { self.merge(b, a) } else { self.merge(a, b) }
    }

    fn merge(&mut self, row: usize, absorbed_row: usize) -> Placement {
        let (slot, absorbed) = (self.centroids.rows[row].slot, self.centroids.rows[absorbed_row]);
        let point = self.centroids.point(absorbed_row).copied();
        self.shift(row, point.as_ref(), absorbed.weight.into());
        let other = self.jobs[absorbed.slot.index()].clone();
        self.reindexing(slot, |jobs| {
            let job = &mut jobs.jobs[slot.index()];
            job.absorb(&other);
            for from in 0..WORDINGS {
                let place = job.weakest_place();
                if other.tallies[from].strength() > job.tallies[place].strength() {
                    job.tallies[place] = other.tallies[from];
                    jobs.centroids.wording_infos[row][place] = jobs.centroids.wording_infos[absorbed_row][from].clone();
                }
            }
        });
        self.release(absorbed.slot);
        self.retention.renew(slot, self.jobs[slot.index()].loyalty);
        Placement { absorbed: Some(absorbed.slot), ..Placement::existing(slot) }
    }

    /// Gives the wording of `act`, in `place`, a job of its own.
    fn split(&mut self, row: usize, place: usize, act: &Act) -> Placement {
        let parent = self.centroids.rows[row].slot;
        let tally = self.reindexing(parent, |jobs| {
            let job = &mut jobs.jobs[parent.index()];
            job.samples = job.samples.saturating_sub(job.tallies[place].count).max(1);
            core::mem::replace(&mut job.tallies[place], Tally::UNUSED)
        });
        let (point, uses) = (Point::of(self.centroids.layout, act.text, act.vector), tally.count);
        self.shift(row, point.as_ref(), -(settled_uses(uses - 1) as f32));
        let keywords = core::mem::replace(&mut self.centroids.wording_infos[row][place], WordingInfo::UNUSED).keywords;
        let loyalty = self.jobs[parent.index()].loyalty;
        let slot = self.create_request(act, tally.hash, &point, keywords, uses.min(MAX_WEIGHT.into()) as u8);
        let job = &mut self.jobs[slot.index()];
        job.tallies[job.place_of(tally.hash).unwrap_or_default()] = tally;
        (job.samples, job.loyalty) = (uses, loyalty);
        self.retention.renew(slot, loyalty);
        Placement::fresh(slot)
    }

    /// Lets the job in `slot` and its near neighbours infer a missing category from each other.
    fn share_categories(&mut self, slot: JobSlot, nearest: &Shortlist) {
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
fn settled_uses(uses: u32) -> u32 {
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
    let is_rival =
        ours.swap(&theirs).is_some_and(|swap| swap.matters(here.trusted_cosine(there)) && !swap.is_typo(a.0));
    let is_similar =
        here.similarity(there) >= thresholds.alone() || thresholds.admits_restatements() && ours.rewords(a.0, &theirs);
    super::wording_hash(a.0) == super::wording_hash(b.0) || is_similar && !is_rival && !ours.opposes(&theirs)
}
