//! The job, schedule and workflow miners. They observe an act without allocating.

mod act;
mod jobs;

pub use act::{Act, ActKind};
