//! What an import did.

use std::collections::{BTreeMap, BTreeSet};

use habitude_core::EventKind;

use super::format::Format;

/// The totals of an import.
#[derive(Debug, Default)]
pub struct Report {
    /// New events, by kind.
    pub stored: BTreeMap<EventKind, u64>,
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
}

impl Report {
    /// How many events are new.
    pub fn stored_count(&self) -> u64 {
        self.stored.values().sum()
    }
}
