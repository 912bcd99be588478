//! What the person did around a skill's slots: the same by hand, or its reverse. It reads the log, and needs no model.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::{
    Actor, Error, Event, EventKey, EventKind, Moment, Skill, SkillStep, Start,
    engine::{
        Engine,
        folds::{ModelUse, visit_log},
    },
    ledger::{Adjustment, Entry, Resolved},
    runs::{self, ECHO_MINUTES, Echoes},
    skills::{
        health::Use,
        undoing::{self, Aftermath, REDO_MINUTES, UNDO_MINUTES},
    },
    store::Store,
};

/// How many of the latest runs, and of the person's own acts before them, are looked into.
const RECENT_RUNS: usize = 28;
const RECENT_ACTS: usize = 6;

/// What a run still has to do.
pub(super) enum Left {
    Steps(Vec<SkillStep>),
    Nothing { since: Moment },
}

impl<S: Store> Engine<S> {
    /// Visits the person's events and all states from `since` through `until`, without the echoes of runs.
    pub(super) fn own_events(
        &mut self,
        since: Moment,
        until: Moment,
        mut visit: impl FnMut(&Event),
    ) -> Result<(), Error> {
        let (after, mut echoes) = (since.instant.plus_minutes(-ECHO_MINUTES - 1), Echoes::default());
        visit_log(&mut self.store, Some(EventKey { instant: after, position: 0 }), until.instant, |_, key, event| {
            if !echoes.observe(event)
                && key.instant >= since.instant
                && (event.actor == Actor::Human || event.kind == EventKind::State)
            {
                visit(event);
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// What is left of `steps` after what the person did from `since` to `now`.
    pub(super) fn left_to_do(
        &mut self,
        (name, entry): (&str, &Entry),
        steps: Vec<SkillStep>,
        since: Moment,
        now: Moment,
    ) -> Result<Left, Error> {
        let (mut steps, mut was_used): (Vec<_>, _) = (steps.into_iter().map(|step| (step, false)).collect(), false);
        let mut last = since;
        self.own_events(since, now, |event| {
            let mut is_of_it = runs::uses(event, name);
            was_used |= is_of_it;
            for (step, is_done) in &mut steps {
                let learned = entry.subject.steps.iter().find(|own| own.wordings.contains(&step.wording));
                let does = runs::does(event, step, learned.map_or(&[], |own| &own.wordings));
                (*is_done, is_of_it) = (*is_done || does, is_of_it || does);
            }
            last = event.time.filter(|_| is_of_it).unwrap_or(last);
        })?;
        if was_used || !steps.is_empty() && steps.iter().all(|(_, is_done)| *is_done) {
            return Ok(Left::Nothing { since: last });
        }
        // A call stands alone, while a command or a request may prepare the next one.
        steps.retain(|(step, is_done)| !is_done || step.action.is_none() || step.kind == Some(EventKind::Command));
        Ok(Left::Steps(steps.into_iter().map(|(step, _)| step).collect()))
    }

    /// The adjustment for a scheduled `skill` whose runs, which are among `uses`, the person keeps undoing.
    pub(super) fn for_undoing(
        &mut self,
        skill: &Skill,
        entry: &Entry,
        uses: &[Use],
        now: Moment,
    ) -> Result<Vec<Adjustment>, Error> {
        let runs = uses.iter().rev().filter(|used| !used.by_person && used.failed == Some(false));
        let mut seen = Vec::new();
        for run in runs.take(RECENT_RUNS * skill.starts.len().max(1)).map(|used| used.time) {
            seen.push(self.aftermath(skill, run, now)?);
        }
        let mut found = undoing::adjustments(&seen, &skill.starts);
        found.extend(undoing::pause(&seen).filter(|_| skill.when.is_some()));
        Ok(if found.is_empty() || self.was_always_brief(skill, entry, now)? { Vec::new() } else { found })
    }

    fn aftermath(&mut self, skill: &Skill, run: Moment, now: Moment) -> Result<Aftermath, Error> {
        let steps = skill.steps_at(Start::of(run)).unwrap_or_default();
        let until = |minutes| Moment { instant: run.plus_minutes(minutes).instant.min(now.instant), ..run };
        let mut seen = Aftermath { run, is_undone: false, redone: None };
        self.own_events(run, until(UNDO_MINUTES), |event| {
            seen.is_undone |= steps.iter().any(|step| runs::undoes(event, step));
        })?;
        if seen.is_undone {
            self.own_events(run.plus_minutes(UNDO_MINUTES), until(REDO_MINUTES), |event| {
                let is_redone = steps.iter().any(|step| runs::does(event, step, &[]) && !runs::undoes(event, step));
                seen.redone = seen.redone.or(event.trusted_time().filter(|_| is_redone));
            })?;
        }
        Ok(seen)
    }

    /// Whether the person also reversed it within minutes when they did it by hand, as one does with a pump.
    fn was_always_brief(&mut self, skill: &Skill, entry: &Entry, now: Moment) -> Result<bool, Error> {
        let usage = self.model_free(now)?.health.usage(&skill.name);
        let first_run = usage.and_then(|usage| usage.recent.iter().find(|used| !used.by_person)).map(|used| used.time);
        let mut mined = self.mined(now, ModelUse::Allowed)?;
        let steps = mined.resolve(entry)?;
        let Some(Resolved::Jobs(jobs)) = steps.first() else { return Ok(false) };
        let acts =
            jobs.first().map_or(&[][..], |job| mined.occurrences_of(*job)).iter().rev().filter_map(|seen| seen.time());
        let acts = acts.filter(|act| first_run.is_none_or(|run| act.instant < run.instant));
        let acts: Vec<Moment> = acts.take(RECENT_ACTS).collect();
        let mut reversed = 0;
        for act in &acts {
            reversed += usize::from(self.aftermath(skill, act.plus_minutes(1), now)?.is_undone);
        }
        Ok(2 * reversed > acts.len())
    }
}
