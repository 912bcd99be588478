//! A job's past by the day, and how well a kind's slots foresee it.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::{Hours, When, contest::Candidate, hours::fitted_span};
use crate::{
    Confidence, LocalDay, MinuteOfDay,
    mining::{
        cadence::usual_time,
        schedule::{Calendar, Timeline},
        stamp::{Days, Stamp},
    },
    stats::binomial_tail,
};

/// Two years, whatever the lookback, since a monthly habit needs many months.
const HORIZON_DAYS: i32 = 740;
/// The fewest kept slots of any kind.
pub(super) const LEAST_KEPT: usize = 4;
/// What came before this many misses in a row was another habit. Each such restart is another try for chance.
const BREAK_SLOTS: usize = 3;
/// What a slot's weight is multiplied by for each later one.
const SLOT_DECAY: f32 = 0.92;
/// One miss happens to any habit. Each further one in a row multiplies its confidence by this.
const RUN_DECAY: f32 = 0.7;
/// What each day that a slot spans costs, in kept slots.
const DAY_COST: f32 = 0.02;
const WIDEST_MINUTES: i32 = 120;

/// The days of one slot, by their numbers.
pub(super) type Slot = RangeInclusive<i32>;

pub(super) struct History {
    /// Each occurrence, oldest first, with whether its time of day is known.
    pub acts: Vec<(Stamp, bool)>,
    /// The numbers of the days that have any, rising.
    pub days: Vec<i32>,
    pub today: i32,
    /// How much likelier than on an average day the person does other things on each weekday.
    weekday_weights: [f32; 7],
}

/// Which slots were kept since a habit began.
pub(super) struct Record {
    slots: Vec<(Slot, bool)>,
}

impl History {
    pub fn of(timeline: &Timeline, calendar: &Calendar) -> Self {
        let today = calendar.lookback.now.day().number();
        let is_recent = |stamp: &Stamp| (today - HORIZON_DAYS..=today).contains(&stamp.day().number());
        let mut acts: Vec<_> =
            timeline.stamps().filter(is_recent).map(|stamp| (stamp, timeline.has_time(stamp))).collect();
        acts.sort_unstable();
        let mut days: Vec<i32> = acts.iter().map(|(stamp, _)| stamp.day().number()).collect();
        days.dedup();
        let own: Days = acts.iter().map(|(stamp, _)| calendar.lookback.only(stamp.day())).collect();
        // Someone who only shops on Saturdays buys everything in steps of seven days.
        let others = calendar.weekdays.map(|weekday| (calendar.active & !own & weekday).len() as f32 + 0.5);
        let mean = others.iter().sum::<f32>() / 7.0;
        Self { acts, days, today, weekday_weights: others.map(|others| others / mean) }
    }

    /// Differs if anything does that a search reads of it.
    pub fn fingerprint(&self) -> u64 {
        let acts = self.acts.iter().map(|(stamp, has_time)| stamp.0 << 1 | u32::from(*has_time));
        let numbers = acts.chain(self.weekday_weights.map(f32::to_bits)).chain([self.today.cast_unsigned()]);
        crate::text::hash(numbers.flat_map(u32::to_le_bytes))
    }

    pub fn is_dated_only(&self) -> bool {
        self.acts.iter().all(|(_, has_time)| !has_time)
    }

    fn is_kept(&self, slot: &Slot) -> bool {
        self.days.get(self.days.partition_point(|day| day < slot.start())).is_some_and(|day| slot.contains(day))
    }

    /// The record of `slots`, which are in order, from the first that was kept after the latest break.
    pub fn record(&self, slots: impl Iterator<Item = Slot>) -> Record {
        let slots =
            slots.take_while(|slot| *slot.start() <= self.today).map(|slot| (slot.clone(), self.is_kept(&slot)));
        Record::new(slots.filter(|(slot, is_kept)| *is_kept || *slot.end() < self.today).collect())
    }

    /// The chance of a `record` so good if the job's days fell at random. The first slot only fixed the others.
    pub fn chance_of(&self, record: &Record) -> f64 {
        let Some(((first, _), later)) = record.slots.split_first().filter(|_| record.kept() >= LEAST_KEPT) else {
            return 1.0;
        };
        let days = self.days.iter().filter(|day| *day > first.end()).count();
        let rate = days as f32 / (self.days.last().unwrap_or(&0) - first.end()).max(1) as f32;
        let on =
            |day: i32| (rate * self.weekday_weights[LocalDay::from_number(day).weekday().index()].max(1.0)).min(1.0);
        let each = later.iter().map(|(slot, _)| 1.0 - slot.clone().map(|day| 1.0 - on(day)).product::<f32>());
        let tail = binomial_tail(
            record.kept() as u32 - 1,
            later.len() as u32,
            (each.sum::<f32>() / later.len() as f32).into(),
        );
        tail * (1 + self.days.len() - days) as f64
    }

