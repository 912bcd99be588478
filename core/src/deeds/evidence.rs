//! How often a set of episodes has each deed, against what other requests get.
//!
//! The constants were chosen with `benches/accuracy/procedures.py`, on six people's sessions at four cuts.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};
use core::cmp::Reverse;

use super::episodes::Episode;

pub(super) const LEAST_SITTINGS: usize = 3;
/// How many times likelier a step must be after its requests than after others.
const LEAST_LIFT: f32 = 1.5;
/// Before other requests are seen, a deed is taken to follow 1 in 15, with the weight of 3 requests.
const PRIOR: (f32, f32) = (0.2, 3.0);
/// A step that follows an edit must be this many times likelier than usual, since any edit is built, tested and committed.
const LIFT_BESIDE_EDITS: f32 = 5.0;
/// It must also be done this often.
const RATE_BESIDE_EDITS: f32 = 0.8;
/// A deed was dropped when so long a run without it is this unlikely.
const CHANGE_CHANCE: f32 = 0.002;
/// The steps follow this many of the latest requests.
const WINDOW: usize = 24;
/// A new step is taken up once it was done this many times running.
const NEW_STEP_RUNS: usize = 8;
const MOST_OCCASIONAL: usize = 3;

/// An episode is compared with those of its project that did, or didn't, edit files: tests follow any edit.
type Stratum = (Option<u32>, bool);

fn stratum(episode: &Episode) -> Stratum {
    (episode.project, episode.edited)
}

/// Weighted counts of episodes (under `None`) and of their deeds, by stratum.
type Tally = BTreeMap<(Stratum, Option<u32>), f32>;

pub(super) struct Evidence<'e> {
    pub episodes: &'e [&'e Episode],
    /// The uses of one wording weigh 1 together, so that "any request" means many different ones.
    weights: Vec<f32>,
    totals: Tally,
}

impl<'e> Evidence<'e> {
    pub fn new(episodes: &'e [&'e Episode]) -> Self {
        let mut uses = BTreeMap::<_, f32>::new();
        episodes.iter().for_each(|episode| *uses.entry((episode.wording, episode.project)).or_default() += 1.0);
        let weights = episodes.iter().map(|episode| 1.0 / uses[&(episode.wording, episode.project)]).collect();
        let untallied = Self { episodes, weights, totals: Tally::new() };
        Self { totals: untallied.tally(0..episodes.len()), ..untallied }
    }

    /// What is done these days for the requests of `group`.
    pub fn outline<'g>(&self, group: &'g [usize]) -> Outline<'g> {
        let current = self.since_change(group);
        let window = &current[current.len().saturating_sub(WINDOW)..];
        let count = window.len();
        let mut rates = self.rates(window, group);
        let common = rates.iter().filter(|rate| 4 * rate.hits >= count).map(|rate| rate.id).collect();
        rates.retain(|rate| rate.stands_out(count) && 3 * rate.hits >= count);
        let hits = |members: &[usize], id| members.iter().filter(|at| self.episodes[**at].deed(id).is_some()).count();
        // A step has held for long and still does, or it is new and done every time.
        let is_usual = |rate: &Rate| {
            2 * rate.hits >= count && is_mostly(hits(current, rate.id), current.len())
                || hits(&window[count.saturating_sub(NEW_STEP_RUNS)..], rate.id) == NEW_STEP_RUNS
        };
        let (mut steps, mut occasional): (Vec<Rate>, Vec<Rate>) = rates.into_iter().partition(is_usual);
        let ids: Vec<u32> = steps.iter().map(|rate| rate.id).collect();
        steps.sort_by_cached_key(|rate| {
            ids.iter().filter(|other| self.mostly_precedes(window, **other, rate.id)).count()
        });
        // What the agent goes on to edit and commit is its next piece of work, unless a step of this one comes later.
        while steps.pop_if(|rate| rate.is_by_product(count)).is_some() {}
        occasional.retain(|rate| !rate.is_by_product(count));
        occasional.sort_by_key(|rate| Reverse(rate.hits));
        occasional.truncate(MOST_OCCASIONAL);
        Outline { window, steps, occasional, common }
    }

    /// Whether the deed `first` comes before `second` more often than after it.
    fn mostly_precedes(&self, members: &[usize], first: u32, second: u32) -> bool {
        let order = |member: &usize| {
            let place = |id| self.episodes[*member].deeds.iter().position(|deed| deed.id == id);
            Some(place(second)?.cmp(&place(first)?) as i32)
        };
        members.iter().filter_map(order).sum::<i32>() > 0
    }

    /// The latest of `members`: those since a deed that they used to have was dropped, as when pnpm replaces npm.
    pub fn since_change<'m>(&self, members: &'m [usize]) -> &'m [usize] {
        let mut last_seen = BTreeMap::<u32, (usize, usize)>::new();
        for (place, member) in members.iter().enumerate() {
            for id in worked(self.episodes[*member]) {
                let (hits, end) = last_seen.entry(id).or_default();
                (*hits, *end) = (*hits + 1, place + 1);
            }
        }
        let was_dropped = |&(hits, end): &(usize, usize)| {
            let later = members[end..].iter().copied().filter(|member| !self.episodes[*member].deeds.is_empty());
            let miss_rate = 1.0 - hits as f32 / (end + 1) as f32;
            is_mostly(hits, end)
                && libm::powf(miss_rate, later.clone().count() as f32) <= CHANGE_CHANCE
                && self.sittings(later) > LEAST_SITTINGS
        };
        &members[last_seen.into_values().filter(was_dropped).map(|(_, end)| end).max().unwrap_or(0)..]
    }

    /// The deeds that most of `members` have, in several sittings, and that other requests mostly lack.
    pub fn steps(&self, members: &[usize]) -> Vec<Rate> {
        let mut rates = self.rates(members, members);
        rates.retain(|rate| is_mostly(rate.hits, members.len()) && rate.stands_out(members.len()));
        rates
    }

    /// The deeds that `members` tried in several sittings and that mostly worked. They are compared with the episodes
    /// outside `group`, which holds them.
    fn rates(&self, members: &[usize], group: &[usize]) -> Vec<Rate> {
        let mut holders = BTreeMap::<u32, Vec<usize>>::new();
        for &member in members {
            self.episodes[member].deeds.iter().for_each(|deed| holders.entry(deed.id).or_default().push(member));
        }
        let projects =
            |members: &[usize]| members.iter().map(|at| self.episodes[*at].project).collect::<BTreeSet<_>>().len();
        // A stray request from another project says nothing against this one's steps.
        let busy = members.iter().copied().filter(|member| !self.episodes[*member].deeds.is_empty());
        let mut sizes = BTreeMap::<Option<u32>, usize>::new();
        busy.for_each(|member| *sizes.entry(self.episodes[member].project).or_default() += 1);
        let is_spread = sizes.values().sum::<usize>() > sizes.values().max().map_or(0, |most| most + 1);
        holders.retain(|id, holders| {
            let worked = holders.iter().filter(|at| self.episodes[**at].deed(*id).is_some_and(|deed| deed.worked));
            holders.len() >= LEAST_SITTINGS
                && 2 * worked.clone().count() >= holders.len()
                && self.sittings(worked.copied()) >= LEAST_SITTINGS
                && (!is_spread || projects(holders) > 1)
        });
        let own = if holders.is_empty() { Tally::new() } else { self.tally(group.iter().copied()) };
        let outside = |key| self.totals.get(&key).unwrap_or(&0.0) - own.get(&key).unwrap_or(&0.0);
        let strata: Vec<Stratum> =
            self.totals.keys().filter(|(_, id)| id.is_none()).map(|(stratum, _)| *stratum).collect();
        // A project with few other requests borrows from the other projects.
        let usual = |id: u32, own: Stratum| {
            let others = strata.iter().filter(|other| other.0 != own.0 && other.1 == own.1);
            let elsewhere = |id| others.clone().map(|other| outside((*other, id))).sum::<f32>();
            let prior = (elsewhere(Some(id)) + PRIOR.0) / (elsewhere(None) + PRIOR.1);
            (outside((own, Some(id))) + prior * PRIOR.1) / (outside((own, None)) + PRIOR.1)
        };
        let mut sizes = BTreeMap::<Stratum, f32>::new();
        members.iter().for_each(|member| *sizes.entry(stratum(self.episodes[*member])).or_default() += 1.0);
        let rate = |(id, holders): (u32, Vec<usize>)| {
            let after_edits =
                holders.iter().filter(|at| self.episodes[**at].deed(id).is_some_and(|deed| deed.follows_edit));
            Rate {
                id,
                hits: holders.len(),
                usual: sizes.iter().map(|(own, size)| size * usual(id, *own)).sum::<f32>() / members.len() as f32,
                follows_edit: 2 * after_edits.count() > holders.len(),
            }
        };
        holders.into_iter().map(rate).collect()
    }

    fn tally(&self, members: impl Iterator<Item = usize>) -> Tally {
        let mut tally = Tally::new();
        for member in members {
            let episode = self.episodes[member];
            for id in episode.deeds.iter().map(|deed| Some(deed.id)).chain([None]) {
                *tally.entry((stratum(episode), id)).or_default() += self.weights[member];
            }
        }
        tally
    }

    pub fn sittings(&self, members: impl Iterator<Item = usize>) -> usize {
        members.map(|member| self.episodes[member].sitting).collect::<BTreeSet<_>>().len()
    }
}

