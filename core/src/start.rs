//! The times at which a skill starts, in words and as cron lines.

use alloc::{
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};
use core::fmt;

use serde::{Deserialize, Serialize};

use crate::{DaySet, MinuteOfDay, Moment, Weekday};

/// More would be a polling loop rather than a habit.
pub(crate) const MOST_STARTS: usize = 24;

/// A local time on certain weekdays. Displays as `weekdays at 09:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    /// On which days.
    pub days: DaySet,
    /// At what time on the person's clock.
    pub at: MinuteOfDay,
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.days, self.at)
    }
}

impl Start {
    /// Several starts in words, as in `weekdays at 07:00; weekends at 09:00`.
    pub fn in_words(starts: &[Self]) -> String {
        starts.iter().map(Self::to_string).collect::<Vec<_>>().join("; ")
    }

    /// Reads what [`Start::in_words`] writes. A time with no days is daily.
    pub(crate) fn from_words(text: &str) -> Option<Vec<Self>> {
        let read = |part: &str| {
            let (days, at) = part.rsplit_once("at ").unwrap_or(("", part));
            let days = if days.trim().is_empty() { DaySet::DAILY } else { days.parse().ok()? };
            // A bare number is more likely to count something.
            Some(Self { days, at: at.parse().ok().filter(|_| at.contains([':', 'm']))? })
        };
        text.to_ascii_lowercase().split(';').map(read).collect()
    }

    /// The same time on each of its days.
    pub(crate) fn by_day(self) -> impl Iterator<Item = Self> {
        self.days.iter().map(move |day| Self { days: [day].into_iter().collect(), ..self })
    }

    /// The time of day of `moment`, on its weekday.
    pub(crate) fn of(moment: Moment) -> Self {
        Self { days: [moment.day().weekday()].into_iter().collect(), at: moment.minute() }
    }

    pub(crate) fn shares_a_day(self, other: Self) -> bool {
        self.days.bits() & other.days.bits() != 0
    }

    pub(crate) fn minutes_from(self, time: MinuteOfDay) -> u16 {
        self.at.minutes_from(time)
    }

    /// The same start on all its days but `days`.
    pub(crate) fn except(self, days: DaySet) -> Self {
        Self { days: DaySet::from_bits(self.days.bits() & !days.bits()), ..self }
    }
}

/// `starts` in order of time, each time once, without those that have no day.
pub(crate) fn tidied(starts: impl IntoIterator<Item = Start>) -> Vec<Start> {
    let mut kept: Vec<Start> = Vec::new();
    for start in starts.into_iter().filter(|start| !start.days.is_empty()) {
        match kept.iter_mut().find(|other| other.at == start.at) {
            Some(other) => other.days = DaySet::from_bits(other.days.bits() | start.days.bits()),
            None => kept.push(start),
        }
    }
    kept.sort_by_key(|start| start.at);
    kept
}

/// In local time, as in `0 7 * * 1-5; 0 9 * * 6,0`.
pub(crate) fn to_cron(starts: &[Start]) -> String {
    let line = |start: &Start| {
        let days = match start.days {
            DaySet::DAILY => "*".into(),
            DaySet::WEEKDAYS => "1-5".into(),
            days => days.iter().map(|day| (day.iso() % 7).to_string()).collect::<Vec<_>>().join(","),
        };
        format!("{} {} * * {days}", start.at.get() % 60, start.at.hour())
    };
    starts.iter().map(line).collect::<Vec<_>>().join("; ")
}

/// Reads cron lines that give numbers, lists and ranges for the minute, hour and weekday only.
pub(crate) fn from_cron(text: &str) -> Option<Vec<Start>> {
    let mut starts = Vec::new();
    for line in text.split(';').filter(|line| !line.trim().is_empty()) {
        let [minutes, hours, "*", "*", days] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let days = cron_field(days, 7)?.into_iter().map(cron_weekday).collect::<Option<_>>()?;
        let minutes = cron_field(minutes, 59)?;
        for hour in cron_field(hours, 23)? {
            starts
                .extend(minutes.iter().filter_map(|minute| Some(Start { days, at: MinuteOfDay::new(hour, *minute)? })));
            if starts.len() > MOST_STARTS {
                return None;
            }
        }
    }
    Some(tidied(starts))
}

/// Sunday is both 0 and 7.
pub(crate) fn cron_weekday(number: u8) -> Option<Weekday> {
    Weekday::from_iso(if number == 0 { 7 } else { number })
}

fn cron_field(field: &str, most: u8) -> Option<Vec<u8>> {
    let mut numbers = vec![];
    for part in field.split(',') {
        let (first, last) = match part.split_once('-').unwrap_or((part, part)) {
            ("*", "*") => (0, most),
            (first, last) => (first.parse().ok()?, last.parse().ok()?),
        };
        if first > last || last > most {
            return None;
        }
        numbers.extend(first..=last);
    }
    Some(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cron_lines_read_back() {
        let starts = from_cron("30 19 * * 6-7; 0 7,12 * * 1-5").unwrap();
        assert_eq!(Start::in_words(&starts), "weekdays at 07:00; weekdays at 12:00; weekends at 19:30");
        assert_eq!(from_cron(&to_cron(&starts)), Some(starts));
        assert_eq!(Start::from_words("Mon, Sat at 7:00; 9pm"), from_cron("0 7 * * 1,6; 0 21 * * *"));
        for unread in ["0 9 1 * *", "* * * * *", "*/5 9 * * *", "0 24 * * *", "0 9 * * 5-1", "nine"] {
            assert_eq!(from_cron(unread), None, "{unread}");
        }
    }
}
