//! Finding where an undated source resumes.
//!
//! The undated events that one import added are a *run*. A source that was seen before starts
//! with a stretch of earlier runs: all of them, or their end if it has lost its oldest lines.
//! Whatever follows that overlap is new.

use std::ops::Bound;

use habitude_core::store::Imported;
use habitude_core::{Event, EventKey};

use super::is_sequenced;
use crate::fault::Result;
use crate::rows::Draft;
use crate::tombstones;

/// So many equal lines in a row are no chance, even if the source then differs, as after an edit.
const CONVINCING: usize = 32;
/// The fewest lines at the end of a run that count as an overlap. One `ls` is chance.
const SHORTEST_TAIL: usize = 2;
/// How many of the latest undated events are compared, at four bytes each.
const MAX_LINES: usize = 2 << 20;

/// An earlier undated event: its 30-bit mark and two flags.
#[derive(Clone, Copy)]
pub(super) struct Line(u32);

impl Line {
    fn new(mark: u32, opens_run: bool, is_erased: bool) -> Self {
        Self(mark << 2 | u32::from(opens_run) << 1 | u32::from(is_erased))
    }

    fn mark(self) -> u32 {
        self.0 >> 2
    }

    fn opens_run(self) -> bool {
        self.0 & 2 != 0
    }

    fn is_erased(self) -> bool {
        self.0 & 1 != 0
    }
}

/// How far a source has been followed through the earlier lines.
#[derive(Default)]
pub(super) enum Overlap {
    #[default]
    NotStarted,
    Following {
        lines: Vec<Line>,
        next: usize,
        epoch: u64,
    },
    Ended,
}

impl Overlap {
    /// Marks the undated events without an id that were given before.
    pub(super) fn judge(&mut self, draft: &Draft<'_>, events: &[Event], outcomes: &mut [Imported]) -> Result<()> {
        if matches!(self, Self::Ended) || !events.iter().any(is_sequenced) {
            return Ok(());
        }
        let (lines, mut next) = match std::mem::replace(self, Self::Ended) {
            Self::Following { lines, next, epoch } if epoch == draft.meta.epoch => (lines, next),
            // An erase may have chosen the salt. It keeps every line's place.
            Self::Following { next, .. } => (earlier_lines(draft)?, next),
            _ => (earlier_lines(draft)?, 0),
        };
        let salt = draft.meta.salt.unwrap_or_default();
        let sequenced = events.iter().filter(|event| is_sequenced(event));
        let marks = sequenced.map(|event| tombstones::mark(salt, event)).collect::<Result<Vec<_>>>()?;
        let mut outcomes = events.iter().zip(outcomes).filter(|(event, _)| is_sequenced(event));

        let mut rest = &marks[..];
        while !rest.is_empty() {
            let Some((start, len)) = best_overlap(&lines, next, rest) else { return Ok(()) };
            for (at, (_, outcome)) in follow(&lines, start, &rest[..len]).zip(&mut outcomes) {
                *outcome = if lines[at].is_erased() { Imported::Forgotten } else { Imported::Duplicate };
                next = at + 1;
            }
            rest = &rest[len..];
        }
        *self = Self::Following { lines, next, epoch: draft.meta.epoch };
        Ok(())
    }
}

/// The stored and the erased undated events, in order of arrival.
fn earlier_lines(draft: &Draft<'_>) -> Result<Vec<Line>> {
    let salt = draft.meta.salt.unwrap_or_default();
    let mut lines = std::collections::VecDeque::new();
    let mut push = |line| {
        if lines.len() == MAX_LINES {
            lines.pop_front();
        }
        lines.push_back(line);
    };
    let mut gaps = draft.gaps.all()?;
    let mut next_gap = gaps.next().transpose()?;
    let mut rows = draft.events.entries(Bound::Unbounded)?;
    loop {
        let row = rows.next().map(|entry| entry?.record()).transpose()?;
        let row = row.filter(|row| row.event_key().instant == EventKey::UNDATED);
        while let Some(gap) = next_gap.take_if(|gap| row.as_ref().is_none_or(|row| gap.position < row.position)) {
            push(Line::new(gap.mark, gap.opens_run, true));
            next_gap = gaps.next().transpose()?;
        }
        match row {
            Some(row) if is_sequenced(&row.event) => {
                push(Line::new(tombstones::mark(salt, &row.event)?, row.opens_run, false));
            }
            Some(_) => {}
            None => return Ok(lines.into()),
        }
    }
}

/// The start and length of the longest overlap of `marks` with the lines from `next` on; the earliest of equals.
fn best_overlap(lines: &[Line], next: usize, marks: &[u32]) -> Option<(usize, usize)> {
    let mut best = None;
    for start in (next..lines.len()).filter(|start| lines[*start].mark() == marks[0]) {
        let len = overlap_len(lines, next, start, marks);
        if len > best.map_or(0, |(_, longest)| longest) {
            best = Some((start, len));
        }
        if len == marks.len() {
            break;
        }
    }
    best
}

/// How many of `marks` are accepted as the lines from `start` on. Equal lines count if they
/// carry on from `next`, are convincingly many, or reach the end of a run or of the batch.
fn overlap_len(lines: &[Line], next: usize, start: usize, marks: &[u32]) -> usize {
    let erased_before = lines[next..start].iter().rev().take_while(|line| line.is_erased()).count();
    let lead_in = &lines[start - erased_before..=start];
    let opens_run = lead_in.iter().any(|line| line.opens_run());
    let carries_on = next > 0 && start - erased_before == next;

    let mut accepted = 0;
    for (at, len) in follow(lines, start, marks).zip(1..) {
        let is_enough = carries_on || opens_run || len >= SHORTEST_TAIL;
        let is_at_end = || len == marks.len() || ends_run(&lines[at + 1..]);
        if (carries_on && !opens_run) || len >= CONVINCING || (is_enough && is_at_end()) {
            accepted = len;
        }
    }
    accepted
}

/// Whether nothing but erased lines comes before the next run in `rest`.
fn ends_run(rest: &[Line]) -> bool {
    rest.iter().find(|line| line.opens_run() || !line.is_erased()).is_none_or(|line| line.opens_run())
}

/// The index of the line for each of `marks`, for as long as they agree. The source may or may
/// not still have the erased lines.
fn follow(lines: &[Line], start: usize, marks: &[u32]) -> impl Iterator<Item = usize> {
    let mut next = start;
    marks.iter().map_while(move |mark| {
        let at = next + lines[next..].iter().position(|line| line.mark() == *mark || !line.is_erased())?;
        next = at + 1;
        (lines[at].mark() == *mark).then_some(at)
    })
}
