//! Reads times of day and sets of weekdays as people write them.

use alloc::{format, vec::Vec};
use core::str::FromStr;

use crate::{DaySet, Error, MinuteOfDay, Weekday};

/// Reads `08:30` or `7pm`.
impl FromStr for MinuteOfDay {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().to_ascii_lowercase();
        let half = [("am", 0), ("pm", 12)].into_iter().find_map(|(mark, from)| Some((text.strip_suffix(mark)?, from)));
        let digits = half.map_or(&*text, |(digits, _)| digits).trim();
        let read = || {
            let (hour, minute) = digits.split_once([':', '.']).unwrap_or((digits, "00"));
            let hour = match (hour.parse().ok()?, half) {
                (hour @ 1..=12, Some((_, from))) => hour % 12 + from,
                (_, Some(_)) => return None,
                (hour, None) => hour,
            };
            Self::new(hour, minute.parse().ok().filter(|_| minute.len() == 2)?)
        };
        read().ok_or_else(|| Error::Invalid("expected a time such as 08:30 or 7pm".into()))
    }
}

/// Reads `daily`, `weekdays`, `weekends`, or days such as `mon,wed-fri` or `1-5`.
impl FromStr for DaySet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let part = |part: &str| -> Option<Vec<Weekday>> {
            let (first, last) = match part.trim() {
                "daily" | "all" | "every day" => ("1", "7"),
                "weekdays" | "weekday" => ("1", "5"),
                "weekends" | "weekend" => ("6", "7"),
                part => part.split_once('-').unwrap_or((part, part)),
            };
            let (first, last) = (weekday(first)?.iso(), weekday(last)?.iso());
            (0..=(last + 7 - first) % 7).map(|step| Weekday::from_iso((first - 1 + step) % 7 + 1)).collect()
        };
        let parts: Option<Vec<_>> = text.to_ascii_lowercase().split(',').map(part).collect();
        let unread = || Error::Invalid("expected daily, weekdays, weekends, or days such as mon,wed-fri".into());
        Ok(parts.ok_or_else(unread)?.into_iter().flatten().collect())
    }
}

fn weekday(word: &str) -> Option<Weekday> {
    let word = word.trim();
    let is_named = |day: &Weekday| word.len() >= 2 && format!("{}s", day.name().to_ascii_lowercase()).starts_with(word);
    word.parse().ok().and_then(Weekday::from_iso).or_else(|| DaySet::DAILY.iter().find(is_named))
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn times_and_days_are_read_as_people_write_them() {
        let (time, days) = (MinuteOfDay::from_str, DaySet::from_str);
        let times = ["8:30", "7 PM", "12am", "12.15pm", "23"].map(|text| time(text).unwrap().to_string());
        assert_eq!(times, ["08:30", "19:00", "00:00", "12:15", "23:00"]);
        let sets =
            ["1-5", "Sat-Mon", "tue, thursdays", "weekends,weekdays"].map(|text| days(text).unwrap().to_string());
        assert_eq!(sets, ["weekdays", "Mon, Sat, Sun", "Tue, Thu", "daily"]);
        assert!(["24:00", "13pm", "8:5", ""].iter().all(|text| time(text).is_err()));
        assert!(["", "t", "8", "mon,"].iter().all(|text| days(text).is_err()));
    }
}
