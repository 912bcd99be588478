//! The work profile: how the person works, in eight dimensions.
//!
//! Each event updates the summary of its session (`history`). Everything else is worked out when asked
//! for: the `dimensions` turn recent sessions into observations, an `observation` earns its confidence, and
//! `insights` and `advice` build on the strong ones. Each observation says whose trait it is, the person's or
//! their agent's, and whether it is usual; those two decide what is shown first.

mod advice;
mod analysis;
pub(crate) mod call;
mod dimensions;
mod history;
mod identity;
mod insights;
mod measure;
mod observation;
mod report;
#[cfg(test)]
mod tests;
mod wording;

use alloc::{string::String, vec::Vec};

pub(crate) use analysis::Traits;
pub use report::{FollowThrough, Need, Profile, Recommendation, Totals};
use serde::{Deserialize, Serialize};

use self::{analysis::Analysis, history::History};
use crate::{Confidence, Event, Moment, Pattern, ToolCategories, pattern::Judge};

/// All that the profile remembers: a bounded, deterministic fold of the log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counters(History);

impl Counters {
    /// Counts one event. Events come in time order, undated ones first.
    pub fn observe(&mut self, event: &Event, tools: &ToolCategories) {
        self.0.observe(event, tools);
    }

    /// Every behavior, however weak, and the insights that build on the strong ones; the most distinctive first.
    pub fn patterns(&self, now: Moment, min_confidence: Confidence, judge: Judge) -> Vec<Pattern> {
        Analysis::new(&self.0, now.instant, min_confidence, judge).into_patterns()
    }

    /// The profile made of the patterns that reach `min_confidence`.
    pub fn profile(&self, now: Moment, min_confidence: Confidence, judge: Judge) -> Profile {
        Analysis::new(&self.0, now.instant, min_confidence, judge).profile()
    }

    /// The [`Profile::summary`] alone, for a fraction of the work. `known` keeps most of that for the next call.
    pub fn summary(&self, known: &mut Traits, now: Moment, min_confidence: Confidence, judge: Judge) -> String {
        known.summary(&self.0, now.instant, min_confidence, judge)
    }
}
