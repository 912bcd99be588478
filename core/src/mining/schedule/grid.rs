//! The recent past as days by quarter hours, in which a window is tried with a few bit operations.

use crate::{MinuteOfDay, mining::stamp::Days};

pub(super) const QUARTERS_PER_DAY: usize = 96;
pub(super) const MINUTES_PER_QUARTER: u16 = 15;
/// The longest window: two hours.
pub(super) const MAX_QUARTERS: usize = 8;

/// The quarter hour that `minute` falls in.
pub(super) fn quarter_of(minute: MinuteOfDay) -> usize {
    usize::from(minute.get() / MINUTES_PER_QUARTER)
}

/// A run of quarter hours, which may cross midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    /// The first quarter, below [`QUARTERS_PER_DAY`].
    pub start: usize,
    pub len: usize,
}

impl Span {
    /// A span of `len` quarters that opens `shift` quarters after this one.
    pub fn moved(self, shift: isize, len: usize) -> Self {
        Self { start: (self.start as isize + shift).rem_euclid(QUARTERS_PER_DAY as isize) as usize, len }
    }

    /// Whether acts that need this span are spread too widely to be an appointment.
    pub fn is_loose(self) -> bool {
        self.len >= 6
    }

    /// The shifts, in quarter hours, by which the span could as well have been placed: up to a
    /// quarter of its length either way.
    pub fn neighbours(self) -> core::ops::RangeInclusive<isize> {
        let reach = (self.len / 4) as isize;
        -reach..=reach
    }

    /// Its quarters, counted from the midnight before it opens.
    pub fn quarters(self) -> core::ops::Range<usize> {
        self.start..self.start + self.len
    }

    /// Its quarters as bits, whatever the day.
    pub fn bits(self) -> u128 {
        let bits = ((1u128 << self.len) - 1) << self.start;
        bits & ((1 << QUARTERS_PER_DAY) - 1) | bits >> QUARTERS_PER_DAY
    }

    pub fn opens(self) -> MinuteOfDay {
        MinuteOfDay::wrapping(self.start as i64 * i64::from(MINUTES_PER_QUARTER))
    }

    pub fn minutes(self) -> u16 {
        self.len as u16 * MINUTES_PER_QUARTER
    }
}

/// For each quarter hour, the days on which something was done in it.
pub(super) struct Grid([Days; QUARTERS_PER_DAY]);

impl Grid {
    pub const EMPTY: Self = Self([Days::NONE; QUARTERS_PER_DAY]);

    pub fn mark(&mut self, quarter: usize, day: Days) {
        self.0[quarter] = self.0[quarter] | day;
    }

    /// The days on which `span` opened and something was done before it closed.
    pub fn hits(&self, span: Span) -> Days {
        self.shifted_hits(span, 0)
    }

    /// The [`Grid::hits`] of `span` moved by `shift` quarters, still by the day on which `span` opens.
    pub fn shifted_hits(&self, span: Span, shift: isize) -> Days {
        const DAY: isize = QUARTERS_PER_DAY as isize;
        let by_opening_day = |quarter: usize| match quarter as isize + shift {
            before @ ..0 => self.0[(before + DAY) as usize].morrows(),
            after @ DAY.. => self.0[(after - DAY) as usize].eves(),
            within => self.0[within as usize],
        };
        span.quarters().map(by_opening_day).collect()
    }

    /// The days on which anything was done.
    pub fn days(&self) -> Days {
        self.0.iter().copied().collect()
    }

    /// How many quarter hours of `days` were used.
    pub fn count(&self, days: Days) -> u32 {
        self.0.iter().filter(|used| !used.is_empty()).map(|used| (*used & days).len()).sum()
    }
}
