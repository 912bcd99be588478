//! The workflow miner: which steps follow each other within a session.
//!
//! Each step remembers what followed its latest occurrences, so a rare workflow isn't crowded out
//! by a busy log. One miner serves jobs and another categories; both know a step by its row.

mod chain;
mod trail;
mod turns;

use serde::{Deserialize, Serialize};

pub(super) use self::{chain::Chain, trail::Trail, turns::Place};
use self::{
    chain::{Growth, MIN_COMPLETIONS},
    trail::{FOLLOWERS, Tag},
};
use super::{
    finding::MAX_STEPS,
    rows::reset,
    stamp::{Lookback, Stamp},
};
use crate::{
    state::{StateError, StateReader, StateWriter},
    table::Table,
};

/// The most steps that a miner tells apart.
pub(super) const MAX_ROWS: usize = Tag::ROWS;
/// The chance that a person with no routine is shown any workflow.
const FALSE_WORKFLOWS: f64 = 0.005;
/// A short log hasn't shown all that might come next, so this many unseen acts are assumed.
const UNSEEN_ACTS: u32 = 12;
/// At this many acts all counts are halved, so that they describe the present.
const HALVE_AT: u32 = 1 << 14;

/// The strongest chains; weaker ones make room.
pub(super) type Chains = heapless::Vec<Chain, 64>;

/// The runs of one session that still take followers, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct OpenRuns(heapless::Vec<(Tag, u16), FOLLOWERS>);

pub(super) struct Workflows<'a> {
    trails: Table<'a, Trail>,
    /// The sum of all steps' counts, and one for the end of each session.
    outcomes: u32,
}

impl<'a> Workflows<'a> {
    pub fn new(trails: Table<'a, Trail>) -> Self {
        Self { trails, outcomes: 0 }
    }

    /// Gives `row` to a new step.
    pub fn reset(&mut self, row: usize) {
        let tag =
            self.trails.get(row).filter(|old| old.tag != Tag::NONE).map_or(Tag::first(row), |old| old.tag.successor());
        reset(&mut self.trails, row, Trail::new);
        if let Some(trail) = self.trails.get_mut(row) {
            trail.tag = tag;
        }
    }

    /// Makes the step in row `absorbed` part of the one in row `into`.
    pub fn merge(&mut self, absorbed: usize, into: usize) {
        let Ok([old, new]) = self.trails.get_disjoint_mut([absorbed, into]) else { return };
        let (old_tag, new_tag) = (old.tag, new.tag);
        new.absorb(core::mem::replace(old, Trail::tagged(old_tag.successor())));
        let followers = self.trails.iter_mut().flat_map(|trail| &mut trail.runs).flat_map(|run| &mut run.followers);
        followers.filter(|tag| **tag == old_tag).for_each(|tag| *tag = new_tag);
    }

    /// Adds the step in `row` to a session. Doing a step again straight away is not another step.
    /// With `may_tie`, it doesn't follow the steps that have its `stamp`, since their order is unknown.
    pub fn observe(&mut self, row: usize, stamp: Option<Stamp>, may_tie: bool, session: &mut OpenRuns) {
        let Some(trail) = self.trails.get_mut(row) else { return };
        let tag = trail.tag;
        if session.0.last().is_some_and(|(last, _)| *last == tag) {
            return;
        }
        let number = trail.begin(stamp);
        for &(earlier, run) in &session.0 {
            if let Some(trail) = self.trails.get_mut(earlier.row()).filter(|trail| trail.tag == earlier) {
                trail.follow(run, tag, stamp.filter(|_| may_tie));
            }
        }
        self.outcomes = self.outcomes.saturating_add(1 + u32::from(session.0.is_empty()));
        if session.0.is_full() {
            session.0.remove(0);
        }
        session.0.push((tag, number)).ok();
        if self.outcomes >= HALVE_AT {
            self.outcomes /= 2;
            self.trails.iter_mut().for_each(|trail| trail.count = trail.count.div_ceil(2));
        }
    }

