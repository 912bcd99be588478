//! The approved skills: listing, retiring and exporting them.

use alloc::{format, string::String, vec::Vec};

use crate::{
    Error, Moment,
    engine::Engine,
    ledger::{Ledger, Stage},
    skills::{Export, Layout, Skill},
    store::{Shelf, Store},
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
                return Err(engine.unknown(name, Stage::Retired));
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
        self.store.read_skill(Shelf::User, name)?.ok_or_else(|| self.unknown(name, Stage::Approved))
    }

    pub(in crate::engine) fn shelved(&mut self, ledger: &Ledger, now: Moment) -> Result<Vec<Skill>, Error> {
        self.store.skill_names(Shelf::User)?.iter().map(|name| self.read_skill(name, ledger, now)).collect()
    }

    /// A document that can't be read is that skill's problem, and doesn't hide the others.
    pub(super) fn read_skill(&mut self, name: &str, ledger: &Ledger, now: Moment) -> Result<Skill, Error> {
        let document = self.store.read_skill(Shelf::User, name).map(Option::unwrap_or_default);
        let (location, entry) = (self.store.skill_location(Shelf::User, name), ledger.approved(name));
        let document = document.as_deref().map_err(|error| format!("{error}"));
        let content = self.content_of(Shelf::User, name, document.clone(), entry);
        let mut skill = Skill::read(name.into(), location, document, content, entry, now);
        if let Some(usage) = self.model_free(now)?.health.usage(name) {
            skill.count_in(usage);
        }
        Ok(skill)
    }
}
