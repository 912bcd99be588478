//! Finding the windows in which something is done more reliably than chance allows.
//!
//! The most promising span of the day is nominated, fitted to the recent occurrences, given its
//! weekdays and then tested. That repeats with what is left of the day.

use super::{
    grid::{Grid, QUARTERS_PER_DAY, Span},
    reliability::next_slot_chance,
    rhythm::Rhythm,
    weekdays,
};
use crate::{
    Confidence, DaySet, Schedule,
    mining::stamp::{Days, Lookback},
    stats::binomial_tail,
};

/// The most windows that one job has in a day.
const MAX_WINDOWS: usize = 6;
/// The fewest kept slots that make a schedule: four Mondays.
pub(super) const MIN_KEPT: u32 = 4;
/// The longest window, in quarter hours.
const MAX_QUARTERS: usize = 8;
/// The lengths that are tried across the whole day.
const NOMINAL_QUARTERS: [usize; 3] = [2, 4, MAX_QUARTERS];
/// The share of its kept slots that a window must gain to grow by a quarter hour.
const QUARTER_COST: f32 = 0.02;
/// Slots missed in a row that part a habit from whatever came before it.
const BREAK_SLOTS: u32 = 6;
/// A habit whose weekdays changed is looked for again in this many days.
const RECENT_DAYS: u32 = 28;

pub(in crate::mining) type Windows = heapless::Vec<Window, MAX_WINDOWS>;

/// A schedule that chance doesn't explain.
#[derive(Clone, Copy, Debug)]
pub(in crate::mining) struct Window {
    pub schedule: Schedule,
    /// The chance that the next slot is kept.
    pub confidence: Confidence,
    /// The days of the slots since the habit began.
    pub slots: Days,
    /// Those of them that were kept.
    pub kept: Days,
}

/// What all searches at one moment share.
pub(in crate::mining) struct Calendar {
    pub lookback: Lookback,
    /// The days on which the person did something: only those can hold a missed slot.
    pub active: Days,
    /// The days of each weekday, Monday first.
    pub(super) weekdays: [Days; 7],
    /// The chance of a false schedule that one job or category is allowed.
    pub(super) allowance: f64,
}

impl Calendar {
    /// The days on which `span` was either `kept` or is known to have been missed.
    fn slots(&self, span: Span, kept: Days) -> Days {
        let closes = u32::from(span.opens().get() + span.minutes());
        let still_open = closes.saturating_sub(self.lookback.now.minute().get().into()).div_ceil(24 * 60);
        self.active & !Days::last(still_open) | kept
    }
}

/// A search through the past of one job or category.
pub(super) struct Search<'a> {
    pub calendar: &'a Calendar,
    pub grid: &'a Grid,
    pub rhythm: &'a Rhythm,
    /// The quarter hours at which a window may open, as bits.
    pub openings: u128,
}

