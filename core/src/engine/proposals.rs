//! Keeps the proposals in step with the habits: writes, refreshes, withdraws and heals them.

use alloc::{format, string::String, vec::Vec};

use super::{
    Engine,
    patterns::{Survey, shown_from},
};
use crate::{
    Confidence, Error, Moment, Pattern, Status,
    habit::Habit,
    ledger::{Entry, Ledger, Origin, SkillRecord, Stage, Subject},
    skills::{SkillKind, document, naming, template, worth},
    store::{Shelf, Store},
};

impl<S: Store> Engine<S> {
    /// Proposes a skill for the habit `id` now, however weak it is and whatever `auto_propose`
    /// says; this also undoes a dismissal. Returns the skill's name.
    pub fn propose(&mut self, id: &str, now: Moment) -> Result<String, Error> {
        self.call(|engine| {
            let survey = engine.survey(now, Confidence::ZERO)?;
            let Pattern { id, status, .. } = survey.find(id)?;
            let habit = survey.habit(&id).filter(|habit| !habit.pattern.tasks.is_empty() || habit.steps.len() > 1);
            match (habit, status) {
                (None, _) => Err(Error::Invalid(format!("pattern {id} has no job or steps to make a skill of"))),
                (_, Status::Denied) => Err(Error::Conflict(format!("pattern {id} is denied; confirm it first"))),
                (_, Status::Approved) => Err(Error::Conflict(format!("pattern {id} already has an approved skill"))),
                (Some(habit), _) => {
                    engine.write_proposal(habit, survey.ledger.get(habit.skill_entry.as_ref().unwrap_or(&id)))
                }
            }
        })
    }

    /// Brings the proposals up to date with `survey`.
    pub(super) fn update_proposals(&mut self, survey: &Survey, now: Moment) -> Result<(), Error> {
        let mut waiting = self.withdraw_stale_proposals(survey, now)?;
        for habit in worth::best_first(&survey.habits) {
            let entry = survey.ledger.get(habit.skill_entry.as_ref().unwrap_or(&habit.pattern.id));
            if entry.is_some_and(|entry| entry.stage() == Some(Stage::Proposed)) {
                if habit.pattern.confidence >= shown_from(&self.settings) {
                    self.write_proposal(habit, entry)?;
                }
            } else if waiting < worth::MOST_WAITING && worth::hold(habit, &survey.ledger, &self.settings).is_none() {
                self.write_proposal(habit, entry)?;
                waiting += 1;
            }
        }
        Ok(())
    }

    /// Withdraws the proposals whose habit has faded, was denied, or merged into another's.
    /// Returns how many are left.
    pub(super) fn withdraw_stale_proposals(&mut self, survey: &Survey, now: Moment) -> Result<usize, Error> {
        let mut left = 0;
        for (entry, skill) in survey.ledger.skills().filter(|(_, skill)| skill.stage == Stage::Proposed) {
            let stands = survey.habits.iter().any(|habit| {
                habit.skill_entry.as_ref() == Some(&entry.id) && habit.pattern.confidence >= shown_from(&self.settings)
            });
            let is_own_choice = skill.confidence < shown_from(&self.settings) && entry.verdict.is_none();
            // With an unset clock or mining off, no habit is in sight, but none has faded.
            let is_blind = !now.is_plausible() || !self.settings.enabled;
            if stands || is_own_choice || is_blind || self.was_edited(&skill.name)? {
                left += 1;
                continue;
            }
            self.store.remove_skill(Shelf::Proposed, &skill.name)?;
            Ledger::update(&mut self.store, &entry.id, |entry| {
                Ok(entry
                    .map(|entry| Entry { skill: entry.skill.filter(|skill| skill.stage != Stage::Proposed), ..entry }))
            })?;
        }
        Ok(left)
    }

    /// The ledger first claims the name, so a crash can leave at most a file that is still to be
    /// written, which the next call writes.
    fn write_proposal(&mut self, habit: &Habit, known: Option<&Entry>) -> Result<String, Error> {
        let id = known.map_or(&habit.pattern.id, |entry| &entry.id);
        let fresh_name = naming::unique_name(habit, &self.taken_names()?);
        let seen_stage = known.and_then(Entry::stage);
        let entry = Ledger::update(&mut self.store, id, |entry| {
            let mut entry = entry.unwrap_or_else(|| Entry::new(id.clone(), Subject::of_habit(habit)));
            // Another process decided since the survey, and its decision stands.
            if entry.stage() == seen_stage {
                let (name, confidence) = match entry.skill {
                    Some(skill) if skill.stage == Stage::Proposed => (skill.name, skill.confidence),
                    Some(skill) => (skill.name, habit.pattern.confidence),
                    None => (fresh_name.clone(), habit.pattern.confidence),
                };
                entry.skill = Some(SkillRecord::new(name, SkillKind::Task, Origin::Mined, Stage::Proposed, confidence));
                entry.subject = Subject::of_habit(habit);
            }
            Ok(Some(entry))
        })?;
        let Some(skill) = entry.and_then(|entry| entry.skill) else { return Ok(fresh_name) };
        if skill.stage == Stage::Proposed {
            let written = self.store.read_skill(Shelf::Proposed, &skill.name)?;
            let document = template::task_skill(&skill.name, id, habit).render();
            if written.is_none_or(|written| written != document && document::is_as_written(&written)) {
                self.store.write_skill(Shelf::Proposed, &skill.name, &document)?;
            }
        }
        Ok(skill.name)
    }

    fn taken_names(&mut self) -> Result<Vec<String>, Error> {
        let mut names: Vec<String> =
            Ledger::load(&mut self.store)?.skills().map(|(_, skill)| skill.name.clone()).collect();
        for shelf in [Shelf::Proposed, Shelf::User, Shelf::Retired] {
            names.extend(self.store.skill_names(shelf)?);
        }
        Ok(names)
    }

    fn was_edited(&mut self, name: &str) -> Result<bool, Error> {
        Ok(self.store.read_skill(Shelf::Proposed, name)?.is_some_and(|written| !document::is_as_written(&written)))
    }

    /// The ledger, after finishing any approval or dismissal that a crash cut short.
    pub(super) fn healed_ledger(&mut self) -> Result<Ledger, Error> {
        let mut ledger = Ledger::load(&mut self.store)?;
        let waiting = self.store.skill_names(Shelf::Proposed)?;
        for Entry { id, skill, .. } in &mut ledger.entries {
            let Some(skill) = skill else { continue };
            // Healing is tried again on the next call, so a read-only disk must not stop this one.
            if skill.stage == Stage::Proposed {
                let moved = self.store.read_skill(Shelf::User, &skill.name)?;
                if moved.is_some_and(|document| document::source_pattern(&document) == Some(id)) {
                    skill.stage = Stage::Approved;
                    let _ = self.set_stage(id, Stage::Approved, skill.confidence);
                }
            } else if waiting.contains(&skill.name) && !self.was_edited(&skill.name)? {
                let _ = self.store.remove_skill(Shelf::Proposed, &skill.name);
            }
        }
        Ok(ledger)
    }

    pub(super) fn set_stage(&mut self, id: &str, stage: Stage, confidence: Confidence) -> Result<(), Error> {
        Ledger::update(&mut self.store, id, |entry| {
            Ok(entry.map(|entry| Entry {
                skill: entry.skill.map(|skill| SkillRecord { stage, confidence, ..skill }),
                ..entry
            }))
        })
        .map(drop)
    }
}
