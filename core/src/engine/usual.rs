//! Gives a job's step the value that is usual at a certain time.

use alloc::vec::Vec;

use super::folds::Mined;
use crate::{
    DaySet, Error, Moment, Start,
    habit::{self, Habit, Step, Window},
    mining::{ActKind, Cue, Finding, JobSlot, Step as MinedStep, When},
    occurrences::{self, Occurrence, Usual, Value, Votes},
    start,
    store::Store,
};

impl<'e, S: Store> Mined<'e, S> {
    pub fn occurrences_of(&self, job: JobSlot) -> &'e [Occurrence] {
        self.miner.jobs().get(job).map_or(&[], |job| self.occurrences.of(job.id()))
    }

    /// The votes of `step` in `window`, or at any time. A trigger's window comes `after` a cue, and a weekly one is
    /// among `starts`. A category has no votes.
    fn votes(&self, step: MinedStep, window: Option<Window>, after: Option<Cue>, starts: &[Start]) -> Votes<'e> {
        let all = if let MinedStep::Job(job) = step { self.occurrences_of(job) } else { &[] };
        let holds = |time: Moment, when: When| match (when, after) {
            (When::Trigger(trigger), Some(cue)) => {
                let since = time.plus_minutes(-i64::from(trigger.within_minutes) - 1);
                self.miner.cue_times(cue.id, since, time).any(|cue| trigger.admits(cue))
            }
            _ => when.holds(time),
        };
        match window.map(|window| (window.when, window.start())) {
            Some((When::Weekly(_), Some(start))) => Votes::at(all, start, starts),
            Some((when, _)) => Votes::of_those(all, |seen| seen.time().is_some_and(|time| holds(time, when))),
            None => Votes::of_those(all, |_| true),
        }
    }

    /// The step of `job` as it is usually done at `start`.
    pub fn step_at(&mut self, job: JobSlot, start: Start) -> Result<Step, Error> {
        let step = self.job_step(job)?;
        let votes = Votes::at(self.occurrences_of(job), Start { days: DaySet::DAILY, ..start }, &[]);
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
    pub fn usual_steps(&mut self, finding: &Finding, window: Option<Window>) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::with_capacity(finding.steps.len());
        for &own in &finding.steps {
            let step = self.step(own)?;
            steps.push(match own {
                // With no time to go by, the job's own count of its lines says more than its latest few.
                MinedStep::Job(job) if window.is_some() || step.kind != Some(ActKind::Command) => {
                    let usual = self.votes(own, window, finding.after, &[]).usual(step.wording());
                    self.valued(job, step, usual)?
                }
                _ => step,
            });
        }
        Ok(steps)
    }

    /// Drops the windows of `habit` in which a step mostly fails, and gives the others their own steps.
    pub fn fit_to_windows(&mut self, habit: &mut Habit, finding: &Finding) -> Result<(), Error> {
        let mined = finding.steps();
        let fails =
            |window: Option<Window>| mined.iter().any(|step| self.votes(*step, window, finding.after, &[]).fail());
        let working: Vec<Window> = habit.windows.iter().copied().filter(|window| !fails(Some(*window))).collect();
        habit.fails = if habit.windows.is_empty() { fails(None) } else { working.is_empty() };
        if !habit.fails {
            habit.windows = working;
        }
        let starts = habit::starts(&habit.windows);
        let mut by_time: Vec<(Vec<Start>, Vec<Step>)> = Vec::new();
        for (window, start) in habit.windows.iter().filter_map(|window| Some((*window, window.start()?))) {
            let votes: Vec<Votes<'_>> =
                mined.iter().map(|step| self.votes(*step, Some(window), None, &starts)).collect();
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
