//! The approved skills: listing, ranking, retiring and exporting them.

use alloc::{format, string::String, vec::Vec};

use super::{Engine, vectors::ModelUse};
use crate::{
    Error, Moment, SkillKind,
    habit::{Habit, Step},
    ledger::{Ledger, Stage},
    mining::{ActKind, command_form},
    skills::{
        Export, Layout, Skill,
        selector::{self, Phrase},
    },
    store::{Shelf, Store},
    text,
};

impl<S: Store> Engine<S> {
    /// The skills that the user approved or wrote, by name; this loads no model. With a query,
    /// only those that match it, best first by meaning, time of day and past scores.
    pub fn skills(&mut self, query: Option<&str>, now: Moment) -> Result<Vec<Skill>, Error> {
        self.call(|engine| {
            let ledger = engine.healed_ledger()?;
            let skills = engine.shelved(&ledger, now)?;
            match query.filter(|query| !query.trim().is_empty()) {
                Some(query) if !skills.is_empty() => engine.ranked(skills, query, &ledger, now),
                _ => Ok(skills),
            }
        })
    }

    /// The approved skill called `name`.
    pub fn skill(&mut self, name: &str, now: Moment) -> Result<Skill, Error> {
        self.call(|engine| {
            let ledger = engine.healed_ledger()?;
            engine.user_document(name)?;
            engine.read_skill(name, &ledger, now)
        })
    }

    /// Takes a skill out of use. Its files are kept, and its habit is not proposed again.
    /// Returns where it now is.
    pub fn retire(&mut self, name: &str) -> Result<String, Error> {
        self.call(|engine| {
            engine.user_document(name)?;
            let retired = engine.store.skill_names(Shelf::Retired)?;
            if retired.iter().any(|other| other == name) {
                let aside = (1..).map(|number| format!("{name}-{number}")).find(|aside| !retired.contains(aside));
                engine.store.move_skill(Shelf::Retired, name, Shelf::Retired, &aside.unwrap_or_default())?;
            }
            engine.store.move_skill(Shelf::User, name, Shelf::Retired, name)?;
            engine.healed_ledger()?;
            Ok(engine.store.skill_location(Shelf::Retired, name))
        })
    }

    /// Brings a retired skill back, with any schedule paused. Returns where it now is.
    pub fn reinstate(&mut self, name: &str) -> Result<String, Error> {
        self.call(|engine| {
            engine.healed_ledger()?;
            if engine.store.read_skill(Shelf::Retired, name)?.is_none() {
                return Err(Error::NotFound(format!("no retired skill is called \"{}\"", text::excerpt(name, 64))));
            }
            engine.store.move_skill(Shelf::Retired, name, Shelf::User, name)?;
            engine.healed_ledger()?;
            Ok(engine.store.skill_location(Shelf::User, name))
        })
    }

    /// An approved skill's document, for a host's skills folder.
    pub fn export(&mut self, name: &str, layout: Layout) -> Result<Export, Error> {
        self.call(|engine| {
            engine.healed_ledger()?;
            Export::new(engine.user_document(name)?, layout)
                .map_err(|problem| Error::Invalid(format!("cannot install {name}: {problem}; mend its SKILL.md first")))
        })
    }

    pub(super) fn user_document(&mut self, name: &str) -> Result<String, Error> {
        self.store.read_skill(Shelf::User, name)?.ok_or_else(|| {
            let name = text::excerpt(name, 64);
            Error::NotFound(format!("no approved skill is called \"{name}\"; `habitude skills` lists them"))
        })
    }

    pub(super) fn shelved(&mut self, ledger: &Ledger, now: Moment) -> Result<Vec<Skill>, Error> {
        self.store.skill_names(Shelf::User)?.iter().map(|name| self.read_skill(name, ledger, now)).collect()
    }

    /// A document that can't be read is that skill's problem, and doesn't hide the others.
    pub(super) fn read_skill(&mut self, name: &str, ledger: &Ledger, now: Moment) -> Result<Skill, Error> {
        let document = self.store.read_skill(Shelf::User, name).map(Option::unwrap_or_default);
        let (location, entry) = (self.store.skill_location(Shelf::User, name), ledger.approved(name));
        let mut skill =
            Skill::read(name.into(), location, document.as_deref().map_err(|error| error.0.clone()), entry, now);
        if let Some(usage) = self.conduct(now)?.health.usage(name) {
            skill.count_in(usage);
        }
        Ok(skill)
    }

