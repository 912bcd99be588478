//! Which recent days hold a slot.

use super::grid::Span;
use crate::{
    DaySet,
    mining::stamp::{Days, Lookback},
    time::MINUTES_PER_DAY,
};

/// What all searches at one moment share.
pub(in crate::mining) struct Calendar {
    pub lookback: Lookback,
    /// The days on which the person did something: only those can hold a missed slot.
    pub active: Days,
    /// The days of each weekday, Monday first.
    pub weekdays: [Days; 7],
    /// The chance of a false schedule that one job or category is allowed.
    pub(super) allowance: f64,
}

impl Calendar {
    pub(super) fn new(lookback: Lookback, active: Days, allowance: f64) -> Self {
        let weekdays = core::array::from_fn(|day| lookback.on(DaySet::from_bits(1 << day)));
        Self { lookback, active, weekdays, allowance }
    }

    /// The days on which `span` was either `kept` or is known to have been missed.
    pub(super) fn slots(&self, span: Span, kept: Days) -> Days {
        let closes = span.opens().get() + span.minutes();
        let still_open = closes.saturating_sub(self.lookback.now.minute().get()).div_ceil(MINUTES_PER_DAY);
        self.active & !Days::last(still_open.into()) | kept
    }
}
