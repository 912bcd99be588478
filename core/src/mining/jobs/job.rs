//! What is kept of one job: counts, hashes and event keys, but no text.

use core::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::bond::Bond;
use crate::{
    EventKey, Timestamp,
    mining::{Act, ActKind, periods::Periods},
    text::hash_caseless,
};

/// How many of a job's wordings are counted.
pub(super) const WORDINGS: usize = 5;

/// A use this long after the last is a return; closer uses are one burst.
const RETURN_GAP_MILLIS: i64 = 6 * 3_600_000;
/// The loyalty that a return earns when it repeats a wording or command. Any other earns 1, since
/// one-off requests also join jobs by chance.
pub(super) const REPEAT_LOYALTY: u8 = 32;

/// How many uses at an already used time of day show that two wordings keep different times.
const MIN_AGREEING_USES: u32 = 3;

/// What makes a job's acts one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Basis {
    /// They are requests that read alike.
    Likeness,
    /// They are commands or actions of one normalised form.
    Form,
    /// They were carried out by one operation on the same targets.
    Deed,
    /// They have one wording, which the person split off.
    Split,
    /// The person joined them.
    Joined,
}

impl Basis {
    /// Whether requests may join for reading alike.
    pub(super) fn is_open(self) -> bool {
        matches!(self, Self::Likeness | Self::Joined)
    }
}

/// One way in which a job was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wording {
    /// Its latest event.
    pub origin: EventKey,
    /// How often it was used since it became one of the job's commonest.
    pub count: u32,
}

/// What sort of job this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Category {
    /// The caseless hash of its name.
    pub hash: u64,
    /// An event that carries the name.
    pub origin: EventKey,
}

/// A wording and the hash of its text; unused while its count is zero.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Tally {
    pub hash: u64,
    /// Its latest event.
    pub origin: EventKey,
    pub count: u32,
    /// When in the day it was used.
    pub periods: Periods,
}

impl Tally {
    pub const UNUSED: Self = Self {
        hash: 0,
        origin: EventKey { instant: Timestamp::from_millis(0), position: 0 },
        count: 0,
        periods: Periods::NONE,
    };

    pub fn is_used(&self) -> bool {
        self.count > 0
    }

    /// Rarer wordings are weaker, then older ones.
    pub fn strength(&self) -> (u32, EventKey) {
        (self.count, self.origin)
    }

    /// Whether one of the two keeps to a time of day, the other is mostly used at other times, and
    /// both were used too often for that to be chance.
    pub fn keeps_other_times(&self, other: &Self) -> bool {
        let avoids = |a: &Self, b: &Self| {
            b.periods.is_narrow() && 3 * a.periods.without(b.periods.widened()).len() >= 2 * a.periods.len().max(1)
        };
        let agreeing = |tally: &Self| if tally.periods.is_narrow() { tally.count - 1 } else { 0 };
        self.count.min(other.count) >= 2
            && (avoids(self, other) || avoids(other, self))
            && agreeing(self).saturating_add(agreeing(other)) >= MIN_AGREEING_USES
    }
}

/// A job's category and the grounds for it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Label {
    None,
    /// The majority of the job's own events, by Boyer and Moore's vote.
    Given {
        category: Category,
        lead: u8,
    },
    /// That of the most similar labelled job so far.
    Inferred {
        category: Category,
        similarity: f32,
    },
}

/// A group of acts that mean the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(super) id: u64,
    pub(super) kind: ActKind,
    pub(super) basis: Basis,
    /// The hash of its form or its bond. Likeness has none.
    pub(super) key: u64,
    /// Zero in a free slot.
    pub(super) samples: u32,
    pub(super) cohesion: f32,
    /// How many jobs had been created when this one was.
    pub(super) born: u64,
    /// How strongly it has shown that it comes back.
    pub(super) loyalty: u8,
    /// A request's row among the centroids.
    pub(super) centroid: Option<u16>,
    /// The hash of a command's program or an action's name.
    pub(super) program: u32,
    pub(super) tallies: [Tally; WORDINGS],
    label: Label,
}

impl Job {
    pub(super) const FREE: Self = Self {
        id: 0,
        kind: ActKind::Request,
        basis: Basis::Likeness,
        key: 0,
        samples: 0,
        cohesion: 0.0,
        born: 0,
        loyalty: 0,
        centroid: None,
        program: 0,
        tallies: [Tally::UNUSED; WORDINGS],
        label: Label::None,
    };

    pub(super) fn new(id: u64, kind: ActKind, Bond { basis, key }: Bond, born: u64, loyalty: u8) -> Self {
        Self { id, kind, basis, key, born, loyalty, cohesion: 1.0, ..Self::FREE }
    }

    /// A hash of its first wording. When two jobs merge, the older one's stays.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// What sort of acts it groups.
    #[cfg(feature = "alloc")]
    pub fn kind(&self) -> ActKind {
        self.kind
    }

    /// What holds it together.
    pub fn bond(&self) -> Bond {
        Bond { basis: self.basis, key: self.key }
    }

