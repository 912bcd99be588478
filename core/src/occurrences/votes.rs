//! What the person usually does in one slot of a job: each day has one vote.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Occurrence, Value, wording_hash};
use crate::{DaySet, LocalDay, Start};

/// Half of the widest window.
const REACH_MINUTES: u16 = 60;
/// Older votes say less of today's value.
const MOST_VOTES: usize = 15;
/// How many votes it takes to speak against what a wider count says.
const LEAST_VOTES: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Usual<'o> {
    /// Nothing is known of the job.
    Unknown,
    /// No value has three votes in five.
    Varies,
    /// An occurrence that stands for the usual value.
    Is(&'o Occurrence),
}

pub(crate) struct Votes<'o> {
    all: &'o [Occurrence],
    /// Latest first, each with the day of its slot if there is one.
    cast: Vec<(Option<LocalDay>, &'o Occurrence)>,
}

impl<'o> Votes<'o> {
    /// Every occurrence votes that `counts`, for a job that has no weekly time.
    pub fn of_those(all: &'o [Occurrence], counts: impl Fn(&Occurrence) -> bool) -> Self {
        Self { all, cast: all.iter().rev().filter(|seen| counts(seen)).map(|seen| (None, seen)).collect() }
    }

    /// On each day of `start` the occurrence nearest to it votes, unless one of `starts` is nearer still.
    pub fn at(all: &'o [Occurrence], start: Start, starts: &[Start]) -> Self {
        let vote = |seen: &'o Occurrence| {
            let time = seen.time()?;
            let distance = start.minutes_from(time.minute());
            // The slot may lie on the other side of midnight.
            let is_late = time.minute().minutes_after(start.at) == distance;
            let slot = time.plus_minutes(i64::from(distance) * if is_late { -1 } else { 1 });
            let is_nearer =
                |other: &Start| other.shares_a_day(Start::of(time)) && other.minutes_from(time.minute()) < distance;
            (distance <= REACH_MINUTES && start.shares_a_day(Start::of(slot)) && !starts.iter().any(is_nearer))
                .then_some((slot.day(), distance, seen))
        };
        let mut cast: Vec<_> = all.iter().filter_map(vote).collect();
        cast.sort_by_key(|(day, distance, _)| (Reverse(*day), *distance));
        cast.dedup_by_key(|(day, ..)| *day);
        Self { all, cast: cast.into_iter().map(|(day, _, seen)| (Some(day), seen)).collect() }
    }

    /// The votes that were cast on `days`, latest first.
    fn of(&self, days: DaySet) -> Vec<&'o Occurrence> {
        let cast = self.cast.iter().filter(|(day, _)| day.is_none_or(|day| days.contains(day.weekday())));
        cast.take(MOST_VOTES).map(|(_, seen)| *seen).collect()
    }

    /// How many votes `counts`.
    pub fn count(&self, counts: impl Fn(&Occurrence) -> bool) -> usize {
        self.of(DaySet::DAILY).into_iter().filter(|seen| counts(seen)).count()
    }

    /// Whether the person kept most slots on `days` by hand while these votes were cast. Once a skill runs, they
    /// mostly act only to make an exception.
    pub fn are_regular(&self, days: DaySet) -> bool {
        let voted = &self.cast[..self.cast.len().min(MOST_VOTES)];
        let (Some((Some(last), _)), Some((Some(first), _))) = (voted.first(), voted.last()) else { return false };
        let slots = (last.number() - first.number() + 1) as usize * days.len() as usize;
        voted.len() >= LEAST_VOTES && 2 * 7 * voted.len() >= slots
    }

    /// Whether what is usually done mostly fails.
    pub fn fail(&self) -> bool {
        let votes = self.of(DaySet::DAILY);
        let tries = winners(&votes).unwrap_or(votes);
        !tries.is_empty() && 2 * tries.iter().filter(|seen| seen.failed).count() >= tries.len()
    }

    /// What is usual on all days together, in `wording` unless that is rare here.
    pub fn usual(&self, wording: &str) -> Usual<'o> {
        self.elect(&self.of(DaySet::DAILY), wording)
    }

    /// What is usual on one `day`. Its own votes are few, so those of its part of the week stand unless it disagrees.
    pub fn on(&self, day: DaySet, wording: &str) -> Usual<'o> {
        let is_weekend = day.bits() & DaySet::WEEKENDS.bits() != 0;
        let (own, part) = (self.of(day), self.of(if is_weekend { DaySet::WEEKENDS } else { DaySet::WEEKDAYS }));
        let wider = if part.len() >= LEAST_VOTES { self.elect(&part, wording) } else { self.usual(wording) };
        let agreeing = |value: Value| own.iter().filter(|seen| seen.value.agrees_with(value)).count();
        match (self.elect(&own, wording), wider) {
            (_, Usual::Is(usual)) if own.len() < 2 || 2 * agreeing(usual.value) >= own.len() => wider,
            // Among values that vary, a day's few votes often agree by chance.
            (Usual::Is(seen), Usual::Varies) if agreeing(seen.value) < own.len().max(LEAST_VOTES + 1) => wider,
            (Usual::Is(seen), _) if agreeing(seen.value) >= LEAST_VOTES => Usual::Is(seen),
            (_, Usual::Is(_)) => Usual::Varies,
            _ => wider,
        }
    }

    fn elect(&self, votes: &[&'o Occurrence], wording: &str) -> Usual<'o> {
        let Some(latest) = self.all.last() else { return Usual::Unknown };
        let winners = match votes.len() {
            2.. => winners(votes),
            // Another time's value says nothing of this one, unless the job has no other.
            _ => self
                .all
                .iter()
                .all(|seen| seen.value.agrees_with(latest.value))
                .then(|| self.all.iter().rev().collect()),
        };
        winners.and_then(|winners| typical(&winners, wording_hash(wording))).map_or(Usual::Varies, Usual::Is)
    }
}

/// The votes for the value that has three in five. If any of them has a call, they all have the same one.
fn winners<'o>(votes: &[&'o Occurrence]) -> Option<Vec<&'o Occurrence>> {
    let has_call = |seen: &&Occurrence| seen.value.call != 0;
    let mut votes = votes.to_vec();
    if 2 * votes.iter().copied().filter(has_call).count() < votes.len() {
        votes = majority(&votes, |value| value.details.into())?;
        if !votes.iter().any(has_call) {
            return Some(votes);
        }
    }
    votes.retain(has_call);
    majority(&votes, |value| value.call)
}

fn majority<'o>(votes: &[&'o Occurrence], choice: fn(Value) -> u32) -> Option<Vec<&'o Occurrence>> {
    let backers = |one: &&Occurrence| -> Vec<&'o Occurrence> {
        votes.iter().copied().filter(|seen| choice(seen.value) == choice(one.value)).collect()
    };
    votes.iter().map(backers).find(|backers| 5 * backers.len() >= 3 * votes.len())
}

/// The latest of `winners` in the `preferred` wording if a quarter have that, and else in their commonest.
fn typical<'o>(winners: &[&'o Occurrence], preferred: u16) -> Option<&'o Occurrence> {
    let uses = |wording: u16| winners.iter().filter(|seen| seen.wording == wording).count();
    let is_preferred = |seen: &Occurrence| seen.wording == preferred && 4 * uses(preferred) >= winners.len();
    winners.iter().copied().min_by_key(|seen| (!is_preferred(seen), Reverse(uses(seen.wording)), seen.failed))
}
