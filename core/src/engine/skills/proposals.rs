//! Keeps the proposals in step with the habits: writes, refreshes and withdraws them.

use alloc::{format, string::String, vec::Vec};

use crate::{
    Confidence, Error, Moment, Pattern, SkillKind, Status,
    engine::{Engine, patterns::Survey},
    habit::Habit,
    ledger::{Entry, Ledger, Origin, SkillRecord, Stage, Subject, Verdict, adjustment_name},
    skills::{
        self,
        document::{self, Draft},
        naming, planner,
        steps::Script,
        worth,
    },
    store::{Shelf, Store},
};

impl<S: Store> Engine<S> {
    /// Proposes a skill for the habit `id` now, however weak it is and whatever `auto_propose`
    /// says; this also undoes a dismissal. Returns the skill's name.
    pub fn propose(&mut self, id: &str, now: Moment) -> Result<String, Error> {
        self.call(|engine| {
            let survey = engine.survey(now, Confidence::ZERO)?;
            let Pattern { id, status, .. } = survey.find(id)?;
            let remembered =
                survey.ledger.get(&id).filter(|entry| entry.is_mined() && entry.has_all_steps()).map(Entry::habit);
            let habit = survey.habit(&id).or(remembered.as_ref()).filter(|habit| habit.has_job());
            match (habit, status) {
                (None, _) => Err(Error::Invalid(format!("pattern {id} has no job or steps to make a skill of"))),
                (_, Status::Denied) => Err(Error::Conflict(format!("pattern {id} is denied; confirm it first"))),
                (_, Status::Approved) => Err(Error::Conflict(format!("pattern {id} already has an approved skill"))),
                (Some(habit), _) => engine.write_proposal(habit, survey.ledger.entry_of(habit), Origin::Requested),
            }
        })
    }

    /// Undoes the dismissal of the proposal `name`.
    pub fn undismiss(&mut self, name: &str, now: Moment) -> Result<(), Error> {
        self.call(|engine| {
            let ledger = engine.healed_ledger()?;
            let is_dismissed = |(_, skill): &(&Entry, &SkillRecord)| match skill.stage {
                Stage::Dismissed => skill.name == name,
                Stage::Approved => !skill.tuning.answered.is_empty() && adjustment_name(&skill.name) == name,
                _ => false,
            };
            let Some((entry, skill)) = ledger.skills().find(is_dismissed) else {
                return Err(if ledger.is_waiting(name) {
                    Error::Conflict(format!("{name} is not dismissed"))
                } else {
                    engine.unknown(name, Stage::Dismissed)
                });
            };
            if skill.stage == Stage::Dismissed {
                return engine.propose(&entry.id, now).map(drop);
            }
            Ledger::update_skill(&mut engine.store, &entry.id, |skill| {
                skill.tuning.answered.clear();
                Ok(())
            })?;
            match engine.learn(now)?.proposals.iter().any(|proposal| proposal.name == name) {
                true => Ok(()),
                false => Err(Error::Conflict(format!("the runs of {} no longer call for an adjustment", skill.name))),
            }
        })
    }

    /// Brings the proposals up to date with `survey`.
    pub(super) fn update_proposals(&mut self, survey: &Survey, now: Moment) -> Result<(), Error> {
        let left = self.withdraw_stale_proposals(survey, now)?;
        let ledger = Ledger::load(&mut self.store)?;
        let rules = ledger
            .skills()
            .filter(|(_, skill)| (skill.kind, skill.stage) == (SkillKind::Rule, Stage::Proposed))
            .count();
        let mut queues =
            [(left.saturating_sub(rules), self.settings.max_proposals), (rules, worth::MOST_WAITING_RULES)];
        for habit in worth::best_first(&survey.habits, &self.settings) {
            let (waiting, most) = &mut queues[usize::from(habit.is_rule())];
            let entry = ledger.entry_of(habit);
            if entry.is_some_and(|entry| entry.stage() == Some(Stage::Proposed)) {
                self.write_proposal(habit, entry, Origin::Mined)?;
            } else if waiting < most && worth::hold(habit, &ledger, &self.settings).is_none() {
                self.write_proposal(habit, entry, Origin::Mined)?;
                *waiting += 1;
            }
        }
        Ok(())
    }

