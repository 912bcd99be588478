//! What must hold before a skill is scheduled: its steps are plain for each time, and its risks are accepted.

use alloc::{format, string::String, vec::Vec};

use crate::{
    Error, Moment, Skill, Start,
    engine::Engine,
    ledger::Ledger,
    skills::{SkillStep, risk::Harms, steps},
    store::Store,
};

impl<S: Store> Engine<S> {
    /// Stores the user's yes to the [risk](Skill::risk) that an approved skill has now, so that it can be scheduled.
    pub fn accept_risk(&mut self, name: &str, now: Moment) -> Result<(), Error> {
        self.call(|engine| {
            let skill = engine.skill(name, now)?;
            let id = engine.entry_for(&skill)?;
            Ledger::update_skill(&mut engine.store, &id, |record| {
                record.accepted = Some(skill.harms);
                Ok(())
            })
        })
    }
}

/// Refuses a skill called `name` that has a `flaw`, or no `steps` for one of `starts`.
pub(super) fn check_steps(name: &str, flaw: Option<&str>, steps: &[SkillStep], starts: &[Start]) -> Result<(), Error> {
    let lacking = || starts.iter().flat_map(|start| start.by_day()).find_map(|slot| steps::at(steps, slot).err());
    flaw.map(String::from)
        .or_else(lacking)
        .map_or(Ok(()), |why| Err(Error::Invalid(format!("{name} can't be run: {why}"))))
}

/// Refuses to schedule a skill whose `harms` go beyond those that are `accepted`.
pub(super) fn check_consent(name: &str, (harms, risk): (Harms, Option<String>), accepted: Harms) -> Result<(), Error> {
    match risk.filter(|_| !accepted.covers(harms)) {
        Some(risk) => Err(Error::Risky(format!("{risk} Accept that risk before {name} runs by itself"))),
        None => Ok(()),
    }
}

/// The steps of `skill` at `slot`, unless it must not run. An edit may have added a harm that was never `accepted`.
pub(super) fn steps_to_run(skill: &Skill, slot: Moment, accepted: Option<Harms>) -> Result<Vec<SkillStep>, Error> {
    let name = &skill.name;
    let steps = skill.steps_at(Start::of(slot)).map_err(|why| Error::Invalid(format!("{name} was not run: {why}")))?;
    match accepted.zip(skill.risk.as_ref()) {
        Some((accepted, risk)) if !accepted.with(Harms::LISTED).covers(skill.harms) => {
            Err(Error::Risky(format!("{name} was not run: it has a new risk, which needs your consent. {risk}")))
        }
        _ => Ok(steps),
    }
}
