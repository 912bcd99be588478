//! When a wording is used, which may show that it is another job than a wording that reads alike.

use serde::{Deserialize, Serialize};

use crate::{
    DaySet, MinuteOfDay, Moment,
    mining::periods::{Periods, Times},
    time::MINUTES_PER_DAY,
};

/// The mean time of day follows about this many latest uses.
const MEAN_USES: u32 = 8;
/// From this many uses of each wording, their means and weekdays say something.
const TELLING_USES: u32 = 6;
/// The squared distance of two times that are an hour and a half apart, on a clock face of radius 1.
const LEAST_DISTANCE: f32 = 0.15;
/// A wording that was used beside another this often, and in half of its uses, is no other way to say it.
const BESIDE_USES: u8 = 3;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Usage {
    /// The mean of its times as points on a 24-hour clock face of radius 127. A stray use hardly moves it.
    clock: [i8; 2],
    /// The bits of the weekdays on which it was used.
    weekdays: u8,
    /// In how many sittings a different wording of its job was used too.
    beside: u8,
}

impl Usage {
    pub const NONE: Self = Self { clock: [0; 2], weekdays: 0, beside: 0 };

    /// Notes the use at `time` that brings the count to `uses`.
    pub fn note(&mut self, time: Moment, uses: u32) {
        self.weekdays |= 1 << time.day().weekday().index();
        let step = 1.0 / uses.clamp(1, MEAN_USES) as f32;
        for (mean, part) in self.clock.iter_mut().zip(on_clock(time.minute())) {
            *mean = libm::roundf(f32::from(*mean) + step * (127.0 * part - f32::from(*mean))) as i8;
        }
    }

    pub fn note_beside(&mut self) {
        self.beside = self.beside.saturating_add(1);
    }

    /// The same, once it has left the wordings that it was used beside.
    pub fn alone(self) -> Self {
        Self { beside: 0, ..self }
    }

    /// Whether it is usually used beside another wording of its job.
    pub fn is_beside(self, uses: u32) -> bool {
        self.beside >= BESIDE_USES && 2 * u32::from(self.beside) >= uses
    }

    /// Whether the two keep to the same time of day, and were never used side by side.
    pub fn shares_slot(self, other: Self) -> bool {
        let (distance, scatter) = spread(self.mean(), other.mean());
        distance + scatter < 2.0 * LEAST_DISTANCE && self.beside == 0
    }

    fn mean(self) -> [f32; 2] {
        self.clock.map(|part| f32::from(part) / 127.0)
    }

    /// The times that are its own, if it and `other` keep to different weekdays or times of day after `uses` each.
    /// Times of day differ when their means are further apart than twice their scatter, plus 0.15.
    pub fn own_times(self, other: Self, uses: u32) -> Option<Times> {
        if uses < TELLING_USES || self.weekdays == 0 || other.weekdays == 0 {
            return None;
        }
        let (ours, theirs) = (self.mean(), other.mean());
        let (apart, scatter) = spread(ours, theirs);
        if apart >= 2.0 * scatter + LEAST_DISTANCE {
            let is_nearer = |minute| distance(on_clock(minute), ours) < distance(on_clock(minute), theirs);
            return Some(Times::daily(Periods::wherever(is_nearer)));
        }
        (self.weekdays & other.weekdays == 0)
            .then(|| Times { periods: Periods::ALL, days: DaySet::from_bits(self.weekdays) })
    }
}

fn on_clock(minute: MinuteOfDay) -> [f32; 2] {
    // Two parabolas are within 0.06 of a sine, and keep its tables out of the firmware.
    let wave = |minutes: u16| {
        let phase = f32::from(minutes % MINUTES_PER_DAY) / f32::from(MINUTES_PER_DAY) * 2.0 - 1.0;
        4.0 * phase * (1.0 - phase.abs())
    };
    let [x, y] = [minute.get(), minute.get() + MINUTES_PER_DAY / 4].map(wave);
    [x, y].map(|part| part / libm::sqrtf(x * x + y * y))
}

/// How far apart two mean times are, and how much their uses scatter: `|a - b|²` and `2 - |a|² - |b|²`.
fn spread(a: [f32; 2], b: [f32; 2]) -> (f32, f32) {
    (distance(a, b), 2.0 - distance(a, [0.0; 2]) - distance(b, [0.0; 2]))
}

/// The squared distance of two points.
fn distance([x, y]: [f32; 2], [u, v]: [f32; 2]) -> f32 {
    (x - u) * (x - u) + (y - v) * (y - v)
}
