//! A backup: one file of frames, the same on every architecture.
//!
//! After a `Start` item, each person has a `Person` item, the store's own records, an `EndOfStore`,
//! and a `File` item with its chunks for each file of settings and each file of a skill. `End` closes it.

mod read;
mod write;

use serde::{Deserialize, Serialize};

/// What a backup holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BackupSummary {
    /// The people in it besides the directory's own.
    pub users: u64,
    /// Everybody's events.
    pub events: u64,
    /// Everybody's decisions.
    pub decisions: u64,
    /// Config files, lists of pauses and of senders, and the files of skills.
    pub files: u64,
    /// What was passed over, and why.
    pub skipped: Vec<String>,
}

/// The payload of a backup frame. Variants are only ever added at the end.
#[derive(Debug, Serialize, Deserialize)]
enum Item {
    Start,
    /// `None` is the directory's own person.
    Person(Option<String>),
    EndOfStore,
    /// `path` is relative to the person's directory.
    File {
        path: Vec<u8>,
        is_executable: bool,
    },
    /// `frames` counts all before this one, which shows any that went missing.
    End {
        frames: u64,
    },
}
