//! When a habit happens: one type, with a file for each kind.
//!
//! A kind implements [`Kind`] and has a `find` of its own. Then it needs a variant of [`When`], a line in `contest`,
//! and an arm in each `match` that the compiler points to. Only the weekly kind is found without an allocator.
#![cfg_attr(not(feature = "alloc"), allow(dead_code))]

#[cfg(feature = "alloc")]
mod bands;
#[cfg(feature = "alloc")]
pub(super) mod contest;
#[cfg(feature = "alloc")]
mod days;
#[cfg(feature = "alloc")]
mod history;
mod hours;
#[cfg(feature = "alloc")]
mod interval;
#[cfg(feature = "alloc")]
mod monthly;
#[cfg(feature = "alloc")]
pub(super) mod ruled_out;
#[cfg(feature = "alloc")]
mod sun;
#[cfg(feature = "alloc")]
mod trigger;
mod weekly;

use core::{fmt, iter, ops::RangeInclusive};

pub(crate) use self::hours::Hours;
#[cfg(feature = "alloc")]
pub(crate) use self::{
    interval::Interval,
    monthly::{MonthDay, Monthly, Slack},
    sun::Sun,
    trigger::Trigger,
};
use super::{
    schedule::{Calendar, MAX_WINDOWS, Schedules, Subject},
    stamp::Days,
};
use crate::{Confidence, Frequency, LocalDay, MinuteOfDay, Moment, Schedule, UtcOffset};

/// A job that was done this long before its slot was done early, and isn't due.
pub(crate) const EARLY_MINUTES: i64 = 60;
/// How far apart two habits of different kinds count as.
const OTHER_KIND_MINUTES: u32 = 1440;

/// The slots in which a habit happens, or at which a skill starts. Displays as `weekdays, 08:45 to 09:30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    Weekly(Schedule),
    /// On these weekdays, at no particular time.
    #[cfg(feature = "alloc")]
    Days(crate::DaySet),
    #[cfg(feature = "alloc")]
    Monthly(Monthly),
    #[cfg(feature = "alloc")]
    Interval(Interval),
    #[cfg(feature = "alloc")]
    Sun(Sun),
    /// Soon after something else, which is kept beside it.
    #[cfg(feature = "alloc")]
    Trigger(Trigger),
}

/// What each kind of [`When`] says of itself.
trait Kind {
    /// The day on which its first slot on or after `day` opens.
    fn next_slot(&self, day: LocalDay) -> Option<LocalDay>;

    /// When a slot opens and for how long; roughly, if that differs from day to day.
    fn hours(&self) -> Hours;

    /// When the slot of `day` opens.
    fn opening(&self, day: LocalDay, offset: UtcOffset) -> Option<Moment> {
        Some(Moment::from_local(day, self.hours().opens(), offset))
    }

    fn early_minutes(&self) -> i64 {
        EARLY_MINUTES
    }

    fn frequency(&self) -> Frequency;

    /// Its days in words, such as `weekends`.
    fn write_days(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// What its slots are called when they are counted, such as `weekend days`.
    fn write_slots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// What follows its days or its slots.
    fn write_hours(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.hours())
    }
}

/// A weekly [`When`] that chance doesn't explain, with its evidence.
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

/// The weekly windows in the past of `subject`. A finding's identity rests on its place in this order.
pub(super) fn find(past: &Schedules<'_>, subject: Subject, calendar: &Calendar) -> heapless::Vec<Found, MAX_WINDOWS> {
    weekly::find(past, subject, calendar).take(MAX_WINDOWS).collect()
}

impl When {
    fn kind(&self) -> &dyn Kind {
        match self {
            Self::Weekly(schedule) => schedule,
            #[cfg(feature = "alloc")]
            Self::Days(days) => days,
            #[cfg(feature = "alloc")]
            Self::Monthly(monthly) => monthly,
            #[cfg(feature = "alloc")]
            Self::Interval(interval) => interval,
            #[cfg(feature = "alloc")]
            Self::Sun(sun) => sun,
            #[cfg(feature = "alloc")]
            Self::Trigger(trigger) => trigger,
        }
    }

    /// The released view, which only the weekly kind has.
    pub fn schedule(self) -> Option<Schedule> {
        match self {
            Self::Weekly(schedule) => Some(schedule),
            #[cfg(feature = "alloc")]
            _ => None,
        }
    }

    /// The share of the slots of `other` that meet one of these, were these open for `overrun` minutes more.
    pub fn overlap(self, other: Self, overrun: u16) -> f32 {
        match self.schedule().zip(other.schedule()) {
            Some((own, other)) => weekly::overlap(own, other, overrun),
            None => f32::from(self.distance(other) <= u32::from(self.minutes().saturating_add(overrun).min(180))),
        }
    }

