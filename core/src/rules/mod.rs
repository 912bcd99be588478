//! Rules: what the person keeps saying, and what has to wait for their approval.
//!
//! `candidates` groups the remarks that didn't enter the prompt, and `skills::rule` writes a group up for review.
//! `by_hand` holds the preferences that the person wrote, and `section` puts what was approved in an agent's file.

pub(crate) mod by_hand;
mod candidates;
pub(crate) mod section;

pub(crate) use candidates::{Candidates, Rule};
