//! Reading and printing times.
//!
//! A time without an offset is local time in the zone, one in UTC is converted to the zone, and
//! any other offset is the person's own.

mod spelled;

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use habitude_core::{Moment, Timestamp, UtcOffset, text::one_line};
use jiff::{
    SignedDuration,
    civil::{self, DateTime},
    fmt::temporal::Pieces,
    tz::{Offset, TimeZone},
};

/// No spelling of a time is longer.
const MAX_TIME_BYTES: usize = 80;

/// Which comes first in a date such as 03/04/2026. It parses from `dmy` or `mdy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DateOrder {
    /// 03/04/2026 is 3 April
    Dmy,
    /// 03/04/2026 is 4 March
    Mdy,
}

impl FromStr for DateOrder {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "dmy" => Ok(Self::Dmy),
            "mdy" => Ok(Self::Mdy),
            _ => Err(crate::Error::bad_input("the date order is dmy or mdy")),
        }
    }
}

/// What a written time can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// One moment, whatever the date order.
    Certain(Moment),
    /// One moment, which shows the writer's date order: 13/04/2026.
    Ordered(Moment, DateOrder),
    /// One of two moments: 03/04/2026.
    Either { dmy: Moment, mdy: Moment },
}

impl Reading {
    /// The moment, unless it depends on a date order that isn't known.
    pub fn moment(self, order: Option<DateOrder>) -> Option<Moment> {
        match (self, order) {
            (Self::Certain(moment) | Self::Ordered(moment, _), _) => Some(moment),
            (Self::Either { dmy, .. }, Some(DateOrder::Dmy)) => Some(dmy),
            (Self::Either { mdy, .. }, Some(DateOrder::Mdy)) => Some(mdy),
            (Self::Either { .. }, None) => None,
        }
    }

    /// The same instants, seen on a clock at `offset`.
    pub fn at_offset(self, offset: UtcOffset) -> Self {
        let moved = |moment: Moment| Moment::new(moment.instant, offset);
        match self {
            Self::Certain(moment) => Self::Certain(moved(moment)),
            Self::Ordered(moment, order) => Self::Ordered(moved(moment), order),
            Self::Either { dmy, mdy } => Self::Either { dmy: moved(dmy), mdy: moved(mdy) },
        }
    }
}

/// Reads RFC 3339, a count since the Unix epoch, or a date as people spell it.
pub fn parse(text: &str, zone: &TimeZone) -> Result<Moment> {
    read(text, zone)?
        .moment(None)
        .with_context(|| format!("\"{}\" could be day/month or month/day; write it as YYYY-MM-DD", one_line(text)))
}

/// [`parse`], leaving the choice between day/month and month/day to the caller.
pub fn read(text: &str, zone: &TimeZone) -> Result<Reading> {
    let text = text.trim();
    ensure!(text.len() <= MAX_TIME_BYTES, "the time is too long to be one; write it like 2026-03-04T09:15:00+01:00");
    read_any_spelling(text, zone).map_err(|cause| {
        anyhow!("\"{}\" is not a time ({cause}); write it like 2026-03-04T09:15:00+01:00", one_line(text))
    })
}

fn read_any_spelling(text: &str, zone: &TimeZone) -> Result<Reading> {
    if text.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b','))
        && let Ok(number) = text.replace(',', ".").parse()
    {
        return from_number(text, number, zone).map(Reading::Certain);
    }
    let Ok(pieces) = Pieces::parse(text) else { return spelled::read(text, zone) };
    let clock = pieces.date().to_datetime(pieces.time().unwrap_or(civil::Time::midnight()));
    let named_zone = pieces.to_time_zone()?;
    place(clock, pieces.to_numeric_offset(), named_zone.as_ref().unwrap_or(zone)).map(Reading::Certain)
}

/// A date without separators, or seconds, milliseconds, microseconds or nanoseconds since 1970.
fn from_number(text: &str, number: f64, zone: &TimeZone) -> Result<Moment> {
    if matches!(text.len(), 8 | 12 | 14)
        && (text.starts_with("19") || text.starts_with("20"))
        && let Ok(clock) = DateTime::strptime("%Y%m%d%H%M%S", format!("{text:0<14}"))
    {
        return place(clock, None, zone);
    }
    // Each unit takes over where the one before would pass the year 5000.
    let millis = match number {
        ..1e11 => (number * 1e3).round(),
        ..1e14 => number,
        ..1e17 => number / 1e3,
        ..1e20 => number / 1e6,
        _ => bail!("the number is too large"),
    };
    Ok(in_zone(Timestamp::from_millis(millis as i64), zone))
}

/// The local time that a spreadsheet means by a count of days, if `text` is one between 1980 and 2100.
pub fn from_spreadsheet_days(text: &str) -> Option<String> {
    let days: f64 = text.replace(',', ".").parse().ok().filter(|days| (29_221.0..73_051.0).contains(days))?;
    let elapsed = SignedDuration::from_secs((days * 86_400.0).round() as i64);
    Some(civil::date(1899, 12, 30).at(0, 0, 0, 0).checked_add(elapsed).ok()?.to_string())
}

