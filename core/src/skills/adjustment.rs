//! The feedback loop: finds when a skill fails beyond chance, or that its habit has moved.

use alloc::{format, string::String, vec, vec::Vec};

use super::{
    document::{self, Draft},
    health::Use,
    inert, revision,
};
use crate::{
    Confidence, DaySet, LocalDay, MinuteOfDay, Moment, SkillKind, Start,
    ledger::{Adjustment, Cause, SAME_TIME_MINUTES, adjustment_name},
    start::{tidied, to_cron},
    stats::{fisher_greater, wilson},
};

/// The test is repeated after every run, so one look must be stricter than the usual 5%.
const FALSE_ALARM_CHANCE: f64 = 0.002;
const LEAST_FAILED_DAYS: usize = 3;
/// A time is given up only if the skill fails then at least this often.
const LEAST_FAILURE_RATE: f32 = 0.6;
/// A new time further than this from the old one is a second time of day, not a move.
const FARTHEST_MOVE_MINUTES: u16 = 6 * 60;
/// The person's own uses show a move when all but one of this many days agree.
const MOVE_DAYS: usize = 6;
/// A habit that was last seen longer ago has not moved, but stopped.
pub(crate) const RECENT_DAYS: f32 = 14.0;

/// The runs of one weekday or hour. Those of one day count once, since a retry shares its fate.
#[derive(Clone, Default)]
struct Cell {
    index: usize,
    /// Each day with whether most of its runs failed.
    days: Vec<(LocalDay, bool)>,
}

impl Cell {
    fn failures(&self) -> u32 {
        self.days.iter().filter(|(_, failed)| *failed).count() as u32
    }

    fn rate(&self) -> f32 {
        self.failures() as f32 / self.days.len() as f32
    }
}

/// The cells in which a skill fails, with the failures and runs inside and outside them.
struct Trouble {
    cells: u32,
    inside: (u32, u32),
    outside: (u32, u32),
    chance: f64,
}

fn cells(uses: &[Use], index_of: fn(Moment) -> usize) -> Vec<Cell> {
    let mut scored: Vec<(usize, LocalDay, bool)> =
        uses.iter().filter_map(|used| Some((index_of(used.time), used.time.day(), used.failed?))).collect();
    scored.sort_unstable();
    let day = |runs: &[(usize, LocalDay, bool)]| (runs[0].1, 2 * runs.iter().filter(|run| run.2).count() > runs.len());
    let cell = |runs: &[(usize, LocalDay, bool)]| Cell {
        index: runs[0].0,
        days: runs.chunk_by(|a, b| a.1 == b.1).map(day).collect(),
    };
    scored.chunk_by(|a, b| a.0 == b.0).map(cell).collect()
}

/// Tests the `k` worst of `n` cells against the rest with Fisher's exact test. They could have been
/// any `k`, for any `k`, so the chance is multiplied by `k · C(n, k)`.
fn trouble(mut cells: Vec<Cell>) -> Option<Trouble> {
    cells.sort_by(|a, b| b.rate().total_cmp(&a.rate()));
    let totals = |cells: &[Cell]| {
        (cells.iter().map(Cell::failures).sum(), cells.iter().map(|cell| cell.days.len() as u32).sum())
    };
    let mut choices = 1.0;
    let splits = (1..cells.len()).take_while(|k| cells[k - 1].rate() >= LEAST_FAILURE_RATE).filter_map(|k| {
        choices *= (cells.len() + 1 - k) as f64 / k as f64;
        let (worst, rest) = cells.split_at(k);
        let (inside, outside): ((u32, u32), (u32, u32)) = (totals(worst), totals(rest));
        let chance = fisher_greater(inside.0, inside.1, outside.0, outside.1) * choices * k as f64;
        let is_borne_out = worst.iter().all(|cell| cell.failures() as usize >= LEAST_FAILED_DAYS);
        let cells = worst.iter().fold(0, |bits, cell| bits | 1 << cell.index);
        (is_borne_out && chance <= FALSE_ALARM_CHANCE).then_some(Trouble { cells, inside, outside, chance })
    });
    splits.min_by(|a, b| a.chance.total_cmp(&b.chance))
}

impl Trouble {
    fn adjustment(&self, cause: Cause, when: &str, old: &[Start], new: Vec<Start>) -> Adjustment {
        let ((failed, runs), (other_failed, other_runs)) = (self.inside, self.outside);
        Adjustment {
            cause,
            reason: format!(
                "It fails {when}: {failed} of {runs} times, against {other_failed} of {other_runs} otherwise."
            ),
            confidence: rate_confidence(failed, runs),
            // With no time left, the note in its document is all that changes.
            starts: if new.is_empty() { old.into() } else { new },
        }
    }
}

/// The lower end of the Wilson interval of `hits / trials`, at one standard deviation.
pub(super) fn rate_confidence(hits: u32, trials: u32) -> Confidence {
    Confidence::new(wilson(hits as f32, trials as f32, 1.0).0).capped()
}

