//! Proposes adjustments to approved skills.

use alloc::{string::String, vec::Vec};

use crate::{
    Error, Moment, SkillKind, Timing,
    engine::{Engine, patterns::Survey},
    habit,
    ledger::{Adjustment, Cause, Entry, Ledger, SkillRecord, Tuning, adjustment_name},
    skills::{
        Proposal, Skill,
        adjustment::{self, RECENT_DAYS},
        content::Content,
        document::{self, Draft},
        health::Use,
        revision::Revision,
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
            let (found, steps_draft) = self.adjustment(&skill, &tuning, survey, now)?.unzip();
            // A skill that acts on the wrong target is a fault to be told of, whatever the settings say.
            let is_fault = found.as_ref().is_some_and(|found| matches!(found.cause, Cause::OtherTarget(_)));
            let is_wanted = tuning.waiting.is_some() || is_fault || found.is_some() && self.settings.auto_propose;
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
                    steps_draft.iter().flatten().try_for_each(|draft| self.write_unless_edited(draft))?;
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

    /// The most pressing adjustment that is still unanswered, with its proposal if it brings other steps.
    fn adjustment(
        &mut self,
        skill: &Skill,
        tuning: &Tuning,
        survey: &Survey,
        now: Moment,
    ) -> Result<Option<(Adjustment, Option<Draft>)>, Error> {
        let entry = survey.ledger.approved(&skill.name).filter(|entry| !entry.is_refused());
        let is_unedited = document::is_as_written(&self.user_document(&skill.name).unwrap_or_default());
        let mut found = Vec::new();
        for times in self.new_times(skill, tuning, survey, now)? {
            let is_move = matches!(times.cause, Cause::Moved(_)) && !tuning.has_answered(times.cause);
            let entry = entry.filter(|_| is_move);
            // A new time must not get the value of an old one, and the user's own steps are not replaced.
            match entry.map(|entry| self.refitted(skill, entry, &times.starts, now)).transpose()?.flatten() {
                Some(steps) if is_unedited => {
                    let (adjustment, draft) = Self::new_values(skill, &steps, Some(times), survey);
                    found.push((adjustment, Some(draft)));
                }
                Some(_) => {}
                None => found.push((times, None)),
            }
        }
        let refitted = entry.filter(|_| is_unedited).map(|entry| self.refitted(skill, entry, &skill.starts, now));
        let values = refitted.transpose()?.flatten().map(|steps| Self::new_values(skill, &steps, None, survey));
        let steps = values.into_iter().chain(self.new_steps(skill, survey)?);
        let all = found.into_iter().chain(steps.map(|(adjustment, draft)| (adjustment, Some(draft))));
        Ok(all.into_iter().find(|(found, _)| !tuning.has_answered(found.cause)))
    }

    /// Every change of times that the evidence supports, the most pressing first.
    fn new_times(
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
        let Some(entry) = survey.ledger.approved(&skill.name).filter(|_| !skill.timetable().is_empty()) else {
            return Ok(found);
        };
        found.splice(..0, self.for_other_target(skill, entry, now)?);
        if skill.timing == Timing::Scheduled {
            found.extend(self.for_undoing(skill, entry, &uses, now)?);
        }
        if skill.when.is_some() {
            return Ok(found);
        }
        let habits = survey.habits.iter().filter(|habit| habit.skill_entry.as_ref() == Some(&entry.id));
        let mined_windows: Vec<_> =
            habits.filter_map(|habit| habit.mined_window).filter(|seen| seen.confidence >= least).collect();
        let is_recent =
            |last: Moment| last.instant > tuning.since && now.instant.days_since(last.instant) <= RECENT_DAYS;
        let mined = mined_windows
            .iter()
            .filter(|seen| is_recent(seen.last))
            .filter(|seen| !seen.window.when.is_all_day())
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
            .retimed(&document::stated_times(&old), &adjustment.starts.clone().into())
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
        let content = if waiting.changes_steps() {
            self.content(Shelf::Proposed, &name, Some(entry))
        } else {
            Content::default()
        };
        let diff = if waiting.changes_steps() {
            self.steps_diff(&skill.name, entry, &content)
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
            when: None,
            note: None,
            adjusts: Some(skill.name.clone()),
            diff: Some(diff),
            risk: content.risk.reason(),
            steps: content.steps,
            procedure: content.commands,
            quotes: Vec::new(),
            project: None,
        }))
    }
}
