//! Reads a skill's [`Occasion`] from words.

use alloc::{format, string::String, vec::Vec};
use core::str::FromStr;

use super::Occasion;
use crate::{
    DaySet, Error, LocalDay, MinuteOfDay, Place,
    date::Date,
    mining::{Hours, Interval, MonthDay, Monthly, Slack, Sun, Trigger, When},
    text::{self, is_listed},
};

const FILLER: &str = "on the of each every month monthly";
const DEFAULT_WITHIN_MINUTES: u16 = 10;
const EXAMPLES: &str = "\"monthly on the 1st at 09:00\", \"monthly on the last Friday\", \"every 2 weeks from 2026-03-03\", \
    \"every 4 days from the last time\", \"30 minutes before sunset\" or \"after person.anna home, 14:00 to 21:00\"";

impl FromStr for Occasion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let trimmed = text.trim();
        let cue = trimmed.split_once(' ').filter(|(first, rest)| {
            first.eq_ignore_ascii_case("after")
                && !["sunrise", "sunset"].iter().any(|sun| rest.eq_ignore_ascii_case(sun))
        });
        let (after, rest) = match cue.map(|(_, rest)| rest.trim()) {
            Some(rest) => {
                let quoted = rest.strip_prefix('"').and_then(|rest| rest.rsplit_once('"'));
                let (cue, rest) = quoted.or_else(|| rest.split_once(',')).unwrap_or((rest, ""));
                (Some(String::from(cue.trim())), rest)
            }
            None => (None, trimmed),
        };
        let lower = rest.to_lowercase();
        let mut words = Words(lower.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect());
        let when = match &after {
            Some(cue) => words.trigger().filter(|_| !cue.is_empty()),
            None if lower.contains("sunrise") || lower.contains("sunset") => words.sun(),
            None if lower.contains("month") => words.monthly(),
            None => words.interval(),
        };
        let unread =
            || Error::Invalid(format!("cannot read \"{}\"; write it like {EXAMPLES}", text::excerpt(text, 80)));
        Ok(Self { when: when.ok_or_else(unread)?, after })
    }
}

/// The words that are still to be understood. A word that is left over makes the whole unreadable.
struct Words<'t>(Vec<&'t str>);

