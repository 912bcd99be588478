//! Dates as people and spreadsheets write them: `14.03.2026 21:05`, `March 14th, 2026 at 9:05pm`.

use anyhow::{Context, Result, bail, ensure};
use habitude_core::Moment;
use jiff::{
    civil::{Date, Time},
    tz::{Offset, TimeZone},
};

use super::{DateOrder, Reading, place};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const FILLERS: [&str; 12] = ["t", "at", "of", "st", "nd", "rd", "th", "m", "uhr", "年", "月", "日"];

/// The parts of a written time, found in any order.
#[derive(Default)]
struct Parts<'a> {
    /// The date's numbers, as written.
    numbers: Vec<&'a str>,
    month: Option<i8>,
    /// Whether full stops part the date's numbers, as they do only where the day comes first.
    dotted: bool,
    /// Whether hyphens do, as they do where the year comes first too.
    hyphened: bool,
    clock: Option<&'a str>,
    afternoon: Option<bool>,
    offset: Option<Offset>,
    abbreviation: Option<&'a str>,
}

pub(super) fn read(text: &str, zone: &TimeZone) -> Result<Reading> {
    // JavaScript adds the zone's long name in brackets.
    let text = text.split(" (").next().unwrap_or(text).to_lowercase();
    let parts = Parts::find(&text)?;
    let on = |year, month, day| parts.moment(year, month, day, zone);
    let number = |text: &str| text.parse::<i8>().ok().context("no such date");
    Ok(match (parts.month, parts.numbers.as_slice()) {
        (Some(month), &[year, day]) if year.len() == 4 => Reading::Certain(on(year, month, number(day)?)?),
        (Some(month), &[day, year]) => Reading::Certain(on(year, month, number(day)?)?),
        (None, &[year, month, day]) if year.len() == 4 => Reading::Certain(on(year, number(month)?, number(day)?)?),
        (None, &[_, _, year]) if parts.hyphened && year.len() == 2 => bail!("the year could be first or last"),
        (None, &[first, second, year]) => match (number(first)?, number(second)?) {
            (day, month) if parts.dotted || day == month => Reading::Certain(on(year, month, day)?),
            (day @ 13.., month) => Reading::Ordered(on(year, month, day)?, DateOrder::Dmy),
            (month, day @ 13..) => Reading::Ordered(on(year, month, day)?, DateOrder::Mdy),
            (first, second) => Reading::Either { dmy: on(year, second, first)?, mdy: on(year, first, second)? },
        },
        _ => bail!("it needs a year, a month and a day"),
    })
}

impl<'a> Parts<'a> {
    fn find(text: &'a str) -> Result<Self> {
        let mut parts = Self::default();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let run = |belongs: fn(char) -> bool| &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())];
            let taken = if first.is_ascii_digit() {
                let digits = run(|c| c.is_ascii_digit());
                let after = &rest[digits.len()..];
                if parts.clock.is_none() && (after.starts_with(':') || parts.has_date()) {
                    let clock = run(|c| c.is_ascii_digit() || matches!(c, ':' | '.' | ','));
                    parts.clock = Some(clock.trim_end_matches(['.', ',']));
                    clock.len()
                } else {
                    parts.dotted |= after.starts_with('.');
                    parts.hyphened |= after.starts_with('-');
                    parts.numbers.push(digits);
                    digits.len()
                }
            } else if first.is_alphabetic() {
                let word = run(char::is_alphabetic);
                parts.take_word(word)?;
                word.len()
            } else if matches!(first, '+' | '-') && parts.clock.is_some() && parts.has_date() {
                let offset = run(|c| c.is_ascii_digit() || matches!(c, '+' | '-' | ':'));
                parts.offset = Some(read_offset(offset).context("no such offset")?);
                offset.len()
            } else {
                first.len_utf8()
            };
            rest = &rest[taken..];
        }
        Ok(parts)
    }

    fn has_date(&self) -> bool {
        self.numbers.len() + usize::from(self.month.is_some()) >= 3
    }

    fn take_word(&mut self, word: &'a str) -> Result<()> {
        let shortens = |name: &&str| word.len() >= 3 && name.starts_with(word);
        match word {
            "am" | "a" => self.afternoon = Some(false),
            "pm" | "p" => self.afternoon = Some(true),
            "z" | "utc" | "gmt" => self.offset = self.offset.or(Some(Offset::UTC)),
            _ if FILLERS.contains(&word) || WEEKDAYS.iter().any(shortens) => {}
            _ => match MONTHS.iter().position(shortens) {
                Some(index) => self.month = Some(index as i8 + 1),
                None if self.clock.is_some() && self.abbreviation.is_none() => self.abbreviation = Some(word),
                None => bail!("unknown word \"{word}\""),
            },
        }
        Ok(())
    }

    fn time(&self) -> Option<Time> {
        let Some(clock) = self.clock else { return self.afternoon.is_none().then(Time::midnight) };
        let mut fields = clock.splitn(4, [':', '.', ',']);
        let mut next = || fields.next().unwrap_or("0");
        let (hour, minute, second): (i8, _, _) = (next().parse().ok()?, next().parse().ok()?, next().parse().ok()?);
        let millis: i32 = format!("{:0<3.3}", next()).parse().ok()?;
        let hour = match self.afternoon {
            Some(afternoon) if hour <= 12 => hour % 12 + 12 * i8::from(afternoon),
            Some(false) => return None,
            _ => hour,
        };
        Time::new(hour, minute, second, millis * 1_000_000).ok()
    }

    fn moment(&self, year: &str, month: i8, day: i8, zone: &TimeZone) -> Result<Moment> {
        let year = match (year.len(), year.parse::<i16>()) {
            (4, Ok(year)) => year,
            (2, Ok(year @ ..69)) => 2000 + year,
            (2, Ok(year)) => 1900 + year,
            _ => bail!("no such year"),
        };
        let date = Date::new(year, month, day).ok().context("no such date")?;
        let clock = date.to_datetime(self.time().context("no such time of day")?);
        if let (Some(abbreviation), None) = (self.abbreviation, self.offset) {
            // Abbreviations aren't unique (CST, IST), so only the zone's own is trusted.
            let info = zone.to_offset_info(zone.to_timestamp(clock)?);
            ensure!(info.abbreviation().eq_ignore_ascii_case(abbreviation), "give its zone with --tz");
        }
        place(clock, self.offset, zone)
    }
}

/// `+1`, `+01`, `+0100` or `+01:00`.
fn read_offset(text: &str) -> Option<Offset> {
    let (sign, digits) = text.split_at(1);
    let (hours, minutes) = match digits.split_once(':') {
        Some(both) => both,
        None if digits.len() > 2 => digits.split_at(digits.len() - 2),
        None => (digits, "0"),
    };
    let minutes = minutes.parse::<u8>().ok().filter(|minutes| *minutes < 60)?;
    let seconds = i32::from(hours.parse::<u8>().ok()?) * 3600 + i32::from(minutes) * 60;
    Offset::from_seconds(if sign == "-" { -seconds } else { seconds }).ok()
}
