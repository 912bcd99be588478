//! The schedule miner: when each job, each category and anything at all is done, in local time.
//!
//! Nothing here ages by the clock. Times are kept as they were read and compared with `now` only
//! when asked, so an act with a wrong time takes up one place and harms no other.

mod calendar;
mod diary;
mod grid;
mod histogram;
mod placing;
mod record;
mod reliability;
mod rhythm;
mod search;
mod significance;
mod timeline;
mod turns;
mod weekdays;

pub(super) use self::{
    calendar::Calendar,
    diary::Diary,
    search::{MAX_WINDOWS, ScheduleFit, ScheduleFits},
    timeline::Timeline,
};
use self::{grid::Grid, histogram::Histogram, record::MIN_KEPT, rhythm::Rhythm, search::Search};
use super::{
    Placement,
    rows::reset,
    stamp::{Lookback, Stamp},
};
use crate::{
    MinuteOfDay,
    confidence::fading,
    state::{StateError, StateReader, StateWriter},
    table::Table,
};

/// The allowance for false schedules that one person's jobs share; `significance` says how it is spent.
const FALSE_SCHEDULES: f64 = 0.005;

/// Whose past is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// The job in this slot.
    Job(usize),
    /// The category in this row.
    Category(usize),
    /// Activity as a whole.
    Anything,
}

pub(super) struct Schedules<'a> {
    jobs: Table<'a, Timeline>,
    categories: Table<'a, Diary>,
    anything: Diary,
    /// The sum of all jobs' histograms by hour, in acts, as faded this week.
    acts_by_hour: [f32; 24],
}

impl<'a> Schedules<'a> {
    pub fn new(jobs: Table<'a, Timeline>, categories: Table<'a, Diary>) -> Self {
        Self { jobs, categories, anything: Diary::new(), acts_by_hour: [0.0; 24] }
    }

    /// The histograms' clock: it counts runs of seven active days.
    fn week(&self) -> u16 {
        (self.anything.days / 7) as u16
    }

    /// Makes the job table follow the job miner's.
    pub fn place(&mut self, placement: Placement) {
        let (slot, week) = (placement.slot.index(), self.week());
        if placement.fresh {
            reset(&mut self.jobs, slot, Timeline::new);
        }
        if let Some((parent, times)) = placement.parted
            && let Ok([parent, timeline]) = self.jobs.get_disjoint_mut([parent.index(), slot])
        {
            *timeline = parent.part(times, week);
        }
        if let Some(absorbed) = placement.absorbed.and_then(|absorbed| self.jobs.get_mut(absorbed.index())) {
            let absorbed = core::mem::replace(absorbed, Timeline::new());
            if let Some(timeline) = self.jobs.get_mut(slot) {
                timeline.absorb(absorbed, week);
            }
        }
    }

    /// Starts the category in `row` afresh.
    pub fn reset_category(&mut self, row: usize) {
        reset(&mut self.categories, row, Diary::new);
    }

    /// Without `has_time`, only the day of `stamp` counts: histograms nominate windows, and get none of it.
    pub fn observe(&mut self, job: usize, category: Option<usize>, stamp: Option<Stamp>, has_time: bool) {
        let week = self.week();
        let Some(timeline) = self.jobs.get_mut(job) else { return };
        let Some(stamp) = stamp else {
            timeline.undated = timeline.undated.saturating_add(1);
            return;
        };
        if timeline.add(stamp, week, has_time) {
            self.acts_by_hour[usize::from(stamp.minute().hour())] += 1.0;
        }
        if let Some(diary) = category.and_then(|row| self.categories.get_mut(row)) {
            diary.add(stamp, week, has_time);
        }
        self.anything.add(stamp, week, has_time);
        if self.week() != week {
            self.acts_by_hour = self.acts_by_hour.map(|acts| acts * fading(7.0));
        }
    }

    pub fn timeline(&self, job: usize) -> Option<&Timeline> {
        self.jobs.get(job)
    }

    /// Whether `stamp` is at a usual time of day for `job`.
    pub fn is_usual(&self, job: usize, stamp: Stamp) -> bool {
        self.jobs.get(job).is_some_and(|timeline| turns::is_usual(timeline, stamp))
    }

    /// The log-likelihood ratio that the job `other` fills the slots that `usual` leaves free.
    pub fn turn_taking(&self, usual: usize, other: usize) -> f32 {
        let Some((usual, other)) = self.jobs.get(usual).zip(self.jobs.get(other)) else { return 0.0 };
        turns::turn_taking(usual, other, &self.rhythm_without(&usual.histogram))
    }

