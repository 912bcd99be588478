//! Finding where an undated source resumes.
//!
//! The undated events that one import added are a *run*, which remembers the line after which its
//! source resumed. A source that was seen before starts with a path through those runs: from a
//! run's first line, or from a later one if it has lost its oldest. Whatever follows is new.

use std::collections::BTreeSet;
use std::ops::Bound;

use habitude_core::store::Imported;
use habitude_core::{Event, EventKey};

use crate::fault::Result;
use crate::records::is_sequenced;
use crate::rows::Draft;
use crate::tombstones;

/// So many equal lines in a row are no chance, even if the source then differs.
const CONVINCING: usize = 32;
/// The fewest lines that count as a run's end. One `ls` is chance.
const SHORTEST_TAIL: usize = 2;
/// The fewest lines that count as an excerpt from the middle of a run.
const SHORTEST_EXCERPT: usize = 8;
/// A shell may delete old duplicates. Up to this many lines are passed over...
const LONGEST_DELETION: usize = 16;
/// ...between this many equal lines on each side.
const AROUND_DELETION: usize = 4;

/// How far a source has been followed through the earlier lines.
#[derive(Default)]
pub(super) struct Overlap {
    /// Loaded for the first undated event, with the epoch then, and dropped when the overlap ends.
    earlier: Option<(u64, Lines)>,
    /// The index after the last line matched; 0 if there was none.
    next: usize,
    has_ended: bool,
    /// The erased lines that the source didn't show in their places, once the overlap has ended.
    missed: Option<(u64, BTreeSet<u32>)>,
    /// The erased lines that it did show, by their index.
    shown: BTreeSet<usize>,
    /// Whether it was followed to the end of a run, so that what comes next is new.
    is_continued: bool,
}

impl Overlap {
    /// Marks the undated events without an id that were given before.
    pub(super) fn judge(&mut self, draft: &Draft<'_>, events: &[Event], outcomes: &mut [Imported]) -> Result<()> {
        if self.has_ended || !events.iter().any(is_sequenced) {
            return Ok(());
        }
        // An erase may change the salt, but it keeps every line's place.
        let current = self.earlier.take().filter(|(epoch, _)| *epoch == draft.meta.epoch);
        let lines = current.map_or_else(|| Lines::load(draft), |(_, lines)| Ok(lines))?;
        let salt = draft.meta.salt.unwrap_or_default();
        let sequenced = events.iter().filter(|event| is_sequenced(event));
        let marks = sequenced.map(|event| tombstones::mark(salt, event)).collect::<Result<Vec<_>>>()?;
        let mut outcomes = events.iter().zip(outcomes).filter(|(event, _)| is_sequenced(event));

        let mut rest = &marks[..];
        while !rest.is_empty() {
            let path = lines.overlap(self.next, rest);
            if path.is_empty() {
                self.has_ended = true;
                self.is_continued = self.next > 0 && lines.ends_run(self.next - 1);
                return Ok(());
            }
            for (at, (_, outcome)) in path.iter().zip(&mut outcomes) {
                *outcome = if lines.is_erased(*at) { Imported::Forgotten } else { Imported::Duplicate };
                self.shown.extend(lines.is_erased(*at).then_some(*at));
                self.next = at + 1;
            }
            rest = &rest[path.len()..];
        }
        self.earlier = Some((draft.meta.epoch, lines));
        Ok(())
    }

