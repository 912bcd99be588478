//! Settles an act's job where its words don't decide: by its deed, and by the person's corrections.

use alloc::{collections::BTreeMap, vec::Vec};

use crate::{
    action::PassingFields,
    ledger::{Change, Corrections, Sample, Worded},
    mining::{ActKind, Basis, Bond, key_of, line_key},
    text::hash,
};

/// A deed if there is one, and the hash of a wording or a form.
type Pin = (Option<Bond>, u64);

#[derive(Default)]
pub(in crate::engine) struct Bonds {
    pub passing: PassingFields,
    pins: BTreeMap<Pin, Bond>,
    splits: Vec<Bond>,
}

impl Bonds {
    /// A later correction overrules an earlier one.
    pub fn new(passing: PassingFields, corrections: &Corrections) -> Self {
        let mut bonds = Self { passing, ..Self::default() };
        for correction in corrections.regroupings() {
            let key = hash(correction.number.to_le_bytes());
            match &correction.change {
                Change::Split(sample) => bonds.split(sample, key),
                Change::Join(samples) => bonds.join(samples, key),
                Change::Rename(..) => {}
            }
        }
        bonds
    }

    /// What ties an act to one job, if anything does.
    pub fn of(&self, kind: ActKind, text: &str, action: Option<&str>) -> Option<Bond> {
        let deed = self.deed(kind, action);
        if self.pins.is_empty() {
            return deed;
        }
        let pinned = |key| self.pins.get(&(deed, key)).copied();
        pinned(exact_key(kind, text)).or(deed).or_else(|| pinned(key_of(kind, text)))
    }

    /// The deed of `action`, whatever was corrected. A command's is never a request's, whose words are not to be run.
    pub fn deed(&self, kind: ActKind, action: Option<&str>) -> Option<Bond> {
        let deed = self.passing.deed(action?)?;
        Some(Bond { basis: Basis::Deed, key: deed ^ u64::from(kind == ActKind::Command) })
    }

    /// Whether `bond` is that of a wording which the person split off.
    pub fn is_split(&self, bond: Bond) -> bool {
        self.splits.contains(&bond)
    }

    fn split(&mut self, sample: &Sample, key: u64) {
        for Worded { kind, text } in &sample.wordings {
            let (deed, wording) = (self.deed(*kind, sample.action.as_deref()), exact_key(*kind, text));
            let bond = Bond { basis: if deed.is_some() { Basis::Deed } else { Basis::Split }, key };
            self.splits.push(bond);
            self.pins.insert((deed, wording), bond);
            self.pins.entry((None, wording)).and_modify(|joined| *joined = bond);
        }
    }

    fn join(&mut self, samples: &[Sample; 2], key: u64) {
        let [(our_deed, ours), (their_deed, theirs)] = samples.each_ref().map(|Sample { wordings, action }| {
            let (first, action) = (wordings.first(), action.as_deref());
            first
                .map_or((None, None), |first| (self.deed(first.kind, action), self.of(first.kind, &first.text, action)))
        });
        let kept = match (our_deed, their_deed) {
            // What was learned since has told them apart.
            (Some(_), Some(_)) if our_deed != their_deed => return,
            (Some(_), Some(_)) if theirs == their_deed => theirs,
            (Some(_), _) => ours,
            (None, Some(_)) => theirs,
            (None, None) => None,
        };
        let bond = kept.unwrap_or(Bond { basis: Basis::Joined, key });
        self.pins.values_mut().filter(|held| [ours, theirs].contains(&Some(**held))).for_each(|held| *held = bond);
        for (sample, _) in samples.iter().zip([our_deed, their_deed]).filter(|(_, deed)| deed.is_none()) {
            for Worded { kind, text } in &sample.wordings {
                if !self.pins.contains_key(&(None, exact_key(*kind, text))) {
                    self.pins.insert((None, key_of(*kind, text)), bond);
                }
            }
        }
    }
}

/// The hash of one wording, which for a command or an action is one line of its form.
pub(in crate::engine) fn exact_key(kind: ActKind, text: &str) -> u64 {
    if kind == ActKind::Request { key_of(kind, text) } else { line_key(text) }
}
