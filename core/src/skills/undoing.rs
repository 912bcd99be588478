//! Finds the times of a skill at which the person keeps undoing its run.

use alloc::{format, vec::Vec};

use super::adjustment::rate_confidence;
use crate::{
    DaySet, MinuteOfDay, Moment, Start,
    ledger::{Adjustment, Cause, SAME_TIME_MINUTES},
    start::tidied,
};

/// A reverse act this soon after a run undoes it.
pub(crate) const UNDO_MINUTES: i64 = 15;
/// Doing it by hand this soon after an undone run shows when it was wanted.
pub(crate) const REDO_MINUTES: i64 = 6 * 60;
/// A time is given up when so many of its latest runs were undone.
const UNDONE: usize = 3;
const LATEST: usize = 5;

/// What followed one run.
#[derive(Clone, Copy)]
pub(crate) struct Aftermath {
    pub run: Moment,
    pub is_undone: bool,
    /// When the person then did it themselves.
    pub redone: Option<Moment>,
}

/// For each of `starts` that keeps being undone, the adjustment that moves or drops it. `seen` is latest first.
pub(crate) fn adjustments(seen: &[Aftermath], starts: &[Start]) -> Vec<Adjustment> {
    starts.iter().filter_map(|start| adjustment(seen, *start, starts)).collect()
}

/// The adjustment that pauses a skill which has no weekly time to give up.
pub(crate) fn pause(seen: &[Aftermath]) -> Option<Adjustment> {
    let runs = &seen[..seen.len().min(LATEST)];
    let count = runs.iter().filter(|after| after.is_undone).count();
    (count >= UNDONE).then(|| Adjustment {
        cause: Cause::Undone(Start { days: DaySet::DAILY, at: MinuteOfDay::default() }),
        reason: format!("You undid {count} of its last {} runs within minutes.", runs.len()),
        confidence: rate_confidence(count as u32, runs.len() as u32),
        starts: Vec::new(),
    })
}

fn adjustment(seen: &[Aftermath], start: Start, starts: &[Start]) -> Option<Adjustment> {
    let is_of = |after: &&Aftermath, part: Start| {
        let same_day = starts.iter().filter(|other| other.shares_a_day(Start::of(after.run)));
        part.shares_a_day(Start::of(after.run))
            && same_day.min_by_key(|other| other.minutes_from(after.run.minute())) == Some(&start)
    };
    let latest = |part: Start| seen.iter().filter(|after| is_of(after, part)).take(LATEST).collect::<Vec<_>>();
    let undone = |part: Start| latest(part).iter().filter(|after| after.is_undone).count();
    // A lie-in undoes only the weekend's runs, so a part of the week that is left alone keeps its time.
    let parts = [DaySet::WEEKENDS, DaySet::WEEKDAYS].map(|days| start.except(days));
    let is_left_alone = |part: &Start| latest(*part).first().is_some_and(|last| !last.is_undone) && undone(*part) < 2;
    let unwanted = *tidied(parts.into_iter().filter(|part| !is_left_alone(part))).first()?;
    let (runs, count) = (latest(unwanted), undone(unwanted));
    if count < UNDONE {
        return None;
    }
    let redone: Vec<MinuteOfDay> = runs.iter().filter_map(|after| Some(after.redone?.minute())).collect();
    let moved =
        usual_time(&redone, start.at).filter(|(_, near)| 3 * near >= 2 * count).map(|(at, _)| Start { at, ..unwanted });
    let kept = starts.iter().map(|own| if *own == start { own.except(unwanted.days) } else { *own });
    let later = moved.map(|moved| format!(", and did it yourself at about {}", moved.at)).unwrap_or_default();
    Some(Adjustment {
        cause: Cause::Undone(unwanted),
        reason: format!("You undid {count} of its last {} runs ({unwanted}) within minutes{later}.", runs.len()),
        confidence: rate_confidence(count as u32, runs.len() as u32),
        starts: tidied(kept.chain(moved)),
    })
}

/// The median of `times`, which follow `after`, to five minutes, and how many of them are near it.
fn usual_time(times: &[MinuteOfDay], after: MinuteOfDay) -> Option<(MinuteOfDay, usize)> {
    let mut delays: Vec<u16> = times.iter().map(|time| time.minutes_after(after)).collect();
    delays.sort_unstable();
    let median = MinuteOfDay::wrapping((i64::from(after.get() + delays.get(delays.len() / 2)?) + 2) / 5 * 5);
    Some((median, times.iter().filter(|time| time.minutes_from(median) <= SAME_TIME_MINUTES).count()))
}
