//! Adding, rewording and removing preferences by hand.

use alloc::{format, string::String, vec::Vec};

use super::{Engine, patterns::Survey};
use crate::{
    Confidence, Error, Moment, Pattern, PatternKind, SkillKind, Status,
    ledger::{Entry, Ledger, SkillRecord, Stage},
    rules::by_hand,
    skills::rule,
    store::{Shelf, Store},
};

impl<S: Store> Engine<S> {
    /// The preferences and the approved rules that are in force, in any project.
    pub fn preferences(&mut self, now: Moment) -> Result<Vec<Pattern>, Error> {
        self.call(|engine| {
            let least = engine.settings.min_confidence;
            let mut patterns = engine.all_patterns(now)?;
            patterns.retain(|pattern| match pattern.kind {
                PatternKind::Preference => pattern.confidence >= least || pattern.status == Status::Confirmed,
                PatternKind::Rule => pattern.status == Status::Approved && pattern.confidence > Confidence::ZERO,
                _ => false,
            });
            let ledger = Ledger::load(&mut engine.store)?;
            for pattern in &mut patterns {
                if let Some(skill) = ledger.get(&pattern.id).and_then(|entry| entry.skill.as_ref()) {
                    pattern.description = engine.rule_wording(skill).unwrap_or(pattern.description.clone());
                }
            }
            Ok(patterns)
        })
    }

    /// Puts `text` in the prompt block as it is, in `project` or else everywhere, until it is removed.
    pub fn add_preference(&mut self, text: &str, project: Option<&str>) -> Result<Pattern, Error> {
        self.call(|engine| {
            let entry = by_hand::entry(&by_hand::checked(text)?, project);
            Ledger::update(&mut engine.store, &entry.id, |_| Ok(Some(entry.clone())))?;
            Ok(by_hand::pattern(&entry).unwrap_or_else(|| entry.remembered()))
        })
    }

    /// Gives other words to the preference or the rule with this id, or to the rule with this name. A preference is
    /// then one by hand, with a new id.
    pub fn reword_preference(&mut self, id: &str, text: &str, now: Moment) -> Result<Pattern, Error> {
        self.call(|engine| {
            let text = by_hand::checked(text)?;
            let (old, entry) = wish(&engine.survey(now, Confidence::ZERO)?, id)?;
            let skill = entry.and_then(|entry| entry.skill);
            if let Some((shelf, skill)) = skill.as_ref().and_then(|skill| Some((shelf_of(skill)?, skill))) {
                let document = engine.store.read_skill(shelf, &skill.name)?.unwrap_or_default();
                let Some(document) = rule::reworded(&document, &text) else {
                    let location = engine.store.skill_location(shelf, &skill.name);
                    return Err(Error::Invalid(format!("{location}: cannot replace its description; edit it there")));
                };
                engine.store.write_skill(shelf, &skill.name, &document)?;
                return Ok(Pattern { description: text, ..old });
            }
            // The new words go in first, so that a crash between the two loses nothing.
            let new = engine.add_preference(&text, old.project.as_deref())?;
            if new.id != old.id {
                engine.remove_preference(&old.id, now)?;
            }
            Ok(new)
        })
    }

    /// Takes the preference or the rule out of the prompt block. One that was learned is denied, so that it doesn't
    /// return; one by hand is deleted.
    pub fn remove_preference(&mut self, id: &str, now: Moment) -> Result<Pattern, Error> {
        self.call(|engine| {
            let (pattern, entry) = wish(&engine.survey(now, Confidence::ZERO)?, id)?;
            if entry.as_ref().and_then(by_hand::pattern).is_some() {
                Ledger::update(&mut engine.store, &pattern.id, |_| Ok(None))?;
                return Ok(Pattern { status: Status::Denied, confidence: Confidence::ZERO, ..pattern });
            }
            if let Some(skill) = entry.and_then(|entry| entry.skill).filter(|skill| skill.stage == Stage::Approved) {
                engine.retire(&skill.name)?;
            }
            engine.deny(&pattern.id, now)
        })
    }

    /// What the document of a proposed or approved rule says.
    pub(super) fn rule_wording(&mut self, skill: &SkillRecord) -> Option<String> {
        rule::wording(&self.store.read_skill(shelf_of(skill)?, &skill.name).ok()??)
    }
}

fn shelf_of(skill: &SkillRecord) -> Option<Shelf> {
    match (skill.kind, skill.stage) {
        (SkillKind::Rule, Stage::Proposed) => Some(Shelf::Proposed),
        (SkillKind::Rule, Stage::Approved) => Some(Shelf::User),
        _ => None,
    }
}

/// The lesson or the rule that `id` names, with its decision.
fn wish(survey: &Survey, id: &str) -> Result<(Pattern, Option<Entry>), Error> {
    let pattern = survey.find(survey.ledger.named(id).map_or(id, |(entry, _)| &entry.id))?;
    if !pattern.kind.is_taught() && pattern.kind != PatternKind::Rule {
        return Err(Error::Invalid(format!("pattern {} is no preference and no rule", pattern.id)));
    }
    let entry = survey.ledger.get(&pattern.id).cloned();
    Ok((pattern, entry))
}
