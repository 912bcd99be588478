//! Gives a job's step the value that is usual at a certain time.

use alloc::vec::Vec;

use super::folds::Mined;
use crate::{
    DaySet, Error, Start,
    habit::{self, Habit, Step, Window},
    mining::{ActKind, JobSlot, Step as MinedStep},
    occurrences::{self, Occurrence, Usual, Value, Votes},
    start,
    store::Store,
};

impl<'e, S: Store> Mined<'e, S> {
    pub fn occurrences_of(&self, job: JobSlot) -> &'e [Occurrence] {
        self.miner.jobs().get(job).map_or(&[], |job| self.occurrences.of(job.id()))
    }

    /// The votes of `step` at `start`, which is one of `starts`, or at any time. A category has none.
    fn votes(&self, step: MinedStep, start: Option<Start>, starts: &[Start]) -> Votes<'e> {
        let all = if let MinedStep::Job(job) = step { self.occurrences_of(job) } else { &[] };
        start.map_or_else(|| Votes::anytime(all), |start| Votes::at(all, start, starts))
    }

    /// The step of `job` as it is usually done at `start`.
    pub fn step_at(&mut self, job: JobSlot, start: Start) -> Result<Step, Error> {
        let step = self.job_step(job)?;
        let votes = self.votes(MinedStep::Job(job), Some(Start { days: DaySet::DAILY, ..start }), &[]);
        let usual = if votes.fail() { Usual::Varies } else { votes.on(start.days, step.wording()) };
        self.valued(job, step, usual)
    }

    /// `step`, which is that of `job`, with its `usual` value.
    pub fn valued(&mut self, job: JobSlot, mut step: Step, usual: Usual<'_>) -> Result<Step, Error> {
        let Some(kind) = step.kind else { return Ok(step) };
        let quote = match usual {
            Usual::Unknown => return Ok(step),
            Usual::Varies => None,
            Usual::Is(seen) => self.quotes.of(self.store, seen.key)?,
        };
        if let Some(quote) = quote {
            let place = step.wordings.iter().position(|own| own.trim().eq_ignore_ascii_case(quote.description.trim()));
            // A wording may have left the job since.
            if place.is_some() || quote.action.is_some() || self.job_of(kind, &quote.description, None)? == Some(job) {
                place.map(|place| step.wordings.remove(place));
                step.wordings.insert(0, quote.description);
                let replay = quote.action.as_deref().map(|json| self.bonds.passing.replayable(json));
                return Ok(Step {
                    action: quote.action,
                    replay,
                    settled: step.settled || kind == ActKind::Command,
                    ..step
                });
            }
        }
        let has_values =
            kind == ActKind::Command || step.action.is_some() || occurrences::numbers(step.wording()).next().is_some();
        Ok(Step { varies: has_values, settled: false, ..step })
    }

    /// The steps of a finding with the values that are usual in `window`, or else overall.
    pub fn usual_steps(&mut self, mined: &[MinedStep], window: Option<Window>) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::with_capacity(mined.len());
        for &own in mined {
            let (step, start) = (self.step(own)?, window.and_then(Window::start));
            steps.push(match own {
                // With no time to go by, the job's own count of its lines says more than its latest few.
                MinedStep::Job(job) if start.is_some() || step.kind != Some(ActKind::Command) => {
                    let usual = self.votes(own, start, &[]).usual(step.wording());
                    self.valued(job, step, usual)?
                }
                _ => step,
            });
        }
        Ok(steps)
    }

    /// Drops the windows of `habit` in which a step mostly fails, and gives the others their own steps.
    pub fn fit_to_windows(&mut self, habit: &mut Habit, mined: &[MinedStep]) -> Result<(), Error> {
        let fails = |start: Option<Start>| mined.iter().any(|step| self.votes(*step, start, &[]).fail());
        let working: Vec<Window> = habit.windows.iter().copied().filter(|window| !fails(window.start())).collect();
        habit.fails = if habit.windows.is_empty() { fails(None) } else { working.is_empty() };
        if !habit.fails {
            habit.windows = working;
        }
        let starts = habit::starts(&habit.windows);
        let mut by_time: Vec<(Vec<Start>, Vec<Step>)> = Vec::new();
        for &start in &starts {
            let votes: Vec<Votes<'_>> = mined.iter().map(|step| self.votes(*step, Some(start), &starts)).collect();
            let general: Vec<Step> = mined.iter().map(|step| self.step(*step)).collect::<Result<_, _>>()?;
            for slot in start.by_day() {
                let mut steps = Vec::with_capacity(mined.len());
                for ((own, votes), step) in mined.iter().zip(&votes).zip(&general) {
                    steps.push(match *own {
                        MinedStep::Job(job) => self.valued(job, step.clone(), votes.on(slot.days, step.wording()))?,
                        MinedStep::Category(_) => step.clone(),
                    });
                }
                match by_time.iter_mut().find(|(_, known)| known.iter().zip(&steps).all(|(a, b)| is_same(a, b))) {
                    Some((starts, _)) => *starts = start::tidied(starts.iter().copied().chain([slot])),
                    None => by_time.push(([slot].into(), steps)),
                }
            }
        }
        match by_time.len() {
            2.. => habit.steps_by_time = by_time,
            _ => by_time.pop().into_iter().for_each(|(_, steps)| habit.steps = steps),
        }
        Ok(())
    }
}

/// Whether a runner would do the same for both steps of one job. With no call, only the words say what that is.
fn is_same(a: &Step, b: &Step) -> bool {
    let value = |step: &Step| Value::of(step.kind.unwrap_or_default(), step.wording(), step.call().as_deref());
    match (a.varies, b.varies) {
        (false, false) if a.action.is_some() && b.action.is_some() => value(a).agrees_with(value(b)),
        (false, false) => a.wording().trim().eq_ignore_ascii_case(b.wording().trim()) && a.action == b.action,
        (one, other) => one == other,
    }
}
