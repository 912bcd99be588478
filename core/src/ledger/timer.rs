//! Which of a schedule's slots are due, and which were missed.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::Subject;
use crate::{
    LocalDay, Moment, Occasion, Start, Timestamp,
    mining::{Interval, When},
    time::MINUTES_PER_DAY,
    timetable::Timetable,
};

/// How many fired slots are remembered singly; all before them count as used.
const REMEMBERED_SLOTS: usize = 64;
/// After a longer absence only the last week's slots are reported.
const REPORTED_DAYS: i32 = 7;
/// How far to look for an unused slot: a clock that was set back finds the nearest ones used.
const SLOTS_AHEAD: usize = 8;
/// A polar night is over by then.
const FARTHEST_DAYS: i32 = 366;
/// Clocks go forward before this hour, and by an hour at most.
const CLOCK_CHANGE_HOUR: u8 = 4;

/// A schedule and the slots that it has used up. A slot is a reading of the person's clock, in minutes since 1970,
/// so that it stays the same slot when the clock is changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timer {
    /// Its times of the weekly kind.
    pub starts: Vec<Start>,
    /// Or its one time of another kind, which has at most one slot a day.
    pub when: Option<When>,
    /// When it last started a run.
    pub last_run: Option<Timestamp>,
    pub paused: bool,
    /// No slot up to this one fires.
    pub floor: i64,
    /// The slots after `floor` that fired, in order.
    pub fired: Vec<i64>,
    /// When slots were last settled; those that were over by then have been reported. For a trigger, no earlier
    /// cue counts.
    pub settled: Moment,
    pub last_missed: Option<Moment>,
}

/// What one look at a timer found.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Settled {
    pub due: Option<Moment>,
    pub missed: Vec<Moment>,
}

impl Timer {
    /// Counts from `now`. The slots that `earlier` fired don't fire again.
    pub fn new(starts: Vec<Start>, earlier: Option<Self>, now: Moment) -> Self {
        let (fired, last_run) = earlier.map(|timer| (timer.fired, timer.last_run)).unwrap_or_default();
        Self {
            starts,
            when: None,
            last_run,
            paused: false,
            floor: now.local_minutes(),
            fired,
            settled: now,
            last_missed: None,
        }
    }

    /// [`Timer::new`], for times of any kind.
    pub fn of(times: &Timetable, earlier: Option<Self>, now: Moment) -> Self {
        Self {
            when: times.when.as_ref().map(|occasion| occasion.when),
            ..Self::new(times.starts.clone(), earlier, now)
        }
    }

    /// `subject` is that of its entry.
    pub fn timetable(&self, subject: &Subject) -> Timetable {
        Timetable {
            starts: self.starts.clone(),
            when: self.when.map(|when| Occasion::new(when, subject.after.as_ref())),
        }
    }

    /// All its times, of whatever kind.
    pub fn times(&self) -> impl Iterator<Item = When> {
        self.starts.iter().copied().map(When::from).chain(self.when)
    }

    /// What `slot` is remembered as. The sun's slot reads differently after a clock change, but its day stays.
    fn key(&self, slot: Moment) -> i64 {
        slot.local_minutes() - if self.when.is_some() { i64::from(slot.minute().get()) } else { 0 }
    }

    fn is_open(&self, slot: Moment) -> bool {
        !self.paused && slot.local_minutes() > self.floor && !self.fired.contains(&self.key(slot))
    }

    /// Notes that its job was done on `day`, from which an interval may be counted.
    pub fn note_done(&mut self, day: LocalDay) {
        if let Some(When::Interval(interval @ Interval { is_rolling: true, .. })) = &mut self.when {
            interval.anchor = interval.anchor.max(day);
        }
    }

    /// The unused slots of the `days` around today, in order, each with the time that it is of.
    pub fn open_slots(&self, now: Moment, days: RangeInclusive<i32>) -> impl Iterator<Item = (When, Moment)> {
        let slots = self.times().flat_map(|when| when.slots_around(now, days.clone()).map(move |slot| (when, slot)));
        let mut open: Vec<_> = slots.filter(|(_, slot)| self.is_open(*slot)).collect();
        open.sort_by_key(|(_, slot)| slot.instant);
        open.into_iter()
    }

    /// From when an act counts for `slot`, rather than for the slot before it or for none.
    pub fn counts_from(&self, slot: Moment) -> Moment {
        let early = match self.when {
            // Any time since the last one starts the count again.
            Some(When::Interval(interval)) if interval.is_rolling => {
                (i64::from(interval.days) - 1) * i64::from(MINUTES_PER_DAY) + i64::from(slot.minute().get())
            }
            _ => self.times().map(When::early_minutes).min().unwrap_or(0),
        };
        let gaps = self.starts.iter().flat_map(|start| When::from(*start).slots_around(slot, -1..=0));
        let gaps = gaps.map(|other| slot.local_minutes() - other.local_minutes()).filter(|gap| *gap > 0);
        slot.plus_minutes(-gaps.map(|gap| gap / 2).fold(early, i64::min))
    }

