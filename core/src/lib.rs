//! Learns a person's habits and preferences from how they use an assistant.
//!
//! The crate does no I/O and reads no clock: storage, embedding and the time are passed in.
//! The miners in [`mining`] need no allocator; the rest is behind the `alloc` feature.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(test)]
extern crate std;

mod confidence;
pub mod embed;
mod event;
pub mod mining;
mod schedule;
pub mod state;
mod stats;
mod table;
pub mod text;
mod time;
pub mod wire;

#[cfg(feature = "alloc")]
pub mod conversation;
#[cfg(feature = "alloc")]
mod engine;
#[cfg(feature = "alloc")]
mod error;
#[cfg(feature = "alloc")]
mod habit;
#[cfg(feature = "alloc")]
mod ledger;
#[cfg(feature = "alloc")]
mod pattern;
#[cfg(feature = "alloc")]
mod privacy;
#[cfg(feature = "alloc")]
pub mod profile;
#[cfg(feature = "alloc")]
mod settings;
#[cfg(feature = "alloc")]
mod skills;
#[cfg(feature = "alloc")]
mod start;
#[cfg(feature = "alloc")]
pub mod store;

pub use confidence::Confidence;
pub use event::{Actor, EventKey, EventKind, Outcome};
pub use schedule::{Frequency, Schedule};
pub use time::{DaySet, LocalDay, MinuteOfDay, Moment, Timestamp, UtcOffset, Weekday};
#[cfg(feature = "alloc")]
pub use {
    engine::*,
    error::Error,
    event::Event,
    ledger::SkillKind,
    pattern::{Dimension, Pattern, PatternKind, Status},
    settings::{Settings, ToolCategories},
    skills::{Brief, Export, Layout, Proposal, Skill, SkillStep, Timing},
    start::{Start, Times},
};
