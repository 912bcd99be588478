//! Growing the longest chain that follows a first step more often than chance allows.

use heapless::Vec;

use super::{
    Workflows,
    trail::{FOLLOWERS, RUNS, Run, Tag, Trail},
};
use crate::{
    Confidence,
    mining::{
        calibration::{BROKEN_RUNS, BUNCHED_RUNS, doubted},
        finding::MAX_STEPS,
        stamp::{Lookback, Stamp},
    },
    stats::binomial_tail,
    time::{MILLIS_PER_MINUTE, SESSION_GAP_MILLIS},
};

/// The fewest completions that make a workflow.
pub(super) const MIN_COMPLETIONS: usize = 3;
/// The chance that some unrelated step is added to the end of a true chain.
const FALSE_LINK: f64 = 0.05;

/// Steps that follow each other.
#[derive(Clone, Debug)]
pub(in crate::mining) struct Chain {
    tags: Vec<Tag, MAX_STEPS>,
    /// The first step's runs in which all the rest followed, as bits.
    completed: u16,
    /// How many of the first step's runs could have been completed.
    pub chances: u32,
    /// How many completed runs began on the same day as the one before.
    bunched: u8,
    /// Whether a run may only seem broken, because one of its steps was worded in a new way.
    is_freely_worded: bool,
}

impl Chain {
    /// The rows of the steps, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = usize> + Clone + '_ {
        self.tags.iter().map(|tag| tag.row())
    }

    pub fn first(&self) -> usize {
        self.tags[0].row()
    }

    pub fn kept(&self) -> u32 {
        self.completed.count_ones()
    }

    /// The chance that the rest follows the first step, by Laplace's rule: `(kept + 1)/(chances + 2)`.
    ///
    /// A chain that has broken holds less often than that, the more so if its runs are bunched into a few days, which
    /// may be a passing spell. And the longer it is, the more others it was picked from. Where steps are
    /// worded freely, the runs that only seem broken make up for that first doubt.
    pub fn confidence(&self) -> Confidence {
        let (kept, chances, links) = (self.kept() as f32, self.chances as f32, (self.tags.len() - 1) as f32);
        let broken = (chances - kept) / (chances - kept + 1.0);
        let bunched = libm::logf(1.0 + links * links * f32::from(self.bunched) / kept * broken);
        let doubt = BUNCHED_RUNS * bunched + if self.is_freely_worded { 0.0 } else { BROKEN_RUNS * broken };
        doubted(Confidence::new((kept + 1.0) / (chances + 2.0)), doubt)
    }

    /// Orders chains that compete: a reliable one first, then the longer, then the surer.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (self.confidence() >= Confidence::SHOWN, self.tags.len(), self.confidence().get().to_bits())
    }

    /// When the completed runs began, if they were dated.
    pub(super) fn stamps<'a>(&self, first: &'a Trail) -> impl Iterator<Item = Stamp> + Clone + use<'a> {
        let (completed, (older, newer)) = (self.completed, first.runs.as_slices());
        older
            .iter()
            .chain(newer)
            .enumerate()
            .filter(move |(index, _)| completed >> index & 1 == 1)
            .filter_map(|(_, run)| run.stamp())
    }
}

/// How far one run has followed a chain.
#[derive(Clone, Copy)]
struct Cursor {
    /// The run's place in its trail.
    run: u8,
    /// The next follower to look at.
    next: u8,
}

/// A chain under test, with the runs that have followed it so far.
struct Prefix {
    tags: Vec<Tag, MAX_STEPS>,
    cursors: Vec<Cursor, RUNS>,
    /// The chance of these steps in a row at random.
    unbroken_chance: f64,
    /// The same, if an unrelated step may come before each.
    loose_chance: f64,
}

/// The search for the chain that starts with one step.
pub(super) struct Growth<'a> {
    workflows: &'a Workflows<'a>,
    /// The first step's runs, in their places.
    runs: Vec<&'a Run, RUNS>,
    /// Those that count as evidence, as bits.
    counted: u16,
    /// Those that are too young to have failed, as bits.
    under_way: u16,
    /// The chance of a false chain that this first step is allowed.
    allowance: f64,
    is_freely_worded: &'a dyn Fn(usize) -> bool,
    best: Option<Chain>,
}

impl<'a> Growth<'a> {
    /// The best chain that starts with the step of `trail`.
    pub fn best(
        workflows: &'a Workflows,
        trail: &'a Trail,
        lookback: Lookback,
        allowance: f64,
        is_freely_worded: &'a dyn Fn(usize) -> bool,
    ) -> Option<Chain> {
        let runs: Vec<&Run, RUNS> = trail.runs.iter().collect();
        let (mut counted, mut under_way, mut cursors) = (0, 0, Vec::new());
        for (index, run) in runs.iter().enumerate() {
            if run.stamp().is_none_or(|stamp| lookback.age(stamp.day()).is_some()) {
                let minutes_old = run.stamp().map(|stamp| lookback.now.local_minutes() - i64::from(stamp.0));
                let young = minutes_old.is_some_and(|minutes| minutes < SESSION_GAP_MILLIS / MILLIS_PER_MINUTE);
                counted |= 1 << index;
                under_way |= u16::from(young && index + 1 == runs.len()) << index;
                cursors.push(Cursor { run: index as u8, next: 0 }).ok();
            }
        }
        let mut growth = Self { workflows, runs, counted, under_way, allowance, is_freely_worded, best: None };
        growth.extend(&Prefix { tags: Vec::from_array([trail.tag]), cursors, unbroken_chance: 1.0, loose_chance: 1.0 });
        growth.best
    }

