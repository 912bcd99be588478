//! The user's decisions. Miners never read them: findings are matched to them when read.

mod entry;
mod matching;
mod skill;

use alloc::vec::Vec;

pub(crate) use entry::{Entry, Subject, Verdict, apply};
pub(crate) use matching::{Claim, Resolved, claims};
pub(crate) use skill::*;

use crate::{
    Error, Pattern,
    store::{LedgerChange, LedgerStore},
};

/// Every entry, as of one read.
pub(crate) struct Ledger {
    pub entries: Vec<Entry>,
}

impl Ledger {
    pub fn load(store: &mut impl LedgerStore) -> Result<Self, Error> {
        let entries = store.ledger()?.iter().map(|(id, record)| Entry::decode(id, record)).collect::<Result<_, _>>()?;
        Ok(Self { entries })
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

    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    /// The entries that hold a skill, each with its record.
    pub fn skills(&self) -> impl Iterator<Item = (&Entry, &SkillRecord)> {
        self.entries.iter().filter_map(|entry| Some((entry, entry.skill.as_ref()?)))
    }

    /// The [`Judge`](crate::pattern::Judge) of keyed patterns.
    pub fn judge(&self, pattern: &mut Pattern) {
        let entry = self.entries.iter().find(|entry| entry.subject.key.is_some() && entry.subject.key == pattern.key);
        apply(entry.and_then(|entry| entry.verdict), None, pattern);
    }
}
