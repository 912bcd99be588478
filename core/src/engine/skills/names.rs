//! What to say of a name that isn't where it was looked for.

use alloc::{format, string::String, vec::Vec};

use crate::{
    Error,
    engine::Engine,
    ledger::{Ledger, SkillRecord, Stage},
    store::Store,
    text,
};

/// How many other names a message offers.
const OFFERED: usize = 8;

impl<S: Store> Engine<S> {
    /// The error for a `name` that no skill at the stage `wanted` has.
    pub(super) fn unknown(&mut self, name: &str, wanted: Stage) -> Error {
        let ledger = match Ledger::load(&mut self.store) {
            Ok(ledger) => ledger,
            Err(error) => return error,
        };
        let noun = match wanted {
            Stage::Proposed => "proposal",
            Stage::Dismissed => "dismissed proposal",
            Stage::Retired => "retired skill",
            Stage::Approved => "approved skill",
        };
        let others: Vec<&str> = ledger
            .skills()
            .filter(|(_, skill)| skill.stage == wanted && skill.name != name)
            .map(|(_, skill)| &*skill.name)
            .collect();
        let advice = match ledger.named(name) {
            Some((_, skill)) if skill.stage != wanted => whereabouts(skill),
            _ if wanted == Stage::Approved => "look in the list of skills".into(),
            _ if others.is_empty() && wanted == Stage::Proposed => "learning again looks for new ones".into(),
            _ if others.is_empty() => "there are none".into(),
            _ => format!("try {}", others[..others.len().min(OFFERED)].join(", ")),
        };
        Error::NotFound(format!("no {noun} is called \"{}\"; {advice}", text::excerpt(name, 64)))
    }
}

/// Refuses to answer a proposal that has had its answer.
pub(super) fn check_waiting(skill: &SkillRecord) -> Result<(), Error> {
    if skill.stage == Stage::Proposed { Ok(()) } else { Err(Error::Conflict(whereabouts(skill))) }
}

/// A skill's stage, and what changes it.
fn whereabouts(SkillRecord { name, stage, .. }: &SkillRecord) -> String {
    match stage {
        Stage::Proposed => "it awaits review; approve it first".into(),
        Stage::Approved => format!("{name} is already approved; it can be scheduled or retired"),
        Stage::Dismissed => format!("{name} was dismissed; undismiss it to bring it back"),
        Stage::Retired => format!("{name} was retired; reinstate it to bring it back"),
    }
}
