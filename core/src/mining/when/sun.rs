//! The sun's kind: so many minutes before or after it rises or sets.

use alloc::vec::Vec;
use core::fmt;

use super::{
    Hours, Kind, When,
    contest::Candidate,
    history::{History, reliability},
    hours::{START_MINUTES, fitted_span},
};
use crate::{
    DaySet, Frequency, LocalDay, MinuteOfDay, Moment, Place, UtcOffset,
    mining::{
        schedule::Calendar,
        stamp::{Days, Stamp},
    },
    stats::binomial_tail,
};

/// Further from the sun than this, a habit has nothing to do with it.
const FARTHEST_MINUTES: i32 = 180;
const WIDEST_MINUTES: i32 = 120;
const LEAST_KEPT: usize = 10;
/// The log-likelihood ratio by which the sun must beat the clock.
const LEAST_LEAD: f32 = 7.0;
/// The openings, sets of days and two events that could have been picked.
const TRIES: f64 = 150.0;
const WAKING_MINUTES: f32 = 960.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sun {
    pub rises: bool,
    /// Minutes after the sun; negative for before.
    pub offset: i16,
    /// How far a slot reaches to each side of that; 0 for a skill's start.
    pub reach: u16,
    pub days: DaySet,
    pub place: Place,
}

impl Sun {
    pub fn name(self) -> &'static str {
        if self.rises { "sunrise" } else { "sunset" }
    }

    fn as_days(&self) -> &dyn Kind {
        &self.days
    }
}

impl Kind for Sun {
    fn next_slot(&self, day: LocalDay) -> Option<LocalDay> {
        self.as_days().next_slot(day)
    }

    fn hours(&self) -> Hours {
        let at_equinox = if self.rises { 6 * 60 } else { 18 * 60 } + i64::from(self.offset) - i64::from(self.reach);
        Hours::Window(
            MinuteOfDay::wrapping(at_equinox),
            if self.reach == 0 { START_MINUTES } else { self.reach.saturating_mul(2) },
        )
    }

    fn opening(&self, day: LocalDay, offset: UtcOffset) -> Option<Moment> {
        let sun = self.place.sun(day, offset.minutes(), self.rises)?;
        Some(Moment::new(sun, offset).plus_minutes(i64::from(self.offset) - i64::from(self.reach)))
    }

    fn frequency(&self) -> Frequency {
        self.as_days().frequency()
    }

    fn write_days(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.days)
    }

    fn write_slots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_days().write_slots(f)
    }

    fn write_hours(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            0 => write!(f, " at {}", self.name()),
            ..0 => write!(f, ", {} minutes before {}", self.offset.unsigned_abs(), self.name()),
            after => write!(f, ", {after} minutes after {}", self.name()),
        }?;
        if self.reach == 0 { Ok(()) } else { write!(f, ", give or take {}", self.reach) }
    }
}

/// When the sun rose and set on each recent day, in minutes on the person's clock since 1970.
pub(in crate::mining) struct Almanac {
    place: Place,
    /// By the age of the day: sunrise, then sunset.
    by_age: Vec<[Option<i64>; 2]>,
}

impl Almanac {
    /// `offset_on` says how the person's clock stood on a day.
    pub fn new(place: Place, calendar: &Calendar, offset_on: impl Fn(LocalDay) -> UtcOffset) -> Self {
        let day = |age: u32| {
            let day = calendar.lookback.now.day().plus(-(age as i32));
            let offset = offset_on(day);
            [true, false]
                .map(|rises| Some(Moment::new(place.sun(day, offset.minutes(), rises)?, offset).local_minutes()))
        };
        Self { place, by_age: (0..Days::HORIZON).map(day).collect() }
    }

    fn sun(&self, age: u32, rises: bool) -> Option<i64> {
        self.by_age.get(age as usize)?[usize::from(!rises)]
    }
}

/// An act near the sun.
struct Near {
    stamp: Stamp,
    /// The age of the sun's day.
    age: u32,
    minutes_after: i32,
}