/// How often some episodes have a deed.
pub(super) struct Rate {
    pub id: u32,
    pub hits: usize,
    /// The share of comparable other requests that have it.
    pub usual: f32,
    /// Whether it mostly comes after the agent has edited a file.
    pub follows_edit: bool,
}

impl Rate {
    /// Whether it belongs to the agent's edits rather than to the request, among `count` episodes.
    pub fn is_by_product(&self, count: usize) -> bool {
        self.follows_edit && (self.hits as f32) < (LIFT_BESIDE_EDITS * self.usual).max(RATE_BESIDE_EDITS) * count as f32
    }

    /// Whether it is more than what runs after any request at all, among `count` episodes.
    fn stands_out(&self, count: usize) -> bool {
        self.hits as f32 >= LEAST_LIFT * self.usual * count as f32
    }
}

/// The deeds of a procedure.
pub(super) struct Outline<'g> {
    /// The episodes that they were counted over.
    pub window: &'g [usize],
    /// In their usual order.
    pub steps: Vec<Rate>,
    /// What is done for at least a third of the requests, but not for most.
    pub occasional: Vec<Rate>,
    /// Every deed of a quarter of the requests, also those that follow any request.
    pub common: Vec<u32>,
}

impl Outline<'_> {
    pub fn ids(&self) -> Vec<u32> {
        self.steps.iter().map(|step| step.id).collect()
    }
}

/// Whether `hits` is over half of `count` by half a standard deviation: `hits ≥ count/2 + √count/4`.
pub(super) fn is_mostly(hits: usize, count: usize) -> bool {
    hits as f32 >= count as f32 / 2.0 + libm::sqrtf(count as f32) / 4.0
}

/// The forms and tools that worked in `episode`.
pub(super) fn worked(episode: &Episode) -> Vec<u32> {
    episode.deeds.iter().filter(|deed| deed.worked && !deed.is_repeat).map(|deed| deed.id).collect()
}