/// The adjustments that drop the days or hours in which `uses` fail, the surest first.
pub(crate) fn for_failures(uses: &[Use], starts: &[Start]) -> Vec<Adjustment> {
    let by_day = trouble(cells(uses, |time| time.day().weekday().index())).map(|trouble| {
        let days = DaySet::from_bits(trouble.cells as u8);
        let kept = tidied(starts.iter().map(|start| start.except(days)));
        (trouble.chance, trouble.adjustment(Cause::FailsOnDays(days), &format!("on {days}"), starts, kept))
    });
    let by_hour = trouble(cells(uses, |time| time.minute().hour().into())).map(|trouble| {
        let is_bad = |hour: &u8| trouble.cells >> hour & 1 == 1;
        let hours: Vec<String> =
            (0..24).filter(is_bad).map(|hour| format!("from {hour:02}:00 to {hour:02}:59")).collect();
        let kept = starts.iter().copied().filter(|start| !is_bad(&start.at.hour())).collect();
        (trouble.chance, trouble.adjustment(Cause::FailsAtHours(trouble.cells), &hours.join(" and "), starts, kept))
    });
    let mut found: Vec<_> = by_day.into_iter().chain(by_hour).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().map(|(_, adjustment)| adjustment).collect()
}

/// The adjustment for a person who now does it at `seen`, unless that time is among `starts` or
/// was `known` when they were chosen.
pub(crate) fn for_move(seen: Start, confidence: Confidence, starts: &[Start], known: &[Start]) -> Option<Adjustment> {
    let same_time = starts.iter().chain(known).filter(|start| start.minutes_from(seen.at) <= SAME_TIME_MINUTES);
    let new = same_time.fold(seen, |new, start| new.except(start.days));
    if new.days.is_empty() {
        return None;
    }
    let left = starts.iter().filter(|start| start.shares_a_day(new)).min_by_key(|start| start.minutes_from(new.at));
    let left = left.filter(|start| start.minutes_from(new.at) <= FARTHEST_MOVE_MINUTES);
    let kept = starts.iter().map(|start| if Some(start) == left { start.except(new.days) } else { *start });
    Some(Adjustment {
        cause: Cause::Moved(new),
        reason: match left {
            Some(old) => format!("The habit has moved from {} to {} ({}).", old.at, new.at, new.days),
            None => format!("The habit now has another time: {new}."),
        },
        confidence,
        starts: tidied(kept.chain([new])),
    })
}

/// The time at which the person has lately called the skill by hand, if they keep to one.
pub(crate) fn usual_call(uses: &[Use], starts: &[Start], now: Moment) -> Option<(Start, Confidence)> {
    let own: Vec<Moment> = uses.iter().filter(|used| used.by_person).map(|used| used.time).collect();
    let days: Vec<&[Moment]> = own.chunk_by(|a, b| a.day() == b.day()).rev().take(MOVE_DAYS).collect();
    // Someone who calls it all day long is near any time.
    let calls: Vec<MinuteOfDay> = days.iter().flat_map(|day| day.iter().map(|time| time.minute())).collect();
    if now.instant.days_since(own.last()?.instant) > RECENT_DAYS || calls.len() > 2 * MOVE_DAYS {
        return None;
    }
    let near = |at: MinuteOfDay| calls.iter().filter(move |call| call.minutes_from(at) <= SAME_TIME_MINUTES);
    let centre = calls.iter().copied().max_by_key(|at| near(*at).count())?;
    let is_near = |time: &Moment| time.minute().minutes_from(centre) <= SAME_TIME_MINUTES;
    let kept = days.iter().filter(|day| day.iter().any(is_near)).count();
    let offsets = near(centre).map(|call| i64::from((call.minutes_after(centre) + 720) % 1440) - 720);
    let mean = i64::from(centre.get()) + offsets.sum::<i64>() / near(centre).count() as i64;
    let at = MinuteOfDay::wrapping((mean + 2).div_euclid(5) * 5);
    let nearest = starts.iter().min_by_key(|start| start.minutes_from(at))?;
    let on_its_days = days.iter().filter(|day| nearest.days.contains(day[0].day().weekday())).count();
    (kept.min(on_its_days) + 1 >= MOVE_DAYS)
        .then(|| (Start { at, ..*nearest }, rate_confidence(kept as u32, days.len() as u32)))
}

/// The proposal that shows `adjustment`, a valid skill like any other.
pub(crate) fn draft(skill: &str, adjustment: &Adjustment, diff: &str) -> Draft {
    let mut metadata = vec![("kind", SkillKind::Adjustment.name().into()), ("adjusts", skill.into())];
    if !adjustment.starts.is_empty() {
        metadata.push(("schedule", to_cron(&adjustment.starts)));
    }
    metadata.push(("confidence", format!("{}", adjustment.confidence)));
    Draft {
        name: adjustment_name(skill),
        description: format!("A change to the skill {skill}. {}", summary(adjustment)),
        metadata,
        body: format!("# Adjust {}\n\n{}\n\n```diff\n{diff}```", inert::markdown(skill), summary(adjustment)),
        scripts: Vec::new(),
    }
}

