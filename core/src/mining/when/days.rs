//! The kind with weekdays and no time of day: "on Saturdays".

use alloc::vec::Vec;
use core::fmt;

use super::{
    Hours, Kind, When,
    contest::Candidate,
    history::{History, LEAST_KEPT, reliability},
};
use crate::{
    Confidence, DaySet, Frequency, LocalDay, MinuteOfDay, Schedule,
    mining::{schedule::Calendar, stamp::Days},
    stats::binomial_tail,
};

/// Where times are known, a job that is done on more weekdays at no fixed time is simply frequent.
const MOST_DAYS_WITH_TIMES: u32 = 2;
const LEAST_SHARE: f32 = 0.7;
/// A habit of every day has no other days to stand out from, so it must be nearly unbroken.
const LEAST_DAILY: Confidence = Confidence::new(0.8);

impl DaySet {
    fn as_schedule(self) -> Schedule {
        Schedule { days: self, start: MinuteOfDay::wrapping(0), minutes: 0 }
    }
}

impl Kind for DaySet {
    fn next_slot(&self, day: LocalDay) -> Option<LocalDay> {
        self.as_schedule().next_slot(day)
    }

    fn hours(&self) -> Hours {
        Hours::Days(1)
    }

    fn early_minutes(&self) -> i64 {
        0
    }

    fn frequency(&self) -> Frequency {
        self.as_schedule().frequency()
    }

    fn write_days(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::DAILY { f.write_str("every day") } else { write!(f, "on {self}") }
    }

    fn write_slots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_schedule().write_slots(f)
    }
}

/// The weekdays on which the job of `history` is done, if their chance is below `allowance`.
pub(super) fn find(history: &History, calendar: &Calendar, allowance: f64) -> Option<Candidate> {
    let lookback = calendar.lookback;
    let done: Days = history.acts.iter().map(|(stamp, _)| lookback.only(stamp.day())).collect();
    let lived = done.since_oldest() & (!Days::last(1) | done);
    let is_usual = |day: &crate::Weekday| {
        let own = lived & calendar.weekdays[day.index()];
        (own & done).len() >= 3 && 3 * (own & done).len() >= 2 * own.len()
    };
    let days: DaySet = DaySet::DAILY.iter().filter(is_usual).collect();
    let (slots, kept) = (lived & lookback.on(days), done & lookback.on(days));
    let record: Vec<bool> = slots.ages().map(|age| kept.contains(age)).collect();
    let confidence = reliability(record.iter().rev().copied());
    // C(7, k) sets have so many days, and each count of days is a try of its own.
    let tries = 6.0 * f64::from([1, 7, 21, 35, 35, 21, 7, 1][days.len() as usize]);
    let chance = binomial_tail(kept.len(), done.len(), f64::from(days.len()) / 7.0) * tries;
    let stands_out = if days == DaySet::DAILY { confidence >= LEAST_DAILY } else { chance <= allowance };
    let acts = history.acts.iter().filter(|(stamp, _)| !(lookback.only(stamp.day()) & kept).is_empty());
    let mut times: Vec<MinuteOfDay> =
        acts.clone().filter(|(_, has_time)| *has_time).map(|(stamp, _)| stamp.minute()).collect();
    times.sort_unstable();
    let is_sound = stands_out
        && kept.len() as usize >= LEAST_KEPT
        && kept.len() as f32 >= LEAST_SHARE * done.len() as f32
        && (days.len() <= MOST_DAYS_WITH_TIMES || history.is_dated_only());
    let counts = (kept.len() as usize, record.len());
    is_sound.then(|| Candidate {
        usual: times.get(times.len() / 2).copied(),
        ..Candidate::new(When::Days(days), confidence, counts, acts.map(|(stamp, _)| *stamp).collect())
    })
}
