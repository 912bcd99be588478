//! Joins the miner's findings to the ledger.

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::mem;

use super::folds::Mined;
use crate::{
    Confidence, Error, Moment, Occasion, Pattern, Trigger,
    habit::{self, Habit, MinedWindow, STEP_TITLE_CHARS, Step, Window},
    ledger::{self, Claim, Entry, Ledger, Resolved},
    mining::{ActKind, Cue, Finding, Shape, Step as MinedStep},
    pattern::short_id,
    store::Store,
    text, typo,
};

/// The share of a job's occurrences from which a workflow speaks for it.
const WITHIN_WORKFLOW_SHARE: f32 = 0.6;

/// Which findings are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Breadth {
    Everything,
    /// All but busy times and undecided jobs with no schedule, which are most of the work.
    Routines,
}

impl<S: Store> Mined<'_, S> {
    /// The habits that reach `least` or that the ledger speaks of, most confident first.
    pub fn habits(
        &mut self,
        breadth: Breadth,
        ledger: &Ledger,
        now: Moment,
        least: Confidence,
    ) -> Result<Vec<Habit>, Error> {
        let mut entries = Vec::new();
        for entry in ledger.entries.iter().filter(|entry| entry.is_mined()) {
            entries.push((entry, self.resolve(entry)?));
        }
        let is_decided = |slot| {
            entries.iter().any(|(_, steps)| matches!(&steps[..], [Resolved::Jobs(slots)] if slots.contains(&slot)))
        };
        let (mut findings, days) = (Vec::new(), self.settings.lookback_days);
        let is_named = |step: &MinedStep| match step {
            MinedStep::Job(slot) => is_decided(*slot),
            MinedStep::Category(_) => true,
        };
        // Most findings are weak jobs that nothing else refers to.
        let may_matter = |finding: &Finding| {
            finding.shape != Shape::Recurring
                || finding.confidence >= least
                || finding.confidence >= Confidence::SHOWN
                || finding.steps.iter().any(is_named)
        };
        let keep = &mut |finding: &Finding| findings.extend(may_matter(finding).then(|| finding.clone()));
        match breadth {
            Breadth::Everything => self.miner.findings(now, days, keep),
            Breadth::Routines => self.miner.routines(now, days, &is_decided, keep),
        }
        findings.shrink_to_fit();
        let cues: Vec<_> = entries.iter().map(|(entry, _)| self.cue_of(entry)).collect::<Result<_, _>>()?;
        let claims = ledger::claims(&entries, &cues, &findings);
        let shown = ShownFindings::new(&findings, &claims);
        let mut habits = Vec::with_capacity(findings.len());
        for (finding, claim) in findings.iter().zip(&claims) {
            if finding.confidence >= least || claim.verdict.is_some() || claim.skill.is_some() {
                let mut habit = self.describe(finding, claim, ledger, &shown)?;
                if breadth == Breadth::Everything {
                    self.fit_to_windows(&mut habit, finding)?;
                }
                habits.push(habit);
            }
        }
        for ((entry, steps), cue) in
            entries.iter().zip(cues).filter(|((entry, _), _)| entry.is_automated() && entry.has_all_steps())
        {
            self.keep_from_fading(entry, steps, cue, &mut habits);
        }
        typo::mark(&mut habits);
        self.apply_names(&mut habits)?;
        if breadth == Breadth::Everything {
            self.add_procedures(&mut habits, ledger, now, least)?;
        }
        habits.sort_unstable_by(|a, b| a.pattern.strongest_first(&b.pattern));
        Ok(habits)
    }

    /// The person no longer does by hand what is done for them, which is no sign against the habit.
    fn keep_from_fading(&self, entry: &Entry, steps: &[Resolved], cue: Option<u64>, habits: &mut Vec<Habit>) {
        let mut kept = entry.habit();
        kept.pattern.evidence = "It is scheduled, so it doesn't fade".into();
        let occasion = kept.pattern.when.map(|when| Occasion::new(when, kept.after.as_deref()));
        let trigger = occasion.filter(|occasion| occasion.after.is_some());
        kept.pattern.trigger =
            trigger.map(|occasion| Trigger { after: cue.map(short_id).unwrap_or_default(), occasion });
        match habits.iter_mut().find(|habit| habit.pattern.id == entry.id) {
            Some(habit)
                if habit.pattern.confidence >= kept.pattern.confidence
                    && (habit.pattern.when.is_some() || kept.pattern.when.is_none()) => {}
            Some(habit) => {
                habit.pattern = Pattern {
                    tasks: mem::take(&mut habit.pattern.tasks),
                    frequency: kept.pattern.frequency.or(habit.pattern.frequency),
                    ..kept.pattern
                };
                habit.windows = kept.windows;
            }
            None => {
                let jobs = steps.iter().filter_map(|step| match step {
                    Resolved::Jobs(slots) => slots.first().copied().map(MinedStep::Job),
                    Resolved::Category(_) => None,
                });
                kept.first_step = jobs.clone().next();
                kept.pattern.tasks = jobs.filter_map(|step| self.job_id(step)).collect();
                habits.push(kept);
            }
        }
    }

    pub fn resolve(&mut self, entry: &Entry) -> Result<Vec<Resolved>, Error> {
        let resolve_step = |step: &Step| match step.kind {
            Some(kind) => self.jobs_of_step(kind, step, entry.is_refused()).map(Resolved::Jobs),
            None => Ok(Resolved::Category(text::hash_caseless(step.wording()))),
        };
        entry.subject.steps.iter().map(resolve_step).collect()
    }

    /// The id of what sets off the habit of `entry`, as it is known today.
    fn cue_of(&mut self, entry: &Entry) -> Result<Option<u64>, Error> {
        let Some(cue) = &entry.subject.after else { return Ok(None) };
        let Some(kind) = cue.kind else { return Ok(Some(Cue::state_id(cue.wording()))) };
        let slot = self.jobs_of_step(kind, cue, false)?.first().copied();
        Ok(slot.and_then(|slot| self.miner.jobs().get(slot)).map(|job| job.id()))
    }

    fn describe(
        &mut self,
        finding: &Finding,
        claim: &Claim<'_>,
        ledger: &Ledger,
        shown: &ShownFindings<'_>,
    ) -> Result<Habit, Error> {
        let steps = self.usual_steps(finding, Window::of(finding))?;
        let mut pattern = habit::pattern_of(finding, &steps);
        pattern.tasks = finding.steps.iter().filter_map(|step| self.job_id(*step)).collect();
        pattern.tasks.shrink_to_fit();
        let after = finding.after.map(|cue| self.cue_step(cue)).transpose()?;
        if let (Some(cue), Some(step), Some(when)) = (finding.after, &after, finding.when) {
            pattern.evidence = format!("After \"{}\": {}", step.title(STEP_TITLE_CHARS), pattern.evidence);
            pattern.trigger = Some(Trigger { after: short_id(cue.id), occasion: Occasion::new(when, Some(step)) });
        }
        match claim.named_by {
            Some(entry) => pattern.id.clone_from(&entry.id),
            // The id went with an entry to the window or job that the entry now matches.
            None if ledger.get(&pattern.id).is_some() => pattern.id = short_id(finding.identity >> 32),
            None => {}
        }
        ledger::apply(claim.verdict, claim.skill.and_then(Entry::stage), &mut pattern);
        let seen = Window::of(finding).zip(finding.last);
        let channel = self.channel(finding.steps.first().copied())?;
        let is_request = |step: &Step| step.kind == Some(ActKind::Request);
        Ok(Habit {
            has_known_deeds: !steps.is_empty()
                && steps.iter().all(is_request)
                && self.episodes.records_deeds(channel.as_deref()),
            channel,
            after: after.map(Box::new),
            cue: finding.after.map(|cue| cue.id),
            windows: shown.windows(finding),
            mined_window: seen.map(|(window, last)| MinedWindow {
                window,
                last,
                confidence: finding.confidence.capped(),
            }),
            days: finding.days,
            first_step: finding.steps.first().copied(),
            skill_entry: claim.skill.map(|entry| entry.id.clone()),
            within_workflow: finding.after.is_none() && shown.within_workflow(finding),
            ..Habit::new(pattern, steps)
        })
    }

    fn job_id(&self, step: MinedStep) -> Option<String> {
        let MinedStep::Job(slot) = step else { return None };
        self.miner.jobs().get(slot).map(|job| short_id(job.id()))
    }
}

