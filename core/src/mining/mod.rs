//! The job, schedule and workflow miners. They observe an act without allocating.
//!
//! An `Engine` runs them for you. Use a [`Miner`] directly only where there is no allocator or no store.

mod act;
mod cadence;
mod calibration;
mod categories;
#[cfg(feature = "alloc")]
mod cues;
mod finding;
mod jobs;
mod miner;
#[cfg(feature = "alloc")]
mod offsets;
#[cfg(feature = "alloc")]
mod other_kinds;
mod periods;
mod predictor;
mod rows;
mod schedule;
mod sessions;
mod stamp;
mod survey;
#[cfg(all(test, feature = "alloc"))]
mod tests;
mod when;
mod workflow;

pub use crate::state::StateError;
pub use act::{Act, ActKind};
pub use finding::{Finding, Shape, Step};
#[cfg(feature = "alloc")]
pub(crate) use jobs::{
    Basis, Bond, command_form, contrasts, invocation_form, is_known_program, key_of, line_key, same_request,
    takes_target,
};
pub use jobs::{Category, JobSlot, Placement};
pub(crate) use jobs::{Job, Jobs};
pub use miner::{Miner, MinerTables};
#[cfg(feature = "alloc")]
pub(crate) use predictor::{Guess, REMEMBERED_ACTS};
pub(crate) use when::When;
#[cfg(feature = "alloc")]
pub(crate) use {
    cues::Cue,
    when::{EARLY_MINUTES, Hours, Interval, MonthDay, Monthly, Slack, Sun, Trigger},
};
