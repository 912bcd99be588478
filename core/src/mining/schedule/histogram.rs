//! A fading count of the hours of the week in which something was done.

use serde::{Deserialize, Serialize};

use crate::{confidence::fading, mining::stamp::Stamp};

/// Counts by weekday, Monday first, and by hour.
#[cfg(feature = "alloc")]
pub(crate) type HeatMap = [[u16; 24]; 7];

/// Ages in weeks of seven active days, so neither a holiday nor a clock that jumps wipes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Histogram {
    cells: [[u8; 24]; 7],
    /// The week up to which the cells are faded.
    week: u16,
}

impl Histogram {
    pub const EMPTY: Self = Self { cells: [[0; 24]; 7], week: 0 };
    /// What an hour adds. One that is used every week levels off at 215, within a byte.
    pub const UNIT: u8 = 32;

    /// Counts the hour of `stamp`.
    pub fn add(&mut self, stamp: Stamp, week: u16) {
        self.fade_to(week);
        let cell = &mut self.cells[stamp.day().weekday().index()][usize::from(stamp.minute().hour())];
        *cell = cell.saturating_add(Self::UNIT);
    }

    pub fn absorb(&mut self, mut other: Self, week: u16) {
        self.fade_to(week);
        other.fade_to(week);
        for (cell, more) in self.cells.as_flattened_mut().iter_mut().zip(other.cells.as_flattened()) {
            *cell = cell.saturating_add(*more);
        }
    }

    /// Takes out the counts of `part`, which stand as of `week`.
    pub fn subtract(&mut self, part: &Self, week: u16) {
        self.fade_to(week);
        for (cell, less) in self.cells.as_flattened_mut().iter_mut().zip(part.cells.as_flattened()) {
            *cell = cell.saturating_sub(*less);
        }
    }

    /// The share of the counts that is left in `week`.
    pub fn left_in(&self, week: u16) -> f32 {
        fading(7.0 * f32::from(week.wrapping_sub(self.week)))
    }

    fn fade_to(&mut self, week: u16) {
        if week != self.week {
            let left = (self.left_in(week) * 256.0) as u16;
            self.cells.as_flattened_mut().iter_mut().for_each(|cell| *cell = ((u16::from(*cell) * left) >> 8) as u8);
            self.week = week;
        }
    }

    /// The counts of all weekdays together, as they stood at the last addition.
    pub fn by_hour(&self) -> [u16; 24] {
        core::array::from_fn(|hour| self.cells.iter().map(|day| u16::from(day[hour])).sum())
    }

    #[cfg(feature = "alloc")]
    pub fn heat_map(&self) -> HeatMap {
        self.cells.map(|day| day.map(u16::from))
    }
}
