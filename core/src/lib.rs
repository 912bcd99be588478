//! Learns a person's habits and preferences from how they use an assistant.
//!
//! The crate does no I/O and reads no clock: storage, embedding and the time are passed in.
//! The miners in [`mining`] need no allocator; the rest is behind the `alloc` feature.
//! The feature `embedded-io` sends [`wire`] frames over its streams, and `chrono` converts its date-times.
//!
//! Most programs want an `Engine` over the store of `habitude-redb`, which shows how. This is the miner alone:
//!
//! ```
//! use habitude_core::embed::{LEXICAL, lexical_vector};
//! use habitude_core::mining::{Act, ActKind, Miner};
//! use habitude_core::{DaySet, EventKey, Moment, Timestamp, UtcOffset};
//!
//! let nine_on = |day: i64| Moment::new(Timestamp::from_millis(1_771_232_400_000), UtcOffset::UTC).plus_minutes(day * 1440);
//! let mut miner = Miner::owned(LEXICAL, None);
//! let vector = lexical_vector("water the plants");
//! for day in 0..14 {
//!     let key = EventKey { instant: nine_on(day).instant, position: 0 };
//!     let mut act = Act::new(key, ActKind::Request, "water the plants");
//!     (act.vector, act.time) = (Some(&vector), Some(nine_on(day)));
//!     miner.observe(&act);
//! }
//!
//! let mut schedules = Vec::new();
//! miner.findings(nine_on(14), 90, &mut |finding| schedules.extend(finding.schedule));
//! assert_eq!(schedules[0].days, DaySet::DAILY);
//! ```
#![no_std]
#![warn(missing_docs, unnameable_types)]
// Nothing saves the miners' state without one of these.
#![cfg_attr(not(any(feature = "alloc", feature = "embedded-io")), allow(dead_code))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(test)]
extern crate std;

mod confidence;
pub mod embed;
mod event;
pub mod mining;
mod schedule;
mod shell;
mod state;
mod stats;
mod suffix;
mod table;
pub mod text;
mod time;
pub mod wire;

#[cfg(feature = "alloc")]
mod action;
#[cfg(feature = "alloc")]
pub mod conversation;
#[cfg(feature = "alloc")]
mod date;
#[cfg(feature = "alloc")]
mod deeds;
#[cfg(feature = "alloc")]
mod engine;
#[cfg(feature = "alloc")]
mod error;
#[cfg(feature = "alloc")]
mod habit;
#[cfg(feature = "alloc")]
mod json;
#[cfg(feature = "alloc")]
mod ledger;
#[cfg(feature = "alloc")]
mod occasion;
#[cfg(feature = "alloc")]
mod occurrences;
#[cfg(feature = "alloc")]
mod pattern;
#[cfg(feature = "alloc")]
mod privacy;
#[cfg(feature = "alloc")]
pub mod profile;
#[cfg(feature = "alloc")]
mod project;
#[cfg(feature = "alloc")]
mod reader;
#[cfg(feature = "alloc")]
mod replies;
#[cfg(feature = "alloc")]
mod rules;
#[cfg(feature = "alloc")]
mod runs;
#[cfg(feature = "alloc")]
mod settings;
#[cfg(feature = "alloc")]
mod skills;
#[cfg(feature = "alloc")]
mod start;
#[cfg(feature = "alloc")]
pub mod store;
#[cfg(feature = "alloc")]
mod sun;
#[cfg(feature = "alloc")]
mod time_text;
#[cfg(feature = "alloc")]
mod timetable;
#[cfg(feature = "alloc")]
mod typo;

pub use confidence::Confidence;
pub use event::{Actor, EventKey, EventKind, Outcome};
pub use schedule::{Frequency, Schedule};
pub use time::{DaySet, LocalDay, MinuteOfDay, Moment, Timestamp, UtcOffset, Weekday};
#[cfg(feature = "alloc")]
pub use {
    engine::{
        Approval, Backtest, Claimed, Engine, Expected, Explanation, Forecast, Forgotten, Job, JobChange, JobCorrection,
        JobList, LearningStats, Likely, Message, Playbook, Review, Run, Selection, Slot, Trial,
    },
    error::{Error, ErrorKind},
    event::Event,
    ledger::SkillKind,
    occasion::{Occasion, Trigger},
    pattern::{Dimension, Pattern, PatternKind, Status},
    privacy::redact,
    settings::{Settings, ToolCategories},
    skills::{Brief, Export, Layout, Proposal, Skill, SkillStep, Timing},
    start::Start,
    sun::Place,
    timetable::Times,
};
