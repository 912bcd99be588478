//! Lets a language model, which the host runs, write a proposal's instructions.

use alloc::{format, vec::Vec};

use crate::{
    Error, Moment, SkillKind,
    engine::Engine,
    ledger::{Ledger, Stage},
    skills::{Brief, planner},
    store::Store,
};

impl<S: Store> Engine<S> {
    /// The task proposals that no planner has been asked about as they are now. Those that the
    /// user edited are left out. Answer each with [`Engine::plan`].
    pub fn briefs(&mut self, now: Moment) -> Result<Vec<Brief>, Error> {
        self.call(|engine| {
            let survey = engine.survey(now, engine.settings.shown_from())?;
            let mut briefs = Vec::new();
            for (entry, skill) in survey.ledger.skills() {
                if let Some(habit) = survey.habit_of(entry)
                    && (skill.stage, skill.kind) == (Stage::Proposed, SkillKind::Task)
                    && skill.planned != Some(planner::fingerprint(habit))
                    && !engine.was_edited(&skill.name)?
                {
                    briefs.push(Brief { name: skill.name.clone(), prompt: planner::prompt(habit) });
                }
            }
            Ok(briefs)
        })
    }

    /// Makes a planner's `answer` the instructions of the proposal `name`; the frontmatter stays
    /// habitude's. An answer of no use is an [`Error::Invalid`]. Then, or with no answer, the
    /// template stands, and the planner is not asked again until the steps or times change.
    pub fn plan(&mut self, name: &str, answer: Option<&str>, now: Moment) -> Result<(), Error> {
        self.call(|engine| {
            let survey = engine.survey(now, engine.settings.shown_from())?;
            let waiting = survey
                .ledger
                .named(name)
                .filter(|(_, skill)| (skill.stage, skill.kind) == (Stage::Proposed, SkillKind::Task));
            let (entry, _) = waiting.ok_or_else(|| engine.unknown(name, Stage::Proposed))?;
            let habit = survey.habit_of(entry).ok_or_else(|| engine.unknown(name, Stage::Proposed))?;
            Ledger::update_skill(&mut engine.store, &entry.id, |skill| {
                skill.planned = Some(planner::fingerprint(habit));
                Ok(())
            })?;
            let Some(answer) = answer else { return Ok(()) };
            let draft = planner::planned_skill(name, &entry.id, habit, answer)
                .map_err(|flaw| Error::Invalid(format!("its answer is of no use: {flaw}")))?;
            engine.write_unless_edited(&draft)
        })
    }
}