    /// How far it is from `other`, in minutes. A day between two monthly habits counts as four hours.
    pub fn distance(self, other: Self) -> u32 {
        match (self, other) {
            (Self::Weekly(own), Self::Weekly(other)) => weekly::distance(own, other),
            #[cfg(feature = "alloc")]
            (Self::Monthly(own), Self::Monthly(other)) => 240 * own.days_from(other),
            #[cfg(feature = "alloc")]
            (Self::Sun(own), Self::Sun(other)) if own.rises == other.rises => own.offset.abs_diff(other.offset).into(),
            #[cfg(feature = "alloc")]
            (Self::Trigger(own), Self::Trigger(other)) => own.minutes_from(other),
            #[cfg(feature = "alloc")]
            (Self::Days(_), Self::Days(_)) | (Self::Interval(_), Self::Interval(_)) => 0,
            #[cfg(feature = "alloc")]
            _ => OTHER_KIND_MINUTES,
        }
    }

    /// When a slot opens.
    pub fn opens(self) -> MinuteOfDay {
        self.kind().hours().opens()
    }

    /// How long a slot stays open.
    pub fn minutes(self) -> u16 {
        self.kind().hours().minutes()
    }

    /// Whether its slots are whole days.
    pub fn is_all_day(self) -> bool {
        matches!(self.kind().hours(), Hours::Days(_))
    }

    /// How long before a slot its job counts as done early.
    pub fn early_minutes(self) -> i64 {
        self.kind().early_minutes()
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

    /// The openings of its slots on the `days` around today.
    pub fn slots_around(self, now: Moment, days: RangeInclusive<i32>) -> impl Iterator<Item = Moment> {
        let (first, last) = (now.day().plus(*days.start()), now.day().plus(*days.end()));
        iter::successors(self.kind().next_slot(first), move |day| self.kind().next_slot(day.plus(1)))
            // Counting too keeps it finite at the end of the calendar.
            .take(days.count())
            .take_while(move |day| *day <= last)
            .filter_map(move |day| self.kind().opening(day, now.offset))
    }

    /// As in `weekdays, morning`, which stays the same while the window drifts.
    pub fn roughly(self) -> impl fmt::Display {
        Written(move |f: &mut fmt::Formatter<'_>| {
            self.kind().write_days(f)?;
            match self {
                #[cfg(feature = "alloc")]
                Self::Sun(sun) => write!(f, ", around {}", sun.name()),
                _ if self.is_all_day() => Ok(()),
                _ => write!(f, ", {}", self.after(self.minutes() / 2).part_of_day()),
            }
        })
    }

    /// As in `18 of the last 22 weekdays, 08:45 to 09:30`.
    pub fn evidence(self, kept: u32, chances: u32) -> impl fmt::Display {
        Written(move |f: &mut fmt::Formatter<'_>| {
            write!(f, "{kept} of the last {chances} ")?;
            self.kind().write_slots(f)?;
            self.kind().write_hours(f)
        })
    }
}

#[cfg(feature = "alloc")]
impl When {
    /// When a skill starts whose habit has no time of day.
    pub const DEFAULT_TIME: MinuteOfDay = MinuteOfDay::wrapping(9 * 60);

    /// Whether its skill starts at a [`Start`](crate::Start), and so can share one with the job's other windows.
    pub fn is_by_weekday(self) -> bool {
        matches!(self, Self::Weekly(_) | Self::Days(_))
    }

    /// The released view of when a skill starts, for a habit whose `usual` time lies within these slots.
    pub fn start(self, usual: MinuteOfDay) -> Option<crate::Start> {
        match self {
            Self::Weekly(schedule) => Some(weekly::start(schedule, usual)),
            Self::Days(days) => Some(crate::Start { days, at: hours::rounded(usual) }),
            _ => None,
        }
    }

    /// When a skill starts, for the kinds that have no [`When::start`].
    pub fn as_start(self, usual: MinuteOfDay) -> Option<Self> {
        let hours = Hours::At(hours::rounded(usual));
        match self {
            Self::Weekly(_) | Self::Days(_) => None,
            Self::Monthly(monthly) => Some(Self::Monthly(Monthly { hours, slack: monthly.slack.exact(), ..monthly })),
            Self::Interval(interval) => Some(Self::Interval(Interval { hours, slack: 0, ..interval })),
            Self::Sun(sun) => Some(Self::Sun(Sun { reach: 0, ..sun })),
            Self::Trigger(_) => Some(self),
        }
    }

    /// The habit's slots once its skill runs at `other`.
    pub fn moved_to(self, other: Self) -> Self {
        self.schedule().zip(other.schedule()).map_or(other, |(own, other)| Self::Weekly(weekly::moved(own, other)))
    }

    /// Whether one of its slots is open at `time`, give or take an hour.
    pub fn holds(self, time: Moment) -> bool {
        let open = -EARLY_MINUTES..=i64::from(self.minutes()) + EARLY_MINUTES;
        self.slots_around(time, -Hours::MOST_DAYS..=1)
            .any(|slot| open.contains(&(time.local_minutes() - slot.local_minutes())))
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().write_days(f)?;
        self.kind().write_hours(f)
    }
}

/// Displays what a closure writes, with no allocation.
struct Written<F>(F);

impl<F: Fn(&mut fmt::Formatter<'_>) -> fmt::Result> fmt::Display for Written<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}
