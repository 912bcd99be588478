//! The part of a day, or the whole days, that a slot spans.

use core::fmt;

use crate::{MinuteOfDay, time::MINUTES_PER_DAY};

/// How long a skill's slot counts as open: the default time by which it may be late.
pub(super) const START_MINUTES: u16 = 30;

/// Displays as it follows a habit's days: `, 08:45 to 09:30`, ` at 09:00` or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hours {
    /// When it opens, and for how many minutes.
    Window(MinuteOfDay, u16),
    /// When a skill starts.
    At(MinuteOfDay),
    /// So many whole days.
    Days(u8),
}

impl Hours {
    /// The longest slot.
    pub const MOST_DAYS: i32 = 5;

    pub fn opens(self) -> MinuteOfDay {
        match self {
            Self::Window(opens, _) | Self::At(opens) => opens,
            Self::Days(_) => MinuteOfDay::wrapping(0),
        }
    }

    pub fn minutes(self) -> u16 {
        match self {
            Self::Window(_, minutes) => minutes,
            Self::At(_) => START_MINUTES,
            Self::Days(days) => u16::from(days).saturating_mul(MINUTES_PER_DAY),
        }
    }
}

impl fmt::Display for Hours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Window(opens, minutes) => {
                write!(f, ", {opens} to {}", MinuteOfDay::wrapping(i64::from(opens.get()) + i64::from(minutes)))
            }
            Self::At(time) => write!(f, " at {time}"),
            Self::Days(_) => Ok(()),
        }
    }
}

/// To the nearest quarter of an hour of the same day.
pub(super) fn rounded(time: MinuteOfDay) -> MinuteOfDay {
    MinuteOfDay::wrapping(((i64::from(time.get()) + 7) / 15 * 15).min(23 * 60 + 45))
}

/// The span that holds most of the sorted `values`, in whole `step`s and at most `widest`: its start and its width.
/// It reaches two and a half standard deviations to each side, since the next value may lie beyond those seen.
#[cfg(feature = "alloc")]
pub(super) fn fitted_span(values: &[i32], step: i32, widest: i32) -> Option<(i32, i32)> {
    let within = |first: usize| &values[first..values.partition_point(|value| *value < values[first] + widest)];
    let cluster = (0..values.len()).map(within).max_by_key(|cluster| cluster.len())?;
    let mean = cluster.iter().sum::<i32>() as f32 / cluster.len() as f32;
    let squares: f32 = cluster.iter().map(|value| (*value as f32 - mean) * (*value as f32 - mean)).sum();
    let reach = (2.5 * libm::sqrtf(squares / (cluster.len().max(2) - 1) as f32)).max(15.0);
    let (first, end) =
        (libm::floorf((mean - reach) / step as f32) as i32, libm::ceilf((mean + reach) / step as f32) as i32);
    Some(match (end - first) * step {
        width if width <= widest => (first * step, width),
        _ => (libm::roundf((mean - widest as f32 / 2.0) / step as f32) as i32 * step, widest),
    })
}
