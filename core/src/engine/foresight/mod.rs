//! What is due, what was missed and what is likely next.

mod backtest;
mod skills;

use alloc::{string::String, vec::Vec};

pub use backtest::{Backtest, Trial};

use self::skills::Skills;
use super::{
    Engine,
    folds::{Mined, ModelUse},
    routines::opens_a_timed_workflow,
};
use crate::{
    Confidence, Error, Event, Moment, PatternKind, Schedule, SkillStep, Start, Status,
    habit::{Habit, Step},
    ledger::EARLY_MINUTES,
    mining::{ActKind, Guess, Step as MinedStep, When},
    pattern::short_id,
    skills::worth,
    store::Store,
    typo,
};

/// How far ahead a slot counts as due.
const SOON_MINUTES: i64 = 180;
/// How many guesses are given.
const GUESSES: usize = 3;
/// How many further guesses are made, to stand in for those that are no use.
const SPARE_GUESSES: usize = 5;
/// A guess below this is not worth showing.
const LEAST_LIKELY: f32 = 0.02;

/// What the person is expected to do.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The slots that are open, or open within three hours, and aren't kept yet; earliest first.
    pub due: Vec<Slot>,
    /// The slots that closed today with the job still not done; earliest first.
    pub missed: Vec<Slot>,
    /// The likeliest next acts, likeliest first. Looking around is left out where other acts are likely too.
    pub likely: Vec<Likely>,
}

/// One day's window of a scheduled habit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slot {
    /// The id of the habit's pattern; a hand-written skill has none.
    pub pattern: Option<String>,
    /// The habit, on one line.
    pub description: String,
    /// What carries it out, in order.
    pub steps: Vec<Expected>,
    /// The habit's window.
    pub schedule: Schedule,
    /// When the window opens on this day.
    pub opens: Moment,
    /// The chance that such a slot is kept.
    pub probability: Confidence,
    /// The approved skill that carries it out.
    pub skill: Option<String>,
    /// Whether that skill is scheduled, so that a daemon starts it.
    pub scheduled: bool,
}

/// An act that may come next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Likely {
    /// The act.
    pub step: Expected,
    /// The chance that it is the very next one.
    pub probability: Confidence,
    /// The approved skill that does it.
    pub skill: Option<String>,
}

/// A job in the person's own words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expected {
    /// The job's id.
    pub task: String,
    /// Its usual wording at that time, or for a guessed command the very line.
    pub wording: String,
    /// JSON text of the call that usually carries it out then; `None` if its values vary.
    pub action: Option<String>,
}

impl<S: Store> Engine<S> {
    /// What is due soon, what was missed today, and what is likely next if the person goes on
    /// where they left off. What they denied is left out.
    pub fn next(&mut self, now: Moment) -> Result<Forecast, Error> {
        self.call(|engine| {
            let ledger = engine.healed_ledger()?;
            let all = engine.shelved(&ledger, now)?;
            let mut mined = engine.mined(now, ModelUse::Allowed)?;
            let (denied, habits): (Vec<_>, Vec<_>) =
                mined.routines(&ledger, now)?.iter().cloned().partition(|habit| habit.pattern.status == Status::Denied);
            let skills = Skills { all: &all, ledger: &ledger, habits: &habits };
            let mut slots = skills.scheduled_slots(mined.miner, now);
            for habit in scheduled(&habits) {
                slots.extend(mined.unkept_slots(habit, now)?.into_iter().filter_map(|slot| skills.named(habit, slot)));
            }
            slots.sort_by_key(|slot| slot.opens.instant);
            let (missed, due) = slots
                .into_iter()
                .partition(|slot| slot.opens.plus_minutes(slot.schedule.minutes.into()).instant <= now.instant);
            let likely = mined.likely(&denied, &habits, now)?.into_iter().map(|likely| skills.doing(likely)).collect();
            Ok(Forecast { due, missed, likely })
        })
    }
}

/// The scheduled habits with a job to do.
fn scheduled(habits: &[Habit]) -> impl Iterator<Item = &Habit> {
    habits.iter().filter(|habit @ Habit { pattern, .. }| {
        pattern.when.is_some()
            && !pattern.tasks.is_empty()
            && habit.mistyped.is_none()
            && pattern.confidence >= Confidence::SHOWN
            && !opens_a_timed_workflow(habit, habits, Confidence::SHOWN)
    })
}

