//! What is due, what was missed and what is likely next.

mod backtest;
mod skills;
mod slots;

use alloc::{format, string::String, vec::Vec};

pub use backtest::{Backtest, Trial};

use self::{
    skills::Skills,
    slots::{View, scheduled},
};
use super::{
    Engine,
    folds::{Mined, ModelUse},
};
use crate::{
    Confidence, Error, Event, Moment, Occasion, Schedule, SkillStep, Start, Status, Trigger,
    habit::{Habit, Step},
    mining::{ActKind, Guess},
    pattern::short_id,
    skills::worth,
    store::Store,
    time::MINUTES_PER_DAY,
    typo,
};

/// How far ahead a slot counts as due.
const SOON_MINUTES: i64 = 180;
const MOST_DAYS: u16 = 366;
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
    /// The habit's window. For a habit that isn't weekly it is this slot's day and its first two hours at most.
    pub schedule: Schedule,
    /// The habit's slots, if they are neither weekly windows nor a trigger's.
    pub recurrence: Option<Occasion>,
    /// What has just set it off.
    pub trigger: Option<Trigger>,
    /// When the window opens on this day, at today's offset.
    pub opens: Moment,
    /// When it closes. A slot with no time of day spans whole days.
    pub closes: Moment,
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
        self.forecast(View { now, until: now.plus_minutes(SOON_MINUTES) })
    }

    /// [`Engine::next`], with every slot due that opens in the next `days`, from 1 to 366.
    pub fn agenda(&mut self, days: u16, now: Moment) -> Result<Forecast, Error> {
        if !(1..=MOST_DAYS).contains(&days) {
            return Err(Error::Invalid(format!("an agenda spans 1 to {MOST_DAYS} days")));
        }
        self.forecast(View { now, until: now.plus_minutes(i64::from(days) * i64::from(MINUTES_PER_DAY) - 1) })
    }

    fn forecast(&mut self, view: View) -> Result<Forecast, Error> {
        let now = view.now;
        self.call(|engine| {
            engine.store.hold();
            let ledger = engine.healed_ledger()?;
            let all = engine.shelved(&ledger, now)?;
            let mut mined = engine.mined(now, ModelUse::Allowed)?;
            let (denied, habits): (Vec<_>, Vec<_>) =
                mined.routines(&ledger, now)?.iter().cloned().partition(|habit| habit.pattern.status == Status::Denied);
            let skills = Skills { all: &all, ledger: &ledger, habits: &habits };
            let mut slots = skills.scheduled_slots(mined.miner, view);
            for habit in scheduled(&habits) {
                slots.extend(mined.unkept_slots(habit, view)?.into_iter().filter_map(|slot| skills.named(habit, slot)));
            }
            slots.sort_by_key(|slot| slot.opens.instant);
            let (missed, due) = slots.into_iter().partition(|slot| slot.closes.instant <= now.instant);
            let likely = mined.likely(&denied, &habits, now)?.into_iter().map(|likely| skills.doing(likely)).collect();
            Ok(Forecast { due, missed, likely })
        })
    }
}

impl<S: Store> Mined<'_, S> {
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