    /// The first slot after `now`.
    pub fn next(&self, now: Moment) -> Option<Moment> {
        let ahead = self.times().flat_map(|when| when.slots_around(now, 0..=FARTHEST_DAYS).take(SLOTS_AHEAD));
        ahead.filter(|slot| slot.instant > now.instant && self.is_open(*slot)).min_by_key(|slot| slot.instant)
    }

    /// Uses up the latest slot that is at most `grace_minutes` late, and notes the others as
    /// missed. With neither, nothing changes.
    pub fn settle(&mut self, now: Moment, grace_minutes: u32) -> Settled {
        if !now.is_plausible() {
            return Settled::default();
        }
        let skipped_by_clock = i64::from(now.offset.minutes() - self.settled.offset.minutes()).clamp(0, 60);
        let is_in_time = |slot: &Moment| {
            let allowance = if slot.minute().hour() < CLOCK_CHANGE_HOUR { skipped_by_clock } else { 0 };
            now.local_minutes() - slot.local_minutes() <= i64::from(grace_minutes) + allowance
        };
        let passed =
            self.open_slots(now, -REPORTED_DAYS..=0).map(|(_, slot)| slot).filter(|slot| slot.instant <= now.instant);
        let mut missed: Vec<Moment> = passed.collect();
        let due = missed.pop_if(|slot| is_in_time(slot));
        // A slot that a later one overtook must not fire on the next look.
        let used: Vec<i64> =
            missed.iter().chain(&due).filter(|slot| is_in_time(slot)).map(|slot| self.key(*slot)).collect();
        missed.retain(|slot| is_in_time(slot) || slot.local_minutes() > self.settled.local_minutes());
        if due.is_some() || !missed.is_empty() {
            self.fired.extend(used);
            self.fired.sort_unstable();
            let forgotten = self.fired.drain(..self.fired.len().saturating_sub(REMEMBERED_SLOTS));
            self.floor = forgotten.fold(self.floor, i64::max);
            self.last_missed = missed.last().copied().or(self.last_missed);
            self.settled = now;
        }
        Settled { due, missed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MinuteOfDay, UtcOffset, start::from_cron};

    fn at(day: i32, hour: u8, minute: u8, offset_hours: i32) -> Moment {
        let offset = UtcOffset::from_minutes(offset_hours * 60).unwrap();
        Moment::from_local(LocalDay::from_number(20_500 + day), MinuteOfDay::new(hour, minute).unwrap(), offset)
    }

    fn timer(cron: &str, offset_hours: i32) -> Timer {
        Timer::new(from_cron(cron).unwrap(), None, at(0, 12, 0, offset_hours))
    }

    fn look(timer: &mut Timer, now: Moment) -> (bool, usize) {
        let settled = timer.settle(now, 30);
        (settled.due.is_some(), settled.missed.len())
    }

    #[test]
    fn a_slot_fires_once_or_is_reported_once() {
        let timer = &mut timer("0 9 * * *", 0);
        assert_eq!(look(timer, at(1, 8, 59, 0)), (false, 0));
        assert_eq!(look(timer, at(1, 9, 30, 0)), (true, 0));
        assert_eq!(look(timer, at(1, 9, 30, 0)), (false, 0));
        assert_eq!(look(timer, at(3, 9, 31, 0)), (false, 2));
        assert_eq!(look(timer, at(3, 9, 32, 0)), (false, 0));
    }

    #[test]
    fn daylight_saving_neither_repeats_nor_skips_a_slot() {
        let autumn = &mut timer("30 2 * * *", 2);
        assert_eq!(look(autumn, at(1, 2, 30, 2)), (true, 0));
        assert_eq!(look(autumn, at(1, 2, 30, 1)), (false, 0));
        assert_eq!(look(&mut timer("0 2 * * *", 1), at(1, 3, 0, 2)), (true, 0));
    }

    #[test]
    fn a_clock_that_was_years_ahead_does_no_lasting_harm() {
        let timer = &mut timer("0 9 * * *", 0);
        assert_eq!(look(timer, at(1, 9, 0, 0)), (true, 0));
        assert_eq!(look(timer, at(4000, 9, 0, 0)), (true, 7));
        assert_eq!(look(timer, at(-20_500, 9, 0, 0)), (false, 0));
        assert_eq!(look(timer, at(1, 9, 5, 0)), (false, 0));
        assert_eq!(look(timer, at(2, 9, 0, 0)), (true, 0));
    }

    #[test]
    fn no_slot_fires_twice_however_the_clock_jumps() {
        let mut random = fastrand::Rng::with_seed(3);
        let (mut timer, mut now, mut fired) = (timer("0,20 9,23 * * *", 0), at(0, 12, 0, 0), Vec::new());
        for _ in 0..30_000 {
            now = now.plus_minutes(if random.u16(..2000) == 0 { -random.i64(0..40_000) } else { 25 });
            if random.u16(..500) == 0 {
                now.offset = UtcOffset::from_minutes(random.i32(-12..12) * 60).unwrap();
            }
            fired.extend(timer.settle(now, 30).due.map(Moment::local_minutes));
        }
        fired.sort_unstable();
        assert!(fired.len() > 500 && fired.is_sorted_by(|a, b| a < b) && timer.fired.len() <= REMEMBERED_SLOTS);
    }
}
