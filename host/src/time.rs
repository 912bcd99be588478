//! `--at` and `--days`.

use habitude_core::{DaySet, MinuteOfDay, Times, Weekday};

#[derive(Default, clap::Args)]
pub struct TimesArgs {
    /// The local time, such as 08:30 or 7pm; several are set apart by commas
    #[arg(long, value_name = "TIME", value_delimiter = ',', value_parser = time_of_day)]
    at: Vec<MinuteOfDay>,
    /// daily, weekdays, weekends, or days such as mon,wed-fri or 1-5
    #[arg(long, value_parser = days)]
    days: Option<DaySet>,
}

impl From<TimesArgs> for Times {
    fn from(args: TimesArgs) -> Self {
        let mut times = Self::default();
        (times.at, times.days) = (args.at, args.days);
        times
    }
}

pub fn time_of_day(text: &str) -> Result<MinuteOfDay, &'static str> {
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
    read().ok_or("expected a time such as 08:30 or 7pm")
}

fn days(text: &str) -> Result<DaySet, &'static str> {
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
    Ok(parts.ok_or("expected daily, weekdays, weekends, or days such as mon,wed-fri")?.into_iter().flatten().collect())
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
