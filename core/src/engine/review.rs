//! The review: what was learned, and the user's answer to each proposal.

use alloc::{format, string::String, vec::Vec};

use super::{
    Engine,
    patterns::{Survey, shown_from},
};
use crate::{
    Confidence, Error, Moment, Pattern,
    ledger::{Entry, SkillRecord, Stage},
    skills::{Proposal, SkillKind, template, worth},
    store::{Shelf, Store},
    text,
};

/// What [`Engine::learn`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The patterns that are shown, most confident first.
    pub patterns: Vec<Pattern>,
    /// The skills that await an answer, best first.
    pub proposals: Vec<Proposal>,
    /// With no proposal, what evidence is still missing, in a sentence or two.
    pub missing: Option<String>,
}

impl<S: Store> Engine<S> {
    /// Mines, proposes a skill for each habit that has earned one, and lists what awaits review.
    pub fn learn(&mut self, now: Moment) -> Result<Review, Error> {
        self.call(|engine| {
            let survey = engine.survey(now, shown_from(&engine.settings))?;
            engine.vectors.flush(&mut engine.store);
            engine.update_proposals(&survey, now)?;
            let survey = engine.survey(now, shown_from(&engine.settings))?;
            let proposals = waiting(&survey);
            let missing = if proposals.is_empty() { Some(engine.missing_evidence(now)?) } else { None };
            Ok(Review { patterns: survey.shown(&engine.settings), proposals, missing })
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
            Err(no_proposal(name))
        })
    }

    /// Approves a proposal, which moves it among the user's skills. Returns where it now is.
    pub fn approve(&mut self, name: &str, now: Moment) -> Result<String, Error> {
        self.call(|engine| {
            let (id, confidence) = engine.under_review(name, now)?;
            engine.store.move_skill(Shelf::Proposed, name, Shelf::User, name)?;
            engine.set_stage(&id, Stage::Approved, confidence)?;
            Ok(engine.store.skill_location(Shelf::User, name))
        })
    }

    /// Dismisses a proposal. It may return once its confidence has risen by 0.15.
    pub fn dismiss(&mut self, name: &str, now: Moment) -> Result<(), Error> {
        self.call(|engine| {
            let (id, confidence) = engine.under_review(name, now)?;
            engine.set_stage(&id, Stage::Dismissed, confidence)?;
            Ok(engine.store.remove_skill(Shelf::Proposed, name)?)
        })
    }

    /// The entry of the proposal `name`, and its habit's confidence as it is now.
    fn under_review(&mut self, name: &str, now: Moment) -> Result<(String, Confidence), Error> {
        let survey = self.survey(now, shown_from(&self.settings))?;
        match survey.ledger.skills().find(|(_, skill)| skill.name == name) {
            Some((entry, skill)) if skill.stage == Stage::Proposed => {
                Ok((entry.id.clone(), proposal(&survey, entry, skill).confidence))
            }
            Some((_, skill)) if skill.stage == Stage::Approved => {
                Err(Error::Conflict(format!("{name} is already approved")))
            }
            Some((entry, _)) => Err(Error::Conflict(format!(
                "{name} was dismissed; `habitude learn propose {}` brings it back",
                entry.id
            ))),
            None => Err(no_proposal(name)),
        }
    }

    fn missing_evidence(&mut self, now: Moment) -> Result<String, Error> {
        if !self.settings.enabled {
            return Ok("Learning is off: `enabled` is false.".into());
        }
        let events = self.store.count_through(None)?.events;
        if events == 0 {
            return Ok(
                "No events yet. Import some history with `habitude ingest FILE`, or add one with `habitude record`."
                    .into(),
            );
        }
        let survey = self.survey(now, Confidence::ZERO)?;
        let hopeful = survey.habits.iter().find_map(|habit| {
            Some((habit, worth::hold(habit, &survey.ledger, &self.settings).filter(worth::Hold::may_lift)?))
        });
        Ok(match hopeful {
            Some((habit, hold)) => {
                format!("The nearest is \"{}\" ({}). {}", habit.pattern.description, habit.pattern.id, hold.sentence())
            }
            None if survey.habits.is_empty() => format!(
                "Nothing has come up 3 times yet in {events} event{}. A job needs about 4 days of use, a daily schedule 7 days and a weekly one 4 weeks.",
                if events == 1 { "" } else { "s" }
            ),
            None => "Every habit so far is decided on, or too small to be worth a skill.".into(),
        })
    }
}

/// The proposals that await an answer, best first.
fn waiting(survey: &Survey) -> Vec<Proposal> {
    let ranked = worth::best_first(&survey.habits);
    let mut waiting: Vec<_> = survey.ledger.skills().filter(|(_, skill)| skill.stage == Stage::Proposed).collect();
    waiting.sort_by_key(|(entry, _)| {
        ranked.iter().position(|habit| habit.skill_entry.as_ref() == Some(&entry.id)).unwrap_or(usize::MAX)
    });
    waiting.into_iter().map(|(entry, skill)| proposal(survey, entry, skill)).collect()
}

fn proposal(survey: &Survey, entry: &Entry, skill: &SkillRecord) -> Proposal {
    let habit = survey.habits.iter().find(|habit| habit.skill_entry.as_ref() == Some(&entry.id));
    Proposal {
        name: skill.name.clone(),
        kind: SkillKind::Task,
        confidence: habit.map_or(skill.confidence, |habit| habit.pattern.confidence),
        pattern: entry.id.clone(),
        summary: template::summary(&entry.subject.steps, &entry.subject.windows),
    }
}

fn no_proposal(name: &str) -> Error {
    Error::NotFound(format!("no proposal is called \"{}\"; `habitude learn` lists them", text::excerpt(name, 64)))
}