    /// The mark of a line that seems new, if it may be an erased one that has moved, as when a shell reorders its
    /// history. It is a new occurrence only in a source that carries on a run and still has the old one.
    pub(super) fn erased_elsewhere(&mut self, draft: &Draft<'_>, event: &Event) -> Result<Option<u32>> {
        let Some(salt) = draft.meta.salt.filter(|_| is_sequenced(event)) else { return Ok(None) };
        if self.missed.as_ref().is_none_or(|(epoch, _)| *epoch != draft.meta.epoch) {
            let lines = Lines::load(draft)?;
            let erased = (0..lines.marks.len()).filter(|at| lines.is_erased(*at));
            let mut missed: BTreeSet<u32> = erased.map(|at| lines.mark(at)).collect();
            for at in self.shown.iter().filter(|_| self.is_continued) {
                missed.remove(&lines.mark(*at));
            }
            self.missed = Some((draft.meta.epoch, missed));
        }
        let mark = tombstones::mark(salt, event)?;
        let is_missed = self.missed.as_ref().is_some_and(|(_, missed)| missed.contains(&mark));
        Ok((is_missed || tombstones::is_forgotten_line(draft, event)?).then_some(mark))
    }

    /// What the source's first new line records as [`Logged::resumes`](crate::records::Logged).
    pub(super) fn resumes(&self) -> u32 {
        u32::try_from(self.next).unwrap_or(0)
    }
}

/// The stored and the erased undated events, in order of arrival, at four bytes each.
#[derive(Default)]
struct Lines {
    /// Each line's 30-bit mark, with the two flags below.
    marks: Vec<u32>,
    /// For each run that carries on another: the index at which its source resumed, and its own.
    sequels: BTreeSet<(usize, usize)>,
}

const OPENS_RUN: u32 = 1 << 31;
const ERASED: u32 = 1 << 30;

impl Lines {
    fn load(draft: &Draft<'_>) -> Result<Self> {
        let salt = draft.meta.salt.unwrap_or_default();
        let mut lines = Self::default();
        let mut gaps = draft.gaps.all()?;
        let mut next_gap = gaps.next().transpose()?;
        let mut rows = draft.events.entries(Bound::Unbounded)?;
        loop {
            let row = rows.next().map(|entry| entry?.record()).transpose()?;
            let row = row.filter(|row| row.event_key().instant == EventKey::UNDATED);
            while let Some(gap) = next_gap.take_if(|gap| row.as_ref().is_none_or(|row| gap.position < row.position)) {
                lines.push(gap.mark | ERASED, gap.resumes);
                next_gap = gaps.next().transpose()?;
            }
            match row {
                Some(row) if is_sequenced(&row.event) => lines.push(tombstones::mark(salt, &row.event)?, row.resumes),
                Some(_) => {}
                None => return Ok(lines),
            }
        }
    }

    fn push(&mut self, mark: u32, resumes: Option<u32>) {
        self.sequels.extend(resumes.filter(|resumes| *resumes > 0).map(|resumes| (resumes as usize, self.marks.len())));
        self.marks.push(if resumes.is_some() { mark | OPENS_RUN } else { mark });
    }

    fn is(&self, at: usize, mark: u32) -> bool {
        self.marks.get(at).is_some_and(|line| line & !(OPENS_RUN | ERASED) == mark)
    }

    fn mark(&self, at: usize) -> u32 {
        self.marks.get(at).map_or(0, |line| line & !(OPENS_RUN | ERASED))
    }

    fn is_erased(&self, at: usize) -> bool {
        self.marks.get(at).is_some_and(|line| line & ERASED != 0)
    }

    /// Whether a run ends just before `at`.
    fn is_boundary(&self, at: usize) -> bool {
        self.marks.get(at).is_none_or(|line| line & OPENS_RUN != 0)
    }