impl Search<'_> {
    /// The reliable windows. If the habit has stopped altogether, those that were reliable until then.
    pub fn windows(&self) -> Windows {
        let done = self.grid.days();
        let mut windows = Windows::new();
        let (mut tried, mut taken) = (0, 0);
        let nominees = self.nominees(done);
        for _ in 0..MAX_WINDOWS {
            let untried = nominees.iter().filter(|(span, _)| span.bits() & tried == 0);
            let Some(&(nucleus, _)) = untried.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            tried |= nucleus.bits();
            let mut periods = [Days::HORIZON, done.newest() + RECENT_DAYS].into_iter();
            if let Some((span, window)) = periods.find_map(|days| self.examine(nucleus, Days::last(days), done, taken))
            {
                taken |= span.bits();
                tried |= taken;
                windows.push(window).ok();
            }
        }
        if windows.iter().any(|window| window.confidence >= Confidence::SHOWN) {
            windows.retain(|window| window.confidence >= Confidence::SHOWN);
        }
        windows
    }

    /// The best span of each length in each hour, with its promise: the log-likelihood ratio of
    /// "four slots in five are kept" to chance, summed over the weekdays on which it is positive.
    fn nominees(&self, done: Days) -> heapless::Vec<(Span, f32), { 24 * NOMINAL_QUARTERS.len() }> {
        const KEPT_RATE: f32 = 0.8;
        let (pace, lived) = (self.pace(done.span()), self.calendar.active & done.span());
        let mut nominees = heapless::Vec::new();
        for (len, hour) in NOMINAL_QUARTERS.into_iter().flat_map(|len| (0..24).map(move |hour| (len, hour))) {
            let starts = (hour * 4..hour * 4 + 4).filter(|start| self.openings >> start & 1 == 1);
            let spans = starts.map(|start| Span { start, len }).map(|span| (span, self.grid.hits(span)));
            let Some((span, hits)) = spans.max_by_key(|(_, hits)| hits.len()) else { continue };
            if hits.len() < MIN_KEPT {
                continue;
            }
            let chance = slot_chance(pace, self.rhythm.share(span)).min(KEPT_RATE);
            let (gain, loss) = (libm::logf(KEPT_RATE / chance), libm::logf((1.0 - KEPT_RATE) / (1.0 - chance)));
            let missed = lived & hits.since_oldest() & !hits;
            let by_weekday = self
                .calendar
                .weekdays
                .iter()
                .map(|days| (gain * (hits & *days).len() as f32 + loss * (missed & *days).len() as f32).max(0.0));
            let promise: f32 = by_weekday.sum();
            if promise >= MIN_PROMISE {
                nominees.push((span, promise)).ok();
            }
        }
        nominees
    }

    /// Occurrences per active day of `period`.
    fn pace(&self, period: Days) -> f32 {
        self.grid.count(period) as f32 / (self.calendar.active & period).len().max(1) as f32
    }

    /// The window around `nucleus` that the days of `period` support, if there is one.
    fn examine(&self, nucleus: Span, period: Days, done: Days, taken: u128) -> Option<(Span, Window)> {
        // A habit that has stopped is judged as it stood on its last day.
        let period = period & !Days::last(done.newest());
        let core = self.fit(nucleus, period, taken)?;
        let (days, kept, slots) = self.record(core, period);
        if !is_long_enough(days, kept, slots) {
            return None;
        }
        let span = self.padded(core, kept, taken);
        // The padding can move the opening across midnight, and so to other weekdays.
        let (shown_days, all_kept, slots_then) = self.record(span, period);
        let all_slots =
            self.calendar.slots(span, all_kept) & self.calendar.lookback.on(shown_days) & slots_then.since_oldest();
        let confidence = next_slot_chance(all_kept, all_slots, core.len);
        let stopped_whole = all_kept.newest() <= done.newest() + 1;
        let reliable = confidence >= Confidence::SHOWN
            || stopped_whole && next_slot_chance(all_kept, slots_then, core.len) >= Confidence::SHOWN;
        let schedule = Schedule { days: shown_days, start: span.opens(), minutes: span.minutes() };
        (reliable && self.beats_chance(core, days, kept, slots))
            .then_some((span, Window { schedule, confidence, slots: all_slots, kept: all_kept }))
    }

    /// The span near `nucleus` that holds the most days for its length; later days count for more.
    fn fit(&self, nucleus: Span, period: Days, taken: u128) -> Option<Span> {
        const REACH: isize = 4;
        let (days, _, _) = self.record(nucleus, period);
        let on_days = self.calendar.lookback.on(days) & period;
        let recent = [14, 35].map(|days| Days::last(period.newest() + days));
        let weight = |span: Span| {
            let crossed_midnight = span.start.abs_diff(nucleus.start) > QUARTERS_PER_DAY / 2;
            let hits = self.grid.hits(span);
            let hits = match (crossed_midnight, span.start > nucleus.start) {
                (false, _) => hits & on_days,
                (true, true) => hits & on_days.eves(),
                (true, false) => hits.eves() & on_days,
            };
            (hits.len() + recent.iter().map(|days| (hits & *days).len()).sum::<u32>()) as f32
        };
        let cost = QUARTER_COST * weight(nucleus);
        let shifts = -REACH..nucleus.len as isize;
        let spans = shifts.flat_map(|shift| (1..=MAX_QUARTERS).map(move |len| nucleus.moved(shift, len)));
        let scored = spans.filter(|span| span.bits() & nucleus.bits() != 0 && span.bits() & taken == 0);
        let scored = scored.map(|span| (span, weight(span) - cost * span.len as f32));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(span, _)| span)
    }

    /// `core` with a quarter hour more on each side where there is room: the next occurrence may
    /// well fall just outside all that were seen.
    fn padded(&self, core: Span, _kept: Days, taken: u128) -> Span {
        let wider = [core.moved(-1, core.len + 2), core.moved(0, core.len + 1), core.moved(-1, core.len + 1)];
        // Opening the day before would name the wrong weekdays for a habit that never starts before midnight.
        let fits = |span: &Span| span.len <= MAX_QUARTERS && span.start <= core.start && span.bits() & taken == 0;
        wider.into_iter().find(fits).unwrap_or(core)
    }

    /// The weekdays of `span`, and its kept slots and all its slots on them, from the start of the
    /// habit to the end of `period`.
    fn record(&self, span: Span, period: Days) -> (DaySet, Days, Days) {
        let hits = self.grid.hits(span) & period;
        let slots = self.calendar.slots(span, hits) & period;
        let days = weekdays::choose(hits, slots & since_break(hits, slots, 4 * 7), &self.calendar.weekdays);
        let slots = slots & self.calendar.lookback.on(days);
        let slots = slots & since_break(hits & slots, slots, BREAK_SLOTS);
        (days, hits & slots, slots)
    }

    /// Whether so many `slots` of `span` would hardly be `kept` by chance, given all the other
    /// spans and weekdays that could have been picked.
    fn beats_chance(&self, span: Span, days: DaySet, kept: Days, slots: Days) -> bool {
        let lived = (self.calendar.active | slots) & slots.span();
        let by_rhythm = slot_chance(self.pace(slots.span()), self.rhythm.share(span));
        // A stretch of a long busy spell is no habit of its own. One stray beside it says nothing.
        let beside = |shift: isize| (self.grid.hits(span.moved(shift, span.len)) & lived).len().saturating_sub(1);
        let by_flanks = beside(-(span.len as isize)).max(beside(span.len as isize)) as f32 / lived.len() as f32;
        let spans_tried = NOMINAL_QUARTERS.len() * QUARTERS_PER_DAY / span.len;
        let allowance = self.calendar.allowance * f64::from(weekdays::prior(days)) / spans_tried as f64;
        binomial_tail(kept.len(), slots.len(), by_rhythm.max(by_flanks).into()) <= allowance
    }
}

const MIN_PROMISE: f32 = 6.0;

/// The chance that a slot is kept by acts that come at random, `pace` a day, when a `share` of all
/// acts falls in its window: `1 - e^(-pace·share)`.
fn slot_chance(pace: f32, share: f32) -> f32 {
    -libm::expm1f(-pace * share)
}

/// The days since the first of the `hits` that follow the last run of `run` missed `slots`.
fn since_break(hits: Days, slots: Days, run: u32) -> Days {
    let mut first = hits.newest();
    for earlier in hits.ages().skip(1) {
        let gap = earlier - first - 1;
        if gap >= run && (slots & Days::last(earlier) & !Days::last(first + 1)).len() >= run {
            break;
        }
        first = earlier;
    }
    Days::last(first + 1)
}

/// Whether a record shows a weekly round: it covers a week, and weekdays that form no usual set
/// were each seen more than twice.
fn is_long_enough(days: DaySet, kept: Days, slots: Days) -> bool {
    let per_weekday = if matches!(days, DaySet::DAILY | DaySet::WEEKDAYS) { 0 } else { 5 * days.len() / 2 };
    kept.len() >= MIN_KEPT.max(per_weekday) && slots.span().len() >= 7
}
