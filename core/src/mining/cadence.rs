//! How often and when something is done, and how far a job with no schedule is trusted.

use super::stamp::{Days, Lookback};
use crate::{Confidence, DaySet, Frequency, MinuteOfDay};

/// The frequency of something that was done on the days `done`, by a person who did anything at
/// all on the days `active`. Whole weeks away are left out. A rate is named only if it is steady:
/// three weeks in four have an occurrence.
pub(super) fn observed_frequency(done: Days, active: Days, lookback: &Lookback) -> Frequency {
    let span = done.span();
    let weeks = (done.newest()..Days::HORIZON).step_by(7).map(|age| Days::last(age + 7) & !Days::last(age) & span);
    let weeks = weeks.filter(|week| !(*week & (active | done)).is_empty());
    let present: Days = weeks.clone().collect();
    let skipped = weeks.clone().filter(|week| (*week & done).is_empty()).count();
    if done.len() < 3 || present.len() < 5 || skipped * 4 > weeks.count() {
        return Frequency::AdHoc;
    }
    let share =
        |days: DaySet| (done & lookback.on(days)).len() as f32 / (present & lookback.on(days)).len().max(1) as f32;
    // The span begins and ends with an occurrence, so it holds one gap fewer than occurrences.
    let per_week = 7.0 * (done.len() - 1) as f32 / (present.len() - 1) as f32;
    if share(DaySet::WEEKDAYS) >= 0.8 && share(DaySet::WEEKENDS) <= 0.25 {
        Frequency::Weekdays
    } else if per_week >= 6.0 {
        Frequency::Daily
    } else if present.len() < 12 || per_week < 0.7 {
        Frequency::AdHoc
    } else if per_week < 1.5 {
        Frequency::Weekly
    } else {
        Frequency::TimesAWeek(libm::roundf(per_week) as u8)
    }
}

/// The mean of the times in the busiest three hours, if those hold over half of `times`.
pub(super) fn usual_time(times: impl Iterator<Item = MinuteOfDay> + Clone) -> Option<MinuteOfDay> {
    const HOURS: usize = 3;
    let mut by_hour = [0u32; 24];
    times.clone().for_each(|time| by_hour[usize::from(time.hour())] += 1);
    let held = |first: usize| (first..first + HOURS).map(|hour| by_hour[hour % 24]).sum::<u32>();
    let first = (0..24).max_by_key(|first| held(*first))?;
    let opens = MinuteOfDay::wrapping(first as i64 * 60);
    (held(first) * 2 > by_hour.iter().sum()).then(|| mean_time(times, opens, HOURS as u16 * 60))?
}

/// The mean of those `times` that fall within `minutes` of `opens`.
pub(super) fn mean_time(
    times: impl Iterator<Item = MinuteOfDay>,
    opens: MinuteOfDay,
    minutes: u16,
) -> Option<MinuteOfDay> {
    let inside = times.map(|time| time.minutes_after(opens)).filter(|delay| *delay < minutes);
    let (sum, count) = inside.fold((0, 0), |(sum, count), delay| (sum + i64::from(delay), count + 1));
    (count > 0).then(|| MinuteOfDay::wrapping(i64::from(opens.get()) + sum / count))
}

/// The confidence of a job with no schedule, before fading: `e³/(e³ + 13) · (0.8 + 0.2·cohesion)`.
///
/// The evidence `e` is the number of distinct `days`, plus `r/(r + 8)` for `r` further `repeats`
/// on those days, plus `3.5·u/(u + 3)` for `u` `undated` samples. The curve is drawn so that three
/// days show a job and four propose it, while no burst on one or two days does.
pub(super) fn unscheduled_confidence(days: u32, repeats: u32, undated: u32, cohesion: f32) -> Confidence {
    let saturating = |count: u32, half: f32| count as f32 / (count as f32 + half);
    let evidence = days as f32 + saturating(repeats, 8.0) + 3.5 * saturating(undated, 3.0);
    let cubed = evidence * evidence * evidence;
    Confidence::new(cubed / (cubed + 13.0) * (0.8 + 0.2 * cohesion))
}
