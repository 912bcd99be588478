//! When a habit happens: one type, with a file for each kind.
//!
//! A kind implements [`Kind`] and has a `find` of its own. Then it needs a variant of [`When`], a line in [`find`],
//! and an arm in each `match` that the compiler points to.
#![cfg_attr(not(feature = "alloc"), allow(dead_code))]

mod weekly;

use core::{fmt, iter, ops::RangeInclusive};

use super::{
    schedule::{Calendar, MAX_WINDOWS, Schedules, Subject},
    stamp::Days,
};
use crate::{Confidence, Frequency, LocalDay, MinuteOfDay, Moment, Schedule, UtcOffset};

/// The slots in which a habit happens. Displays as `weekdays, 08:45 to 09:30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    Weekly(Schedule),
}

/// What each kind of [`When`] says of itself.
trait Kind {
    /// The day of its first slot on or after `day`.
    fn next_slot(&self, day: LocalDay) -> Option<LocalDay>;

    /// When a slot opens, and for how many minutes.
    fn hours(&self) -> (MinuteOfDay, u16);

    fn frequency(&self) -> Frequency;

    /// Its days in words, such as `weekends`.
    fn write_days(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// What its slots are called when they are counted, such as `weekend days`.
    fn write_slots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

/// A [`When`] that chance doesn't explain, with its evidence.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub when: When,
    /// The chance that the next slot is kept.
    pub confidence: Confidence,
    /// The days of the slots since the habit began.
    pub slots: Days,
    /// Those of them that were kept.
    pub kept: Days,
}

/// What every kind finds in the past of `subject`. A finding's identity rests on its place in this order.
pub(super) fn find(past: &Schedules<'_>, subject: Subject, calendar: &Calendar) -> heapless::Vec<Found, MAX_WINDOWS> {
    weekly::find(past, subject, calendar).take(MAX_WINDOWS).collect()
}

impl When {
    fn kind(&self) -> &dyn Kind {
        match self {
            Self::Weekly(schedule) => schedule,
        }
    }

    /// The released view, which only the weekly kind has.
    pub fn schedule(self) -> Option<Schedule> {
        match self {
            Self::Weekly(schedule) => Some(schedule),
        }
    }

    /// The released view of when a skill starts, for a habit whose `usual` time lies within these slots.
    #[cfg(feature = "alloc")]
    pub fn start(self, usual: MinuteOfDay) -> Option<crate::Start> {
        self.schedule().map(|schedule| weekly::start(schedule, usual))
    }

    /// The share of the slots of `other` that meet one of these, were these open for `overrun` minutes more.
    pub fn overlap(self, other: Self, overrun: u16) -> f32 {
        match (self, other) {
            (Self::Weekly(own), Self::Weekly(other)) => weekly::overlap(own, other, overrun),
        }
    }

    /// How far it is from `other`, in minutes.
    pub fn distance(self, other: Self) -> u32 {
        match (self, other) {
            (Self::Weekly(own), Self::Weekly(other)) => weekly::distance(own, other),
        }
    }

    /// The habit's slots once its skill runs at `other`.
    pub fn moved_to(self, other: Self) -> Self {
        match (self, other) {
            (Self::Weekly(own), Self::Weekly(other)) => Self::Weekly(weekly::moved(own, other)),
        }
    }

    /// When a slot opens.
    pub fn opens(self) -> MinuteOfDay {
        self.kind().hours().0
    }

    /// How long a slot stays open.
    pub fn minutes(self) -> u16 {
        self.kind().hours().1
    }

    /// The time of day this many `minutes` into a slot.
    pub fn after(self, minutes: u16) -> MinuteOfDay {
        MinuteOfDay::wrapping(i64::from(self.opens().get()) + i64::from(minutes))
    }

    /// Whether a slot is open at `minute`, whatever the day.
    pub fn covers(self, minute: MinuteOfDay) -> bool {
        minute.minutes_after(self.opens()) < self.minutes()
    }

    pub fn frequency(self) -> Frequency {
        self.kind().frequency()
    }

    /// The openings of its slots, from `day` on.
    pub fn slots_from(self, day: LocalDay, offset: UtcOffset) -> impl Iterator<Item = Moment> {
        iter::successors(self.kind().next_slot(day), move |day| self.kind().next_slot(day.plus(1)))
            .map(move |day| Moment::from_local(day, self.opens(), offset))
    }

    /// The openings of its slots on the `days` around today.
    pub fn slots_around(self, now: Moment, days: RangeInclusive<i32>) -> impl Iterator<Item = Moment> {
        let (first, last) = (now.day().plus(*days.start()), now.day().plus(*days.end()));
        // Counting too keeps it finite at the end of the calendar.
        self.slots_from(first, now.offset).take(days.count()).take_while(move |slot| slot.day() <= last)
    }

    /// As in `weekdays, morning`, which stays the same while the window drifts.
    pub fn roughly(self) -> impl fmt::Display {
        Written(move |f: &mut fmt::Formatter<'_>| {
            self.kind().write_days(f)?;
            write!(f, ", {}", self.after(self.minutes() / 2).part_of_day())
        })
    }

    /// As in `18 of the last 22 weekdays, 08:45 to 09:30`.
    pub fn evidence(self, kept: u32, chances: u32) -> impl fmt::Display {
        Written(move |f: &mut fmt::Formatter<'_>| {
            write!(f, "{kept} of the last {chances} ")?;
            self.kind().write_slots(f)?;
            self.write_hours(f)
        })
    }

    fn write_hours(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ", {} to {}", self.opens(), self.after(self.minutes()))
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().write_days(f)?;
        self.write_hours(f)
    }
}

/// Displays what a closure writes, with no allocation.
struct Written<F>(F);

impl<F: Fn(&mut fmt::Formatter<'_>) -> fmt::Result> fmt::Display for Written<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}
