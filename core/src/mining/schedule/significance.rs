//! Ruling out chance as the cause of a window's record.

use super::{
    calendar::Calendar,
    grid::{Grid, QUARTERS_PER_DAY, Span},
    record::Record,
    rhythm::Rhythm,
    weekdays,
};
use crate::{DaySet, stats::binomial_tail};

/// The chance below which a window is kept more often than the times beside it.
const LIKE_ITS_FLANKS: f64 = 0.0001;
/// How many openings count as one try. Neighbouring ones keep the same slots, and most windows that
/// pass by chance are then too unreliable to show. At 100, generated people with no routine begin to be shown one.
const OPENINGS_A_TRY: f64 = 20.0;

/// Whether the `record` of `span` stands out both from the person's `rhythm`, allowing for all the
/// other openings and weekdays that could have been picked, and from the times just beside it.
pub(super) fn beats_chance(span: Span, record: Record, grid: &Grid, rhythm: &Rhythm, calendar: &Calendar) -> bool {
    let (kept, slots, period) = (record.kept.len(), record.slots.len(), record.slots.span());
    let lived = (calendar.active | record.slots) & period;
    // An act just after midnight keeps the slot of the day before.
    let acts = grid.count(period | period.morrows());
    let by_rhythm = occupancy_tail(kept, slots, acts, rhythm.share(span) / lived.len() as f32);
    // There was no choice of weekdays if the person is active on no others.
    let no_choice = (lived & !calendar.lookback.on(record.days)).is_empty();
    let prior = weekdays::prior(if no_choice { DaySet::DAILY } else { record.days });

    // A stretch of a long busy spell is no habit of its own. One stray beside it says nothing.
    let beside = |shift: isize| (grid.shifted_hits(span, shift) & lived).len().saturating_sub(1);
    let flank_rate = f64::from(beside(-(span.len as isize)).max(beside(span.len as isize))) / f64::from(lived.len());

    by_rhythm <= calendar.allowance * f64::from(prior) * OPENINGS_A_TRY / QUARTERS_PER_DAY as f64
        && binomial_tail(kept, slots, flank_rate) <= LIKE_ITS_FLANKS
}

/// The chance that a slot is kept by `acts` at random, each of which falls in it with the chance
/// `share`: `1 - e^(-acts·share)`.
pub(super) fn slot_chance(acts: f32, share: f32) -> f32 {
    -libm::expm1f(-acts * share)
}

/// The chance that `acts` at random keep `kept` or more of `slots`: the binomial tail at
/// [`slot_chance`], or where it is smaller the bound `C(slots, kept) · acts!/(acts - kept)! ·
/// share^kept`, which is sharper for few acts.
fn occupancy_tail(kept: u32, slots: u32, acts: u32, share: f32) -> f64 {
    let factor = |i: u32| f64::from(slots - i) / f64::from(i + 1) * f64::from(acts.max(kept) - i) * f64::from(share);
    binomial_tail(kept, slots, slot_chance(acts as f32, share).into()).min((0..kept).map(factor).product())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_exact_when_every_act_keeps_a_slot() {
        // Four acts fill four slots in 4! orders.
        assert!((occupancy_tail(4, 4, 4, 0.125) - 24.0 / 4096.0).abs() < 1e-12);
    }
}
