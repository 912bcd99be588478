//! The weekly kind: a window on certain weekdays. `Schedule` and `Start` are its released views.

use core::fmt;

use super::{Found, Hours, Kind, When};
use crate::{
    DaySet, Frequency, LocalDay, Schedule,
    mining::schedule::{Calendar, ScheduleFit, Schedules, Subject},
};
#[cfg(feature = "alloc")]
use crate::{MinuteOfDay, Start, Weekday};

/// A differing weekday weighs as much as half an hour.
const MINUTES_PER_DIFFERING_DAY: u32 = 30;

/// The weekly windows of `subject`. The search, and its test against chance, are in `mining::schedule`.
pub(super) fn find(past: &Schedules<'_>, subject: Subject, calendar: &Calendar) -> impl Iterator<Item = Found> {
    let found = |ScheduleFit { schedule, confidence, slots, kept }| Found {
        when: When::Weekly(schedule),
        confidence,
        slots,
        kept,
    };
    past.windows(subject, calendar).into_iter().map(found)
}

impl Kind for Schedule {
    fn next_slot(&self, day: LocalDay) -> Option<LocalDay> {
        (0..7).map(|ahead| day.plus(ahead)).find(|day| self.days.contains(day.weekday()))
    }

    fn hours(&self) -> Hours {
        Hours::Window(self.start, self.minutes)
    }

    fn frequency(&self) -> Frequency {
        match self.days.len() {
            7 => Frequency::Daily,
            _ if self.days == DaySet::WEEKDAYS => Frequency::Weekdays,
            1 => Frequency::Weekly,
            times => Frequency::TimesAWeek(times as u8),
        }
    }

    fn write_days(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.days)
    }

    fn write_slots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.days {
            DaySet::DAILY => f.write_str("days"),
            DaySet::WEEKENDS => f.write_str("weekend days"),
            days if days == DaySet::WEEKDAYS || days.len() == 1 => self.write_days(f),
            days => write!(f, "chances ({days})"),
        }
    }
}

#[cfg(feature = "alloc")]
impl From<Start> for When {
    fn from(start: Start) -> Self {
        Self::Weekly(Schedule { days: start.days, start: start.at, minutes: super::hours::START_MINUTES })
    }
}

/// The `usual` time, to the nearest quarter of an hour if that is within the window.
#[cfg(feature = "alloc")]
pub(super) fn start(schedule: Schedule, usual: MinuteOfDay) -> Start {
    let rounded = |step: i64| MinuteOfDay::wrapping((i64::from(usual.get()) + step / 2) / step * step);
    let at = [rounded(15), rounded(5)].into_iter().find(|at| schedule.covers(*at)).unwrap_or(usual);
    let after_midnight = u8::from(at < schedule.start);
    let days = schedule.days.iter().filter_map(|day| Weekday::from_iso((day.iso() - 1 + after_midnight) % 7 + 1));
    Start { days: days.collect(), at }
}

/// The share of its days on which `other` meets `known`: the middle of one lies in the other.
pub(super) fn overlap(known: Schedule, other: Schedule, overrun: u16) -> f32 {
    let known = Schedule { minutes: known.minutes + overrun, ..known };
    // Windows that meet across midnight open on neighbouring days.
    let day_shift = libm::roundf((f32::from(known.start.get()) - f32::from(other.start.get())) / 1440.0) as i32;
    let doubled = u16::from(known.days.bits()) << 7 | u16::from(known.days.bits());
    let shared = (doubled >> (-day_shift).rem_euclid(7)) as u8 & other.days.bits();
    let meet = known.covers(other.middle()) || other.covers(known.middle());
    if meet { shared.count_ones() as f32 / other.days.len() as f32 } else { 0.0 }
}

pub(super) fn distance(a: Schedule, b: Schedule) -> u32 {
    u32::from(a.start.minutes_from(b.start)) + (a.days.bits() ^ b.days.bits()).count_ones() * MINUTES_PER_DIFFERING_DAY
}

/// `own` on the days of `to`, and opening with it unless that is within the window already.
pub(super) fn moved(own: Schedule, to: Schedule) -> Schedule {
    let is_within = own.covers(to.start) && own.start <= to.start;
    Schedule { days: to.days, start: if is_within { own.start } else { to.start }, ..own }
}

#[cfg(all(test, feature = "alloc"))]
mod tests {
    use alloc::{string::ToString, vec::Vec};

    use super::*;
    use crate::{Moment, UtcOffset};

    #[test]
    fn a_window_over_midnight_names_its_slots_and_describes_itself() {
        let when = When::Weekly(Schedule { days: DaySet::WEEKENDS, start: MinuteOfDay::wrapping(-30), minutes: 60 });
        // Day 0 was a Thursday.
        let thursday = Moment::from_local(LocalDay::from_number(0), MinuteOfDay::wrapping(600), UtcOffset::UTC);
        let days: Vec<_> = when.slots_around(thursday, -4..=9).map(|slot| slot.day().number()).collect();
        assert_eq!(days, [-4, 2, 3, 9]);
        assert_eq!(when.evidence(5, 6).to_string(), "5 of the last 6 weekend days, 23:30 to 00:30");
        assert_eq!(when.start(MinuteOfDay::wrapping(13)).unwrap().at, MinuteOfDay::wrapping(15));
    }
}