    /// The share of the job's days, since the habit began, that kept one of its slots.
    pub fn share_of(&self, record: &Record) -> f32 {
        let since = record.slots.first().map_or(0, |(first, _)| *first.start());
        record.kept() as f32 / self.days.iter().filter(|day| **day >= since).count().max(1) as f32
    }

    /// The habit of `record`, which `when` names given its hours. It has a window if four acts in five share one.
    pub fn candidate(&self, record: &Record, when: impl Fn(Hours) -> When) -> Candidate {
        let is_in = |stamp: &Stamp, (slot, _): &(Slot, bool)| slot.contains(&stamp.day().number());
        let acts = self.acts.iter().filter(|(stamp, _)| record.slots.iter().any(|slot| is_in(stamp, slot)));
        let times = acts.clone().filter(|(_, has_time)| *has_time).map(|(stamp, _)| stamp.minute());
        let mut minutes: Vec<i32> = times.clone().map(|time| time.get().into()).collect();
        minutes.sort_unstable();
        let days = record.slots.first().map_or(1, |(slot, _)| slot.clone().count());
        let all_day = Candidate {
            usual: usual_time(times.clone())
                .or(minutes.get(minutes.len() / 2).map(|median| MinuteOfDay::wrapping((*median).into()))),
            ..record.candidate(when(Hours::Days(days as u8)), acts.clone().map(|(stamp, _)| *stamp).collect())
        };
        let Some((opens, width)) = fitted_span(&minutes, 15, WIDEST_MINUTES).filter(|_| days == 1) else {
            return all_day;
        };
        let window = opens.max(0)..opens + width;
        let acts: Vec<Stamp> =
            acts.map(|(stamp, _)| *stamp).filter(|stamp| window.contains(&stamp.minute().get().into())).collect();
        let slots = record.slots.iter().map(|slot| (slot.0.clone(), acts.iter().any(|stamp| is_in(stamp, slot))));
        let timed = Record { slots: slots.collect() };
        if 5 * timed.kept() < 4 * record.kept() {
            return all_day;
        }
        let hours = Hours::Window(MinuteOfDay::wrapping(window.start.into()), window.len() as u16);
        Candidate { usual: all_day.usual, ..timed.candidate(when(hours), acts) }
    }
}

impl Record {
    pub fn new(mut slots: Vec<(Slot, bool)>) -> Self {
        let last_kept = slots.iter().rposition(|(_, is_kept)| *is_kept).unwrap_or(0);
        let is_break = |run: &[(Slot, bool)]| run.iter().all(|(_, is_kept)| !is_kept);
        let after_break = slots[..last_kept].windows(BREAK_SLOTS).rposition(is_break).unwrap_or(0);
        let first =
            slots[after_break..].iter().position(|(_, is_kept)| *is_kept).map_or(slots.len(), |at| after_break + at);
        slots.drain(..first);
        Self { slots }
    }

    pub fn kept(&self) -> usize {
        self.slots.iter().filter(|(_, is_kept)| *is_kept).count()
    }

    /// Its kept slots, less a little for each day that a slot spans: a wide slot must earn its width.
    pub fn merit(&self) -> f32 {
        self.kept() as f32 - DAY_COST * self.slots.iter().map(|(slot, _)| slot.clone().count()).sum::<usize>() as f32
    }

    pub fn first_day(&self) -> i32 {
        self.slots.first().map_or(0, |(slot, _)| *slot.start())
    }

    fn candidate(&self, when: When, acts: Vec<Stamp>) -> Candidate {
        let kept = self.slots.iter().skip(1).map(|(_, is_kept)| *is_kept);
        Candidate::new(when, reliability(kept), (self.kept(), self.slots.len()), acts)
    }
}

/// The chance that the next slot is kept: `(K + 0.5) / (N + 1.5)` for `N` weighted slots, oldest first, and `K` `kept` ones.
pub(super) fn reliability(kept: impl DoubleEndedIterator<Item = bool> + Clone) -> Confidence {
    let weigh =
        |(kept, all): (f32, f32), is_kept: bool| (kept * SLOT_DECAY + f32::from(is_kept), all * SLOT_DECAY + 1.0);
    let missed_in_a_row = kept.clone().rev().take_while(|is_kept| !is_kept).count();
    let (kept, all) = kept.fold((0.0, 0.0), weigh);
    Confidence::new((kept + 0.5) / (all + 1.5) * libm::powf(RUN_DECAY, missed_in_a_row.saturating_sub(1) as f32))
}