/// The moment when a clock showed `clock`, at `offset` if one was written.
fn place(clock: DateTime, offset: Option<Offset>, zone: &TimeZone) -> Result<Moment> {
    ensure!((1..9999).contains(&clock.year()), "the year is out of range");
    let instant = match offset {
        Some(offset) => offset.to_timestamp(clock)?,
        None => zone.to_timestamp(clock)?,
    };
    let own_offset = offset.filter(|offset| !offset.is_zero()).unwrap_or_else(|| zone.to_offset(instant));
    let own_offset = UtcOffset::from_minutes(own_offset.seconds() / 60).context("the offset is beyond 18 hours")?;
    Ok(Moment::new(Timestamp::from_millis(instant.as_millisecond()), own_offset))
}

/// `instant` on the clocks of `zone`.
pub fn in_zone(instant: Timestamp, zone: &TimeZone) -> Moment {
    let minutes = zone.to_offset(to_jiff(instant)).seconds() / 60;
    Moment::new(instant, UtcOffset::from_minutes(minutes).unwrap_or_default())
}

/// When the clocks of `zone` show what `time` shows on its own.
pub fn same_reading(time: Moment, zone: &TimeZone) -> Moment {
    place(fixed_zone(time.offset).to_datetime(to_jiff(time.instant)), None, zone).unwrap_or(time)
}

/// The zone whose clocks always stand at `offset`.
pub fn fixed_zone(offset: UtcOffset) -> TimeZone {
    TimeZone::fixed(to_jiff_offset(offset))
}

/// RFC 3339 with the person's offset, and milliseconds only if there are any.
pub fn format(moment: Moment) -> String {
    to_jiff(moment.instant).display_with_offset(to_jiff_offset(moment.offset)).to_string()
}

fn to_jiff(instant: Timestamp) -> jiff::Timestamp {
    let nearest = if instant.millis() < 0 { jiff::Timestamp::MIN } else { jiff::Timestamp::MAX };
    jiff::Timestamp::from_millisecond(instant.millis()).unwrap_or(nearest)
}

fn to_jiff_offset(offset: UtcOffset) -> Offset {
    Offset::from_seconds(offset.minutes() * 60).unwrap_or(Offset::UTC)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn berlin() -> TimeZone {
        TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap()
    }

    fn shown(text: &str) -> String {
        parse(text, &berlin()).map_or_else(|error| error.to_string(), format)
    }

    #[test]
    fn utc_is_converted_and_other_offsets_are_kept() {
        assert_eq!(shown("2026-07-01T07:15:00Z"), "2026-07-01T09:15:00+02:00");
        assert_eq!(shown("2026-01-01T07:15:00+00:00"), "2026-01-01T08:15:00+01:00");
        assert_eq!(shown("2026-07-01T07:15:00.25-05:00"), "2026-07-01T07:15:00.25-05:00");
        assert_eq!(shown("2026-03-29 02:30"), "2026-03-29T03:30:00+02:00");
    }

    #[test]
    fn the_usual_spellings_agree() {
        for text in [
            "2026-03-14 21:05",
            "2026-3-14 21:05:00",
            "2026/03/14 21:05",
            "2026-03-14 20:05:00 UTC",
            "2026-03-14 21:05:00 +0100",
            "2026-03-14T21:05:00 +01:00",
            "14.03.2026 21:05",
            "14.03.2026, 21.05",
            "14/03/2026 21:05",
            "3/14/26 9:05 PM",
            "3/14/2026, 9:05:00\u{202f}p.m.",
            "14-Mar-26 21:05",
            "March 14th, 2026 at 9:05pm",
            "Sat, 14 Mar 2026 20:05:00 GMT",
            "Sat Mar 14 21:05:00 CET 2026",
            "Sat Mar 14 2026 21:05:00 GMT+0100 (Central European Standard Time)",
            "2026年3月14日 21:05",
            "20260314210500",
            "1773518700",
            "1773518700.0",
            "1773518700000",
            "1773518700000000",
        ] {
            assert_eq!(shown(text), "2026-03-14T21:05:00+01:00", "{text}");
        }
        assert_eq!(shown("14 March 2026 12:05 am"), "2026-03-14T00:05:00+01:00");
        assert_eq!(shown("14 March 2026 9 PM"), "2026-03-14T21:00:00+01:00");
        assert_eq!(from_spreadsheet_days("46095,878472").unwrap(), "2026-03-14T21:05:00");
    }

    #[test]
    fn doubtful_times_are_refused() {
        assert!(shown("03/04/2026 09:00").contains("day/month or month/day"));
        for text in [
            "",
            "soon",
            "09:15",
            "2026-02-30",
            "14 March",
            "26-03-14",
            "2026-03-14 25:00",
            "2026-03-14 09:00 PST",
            "1e99",
        ] {
            assert!(shown(text).contains("is not a time"), "{text}: {}", shown(text));
        }
    }
}
