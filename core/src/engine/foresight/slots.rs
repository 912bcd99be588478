//! The slots of the habits that are in view.

use alloc::{string::String, vec::Vec};
use core::ops::RangeInclusive;

use super::{Slot, expected};
use crate::{
    Confidence, Error, Moment, Occasion, PatternKind, Schedule, SkillStep, Start,
    engine::{folds::Mined, routines::opens_a_timed_workflow},
    habit::Habit,
    mining::{Hours, Step as MinedStep, When},
    pattern::short_id,
    store::Store,
};

const WIDEST_SCHEDULE_MINUTES: u16 = 120;

/// The slots that closed today or are still to close, and that open by `until`.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub now: Moment,
    pub until: Moment,
}

impl View {
    /// The days around today on which such a slot may open.
    pub fn days(self) -> RangeInclusive<i32> {
        -Hours::MOST_DAYS..=self.until.day().number().saturating_sub(self.now.day().number()) + 1
    }

    pub fn holds(self, opens: Moment, when: When) -> bool {
        // A slot of whole days is known to be missed only once they are over.
        let last_minute = opens.plus_minutes(i64::from(when.minutes()) - i64::from(!when.is_all_day()));
        last_minute.day() >= self.now.day() && opens.instant <= self.until.instant
    }
}

impl Slot {
    /// The slot of `when` that `opens` then, with nothing to do yet.
    pub(super) fn of(when: When, opens: Moment, description: String) -> Self {
        let minutes = if let When::Trigger(trigger) = when { trigger.within_minutes } else { when.minutes() };
        let Start { days, at } = Start::of(opens);
        Self {
            pattern: None,
            description,
            steps: Vec::new(),
            schedule: when.schedule().unwrap_or(Schedule {
                days,
                start: at,
                minutes: minutes.min(WIDEST_SCHEDULE_MINUTES),
            }),
            recurrence: Occasion::recurring(when),
            trigger: None,
            opens,
            closes: opens.plus_minutes(minutes.into()),
            probability: Confidence::ZERO,
            skill: None,
            scheduled: false,
        }
    }
}

/// The scheduled habits with a job to do.
pub(super) fn scheduled(habits: &[Habit]) -> impl Iterator<Item = &Habit> {
    habits.iter().filter(|habit @ Habit { pattern, .. }| {
        pattern.when.is_some()
            && !pattern.tasks.is_empty()
            && habit.mistyped.is_none()
            && pattern.confidence >= Confidence::SHOWN
            && !opens_a_timed_workflow(habit, habits, Confidence::SHOWN)
    })
}

impl<S: Store> Mined<'_, S> {
    /// The slots of `habit` that are in `view`, unless its job was done. A trigger has one while its cue is fresh.
    pub(super) fn unkept_slots(&mut self, habit: &Habit, view @ View { now, .. }: View) -> Result<Vec<Slot>, Error> {
        let (Some(when), Some(MinedStep::Job(job))) = (habit.pattern.when, habit.first_step) else {
            return Ok(Vec::new());
        };
        let mut openings: Vec<Moment> =
            when.slots_around(now, view.days()).filter(|opens| view.holds(*opens, when)).collect();
        if let (When::Trigger(trigger), Some(cue)) = (when, habit.cue) {
            let cues = self.miner.cue_times(cue, now.plus_minutes(1 - i64::from(trigger.within_minutes)), now);
            openings.extend(cues.filter(|time| trigger.admits(*time)).take(1));
        }
        openings.retain(|opens| !self.miner.was_done(job, opens.plus_minutes(-when.early_minutes()), now));
        if openings.is_empty() {
            return Ok(Vec::new());
        }
        let job_of =
            |task: &String| self.miner.jobs().iter().find(|(_, job)| short_id(job.id()) == *task).map(|(slot, _)| slot);
        let jobs: Vec<_> = habit.pattern.tasks.iter().map(|task| when.schedule().and_then(|_| job_of(task))).collect();
        let usual = habit.mined_window.map_or(0, |seen| seen.window.usual.minutes_after(when.opens()));
        let (probability, mut slots) = (self.slot_chance(habit, now), Vec::new());
        for opens in openings {
            let (start, mut steps) = (Start::of(opens.plus_minutes(usual.into())), Vec::new());
            for ((task, step), job) in habit.pattern.tasks.iter().zip(&habit.steps).zip(&jobs) {
                // A weekly window's value may differ by the day.
                let step = job.map_or_else(|| Ok(step.clone()), |job| self.step_at(job, start))?;
                steps.push(expected(task.clone(), SkillStep::of(&step)));
            }
            let (pattern, trigger) = (Some(habit.pattern.id.clone()), habit.pattern.trigger.clone());
            slots.push(Slot {
                pattern,
                steps,
                trigger,
                probability,
                ..Slot::of(when, opens, habit.pattern.description.clone())
            });
        }
        Ok(slots)
    }

    /// The chance that a slot of `habit` is kept. A workflow's own confidence is that of its later
    /// steps once it has begun, so it is multiplied by the chance that it begins.
    fn slot_chance(&self, habit: &Habit, now: Moment) -> Confidence {
        let mut chance = habit.pattern.confidence.get();
        if let (PatternKind::Workflow, Some(MinedStep::Job(first))) = (habit.pattern.kind, habit.first_step) {
            self.miner.job_findings(first, now, self.settings.lookback_days, &mut |finding| {
                if finding.when == habit.pattern.when {
                    chance *= finding.confidence.get();
                }
            });
        }
        Confidence::new(chance)
    }
}