    /// The rhythm of all acts but those in `histogram`.
    fn rhythm_without(&self, histogram: &Histogram) -> Rhythm {
        let (own, own_act) = (histogram.by_hour(), histogram.left_in(self.week()) / f32::from(Histogram::UNIT));
        Rhythm::of(core::array::from_fn(|hour| (self.acts_by_hour[hour] - f32::from(own[hour]) * own_act).max(0.0)))
    }

    /// The histogram and the anchor of `subject`.
    fn summary(&self, subject: Subject) -> Option<(&Histogram, MinuteOfDay)> {
        match subject {
            Subject::Job(slot) => self.jobs.get(slot).map(|timeline| (&timeline.histogram, timeline.anchor)),
            Subject::Category(row) => self.categories.get(row).map(|diary| (&diary.histogram, diary.anchor)),
            Subject::Anything => Some((&self.anything.histogram, self.anything.anchor)),
        }
    }

    /// Fills the caller's `grid`: returning one would leave copies on a microcontroller's stack.
    fn mark(&self, subject: Subject, grid: &mut Grid, lookback: Lookback) {
        match subject {
            Subject::Job(slot) => self.jobs.get(slot).into_iter().for_each(|timeline| timeline.mark(grid, lookback)),
            Subject::Category(row) => self.categories.get(row).into_iter().for_each(|diary| diary.mark(grid, lookback)),
            Subject::Anything => self.anything.mark(grid, lookback),
        }
    }

    #[cfg(feature = "alloc")]
    pub fn heat_map(&self, subject: Subject) -> histogram::HeatMap {
        self.summary(subject).map(|(histogram, _)| histogram.heat_map()).unwrap_or_default()
    }

    pub fn calendar(&self, lookback: Lookback) -> Calendar {
        let jobs = self.jobs.iter().filter(|timeline| timeline.has(MIN_KEPT, lookback)).count();
        Calendar::new(
            lookback,
            self.anything.active(lookback),
            FALSE_SCHEDULES / (jobs + self.categories.len() + 1) as f64,
        )
    }

    /// The windows of `subject`, the one nearest to its first act first.
    pub fn windows(&self, subject: Subject, calendar: &Calendar) -> ScheduleFits {
        let is_too_rare = |slot| self.timeline(slot).is_some_and(|timeline| !timeline.has(MIN_KEPT, calendar.lookback));
        if matches!(subject, Subject::Job(slot) if is_too_rare(slot)) {
            return ScheduleFits::new();
        }
        let Some((histogram, anchor)) = self.summary(subject) else { return ScheduleFits::new() };
        let openings = promising_openings(&histogram.by_hour());
        if !openings.contains(&true) {
            return ScheduleFits::new();
        }
        let mut grid = Grid::EMPTY;
        self.mark(subject, &mut grid, calendar.lookback);
        let rhythm = if subject == Subject::Anything { Rhythm::EVEN } else { self.rhythm_without(histogram) };
        let is_one_job = matches!(subject, Subject::Job(_));
        let mut windows =
            Search { calendar, grid: &grid, done: grid.days(), rhythm: &rhythm, openings, is_one_job }.windows();
        windows
            .sort_unstable_by_key(|window| (window.schedule.middle().minutes_from(anchor), window.schedule.middle()));
        windows
    }

    pub fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.jobs.save(writer)?;
        writer.put(&(self.categories.len() as u32))?;
        self.categories.iter().chain([&self.anything]).try_for_each(|diary| diary.save(writer))?;
        writer.put(&self.acts_by_hour)
    }

    pub fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.jobs.restore(reader)?;
        self.categories.truncate(0);
        for _ in 0..reader.take::<u32>()? {
            self.categories.push(Diary::new()).ok_or(StateError)?;
        }
        self.categories.iter_mut().chain([&mut self.anything]).try_for_each(|diary| diary.restore(reader))?;
        self.acts_by_hour = reader.take()?;
        Ok(())
    }
}

/// The hours in which a window could open and hold enough of the histogram `by_hour`. Four weekly
/// acts have faded to about three by the time of the last.
fn promising_openings(by_hour: &[u16; 24]) -> [bool; 24] {
    const ENOUGH: u16 = 5 * Histogram::UNIT as u16 / 2;
    core::array::from_fn(|hour| (hour..hour + 3).map(|hour| by_hour[hour % 24]).sum::<u16>() >= ENOUGH)
}
