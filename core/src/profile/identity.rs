//! The identity line: the few traits that best tell this person from others.

use alloc::{format, string::String, vec::Vec};
use core::borrow::Borrow;

use super::observation::Behavior;
use crate::{Status, text};

const MAX_PHRASES: usize = 4;

/// Takes each dimension's strong behaviors, and reads no more dimensions than it needs.
///
/// A dimension gives the person one phrase: the most telling, whatever its confidence, so the line stays the
/// same from day to day. Their agent's phrases get the room that is left. A usual trait is left out, unless
/// the person cared to confirm it.
pub fn identity_line<B: Borrow<Behavior>>(dimensions: impl Iterator<Item = impl Iterator<Item = B>>) -> String {
    let (mut own, mut agents) = (Vec::new(), Vec::new());
    for behaviors in dimensions {
        let mut behaviors: Vec<B> = behaviors.collect();
        behaviors.sort_by_key(|behavior| behavior.borrow().rank());
        let wanted = behaviors.iter().map(B::borrow).filter(|b| !b.is_usual || b.pattern.status == Status::Confirmed);
        own.extend(wanted.clone().filter(|b| !b.is_agents()).find_map(|behavior| behavior.phrase.clone()));
        agents.extend(wanted.filter(|b| b.is_agents()).filter_map(|behavior| behavior.phrase.clone()));
        if own.len() == MAX_PHRASES {
            break;
        }
    }
    agents.truncate(MAX_PHRASES - own.len());
    let (own, agents) = (own.join(", "), agents.join(", "));
    text::capitalized(&match (own.is_empty(), agents.is_empty()) {
        (_, true) => own,
        (true, false) => format!("the agent: {agents}"),
        (false, false) => format!("{own}; the agent: {agents}"),
    })
}
