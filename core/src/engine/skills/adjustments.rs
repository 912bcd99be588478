//! Proposes adjustments to approved skills, and makes those that the user approves.

use alloc::{format, string::String, vec::Vec};

use super::Approval;
use crate::{
    Error, Moment, SkillKind,
    engine::{Engine, patterns::Survey},
    habit,
    ledger::{Adjustment, Entry, Ledger, SkillRecord, Stage, Timer, Tuning, adjustment_name},
    skills::{
        Proposal, Skill,
        adjustment::{self, RECENT_DAYS},
        document,
        health::Use,
        revision::Revision,
        risk,
    },
    store::{Shelf, Store},
};

impl<S: Store> Engine<S> {
    /// Gives each approved skill the adjustment that its runs and its habit call for, or none.
    pub(super) fn update_adjustments(&mut self, survey: &Survey, now: Moment) -> Result<(), Error> {
        for skill in self.shelved(&survey.ledger, now)? {
            let record = survey.ledger.approved(&skill.name).and_then(|entry| entry.skill.as_ref());
            let tuning = record.map(|record| record.tuning.clone()).unwrap_or_default();
            let name = adjustment_name(&skill.name);
            let (new_steps, steps_draft) = self.new_steps(&skill, survey)?.unzip();
            let found = self.adjustments(&skill, &tuning, survey, now)?;
            let found = found.into_iter().chain(new_steps).find(|found| !tuning.has_answered(found.cause));
            let is_wanted = tuning.waiting.is_some() || found.is_some() && self.settings.auto_propose;
            if !is_wanted || survey.ledger.named(&name).is_some() || self.was_edited(&name)? {
                continue;
            }
            let (id, mut waiting) = (self.entry_for(&skill)?, None);
            Ledger::update_skill(&mut self.store, &id, |record| {
                // An answer that another process stored meanwhile stands.
                if record.tuning == tuning {
                    record.tuning.waiting.clone_from(&found);
                }
                waiting.clone_from(&record.tuning.waiting);
                Ok(())
            })?;
            match waiting {
                Some(waiting) if waiting.changes_steps() => {
                    steps_draft.iter().try_for_each(|draft| self.write_unless_edited(draft))?;
                }
                Some(waiting) => {
                    let draft = adjustment::draft(&skill.name, &waiting, &self.diff(&skill.name, &waiting)?);
                    self.write_unless_edited(&draft)?;
                }
                None => self.store.remove_skill(Shelf::Proposed, &name)?,
            }
        }
        Ok(())
    }

    /// Every adjustment that the evidence supports, failures first.
    fn adjustments(
        &mut self,
        skill: &Skill,
        tuning: &Tuning,
        survey: &Survey,
        now: Moment,
    ) -> Result<Vec<Adjustment>, Error> {
        let (lookback, least) = (f32::from(self.settings.lookback_days), self.settings.min_confidence);
        let counts =
            |used: &&Use| used.time.instant >= tuning.since && now.instant.days_since(used.time.instant) <= lookback;
        let usage = self.model_free(now)?.health.usage(&skill.name);
        let uses: Vec<Use> = usage.iter().flat_map(|usage| &usage.recent).filter(counts).copied().collect();
        let mut found = adjustment::for_failures(&uses, &skill.starts);
        let Some(entry) = survey.ledger.approved(&skill.name).filter(|_| !skill.starts.is_empty()) else {
            return Ok(found);
        };
        let habits = survey.habits.iter().filter(|habit| habit.skill_entry.as_ref() == Some(&entry.id));
        let mined_windows: Vec<_> =
            habits.filter_map(|habit| habit.mined_window).filter(|seen| seen.confidence >= least).collect();
        let is_recent =
            |last: Moment| last.instant > tuning.since && now.instant.days_since(last.instant) <= RECENT_DAYS;
        let mined = mined_windows
            .iter()
            .filter(|seen| is_recent(seen.last))
            .filter_map(|seen| Some((seen.window.start()?, seen.confidence)));
        let known = habit::starts(&entry.subject.windows);
        for (seen, confidence) in mined.chain(adjustment::usual_call(&uses, &skill.starts, now)) {
            found.extend(adjustment::for_move(seen, confidence, &skill.starts, &known));
        }
        Ok(found)
    }

    /// What `adjustment` would change in the document of `skill` as it is now.
    fn diff(&mut self, skill: &str, adjustment: &Adjustment) -> Result<String, Error> {
        let old = self.user_document(skill)?;
        Ok(Revision::of(&old)
            .retimed(&document::stated_starts(&old), &adjustment.starts)
            .noted(&adjustment.reason)
            .diff())
    }

    /// The waiting adjustment of an approved skill.
    pub(super) fn adjustment_proposal(
        &mut self,
        entry: &Entry,
        skill: &SkillRecord,
    ) -> Result<Option<Proposal>, Error> {
        let Some(waiting) = &skill.tuning.waiting else { return Ok(None) };
        let name = adjustment_name(&skill.name);
        let procedure = self.proposed_commands(&name)?;
        let diff = if waiting.changes_steps() {
            self.steps_diff(&skill.name, &procedure)?
        } else {
            self.diff(&skill.name, waiting)?
        };
        Ok(Some(Proposal {
            name,
            kind: SkillKind::Adjustment,
            confidence: waiting.confidence,
            pattern: entry.id.clone(),
            summary: adjustment::summary(waiting),
            starts: waiting.starts.clone(),
            note: None,
            adjusts: Some(skill.name.clone()),
            diff: Some(diff),
            risk: risk::of_commands(&procedure),
            quotes: Vec::new(),
            procedure,
            project: None,
        }))
    }

    /// The document changes first: after a crash the adjustment still waits, and can be made again.
    /// Returns the skill's name.
    pub(super) fn approve_adjustment(
        &mut self,
        entry: &Entry,
        approval: &Approval,
        now: Moment,
    ) -> Result<String, Error> {
        let waiting = entry.skill.as_ref().and_then(|skill| Some((&skill.name, skill.tuning.waiting.as_ref()?)));
        let (skill, waiting) = waiting.ok_or_else(|| self.unknown(&entry.id, Stage::Proposed))?;
        let name = adjustment_name(skill);
        if approval.name.is_some() {
            return Err(Error::Invalid(format!(
                "{name} changes a skill that has a name; approve it without a new one"
            )));
        }
        let proposed = if self.was_edited(&name)? { self.proposed_starts(&name)? } else { waiting.starts.clone() };
        let starts = approval.times.apply(&proposed, approval.schedule)?;
        if waiting.changes_steps() {
            self.take_new_steps(skill)?;
        }
        self.revise(skill, |revision, stated| revision.retimed(stated, &starts).noted(&waiting.reason))?;
        Ledger::update_skill(&mut self.store, &entry.id, |record| {
            record.tuning.answer();
            record.tuning.since = now.instant;
            if !starts.is_empty() && (approval.schedule || record.timer.is_some()) {
                let paused = !approval.schedule && record.timer.as_ref().is_some_and(|timer| timer.paused);
                record.timer = Some(Timer { paused, ..Timer::new(starts.clone(), record.timer.take(), now) });
            }
            Ok(())
        })?;
        self.store.remove_skill(Shelf::Proposed, &name)?;
        Ok(skill.clone())
    }
}