/// What a [`Slot`] shows of `when`: a kind with no weekly view shows the one day.
fn schedule_of(when: When, opens: Moment) -> Schedule {
    let days = [opens.day().weekday()].into_iter().collect();
    when.schedule().unwrap_or(Schedule { days, start: when.opens(), minutes: when.minutes() })
}

/// Whether a slot closes today or later, and opens soon at the latest.
fn is_in_view(opens: Moment, when: When, now: Moment) -> bool {
    opens.plus_minutes(i64::from(when.minutes()) - 1).day() >= now.day()
        && opens.instant <= now.instant.plus_minutes(SOON_MINUTES)
}

impl<S: Store> Mined<'_, S> {
    /// The slots of `habit` from those that closed today to those that open soon, unless its job was done.
    fn unkept_slots(&mut self, habit: &Habit, now: Moment) -> Result<Vec<Slot>, Error> {
        let (Some(when), Some(MinedStep::Job(job))) = (habit.pattern.when, habit.first_step) else {
            return Ok(Vec::new());
        };
        let (miner, mut slots) = (self.miner, Vec::new());
        for opens in when.slots_around(now, -1..=1) {
            if !is_in_view(opens, when, now) || miner.was_done(job, opens.plus_minutes(-EARLY_MINUTES), now) {
                continue;
            }
            let usual = habit.mined_window.map_or(0, |seen| seen.window.usual.minutes_after(when.opens()));
            let (start, mut steps) = (Start::of(opens.plus_minutes(usual.into())), Vec::new());
            for (task, step) in habit.pattern.tasks.iter().zip(&habit.steps) {
                let job = miner.jobs().iter().find(|(_, job)| short_id(job.id()) == *task);
                let step = job.map_or_else(|| Ok(step.clone()), |(job, _)| self.step_at(job, start))?;
                steps.push(expected(task.clone(), SkillStep::of(&step)));
            }
            slots.push(Slot {
                pattern: Some(habit.pattern.id.clone()),
                description: habit.pattern.description.clone(),
                steps,
                schedule: schedule_of(when, opens),
                opens,
                probability: self.slot_chance(habit, now),
                skill: None,
                scheduled: false,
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

    fn likely(&mut self, denied: &[Habit], habits: &[Habit], now: Moment) -> Result<Vec<Likely>, Error> {
        let is_unwanted = |guess: &Guess| {
            let task = short_id(guess.job.into());
            denied.iter().any(|Habit { pattern, .. }| pattern.tasks == [task.as_str()])
                || habits.iter().any(|habit| habit.mistyped.and_then(|at| habit.pattern.tasks.get(at)) == Some(&task))
        };
        let guesses = self.miner.guesses_going_on(now, GUESSES + SPARE_GUESSES + denied.len());
        let (mut useful, mut trivial) = (Vec::new(), Vec::new());
        for guess in guesses.iter().filter(|guess| guess.probability >= LEAST_LIKELY && !is_unwanted(guess)) {
            let Some(step) = self.guessed_step(guess, now)?.filter(|_| useful.len() < GUESSES) else { continue };
            let likely = Likely {
                step: expected(short_id(guess.job.into()), SkillStep::of(&step)),
                probability: Confidence::new(guess.probability).capped(),
                skill: None,
            };
            match worth::does_work(&step) {
                _ if step.kind == Some(ActKind::Command) && typo::garbles_a_program(step.wording()) => {}
                true => useful.push(likely),
                false => trivial.push(likely),
            }
        }
        trivial.truncate(GUESSES);
        Ok(if useful.is_empty() { trivial } else { useful })
    }

    /// A request as it is usually made at this time, or else the very act.
    fn guessed_step(&mut self, guess: &Guess, now: Moment) -> Result<Option<Step>, Error> {
        let kind = guess.job_in(self.miner.jobs()).map(|job| job.kind());
        if kind == Some(ActKind::Request) {
            return self.step_at(guess.slot, Start::of(now)).map(Some);
        }
        let step = |event: Event| Step { action: event.action, ..Step::new(kind, [event.description].into()) };
        Ok(self.store.event(guess.origin)?.map(step))
    }
}

fn expected(task: String, step: SkillStep) -> Expected {
    Expected { task, wording: step.wording, action: step.action }
}
