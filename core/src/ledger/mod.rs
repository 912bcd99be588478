//! The user's decisions. Miners read none but the corrections: findings are matched to the others when read.

mod corrections;
mod entry;
mod matching;
mod skill;
mod stored;
mod stored_times;
mod timer;

use alloc::{format, string::String, vec::Vec};

pub(crate) use corrections::{Change, Correction, Corrections, Sample, Worded};
pub(crate) use entry::{Entry, Subject, Verdict, apply};
pub(crate) use matching::{Claim, Resolved, claims};
pub use skill::SkillKind;
pub(crate) use skill::{
    Adjustment, Cause, Origin, SAME_TIME_MINUTES, SkillRecord, Stage, Terms, Tuning, adjustment_name, is_skill_name,
};
pub(crate) use timer::{Settled, Timer};

use crate::{
    Error, Pattern,
    habit::Habit,
    store::{LedgerChange, LedgerStore},
};

/// Every entry, as of one read.
pub(crate) struct Ledger {
    pub entries: Vec<Entry>,
}

impl Ledger {
    pub fn load(store: &mut impl LedgerStore) -> Result<Self, Error> {
        Self::decode(&store.ledger()?)
    }

    /// The entries and the corrections, from one read.
    pub fn with_corrections(store: &mut impl LedgerStore) -> Result<(Self, Corrections), Error> {
        let records = store.ledger()?;
        let corrections = records.iter().find(|(id, _)| id == corrections::RECORD).map(|(_, record)| &record[..]);
        Ok((Self::decode(&records)?, Corrections::decode(corrections)?))
    }

    fn decode(records: &[(String, Vec<u8>)]) -> Result<Self, Error> {
        let records = records.iter().filter(|(id, _)| id != corrections::RECORD);
        Ok(Self { entries: records.map(|(id, record)| Entry::decode(id, record)).collect::<Result<_, _>>()? })
    }

    /// Replaces the entry `id` with what `change` makes of it, trying again whenever another
    /// process comes between. An entry that holds no decision is removed.
    pub fn update(
        store: &mut impl LedgerStore,
        id: &str,
        mut change: impl FnMut(Option<Entry>) -> Result<Option<Entry>, Error>,
    ) -> Result<Option<Entry>, Error> {
        loop {
            let expected = store.ledger()?.into_iter().find(|(stored, _)| stored == id).map(|(_, record)| record);
            let before = expected.as_deref().map(|record| Entry::decode(id, record)).transpose()?;
            let after = change(before)?.filter(|entry| entry.verdict.is_some() || entry.skill.is_some());
            let new = after.as_ref().map(Entry::encode).transpose()?;
            if new == expected || store.change_ledger(&[LedgerChange { id: id.into(), expected, new }])? {
                return Ok(after);
            }
        }
    }

    /// Changes the skill of the entry `id` as [`Ledger::update`] does.
    pub fn update_skill(
        store: &mut impl LedgerStore,
        id: &str,
        mut change: impl FnMut(&mut SkillRecord) -> Result<(), Error>,
    ) -> Result<(), Error> {
        Self::update_with_subject(store, id, |skill, _| change(skill))
    }

    /// [`Ledger::update_skill`], for a change that also touches what the skill is about.
    pub fn update_with_subject(
        store: &mut impl LedgerStore,
        id: &str,
        mut change: impl FnMut(&mut SkillRecord, &mut Subject) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let gone = || Error::NotFound(format!("the skill of pattern {id} was withdrawn or forgotten meanwhile"));
        Self::update(store, id, |mut entry| {
            let Some(Entry { skill: Some(skill), subject, .. }) = &mut entry else { return Err(gone()) };
            change(skill, subject)?;
            Ok(entry)
        })
        .map(drop)
    }

    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    /// The entries that hold a skill, each with its record.
    pub fn skills(&self) -> impl Iterator<Item = (&Entry, &SkillRecord)> {
        self.entries.iter().filter_map(|entry| Some((entry, entry.skill.as_ref()?)))
    }

    /// The entry that holds the skill of `habit`, or else a verdict on it.
    pub fn entry_of(&self, habit: &Habit) -> Option<&Entry> {
        self.get(habit.skill_entry.as_ref().unwrap_or(&habit.pattern.id))
    }

    /// The skill called `name`; a proposal, if an earlier skill had the same name.
    pub fn named(&self, name: &str) -> Option<(&Entry, &SkillRecord)> {
        self.skills().filter(|(_, skill)| skill.name == name).min_by_key(|(_, skill)| skill.stage)
    }

    /// The entry of the approved skill called `name`.
    pub fn approved(&self, name: &str) -> Option<&Entry> {
        self.skills().find(|(_, skill)| skill.stage == Stage::Approved && skill.name == name).map(|(entry, _)| entry)
    }

    /// The entry of the skill that the waiting adjustment `name` would change.
    pub fn adjusted_by(&self, name: &str) -> Option<&Entry> {
        let waits = |skill: &SkillRecord| skill.tuning.waiting.is_some() && adjustment_name(&skill.name) == name;
        self.skills().find(|(_, skill)| waits(skill)).map(|(entry, _)| entry)
    }

    /// Whether a proposal called `name` awaits an answer.
    pub fn is_waiting(&self, name: &str) -> bool {
        self.adjusted_by(name).is_some() || self.named(name).is_some_and(|(_, skill)| skill.stage == Stage::Proposed)
    }

    /// The [`Judge`](crate::pattern::Judge) of keyed patterns.
    pub fn judge(&self, pattern: &mut Pattern) {
        let entry = self.entries.iter().find(|entry| entry.subject.key.is_some() && entry.subject.key == pattern.key);
        apply(entry.and_then(|entry| entry.verdict), None, pattern);
    }
}
