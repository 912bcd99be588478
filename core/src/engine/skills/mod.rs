//! The calls that take a habit from a proposal, through review, to a scheduled skill.

mod adjusting;
mod adjustments;
mod approval;
mod by_hand;
mod claiming;
mod consent;
mod cues;
mod healing;
mod matching;
mod names;
mod new_steps;
mod planning;
mod playbook;
mod proposals;
mod refit;
mod registry;
mod review;
mod scheduler;
mod scripts;

pub use approval::Approval;
pub use claiming::{Claimed, Run};
pub use playbook::Playbook;
pub use review::Review;
