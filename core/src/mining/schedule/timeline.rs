//! When one job was done: a fading histogram, and a ring of its latest occurrences.

use heapless::Deque;
use serde::{Deserialize, Serialize};

use super::{
    grid::{Grid, MINUTES_PER_QUARTER, quarter_of},
    histogram::Histogram,
};
use crate::{
    MinuteOfDay,
    mining::{
        periods::Times,
        stamp::{Lookback, Stamp},
    },
};

/// The default lookback of a daily habit, and three weeks of a job that is done four times a day.
const RING: usize = 96;

/// The acts of one quarter hour: the first one's [`Stamp`], and in the low bits how many followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::mining) struct Occurrence(u32);

impl Occurrence {
    const REPEAT_BITS: u32 = u32::BITS - Stamp::BITS;
    const MOST_ACTS: u32 = 1 << Self::REPEAT_BITS;

    pub fn stamp(self) -> Stamp {
        Stamp(self.0 >> Self::REPEAT_BITS)
    }

    pub fn acts(self) -> u32 {
        self.0 % Self::MOST_ACTS + 1
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::mining) struct Timeline {
    pub(super) histogram: Histogram,
    ring: Deque<Occurrence, RING>,
    /// The acts that came with no usable time.
    pub undated: u32,
    /// The time of day of the first occurrence, which gives the job's windows a lasting order.
    pub anchor: MinuteOfDay,
    /// Whether any act came with a date alone, which is stamped as midnight.
    has_bare_dates: bool,
}

impl Timeline {
    pub const fn new() -> Self {
        Self {
            histogram: Histogram::EMPTY,
            ring: Deque::new(),
            undated: 0,
            anchor: MinuteOfDay::wrapping(0),
            has_bare_dates: false,
        }
    }

    /// Records an act, and says whether it was the job's first in its hour.
    pub(super) fn add(&mut self, stamp: Stamp, week: u16, has_time: bool) -> bool {
        let previous = self.ring.back().map(|last| last.stamp());
        let shares =
            |minutes: u16| previous.is_some_and(|last| last.0 / u32::from(minutes) == stamp.0 / u32::from(minutes));
        match self.ring.back_mut() {
            Some(last) if shares(MINUTES_PER_QUARTER) => last.0 += u32::from(last.acts() < Occurrence::MOST_ACTS),
            Some(_) => self.push(Occurrence(stamp.0 << Occurrence::REPEAT_BITS)),
            None => {
                self.anchor = stamp.minute();
                self.push(Occurrence(stamp.0 << Occurrence::REPEAT_BITS));
            }
        }
        self.has_bare_dates |= !has_time;
        let opens_hour = has_time && !shares(60);
        if opens_hour {
            self.histogram.add(stamp, week);
        }
        opens_hour
    }

    fn push(&mut self, occurrence: Occurrence) {
        if self.ring.is_full() {
            self.ring.pop_front();
        }
        self.ring.push_back(occurrence).ok();
    }

    /// Takes in the past of a job that turned out to be the same.
    pub(super) fn absorb(&mut self, other: Self, week: u16) {
        let mut all: heapless::Vec<Occurrence, { 2 * RING }> = self.ring.iter().chain(&other.ring).copied().collect();
        all.sort_unstable();
        self.ring.clear();
        all.into_iter().for_each(|occurrence| self.push(occurrence));
        self.histogram.absorb(other.histogram, week);
        self.undated = self.undated.saturating_add(other.undated);
        self.has_bare_dates |= other.has_bare_dates;
    }

    /// Hands the occurrences at `times` to a job that turned out to be another.
    pub(super) fn part(&mut self, times: Times, week: u16) -> Self {
        let mut parted = Self { has_bare_dates: self.has_bare_dates, ..Self::new() };
        for occurrence in core::mem::take(&mut self.ring) {
            if times.contains(occurrence.stamp()) {
                parted.histogram.add(occurrence.stamp(), week);
                parted.push(occurrence);
            } else {
                self.push(occurrence);
            }
        }
        self.histogram.subtract(&parted.histogram, week);
        parted.anchor = parted.ring.front().map_or(self.anchor, |first| first.stamp().minute());
        parted
    }

    /// Whether the time of day of one of its occurrences is known.
    #[cfg(feature = "alloc")]
    pub fn has_time(&self, stamp: Stamp) -> bool {
        !self.has_bare_dates || stamp.minute().get() > 0
    }

    /// When each occurrence began.
    pub fn stamps(&self) -> impl DoubleEndedIterator<Item = Stamp> {
        self.ring.iter().map(|occurrence| occurrence.stamp())
    }

    /// The occurrences that count as evidence.
    pub fn occurrences(&self, lookback: Lookback) -> impl Iterator<Item = Occurrence> + Clone + '_ {
        let (older, newer) = self.ring.as_slices();
        older.iter().chain(newer).copied().filter(move |occurrence| lookback.age(occurrence.stamp().day()).is_some())
    }

    /// Whether at least `count` occurrences count as evidence.
    pub(super) fn has(&self, count: u32, lookback: Lookback) -> bool {
        let mut counted = self.ring.iter().rev().filter(|occurrence| lookback.age(occurrence.stamp().day()).is_some());
        self.ring.len() >= count as usize && counted.nth(count as usize - 1).is_some()
    }

    pub(super) fn mark(&self, grid: &mut Grid, lookback: Lookback) {
        for stamp in self.stamps() {
            grid.mark(quarter_of(stamp.minute()), lookback.only(stamp.day()));
        }
    }
}
