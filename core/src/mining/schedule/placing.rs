//! Where exactly a window opens and closes.

use core::cmp::Reverse;

use super::grid::{Grid, MAX_QUARTERS, Span};
use crate::mining::stamp::Days;

/// The share of its kept slots that a span must gain to grow by a quarter hour.
const QUARTER_COST: f32 = 0.02;
/// The slots of this many days count twice, so that a window follows a habit that drifts.
const RECENT_DAYS: u32 = 21;
/// How many quarter hours a span is moved at most.
const REACH: isize = 4;

/// Places spans by how many of certain slots they keep.
pub(super) struct Placer<'a> {
    pub grid: &'a Grid,
    pub slots: Days,
    /// The quarter hours of other windows, as bits.
    pub taken: u128,
}

impl Placer<'_> {
    /// The span that overlaps `nucleus` and keeps the most slots for its length.
    pub fn core(&self, nucleus: Span) -> Option<Span> {
        let cost = QUARTER_COST * self.kept(nucleus, 0) as f32;
        let moves = (-REACH..nucleus.len as isize).flat_map(|shift| (1..=MAX_QUARTERS).map(move |len| (shift, len)));
        let allowed = moves.filter(|&(shift, len)| shift + len as isize > 0 && self.is_free(nucleus.moved(shift, len)));
        let scored = allowed.map(|(shift, len)| {
            (nucleus.moved(shift, len), self.kept(Span { len, ..nucleus }, shift) as f32 - cost * len as f32)
        });
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(span, _)| span)
    }

    /// `core` with a margin, since the next act may well fall outside all that were seen. It is
    /// placed so that it would also do best if it were a little off.
    pub fn with_margin(&self, core: Span, is_one_job: bool) -> Span {
        // A habit that has been seen within an hour of its core, but not in it, is apt to move again.
        // Among many jobs, something is always seen there.
        let near = self.grid.shifted_hits(Span { len: core.len + 2 * REACH as usize, ..core }, -REACH);
        let has_strayed = is_one_job && !(near & !self.grid.hits(core)).is_empty();
        let widest = MAX_QUARTERS.min(core.len + if core.len < 4 && !has_strayed { 2 } else { 4 });
        // Opening the day before would name the wrong weekdays for a sharp habit that begins after midnight.
        let earliest = if core.is_loose() { -REACH } else { -REACH.min(core.start as isize) };
        let placed = |len: usize| {
            let (span, spare) = (Span { len, ..core }, (len - core.len) as isize);
            let score = |shift: &isize| {
                let kept: u32 = span.neighbours().map(|off| self.kept(span, shift + off)).sum();
                (kept, Reverse((2 * shift + spare).abs()))
            };
            let shifts = (earliest..=REACH).filter(|shift| core.is_loose() || (-spare..=0).contains(shift));
            let free = shifts.filter(|shift| self.is_free(core.moved(*shift, len)));
            free.max_by_key(score).map(|shift| core.moved(shift, len))
        };
        (core.len..=widest).rev().find_map(placed).unwrap_or(core)
    }

    fn is_free(&self, span: Span) -> bool {
        span.bits() & self.taken == 0
    }

    /// How many slots `span` would keep if it were moved by `shift`; recent ones count twice.
    fn kept(&self, span: Span, shift: isize) -> u32 {
        let kept = self.grid.shifted_hits(span, shift) & self.slots;
        kept.len() + (kept & Days::last(self.slots.newest() + RECENT_DAYS)).len()
    }
}