    /// The followers that could be a run's next step: the very next, and the one after an unrelated step.
    fn ahead(&self, cursor: Cursor) -> &'a [Tag] {
        let next = usize::from(cursor.next);
        &self.runs[usize::from(cursor.run)].followers[next..FOLLOWERS.min(next + 2)]
    }

    /// Tries every step that follows `prefix` in half of all runs or more.
    fn extend(&mut self, prefix: &Prefix) {
        let needed = MIN_COMPLETIONS.max(self.counted.count_ones().div_ceil(2) as usize);
        let Some(spare) = prefix.cursors.len().checked_sub(needed) else { return };
        // Steps share these tallies, so none is too low, and nearly all rule their steps out.
        let mut tallies = [0u8; 64];
        let tally_of = |tag: Tag| tag.row() % 64;
        prefix.cursors.iter().flat_map(|cursor| self.ahead(*cursor)).for_each(|tag| tallies[tally_of(*tag)] += 1);
        let mut tried = Vec::<Tag, { 2 * RUNS }>::new();
        // A step that is missing from no more than `spare` runs is in one of the first `spare + 1`.
        for cursor in &prefix.cursors[..=spare] {
            for &tag in self.ahead(*cursor) {
                let is_too_rare = usize::from(tallies[tally_of(tag)]) < needed;
                if is_too_rare || tag == Tag::NONE || prefix.tags.contains(&tag) || tried.contains(&tag) {
                    continue;
                }
                tried.push(tag).ok();
                if let Some(longer) = self.link(prefix, tag, needed) {
                    self.consider(&longer);
                    self.extend(&longer);
                }
            }
        }
    }

    /// `prefix` and then `tag`, if that follows in `needed` runs and not just because it is common.
    fn link(&self, prefix: &Prefix, tag: Tag, needed: usize) -> Option<Prefix> {
        let advance = |cursor: &Cursor| {
            let skipped = self.ahead(*cursor).iter().position(|follower| *follower == tag)?;
            Some(Cursor { run: cursor.run, next: cursor.next + skipped as u8 + 1 })
        };
        let cursors: Vec<Cursor, RUNS> = prefix.cursors.iter().filter_map(advance).collect();
        if cursors.len() < needed {
            return None;
        }
        let next = self.workflows.chance_of(tag, *prefix.tags.last()?)?;
        let soon = 1.0 - (1.0 - next) * (1.0 - next);
        let direct = prefix.cursors.iter().filter(|cursor| self.ahead(**cursor).first() == Some(&tag)).count();
        let surprise = tail(direct, cursors.len(), prefix.cursors.len(), next, soon);
        // A step that is mostly done without the first may head a chain of its own, whose strength
        // must not vouch for whatever happened to come before it.
        let borrowed = matches!(prefix.tags[..], [first] if !self.mostly_after(tag, first, cursors.len()));
        let allowed = if borrowed { self.allowance } else { FALSE_LINK };
        let mut tags = prefix.tags.clone();
        tags.push(tag).ok()?;
        (surprise <= allowed * next).then_some(Prefix {
            tags,
            cursors,
            unbroken_chance: prefix.unbroken_chance * next,
            loose_chance: prefix.loose_chance * soon,
        })
    }

    /// Whether half of all `step` is accounted for by its following `first` in this many `runs`.
    fn mostly_after(&self, step: Tag, first: Tag, runs: usize) -> bool {
        let count = |tag: Tag| u64::from(self.workflows.count(tag.row()));
        2 * count(first) * runs as u64 >= count(step) * u64::from(self.counted.count_ones())
    }

    /// Keeps `prefix` if it is significant as a whole and outranks the best so far. All chains share
    /// the allowance, each in proportion to its chance.
    fn consider(&mut self, prefix: &Prefix) {
        let completed = prefix.cursors.iter().fold(0, |runs, cursor| runs | 1 << cursor.run);
        let chances = (self.counted & !self.under_way | completed).count_ones();
        let unbroken = prefix.cursors.iter().filter(|cursor| usize::from(cursor.next) + 1 == prefix.tags.len()).count();
        let surprise =
            tail(unbroken, prefix.cursors.len(), chances as usize, prefix.unbroken_chance, prefix.loose_chance);
        let days = prefix.cursors.iter().filter_map(|cursor| Some(self.runs[usize::from(cursor.run)].stamp()?.day()));
        let bunched = days.clone().zip(days.skip(1)).filter(|(day, next)| day == next).count() as u8;
        let is_freely_worded = prefix.tags.iter().any(|tag| (self.is_freely_worded)(tag.row()));
        let chain = Chain { tags: prefix.tags.clone(), completed, chances, bunched, is_freely_worded };
        if surprise <= self.allowance * prefix.unbroken_chance
            && self.best.as_ref().is_none_or(|best| chain.rank() > best.rank())
        {
            self.best = Some(chain);
        }
    }
}

/// The smaller of two binomial tails over `trials`: of the `strict` hits and of the `loose` ones.
fn tail(strict: usize, loose: usize, trials: usize, strict_chance: f64, loose_chance: f64) -> f64 {
    let of = |hits: usize, chance: f64| binomial_tail(hits as u32, trials as u32, chance);
    of(strict, strict_chance).min(of(loose, loose_chance))
}