/// The proposal that gives `skill` the steps of `new`, which is the skill as it would be written today.
pub(crate) fn steps_draft(skill: &str, adjustment: &Adjustment, new: Draft) -> Draft {
    let mut draft = draft(skill, adjustment, "");
    draft.metadata.extend(new.metadata.into_iter().filter(|(key, _)| revision::STEP_KEYS.contains(key)));
    let lines: Vec<&str> = new.body.lines().collect();
    let sections = revision::STEP_HEADINGS.iter().filter_map(|heading| document::section(&lines, heading));
    let sections: Vec<String> = sections.map(|section| lines[section].join("\n")).collect();
    let body = format!("# Adjust {}\n\n{}\n\n{}", inert::markdown(skill), summary(adjustment), sections.join("\n"));
    Draft { body, scripts: new.scripts, ..draft }
}

/// Why and what, in two sentences at most.
pub(crate) fn summary(adjustment: &Adjustment) -> String {
    match adjustment.starts.as_slice() {
        [] if adjustment.pauses() => format!("{} Its schedule is paused.", adjustment.reason),
        [] => adjustment.reason.clone(),
        starts => format!("{} Its times become {}.", adjustment.reason, Start::in_words(starts)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{UtcOffset, start::from_cron};

    /// Day 0 is a Monday.
    fn run(day: i32, minute: i64, failed: bool) -> Use {
        let time =
            Moment::from_local(LocalDay::from_number(20_500 + day), MinuteOfDay::wrapping(minute), UtcOffset::UTC);
        Use { time, failed: Some(failed), by_person: false }
    }

    fn new_times(uses: &[Use], cron: &str) -> Option<String> {
        for_failures(uses, &from_cron(cron).unwrap()).first().map(|adjustment| Start::in_words(&adjustment.starts))
    }

    #[test]
    fn the_days_or_hours_that_fail_are_dropped() {
        let weekends: Vec<Use> = (0..28).map(|day| run(day, 540, day % 7 >= 5)).collect();
        assert_eq!(new_times(&weekends, "0 9 * * *").unwrap(), "weekdays at 09:00");
        let evenings: Vec<Use> = (0..8).flat_map(|day| [run(day, 420, false), run(day, 1140, true)]).collect();
        assert_eq!(new_times(&evenings, "0 7,19 * * *").unwrap(), "daily at 07:00");
    }

    #[test]
    fn retries_on_one_bad_day_and_a_long_outage_are_no_pattern() {
        let retries = (0..20).map(|retry| run(28, 540 + retry, true));
        let uses: Vec<Use> = (0..28).map(|day| run(day, 540, false)).chain(retries).collect();
        assert_eq!(new_times(&uses, "0 9 * * *"), None);
        let outage: Vec<Use> = (0..56).map(|day| run(day, 540, day > 30)).collect();
        assert_eq!(new_times(&outage, "0 9 * * *"), None);
    }

    /// Each of 300 skills is looked at after every one of its 120 daily runs.
    #[test]
    fn random_failures_seldom_alarm_and_mondays_are_found_among_them() {
        let mut random = fastrand::Rng::with_seed(11);
        let mut alarms = |monday_rate: Option<f32>, days: i32| {
            let is_alarmed = |skill: &usize| {
                let rate = if monday_rate.is_some() { 0.1 } else { [0.1, 0.3, 0.5][skill % 3] };
                let rate_on = |day| monday_rate.filter(|_| day % 7 == 0).unwrap_or(rate);
                let uses: Vec<Use> = (0..days).map(|day| run(day, 540, random.f32() < rate_on(day))).collect();
                (1..=uses.len()).any(|seen| !for_failures(&uses[..seen], &[]).is_empty())
            };
            (0..300).filter(is_alarmed).count()
        };
        let (false_alarms, found) = (alarms(None, 120), alarms(Some(0.9), 70));
        std::println!("false alarms {false_alarms}, found {found}, of 300 each");
        assert!(false_alarms <= 6 && found >= 240);
    }

    #[test]
    fn a_move_replaces_the_nearest_time_and_a_known_one_is_no_move() {
        let [old, early, evening] = ["0 9 * * *", "30 7 * * 1-5", "0 20 * * *"].map(|cron| from_cron(cron).unwrap());
        let moved = |seen: &[Start], known| {
            for_move(seen[0], Confidence::SHOWN, &old, known).map(|found| Start::in_words(&found.starts))
        };
        assert_eq!(moved(&early, &[]).unwrap(), "weekdays at 07:30; weekends at 09:00");
        assert_eq!(moved(&evening, &[]).unwrap(), "daily at 09:00; daily at 20:00");
        assert_eq!(moved(&early, &early), None);
    }
}