    /// The trail of the step with `tag`, unless that is gone.
    fn trail(&self, tag: Tag) -> Option<&Trail> {
        self.trails.get(tag.row()).filter(|trail| trail.tag == tag)
    }

    /// The chance that `step` comes right after `previous` if order means nothing: its share of all
    /// outcomes other than `previous` itself. `None` if the step is gone.
    fn chance_of(&self, step: Tag, previous: Tag) -> Option<f64> {
        let count = |tag: Tag| Some(self.trail(tag)?.count);
        // However rare a step has become, it was done as often as it was seen to follow.
        let own = count(step)?.max(MIN_COMPLETIONS as u32);
        let others = self.outcomes.saturating_sub(count(previous)?).max(own);
        Some(f64::from(own) / f64::from(others.saturating_add(UNSEEN_ACTS)))
    }

    /// How often the step in `row` was done lately, on the scale of the other steps.
    pub fn count(&self, row: usize) -> u32 {
        self.trails.get(row).map_or(0, |trail| trail.count)
    }

    /// For each step of `chain`, the share of its acts that are part of it. Only a step's latest runs are
    /// remembered, so their rate of completion stands for all.
    pub fn step_shares(&self, chain: &Chain) -> [f32; MAX_STEPS] {
        let completions = self.count(chain.first()) as f32 * chain.kept() as f32 / chain.chances.max(1) as f32;
        let mut rows = chain.rows();
        core::array::from_fn(|_| rows.next().map_or(0.0, |row| completions / self.count(row).max(1) as f32))
    }

    /// The chains that chance doesn't explain, without those that are part of another.
    pub fn chains(&self, lookback: Lookback, is_freely_worded: &dyn Fn(usize) -> bool) -> Chains {
        let firsts = self.trails.iter().filter(|trail| trail.runs.len() >= MIN_COMPLETIONS);
        let allowance = FALSE_WORKFLOWS / firsts.clone().count().max(1) as f64;
        let mut chains = Chains::new();
        for chain in firsts.filter_map(|trail| Growth::best(self, trail, lookback, allowance, is_freely_worded)) {
            if chains.iter().any(|other| self.covers(other, &chain)) {
                continue;
            }
            chains.retain(|other| !self.covers(&chain, other));
            if let Err(chain) = chains.push(chain) {
                let strength = |chain: &Chain| (chain.confidence().get().to_bits(), chain.kept());
                let weakest = chains.iter_mut().min_by_key(|other| strength(other));
                if let Some(weakest) = weakest.filter(|weakest| strength(weakest) < strength(&chain)) {
                    *weakest = chain;
                }
            }
        }
        chains
    }

    /// Whether `part` says nothing beyond `whole`: it is a stretch or a turn of the same steps, and
    /// is not mostly done without it.
    fn covers(&self, whole: &Chain, part: &Chain) -> bool {
        part.rows().all(|row| whole.rows().any(|other| other == row))
            && whole.rank() >= part.rank()
            && self.count(part.first()) as f32 <= 2.0 * self.count(whole.first()) as f32 * whole.confidence().get()
    }

    /// How many days ago the first step of `chain` was last done; 0 if it never had a date.
    pub fn idle_days(&self, chain: &Chain, lookback: Lookback) -> f32 {
        let stamps = self.trails[chain.first()].runs.iter().filter_map(|run| run.stamp());
        stamps.filter(|stamp| lookback.age(stamp.day()).is_some()).max().map_or(0.0, |stamp| lookback.days_since(stamp))
    }

    /// When the completed runs of `chain` began.
    pub fn stamps(&self, chain: &Chain) -> impl Iterator<Item = Stamp> + Clone + use<'_> {
        chain.stamps(&self.trails[chain.first()])
    }

    pub fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.trails.save(writer)?;
        writer.put(&self.outcomes)
    }

    pub fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.trails.restore(reader)?;
        self.outcomes = reader.take()?;
        let in_place = |(row, trail): (usize, &Trail)| trail.tag.row() == row || trail.runs.is_empty();
        self.trails.iter().enumerate().all(in_place).then_some(()).ok_or(StateError)
    }
}
