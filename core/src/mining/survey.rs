//! Turning the miners' state into findings, each habit once.

use heapless::Vec;

use super::{
    Finding, Job, JobSlot, Miner, Shape, Step,
    cadence::{mean_time, observed_frequency, unscheduled_confidence, usual_time},
    finding::MAX_STEPS,
    schedule::{Calendar, Subject},
    stamp::{Days, Lookback, Stamp},
    when::{self, Found, When},
    workflow::{Chain, Workflows},
};
use crate::{Confidence, LocalDay, Moment, text::hash};

/// The fewest occurrences that are reported at all.
const MIN_SAMPLES: u32 = 3;
/// How long after its window closes a timed workflow may still be going on.
const WORKFLOW_MINUTES: u16 = 30;

impl Miner<'_> {
    /// Reports every habit that the last `lookback_days` before `now` support, weak ones included.
    /// Between acts, the findings change only on the quarter hour.
    pub fn findings(&self, now: Moment, lookback_days: u16, report: &mut dyn FnMut(&Finding)) {
        let mut survey = Survey::new(self, now, lookback_days);
        let mut busy = survey.busy_slots();
        survey.report(&mut busy, &|_| true, report);
    }

    /// The workflows and scheduled jobs among [`Miner::findings`], and those unscheduled jobs that are `wanted`.
    #[cfg(feature = "alloc")]
    pub(crate) fn routines(
        &self,
        now: Moment,
        lookback_days: u16,
        wanted: &dyn Fn(JobSlot) -> bool,
        report: &mut dyn FnMut(&Finding),
    ) {
        Survey::new(self, now, lookback_days).report(&mut Vec::new(), wanted, report);
    }

    /// Reports the windows of the job in `slot`, or else the job as unscheduled, even where
    /// [`Miner::findings`] leaves that to a workflow.
    #[cfg(feature = "alloc")]
    pub(crate) fn job_findings(
        &self,
        slot: JobSlot,
        now: Moment,
        lookback_days: u16,
        report: &mut dyn FnMut(&Finding),
    ) {
        if let Some(job) = self.jobs.get(slot) {
            Survey::new(self, now, lookback_days).report_job(slot, job, &|_| true, report);
        }
    }
}

/// A window of a category or of activity as a whole.
struct BusySlot {
    subject: Subject,
    /// Its place among the subject's windows.
    ordinal: usize,
    window: Found,
}

type BusySlots = Vec<BusySlot, 32>;

/// A look at the miners' state from one moment.
pub(super) struct Survey<'a> {
    pub miner: &'a Miner<'a>,
    pub calendar: Calendar,
    pub lookback: Lookback,
    #[cfg(feature = "alloc")]
    pub contest: when::contest::Contest,
}

impl<'a> Survey<'a> {
    fn new(miner: &'a Miner, now: Moment, lookback_days: u16) -> Self {
        let lookback = Lookback::new(now.quarter_hour(), lookback_days);
        let calendar = miner.schedules.calendar(lookback);
        Self {
            #[cfg(feature = "alloc")]
            contest: when::contest::Contest::new(miner, &calendar),
            miner,
            calendar,
            lookback,
        }
    }

