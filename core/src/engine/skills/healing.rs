//! Brings the ledger into step with where the skills' files are.

use crate::{
    Error, Place,
    engine::Engine,
    ledger::{Entry, Ledger, SkillRecord, Stage},
    mining::When,
    skills::document,
    store::{Shelf, Store},
};

impl<S: Store> Engine<S> {
    /// The ledger, brought into step with where the skills' files are. That finishes whatever a
    /// crash cut short, and follows a user who moves folders by hand.
    pub(in crate::engine) fn healed_ledger(&mut self) -> Result<Ledger, Error> {
        // Listed first, since a proposal enters the ledger before its file is written.
        let proposed = self.store.skill_names(Shelf::Proposed)?;
        let mut ledger = Ledger::load(&mut self.store)?;
        let in_use = self.store.skill_names(Shelf::User)?;
        // Healing is tried again on the next call, so a read-only disk must not stop this one.
        for Entry { id, skill, .. } in &mut ledger.entries {
            let Some(skill) = skill else { continue };
            let is_in_use = in_use.contains(&skill.name);
            match skill.stage {
                Stage::Proposed => {
                    let terms = skill.terms.clone();
                    let target = terms.as_ref().map_or(&skill.name, |terms| &terms.name);
                    let has_moved = in_use.contains(target)
                        && (terms.is_some() && !proposed.contains(&skill.name)
                            || self
                                .user_document(target)
                                .is_ok_and(|moved| document::source_pattern(&moved) == Some(id)));
                    if has_moved {
                        let _ = self.finish_approval(id, &skill.name, terms.as_ref());
                        skill.approve(terms.as_ref());
                    }
                }
                Stage::Approved if !is_in_use => {
                    skill.retire();
                    // An editor may have removed the file only to write it again.
                    if self.store.skill_names(Shelf::Retired)?.contains(&skill.name) {
                        self.try_to_mend(id, Stage::Approved, SkillRecord::retire);
                    }
                }
                Stage::Retired if is_in_use && !self.store.skill_names(Shelf::Retired)?.contains(&skill.name) => {
                    skill.stage = Stage::Approved;
                    self.try_to_mend(id, Stage::Retired, |skill| skill.stage = Stage::Approved);
                }
                _ => {}
            }
            if self.settings.place.is_some_and(|place| move_to(place, skill)) {
                let place = self.settings.place;
                let _ =
                    Ledger::update_skill(&mut self.store, id, |skill| Ok(_ = place.map(|place| move_to(place, skill))));
            }
        }
        for name in proposed.iter().filter(|name| !ledger.is_waiting(name)) {
            if self
                .store
                .read_skill(Shelf::Proposed, name)
                .is_ok_and(|left| left.is_some_and(|left| document::is_as_written(&left)))
            {
                let _ = self.store.remove_skill(Shelf::Proposed, name);
            }
        }
        Ok(ledger)
    }

    fn try_to_mend(&mut self, id: &str, seen: Stage, mend: fn(&mut SkillRecord)) {
        let _ = Ledger::update_skill(&mut self.store, id, |skill| {
            if skill.stage == seen {
                mend(skill);
            }
            Ok(())
        });
    }
}

/// Has a schedule that follows the sun follow it at `place`, and says whether that is a change.
fn move_to(place: Place, skill: &mut SkillRecord) -> bool {
    let Some(When::Sun(sun)) = skill.timer.as_mut().and_then(|timer| timer.when.as_mut()) else { return false };
    core::mem::replace(&mut sun.place, place) != place
}
