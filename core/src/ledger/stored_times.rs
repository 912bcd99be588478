//! The times of a ledger entry that are not weekly, as they are stored in one of its additions.
//!
//! Fields never move, and enums grow only at the end.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::Entry;
use crate::{DaySet, LocalDay, MinuteOfDay, Place, Timestamp, Weekday, habit::Window, mining};

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct OtherTimes {
    subject: Option<When>,
    /// Each with its usual time.
    windows: Vec<(When, u16)>,
    /// Whether the subject's last step is its cue. Text stays out of additions, where it couldn't be scrubbed.
    has_cue: bool,
    terms: Option<When>,
    timer: Option<When>,
    last_run: Option<i64>,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum When {
    Days(u8),
    Monthly { day: MonthDay, slack: Slack, hours: Hours },
    Interval { days: u8, anchor: i32, is_rolling: bool, slack: u8, hours: Hours },
    Sun { rises: bool, offset: i16, reach: u16, days: u8, latitude: i16, longitude: i16 },
    Trigger { within_minutes: u16, between: Option<(u16, u16)>, days: u8 },
}

#[derive(PartialEq, Serialize, Deserialize)]
enum MonthDay {
    Date(u8),
    Weekday { week: u8, iso_day: u8 },
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Slack {
    None,
    Later,
    Earlier,
    Days(u8),
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Hours {
    Window(u16, u16),
    At(u16),
    Days(u8),
}

impl OtherTimes {
    /// The bytes for `entry`, if it has any such times. Its cue becomes its last step.
    pub fn take_from(entry: &mut Entry) -> Option<Vec<u8>> {
        let (subject, skill) = (&mut entry.subject, entry.skill.as_ref());
        let timer = skill.and_then(|skill| skill.timer.as_ref());
        let times = Self {
            subject: subject.when.and_then(When::of),
            windows: subject
                .windows
                .iter()
                .filter_map(|window| Some((When::of(window.when)?, window.usual.get())))
                .collect(),
            has_cue: subject.after.is_some(),
            terms: skill.and_then(|skill| When::of(skill.terms.as_ref()?.when?)),
            timer: timer.and_then(|timer| When::of(timer.when?)),
            last_run: timer.and_then(|timer| timer.last_run).map(Timestamp::millis),
        };
        subject.steps.extend(subject.after.take());
        postcard::to_allocvec(&times).ok().filter(|_| times != Self::default())
    }

    /// `None` if the `bytes` are damaged.
    pub fn put_into(bytes: &[u8], entry: &mut Entry) -> Option<()> {
        let times: Self = postcard::from_bytes(bytes).ok()?;
        let live = |when: Option<When>| when.map_or(Some(None), |when| when.live().map(Some));
        let subject = &mut entry.subject;
        subject.when = subject.when.or(live(times.subject)?);
        for (when, usual) in times.windows {
            subject.windows.push(Window { when: when.live()?, usual: minute(usual) });
        }
        subject.after = subject.steps.pop_if(|_| times.has_cue);
        if let Some(terms) = entry.skill.as_mut().and_then(|skill| skill.terms.as_mut()) {
            terms.when = live(times.terms)?;
        }
        if let Some(timer) = entry.skill.as_mut().and_then(|skill| skill.timer.as_mut()) {
            (timer.when, timer.last_run) = (live(times.timer)?, times.last_run.map(Timestamp::from_millis));
        }
        Some(())
    }
}

fn minute(minute: u16) -> MinuteOfDay {
    MinuteOfDay::wrapping(minute.into())
}

impl When {
    fn of(when: mining::When) -> Option<Self> {
        Some(match when {
            mining::When::Weekly(_) => return None,
            mining::When::Days(days) => Self::Days(days.bits()),
            mining::When::Monthly(mining::Monthly { day, slack, hours }) => Self::Monthly {
                day: match day {
                    mining::MonthDay::Date(date) => MonthDay::Date(date),
                    mining::MonthDay::Weekday(week, day) => MonthDay::Weekday { week, iso_day: day.iso() },
                },
                slack: match slack {
                    mining::Slack::None => Slack::None,
                    mining::Slack::Later => Slack::Later,
                    mining::Slack::Earlier => Slack::Earlier,
                    mining::Slack::Days(days) => Slack::Days(days),
                },
                hours: hours.into(),
            },
            mining::When::Interval(mining::Interval { days, anchor, is_rolling, slack, hours }) => {
                Self::Interval { days, anchor: anchor.number(), is_rolling, slack, hours: hours.into() }
            }
            mining::When::Sun(mining::Sun { rises, offset, reach, days, place: Place { latitude, longitude } }) => {
                Self::Sun { rises, offset, reach, days: days.bits(), latitude, longitude }
            }
            mining::When::Trigger(mining::Trigger { within_minutes, between, days }) => {
                let between = between.map(|(opens, minutes)| (opens.get(), minutes));
                Self::Trigger { within_minutes, between, days: days.bits() }
            }
        })
    }

    fn live(self) -> Option<mining::When> {
        Some(match self {
            Self::Days(days) => mining::When::Days(DaySet::from_bits(days)),
            Self::Monthly { day, slack, hours } => mining::When::Monthly(mining::Monthly {
                day: match day {
                    MonthDay::Date(date @ 1..=31) => mining::MonthDay::Date(date),
                    MonthDay::Weekday { week: week @ 1..=5, iso_day } => {
                        mining::MonthDay::Weekday(week, Weekday::from_iso(iso_day)?)
                    }
                    _ => return None,
                },
                slack: match slack {
                    Slack::None => mining::Slack::None,
                    Slack::Later => mining::Slack::Later,
                    Slack::Earlier => mining::Slack::Earlier,
                    Slack::Days(days) => mining::Slack::Days(days),
                },
                hours: hours.into(),
            }),
            Self::Interval { days, anchor, is_rolling, slack, hours } => {
                let anchor = LocalDay::from_number(anchor);
                mining::When::Interval(mining::Interval { days, anchor, is_rolling, slack, hours: hours.into() })
            }
            Self::Sun { rises, offset, reach, days, latitude, longitude } => {
                let (days, place) = (DaySet::from_bits(days), Place { latitude, longitude });
                mining::When::Sun(mining::Sun { rises, offset, reach, days, place })
            }
            Self::Trigger { within_minutes, between, days } => {
                let between = between.map(|(opens, minutes)| (minute(opens), minutes));
                mining::When::Trigger(mining::Trigger { within_minutes, between, days: DaySet::from_bits(days) })
            }
        })
    }
}

impl From<mining::Hours> for Hours {
    fn from(hours: mining::Hours) -> Self {
        match hours {
            mining::Hours::Window(opens, minutes) => Self::Window(opens.get(), minutes),
            mining::Hours::At(time) => Self::At(time.get()),
            mining::Hours::Days(days) => Self::Days(days),
        }
    }
}

impl From<Hours> for mining::Hours {
    fn from(hours: Hours) -> Self {
        match hours {
            Hours::Window(opens, minutes) => Self::Window(minute(opens), minutes),
            Hours::At(time) => Self::At(minute(time)),
            Hours::Days(days) => Self::Days(days),
        }
    }
}