/// The habit in `history` that follows sunrise or sunset more closely than the clock, if its chance is below `allowance`.
pub(super) fn find(
    history: &History,
    calendar: &Calendar,
    almanac: &Almanac,
    rises: bool,
    allowance: f64,
) -> Option<Candidate> {
    let lookback = calendar.lookback;
    let near = |(stamp, has_time): &(Stamp, bool)| {
        let age = lookback.age(stamp.day()).filter(|_| *has_time)?;
        [age, age + 1].into_iter().find_map(|age| {
            let minutes_after = (i64::from(stamp.0) - almanac.sun(age, rises)?) as i32;
            (minutes_after.abs() <= FARTHEST_MINUTES).then_some(Near { stamp: *stamp, age, minutes_after })
        })
    };
    let mut acts: Vec<Near> = history.acts.iter().filter_map(near).collect();
    if acts.len() < LEAST_KEPT || lead_over_clock(&acts, calendar) < LEAST_LEAD {
        return None;
    }
    let mut offsets: Vec<i32> = acts.iter().map(|act| act.minutes_after).collect();
    offsets.sort_unstable();
    let (opens, width) = fitted_span(&offsets, 5, WIDEST_MINUTES)?;
    let (offset, reach) = ((opens + width / 2 + 2).div_euclid(5) * 5, (width / 2 + 4) / 5 * 5);
    acts.retain(|act| (offset - reach..offset + reach).contains(&act.minutes_after));
    let kept: Days = acts.iter().map(|act| Days::only(act.age)).collect();
    let has_closed = |age: &u32| {
        almanac.sun(*age, rises).is_some_and(|sun| sun + i64::from(offset + reach) <= lookback.now.local_minutes())
    };
    let closed: Days = (calendar.active & kept.since_oldest()).ages().filter(has_closed).map(Days::only).collect();
    let is_usual = |part: &DaySet| 2 * (kept & lookback.on(*part)).len() > (closed & lookback.on(*part)).len();
    let days: DaySet =
        [DaySet::WEEKDAYS, DaySet::WEEKENDS].into_iter().filter(is_usual).flat_map(DaySet::iter).collect();
    let slots = (closed | kept) & lookback.on(days);
    let record: Vec<bool> = slots.ages().map(|age| kept.contains(age)).collect();
    let kept = (kept & slots).len();
    let all = history.acts.iter().filter(|(stamp, _)| !(lookback.only(stamp.day()) & slots).is_empty()).count();
    let by_chance = -libm::expm1f(-(all as f32) / slots.len().max(1) as f32 * 2.0 * reach as f32 / WAKING_MINUTES);
    if (kept as usize) < LEAST_KEPT || binomial_tail(kept, slots.len(), by_chance.into()) * TRIES > allowance {
        return None;
    }
    let when = When::Sun(Sun { rises, offset: offset as i16, reach: reach as u16, days, place: almanac.place });
    let (confidence, counts) = (reliability(record.iter().rev().copied()), (kept as usize, record.len()));
    Some(Candidate::new(when, confidence, counts, acts.iter().map(|act| act.stamp).collect()))
}

/// `n · ln(clock / sun)` for the mean distances of `n` acts from their median by each: Laplace's log-likelihood ratio.
fn lead_over_clock(acts: &[Near], calendar: &Calendar) -> f32 {
    let spread = |mut values: Vec<i32>| {
        values.sort_unstable();
        let median = values[values.len() / 2];
        // A stray act says nothing for either, and nobody is exact to the minute.
        values.iter().map(|value| (value - median).abs().min(60) as f32).sum::<f32>() / values.len() as f32 + 1.0
    };
    let today = i64::from(calendar.lookback.now.day().number());
    let on_the_clock = |act: &Near| (i64::from(act.stamp.0) - (today - i64::from(act.age)) * 1440) as i32;
    let (clock, sun) =
        (spread(acts.iter().map(on_the_clock).collect()), spread(acts.iter().map(|act| act.minutes_after).collect()));
    acts.len() as f32 * libm::logf(clock / sun)
}
