//! What a habit's record must be discounted by, because it was picked for doing well and because habits end.
//!
//! Each constant lowers the log-odds of a confidence. `benches/accuracy/fit_confidence.py` reads and fits them.
#![cfg_attr(not(feature = "alloc"), allow(dead_code))]

use crate::Confidence;

/// For a sharp window, times how much better it did since it began than in all of its job's past.
pub(super) const PICKED_START: f32 = 0.0;
/// For a sharp window, times the share of the week that it leaves out and the root of its job's share on other days.
pub(super) const PICKED_WEEKDAYS: f32 = 0.0;
pub(super) const WORKFLOW: f32 = 0.0;
/// For a workflow, times the logarithm of how much its broken runs count for if the others are bunched into few days.
pub(super) const BUNCHED_RUNS: f32 = 0.0;
pub(super) const MONTHLY: f32 = 0.0;
pub(super) const INTERVAL: f32 = 0.0;
pub(super) const DAYS: f32 = 0.0;
pub(super) const SUN: f32 = 0.0;
pub(super) const TRIGGER: f32 = 0.0;

/// `confidence` with its log-odds lowered by `doubt`.
pub(super) fn doubted(confidence: Confidence, doubt: f32) -> Confidence {
    let chance = confidence.get();
    Confidence::new(chance / (chance + (1.0 - chance) * libm::expf(doubt)))
}
