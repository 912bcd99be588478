//! Finding the windows in which something is done more reliably than chance allows.
//!
//! The most promising span of the day is nominated, fitted to the occurrences, given its weekdays
//! and then tested. That repeats with what is left of the day.

use heapless::Vec;

use super::{
    calendar::Calendar,
    grid::{Grid, MAX_QUARTERS, Span},
    placing::Placer,
    record::{MIN_KEPT, Record},
    reliability::{Reliability, luck},
    rhythm::Rhythm,
    significance::{beats_chance, slot_chance},
};
use crate::{
    Confidence, DaySet, Schedule,
    mining::{calibration::doubted, stamp::Days},
};

/// The most windows that one job has in a day.
pub(in crate::mining) const MAX_WINDOWS: usize = 8;
/// The lengths, in quarter hours, that are tried across the whole day.
const NOMINAL_QUARTERS: [usize; 3] = [2, 4, MAX_QUARTERS];
/// A span with less promise isn't examined. Lowering it to 4 found nothing more in the diary.
const MIN_PROMISE: f32 = 7.0;
/// A habit whose weekdays changed is looked for again in this many days.
const RECENT_DAYS: u32 = 28;
/// A window's length is fitted to this many of its latest slots, so that it lets go of a former time.
const FITTED_SLOTS: usize = 20;
/// A loose habit that kept this share of its slots keeps all its weekdays.
const STEADY: f32 = 0.85;
/// The most that a window is believed once it has been judged unreliable.
const LAPSED: f32 = Confidence::SHOWN.get() - 0.01;

pub(in crate::mining) type ScheduleFits = Vec<ScheduleFit, MAX_WINDOWS>;

/// A schedule that chance doesn't explain.
#[derive(Clone, Copy, Debug)]
pub(in crate::mining) struct ScheduleFit {
    pub schedule: Schedule,
    /// The chance that the next slot is kept.
    pub confidence: Confidence,
    /// The days of the slots since the habit began.
    pub slots: Days,
    /// Those of them that were kept.
    pub kept: Days,
}

/// A search through the past of one job or category.
pub(super) struct Search<'a> {
    pub calendar: &'a Calendar,
    pub grid: &'a Grid,
    /// The days on which it was done.
    pub done: Days,
    pub rhythm: &'a Rhythm,
    /// The hours in which a window may open.
    pub openings: [bool; 24],
    pub is_one_job: bool,
}

