//! How a span of the day has fared since a habit began in it.

use super::{
    calendar::Calendar,
    grid::{Grid, Span},
    weekdays,
};
use crate::{DaySet, mining::stamp::Days};

/// The fewest kept slots that make a schedule: four Mondays.
pub(super) const MIN_KEPT: u32 = 4;
/// Slots missed in a row that part a habit from whatever came before it.
const BREAK_SLOTS: u32 = 6;
/// The same in active days, while the habit's weekdays are still unknown.
const BREAK_DAYS: u32 = 28;

#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    pub days: DaySet,
    /// The slots on those weekdays since the habit began.
    pub slots: Days,
    /// Those of them that were kept.
    pub kept: Days,
}

impl Record {
    /// The record of `span` within `period`, on the weekdays that fit it best.
    pub fn of(span: Span, period: Days, grid: &Grid, calendar: &Calendar) -> Self {
        let hits = grid.hits(span) & period;
        let slots = calendar.slots(span, hits) & period;
        let days = weekdays::choose(hits, slots & since_break(hits, slots, BREAK_DAYS), &calendar.weekdays);
        let slots = slots & calendar.lookback.on(days);
        let slots = slots & since_break(hits & slots, slots, BREAK_SLOTS);
        Self { days, slots, kept: hits & slots }
    }

    /// Whether it shows a weekly round: it covers a week, and weekdays that form no usual set were
    /// each seen more than twice.
    pub fn is_long_enough(&self) -> bool {
        let usual = matches!(self.days, DaySet::DAILY | DaySet::WEEKDAYS);
        let needed = if usual { 0 } else { 5 * self.days.len() / 2 };
        self.kept.len() >= MIN_KEPT.max(needed) && self.slots.span().len() >= 7
    }
}

/// The days since the first of the `hits` that follow the last run of `run` missed `slots`.
fn since_break(hits: Days, slots: Days, run: u32) -> Days {
    let mut first = hits.newest();
    for earlier in hits.ages().skip(1) {
        if earlier - first > run && (slots & Days::last(earlier) & !Days::last(first + 1)).len() >= run {
            break;
        }
        first = earlier;
    }
    Days::last(first + 1)
}