/// The findings that are shown, which is what one finding is seen in the light of.
struct ShownFindings<'f> {
    shown: Vec<&'f Finding>,
}

impl<'f> ShownFindings<'f> {
    fn new(findings: &'f [Finding], claims: &[Claim<'_>]) -> Self {
        let is_shown = |(finding, claim): &(&Finding, &Claim<'_>)| match claim.verdict {
            Some(verdict) => verdict == ledger::Verdict::Confirmed,
            None => finding.confidence >= Confidence::SHOWN,
        };
        Self { shown: findings.iter().zip(claims).filter(is_shown).map(|(finding, _)| finding).collect() }
    }

    /// The windows of a finding's steps; a workflow has those of its first step too.
    fn windows(&self, finding: &Finding) -> Vec<Window> {
        if finding.when.is_some_and(|when| !when.is_by_weekday()) {
            return Window::of(finding).into_iter().collect();
        }
        let opens_it = |other: &Finding| {
            other.steps == finding.steps
                || (finding.when.is_none() && other.steps.len() == 1 && finding.steps.starts_with(&other.steps))
        };
        let mut windows: Vec<Window> =
            self.shown.iter().filter(|other| opens_it(other)).filter_map(|other| Window::of(other)).collect();
        windows.retain(|window| window.when.is_by_weekday());
        windows.sort_by_key(|window| (window.usual, window.when.schedule().map(|schedule| schedule.days.bits())));
        windows
    }

    fn within_workflow(&self, finding: &Finding) -> bool {
        let [step] = finding.steps.as_slice() else { return false };
        self.shown.iter().any(|other| {
            let place = other.steps.iter().position(|own| own == step).filter(|_| other.shape == Shape::Workflow);
            place.is_some_and(|place| {
                other.step_shares[place].max(other.samples as f32 / finding.samples as f32) >= WITHIN_WORKFLOW_SHARE
            })
        })
    }
}
