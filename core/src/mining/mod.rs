//! The job, schedule and workflow miners. They observe an act without allocating.

mod act;
mod cadence;
mod categories;
mod finding;
mod jobs;
mod miner;
mod periods;
mod predictor;
mod rows;
mod schedule;
mod sessions;
mod stamp;
mod survey;
mod workflow;

pub use crate::state::StateError;
pub use act::{Act, ActKind};
pub use finding::{Finding, MAX_STEPS, Shape, Step};
pub(crate) use jobs::*;
pub use jobs::{Category, Job, JobSlot, Jobs, Placement, Wording};
pub use miner::{Miner, MinerTables};
#[cfg(feature = "alloc")]
pub(crate) use predictor::{Guess, REMEMBERED_ACTS};
