//! What an import did.

use std::collections::{BTreeMap, BTreeSet};

use habitude_core::{Event, EventKind};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::format::Format;
use crate::event_json;

/// The totals of an import.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportReport {
    /// New events, by kind.
    pub stored: BTreeMap<EventKind, u64>,
    /// How many of them went to each other member of the household.
    pub users: BTreeMap<String, u64>,
    /// Events that were stored before.
    pub duplicates: u64,
    /// Bad records and unreadable files.
    pub rejected: u64,
    /// How many of those were whole files.
    pub refused_files: u64,
    /// What was left out on purpose, by reason.
    pub skipped: BTreeMap<&'static str, u64>,
    /// How many sources of each format were read.
    pub formats: BTreeMap<Format, u64>,
    /// What the person should know about how their files were read.
    pub notes: BTreeSet<String>,
    /// In a dry run, the first events that would be stored.
    pub preview: Option<Vec<Event>>,
}

impl ImportReport {
    /// How many events are new.
    pub fn stored_count(&self) -> u64 {
        self.stored.values().sum()
    }
}

impl Serialize for ImportReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut totals = json!({
            "stored": self.stored_count(),
            "duplicates": self.duplicates,
            "rejected": self.rejected,
            "skipped": self.skipped,
            "users": self.users,
            "formats": self.formats.keys().map(|format| format.name()).collect::<Vec<_>>(),
        });
        if let Some(preview) = &self.preview {
            totals["preview"] = preview.iter().map(event_json::to_json).collect();
        }
        totals.serialize(serializer)
    }
}
