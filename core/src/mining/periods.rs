//! The times of day at which a wording is used, in 32 bits.

use serde::{Deserialize, Serialize};

use crate::{MinuteOfDay, time::MINUTES_PER_DAY};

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
