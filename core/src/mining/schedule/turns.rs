//! Whether two jobs take turns in one routine, as two wordings of a habit do.

use super::{
    grid::{Span, quarter_of},
    rhythm::Rhythm,
    timeline::Timeline,
};
use crate::mining::stamp::Stamp;

/// Acts this close on the clock are at the same time of day.
const NEAR_MINUTES: u16 = 30;
/// Acts this close together are in the same slot.
const SLOT_MINUTES: u32 = 90;
/// The share of a job's occurrences that makes a time of day a usual one.
const USUAL_TIME_SHARE: f32 = 0.25;
/// The share of a job's acts that are off its routine.
const STRAY_SHARE: f32 = 0.15;
/// Imagined occurrences, spread over the week. Few, so that jobs on different weekdays stay apart.
const WEEKDAY_PRIOR: f32 = 0.5;
/// The evidence of doing both jobs in one slot, which two wordings of a habit seldom are.
const SHARED_SLOT: f32 = -3.0;
/// How many of the other job's latest occurrences are weighed.
const WEIGHED: usize = 16;

/// The occurrences of `timeline` at about the time of day of `stamp`.
fn near(timeline: &Timeline, stamp: Stamp) -> impl Iterator<Item = Stamp> {
    timeline.stamps().filter(move |held| held.minute().minutes_from(stamp.minute()) <= NEAR_MINUTES)
}

/// Whether `stamp` is at a time of day that holds several of the job's occurrences, and a fair share of all.
pub(super) fn is_usual(timeline: &Timeline, stamp: Stamp) -> bool {
    let count = near(timeline, stamp).count();
    count >= 2 && count as f32 >= USUAL_TIME_SHARE * timeline.stamps().count() as f32
}

/// The log-likelihood ratio of "`other` fills slots that `usual` left free" to "it falls by the
/// `rhythm`". Each occurrence adds `ln(0.15 + 0.85 × k/(n + 1) / s × (7w + 0.5)/(k + 0.5))`, where `k`
/// of the usual job's `n` are at its time of day, `w` of those on its weekday, and `s` is that
/// hour's share of the rhythm.
///
/// Only occurrences amid the usual job's count: a job that took over a slot is no wording of the last.
pub(super) fn turn_taking(usual: &Timeline, other: &Timeline, rhythm: &Rhythm) -> f32 {
    let Some((first, last)) = usual.stamps().min().zip(usual.stamps().max()) else { return 0.0 };
    let occurrences = usual.stamps().count() as f32;
    let evidence = |stamp: Stamp| {
        if usual.stamps().any(|held| held.0.abs_diff(stamp.0) <= SLOT_MINUTES) {
            return SHARED_SLOT;
        }
        let (at_time, on_weekday) = near(usual, stamp).fold((0.0_f32, 0.0_f32), |(all, same), held| {
            (all + 1.0, same + f32::from(held.day().weekday() == stamp.day().weekday()))
        });
        let by_chance = 4.0 * rhythm.share(Span { start: quarter_of(stamp.minute()), len: 1 });
        let time_fit = at_time / (occurrences + 1.0) / by_chance;
        let weekday_fit = (7.0 * on_weekday + WEEKDAY_PRIOR) / (at_time + WEEKDAY_PRIOR);
        let evidence = libm::logf(STRAY_SHARE + (1.0 - STRAY_SHARE) * time_fit * weekday_fit);
        if (first..last).contains(&stamp) { evidence } else { evidence.min(0.0) }
    };
    other.stamps().rev().take(WEIGHED).map(evidence).sum()
}
