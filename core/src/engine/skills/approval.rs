//! The user's answer to a proposal.

use alloc::{format, string::String};

use super::{
    consent::{check_consent, check_steps},
    names::check_waiting,
};
use crate::{
    Confidence, Error, Moment, Occasion, Times,
    engine::Engine,
    ledger::{Ledger, Stage, Subject, Terms, is_skill_name},
    skills::{Skill, document, frontmatter::Frontmatter, revision::Revision, risk::Harms},
    store::{Shelf, Store},
    text,
    timetable::Timetable,
};

/// How a proposal is approved. The default takes it as it is, and schedules nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Approval {
    /// Another name for the skill.
    pub name: Option<String>,
    /// Other times for it.
    pub times: Times,
    /// The user's yes to starting it at its times.
    pub schedule: bool,
    /// The user's yes to its [risk](crate::Proposal::risk), without which it can't be scheduled.
    pub accept_risk: bool,
}

impl<S: Store> Engine<S> {
    /// Approves a proposal: a new skill moves among the user's, and an adjustment is made to its
    /// skill. Returns the skill as it then is.
    pub fn approve(&mut self, name: &str, approval: &Approval, now: Moment) -> Result<Skill, Error> {
        self.call(|engine| {
            let ledger = engine.healed_ledger()?;
            let name = match ledger.adjusted_by(name) {
                Some(entry) => engine.approve_adjustment(entry, approval, now)?,
                None => engine.approve_skill(name, approval, now)?,
            };
            engine.skill(&name, now)
        })
    }

    /// Dismisses a proposal. A skill may return once its confidence has risen by 0.15, and an
    /// adjustment only for another cause.
    pub fn dismiss(&mut self, name: &str, now: Moment) -> Result<(), Error> {
        self.call(|engine| {
            if let Some(entry) = engine.healed_ledger()?.adjusted_by(name) {
                Ledger::update_skill(&mut engine.store, &entry.id, |skill| {
                    skill.tuning.answer();
                    Ok(())
                })?;
            } else {
                let (id, confidence) = engine.under_review(name, now)?;
                Ledger::update_skill(&mut engine.store, &id, |skill| {
                    check_waiting(skill)?;
                    (skill.stage, skill.confidence, skill.terms) = (Stage::Dismissed, confidence, None);
                    Ok(())
                })?;
            }
            Ok(engine.store.remove_skill(Shelf::Proposed, name)?)
        })
    }

    /// The terms go into the ledger before the file moves, so that the move alone decides whether
    /// an interrupted approval took place.
    fn approve_skill(&mut self, name: &str, approval: &Approval, now: Moment) -> Result<String, Error> {
        let (id, confidence) = self.under_review(name, now)?;
        let new_name = approval.name.as_deref().unwrap_or(name);
        if !is_skill_name(new_name) {
            return Err(Error::Invalid(format!(
                "\"{}\" cannot name a skill; use up to 64 lower-case letters, digits and single inner hyphens",
                text::excerpt(new_name, 70)
            )));
        }
        let is_taken = match new_name == name {
            true => self.store.read_skill(Shelf::User, name)?.is_some(),
            false => self.taken_names()?.iter().any(|taken| taken.eq_ignore_ascii_case(new_name)),
        };
        if is_taken {
            return Err(Error::Conflict(format!("another skill is called {new_name}; choose another name")));
        }
        let entry =
            Ledger::load(&mut self.store)?.get(&id).cloned().ok_or_else(|| self.unknown(name, Stage::Proposed))?;
        let proposed = self.proposed_times(name)?;
        let times = self.mended(&proposed, approval, &entry.subject, now)?;
        let content = self.content(Shelf::Proposed, name, Some(&entry));
        check_steps(name, content.flaw.as_deref(), &content.steps, &times.starts)?;
        let accepted = if approval.accept_risk { content.risk.harms } else { Harms::default() };
        if approval.schedule {
            check_consent(name, (content.risk.harms, content.risk.reason()), accepted)?;
        }
        let when = times.when.as_ref().map(|occasion| occasion.when);
        let terms = Terms {
            name: new_name.into(),
            starts: times.starts.clone(),
            when,
            scheduled: approval.schedule,
            given: now,
        };
        Ledger::update_with_subject(&mut self.store, &id, |skill, subject| {
            check_waiting(skill)?;
            subject.follow(&times);
            (skill.terms, skill.confidence, skill.accepted) = (Some(terms.clone()), confidence, Some(accepted));
            Ok(())
        })?;
        self.store.move_skill(Shelf::Proposed, name, Shelf::User, new_name)?;
        self.finish_approval(&id, name, Some(&terms))?;
        Ok(terms.name)
    }

    /// The `proposed` times of a skill about `subject`, with the changes that `approval` makes.
    pub(super) fn mended(
        &self,
        proposed: &Timetable,
        approval: &Approval,
        subject: &Subject,
        now: Moment,
    ) -> Result<Timetable, Error> {
        approval.times.apply(proposed, approval.schedule)?.completed(
            self.settings.place,
            subject.last_time(),
            now.day(),
        )
    }

    /// The times in a proposal's document, which the user may have edited.
    pub(super) fn proposed_times(&mut self, name: &str) -> Result<Timetable, Error> {
        let document =
            self.store.read_skill(Shelf::Proposed, name)?.ok_or_else(|| self.unknown(name, Stage::Proposed))?;
        Frontmatter::read(&document).and_then(|head| head.times()).map_err(|problem| {
            let location = self.store.skill_location(Shelf::Proposed, name);
            Error::Invalid(format!("{location}: {problem}; mend it, or delete it to have it written again"))
        })
    }

    /// All that follows the move. Doing it twice does no harm.
    pub(super) fn finish_approval(&mut self, id: &str, proposed_as: &str, terms: Option<&Terms>) -> Result<(), Error> {
        if let Some(terms) = terms {
            let cue = Ledger::load(&mut self.store)?.get(id).and_then(|entry| entry.subject.after.clone());
            let times = Timetable {
                starts: terms.starts.clone(),
                when: terms.when.map(|when| Occasion::new(when, cue.as_ref())),
            };
            self.revise(&terms.name, |revision, stated| {
                revision.renamed(proposed_as, &terms.name).retimed(stated, &times)
            })?;
        }
        Ledger::update_skill(&mut self.store, id, |skill| {
            skill.approve(terms);
            Ok(())
        })
    }

    /// Rewrites an approved skill's document with `change`, which is told the times that it states.
    pub(super) fn revise(
        &mut self,
        name: &str,
        change: impl for<'d> FnOnce(Revision<'d>, &Timetable) -> Revision<'d>,
    ) -> Result<(), Error> {
        let old = self.user_document(name)?;
        let new = change(Revision::of(&old), &document::stated_times(&old)).finish();
        if new != old && document::is_whole(&old) {
            self.store.write_skill(Shelf::User, name, &new)?;
        }
        Ok(())
    }

    /// The entry of the proposal `name`, and its habit's confidence as it is now.
    fn under_review(&mut self, name: &str, now: Moment) -> Result<(String, Confidence), Error> {
        let survey = self.survey(now, self.settings.shown_from())?;
        let (entry, skill) = survey.ledger.named(name).ok_or_else(|| self.unknown(name, Stage::Proposed))?;
        check_waiting(skill)?;
        let confidence = survey.habit_of(entry).map_or(skill.confidence, |habit| habit.pattern.confidence);
        Ok((entry.id.clone(), confidence))
    }
}
