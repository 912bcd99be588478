//! The times of day at which a wording is used, in 32 bits.

use serde::{Deserialize, Serialize};

use super::stamp::Stamp;
use crate::{DaySet, MinuteOfDay, time::MINUTES_PER_DAY};

const MINUTES_PER_PERIOD: u16 = MINUTES_PER_DAY / u32::BITS as u16;
/// The most periods in a row that are one time of day.
const NARROW_PERIODS: u32 = 2;

/// A set of the day's 32 periods of 45 minutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Periods(u32);

impl Periods {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    /// The period of `minute`.
    pub fn of(minute: MinuteOfDay) -> Self {
        Self(1 << (minute.get() / MINUTES_PER_PERIOD))
    }

    /// The periods whose middle passes `test`.
    pub fn wherever(test: impl Fn(MinuteOfDay) -> bool) -> Self {
        let middles = (MINUTES_PER_PERIOD / 2..MINUTES_PER_DAY).step_by(MINUTES_PER_PERIOD.into());
        let passing = middles.map(|minute| MinuteOfDay::wrapping(minute.into())).filter(|minute| test(*minute));
        passing.map(Self::of).fold(Self::NONE, Self::with)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn contains(self, minute: MinuteOfDay) -> bool {
        self.0 & Self::of(minute).0 != 0
    }

    /// These periods and those beside them.
    pub fn widened(self) -> Self {
        Self(self.0 | self.0.rotate_left(1) | self.0.rotate_right(1))
    }

    /// Whether they are one time of day.
    pub fn is_narrow(self) -> bool {
        (3..=NARROW_PERIODS + 2).contains(&self.widened().len())
    }
}

/// Some periods on some weekdays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Times {
    pub periods: Periods,
    pub days: DaySet,
}

impl Times {
    pub fn daily(periods: Periods) -> Self {
        Self { periods, days: DaySet::DAILY }
    }

    pub fn contains(self, stamp: Stamp) -> bool {
        self.periods.contains(stamp.minute()) && self.days.contains(stamp.day().weekday())
    }
}