    /// Withdraws the proposals whose habit has faded, was denied, is noise, can't work, merged into another's or is now
    /// covered by a skill. Returns how many are left.
    pub(in crate::engine) fn withdraw_stale_proposals(&mut self, survey: &Survey, now: Moment) -> Result<usize, Error> {
        let mut left = 0;
        for (entry, skill) in survey.ledger.skills().filter(|(_, skill)| skill.stage == Stage::Proposed) {
            let stands = survey.habit_of(entry).is_some_and(|habit| {
                habit.pattern.confidence >= self.settings.shown_from()
                    && habit.covered_by.is_none()
                    && !worth::is_noise(habit)
                    && worth::can_work(habit)
            });
            let is_own_choice = skill.origin == Origin::Requested && entry.verdict != Some(Verdict::Denied);
            // With an unset clock or mining off, no habit is in sight, but none has faded.
            let is_blind = !now.is_plausible() || !self.settings.enabled;
            if stands || is_own_choice || is_blind || self.was_edited(&skill.name)? {
                left += 1;
                continue;
            }
            self.store.remove_skill(Shelf::Proposed, &skill.name)?;
            // An approval that began meanwhile goes on.
            let stays = |now: &SkillRecord| now.stage != Stage::Proposed || now.terms != skill.terms;
            Ledger::update(&mut self.store, &entry.id, |entry| {
                Ok(entry.map(|entry| Entry { skill: entry.skill.filter(stays), ..entry }))
            })?;
        }
        Ok(left)
    }

    /// The ledger first claims the name, so a crash can leave at most a file that is still to be
    /// written, which the next call writes.
    fn write_proposal(&mut self, habit: &Habit, known: Option<&Entry>, origin: Origin) -> Result<String, Error> {
        let id = known.map_or(&habit.pattern.id, |entry| &entry.id);
        let fresh_name = naming::unique_name(habit, &self.taken_names()?);
        let (seen_stage, confidence) = (known.and_then(Entry::stage), habit.pattern.confidence);
        let entry = Ledger::update(&mut self.store, id, |entry| {
            let mut entry = entry.unwrap_or_else(|| Entry::new(id.clone(), Subject::of_habit(habit)));
            // A skill whose folder was deleted is retired only in the healed ledger.
            let is_as_seen = entry.stage() == seen_stage
                || (entry.stage(), seen_stage) == (Some(Stage::Approved), Some(Stage::Retired));
            // Otherwise another process decided since the survey, and its decision stands.
            if is_as_seen {
                entry.skill = Some(match entry.skill {
                    Some(skill) if skill.stage == Stage::Proposed => {
                        SkillRecord { origin: origin.max(skill.origin), ..skill }
                    }
                    earlier => {
                        let name = earlier.map_or_else(|| fresh_name.clone(), |skill| skill.name);
                        SkillRecord::new(name, SkillKind::of(habit), origin, Stage::Proposed, confidence)
                    }
                });
                entry.subject = Subject::of_habit(habit);
            }
            Ok(Some(entry))
        })?;
        let Some(skill) = entry.and_then(|entry| entry.skill) else { return Ok(fresh_name) };
        let has_plan = skill.planned == Some(planner::fingerprint(habit))
            && self
                .store
                .read_skill(Shelf::Proposed, &skill.name)?
                .is_some_and(|written| document::is_planned(&written));
        if skill.stage == Stage::Proposed && !has_plan {
            self.write_unless_edited(&skills::draft(&skill.name, id, habit))?;
        }
        Ok(skill.name)
    }

    /// Writes a proposal, unless it is there already or the user has changed it.
    pub(super) fn write_unless_edited(&mut self, draft: &Draft) -> Result<(), Error> {
        if self.was_edited(&draft.name)? {
            return Ok(());
        }
        let (written, document) = (self.store.read_skill(Shelf::Proposed, &draft.name)?, draft.render());
        if written.as_ref() != Some(&document) {
            self.drop_scripts(Shelf::Proposed, &draft.name, &written.unwrap_or_default(), &draft.scripts)?;
            self.store.write_skill(Shelf::Proposed, &draft.name, &document)?;
        }
        self.add_scripts(Shelf::Proposed, &draft.name, &draft.scripts)
    }

    pub(super) fn taken_names(&mut self) -> Result<Vec<String>, Error> {
        let mut names: Vec<String> =
            Ledger::load(&mut self.store)?.skills().map(|(_, skill)| skill.name.clone()).collect();
        for shelf in [Shelf::Proposed, Shelf::User, Shelf::Retired] {
            names.extend(self.store.skill_names(shelf)?);
        }
        Ok(names)
    }

    pub(super) fn was_edited(&mut self, name: &str) -> Result<bool, Error> {
        let Some(written) = self.store.read_skill(Shelf::Proposed, name)? else { return Ok(false) };
        let scripts = self.scripts(Shelf::Proposed, name, &written)?;
        Ok(!document::is_as_written(&written) || !scripts.iter().all(Script::is_as_written))
    }
}
