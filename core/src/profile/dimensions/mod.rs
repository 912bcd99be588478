//! The eight extractors. Each is a pure function of the recent sessions, and lists its observations with
//! the most telling first.

mod co_edits;
pub mod git;
pub mod handoffs;
mod projects;
mod sequences;
mod setup;
pub mod tasks;
pub mod timing;
mod tools;

use alloc::{collections::BTreeMap, vec::Vec};
use core::cmp::Reverse;

use super::{history::History, measure::Rate, observation::Observation};
use crate::{Actor, Dimension, Timestamp};

/// A dimension's observations, or the evidence that it lacks.
pub type Reading = Result<Vec<Observation>, Shortfall>;

/// Less evidence than a dimension's minimum.
#[derive(Clone, Copy, Debug)]
pub struct Shortfall {
    pub have: usize,
    pub needed: usize,
    pub what: &'static str,
}

pub fn extract(dimension: Dimension, history: &History, now: Timestamp) -> Reading {
    match dimension {
        Dimension::ToolPreference => tools::extract(history),
        Dimension::GitWorkflow => git::extract(history),
        Dimension::SessionTiming => timing::extract(history),
        Dimension::CoEdit => co_edits::extract(history),
        Dimension::ProjectFocus => projects::extract(history),
        Dimension::WorkflowSequence => sequences::extract(history, now),
        Dimension::HandoffQuality => handoffs::extract(history),
        Dimension::TaskCompletion => tasks::extract(history),
    }
}

fn require(have: usize, needed: usize, what: &'static str) -> Result<(), Shortfall> {
    if have < needed { Err(Shortfall { have, needed, what }) } else { Ok(()) }
}

/// Whose acts they mostly are, given each session's count of the agent's and of all.
fn main_actor(sessions: impl IntoIterator<Item = (u32, u32)>) -> Actor {
    if Rate::pooled(sessions).get() > 0.5 { Actor::Agent } else { Actor::Human }
}

/// Reads the person's commands and their agent's calls apart. A key names no actor, so where both
/// have the same trait, the person's stands for it.
fn for_each_actor(read: impl Fn(Actor) -> Reading) -> Reading {
    match (read(Actor::Human), read(Actor::Agent)) {
        (Err(own), Err(agents)) => Err(if own.have > agents.have { own } else { agents }),
        (own, agents) => {
            let (mut observations, mut agents) = (own.unwrap_or_default(), agents.unwrap_or_default());
            // A claim that may be chance doesn't hide a proven one.
            observations.retain(|own| {
                own.support.is_proven || !agents.iter().any(|other| other.key == own.key && other.support.is_proven)
            });
            agents.retain(|observation| observations.iter().all(|own| own.key != observation.key));
            observations.extend(agents);
            Ok(observations)
        }
    }
}

/// The sum for each key, largest first, and in key order among equals.
fn ranked<K: Ord>(counts: impl IntoIterator<Item = (K, u32)>) -> Vec<(K, u32)> {
    let mut sums = BTreeMap::new();
    for (key, count) in counts {
        let sum: &mut u32 = sums.entry(key).or_default();
        *sum = sum.saturating_add(count);
    }
    let mut ranking: Vec<_> = sums.into_iter().collect();
    ranking.sort_by_key(|(_, sum)| Reverse(*sum));
    ranking
}
