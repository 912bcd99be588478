//! What followed each of a step's latest occurrences.

use heapless::Deque;
use serde::{Deserialize, Serialize};

use crate::mining::stamp::Stamp;

/// How many occurrences of a first step are remembered.
pub(super) const RUNS: usize = 16;
/// Room for the four later steps of a chain, and two unrelated ones.
pub(super) const FOLLOWERS: usize = 6;

/// A step's row, with a count of the row's reuses so that what it held before is not mistaken for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tag(u16);

impl Tag {
    const ROW_BITS: u32 = 12;
    /// The most rows that tags can tell apart.
    pub const ROWS: usize = (1 << Self::ROW_BITS) - 1;
    /// No step: the session ended, or is still going on.
    pub const NONE: Self = Self(u16::MAX);

    pub fn first(row: usize) -> Self {
        Self(row as u16)
    }

    /// The tag of the next step to use this row.
    pub fn successor(self) -> Self {
        Self(self.0.wrapping_add(1 << Self::ROW_BITS))
    }

    pub fn row(self) -> usize {
        usize::from(self.0) % (1 << Self::ROW_BITS)
    }
}

/// One occurrence of a step, and the steps after it in its session.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Run {
    stamp: Stamp,
    pub followers: [Tag; FOLLOWERS],
}

impl Run {
    /// No clock that was set shows the first minute of 1970.
    const UNDATED: Stamp = Stamp(0);

    pub fn stamp(&self) -> Option<Stamp> {
        (self.stamp != Self::UNDATED).then_some(self.stamp)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::mining) struct Trail {
    pub(super) tag: Tag,
    /// The number of the latest run; it wraps.
    latest: u16,
    /// How often the step was done lately, on the scale of all other steps.
    pub(super) count: u32,
    pub(super) runs: Deque<Run, RUNS>,
}

impl Trail {
    /// Fills the rows of a borrowed table that are not yet in use.
    pub const UNUSED: Self = Self::tagged(Tag(0));

    pub const fn new() -> Self {
        Self::tagged(Tag::NONE)
    }

    pub(super) const fn tagged(tag: Tag) -> Self {
        Self { tag, latest: 0, count: 0, runs: Deque::new() }
    }

    /// Begins a run and returns its number.
    pub(super) fn begin(&mut self, stamp: Option<Stamp>) -> u16 {
        if self.runs.is_full() {
            self.runs.pop_front();
        }
        self.runs.push_back(Run { stamp: stamp.unwrap_or(Run::UNDATED), followers: [Tag::NONE; FOLLOWERS] }).ok();
        self.count = self.count.saturating_add(1);
        self.latest = self.latest.wrapping_add(1);
        self.latest
    }

    /// Adds `follower` to the run with this `number`, if it is still remembered and didn't begin at `tie`.
    pub(super) fn follow(&mut self, number: u16, follower: Tag, tie: Option<Stamp>) {
        let run = self.runs.iter_mut().rev().nth(self.latest.wrapping_sub(number).into());
        let run = run.filter(|run| Some(run.stamp) != tie);
        if let Some(free) = run.and_then(|run| run.followers.iter_mut().find(|tag| **tag == Tag::NONE)) {
            *free = follower;
        }
    }

    /// Takes in the runs of a step that turned out to be the same, as far as there is room.
    pub(super) fn absorb(&mut self, mut other: Self) {
        self.count = self.count.saturating_add(other.count);
        while other.runs.pop_back().is_some_and(|run| self.runs.push_front(run).is_ok()) {}
    }
}
