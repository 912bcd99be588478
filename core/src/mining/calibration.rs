//! What a habit's record must be discounted by, because it was picked for doing well and because habits end.
//!
//! Each constant lowers the log-odds of a confidence. `benches/accuracy/fit_confidence.py` reads and fits them.
#![cfg_attr(not(feature = "alloc"), allow(dead_code))]

use crate::Confidence;

/// For a sharp window, times how much better it did since it began than in all of its job's past on its weekdays.
pub(super) const PICKED_START: f32 = 1.33;
/// For a sharp window, times the share of the week that it leaves out and the root of its job's share on other days.
pub(super) const PICKED_WEEKDAYS: f32 = 1.47;
// These two also decide which chain is reported, so their fit moves with where it starts: 0.3 to 0.8, and 0.9 to 2.3.
/// For a workflow, times `broken / (broken + 1)` of its runs, so one that never broke loses nothing.
pub(super) const BROKEN_RUNS: f32 = 0.49;
/// For a workflow, times the logarithm of how much its broken runs count for if the others are bunched into few days.
pub(super) const BUNCHED_RUNS: f32 = 1.9;
// For any habit of each other kind.
pub(super) const MONTHLY: f32 = 0.07;
pub(super) const INTERVAL: f32 = 0.26;
/// For an interval that is loose by a day or two.
pub(super) const LOOSE_INTERVAL: f32 = 0.93;
pub(super) const DAYS: f32 = 0.24;
pub(super) const SUN: f32 = 0.16;
pub(super) const TRIGGER: f32 = 0.24;

/// `confidence` with its log-odds lowered by `doubt`.
pub(super) fn doubted(confidence: Confidence, doubt: f32) -> Confidence {
    let chance = confidence.get();
    Confidence::new(chance / (chance + (1.0 - chance) * libm::expf(doubt)))
}
