//! Local times in few bytes, and sets of recent days.

use core::ops::{BitAnd, BitOr, Not};

use serde::{Deserialize, Serialize};

use crate::{
    DaySet, LocalDay, MinuteOfDay, Moment, Weekday,
    time::{MINUTES_PER_DAY, UtcOffset},
};

/// A minute on the person's clock, counted from 1970. It fits [`Stamp::BITS`] bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Stamp(pub u32);

impl Stamp {
    /// Enough until the year 2225.
    pub const BITS: u32 = 27;

    /// `None` for a reading that no working clock gives.
    pub fn new(time: Moment) -> Option<Self> {
        let minutes = u32::try_from(time.local_minutes()).ok()?;
        (time.is_plausible() && minutes >> Self::BITS == 0).then_some(Self(minutes))
    }

    pub fn day(self) -> LocalDay {
        LocalDay::from_number((self.0 / u32::from(MINUTES_PER_DAY)) as i32)
    }

    pub fn minute(self) -> MinuteOfDay {
        MinuteOfDay::wrapping(self.0.into())
    }

    /// When a clock at `offset` showed this minute.
    pub fn at(self, offset: UtcOffset) -> Moment {
        Moment::from_local(self.day(), self.minute(), offset)
    }
}

/// The days that count as evidence at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lookback {
    pub now: Moment,
    today: LocalDay,
    days: u16,
}

impl Lookback {
    pub fn new(now: Moment, days: u16) -> Self {
        Self { now, today: now.day(), days }
    }

    /// How many days ago `day` was; `None` if it is too old, or still to come.
    pub fn age(&self, day: LocalDay) -> Option<u32> {
        let age = u32::try_from(i64::from(self.today.number()) - i64::from(day.number())).ok()?;
        (age <= self.days.into()).then_some(age)
    }

    /// The set of just `day`, if it counts.
    pub fn only(&self, day: LocalDay) -> Days {
        self.age(day).map_or(Days::NONE, Days::only)
    }

    /// The days that fall on one of `weekdays`.
    pub fn on(&self, weekdays: DaySet) -> Days {
        /// Bits 0, 7, 14 and so on.
        const EVERY_WEEK: u128 = (u128::MAX / 127) << 5 | 1;
        let today = self.today.weekday().index();
        Days(weekdays.iter().fold(0, |bits, weekday| bits | EVERY_WEEK << ((today + 7 - weekday.index()) % 7)))
    }

    /// The weekday `age` days ago.
    pub fn weekday(&self, age: u32) -> Weekday {
        self.today.plus(-(age as i32)).weekday()
    }

    /// Days from `stamp` until now.
    pub fn days_since(&self, stamp: Stamp) -> f32 {
        self.now.instant.days_since(stamp.at(self.now.offset).instant)
    }
}

/// A set of the last [`Days::HORIZON`] days, each known by its age: today is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Days(u128);

impl Days {
    pub const HORIZON: u32 = u128::BITS;
    pub const NONE: Self = Self(0);

    pub fn only(age: u32) -> Self {
        Self(1u128.checked_shl(age).unwrap_or(0))
    }

    /// The last `count` days, today among them.
    pub fn last(count: u32) -> Self {
        Self(Self::only(count).0.wrapping_sub(1))
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, age: u32) -> bool {
        !(self & Self::only(age)).is_empty()
    }

    /// The age of the latest day; [`Days::HORIZON`] if there is none.
    pub fn newest(self) -> u32 {
        self.0.trailing_zeros()
    }

    /// Every day from the oldest in the set until today.
    pub fn since_oldest(self) -> Self {
        Self::last(Self::HORIZON - self.0.leading_zeros())
    }

    /// Every day from the oldest in the set to the latest.
    pub fn span(self) -> Self {
        self.since_oldest() & !Self::last(self.newest())
    }

    /// The latest `count` days of the set.
    pub fn latest(self, count: usize) -> Self {
        self & Self::last(self.ages().nth(count).unwrap_or(Self::HORIZON))
    }

    /// The day before each day.
    pub fn eves(self) -> Self {
        Self(self.0 << 1)
    }

    /// The same weekday `weeks` before each day.
    pub fn weeks_before(self, weeks: u32) -> Self {
        Self(self.0 << (7 * weeks))
    }

    /// The day after each day.
    pub fn morrows(self) -> Self {
        Self(self.0 >> 1)
    }

    /// The ages, latest day first.
    pub fn ages(mut self) -> impl Iterator<Item = u32> {
        core::iter::from_fn(move || {
            let age = (!self.is_empty()).then(|| self.newest())?;
            self.0 &= self.0 - 1;
            Some(age)
        })
    }
}

impl BitAnd for Days {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Days {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Days {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl FromIterator<Days> for Days {
    fn from_iter<I: IntoIterator<Item = Days>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weekdays_select_their_own_days_whatever_today_is() {
        for today in (20_500..20_507).map(LocalDay::from_number) {
            let lookback = Lookback::new(Moment::from_local(today, MinuteOfDay::default(), UtcOffset::UTC), 90);
            for age in 0..Days::HORIZON {
                let weekend = DaySet::WEEKENDS.contains(today.plus(-(age as i32)).weekday());
                assert_eq!(lookback.on(DaySet::WEEKENDS).contains(age), weekend, "{age} days before {today:?}");
            }
        }
    }
}
