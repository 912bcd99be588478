//! Times and days as text.

use habitude_core::{DaySet, MinuteOfDay, Weekday};

pub use crate::when::format;
use crate::{Error, Result};

/// Reads a time of day such as `08:30` or `7pm`.
pub fn time_of_day(text: &str) -> Result<MinuteOfDay> {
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
        MinuteOfDay::new(hour, minute.parse().ok().filter(|_| minute.len() == 2)?)
    };
    read().ok_or_else(|| Error::bad_input("expected a time such as 08:30 or 7pm"))
}

/// Reads `daily`, `weekdays`, `weekends`, or days such as `mon,wed-fri` or `1-5`.
pub fn days(text: &str) -> Result<DaySet> {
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
    let parts =
        parts.ok_or_else(|| Error::bad_input("expected daily, weekdays, weekends, or days such as mon,wed-fri"));
    Ok(parts?.into_iter().flatten().collect())
}

fn weekday(word: &str) -> Option<Weekday> {
    let word = word.trim();
    let is_named = |day: &Weekday| word.len() >= 2 && format!("{}s", day.name().to_ascii_lowercase()).starts_with(word);
    word.parse().ok().and_then(Weekday::from_iso).or_else(|| DaySet::DAILY.iter().find(is_named))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_days_are_read_as_people_write_them() {
        let times = ["8:30", "7 PM", "12am", "12.15pm", "23"].map(|text| time_of_day(text).unwrap().to_string());
        assert_eq!(times, ["08:30", "19:00", "00:00", "12:15", "23:00"]);
        let sets =
            ["1-5", "Sat-Mon", "tue, thursdays", "weekends,weekdays"].map(|text| days(text).unwrap().to_string());
        assert_eq!(sets, ["weekdays", "Mon, Sat, Sun", "Tue, Thu", "daily"]);
        assert!(["24:00", "13pm", "8:5", ""].iter().all(|text| time_of_day(text).is_err()));
        assert!(["", "t", "8", "mon,"].iter().all(|text| days(text).is_err()));
    }
}