impl Search<'_> {
    /// The reliable windows. If the habit has stopped altogether, those that were reliable until then.
    pub fn windows(&self) -> ScheduleFits {
        let mut windows = ScheduleFits::new();
        let (mut tried, mut taken) = (0, 0);
        let nominees = self.nominees();
        for _ in 0..MAX_WINDOWS {
            let untried = nominees.iter().filter(|(span, _)| span.bits() & tried == 0);
            let Some(&(nucleus, _)) = untried.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            tried |= nucleus.bits();
            if let Some((span, window)) = self.periods().find_map(|period| self.examine(nucleus, period, taken)) {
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

    /// All the past, then its last weeks. Both end with the last act, so that a habit which has
    /// stopped is found as it stood.
    fn periods(&self) -> impl Iterator<Item = Days> {
        let all = self.done.span() | self.done.span().eves();
        let recent = all & Days::last(self.done.newest() + RECENT_DAYS);
        core::iter::once(all).chain((recent != all).then_some(recent))
    }

    /// The best span of each length in each hour, with its promise: the log-likelihood ratio of
    /// "four slots in five are kept" to chance, summed over the weekdays on which it is positive.
    fn nominees(&self) -> Vec<(Span, f32), { 24 * NOMINAL_QUARTERS.len() }> {
        const KEPT_RATE: f32 = 0.8;
        let lived = (self.calendar.active | self.done) & self.done.span();
        let acts_a_day = self.grid.count(lived) as f32 / lived.len().max(1) as f32;
        // This span covers all those that open in the hour, so one look rules most hours out.
        let reach = |hour: usize| Span { start: hour * 4, len: 3 + MAX_QUARTERS };
        let hours = (0..24).filter(|&hour| self.openings[hour] && self.grid.hits(reach(hour)).len() >= MIN_KEPT);
        let nominate = |(hour, len): (usize, usize)| {
            let spans = (hour * 4..hour * 4 + 4).map(|start| Span { start, len });
            let (span, hits) = spans.map(|span| (span, self.grid.hits(span))).max_by_key(|(_, hits)| hits.len())?;
            if !has_rounds(hits) || self.is_hollow(span, hits) {
                return None;
            }
            let chance = slot_chance(acts_a_day, self.rhythm.share(span)).min(KEPT_RATE);
            let (gain, loss) = (libm::logf(KEPT_RATE / chance), libm::logf((1.0 - KEPT_RATE) / (1.0 - chance)));
            let missed = lived & hits.since_oldest() & !hits;
            let ratio = |days: &Days| gain * (hits & *days).len() as f32 + loss * (missed & *days).len() as f32;
            let promise: f32 = self.calendar.weekdays.iter().map(|days| ratio(days).max(0.0)).sum();
            (promise >= MIN_PROMISE).then_some((span, promise))
        };
        hours.flat_map(|hour| NOMINAL_QUARTERS.map(|len| (hour, len))).filter_map(nominate).collect()
    }

    /// Whether a long `span` owes its `hits` to two times of day at its ends, as when a habit has moved.
    fn is_hollow(&self, span: Span, hits: Days) -> bool {
        span.is_loose()
            && self.grid.shifted_hits(Span { len: span.len / 2, ..span }, span.len as isize / 4).len() * 5 < hits.len()
    }

    /// The window around `nucleus` that the days of `period` support, if there is one.
    fn examine(&self, nucleus: Span, period: Days, taken: u128) -> Option<(Span, ScheduleFit)> {
        let Self { grid, calendar, .. } = *self;
        let record_of = |span| Some(Record::of(span, period, grid, calendar)).filter(Record::is_long_enough);
        let core = Placer { grid, slots: record_of(nucleus)?.slots.latest(FITTED_SLOTS), taken }.core(nucleus)?;
        let record = record_of(core).filter(|record| beats_chance(core, *record, grid, self.rhythm, calendar))?;

        // A loose habit tends to run later at the weekend, and the working week is the steadier part.
        let working = record.slots & calendar.lookback.on(DaySet::WEEKDAYS);
        let slots = if core.is_loose() && !working.is_empty() { working } else { record.slots };
        let span = Placer { grid, slots, taken }.with_margin(core, self.is_one_job);
        // The margin can move the opening across midnight, and so to other weekdays.
        let record = record_of(span)?;

        let window = self.judge(span, core, record, Days::last(Days::HORIZON));
        if window.confidence >= Confidence::SHOWN {
            return Some((span, window));
        }
        let stopped_altogether = record.kept.newest() <= self.done.newest() + 1;
        let then = Some(self.judge(span, core, record, self.done.span() | record.slots));
        let then = then.filter(|then| stopped_altogether && then.confidence >= Confidence::SHOWN)?;
        let slots =
            calendar.slots(span, then.kept) & calendar.lookback.on(then.schedule.days) & then.slots.since_oldest();
        let left = Reliability::new(grid, span, core.len, slots, calendar).overall();
        Some((span, ScheduleFit { confidence: Confidence::new(left.get().min(LAPSED)), slots, ..then }))
    }

    /// The window of `span` as the days in `known` show it.
    ///
    /// A sharp habit is an appointment: it began when its `record` says, and has the record's
    /// weekdays. A loose one is a tendency, whose good spells and good weekdays are partly luck: all
    /// the job's past counts, and unless it is steady each weekday must be reliable by itself.
    fn judge(&self, span: Span, core: Span, record: Record, known: Days) -> ScheduleFit {
        let (hits, lookback) = (self.grid.hits(span), &self.calendar.lookback);
        let since = if core.is_loose() { self.done | record.slots } else { record.slots }.since_oldest();
        let every_slot = self.calendar.slots(span, hits) & since & known;
        let reliability = |slots: Days| Reliability::new(self.grid, span, core.len, slots, self.calendar);
        let own_slots = every_slot & lookback.on(record.days);
        let steady = (hits & own_slots).len() as f32 >= STEADY * own_slots.len() as f32;
        let (days, confidence) = if core.is_loose() && !steady {
            reliability(every_slot).best_days(record.days)
        } else {
            (record.days, reliability(own_slots).overall())
        };
        let slots = every_slot & lookback.on(days);
        let kept = hits & slots;
        let doubt = if core.is_loose() { 0.0 } else { luck(self.grid, span, days, slots, self.done, self.calendar) };
        let confidence = doubted(confidence, doubt);
        let schedule = Schedule { days, start: span.opens(), minutes: span.minutes() };
        ScheduleFit { schedule, confidence, slots, kept }
    }
}

/// A cheap test that spares most spans the rest: a habit has enough `hits`, and two in five or
/// more come a day, a week or two weeks after another.
fn has_rounds(hits: Days) -> bool {
    let repeated = hits & (hits.eves() | hits.weeks_before(1) | hits.weeks_before(2));
    !repeated.is_empty() && hits.len() >= MIN_KEPT && 5 * repeated.len() >= 2 * hits.len()
}
