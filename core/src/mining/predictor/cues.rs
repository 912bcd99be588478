//! The ways in which an earlier act's setting can be like the present one.

use super::{Clock, Setting};
use crate::time::MINUTES_PER_DAY;

const FRIDAY: u8 = 5;

pub(super) const CUES: usize = 15;

/// Under each cue, the `n`th latest act that matches has a vote of `1/(1 + n/reach)²`.
pub(super) const REACHES: [f32; CUES] =
    [10.0, 200.0, 8.0, 8.0, 6.0, 4.0, 8.0, 12.0, 30.0, 20.0, 20.0, 12.0, 30.0, 12.0, 12.0];

/// The cue for "the same project, or none": in effect, what was done here lately.
pub(super) const HERE: usize = 0;

/// The cues under which `then` is like `now`, as bits.
pub(super) fn matching(then: &Setting, now: &Setting) -> u16 {
    let (a, b) = (&then.lead, &now.lead);
    let (same_project, same_job_before) = (a.project == b.project, a.jobs[0] == b.jobs[0]);
    let Likeness { minutes_apart, pauses_apart, same_weekday, same_part_of_week } = Likeness::of(then.clock, now.clock);
    let cues: [bool; CUES] = [
        same_project,
        true,
        same_job_before,
        a.jobs[1] == b.jobs[1],
        a.jobs == b.jobs,
        same_project && a.items[0] == b.items[0],
        a.argument == b.argument,
        a.items[1] == b.items[1],
        minutes_apart < 45,
        minutes_apart < 15,
        minutes_apart < 90 && same_part_of_week,
        minutes_apart < 150 && same_weekday,
        pauses_apart <= 2,
        same_job_before && pauses_apart <= 3,
        same_job_before && minutes_apart < 120,
    ];
    cues.iter().enumerate().fold(0, |bits, (cue, matches)| bits | u16::from(*matches) << cue)
}

/// The cues among `bits`.
pub(super) fn among(mut bits: u16) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let cue = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(cue)
    })
}

/// How two clocks compare.
struct Likeness {
    minutes_apart: u16,
    pauses_apart: u8,
    same_weekday: bool,
    same_part_of_week: bool,
}

impl Likeness {
    /// An act with no time is like the others with none, and like no other.
    fn of(a: Option<Clock>, b: Option<Clock>) -> Self {
        match (a, b) {
            (Some(a), Some(b)) => Self {
                minutes_apart: a.minute.minutes_from(b.minute),
                pauses_apart: a.pause.0.abs_diff(b.pause.0),
                same_weekday: a.weekday == b.weekday,
                same_part_of_week: (a.weekday > FRIDAY) == (b.weekday > FRIDAY),
            },
            (None, None) => Self { minutes_apart: 0, pauses_apart: 0, same_weekday: true, same_part_of_week: true },
            _ => Self {
                minutes_apart: MINUTES_PER_DAY,
                pauses_apart: u8::MAX,
                same_weekday: false,
                same_part_of_week: false,
            },
        }
    }
}
