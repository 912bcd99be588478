//! The person's corrections to how their acts are grouped. They say what they are about in words, as entries do, and
//! are kept together in one record of the ledger.

use alloc::{format, string::String, vec, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{
    Error, ErrorKind,
    mining::ActKind,
    store::{LedgerChange, LedgerStore, StoreError},
};

/// The id of the record, which no pattern can have.
pub(super) const RECORD: &str = "jobs";
/// Above that of an entry, so that a release without corrections asks for an upgrade. The types here are stored as
/// they stand, and change only with it.
const VERSION: u8 = 2;

/// Every correction that stands, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Corrections {
    /// How many were ever made, so that no number is used twice.
    made: u32,
    pub list: Vec<Correction>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Correction {
    pub number: u32,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Change {
    /// Its one wording is a job of its own.
    Split(Sample),
    Join([Sample; 2]),
    Rename(Sample, String),
}

/// Enough of a job to find it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sample {
    /// Commonest first.
    pub wordings: Vec<Worded>,
    pub action: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Worded {
    #[serde(with = "stored_kind")]
    pub kind: ActKind,
    pub text: String,
}

mod stored_kind {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::{ledger::stored, mining::ActKind};

    pub fn serialize<S: Serializer>(kind: &ActKind, serializer: S) -> Result<S::Ok, S::Error> {
        stored::ActKind::from(*kind).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ActKind, D::Error> {
        stored::ActKind::deserialize(deserializer).map(Into::into)
    }
}

impl Sample {
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.wordings.iter_mut().map(|worded| &mut worded.text).chain(&mut self.action)
    }
}

impl Change {
    pub fn samples(&self) -> &[Sample] {
        match self {
            Self::Split(sample) | Self::Rename(sample, _) => core::slice::from_ref(sample),
            Self::Join(samples) => samples,
        }
    }

    pub fn samples_mut(&mut self) -> &mut [Sample] {
        match self {
            Self::Split(sample) | Self::Rename(sample, _) => core::slice::from_mut(sample),
            Self::Join(samples) => samples,
        }
    }
}

impl Corrections {
    pub fn load(store: &mut impl LedgerStore) -> Result<Self, Error> {
        Ok(Self::decode(record(store)?.as_deref())?)
    }

    /// Applies `change`, trying again whenever another process comes between.
    pub fn update<T>(
        store: &mut impl LedgerStore,
        mut change: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        loop {
            let expected = record(store)?;
            let before = Self::decode(expected.as_deref())?;
            let mut after = before.clone();
            let result = change(&mut after)?;
            if after == before
                || store.change_ledger(&[LedgerChange { id: RECORD.into(), expected, new: Some(after.encode()?) }])?
            {
                return Ok(result);
            }
        }
    }

    pub fn add(&mut self, change: Change) {
        self.made = self.made.saturating_add(1);
        self.list.push(Correction { number: self.made, change });
    }

    /// Those that change which acts are one job.
    pub fn regroupings(&self) -> impl Iterator<Item = &Correction> {
        self.list.iter().filter(|correction| !matches!(correction.change, Change::Rename(..)))
    }

    fn encode(&self) -> Result<Vec<u8>, StoreError> {
        postcard::to_extend(self, vec![VERSION])
            .map_err(|cause| StoreError::new(format!("cannot encode the corrections to jobs: {cause}")))
    }

    pub(super) fn decode(record: Option<&[u8]>) -> Result<Self, StoreError> {
        let corrections = match record.map(<[u8]>::split_first) {
            None => Some(Self::default()),
            Some(Some((&VERSION, fields))) => postcard::from_bytes(fields).ok(),
            Some(Some((version, _))) if *version > VERSION => {
                let message = format!(
                    "the corrections to jobs were written by a newer habitude (version {version}); upgrade to read them"
                );
                return Err(StoreError::with_kind(ErrorKind::NewerFormat, message));
            }
            Some(_) => None,
        };
        corrections.ok_or_else(|| {
            StoreError::with_kind(ErrorKind::Damaged, "the corrections to jobs are damaged; restore a backup")
        })
    }
}

fn record(store: &mut impl LedgerStore) -> Result<Option<Vec<u8>>, Error> {
    Ok(store.ledger()?.into_iter().find(|(id, _)| id == RECORD).map(|(_, record)| record))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_record_keeps_its_bytes() {
        let record = [
            &b"\x02\x07\x03"[..],                               // the version, seven made, three left
            b"\x01\x00\x01\x00\x01a\x00",                       // a request split off
            b"\x04\x01\x01\x02\x01b\x01\x011\x01\x01\x01c\x00", // an action with its call, joined to a command
            b"\x07\x02\x01\x00\x01d\x00\x01n",                  // a name
        ]
        .concat();
        let corrections = Corrections::decode(Some(&record)).unwrap();
        assert_eq!(corrections.encode().unwrap(), record);
        let [joined, _] = corrections.list[1].change.samples() else { panic!("not a join") };
        assert_eq!((joined.wordings[0].kind, joined.action.as_deref()), (ActKind::Integration, Some("1")));
        assert!(
            matches!(&corrections.list[2], Correction { number: 7, change: Change::Rename(_, name) } if name == "n")
        );
        let kind = |record: &[u8]| Corrections::decode(Some(record)).unwrap_err().kind();
        assert_eq!(
            [kind(&record[..9]), kind(b""), kind(b"\x03")],
            [ErrorKind::Damaged, ErrorKind::Damaged, ErrorKind::NewerFormat]
        );
    }
}
