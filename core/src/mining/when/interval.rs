//! The interval kind: every so many days, on a fixed grid or counted from the last time.

use alloc::vec::Vec;
use core::fmt;

use super::{
    Hours, Kind, When,
    contest::Candidate,
    history::{History, LEAST_KEPT, Record},
};
use crate::{Frequency, LocalDay, date::Date, time::MINUTES_PER_DAY};

/// How many rules fit a first occurrence, each of which is another try for chance.
const TRIES: f64 = 30.0;
const LEAST_SHARE: f32 = 0.65;
const LONGEST_DAYS: i32 = 182;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub days: u8,
    /// A day of the grid, or the last time.
    pub anchor: LocalDay,
    /// Whether it is counted from the last time.
    pub is_rolling: bool,
    /// Give or take so many days.
    pub slack: u8,
    pub hours: Hours,
}

impl Interval {
    fn write_rule(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.days / 7, self.days % 7) {
            (weeks @ 2.., 0) => write!(f, "every {weeks} weeks"),
            _ => write!(f, "every {} days", self.days),
        }?;
        if self.is_rolling { f.write_str(" from the last time") } else { write!(f, " from {}", Date(self.anchor)) }?;
        match self.slack {
            0 => Ok(()),
            1 => f.write_str(", give or take a day"),
            days => write!(f, ", give or take {days} days"),
        }
    }
}

impl Kind for Interval {
    fn next_slot(&self, day: LocalDay) -> Option<LocalDay> {
        let (days, opens) = (i32::from(self.days.max(1)), self.anchor.plus(-i32::from(self.slack)));
        let first = opens.plus(if self.is_rolling { days } else { 0 });
        Some(day.plus(first.number().wrapping_sub(day.number()).rem_euclid(days)).max(first))
    }

    fn hours(&self) -> Hours {
        self.hours
    }

    fn early_minutes(&self) -> i64 {
        i64::from(self.days) * i64::from(MINUTES_PER_DAY) / 4
    }

    fn frequency(&self) -> Frequency {
        Frequency::EveryDays(self.days)
    }

    fn write_days(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_rule(f)
    }

    fn write_slots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("times, ")?;
        self.write_rule(f)
    }
}

/// The interval that foresees `history` best, if its chance is below `allowance`.
pub(super) fn find(history: &History, allowance: f64) -> Option<Candidate> {
    let mut gaps: Vec<i32> = history.days.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    let median = *gaps.get(gaps.len() / 2).filter(|median| (2..=LONGEST_DAYS).contains(*median))?;
    // A slot may take up a third of its interval.
    let most_slack = ((median - 3) / 6).clamp(0, 2) + i32::from((6..9).contains(&median));
    if 2 * gaps.iter().filter(|gap| (**gap - median).abs() <= 2 * most_slack).count() < gaps.len() {
        return None;
    }
    let lengths = [0, -1, 1].into_iter().filter(|step: &i32| step.abs() <= most_slack).map(|step| median + step);
    let rules = (0..=most_slack).flat_map(|slack| lengths.clone().map(move |days| (days, slack)));
    let records = rules.flat_map(|(days, slack)| {
        // A week's grid is a weekday, which other kinds name better.
        let grid = (days != 7).then(|| on_a_grid(history, days, slack)).flatten();
        let rolling = (days != 7 || slack > 0).then(|| from_the_last_time(history, days, slack));
        [(grid, false), (rolling, true)]
            .into_iter()
            .filter_map(move |(record, is_rolling)| Some((record?, days, slack, is_rolling)))
    });
    let sound = records.filter(|(record, ..)| {
        record.kept() >= LEAST_KEPT
            && history.share_of(record) >= LEAST_SHARE
            && history.chance_of(record) * TRIES <= allowance
    });
    let (record, days, slack, is_rolling) = sound.min_by(|(a, ..), (b, ..)| b.merit().total_cmp(&a.merit()))?;
    let anchor = LocalDay::from_number(if is_rolling { *history.days.last()? } else { record.first_day() + slack });
    let (days, slack) = (days as u8, slack as u8);
    let when = |hours| When::Interval(Interval { days, anchor, is_rolling, slack, hours });
    Some(Candidate { by_chance: history.chance_of(&record) * TRIES, ..history.candidate(&record, when) })
}

/// The best grid that passes near one of the latest occurrences.
fn on_a_grid(history: &History, days: i32, slack: i32) -> Option<Record> {
    let first = *history.days.first()? - slack;
    let anchors = history.days.iter().rev().take(3).flat_map(|day| day - slack..=day + slack);
    let records = anchors.map(|anchor| {
        let centres = (first + (anchor - first).rem_euclid(days)..).step_by(days as usize);
        history.record(centres.map(|centre| centre - slack..=centre + slack))
    });
    records.min_by(|a, b| b.merit().total_cmp(&a.merit()))
}

/// Each occurrence sets a slot, which only the very next one can keep.
fn from_the_last_time(history: &History, days: i32, slack: i32) -> Record {
    let around = |centre: i32| centre - slack..=centre + slack;
    let first = history.days.first().map(|first| (around(*first), true));
    let followed =
        history.days.windows(2).map(|pair| (around(pair[0] + days), around(pair[0] + days).contains(&pair[1])));
    let since =
        history.days.last().into_iter().flat_map(|last| (last + days..history.today - slack).step_by(days as usize));
    Record::new(first.into_iter().chain(followed).chain(since.map(|centre| (around(centre), false))).collect())
}
