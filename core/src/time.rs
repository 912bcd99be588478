//! Instants, offsets and local calendar units. Zones and parsing belong to the host.

use core::fmt;

use serde::{Deserialize, Serialize};

pub(crate) const MILLIS_PER_MINUTE: i64 = 60_000;
pub(crate) const MILLIS_PER_DAY: i64 = 86_400_000;
pub(crate) const MINUTES_PER_DAY: u16 = 1440;
/// The pause that ends a session when events name none.
pub(crate) const SESSION_GAP_MILLIS: i64 = 30 * MILLIS_PER_MINUTE;
/// 1980-01-01. A board with no clock battery boots in 1970, and no real log is that old.
const EARLIEST_PLAUSIBLE: Timestamp = Timestamp(315_532_800_000);

/// An instant, in milliseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Timestamp(i64);

impl Timestamp {
    /// Later than any event.
    #[cfg(feature = "alloc")]
    pub(crate) const MAX: Self = Self(i64::MAX);

    /// The instant `millis` after the Unix epoch.
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// Milliseconds since the Unix epoch.
    pub const fn millis(self) -> i64 {
        self.0
    }

    /// This instant moved by `minutes`, which may be negative.
    pub const fn plus_minutes(self, minutes: i64) -> Self {
        Self(self.0.saturating_add(minutes.saturating_mul(MILLIS_PER_MINUTE)))
    }

    /// Milliseconds from `earlier` to this instant; negative if `earlier` is later.
    pub const fn millis_since(self, earlier: Self) -> i64 {
        self.0.saturating_sub(earlier.0)
    }

    /// Days from `earlier` to this instant, never negative.
    pub(crate) fn days_since(self, earlier: Self) -> f32 {
        self.millis_since(earlier).max(0) as f32 / MILLIS_PER_DAY as f32
    }
}

/// Minutes east of UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct UtcOffset(i16);

impl UtcOffset {
    /// No offset.
    pub const UTC: Self = Self(0);

    /// `None` beyond 18 hours either way.
    pub const fn from_minutes(minutes: i32) -> Option<Self> {
        if minutes.unsigned_abs() <= 18 * 60 { Some(Self(minutes as i16)) } else { None }
    }

    /// Minutes east of UTC.
    pub const fn minutes(self) -> i32 {
        self.0 as i32
    }
}

/// An instant with the person's offset at that instant: habits live in local time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Moment {
    /// When it was.
    pub instant: Timestamp,
    /// What the person's clock added to UTC.
    pub offset: UtcOffset,
}

impl Moment {
    /// `instant` as seen on a clock at `offset`.
    pub const fn new(instant: Timestamp, offset: UtcOffset) -> Self {
        Self { instant, offset }
    }

    /// The moment when a clock at `offset` shows `minute` on `day`.
    pub const fn from_local(day: LocalDay, minute: MinuteOfDay, offset: UtcOffset) -> Self {
        let midnight = Timestamp(day.0 as i64 * MILLIS_PER_DAY);
        Self::new(midnight.plus_minutes(minute.0 as i64 - offset.0 as i64), offset)
    }

    /// This moment moved by `minutes`, at the same offset.
    pub const fn plus_minutes(self, minutes: i64) -> Self {
        Self::new(self.instant.plus_minutes(minutes), self.offset)
    }

    /// Minutes since 1970-01-01 00:00 on the person's clock.
    pub(crate) const fn local_minutes(self) -> i64 {
        self.instant.0.div_euclid(MILLIS_PER_MINUTE) + self.offset.0 as i64
    }

    /// The day on the person's calendar.
    pub const fn day(self) -> LocalDay {
        LocalDay(self.local_minutes().div_euclid(MINUTES_PER_DAY as i64) as i32)
    }

    /// The time on the person's clock.
    pub const fn minute(self) -> MinuteOfDay {
        MinuteOfDay::wrapping(self.local_minutes())
    }

    /// The start of this quarter of an hour on the person's clock.
    pub(crate) const fn quarter_hour(self) -> Self {
        let minute = self.minute().0;
        Self::from_local(self.day(), MinuteOfDay(minute - minute % 15), self.offset)
    }

    /// Whether it is midnight to the millisecond, which is how a date with no time of day is read.
    pub(crate) fn is_bare_date(self) -> bool {
        self == Self::from_local(self.day(), MinuteOfDay(0), self.offset)
    }

    /// False for a reading of a clock that was never set.
    pub fn is_plausible(self) -> bool {
        self.instant >= EARLIEST_PLAUSIBLE
    }
}

#[cfg(feature = "chrono")]
impl<Tz: chrono::TimeZone> From<chrono::DateTime<Tz>> for Moment {
    fn from(time: chrono::DateTime<Tz>) -> Self {
        use chrono::Offset;
        let minutes = time.offset().fix().local_minus_utc() / 60;
        Self::new(Timestamp(time.timestamp_millis()), UtcOffset(minutes as i16))
    }
}

/// A day on the person's calendar, counted from 1970-01-01.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LocalDay(i32);

impl LocalDay {
    /// The day `number` days after 1970-01-01.
    pub const fn from_number(number: i32) -> Self {
        Self(number)
    }

    /// Days since 1970-01-01.
    pub const fn number(self) -> i32 {
        self.0
    }

    /// This day moved by `days`, which may be negative.
    pub const fn plus(self, days: i32) -> Self {
        Self(self.0.saturating_add(days))
    }

    /// The day of the week.
    pub const fn weekday(self) -> Weekday {
        // 1970-01-01 was a Thursday.
        Weekday((self.0 as i64 + 3).rem_euclid(7) as u8)
    }
}

