//! The chance that a window's next slot is kept, as a whole and on each weekday.
//!
//! The constants were tuned on a public diary of several years, learning from six weeks and checking
//! on the next two, and on generated people; `docs/mining.md` has the method.

use super::{
    calendar::Calendar,
    grid::{Grid, QUARTERS_PER_DAY, Span},
};
use crate::{
    Confidence, DaySet,
    mining::{
        calibration::{PICKED_START, PICKED_WEEKDAYS},
        stamp::Days,
    },
};

/// What a slot's weight is multiplied by for each active day that follows it.
const DAILY_DECAY: f32 = 0.975;
/// The kept slots that every window is given before its own.
const PRIOR_KEPT: f32 = 0.5;
/// The missed slots that it is given for each quarter hour over which its acts are spread: the
/// looser a habit, the more of its record is luck.
const PRIOR_MISSED: f32 = 0.4;
/// Two misses in a row happen to any habit. Each further one multiplies its confidence by this.
const RUN_DECAY: f32 = 0.85;
/// How many slots the rate of a weekday's part of the week is worth beside the weekday's own.
const POOLED_SLOTS: f32 = 4.0;
/// What a weekday's chance is lowered by, because the weekdays that did best are the ones kept.
const SELECTION_LUCK: f32 = 0.045;

/// Weighted slots, and how much of them was kept.
#[derive(Clone, Copy, Default)]
struct Weights {
    kept: f32,
    all: f32,
}

/// A window's record, with later slots weighing more.
pub(super) struct Reliability {
    by_weekday: [Weights; 7],
    /// How many quarter hours the acts are spread over.
    spread: usize,
    missed_in_a_row: u32,
}

impl Reliability {
    /// Weighs the `slots` of `span`. The span was picked because it did best, so each slot is
    /// credited with the share of the span's [`Span::neighbours`] that would have been kept.
    pub fn new(grid: &Grid, span: Span, spread: usize, slots: Days, calendar: &Calendar) -> Self {
        let neighbours: heapless::Vec<Days, 5> =
            span.neighbours().map(|shift| grid.shifted_hits(span, shift)).collect();
        let (mut by_weekday, mut weight) = ([Weights::default(); 7], 1.0);
        for age in ((calendar.active | slots) & slots.span()).ages() {
            if slots.contains(age) {
                let credit =
                    neighbours.iter().filter(|hits| hits.contains(age)).count() as f32 / neighbours.len() as f32;
                let weekday = &mut by_weekday[calendar.lookback.weekday(age).index()];
                *weekday = Weights { kept: weekday.kept + weight * credit, all: weekday.all + weight };
            }
            weight *= DAILY_DECAY;
        }
        let missed_in_a_row = (slots & Days::last((grid.hits(span) & slots).newest())).len();
        Self { by_weekday, spread, missed_in_a_row }
    }

    /// `(K + 0.5)/(N + 0.5 + 0.4·spread)` for the weighted slots `N` on `days`, of which `K` were kept.
    fn rate(&self, days: DaySet) -> f32 {
        let on_days = days.iter().map(|day| self.by_weekday[day.index()]);
        let (kept, all) = on_days.fold((0.0, 0.0), |(kept, all), day| (kept + day.kept, all + day.all));
        (kept + PRIOR_KEPT) / (all + PRIOR_KEPT + PRIOR_MISSED * self.spread as f32)
    }

    fn after_misses(&self, rate: f32) -> Confidence {
        Confidence::new(rate * libm::powf(RUN_DECAY, self.missed_in_a_row.saturating_sub(2) as f32))
    }

    /// The chance that the next slot is kept, whichever weekday it is on.
    pub fn overall(&self) -> Confidence {
        self.after_misses(self.rate(DaySet::DAILY))
    }

    /// Those of `days` that are reliable each by itself, and their mean chance. A weekday's own
    /// rate is drawn towards that of the working week or the weekend.
    pub fn best_days(&self, days: DaySet) -> (DaySet, Confidence) {
        let chances = days.iter().map(|day| {
            let part = if DaySet::WEEKENDS.contains(day) { DaySet::WEEKENDS } else { DaySet::WEEKDAYS };
            let own = self.by_weekday[day.index()];
            (day, (own.kept + POOLED_SLOTS * self.rate(part)) / (own.all + POOLED_SLOTS) - SELECTION_LUCK)
        });
        let reliable: heapless::Vec<_, 7> = chances.filter(|(_, chance)| *chance >= Confidence::SHOWN.get()).collect();
        let mean = reliable.iter().map(|(_, chance)| chance).sum::<f32>() / reliable.len().max(1) as f32;
        (reliable.iter().map(|(day, _)| *day).collect(), self.after_misses(mean))
    }
}

/// How much of the log-odds of a sharp `span` is luck. It has `slots` on `days`, and its job was `done` on others too.
///
/// Its first day was picked to leave earlier misses out, and its weekdays to leave the job's other days out. The more
/// of either there are, the easier a good run is to find. A job that was only ever done in its window loses nothing.
pub(super) fn luck(grid: &Grid, span: Span, days: DaySet, slots: Days, done: Days, calendar: &Calendar) -> f32 {
    let hits = grid.hits(span);
    let rate = |slots: Days| (hits & slots).len() as f32 / slots.len().max(1) as f32;
    // A habit that came from another weekday missed nothing on these.
    let own_days = calendar.lookback.on(days);
    let all_slots =
        calendar.slots(span, hits) & own_days & (done & own_days).since_oldest() & !Days::last(slots.newest());
    let kept = hits & slots;
    let after_midnight = if span.quarters().end > QUARTERS_PER_DAY { kept.morrows() } else { Days::NONE };
    let strays = done & !(kept | after_midnight);
    let weigh = |days: Days| {
        let later_days = days.ages().map(|age| (calendar.active & Days::last(age)).len());
        later_days.map(|later| libm::powf(DAILY_DECAY, later as f32)).sum::<f32>()
    };
    let astray = if strays.is_empty() { 0.0 } else { weigh(strays) / weigh(strays | kept) };
    PICKED_START * (rate(slots) - rate(all_slots | slots)).max(0.0)
        + PICKED_WEEKDAYS * (1.0 - days.len() as f32 / 7.0) * libm::sqrtf(astray)
}