    /// Of the `busy` slots it reports those that no job explains, and of the unscheduled jobs the `wanted` ones.
    fn report(&mut self, busy: &mut BusySlots, wanted: &dyn Fn(JobSlot) -> bool, report: &mut dyn FnMut(&Finding)) {
        let miner = self.miner;
        let is_freely_worded = |row| miner.jobs.get(JobSlot(row as u16)).is_some_and(Job::is_freely_worded);
        let chains = miner.job_flows.chains(self.lookback, &is_freely_worded);
        #[cfg(feature = "alloc")]
        let chains = self.settle_triggers(chains);
        let mut timed = Vec::<(&Chain, When), 64>::new();
        for chain in &chains {
            let Some(finding) = self.workflow(chain, &miner.job_flows, Subject::Job) else { continue };
            if let Some(when) = finding.when.filter(|_| finding.confidence >= Confidence::SHOWN) {
                timed.push((chain, when)).ok();
            }
            report(&finding);
        }
        for chain in &miner.category_flows.chains(self.lookback, &|_| false) {
            if !chains.iter().any(|of_jobs| self.retells(chain, of_jobs)) {
                self.workflow(chain, &miner.category_flows, Subject::Category).iter().for_each(&mut *report);
            }
        }

        for (slot, job) in miner.jobs.iter().filter(|(_, job)| job.samples() >= MIN_SAMPLES) {
            self.report_job(slot, job, wanted, &mut |finding| {
                if let Some(when) = finding.when.filter(|_| !busy.is_empty()) {
                    let category = self.category_row(slot.index()).map(Subject::Category);
                    let holds_job =
                        |slot: &BusySlot| slot.subject == Subject::Anything || Some(slot.subject) == category;
                    // With half of its days, one job's habit is all the evidence that a busy slot needs.
                    busy.retain(|slot| !(holds_job(slot) && when.overlap(slot.window.when, 0) >= 0.5));
                }
                if !timed.iter().any(|(chain, when)| self.is_later_step(slot, finding, chain, *when)) {
                    report(finding);
                }
            });
        }
        busy.iter().filter_map(|slot| self.time_finding(slot)).for_each(|finding| report(&finding));
    }

    fn report_job(&self, slot: JobSlot, job: &Job, wanted: &dyn Fn(JobSlot) -> bool, report: &mut dyn FnMut(&Finding)) {
        let Some(timeline) = self.miner.schedules.timeline(slot.index()) else { return };
        let steps = Vec::from_array([Step::Job(slot)]);
        let occurrences = timeline.occurrences(self.lookback);
        let windows = when::find(&self.miner.schedules, Subject::Job(slot.index()), &self.calendar);
        #[cfg(feature = "alloc")]
        let standing = self.report_other_kinds(slot, &windows, report);
        #[cfg(not(feature = "alloc"))]
        let standing = None::<[bool; 0]>;
        let stands = |ordinal: usize| standing.as_ref().is_none_or(|standing| standing.get(ordinal) == Some(&true));
        for (ordinal, window) in windows.iter().enumerate().filter(|(ordinal, _)| stands(*ordinal)) {
            let inside = occurrences.clone().filter(|occurrence| self.keeps(window, occurrence.stamp()));
            let stamps = inside.clone().map(|occurrence| occurrence.stamp());
            // The first window goes by the job's own identity, so gaining a schedule doesn't change it.
            let identity = identity(Shape::Recurring, [job.id(), ordinal as u64]);
            report(&Finding {
                usual_time: mean_time(stamps.clone().map(Stamp::minute), window.when.opens(), window.when.minutes()),
                samples: inside.map(|occurrence| occurrence.acts()).sum(),
                last: stamps.max().map(|stamp| stamp.at(self.lookback.now.offset)),
                ..self.scheduled(Shape::Recurring, identity, steps.clone(), window)
            });
        }
        if !windows.is_empty() || standing.is_some() || !wanted(slot) {
            return;
        }
        let dated: u32 = occurrences.clone().map(|occurrence| occurrence.acts()).sum();
        let samples = dated.saturating_add(timeline.undated);
        if samples >= MIN_SAMPLES {
            let stamps = occurrences.map(|occurrence| occurrence.stamp());
            let believed = |days| unscheduled_confidence(days, dated - days, timeline.undated, job.cohesion());
            let identity = identity(Shape::Recurring, [job.id(), 0]);
            report(&Finding { samples, ..self.unscheduled(Shape::Recurring, identity, steps, stamps, believed) });
        }
    }