/// A time of day, in minutes after local midnight. Displays as `08:45`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MinuteOfDay(u16);

impl MinuteOfDay {
    /// `None` unless `hour` and `minute` name a time of day.
    pub const fn new(hour: u8, minute: u8) -> Option<Self> {
        if hour < 24 && minute < 60 { Some(Self(hour as u16 * 60 + minute as u16)) } else { None }
    }

    /// The time `minutes` after some midnight.
    pub const fn wrapping(minutes: i64) -> Self {
        Self(minutes.rem_euclid(MINUTES_PER_DAY as i64) as u16)
    }

    /// Minutes after midnight.
    pub const fn get(self) -> u16 {
        self.0
    }

    /// The hour, 0 to 23.
    pub const fn hour(self) -> u8 {
        (self.0 / 60 % 24) as u8
    }

    /// Minutes from `earlier` forward to this time, across midnight if need be.
    pub(crate) const fn minutes_after(self, earlier: Self) -> u16 {
        Self::wrapping(self.0 as i64 - earlier.0 as i64).0
    }

    /// Minutes between this time and `other`, the short way round the clock.
    pub(crate) fn minutes_from(self, other: Self) -> u16 {
        self.minutes_after(other).min(other.minutes_after(self))
    }

    /// "morning" (5 to 11), "afternoon" (12 to 16), "evening" (17 to 20) or "night".
    pub const fn part_of_day(self) -> &'static str {
        match self.hour() {
            5..=11 => "morning",
            12..=16 => "afternoon",
            17..=20 => "evening",
            _ => "night",
        }
    }
}

impl fmt::Display for MinuteOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.hour(), self.0 % 60)
    }
}

/// A day of the week.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Weekday(u8);

impl Weekday {
    /// The weekday with this ISO number: Monday is 1, Sunday 7.
    pub const fn from_iso(number: u8) -> Option<Self> {
        if matches!(number, 1..=7) { Some(Self(number - 1)) } else { None }
    }

    /// The ISO number: Monday is 1, Sunday 7.
    pub const fn iso(self) -> u8 {
        self.0 + 1
    }

    /// Monday is 0, Sunday 6.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The English name.
    pub const fn name(self) -> &'static str {
        ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"][self.index()]
    }
}

/// A set of weekdays. Displays as `daily`, `weekdays`, `weekends`, `Mondays` or `Tue, Thu`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DaySet(u8);

impl DaySet {
    /// All seven days.
    pub const DAILY: Self = Self(0b111_1111);
    /// Monday to Friday.
    pub const WEEKDAYS: Self = Self(0b001_1111);
    /// Saturday and Sunday.
    pub const WEEKENDS: Self = Self(0b110_0000);

    /// The set whose bit 0 is Monday.
    pub(crate) const fn from_bits(bits: u8) -> Self {
        Self(bits & Self::DAILY.0)
    }

    /// Bit 0 is Monday.
    pub(crate) const fn bits(self) -> u8 {
        self.0
    }

    /// Whether `day` is in the set.
    pub const fn contains(self, day: Weekday) -> bool {
        self.0 >> day.0 & 1 == 1
    }

    /// How many days the set holds.
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether the set holds no day.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The days, Monday first.
    pub fn iter(self) -> impl Iterator<Item = Weekday> {
        (0..7).map(Weekday).filter(move |day| self.contains(*day))
    }
}

impl FromIterator<Weekday> for DaySet {
    fn from_iter<I: IntoIterator<Item = Weekday>>(days: I) -> Self {
        Self(days.into_iter().fold(0, |bits, day| bits | 1 << day.0))
    }
}

impl fmt::Display for DaySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::DAILY => f.write_str("daily"),
            Self::WEEKDAYS => f.write_str("weekdays"),
            Self::WEEKENDS => f.write_str("weekends"),
            _ => self.iter().enumerate().try_for_each(|(position, day)| match (self.len(), position) {
                (1, _) => write!(f, "{}s", day.name()),
                (_, 0) => write!(f, "{:.3}", day.name()),
                _ => write!(f, ", {:.3}", day.name()),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::string::ToString;

    use super::*;

    #[test]
    fn the_offset_decides_the_day_and_the_time() {
        // Sunday 2026-02-15 23:30 UTC.
        let instant = Timestamp::from_millis(1_771_198_200_000);
        let berlin = Moment::new(instant, UtcOffset::from_minutes(60).unwrap());
        assert_eq!(Moment::new(instant, UtcOffset::UTC).day().weekday().name(), "Sunday");
        assert_eq!(berlin.day().weekday().name(), "Monday");
        assert_eq!(berlin.minute().to_string(), "00:30");
        assert_eq!(Moment::from_local(berlin.day(), berlin.minute(), berlin.offset), berlin);
    }

    #[test]
    fn day_sets_read_as_people_say_them() {
        let said = |days: &[u8]| days.iter().filter_map(|d| Weekday::from_iso(*d)).collect::<DaySet>().to_string();
        assert_eq!(said(&[1]), "Mondays");
        assert_eq!(said(&[2, 4]), "Tue, Thu");
        assert_eq!(said(&[1, 2, 3, 4, 5]), "weekdays");
    }

    #[cfg(feature = "chrono")]
    #[test]
    fn a_chrono_time_keeps_its_offset() {
        let zone = chrono::FixedOffset::east_opt(19_800).unwrap();
        let moment = Moment::from(chrono::DateTime::from_timestamp(1_771_198_200, 0).unwrap().with_timezone(&zone));
        assert_eq!(moment.minute().to_string(), "05:00");
    }
}