    fn ranked(&mut self, skills: Vec<Skill>, query: &str, ledger: &Ledger, now: Moment) -> Result<Vec<Skill>, Error> {
        self.vectors.enter_epoch(self.store.count_through(None)?.epoch);
        let phrases = self.phrases(&skills, ledger)?;
        self.vectors.flush(&mut self.store);
        let query = Phrase::new(query.into(), self.vectors.of_passing(query)?);
        let meanings = selector::meanings(&query, &phrases, self.vectors.info());
        let health = &self.conduct(now)?.health;
        let rate = |(skill, meaning): (Skill, Option<f32>)| {
            let relevance = selector::relevance(meaning?, &skill, health.usage(&skill.name), now);
            Some(Skill { relevance: Some(relevance), ..skill })
        };
        let mut ranked: Vec<Skill> = skills.into_iter().zip(meanings).filter_map(rate).collect();
        ranked.sort_by(|a, b| b.relevance.unwrap_or(0.0).total_cmp(&a.relevance.unwrap_or(0.0)));
        Ok(ranked)
    }

    fn phrases(&mut self, skills: &[Skill], ledger: &Ledger) -> Result<Vec<Vec<Phrase>>, Error> {
        let of_skill = |skill: &Skill| {
            skill.phrases(ledger.approved(&skill.name)).into_iter().map(|text| self.phrase(text)).collect()
        };
        skills.iter().map(of_skill).collect()
    }

    fn phrase(&mut self, text: String) -> Result<Phrase, Error> {
        let vector = self.vectors.of(&mut self.store, &text, ModelUse::Allowed)?;
        Ok(Phrase::new(text, vector.unwrap_or_default()))
    }

    /// Notes on each of `habits` the skill, if any, that already does all its steps.
    pub(super) fn mark_covered(&mut self, habits: &mut [Habit], ledger: &Ledger, now: Moment) -> Result<(), Error> {
        let is_open = |habit: &&mut Habit| {
            let stage = habit.skill_entry.as_ref().and_then(|id| ledger.get(id)?.stage());
            stage != Some(Stage::Approved) && !habit.steps.is_empty() && habit.covered_by.is_none()
        };
        let open: Vec<&mut Habit> = habits.iter_mut().filter(is_open).collect();
        let mut skills = if open.is_empty() { Vec::new() } else { self.shelved(ledger, now)? };
        // One step of a workflow may still deserve a skill of its own.
        skills.retain(|skill| skill.steps.len() <= 1);
        let phrases = self.phrases(&skills, ledger)?;
        let documents: Vec<String> =
            skills.iter().map(|skill| self.user_document(&skill.name).unwrap_or_default()).collect();
        for habit in open {
            let mut fitting: Vec<usize> = (0..skills.len()).collect();
            fitting.retain(|&at| {
                habit.rubric.is_none() || skills[at].pattern.is_none() || skills[at].kind == SkillKind::Evaluator
            });
            for step in habit.steps.iter().take_while(|_| !skills.is_empty()) {
                let asked = self.asked(step)?;
                let (info, threshold) = (self.vectors.info(), self.settings.similarity_threshold);
                fitting.retain(|&at| match step.kind {
                    Some(ActKind::Request) => {
                        let covered =
                            asked.iter().filter(|asked| selector::covers(&phrases[at], asked, info, threshold));
                        2 * covered.count() >= asked.len().max(1)
                    }
                    Some(ActKind::Command) if !step.settled => {
                        documents[at].contains(&command_form(step.wording()).collect::<Vec<_>>().join(" "))
                    }
                    Some(_) => documents[at].contains(step.wording()),
                    None => false,
                });
            }
            habit.covered_by = fitting.first().map(|&at| format!("your skill {}", skills[at].name));
        }
        Ok(())
    }

    /// The wordings of a request; other steps are compared by their text.
    fn asked(&mut self, step: &Step) -> Result<Vec<Phrase>, Error> {
        let wordings = step.wordings.iter().filter(|_| step.kind == Some(ActKind::Request));
        wordings.map(|wording| self.phrase(wording.clone())).collect()
    }
}
