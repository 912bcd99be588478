//! Telling a timer from a person by how exactly it keeps its time.

use std::collections::BTreeSet;

use habitude_core::Moment;

const DAY: i64 = 86_400_000;
/// A timer's changes land within this of each other, radio delays included. A person's don't.
const JITTER: i64 = 2_000;
/// The sun rises or sets no more than this much later or earlier than the day before.
const DAILY_DRIFT: i64 = 300_000;
/// The changes within this of a time of day are judged together.
const NEIGHBOURHOOD: i64 = 1_800_000;

/// Which of `times`, the changes of one entity to one state in time order, a machine made.
///
/// A change is exact if two other days have one at the same second, or if it is one of three on
/// successive days with `|t₁ − 2t₂ + t₃| ≤ 2 × JITTER`, as the sun's are. A person is now and then
/// exact by chance, so at least half of the changes around that time of day must be exact too.
pub(super) fn machine_made(times: &[Moment]) -> Vec<bool> {
    let instants: Vec<i64> = times.iter().map(|time| time.instant.millis()).collect();
    let mut by_clock: Vec<(i64, usize)> = (times.iter().enumerate())
        .map(|(index, time)| (time.instant.plus_minutes(time.offset.minutes().into()).millis().rem_euclid(DAY), index))
        .collect();
    by_clock.sort_unstable();
    let around = |clock: i64, reach: i64| {
        by_clock.partition_point(|(other, _)| *other < clock - reach)
            ..by_clock.partition_point(|(other, _)| *other <= clock + reach)
    };

    let mut exact = vec![false; times.len()];
    for &(clock, index) in &by_clock {
        let days = by_clock[around(clock, JITTER)].iter().map(|(_, other)| times[*other].day());
        exact[index] |= days.filter(|day| *day != times[index].day()).nth(1).is_some();
        for member in steady_run(&instants, index).into_iter().flatten() {
            exact[member] = true;
        }
    }

    let mut exact_before = vec![0];
    for (position, (_, index)) in by_clock.iter().enumerate() {
        exact_before.push(exact_before[position] + usize::from(exact[*index]));
    }
    for &(clock, index) in &by_clock {
        let neighbours = around(clock, NEIGHBOURHOOD);
        exact[index] &= (exact_before[neighbours.end] - exact_before[neighbours.start]) * 2 >= neighbours.len();
    }
    exact
}

/// [`machine_made`], for changes that a person's account made, where more is asked: five exact ones at least.
/// Where an export has only whole minutes, a person is often exact too. Four in five must then be, with a week's
/// worth for each time of day.
pub(super) fn surely_machine_made(times: &[Moment]) -> Vec<bool> {
    let made = machine_made(times);
    let exact = || times.iter().zip(&made).filter(|(_, is_made)| **is_made).map(|(time, _)| time);
    let is_rounded = times.iter().all(|time| time.instant.millis() % 60_000 == 0);
    let minutes: BTreeSet<_> = exact().map(|time| time.minute().get()).collect();
    let count = exact().count();
    let is_sure = count >= 5 && (!is_rounded || (count >= 7 * minutes.len() && count * 5 >= times.len() * 4));
    made.iter().map(|is_made| *is_made && is_sure).collect()
}

/// The changes on three successive days, from `first`, if they drift at a steady rate.
fn steady_run(instants: &[i64], first: usize) -> Option<[usize; 3]> {
    let near = |target: i64, reach: i64| {
        let index = instants.partition_point(|instant| *instant < target - reach);
        instants.get(index).filter(|instant| **instant <= target + reach).map(|_| index)
    };
    let second = near(instants[first] + DAY, DAILY_DRIFT)?;
    Some([first, second, near(2 * instants[second] - instants[first], 2 * JITTER)?])
}

#[cfg(test)]
mod tests {
    use habitude_core::{Timestamp, UtcOffset};

    use super::*;

    /// How many of 30 evenings' changes are put down to a machine.
    fn flagged(mut millis_past_seven: impl FnMut(i64) -> i64) -> usize {
        let instants = (0..30).map(|day| (20_000 + day) * DAY + 19 * 3_600_000 + millis_past_seven(day));
        let times: Vec<_> = instants.map(|at| Moment::new(Timestamp::from_millis(at), UtcOffset::UTC)).collect();
        machine_made(&times).into_iter().filter(|machine| *machine).count()
    }

    #[test]
    fn timers_and_the_sun_are_machines() {
        let mut random = fastrand::Rng::with_seed(1);
        assert_eq!(flagged(|_| random.i64(0..900)), 30);
        assert_eq!(flagged(|day| day * 110_000 - day * day * 400 + random.i64(0..900)), 30);
    }

    #[test]
    fn a_person_within_five_minutes_is_not() {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            assert_eq!(flagged(|_| random.i64(-300_000..300_000)), 0, "seed {seed}");
        }
    }
}