    /// A finding that rests on the slots of `window`.
    fn scheduled(&self, shape: Shape, identity: u64, steps: Vec<Step, MAX_STEPS>, window: &Found) -> Finding {
        let Found { when, confidence, slots, kept } = *window;
        let (now, middle) = (self.lookback.now, i64::from(when.minutes() / 2));
        let last =
            Moment::from_local(now.day().plus(-(kept.newest() as i32)), when.opens(), now.offset).plus_minutes(middle);
        Finding {
            shape,
            identity,
            steps,
            step_shares: Default::default(),
            when: Some(when),
            #[cfg(feature = "alloc")]
            after: None,
            schedule: when.schedule(),
            usual_time: Some(last.minute()),
            frequency: when.frequency(),
            confidence,
            samples: kept.len(),
            days: kept.len(),
            kept: kept.len(),
            chances: slots.len(),
            last: Some(last),
        }
    }

    /// A finding that rests on occurrences at `stamps`, and fades from the last of them.
    /// `believed` gives the confidence for a number of distinct days.
    fn unscheduled(
        &self,
        shape: Shape,
        identity: u64,
        steps: Vec<Step, MAX_STEPS>,
        stamps: impl Iterator<Item = Stamp> + Clone,
        believed: impl Fn(u32) -> Confidence,
    ) -> Finding {
        let done: Days = stamps.clone().map(|stamp| self.lookback.only(stamp.day())).collect();
        let days = done.len() + self.days_beyond_horizon(stamps.clone().map(Stamp::day));
        let last = stamps.clone().max();
        Finding {
            shape,
            identity,
            steps,
            step_shares: Default::default(),
            when: None,
            #[cfg(feature = "alloc")]
            after: None,
            schedule: None,
            // Midnight stands for a date with no time of day.
            usual_time: usual_time(stamps.map(Stamp::minute).filter(|minute| minute.get() > 0)),
            frequency: observed_frequency(done, self.calendar.active, &self.lookback),
            confidence: believed(days).faded(last.map_or(0.0, |stamp| self.lookback.days_since(stamp))),
            samples: 0,
            days,
            kept: 0,
            chances: 0,
            last: last.map(|stamp| stamp.at(self.lookback.now.offset)),
        }
    }

    /// How many different `days` a long lookback admits that a set of [`Days`] can't hold.
    fn days_beyond_horizon(&self, days: impl Iterator<Item = LocalDay>) -> u32 {
        let mut previous = None;
        let old = days.filter(|day| self.lookback.age(*day).is_some_and(|age| age >= Days::HORIZON));
        old.filter(|day| previous.replace(*day) != Some(*day)).count() as u32
    }

    /// Whether an act at `stamp` kept one of the slots of `window`.
    pub fn keeps(&self, window: &Found, stamp: Stamp) -> bool {
        let after_midnight = stamp.minute() < window.when.opens();
        let opened = self.lookback.age(stamp.day()).map(|age| age + u32::from(after_midnight));
        window.when.covers(stamp.minute()) && opened.is_some_and(|age| window.kept.contains(age))
    }

    /// The step that `subject` stands for, and its lasting identity.
    fn step(&self, subject: Subject) -> Option<(Step, u64)> {
        match subject {
            Subject::Job(row) => {
                let slot = JobSlot(row as u16);
                Some((Step::Job(slot), self.miner.jobs.get(slot)?.id()))
            }
            Subject::Category(row) => {
                self.miner.categories.get(row).map(|category| (Step::Category(category), !category.hash))
            }
            Subject::Anything => None,
        }
    }

