//! The monthly kind: a date, the last day, or the nth or last weekday.

use alloc::vec::Vec;
use core::fmt;

use super::{
    Hours, Kind, When,
    contest::Candidate,
    history::{History, LEAST_KEPT, Record, Slot},
};
use crate::{
    DaySet, Frequency, LocalDay, Weekday,
    date::{Date, Month},
    time::MINUTES_PER_DAY,
};

/// How many rules fit a first occurrence, each of which is another try for chance.
const TRIES: f64 = 10.0;
/// Pay may come twice a month, so one rule needn't explain half of a job's days.
const LEAST_SHARE: f32 = 0.4;
const MOST_RULES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Monthly {
    pub day: MonthDay,
    pub slack: Slack,
    pub hours: Hours,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MonthDay {
    /// In a shorter month it is the last day.
    Date(u8),
    /// From 1 to 4, or [`MonthDay::LAST_WEEK`].
    Weekday(u8, Weekday),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slack {
    None,
    /// A weekend puts it off until Monday.
    Later,
    /// A weekend brings it forward to Friday.
    Earlier,
    /// Give or take so many days.
    Days(u8),
}

impl MonthDay {
    pub const LAST_DAY: Self = Self::Date(31);
    pub const LAST_WEEK: u8 = 5;

    fn of(self, month: Month) -> LocalDay {
        let (first, last) = (month.first_day(), month.last_day());
        match self {
            Self::Date(date) => first.plus(i32::from(date) - 1).min(last),
            Self::Weekday(week, weekday) => {
                let day = first.plus(
                    (weekday.index() as i32 - first.weekday().index() as i32).rem_euclid(7) + 7 * (i32::from(week) - 1),
                );
                if day > last { day.plus(-7) } else { day }
            }
        }
    }

    /// Its date in an average month.
    fn middle(self) -> u32 {
        match self {
            Self::Date(date) => date.into(),
            Self::Weekday(week, _) => (7 * u32::from(week)).saturating_sub(3).min(27),
        }
    }
}

impl Slack {
    /// For a skill, which starts on one day.
    pub fn exact(self) -> Self {
        if matches!(self, Self::Days(_)) { Self::None } else { self }
    }
}

impl Monthly {
    fn slot(self, month: Month) -> Slot {
        let day = self.day.of(month);
        let into_weekend = i32::from(day.weekday().iso()) - 5;
        let (shift, reach) = match self.slack {
            Slack::Later if into_weekend > 0 => (3 - into_weekend, 0),
            Slack::Earlier if into_weekend > 0 => (-into_weekend, 0),
            Slack::Days(days) => (0, i32::from(days)),
            _ => (0, 0),
        };
        day.number() + shift - reach..=day.number() + shift + reach
    }

    pub(super) fn days_from(self, other: Self) -> u32 {
        let days = self.day.middle().abs_diff(other.day.middle());
        days.min(31_u32.saturating_sub(days))
    }

    fn write_rule(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ordinal = |number: u8| match (number % 10, number / 10) {
            (1..=3, 0 | 2 | 3) => ["st", "nd", "rd"][usize::from(number % 10) - 1],
            _ => "th",
        };
        match self.day {
            MonthDay::LAST_DAY => f.write_str("on the last day"),
            MonthDay::Date(date) => write!(f, "on the {date}{}", ordinal(date)),
            MonthDay::Weekday(MonthDay::LAST_WEEK, weekday) => write!(f, "on the last {}", weekday.name()),
            MonthDay::Weekday(week, weekday) => write!(f, "on the {week}{} {}", ordinal(week), weekday.name()),
        }?;
        match self.slack {
            Slack::None => Ok(()),
            Slack::Later => f.write_str(" or the weekday after"),
            Slack::Earlier => f.write_str(" or the weekday before"),
            Slack::Days(1) => f.write_str(", give or take a day"),
            Slack::Days(days) => write!(f, ", give or take {days} days"),
        }
    }
}

impl Kind for Monthly {
    fn next_slot(&self, day: LocalDay) -> Option<LocalDay> {
        let openings = (-1..=2).map(|ahead| *self.slot(Month(Month::of(day).0 + ahead)).start());
        openings.map(LocalDay::from_number).find(|opens| *opens >= day)
    }

    fn hours(&self) -> Hours {
        self.hours
    }

    fn early_minutes(&self) -> i64 {
        6 * i64::from(MINUTES_PER_DAY)
    }

    fn frequency(&self) -> Frequency {
        Frequency::Monthly
    }

    fn write_days(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("monthly ")?;
        self.write_rule(f)
    }

    fn write_slots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("months, ")?;
        self.write_rule(f)
    }
}

/// The monthly habits in `history` whose chance is below `allowance`.
pub(super) fn find(history: &History, allowance: f64) -> Vec<Candidate> {
    let (Some(first), Some(last)) = (history.days.first(), history.days.last()) else { return Vec::new() };
    let months = Month::of(LocalDay::from_number(*first)).0 - 1..;
    if history.days.len() as i32 > 3 * (last - first) / 30 + 3 {
        return Vec::new();
    }
    let mut by_date = [0_usize; 31];
    history.days.iter().for_each(|day| by_date[(Date(LocalDay::from_number(*day)).number() as usize - 1) % 31] += 1);
    let is_promising = |rule: &Monthly| {
        let near = (27..=35).map(|step| by_date[(rule.day.middle() as usize + step - 1) % 31]).sum::<usize>();
        near >= LEAST_KEPT && near as f32 >= LEAST_SHARE * history.days.len() as f32
    };
    let mut records: Vec<(Monthly, Record)> = rules()
        .filter(is_promising)
        .map(|rule| (rule, history.record(months.clone().map(|month| rule.slot(Month(month))))))
        .collect();
    records.retain(|(_, record)| {
        record.kept() >= LEAST_KEPT
            && history.share_of(record) >= LEAST_SHARE
            && history.chance_of(record) * TRIES <= allowance
    });
    // The sort is stable, so of rules that do equally well the plainest stays first.
    records.sort_by(|(_, a), (_, b)| b.merit().total_cmp(&a.merit()));
    let mut chosen: Vec<&(Monthly, Record)> = Vec::new();
    for found in &records {
        if chosen.len() < MOST_RULES && chosen.iter().all(|(other, _)| other.days_from(found.0) > 7) {
            chosen.push(found);
        }
    }
    chosen
        .iter()
        .map(|(rule, record)| Candidate {
            by_chance: history.chance_of(record) * TRIES,
            ..history.candidate(record, |hours| When::Monthly(Monthly { hours, ..*rule }))
        })
        .collect()
}

/// Every rule, the plainest first.
fn rules() -> impl Iterator<Item = Monthly> {
    let dates = |slack| [31].into_iter().chain(1..31).map(move |date| (MonthDay::Date(date), slack));
    let weeks = (1..=MonthDay::LAST_WEEK).rev();
    let weekdays =
        weeks.flat_map(|week| DaySet::DAILY.iter().map(move |day| (MonthDay::Weekday(week, day), Slack::None)));
    let loose = [Slack::Later, Slack::Earlier, Slack::Days(1), Slack::Days(2)].into_iter().flat_map(dates);
    dates(Slack::None).chain(weekdays).chain(loose).map(|(day, slack)| Monthly { day, slack, hours: Hours::Days(1) })
}
