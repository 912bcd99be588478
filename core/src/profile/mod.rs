//! The work profile: how the person works, in eight dimensions.

mod report;

use alloc::vec::Vec;

pub use report::{FollowThrough, Need, Profile, Recommendation, Totals};
use serde::{Deserialize, Serialize};

use crate::{Confidence, Event, Moment, Pattern, ToolCategories, pattern::Judge};

/// All that the profile remembers: a bounded, deterministic fold of the log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counters {}

impl Counters {
    /// Counts one event. Events come in time order, undated ones first.
    pub fn observe(&mut self, _event: &Event, _tools: &ToolCategories) {}

    /// Every behavior, however weak, and the insights that build on the strong ones.
    pub fn patterns(&self, _now: Moment, _min_confidence: Confidence, _judge: Judge) -> Vec<Pattern> {
        Vec::new()
    }

    /// The profile made of the patterns that reach `min_confidence`.
    pub fn profile(&self, _now: Moment, _min_confidence: Confidence, _judge: Judge) -> Profile {
        Profile::default()
    }
}