    /// Makes it the job of `bond`. The lines of a form become the one `wording` that such a job counts them as.
    pub(super) fn bind(&mut self, bond: Bond, wording: u64) {
        if self.basis == Basis::Form {
            let tally = Tally { hash: wording, count: self.samples, ..*self.favourite() };
            self.tallies = [Tally::UNUSED; WORDINGS];
            self.tallies[0] = tally;
        }
        (self.basis, self.key, self.cohesion) = (bond.basis, bond.key, 1.0);
    }

    /// How many acts it has counted.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// How alike its acts are: 1 when they are worded the same, and 0.5 when they are only just
    /// one job, with any embedder.
    pub fn cohesion(&self) -> f32 {
        self.cohesion
    }

    /// Its few commonest wordings, commonest first; of equals, the latest first.
    pub fn wordings(&self) -> impl Iterator<Item = Wording> + '_ {
        let mut tallies = self.tallies;
        tallies.sort_unstable_by_key(|tally| Reverse(tally.strength()));
        tallies.into_iter().filter(Tally::is_used).map(|tally| Wording { origin: tally.origin, count: tally.count })
    }

    /// Whether it is asked for in several ways, so that yet another wording of it may be taken for a job of its own.
    pub(in crate::mining) fn is_freely_worded(&self) -> bool {
        self.basis.is_open() && self.tallies.iter().filter(|tally| tally.is_used()).count() > 1
    }

    /// The hashes by which the index finds it: its form or its bond, and unless it has a form its wordings.
    pub(super) fn keys(&self) -> impl Iterator<Item = u64> + use<> {
        let basis = self.basis;
        let wordings = self.tallies.into_iter().filter(move |tally| basis != Basis::Form && tally.is_used());
        wordings.map(|tally| tally.hash).chain((basis != Basis::Likeness).then_some(self.key))
    }

    pub(super) fn place_of(&self, hash: u64) -> Option<usize> {
        self.tallies.iter().position(|tally| tally.is_used() && tally.hash == hash)
    }

    /// Its commonest wording.
    pub(super) fn favourite(&self) -> &Tally {
        self.tallies.iter().max_by_key(|tally| tally.strength()).unwrap_or(&Tally::UNUSED)
    }

    /// The place of the wording that gives way to a new one.
    pub(super) fn weakest_place(&self) -> usize {
        (0..WORDINGS).min_by_key(|&place| self.tallies[place].strength()).unwrap_or_default()
    }

    /// Counts `act`, whose text has `hash`, and returns the place of its wording.
    pub(super) fn count(&mut self, act: &Act, hash: u64) -> usize {
        let known = self.place_of(hash);
        let is_return = |tally: &Tally| {
            act.key.instant == EventKey::UNDATED
                || act.key.instant.millis_since(tally.origin.instant) >= RETURN_GAP_MILLIS
        };
        let repeated = known.is_some() || self.basis != Basis::Likeness;
        if self.samples > 0 && self.tallies.iter().filter(|tally| tally.is_used()).all(is_return) {
            self.loyalty = self.loyalty.saturating_add(if repeated { REPEAT_LOYALTY } else { 1 });
        }
        let held = known.map_or(Tally::UNUSED, |place| self.tallies[place]);
        let period = act.time.map_or(Periods::NONE, |time| Periods::of(time.minute()));
        let place = known.unwrap_or_else(|| self.weakest_place());
        self.tallies[place] =
            Tally { hash, origin: act.key, count: held.count.saturating_add(1), periods: held.periods.with(period) };
        self.samples = self.samples.saturating_add(1);
        if let Some(name) = act.category {
            self.vote(Category { hash: hash_caseless(name), origin: act.key }, 1);
        }
        place
    }

    /// Takes over the counts and the category of `other`, but not its wordings.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.samples = self.samples.saturating_add(other.samples);
        self.loyalty = self.loyalty.saturating_add(other.loyalty);
        match other.label {
            Label::None => {}
            Label::Given { category, lead } => self.vote(category, lead),
            Label::Inferred { category, similarity } => self.infer(category, similarity),
        }
    }

    fn vote(&mut self, category: Category, votes: u8) {
        self.label = match self.label {
            Label::Given { category: held, lead } if held.hash == category.hash => {
                Label::Given { category, lead: lead.saturating_add(votes) }
            }
            Label::Given { category: held, lead } if lead >= votes => {
                Label::Given { category: held, lead: lead - votes }
            }
            Label::Given { lead, .. } => Label::Given { category, lead: votes - lead },
            _ => Label::Given { category, lead: votes },
        };
    }

    /// Takes the category of a similar job, unless there are better grounds for another.
    pub(super) fn infer(&mut self, category: Category, similarity: f32) {
        match self.label {
            Label::Given { .. } => {}
            Label::Inferred { similarity: held, .. } if held > similarity => {}
            _ => self.label = Label::Inferred { category, similarity },
        }
    }

    pub(super) fn category(&self) -> Option<Category> {
        match self.label {
            Label::None => None,
            Label::Given { category, .. } | Label::Inferred { category, .. } => Some(category),
        }
    }

    /// The category that its own events carry.
    pub(super) fn given_category(&self) -> Option<Category> {
        self.category().filter(|_| matches!(self.label, Label::Given { .. }))
    }
}
