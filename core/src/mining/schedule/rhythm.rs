//! When in the day a person does things at all: what a habit has to stand out from.

use super::grid::{QUARTERS_PER_DAY, Span};

/// An even spread is over the 16 hours that people are awake, wherever those lie.
const WAKING_QUARTERS: f32 = 64.0;
/// How many acts the even spread is worth beside those that were seen.
const EVEN_ACTS: f32 = 24.0;

/// The chance that an act falls in a given quarter of each hour.
pub(super) struct Rhythm([f32; 24]);

impl Rhythm {
    pub const EVEN: Self = Self([1.0 / WAKING_QUARTERS; 24]);

    /// The rhythm of `acts` by hour, blurred into the hours on either side so that the jobs of one
    /// sharp routine don't explain each other away. No hour is less likely than half the even spread.
    pub fn of(acts: [f32; 24]) -> Self {
        let total: f32 = acts.iter().sum();
        Self(core::array::from_fn(|hour| {
            let blurred = (acts[(hour + 23) % 24] + 2.0 * acts[hour] + acts[(hour + 1) % 24]) / 4.0;
            ((blurred / 4.0 + EVEN_ACTS / WAKING_QUARTERS) / (total + EVEN_ACTS)).max(0.5 / WAKING_QUARTERS)
        }))
    }

    /// The chance that an act falls within `span`.
    pub fn share(&self, span: Span) -> f32 {
        span.quarters().map(|quarter| self.0[quarter % QUARTERS_PER_DAY / 4]).sum()
    }
}
