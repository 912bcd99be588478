//! The chance that a window's next slot is kept.

use crate::{Confidence, mining::stamp::Days};

const SLOT_DECAY: f32 = 0.92;
const PRIOR_SLOTS: f32 = 3.0;
const PRIOR_BASE: f32 = 0.65;
const PRIOR_PER_QUARTER: f32 = 0.06;
const RUN_DECAY: f32 = 0.85;

/// The chance that the next slot is kept.
pub(super) fn next_slot_chance(kept: Days, slots: Days, quarters: usize) -> Confidence {
    let (mut weight, mut kept_weight, mut all_weight) = (1.0, 0.0, 0.0);
    for age in slots.ages() {
        kept_weight += if kept.contains(age) { weight } else { 0.0 };
        all_weight += weight;
        weight *= SLOT_DECAY;
    }
    let prior = PRIOR_BASE - PRIOR_PER_QUARTER * quarters as f32;
    let missed = (slots & Days::last(kept.newest())).len();
    let rate = (kept_weight + PRIOR_SLOTS * prior) / (all_weight + PRIOR_SLOTS);
    Confidence::new(rate * libm::powf(RUN_DECAY, missed.saturating_sub(1) as f32))
}
