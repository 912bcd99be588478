//! When and how often a habit happens.

use core::fmt;

use serde::{Deserialize, Serialize};

use crate::time::{DaySet, MinuteOfDay};

/// A local window on certain weekdays. Displays as `weekdays, 08:45 to 09:30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Schedule {
    /// The days on which the window opens; it may close after midnight.
    pub days: DaySet,
    /// When the window opens.
    pub start: MinuteOfDay,
    /// How long it stays open: 120 at most.
    pub minutes: u16,
}

impl Schedule {
    /// When the window closes.
    pub const fn end(self) -> MinuteOfDay {
        MinuteOfDay::wrapping(self.start.get() as i64 + self.minutes as i64)
    }

    /// Halfway through the window.
    pub(crate) const fn middle(self) -> MinuteOfDay {
        MinuteOfDay::wrapping(self.start.get() as i64 + self.minutes as i64 / 2)
    }

    /// Whether the window is open at `minute`, whatever the day.
    pub(crate) const fn covers(self, minute: MinuteOfDay) -> bool {
        minute.minutes_after(self.start) < self.minutes
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} to {}", self.days, self.start, self.end())
    }
}

/// How often a habit happens. Displays as `daily`, `weekdays`, `3x/wk`, `weekly`, `monthly`, `every 14d` or `ad hoc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Frequency {
    /// Nearly every day.
    Daily,
    /// Nearly every day from Monday to Friday.
    Weekdays,
    /// On about this many days a week, from 2 to 6.
    TimesAWeek(u8),
    /// About once a week.
    Weekly,
    /// With no steady rate.
    AdHoc,
    /// Once a month.
    Monthly,
    /// Once in this many days.
    EveryDays(u8),
}

impl fmt::Display for Frequency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Daily => f.write_str("daily"),
            Self::Weekdays => f.write_str("weekdays"),
            Self::TimesAWeek(times) => write!(f, "{times}x/wk"),
            Self::Weekly => f.write_str("weekly"),
            Self::AdHoc => f.write_str("ad hoc"),
            Self::Monthly => f.write_str("monthly"),
            Self::EveryDays(days) => write!(f, "every {days}d"),
        }
    }
}
