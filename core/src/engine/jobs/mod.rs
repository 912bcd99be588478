//! Showing the person their jobs, and taking their corrections.

mod correcting;
mod finding;
mod listing;

use alloc::{string::String, vec::Vec};

use crate::event::named_enum;
use serde::{Deserialize, Serialize};

/// One thing that the person keeps doing, however they word it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Job {
    /// The id that an event's `task` and a pattern's `tasks` give. A correction may change it.
    pub id: String,
    /// What the person has called it.
    pub name: Option<String>,
    /// How many acts it has.
    pub samples: u32,
    /// Its wordings, commonest first, each with its number of uses.
    pub wordings: Vec<(String, u32)>,
    /// JSON text of a call that carried it out.
    pub action: Option<String>,
}

/// Some jobs, and every correction that stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct JobList {
    /// Commonest first.
    pub jobs: Vec<Job>,
    /// Oldest first.
    pub corrections: Vec<JobCorrection>,
}

/// The person's word on how their acts are grouped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JobCorrection {
    /// What it is undone by. No number is used twice.
    pub number: u32,
    /// What it does.
    pub kind: JobChange,
    /// The wording that was split off, or the commonest of each job that it is about.
    pub wordings: Vec<String>,
    /// The name that it gives.
    pub name: Option<String>,
}

named_enum! {
    /// What a [`JobCorrection`] does.
    JobChange {
        /// Makes one wording a job of its own.
        Split = "split",
        /// Makes two jobs one.
        Join = "join",
        /// Gives a job a name.
        Rename = "rename",
    }
}
