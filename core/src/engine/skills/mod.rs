//! The calls that take a habit from a proposal, through review, to a scheduled skill.

mod adjustments;
mod approval;
mod healing;
mod matching;
mod names;
mod new_steps;
mod planning;
mod proposals;
mod registry;
mod review;
mod scheduler;
mod scripts;

pub use approval::Approval;
pub use review::Review;
pub use scheduler::{Claimed, Run};