impl Words<'_> {
    /// Takes out the first run of `N` words that `read` understands.
    fn take<const N: usize, T>(&mut self, read: impl Fn([&str; N]) -> Option<T>) -> Option<T> {
        let (at, value) =
            self.0.windows(N).enumerate().find_map(|(at, run)| Some((at, read(run.try_into().ok()?)?)))?;
        self.0.drain(at..at + N);
        Some(value)
    }

    fn is_done(&self) -> bool {
        self.0.iter().all(|word| is_listed(FILLER, word))
    }

    /// All that is left, as weekdays.
    fn days(&mut self) -> Option<DaySet> {
        self.0.retain(|word| !is_listed("on at", word));
        if self.0.is_empty() { Some(DaySet::DAILY) } else { self.0.join(",").parse().ok() }
    }

    fn hours(&mut self) -> Hours {
        Hours::At(self.take(|[at, time]| time.parse().ok().filter(|_| at == "at")).unwrap_or(When::DEFAULT_TIME))
    }

    fn trigger(&mut self) -> Option<When> {
        let within = self.take(|[within, number, unit]| minutes(number, unit).filter(|_| within == "within"));
        let band = |[opens, to, closes]: [&str; 3]| {
            let (opens, closes): (MinuteOfDay, MinuteOfDay) = (opens.parse().ok()?, closes.parse().ok()?);
            (is_listed("to and", to) && opens != closes).then(|| (opens, closes.minutes_after(opens)))
        };
        let between = self.take(band);
        self.0.retain(|word| between.is_none() || !is_listed("between from", word));
        let within_minutes =
            Some(within.unwrap_or(DEFAULT_WITHIN_MINUTES)).filter(|minutes| (1..=60).contains(minutes))?;
        Some(When::Trigger(Trigger { within_minutes, between, days: self.days()? }))
    }

    fn sun(&mut self) -> Option<When> {
        let rises = self.take(|[sun]| is_listed("sunrise sunset", sun).then_some(sun == "sunrise"))?;
        let offset = self.take(|[number, unit, side]| {
            let minutes =
                minutes(number, unit).filter(|minutes| *minutes <= 360 && is_listed("before after", side))? as i16;
            Some(if side == "before" { -minutes } else { minutes })
        });
        Some(When::Sun(Sun {
            rises,
            offset: offset.unwrap_or(0),
            reach: 0,
            days: self.days()?,
            place: Place::default(),
        }))
    }

    fn monthly(&mut self) -> Option<When> {
        let hours = self.hours();
        let slack = self.take(|words| match words {
            ["or", "the", "weekday", "after"] => Some(Slack::Later),
            ["or", "the", "weekday", "before"] => Some(Slack::Earlier),
            _ => None,
        });
        let weekday = self.take(|[nth, name]| {
            let day = name.parse::<DaySet>().ok().filter(|days| days.len() == 1 && name.len() >= 3)?.iter().next()?;
            let week = if nth == "last" { MonthDay::LAST_WEEK } else { ordinal(nth).filter(|week| *week <= 4)? };
            Some(MonthDay::Weekday(week, day))
        });
        let last_day = || |words: [&str; 2]| (words == ["last", "day"]).then_some(MonthDay::LAST_DAY);
        let day = weekday
            .or_else(|| self.take(last_day()))
            .or_else(|| self.take(|[nth]| ordinal(nth).map(MonthDay::Date)))?;
        self.is_done().then_some(When::Monthly(Monthly { day, slack: slack.unwrap_or(Slack::None), hours }))
    }

    /// With no date, the anchor is left for the day on which it is scheduled.
    fn interval(&mut self) -> Option<When> {
        let hours = self.hours();
        let days = self.take(|[number, unit]| match unit.trim_end_matches('s') {
            "day" => number.parse::<u8>().ok(),
            "week" => number.parse::<u8>().ok()?.checked_mul(7),
            _ => None,
        });
        let is_rolling = self.take(|words| (words == ["from", "the", "last", "time"]).then_some(())).is_some();
        let anchor = self.take(|[from, date]| Date::read(date).filter(|_| from == "from" && !is_rolling));
        let (days, anchor) = (days.filter(|days| *days >= 2)?, anchor.map_or(LocalDay::default(), |date| date.0));
        self.is_done().then_some(When::Interval(Interval { days, anchor, is_rolling, slack: 0, hours }))
    }
}

fn minutes(number: &str, unit: &str) -> Option<u16> {
    let unit =
        [("minute", 1), ("min", 1), ("hour", 60)].into_iter().find(|(name, _)| unit.trim_end_matches('s') == *name)?;
    number.parse::<u16>().ok()?.checked_mul(unit.1)
}

fn ordinal(word: &str) -> Option<u8> {
    let spelled =
        ["first", "second", "third", "fourth"].iter().position(|own| *own == word).map(|place| place as u8 + 1);
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    spelled.or_else(|| digits.parse().ok()).filter(|number| (1..=31).contains(number))
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn loose_wordings_are_read_and_unknown_words_refused() {
        for (text, expected) in [
            ("On the first Monday of the month at 7pm", "monthly on the 1st Monday at 19:00"),
            ("monthly, last day", "monthly on the last day at 09:00"),
            ("Sat, Sun at sunrise", "weekends at sunrise"),
            ("1 hour after sunset", "daily, 60 minutes after sunset"),
            ("after door opens, between 22:00 and 02:00", "after \"door opens\", within 10 minutes, 22:00 to 02:00"),
        ] {
            assert_eq!(text.parse::<Occasion>().unwrap().to_string(), expected);
        }
        for text in [
            "",
            "monthly",
            "monthly on the 32nd",
            "every 3 months on the 1st",
            "every 1 days",
            "before sunset",
            "after \"\"",
        ] {
            assert!(text.parse::<Occasion>().is_err(), "{text}");
        }
    }
}
