//! The public views of the kinds of habit that a weekly schedule can't express.

mod read;

use alloc::{string::String, vec, vec::Vec};
use core::fmt;

use crate::{
    DaySet, MinuteOfDay,
    habit::Step,
    mining::{self, Hours, MonthDay, Slack, When},
    text,
};

const CUE_CHARS: usize = 100;

/// When a habit happens or a skill starts, other than on weekdays at a time of the clock.
///
/// It displays in words, and a skill's reads back from them:
///
/// ```
/// for text in [
///     "monthly on the 1st or the weekday after at 09:00",
///     "monthly on the last Friday at 16:00",
///     "every 2 weeks from 2026-03-03 at 20:00",
///     "every 4 days from the last time at 08:15",
///     "weekdays, 30 minutes before sunset",
///     "after \"person.anna home\", within 10 minutes, on weekdays, 14:00 to 21:00",
/// ] {
///     assert_eq!(text.parse::<habitude_core::Occasion>()?.to_string(), text);
/// }
/// # Ok::<(), habitude_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occasion {
    pub(crate) when: When,
    /// The words of a trigger's cue.
    pub(crate) after: Option<String>,
}

impl Occasion {
    /// `when`, unless it is a weekly window or a trigger.
    pub(crate) fn recurring(when: When) -> Option<Self> {
        (!matches!(when, When::Weekly(_) | When::Trigger(_))).then_some(Self { when, after: None })
    }

    /// `when`, with the words of the cue that it comes `after` if it is a trigger.
    pub(crate) fn new(when: When, after: Option<&Step>) -> Self {
        let after = after.filter(|_| matches!(when, When::Trigger(_)));
        Self { when, after: after.map(|cue| text::excerpt(cue.wording(), CUE_CHARS)) }
    }

    /// `days` (of the week, with no time), `monthly`, `interval`, `sunrise`, `sunset` or `trigger`.
    pub fn kind(&self) -> &'static str {
        match self.when {
            When::Weekly(_) | When::Days(_) => "days",
            When::Monthly(_) => "monthly",
            When::Interval(_) => "interval",
            When::Sun(sun) => sun.name(),
            When::Trigger(_) => "trigger",
        }
    }

    /// The numbers that define it, by name. The last day or week of a month is -1, and Monday is 1.
    pub fn numbers(&self) -> Vec<(&'static str, i32)> {
        match self.when {
            When::Weekly(_) | When::Days(_) => Vec::new(),
            When::Monthly(monthly) => {
                let day = match monthly.day {
                    MonthDay::LAST_DAY => vec![("day", -1)],
                    MonthDay::Date(date) => vec![("day", date.into())],
                    MonthDay::Weekday(MonthDay::LAST_WEEK, day) => vec![("week", -1), ("weekday", day.iso().into())],
                    MonthDay::Weekday(week, day) => vec![("week", week.into()), ("weekday", day.iso().into())],
                };
                let slack = match monthly.slack {
                    Slack::None => None,
                    Slack::Later => Some(("weekend_shift", 1)),
                    Slack::Earlier => Some(("weekend_shift", -1)),
                    Slack::Days(days) => Some(("slack_days", days.into())),
                };
                day.into_iter().chain(slack).collect()
            }
            When::Interval(interval) => {
                let name = if interval.is_rolling { "days_after_last" } else { "every_days" };
                vec![(name, interval.days.into()), ("slack_days", interval.slack.into())]
            }
            When::Sun(sun) => vec![("offset_minutes", sun.offset.into())],
            When::Trigger(trigger) => vec![("within_minutes", trigger.within_minutes.into())],
        }
    }

    /// The weekdays that it can fall on.
    pub fn days(&self) -> DaySet {
        match self.when {
            When::Weekly(schedule) => schedule.days,
            When::Days(days) | When::Sun(mining::Sun { days, .. }) | When::Trigger(mining::Trigger { days, .. }) => {
                days
            }
            When::Monthly(_) | When::Interval(_) => DaySet::DAILY,
        }
    }

    /// When a slot opens by the clock and for how many minutes; `None` for whole days and for the sun.
    pub fn window(&self) -> Option<(MinuteOfDay, u16)> {
        (!self.when.is_all_day() && !matches!(self.when, When::Sun(_)))
            .then(|| (self.when.opens(), self.when.minutes()))
    }

    /// The same, with a skill's time of day and weekdays changed where it has such.
    pub(crate) fn with(mut self, at: Option<MinuteOfDay>, days: Option<DaySet>) -> Option<Self> {
        match (&mut self.when, at, days) {
            (_, None, None) => {}
            (
                When::Monthly(mining::Monthly { hours, .. }) | When::Interval(mining::Interval { hours, .. }),
                Some(at),
                None,
            ) => {
                *hours = Hours::At(at);
            }
            (When::Sun(mining::Sun { days, .. }) | When::Trigger(mining::Trigger { days, .. }), None, Some(new)) => {
                *days = new
            }
            _ => return None,
        }
        Some(self)
    }
}

impl fmt::Display for Occasion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.after.iter().try_for_each(|cue| write!(f, "after \"{cue}\", "))?;
        write!(f, "{}", self.when)
    }
}

/// What sets a habit off.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trigger {
    /// The id of the job or the state that it follows.
    pub after: String,
    /// That cue's words, how soon the habit follows, and at which hours and on which days it does.
    pub occasion: Occasion,
}
