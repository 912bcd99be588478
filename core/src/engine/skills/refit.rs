//! Compares an approved skill's steps with what the person usually does at each of its times.

use alloc::{format, vec::Vec};

use crate::{
    Confidence, Error, EventKind, Moment, Skill, SkillStep, Start,
    engine::{
        Engine,
        folds::{Mined, ModelUse},
    },
    habit,
    ledger::{Adjustment, Cause, Entry, Resolved, SAME_TIME_MINUTES},
    mining::{ActKind, JobSlot},
    occurrences::{Occurrence, Usual, Value, Votes},
    start,
    store::Store,
};

/// How many days in a slot show that it belongs to another target.
const LEAST_RIVAL_DAYS: usize = 3;

impl<S: Store> Mined<'_, S> {
    /// The job of each step of `entry`; none unless all have one.
    fn jobs_of(&mut self, entry: &Entry) -> Result<Vec<JobSlot>, Error> {
        let job = |step: &Resolved| if let Resolved::Jobs(slots) = step { slots.first().copied() } else { None };
        Ok(self.resolve(entry)?.iter().map(job).collect::<Option<_>>().unwrap_or_default())
    }

    /// What the person does of `job` at `slot`, if that is clearly not what `step` does.
    fn instead_of(
        &mut self,
        step: &SkillStep,
        job: JobSlot,
        votes: &Votes<'_>,
        slot: Start,
    ) -> Result<Option<SkillStep>, Error> {
        let own = value_of(step);
        let usual = votes.on(slot.days, &step.wording);
        let stands = match usual {
            Usual::Is(seen) => !step.varies && seen.value.agrees_with(own),
            Usual::Varies => {
                step.varies || 2 * votes.count(|seen| seen.value.agrees_with(own)) >= votes.count(|_| true)
            }
            Usual::Unknown => true,
        };
        if stands || votes.fail() {
            return Ok(None);
        }
        let general = self.job_step(job)?;
        let new = SkillStep::of(&self.valued(job, general, usual)?);
        Ok(Some(new).filter(|new| !new.is_redacted() && (new.varies != step.varies || !value_of(new).agrees_with(own))))
    }
}

fn value_of(step: &SkillStep) -> Value {
    let kind = if step.kind == Some(EventKind::Command) { ActKind::Command } else { ActKind::Request };
    Value::of(kind, &step.wording, step.action.as_deref())
}

impl<S: Store> Engine<S> {
    /// The steps that `skill` should have at `starts`, if the person's own acts there speak against its own.
    pub(super) fn refitted(
        &mut self,
        skill: &Skill,
        entry: &Entry,
        starts: &[Start],
        now: Moment,
    ) -> Result<Option<Vec<SkillStep>>, Error> {
        if !entry.is_mined() || !skill.cues.is_empty() {
            return Ok(None);
        }
        let mut mined = self.mined(now, ModelUse::Allowed)?;
        let (jobs, mut has_changed) = (mined.jobs_of(entry)?, false);
        let mut by_time: Vec<(Vec<Start>, Vec<SkillStep>)> = Vec::new();
        for (start, slot) in starts.iter().flat_map(|start| start.by_day().map(|slot| (*start, slot))) {
            let mut steps = crate::skills::steps::nearest(&skill.all_steps, slot);
            if steps.len() != jobs.len() {
                return Ok(None);
            }
            for (step, job) in steps.iter_mut().zip(&jobs) {
                let votes = Votes::at(mined.occurrences_of(*job), start, starts);
                if votes.are_regular(start.days)
                    && let Some(new) = mined.instead_of(step, *job, &votes, slot)?
                {
                    (*step, has_changed) = (new, true);
                }
                step.starts.clear();
            }
            match by_time.iter_mut().find(|(_, known)| *known == steps) {
                Some((starts, _)) => *starts = start::tidied(starts.iter().copied().chain([slot])),
                None => by_time.push(([slot].into(), steps)),
            }
        }
        let is_timed = by_time.len() > 1;
        let timed = by_time.into_iter().flat_map(|(starts, steps)| {
            steps
                .into_iter()
                .map(move |step| SkillStep { starts: if is_timed { starts.clone() } else { Vec::new() }, ..step })
        });
        Ok(has_changed.then(|| timed.collect()))
    }

    /// The adjustment that drops the times which the first release learned from another target than that of `skill`.
    pub(super) fn for_other_target(
        &mut self,
        skill: &Skill,
        entry: &Entry,
        now: Moment,
    ) -> Result<Option<Adjustment>, Error> {
        if !entry.is_mined() {
            return Ok(None);
        }
        let mut mined = self.mined(now, ModelUse::Allowed)?;
        let (jobs, learned) = (mined.jobs_of(entry)?, habit::starts(&entry.subject.windows));
        let is_foreign = |start: &Start| {
            let steps = skill.steps_at(*start).unwrap_or_default();
            learned.iter().any(|known| known.minutes_from(start.at) <= SAME_TIME_MINUTES)
                && entry.subject.steps.iter().zip(&jobs).zip(&steps).any(|((learned, job), step)| {
                    let days = |all: &[Occurrence], is_meant: &dyn Fn(&Occurrence) -> bool| {
                        Votes::at(all, *start, &[]).count(is_meant)
                    };
                    let is_alike = |seen: &Occurrence| learned.wordings.iter().any(|wording| seen.is_worded(wording));
                    let own = days(mined.occurrences_of(*job), &|_| true);
                    let rival = mined.occurrences.jobs().map(|(_, all)| days(all, &is_alike)).max().unwrap_or(0);
                    let is_unmended = step.wording == learned.wording()
                        && value_of(step).agrees_with(value_of(&SkillStep::as_stored(learned)));
                    is_unmended && rival >= LEAST_RIVAL_DAYS && rival > 2 * own
                })
        };
        let (foreign, starts): (Vec<Start>, Vec<Start>) = skill.starts.iter().partition(|start| is_foreign(start));
        Ok(foreign.first().map(|first| Adjustment {
            cause: Cause::OtherTarget(*first),
            reason: format!(
                "It mixes two targets: {} you act on another one than its steps do. That one can have a skill of its own.",
                Start::in_words(&foreign)
            ),
            confidence: Confidence::CAP,
            starts,
        }))
    }
}