    /// The finding of `chain`. It takes the window of its first step that holds most of its runs, if that window's
    /// slots are likely enough to see it both begun and completed.
    fn workflow(&self, chain: &Chain, flows: &Workflows, subject: fn(usize) -> Subject) -> Option<Finding> {
        let known: Vec<(Step, u64), MAX_STEPS> =
            chain.rows().map(|row| self.step(subject(row))).collect::<Option<_>>()?;
        let identity = identity(Shape::Workflow, known.iter().map(|(_, id)| *id));
        let (steps, stamps) = (known.iter().map(|(step, _)| *step).collect(), flows.stamps(chain));
        let finding = Finding {
            step_shares: flows.step_shares(chain),
            samples: chain.kept(),
            kept: chain.kept(),
            chances: chain.chances,
            // Runs that broke off already count against it, so only a first step that isn't done fades it.
            confidence: chain.confidence().faded(flows.idle_days(chain, self.lookback)),
            ..self.unscheduled(Shape::Workflow, identity, steps, stamps.clone(), |_| chain.confidence())
        };
        let windows = when::find(&self.miner.schedules, subject(chain.first()), &self.calendar);
        let least = Confidence::new(Confidence::SHOWN.get() / chain.confidence().get());
        let holds_most = |window: &&Found| {
            let held = stamps.clone().filter(|stamp| self.keeps(window, *stamp)).count();
            window.confidence >= least && held * 2 > stamps.clone().count()
        };
        let opening = windows.iter().find(holds_most).map(|window| window.when);
        #[cfg(feature = "alloc")]
        let opening = self.opening_of(subject(chain.first()), &windows, opening, least, stamps.clone());
        let Some(when) = opening else { return Some(finding) };
        Some(Finding {
            when: Some(when),
            schedule: when.schedule(),
            usual_time: mean_time(stamps.map(Stamp::minute), when.opens(), when.minutes()),
            frequency: when.frequency(),
            ..finding
        })
    }

    fn category_row(&self, job: usize) -> Option<usize> {
        self.miner.categories.row_of(self.miner.jobs.category(JobSlot(job as u16))?)
    }

    /// Whether a chain `of_categories` is mostly just the chain `of_jobs` under other names.
    fn retells(&self, of_categories: &Chain, of_jobs: &Chain) -> bool {
        let named = of_jobs.rows().filter_map(|job| self.category_row(job));
        of_categories.rows().all(|row| named.clone().any(|category| category == row))
            && of_jobs.confidence() >= Confidence::SHOWN
            && self.miner.job_flows.count(of_jobs.first()) * 3 / 2
                >= self.miner.category_flows.count(of_categories.first())
    }

    /// Whether `finding`, about the job in `slot`, only tells of its part in a timed `chain`.
    fn is_later_step(&self, slot: JobSlot, finding: &Finding, chain: &Chain, when: When) -> bool {
        let flows = &self.miner.job_flows;
        chain.rows().skip(1).any(|row| row == slot.index())
            && match finding.when {
                Some(own) => explains(when, own, WORKFLOW_MINUTES),
                None => flows.count(slot.index()) <= flows.count(chain.first()) * 3 / 2,
            }
    }

    /// The windows of the categories, and those of activity as a whole that they don't explain.
    fn busy_slots(&self) -> BusySlots {
        let categories = (0..self.miner.categories.iter().count()).map(Subject::Category);
        let mut busy = BusySlots::new();
        for subject in categories.chain([Subject::Anything]) {
            for (ordinal, window) in when::find(&self.miner.schedules, subject, &self.calendar).into_iter().enumerate()
            {
                let explained = |other: &BusySlot| explains(other.window.when, window.when, 0);
                if subject != Subject::Anything || !busy.iter().any(explained) {
                    busy.push(BusySlot { subject, ordinal, window }).ok();
                }
            }
        }
        busy
    }

    fn time_finding(&self, slot: &BusySlot) -> Option<Finding> {
        let step = self.step(slot.subject);
        let identity = identity(Shape::Time, [step.map_or(0, |(_, id)| id), slot.ordinal as u64]);
        Some(self.scheduled(Shape::Time, identity, step.map(|(step, _)| step).into_iter().collect(), &slot.window))
    }
}

pub(super) fn identity(shape: Shape, parts: impl IntoIterator<Item = u64>) -> u64 {
    hash(parts.into_iter().flat_map(u64::to_le_bytes).chain([shape as u8]))
}

/// Whether `other` adds nothing to `known`, which it meets in most of its slots if that may overrun so many minutes.
fn explains(known: When, other: When, overrun: u16) -> bool {
    known.overlap(other, overrun) > 0.5
}
