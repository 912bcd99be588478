//! The kinds compete for each job, so that a habit is told once, by the kind that foresees it best.

use alloc::vec::Vec;
use core::cell::OnceCell;

use super::{
    When, days,
    history::{History, LEAST_KEPT},
    interval, monthly,
    sun::{self, Almanac},
    trigger,
};
use crate::{
    Confidence, MinuteOfDay,
    mining::{
        JobSlot, Miner,
        calibration::{self, doubted},
        cues::Cue,
        schedule::{Calendar, Timeline},
        stamp::Stamp,
    },
};

/// The chance that a person with no routine is shown a habit, for each of the five kinds that are found here. With the
/// weekly windows and the workflows that makes one person in twenty.
const FALSE_HABITS: f64 = 0.008;
/// Someone with one proven monthly habit, interval or trigger has a routine, and likely more of that kind. So the
/// others may have this many times the chance, which shows no further person with no routine a habit.
const FURTHER_HABITS: f64 = 50.0;
/// What a slot of twice the length costs, in confidence.
const WIDTH_COST: f32 = 0.04;
/// The sun and a state have already beaten the clock, so a weekly window must be this much surer to stand.
const PROVEN_LEAD: f32 = 0.1;

/// A habit of one job that chance doesn't explain.
#[derive(Clone)]
pub(in crate::mining) struct Candidate {
    pub when: When,
    /// What sets a trigger off.
    pub after: Option<Cue>,
    /// The chance that the next slot is kept.
    pub confidence: Confidence,
    /// The chance of so good a record by luck, allowing for the rules that were tried. 0 where no later test needs it.
    pub by_chance: f64,
    pub kept: u32,
    pub chances: u32,
    /// The acts that it foresaw, oldest first.
    pub acts: Vec<Stamp>,
    pub usual: Option<MinuteOfDay>,
}

impl Candidate {
    /// `rate` is what its record alone says of the next slot.
    pub fn new(when: When, rate: Confidence, (kept, chances): (usize, usize), acts: Vec<Stamp>) -> Self {
        let doubt = match when {
            When::Weekly(_) => 0.0,
            When::Monthly(_) => calibration::MONTHLY,
            When::Interval(interval) if interval.slack > 0 => calibration::LOOSE_INTERVAL,
            When::Interval(_) => calibration::INTERVAL,
            When::Days(_) => calibration::DAYS,
            When::Sun(_) => calibration::SUN,
            When::Trigger(_) => calibration::TRIGGER,
        };
        let (confidence, kept, chances) = (doubted(rate, doubt), kept as u32, chances as u32);
        Self { when, after: None, confidence, by_chance: 0.0, kept, chances, acts, usual: None }
    }

    fn is_proven(&self, allowance: f64) -> bool {
        self.by_chance <= allowance && self.confidence >= Confidence::SHOWN
    }

    fn merit(&self) -> f32 {
        let (minutes, lead) = match self.when {
            // A time says hours ahead what an act before it says only minutes ahead, so it always goes first.
            When::Trigger(_) if self.after.is_some_and(|cue| !cue.is_state()) => (1, -1.0),
            When::Trigger(trigger) => (trigger.within_minutes, PROVEN_LEAD),
            When::Sun(_) => (self.when.minutes(), PROVEN_LEAD),
            when => (when.minutes(), 0.0),
        };
        self.confidence.get() + lead - WIDTH_COST * libm::log2f(minutes.max(1).into())
    }

    /// Whether it foresaw the act at `stamp`. A timeline has only the first act of each quarter hour.
    pub fn foresaw(&self, stamp: Stamp) -> bool {
        self.acts.binary_search_by_key(&(stamp.0 / 15), |own| own.0 / 15).is_ok()
    }
}

/// What the contests of one survey share.
pub(in crate::mining) struct Contest {
    /// The chance of a false habit that each job has for each kind.
    allowance: f64,
    almanac: Option<Almanac>,
    /// Whether any job has a proven monthly habit, and a proven interval. Only a doubtful one needs to know.
    has_proven: [OnceCell<bool>; 2],
    /// By the id of their job.
    pub triggers: Vec<(u64, Candidate)>,
}

impl Contest {
    pub fn new(miner: &Miner<'_>, calendar: &Calendar) -> Self {
        let jobs = miner.jobs.iter().filter(|(_, job)| job.samples() as usize >= LEAST_KEPT).count();
        let offset_on = |day| miner.offsets.on(day).unwrap_or(calendar.lookback.now.offset);
        let mut triggers = trigger::find(&miner.cues, calendar.lookback, FURTHER_HABITS * FALSE_HABITS);
        let is_held = |cue: Cue| cue.job.is_none_or(|slot| miner.jobs.get(slot).is_some_and(|job| job.id() == cue.id));
        triggers.retain(|(_, found)| found.confidence >= Confidence::SHOWN && found.after.is_some_and(is_held));
        if !triggers.iter().any(|(_, found)| found.is_proven(FALSE_HABITS)) {
            triggers.clear();
        }
        Self {
            allowance: FALSE_HABITS / jobs.max(1) as f64,
            almanac: miner.place.map(|place| Almanac::new(place, calendar, offset_on)),
            has_proven: Default::default(),
            triggers,
        }
    }

