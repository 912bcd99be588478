//! The review: what was learned, and what awaits the user's answer.

use alloc::{format, string::String, vec::Vec};

use crate::{
    Confidence, Error, Moment, Pattern, SkillKind,
    engine::{Engine, patterns::Survey},
    habit::Habit,
    ledger::{Entry, SkillRecord, Stage},
    skills::{Proposal, evaluator, pitfall, template, worth},
    store::{Shelf, Store},
    text,
};

/// A category's scores are poor when this many of them have a mean under a half.
const LEAST_CATEGORY_SCORES: u32 = 5;

/// What [`Engine::learn`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The patterns that are shown, those that a skill could serve first.
    pub patterns: Vec<Pattern>,
    /// What awaits an answer: adjustments, then new skills, best first and risky ones last, then rules.
    pub proposals: Vec<Proposal>,
    /// With no proposal, what evidence is still missing, in a sentence or two.
    pub missing: Option<String>,
}

impl<S: Store> Engine<S> {
    /// Mines, proposes a skill for each habit that has earned one, and lists what awaits review.
    pub fn learn(&mut self, now: Moment) -> Result<Review, Error> {
        self.call(|engine| {
            engine.withdraw_pitfalls(now)?;
            let survey = engine.covered_survey(now, engine.settings.shown_from())?;
            engine.vectors.flush(&mut engine.store);
            engine.update_proposals(&survey, now)?;
            if engine.settings.enabled && now.is_plausible() {
                engine.update_adjustments(&survey, now)?;
            }
            // With full tables a survey takes megabytes, so two never stand side by side.
            drop(survey);
            let survey = engine.survey(now, engine.settings.shown_from())?;
            let proposals = engine.waiting(&survey, now)?;
            let patterns = survey.into_shown(&engine.settings);
            let missing = if proposals.is_empty() { Some(engine.missing_evidence(now)?) } else { None };
            Ok(Review { patterns, proposals, missing })
        })
    }

    /// The SKILL.md of a proposed or approved skill.
    pub fn view(&mut self, name: &str) -> Result<String, Error> {
        self.call(|engine| {
            for shelf in [Shelf::Proposed, Shelf::User] {
                if engine.store.skill_names(shelf)?.iter().any(|known| known == name)
                    && let Some(document) = engine.store.read_skill(shelf, name)?
                {
                    return Ok(document);
                }
            }
            Err(engine.unknown(name, Stage::Proposed))
        })
    }

    fn waiting(&mut self, survey: &Survey, now: Moment) -> Result<Vec<Proposal>, Error> {
        let mut proposals = Vec::new();
        for (entry, skill) in survey.ledger.skills() {
            proposals.extend(self.adjustment_proposal(entry, skill)?);
        }
        let ranked = worth::best_first(&survey.habits, &self.settings);
        let mut waiting: Vec<_> = survey.ledger.skills().filter(|(_, skill)| skill.stage == Stage::Proposed).collect();
        waiting.sort_by_key(|(entry, skill)| {
            let place = ranked.iter().position(|habit| habit.skill_entry.as_ref() == Some(&entry.id));
            (skill.kind == SkillKind::Rule, place.unwrap_or(usize::MAX))
        });
        for (entry, skill) in waiting {
            proposals.push(self.proposal(survey, entry, skill, now)?);
        }
        // An edit may have added a risk that its habit lacks.
        proposals.sort_by_key(|proposal| proposal.adjusts.is_none() && proposal.risk.is_some());
        Ok(proposals)
    }

    fn proposal(
        &mut self,
        survey: &Survey,
        entry: &Entry,
        skill: &SkillRecord,
        now: Moment,
    ) -> Result<Proposal, Error> {
        let habit = survey.habit_of(entry);
        let times = self.proposed_times(&skill.name).unwrap_or_else(|_| entry.subject.timetable());
        let content = self.content(Shelf::Proposed, &skill.name, Some(entry));
        let pitfall = habit.filter(|habit| habit.pitfall.is_some());
        Ok(Proposal {
            name: skill.name.clone(),
            kind: skill.kind,
            confidence: habit.map_or(skill.confidence, |habit| habit.pattern.confidence),
            pattern: entry.id.clone(),
            summary: match (habit.and_then(|habit| habit.rubric.as_ref()), pitfall) {
                (Some(rubric), _) => evaluator::summary(rubric),
                (_, Some(habit)) => pitfall::summary(&habit.pattern),
                _ if skill.kind == SkillKind::Rule => self.rule_wording(skill).unwrap_or_default(),
                _ if skill.kind != SkillKind::Task => entry.subject.description.clone(),
                _ => {
                    template::summary(&habit.map_or_else(|| entry.subject.steps.clone(), Habit::general_steps), &times)
                }
            },
            note: match content.flaw {
                Some(flaw) => Some(format!("It can't be approved as it is: {flaw}.")),
                None => self.category_note(entry, now)?,
            },
            starts: times.starts,
            when: times.when,
            adjusts: None,
            diff: None,
            risk: content.risk.reason(),
            steps: content.steps,
            procedure: content.commands,
            quotes: habit
                .filter(|habit| habit.is_rule())
                .map(|habit| habit.pattern.examples.clone())
                .unwrap_or_default(),
            project: habit.and_then(Habit::project).map(String::from),
        })
    }

    fn category_note(&mut self, entry: &Entry, now: Moment) -> Result<Option<String>, Error> {
        let health = &self.model_free(now)?.health;
        Ok(entry.subject.steps.iter().filter_map(|step| step.category.as_deref()).find_map(|category| {
            let scores = health.category(category).filter(|scores| scores.count >= LEAST_CATEGORY_SCORES)?;
            let (mean, category) = (scores.mean().filter(|mean| *mean < 0.5)?, text::excerpt(category, 40));
            Some(format!(
                "Work in the category \"{category}\" has scored poorly: {mean:.2} over {} scores.",
                scores.count
            ))
        }))
    }

    fn missing_evidence(&mut self, now: Moment) -> Result<String, Error> {
        if !self.settings.enabled {
            return Ok("Learning is off: `enabled` is false.".into());
        }
        let events = self.store.count_through(None)?.events;
        if events == 0 {
            return Ok("No events yet. Import some history, or record an event.".into());
        }
        let survey = self.covered_survey(now, Confidence::ZERO)?;
        let hopeful = survey.habits.iter().find_map(|habit| {
            Some((habit, worth::hold(habit, &survey.ledger, &self.settings).filter(worth::Hold::needs_explaining)?))
        });
        Ok(match hopeful {
            Some((habit, hold)) => {
                format!("The nearest is \"{}\" ({}). {}", habit.pattern.description, habit.pattern.id, hold.sentence())
            }
            None if survey.habits.is_empty() => format!(
                "Nothing has come up 3 times yet ({events} event{} so far). A job needs about 4 days of use, a daily schedule 7 days and a weekly one 4 weeks.",
                if events == 1 { "" } else { "s" }
            ),
            None => "Every habit so far is decided on, or too small to be worth a skill.".into(),
        })
    }
}
