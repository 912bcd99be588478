//! Choosing the hours and days in which a trigger's cue counts.

use crate::{DaySet, MinuteOfDay, mining::stamp::Stamp};

const BAND_HOURS: [usize; 6] = [2, 3, 4, 6, 8, 12];

// These were chosen by the `coverage` and `lives` checks of `benches/accuracy`, whose figures hardly move near them.
/// What a cue costs, and what it brings if the job follows: it is worth including while that is three times in five.
const CUE_COST: i32 = 3;
const KEPT_GAIN: i32 = 5;
/// What a limit to a band or to some days must gain. A few weekends say little.
const BAND_COST: i32 = KEPT_GAIN;
const DAYS_COST: i32 = 3 * KEPT_GAIN;

/// When a band opens and for how many minutes, if there is one, and the days.
pub(super) type Limits = (Option<(MinuteOfDay, u16)>, DaySet);

/// An hour of the working week or of the weekend.
#[derive(Clone, Copy)]
pub(super) struct Cell(u8);

impl Cell {
    pub fn of(stamp: Stamp) -> Self {
        Self(24 * u8::from(DaySet::WEEKENDS.contains(stamp.day().weekday())) + stamp.minute().hour())
    }
}

/// What including the cues of each [`Cell`] gains.
#[derive(Clone)]
pub(super) struct Gains([i32; 48]);

impl Gains {
    pub const NONE: Self = Self([0; 48]);

    /// Counts a cue, or with `-1` takes one back.
    pub fn add_cues(&mut self, cell: Cell, count: i32) {
        self.0[usize::from(cell.0)] -= CUE_COST * count;
    }

    /// Notes that the job followed a cue that was counted.
    pub fn keep(&mut self, cell: Cell) {
        self.0[usize::from(cell.0)] += KEPT_GAIN;
    }

    /// The limits that gain most, if any gain at all. Only with `may_be_all_day` is the whole day tried.
    pub fn best(&self, may_be_all_day: bool) -> Option<Limits> {
        // Most pairs of a cue and a job end here.
        if self.0.iter().sum::<i32>() <= 0 && self.0.iter().map(|gain| *gain.max(&0)).sum::<i32>() <= BAND_COST {
            return None;
        }
        // Running sums over two days, since a band may cross midnight.
        let mut sums = [[0; 2]; 49];
        for hour in 0..48 {
            sums[hour + 1] = [0, 1].map(|part| sums[hour][part] + self.0[24 * part + hour % 24]);
        }
        let bands = BAND_HOURS.into_iter().flat_map(|hours| (0..24).map(move |first| (first, hours)));
        let (mut most, mut best) = (0, None);
        for (first, hours) in may_be_all_day.then_some((0, 24)).into_iter().chain(bands) {
            let [working, weekend] = [0, 1].map(|part| sums[first + hours][part] - sums[first][part]);
            let cost = if hours < 24 { BAND_COST } else { 0 };
            let by_days = [working + weekend - cost, working - cost - DAYS_COST, weekend - cost - DAYS_COST];
            for (gain, days) in by_days.into_iter().zip([DaySet::DAILY, DaySet::WEEKDAYS, DaySet::WEEKENDS]) {
                if gain > most {
                    (most, best) = (gain, Some((first, hours, days)));
                }
            }
        }
        let (first, hours, days) = best?;
        Some(((hours < 24).then(|| (MinuteOfDay::wrapping(first as i64 * 60), hours as u16 * 60)), days))
    }
}