    /// The monthly habits and the interval in `history`, which are proven or of a kind that another job has proven.
    fn by_the_calendar(
        &self,
        miner: &Miner<'_>,
        slot: JobSlot,
        history: &History,
        calendar: &Calendar,
    ) -> Vec<Candidate> {
        let kinds: [fn(&History, f64) -> Vec<Candidate>; 2] =
            [monthly::find, |history, allowance| interval::find(history, allowance).into_iter().collect()];
        let likely = |slot: JobSlot, history: &History| {
            let search = |allowance| kinds.map(|find| find(history, allowance));
            miner.ruled_out.unless_known(slot, history.fingerprint(), FURTHER_HABITS * self.allowance, search)
        };
        let mut all = Vec::new();
        for (kind, mut found) in likely(slot, history).into_iter().enumerate() {
            let any_proven = || {
                let jobs = miner.jobs.iter().filter(|(_, job)| job.samples() as usize >= LEAST_KEPT);
                let mut timelines = jobs.filter_map(|(slot, _)| Some((slot, miner.schedules.timeline(slot.index())?)));
                timelines.any(|(slot, timeline)| {
                    let found = likely(slot, &History::of(timeline, calendar));
                    found[kind].iter().any(|found| found.is_proven(self.allowance))
                })
            };
            found.retain(|found| found.is_proven(self.allowance) || *self.has_proven[kind].get_or_init(any_proven));
            all.append(&mut found);
        }
        all
    }

    fn by_the_sun(&self, history: &History, calendar: &Calendar) -> impl Iterator<Item = Candidate> {
        let events = self.almanac.iter().flat_map(|almanac| [(almanac, true), (almanac, false)]);
        events.filter_map(|(almanac, rises)| sun::find(history, calendar, almanac, rises, self.allowance))
    }

    pub fn follows_the_sun(&self, timeline: &Timeline, calendar: &Calendar) -> bool {
        self.almanac.is_some()
            && self
                .by_the_sun(&History::of(timeline, calendar), calendar)
                .any(|found| found.confidence >= Confidence::SHOWN)
    }

    /// The habits of the job `id` that stand, among them those of its weekly `windows`. `None` if these have no rival.
    /// Each window comes with the share of its days on which the person did anything.
    pub fn winners(
        &self,
        miner: &Miner<'_>,
        (slot, id): (JobSlot, u64),
        timeline: &Timeline,
        calendar: &Calendar,
        windows: impl FnOnce() -> Vec<(Candidate, f32)>,
    ) -> Option<Vec<Candidate>> {
        let history = History::of(timeline, calendar);
        if history.days.len() < LEAST_KEPT {
            return None;
        }
        let mut all = self.by_the_calendar(miner, slot, &history, calendar);
        all.extend(days::find(&history, calendar, self.allowance));
        all.extend(self.by_the_sun(&history, calendar));
        all.extend(self.triggers.iter().filter(|(job, _)| *job == id).map(|(_, found)| found.clone()));
        all.retain(|found| found.confidence >= Confidence::SHOWN);
        if all.is_empty() {
            return None;
        }
        let has_calendar = all.iter().any(|found| matches!(found.when, When::Monthly(_) | When::Interval(_)));
        let unexcused = |(window, counted): (Candidate, f32)| Candidate {
            confidence: Confidence::new(window.confidence.get() * if has_calendar { counted } else { 1.0 }),
            ..window
        };
        all.splice(..0, windows().into_iter().map(unexcused));
        all.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
        let mut winners: Vec<Candidate> = Vec::new();
        for found in all {
            let is_weekly = |candidate: &Candidate| candidate.when.schedule().is_some();
            let rivals = winners.iter().filter(|other| !(is_weekly(other) && is_weekly(&found)));
            // A rival may remember less of the past, so only the acts that it could have foreseen count.
            let since = rivals.clone().filter_map(|other| other.acts.first()).min().copied();
            let acts = found.acts.iter().filter(|act| since.is_none_or(|since| act.day() >= since.day()));
            let told = acts.clone().filter(|act| rivals.clone().any(|other| other.foresaw(**act))).count();
            let is_told_by_days = matches!(found.when, When::Days(_)) && !winners.is_empty();
            // Two calendars that share many acts are one habit, but a job may well have several cues.
            let most_told = if found.after.is_some() { 0.75 } else { 0.5 };
            if !is_told_by_days && (since.is_none() || (told as f32) < most_told * acts.count() as f32) {
                winners.push(found);
            }
        }
        Some(winners)
    }
}
