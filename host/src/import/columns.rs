//! Which field each column or key of an event log holds.

use std::str::FromStr;

use crate::{
    Error, Result,
    event_json::{Field, Naming, squash},
};

/// Keys that exports derive from other fields: `task` by habitude, the rest by OpenKoi.
const DERIVED: [&str; 3] = ["task", "hour", "dayofweek"];

/// The user's word that a column holds a field. It parses from `description=What I did`, `description=3`
/// or, for a key within a key, `description=data.title`.
#[derive(Clone, Debug)]
pub struct Mapping {
    pub(super) naming: Naming,
    pub(super) column: String,
}

impl Mapping {
    /// The column's index, if it was given by its number.
    pub(super) fn index(&self) -> Option<usize> {
        self.column.parse::<usize>().ok()?.checked_sub(1)
    }

    pub(super) fn names(&self, key: &str) -> bool {
        squash(&self.column) == squash(key)
    }
}

impl FromStr for Mapping {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (field, column) = text
            .split_once('=')
            .ok_or_else(|| Error::bad_input("write it as FIELD=COLUMN, such as description=Task"))?;
        let naming = Naming::of(field).ok_or_else(|| {
            let fields: Vec<_> = Field::ALL.iter().map(|field| field.name()).collect();
            Error::bad_input(format!("no such field; use one of {}", fields.join(", ")))
        })?;
        Ok(Self { naming: Naming { rank: Naming::MAPPED, ..naming }, column: column.trim().to_owned() })
    }
}

/// The field that `key` holds, by the user's word or else by its name.
pub(super) fn naming(key: &str, mappings: &[Mapping]) -> Option<Naming> {
    mappings.iter().find(|mapping| mapping.names(key)).map(|mapping| mapping.naming).or_else(|| Naming::of(key))
}

/// Whether nothing is lost by ignoring `key`.
pub(super) fn is_derived(key: &str) -> bool {
    key == "task" || DERIVED.contains(&squash(key).as_str())
}
