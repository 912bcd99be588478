//! The eight extractors. Each is a pure function of the recent sessions, and lists its findings with
//! the most telling first.

mod co_edits;
pub mod git;
pub mod handoffs;
mod projects;
mod sequences;
pub mod tasks;
pub mod timing;
mod tools;

use alloc::{collections::BTreeMap, vec::Vec};
use core::cmp::Reverse;

use super::{finding::Finding, history::History};
use crate::{Dimension, Timestamp};

/// A dimension's findings, or the evidence that it lacks.
pub type Reading = Result<Vec<Finding>, Shortfall>;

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
