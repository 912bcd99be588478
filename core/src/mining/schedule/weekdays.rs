//! Choosing the weekdays of a window.

use crate::{DaySet, mining::stamp::Days};

/// A habit is mostly kept on its own days, and seldom on others: the Beta priors of the two rates.
const ON_ITS_DAYS: (f32, f32) = (3.0, 1.0);
const ON_OTHER_DAYS: (f32, f32) = (1.0, 4.0);

/// A window's record on one weekday or several.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    kept: u32,
    slots: u32,
}

impl Tally {
    /// The log-likelihood of the record when its rate is drawn from `Beta(a, b)`:
    /// `ln B(k + a, n - k + b) - ln B(a, b)`.
    fn evidence(self, (a, b): (f32, f32)) -> f32 {
        let ln_beta = |a: f32, b: f32| libm::lgammaf(a) + libm::lgammaf(b) - libm::lgammaf(a + b);
        ln_beta(self.kept as f32 + a, (self.slots - self.kept) as f32 + b) - ln_beta(a, b)
    }
}

/// How likely a habit is to have just these `days`, before any evidence. The shares of all sets
/// add up to about 1, so they also divide the allowance for false habits.
pub(super) fn prior(days: DaySet) -> f32 {
    match days {
        DaySet::DAILY | DaySet::WEEKDAYS => 0.25,
        DaySet::WEEKENDS => 0.05,
        _ if days.len() == 1 => 0.3 / 7.0,
        _ if days.len() == 2 => 0.07 / 20.0,
        _ => 0.08 / 97.0,
    }
}

/// The weekdays that best explain which `slots` were `kept`: the set with the highest [`prior`]
/// times the likelihood of one rate within it and another outside. `weekdays` holds each
/// weekday's days, Monday first. A weekday that never had a slot is left out.
pub(super) fn choose(kept: Days, slots: Days, weekdays: &[Days; 7]) -> DaySet {
    let tallies = weekdays.map(|days| Tally { kept: (kept & slots & days).len(), slots: (slots & days).len() });
    let tally = |set: u8| {
        let members = (0..7).filter(|day| set >> day & 1 == 1).map(|day| tallies[day]);
        members.fold(Tally::default(), |sum, day| Tally { kept: sum.kept + day.kept, slots: sum.slots + day.slots })
    };
    let tried = (0..7).filter(|day| tallies[*day].slots > 0).fold(0, |set, day| set | 1 << day);
    let mut ranked: [usize; 7] = core::array::from_fn(|day| day);
    ranked.sort_unstable_by_key(|day| (u32::MAX - (tallies[*day].kept << 16) / (tallies[*day].slots + 1), *day));
    let best_days = ranked.iter().scan(0, |set, day| {
        *set |= 1 << day;
        Some(*set)
    });
    let usual = [DaySet::WEEKDAYS, DaySet::WEEKENDS].map(DaySet::bits);
    let scored = best_days.chain(usual).filter(|set| tally(*set).kept > 0).map(|set| {
        let evidence = tally(set).evidence(ON_ITS_DAYS) + tally(!set).evidence(ON_OTHER_DAYS);
        (set & tried, evidence + libm::logf(prior(DaySet::from_bits(set))))
    });
    DaySet::from_bits(scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(set, _)| set))
}
