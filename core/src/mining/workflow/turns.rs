//! Whether two steps take turns in one place of a chain, as two wordings of a step do.

use super::{
    OpenRuns, Workflows,
    trail::{Run, Tag, Trail},
};

/// The evidence of doing both steps side by side, which two wordings of a step seldom are.
const SIDE_BY_SIDE: f32 = -3.0;
/// The share of a step's runs that a neighbour must be in to be its usual one.
const USUAL_SHARE: f32 = 0.3;
/// Different steps also share a neighbour, however often that is seen, so each side counts for this at most.
const MOST_EVIDENCE: f32 = 6.0;

/// A step's usual neighbour, and the share of the step's runs that it is next to.
#[derive(Clone, Copy)]
struct Link<'a> {
    neighbour: &'a Trail,
    share: f32,
}

/// The place of a step between its usual neighbours.
pub(in crate::mining) struct Place<'a> {
    workflows: &'a Workflows<'a>,
    step: &'a Trail,
    before: Option<Link<'a>>,
    after: Option<Link<'a>>,
}

impl<'a> Place<'a> {
    /// The place of the step in `row`, which is about to be added to `session`, if it has a usual one.
    pub fn of(workflows: &'a Workflows, row: usize, session: Option<&OpenRuns>) -> Option<Self> {
        let step = workflows.trails.get(row)?;
        let link = |neighbour: &'a Trail, runs: usize, of: usize| {
            let share = runs as f32 / (of + 1) as f32;
            (runs >= 2 && share >= USUAL_SHARE).then_some(Link { neighbour, share })
        };
        let before = session
            .and_then(|runs| workflows.trail(runs.0.last()?.0))
            .and_then(|previous| link(previous, followed_by(previous, step.tag), runs_beside(step, previous)));
        let nexts = step.runs.iter().filter_map(|run| workflows.trail(run.followers[0]));
        let next = nexts.map(|next| (next, followed_by(step, next.tag))).max_by_key(|(_, runs)| *runs);
        let after = next.and_then(|(next, runs)| link(next, runs, step.runs.len()));
        (before.is_some() || after.is_some()).then_some(Self { workflows, step, before, after })
    }

    /// The log-likelihood ratio of "the step in `row` stands in this place" to "it falls anywhere".
    pub fn turn_taking(&self, row: usize) -> f32 {
        let Some(other) = self.workflows.trails.get(row) else { return 0.0 };
        let weigh = |link: Link, hits: usize, runs: usize| {
            let chance = self.workflows.chance_of(link.neighbour.tag, other.tag).unwrap_or(1.0) as f32;
            likelihood_ratio(hits, runs, link.share.min(0.9), chance).min(MOST_EVIDENCE)
        };
        let before = self.before.map(|link| {
            let instead = |run: &&Run| run.followers[0] == other.tag && !run.followers.contains(&self.step.tag);
            weigh(link, link.neighbour.runs.iter().filter(instead).count(), runs_beside(other, link.neighbour))
        });
        let after = self.after.map(|link| weigh(link, followed_by(other, link.neighbour.tag), other.runs.len()));
        let side_by_side = followed_by(self.step, other.tag) + followed_by(other, self.step.tag);
        before.unwrap_or(0.0) + after.unwrap_or(0.0) + SIDE_BY_SIDE * side_by_side as f32
    }
}

/// In how many runs of `trail` the step `tag` came next, or after one other.
fn followed_by(trail: &Trail, tag: Tag) -> usize {
    trail.runs.iter().filter(|run| run.followers[..2].contains(&tag)).count()
}

/// How many runs of `trail` lie in the time that the runs of `other` cover.
fn runs_beside(trail: &Trail, other: &Trail) -> usize {
    let since = other.runs.iter().map(Run::stamp).min().flatten().filter(|_| other.runs.is_full());
    trail.runs.iter().filter(|run| run.stamp() >= since).count()
}

/// `hits × ln(share / chance) + misses × ln(1 - share)`.
fn likelihood_ratio(hits: usize, trials: usize, share: f32, chance: f32) -> f32 {
    hits as f32 * libm::logf(share / chance) + trials.saturating_sub(hits) as f32 * libm::logf(1.0 - share)
}
