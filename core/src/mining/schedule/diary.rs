//! When a category, or anything at all, was done. These are too busy for a ring of occurrences,
//! so each day is kept as a set of quarter hours.

use heapless::Deque;
use serde::{Deserialize, Serialize};

use super::{
    grid::{Grid, QUARTERS_PER_DAY, quarter_of},
    histogram::Histogram,
};
use crate::{
    LocalDay, MinuteOfDay,
    mining::stamp::{Days, Lookback, Stamp},
    state::{StateError, StateReader, StateWriter},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Page {
    day: LocalDay,
    /// A bit for each quarter hour.
    quarters: [u8; QUARTERS_PER_DAY / 8],
}

#[derive(Clone, Debug)]
pub(in crate::mining) struct Diary {
    pub(super) histogram: Histogram,
    /// The latest days with an act, in the order in which they were first seen.
    pages: Deque<Page, { Days::HORIZON as usize }>,
    /// How many days have had a page.
    pub(super) days: u32,
    /// The time of day of the first act, which gives the windows a lasting order.
    pub anchor: MinuteOfDay,
}

impl Diary {
    pub const fn new() -> Self {
        Self { histogram: Histogram::EMPTY, pages: Deque::new(), days: 0, anchor: MinuteOfDay::wrapping(0) }
    }

    pub(super) fn add(&mut self, stamp: Stamp, week: u16, has_time: bool) {
        if self.pages.is_empty() {
            self.anchor = stamp.minute();
        }
        let day = stamp.day();
        if !self.pages.iter().rev().any(|page| page.day == day) {
            if self.pages.is_full() {
                self.pages.pop_front();
            }
            self.pages.push_back(Page { day, quarters: Default::default() }).ok();
            self.days = self.days.wrapping_add(1);
        }
        let Some(page) = self.pages.iter_mut().rev().find(|page| has_time && page.day == day) else { return };
        let quarter = quarter_of(stamp.minute());
        let (byte, bit) = (&mut page.quarters[quarter / 8], quarter % 8);
        let same_hour = 0b1111 << (bit & 4);
        if *byte & same_hour == 0 {
            self.histogram.add(stamp, week);
        }
        *byte |= 1 << bit;
    }

    /// The days with an act.
    pub(super) fn active(&self, lookback: Lookback) -> Days {
        self.pages.iter().map(|page| lookback.only(page.day)).collect()
    }

    pub(super) fn mark(&self, grid: &mut Grid, lookback: Lookback) {
        for page in &self.pages {
            let (day, mut bytes) = (lookback.only(page.day), [0; 16]);
            bytes[..page.quarters.len()].copy_from_slice(&page.quarters);
            let mut quarters = u128::from_le_bytes(bytes);
            while quarters != 0 {
                grid.mark(quarters.trailing_zeros() as usize, day);
                quarters &= quarters - 1;
            }
        }
    }

    pub(super) fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        writer.put(&self.histogram)?;
        writer.put(&(self.pages.len() as u32))?;
        self.pages.iter().try_for_each(|page| writer.put(page))?;
        writer.put(&(self.days, self.anchor))
    }

    /// Reads a page at a time: decoding a whole diary would take much of a microcontroller's stack.
    pub(super) fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.histogram = reader.take()?;
        self.pages.clear();
        for _ in 0..reader.take::<u32>()? {
            self.pages.push_back(reader.take()?).map_err(|_| StateError)?;
        }
        (self.days, self.anchor) = reader.take()?;
        Ok(())
    }
}
