//! Compares approved skills with a request, and with the habits that they may already cover.

use alloc::{format, string::String, vec::Vec};

use crate::{
    Error, Moment, SkillKind, Timing, action,
    deeds::Request,
    engine::{Engine, folds::ModelUse},
    habit::{Habit, Step},
    ledger::{Ledger, Stage},
    mining::{ActKind, When, command_form},
    skills::{
        Skill,
        selector::{self, EmbeddedText},
    },
    store::Store,
};

impl<S: Store> Engine<S> {
    pub(super) fn ranked(
        &mut self,
        skills: Vec<Skill>,
        query: &str,
        ledger: &Ledger,
        now: Moment,
    ) -> Result<Vec<Skill>, Error> {
        self.vectors.enter_epoch(self.store.count_through(None)?.epoch);
        let phrases = self.phrases(&skills, ledger)?;
        self.vectors.flush(&mut self.store);
        let (request, embedder) = (Request::of(query), self.vectors.info());
        let query = EmbeddedText::new(query.into(), self.vectors.of_passing(query)?);
        let meanings = selector::meanings(&query, &phrases, embedder);
        let health = &self.model_free(now)?.health;
        let rate = |(skill, meaning): (Skill, Option<f32>)| {
            let relevance = selector::relevance(
                selector::cued(meaning, &skill.cues, &request, embedder)?,
                &skill,
                health.usage(&skill.name),
                now,
            );
            Some(Skill { relevance: Some(relevance), ..skill })
        };
        let mut ranked: Vec<Skill> = skills.into_iter().zip(meanings).filter_map(rate).collect();
        ranked.sort_by(|a, b| b.relevance.unwrap_or(0.0).total_cmp(&a.relevance.unwrap_or(0.0)));
        Ok(ranked)
    }

    fn phrases(&mut self, skills: &[Skill], ledger: &Ledger) -> Result<Vec<Vec<EmbeddedText>>, Error> {
        let of_skill = |skill: &Skill| {
            skill.phrases(ledger.approved(&skill.name)).into_iter().map(|text| self.phrase(text)).collect()
        };
        skills.iter().map(of_skill).collect()
    }

    fn phrase(&mut self, text: String) -> Result<EmbeddedText, Error> {
        let vector = self.vectors.of(&mut self.store, &text, ModelUse::Allowed)?;
        Ok(EmbeddedText::new(text, vector.unwrap_or_default()))
    }

    /// Notes on each of `habits` the skill, if any, that already does all its steps.
    pub(in crate::engine) fn mark_covered(
        &mut self,
        habits: &mut [Habit],
        ledger: &Ledger,
        now: Moment,
    ) -> Result<(), Error> {
        let is_open = |habit: &&mut Habit| {
            let stage = habit.skill_entry.as_ref().and_then(|id| ledger.get(id)?.stage());
            stage != Some(Stage::Approved) && !habit.steps.is_empty() && habit.covered_by.is_none()
        };
        let in_sight: Vec<String> = habits
            .iter()
            .filter(|habit| !habit.windows.is_empty())
            .filter_map(|habit| habit.skill_entry.clone())
            .collect();
        let open: Vec<&mut Habit> = habits.iter_mut().filter(is_open).collect();
        let mut skills = if open.is_empty() { Vec::new() } else { self.shelved(ledger, now)? };
        // One step of a workflow may still deserve a skill of its own.
        skills.retain(|skill| {
            (skill.pattern.is_none() || skill.steps.len() <= 1)
                && !matches!(skill.kind, SkillKind::Pitfall | SkillKind::Rule)
        });
        let phrases = self.phrases(&skills, ledger)?;
        let documents: Vec<String> =
            skills.iter().map(|skill| self.user_document(&skill.name).unwrap_or_default()).collect();
        for habit in open {
            let mut fitting: Vec<usize> = (0..skills.len()).collect();
            fitting.retain(|&at| {
                habit.rubric.is_none() || skills[at].pattern.is_none() || skills[at].kind == SkillKind::Evaluator
            });
            // A skill that waits to be asked doesn't keep a time of the calendar, or answer a cue.
            let is_weekly = habit.pattern.when.is_none_or(When::is_by_weekday);
            fitting.retain(|&at| is_weekly || skills[at].pattern.is_none() && skills[at].timing == Timing::Scheduled);
            // Skills that were learned for other deeds are told apart by the ledger, however alike their requests read.
            fitting.retain(|&at| habit.procedure.is_none() || skills[at].cues.is_empty() || !habit.windows.is_empty());
            // So are those for another job with times of its own, which may be another lamp in nearly the same words.
            let is_for_other_job = |at: usize| skills[at].pattern.as_ref().is_some_and(|id| in_sight.contains(id));
            fitting.retain(|&at| habit.windows.is_empty() || !is_for_other_job(at));
            for step in habit.steps.iter().take_while(|_| !skills.is_empty()) {
                let asked = self.asked(step)?;
                let (info, threshold) = (self.vectors.info(), self.settings.similarity_threshold);
                let calls = |at: usize| skills[at].all_steps.iter().filter_map(|own| own.known_call());
                let likenesses = |at: usize| calls(at).filter_map(|own| action::compare(step.action.as_deref()?, own));
                fitting.retain(|&at| match step.kind {
                    _ if likenesses(at).next().is_some() => likenesses(at).any(action::Likeness::is_same_deed),
                    Some(ActKind::Request) => {
                        let covered =
                            asked.iter().filter(|asked| selector::covers(&phrases[at], asked, info, threshold));
                        2 * covered.count() >= asked.len().max(1)
                    }
                    Some(ActKind::Command) if !step.settled => {
                        documents[at].contains(&command_form(step.wording()).collect::<Vec<_>>().join(" "))
                    }
                    Some(_) => {
                        documents[at].contains(step.wording())
                            || skills[at].procedure.iter().any(|line| line == step.wording())
                    }
                    None => false,
                });
            }
            habit.covered_by = fitting.first().map(|&at| format!("your skill {}", skills[at].name));
        }
        Ok(())
    }

    /// The wordings of a request; other steps are compared by their text.
    fn asked(&mut self, step: &Step) -> Result<Vec<EmbeddedText>, Error> {
        let wordings = step.wordings.iter().filter(|_| step.kind == Some(ActKind::Request));
        wordings.map(|wording| self.phrase(wording.clone())).collect()
    }
}
