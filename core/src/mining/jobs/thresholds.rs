//! How similar two things must be to count as one job.
//!
//! The constants were tuned for B-cubed F1 at a precision near 0.88, on simulated people drawn
//! from CLINC150, HWU64 and BANKING77. Those for behaviour were tuned on simulated people who word
//! each of their habits in three ways, and those for labels on people who pick from lists: the
//! checks `planted` and `labels` of `benches/accuracy`.

use super::{centroids::Neighbour, label::LabelUse};
use crate::embed::EmbedderInfo;

/// How far below the embedder's threshold a job's lies where there is no crowd at all.
const OPEN_SPACE: f32 = 0.103;
const CROWDING_GAIN: f32 = 1.4;
const MAX_CROWDING_RISE: f32 = 0.35;
/// Among many jobs one is near by chance, so the threshold rises with each doubling beyond this many.
const FEW_JOBS: f32 = 256.0;
const RISE_PER_DOUBLING: f32 = 0.04;
/// A stray request merges a little below the threshold, and two large jobs well above it, since means
/// lie closer together than their members do.
const STRAY_DISCOUNT: f32 = 0.04;
const LARGE_JOBS_RISE: f32 = 0.2;
/// The log-likelihood ratio from which two jobs count as taking turns in one routine.
const TURN_EVIDENCE: f32 = 2.5;
/// How far the threshold for such jobs falls with each further unit of evidence, and at most.
const RELIEF_GAIN: f32 = 0.15;
const MAX_RELIEF: f32 = 0.35;
/// This far below the embedder's threshold, similarity is noise.
const UNRELATED_DISCOUNT: f32 = 0.3;
/// The further evidence that two jobs take turns which outweighs a word that differs.
const DOUBT_EVIDENCE: f32 = 4.0;
/// From this far above the embedder's threshold, two labels are wordings of one job.
const PARAPHRASE_RISE: f32 = 0.25;
/// The same for a person who picks from a list, where "pasta" stands beside "pasta sauce".
const LISTED_PARAPHRASE_RISE: f32 = 0.45;
/// How far below the embedder's threshold two jobs are still of one category.
const CATEGORY_DISCOUNT: f32 = 0.15;

#[derive(Clone, Copy, Debug)]
pub(super) struct Thresholds {
    /// The embedder's own threshold.
    calibrated: f32,
    /// The user's threshold, which is taken as it stands.
    fixed: Option<f32>,
}

impl Thresholds {
    pub fn new(info: EmbedderInfo, fixed: Option<f32>) -> Self {
        Self { calibrated: info.similarity_threshold, fixed }
    }

    /// Whether words and behaviour may overrule similarity, which they don't once the user has set a threshold.
    pub fn adapts(self) -> bool {
        self.fixed.is_none()
    }

    /// The threshold for two requests, with no other jobs in view.
    #[cfg(feature = "alloc")]
    pub fn alone(self) -> f32 {
        self.fixed.unwrap_or(self.calibrated)
    }

    /// The threshold for a request to join `job`, one of `jobs`:
    /// `threshold - 0.103 + min(1.4 × crowding, 0.35) + 0.04 × log2(jobs / 256)`.
    pub fn to_join(self, job: &Neighbour, jobs: usize) -> f32 {
        self.fixed.unwrap_or_else(|| {
            let crowd = (CROWDING_GAIN * job.crowding).clamp(0.0, MAX_CROWDING_RISE);
            let chance = RISE_PER_DOUBLING * libm::log2f((jobs as f32 / FEW_JOBS).max(1.0));
            self.calibrated - OPEN_SPACE + crowd + chance
        })
    }

    /// The threshold for two jobs to merge, when the smaller has `samples`:
    /// `to_join - 0.04 + 0.2 × (1 - 1 / samples)`.
    pub fn to_merge(self, job: &Neighbour, jobs: usize, samples: u32) -> f32 {
        let size = LARGE_JOBS_RISE * (1.0 - 1.0 / samples.max(1) as f32) - STRAY_DISCOUNT;
        self.fixed.unwrap_or_else(|| self.to_join(job, jobs) + size)
    }

    /// Whether `job` is similar enough to one that it takes turns with, by the log-likelihood ratio
    /// that `evidence` gives: `to_join - min(0.15 × (evidence - 2.5), 0.35)`, for evidence of 2.5 or more.
    /// Where there is `doubt`, the evidence counts for 4 less.
    pub fn admits_stand_in(self, job: &Neighbour, jobs: usize, doubt: bool, evidence: impl FnOnce() -> f32) -> bool {
        let shortfall = (self.to_join(job, jobs) - job.similarity).max(0.0);
        let needed = TURN_EVIDENCE + shortfall / RELIEF_GAIN + if doubt { DOUBT_EVIDENCE } else { 0.0 };
        self.adapts() && shortfall <= MAX_RELIEF && evidence() >= needed
    }

    /// Whether wordings of this `similarity` have anything to do with each other, even with no word in common.
    pub fn is_related(self, similarity: f32) -> bool {
        similarity >= self.calibrated - UNRELATED_DISCOUNT
    }

    /// Whether wordings of this `similarity` say the same, even if they look like labels.
    pub fn is_paraphrase(self, similarity: f32, labels: LabelUse) -> bool {
        similarity >= self.calibrated + if labels.are_usual() { LISTED_PARAPHRASE_RISE } else { PARAPHRASE_RISE }
    }

    pub fn to_share_category(self) -> f32 {
        self.calibrated - CATEGORY_DISCOUNT
    }

    /// Rescales `tightness²`, the mean similarity within a job, so that the threshold is 0.5 and 1 stays 1.
    pub fn cohesion(self, tightness: f32) -> f32 {
        // Rounding to bytes leaves identical wordings a hair short of 1.
        let spread = (0.999 - tightness * tightness).max(0.0);
        (1.0 - 0.5 * spread / (1.0 - self.calibrated).max(0.01)).max(0.0)
    }
}