    /// `at`, and each index that is reached from it by passing erased lines, which a source may lack.
    fn reachable(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |at| self.is_erased(*at).then_some(at + 1))
    }

    fn ends_run(&self, at: usize) -> bool {
        self.reachable(at + 1).any(|next| self.is_boundary(next))
    }

    fn starts_run(&self, at: usize) -> bool {
        let passed = (0..at).rev().take_while(|before| self.is_erased(*before));
        passed.chain([at]).any(|first| self.is_boundary(first))
    }

    /// The lines that the first of `marks` were given as, for a source matched up to `next`.
    fn overlap(&self, next: usize, marks: &[u32]) -> Vec<usize> {
        let mut best = if next > 0 { self.extend(Vec::new(), next, marks) } else { Vec::new() };
        if !best.is_empty() {
            return best;
        }
        for start in (next..self.marks.len()).filter(|start| self.is(*start, marks[0])) {
            let first = self.stretch(start, marks);
            let path = self.extend(first.clone(), first[first.len() - 1] + 1, marks);
            if path.len() > best.len() && (path.len() >= CONVINCING || (next == 0 && self.is_no_chance(&path, marks))) {
                best = path;
            }
            if best.len() == marks.len() {
                break;
            }
        }
        best
    }

    /// Whether a short `path` at a source's start is an overlap. Sharing first lines is not enough.
    fn is_no_chance(&self, path: &[usize], marks: &[u32]) -> bool {
        let is_enough = |fewest| path.len() >= fewest || self.starts_run(path[0]);
        (path.iter().any(|at| self.ends_run(*at)) && is_enough(SHORTEST_TAIL))
            || (path.len() == marks.len() && is_enough(SHORTEST_EXCERPT))
    }

    /// Carries `path` on from `next` for as long as `marks` agree.
    fn extend(&self, mut path: Vec<usize>, mut next: usize, marks: &[u32]) -> Vec<usize> {
        while path.len() < marks.len() {
            let may_skip = path.is_empty() || path.len() >= AROUND_DELETION;
            let Some(stretch) = self.next_stretch(next, &marks[path.len()..], may_skip) else { break };
            next = stretch[stretch.len() - 1] + 1;
            path.extend(stretch);
        }
        path
    }

    /// The longest way to go on at `next`: in the same run, in a sequel, in the run that was stored
    /// next (as an export does), after lines that were deleted, or through one that was changed.
    fn next_stretch(&self, next: usize, marks: &[u32], may_skip: bool) -> Option<Vec<usize>> {
        let last_reachable = self.reachable(next).last().unwrap_or(next);
        let is_whole = |stretch: &[usize]| {
            stretch.len() >= CONVINCING.min(marks.len()) || stretch.last().is_some_and(|last| self.ends_run(*last))
        };
        let sequels = self.sequels.range((next, 0)..(last_reachable + 1, 0)).map(|(_, at)| self.stretch(*at, marks));
        let onward = self.reachable(next).filter(|at| *at == next || self.is_boundary(*at)).filter_map(|at| {
            let stretch = self.stretch(at, marks);
            (!self.is_boundary(at) || is_whole(&stretch)).then_some(stretch)
        });
        let skips = (next..next + LONGEST_DELETION)
            .take_while(|deleted| may_skip && !self.is_boundary(*deleted) && !self.is_boundary(deleted + 1))
            .map(|deleted| self.stretch(deleted + 1, marks))
            .filter(|stretch| stretch.len() >= AROUND_DELETION);
        // A release with other rules for secrets gives the same line in other words.
        let reworded = (may_skip && next > 0 && !self.is_boundary(next) && !self.is_boundary(next + 1))
            .then(|| self.stretch(next + 1, &marks[1..]))
            .filter(|after| after.len() >= AROUND_DELETION)
            .map(|after| [&[next], &after[..]].concat());
        let ways = sequels.chain(onward).chain(skips).chain(reworded).filter(|stretch| !stretch.is_empty());
        ways.reduce(|best, stretch| if stretch.len() > best.len() { stretch } else { best })
    }

    /// The line of each of `marks`, from `start` for as long as they agree within one run.
    fn stretch(&self, start: usize, marks: &[u32]) -> Vec<usize> {
        let mut next = start;
        let lines = marks.iter().map_while(|mark| {
            let mut in_run = self.reachable(next).take_while(|at| *at == start || !self.is_boundary(*at));
            let at = in_run.find(|at| self.is(*at, *mark))?;
            next = at + 1;
            Some(at)
        });
        lines.collect()
    }
}
