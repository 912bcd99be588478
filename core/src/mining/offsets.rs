//! How the person's clock stood lately, which places the sun on it.

use heapless::Deque;
use serde::{Deserialize, Serialize};

use crate::{LocalDay, Moment, UtcOffset};

/// The latest changes of offset, each with its first day.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Offsets(Deque<(LocalDay, UtcOffset), 16>);

impl Offsets {
    pub fn observe(&mut self, time: Moment) {
        if self.0.back().is_none_or(|(_, offset)| *offset != time.offset) {
            if self.0.is_full() {
                self.0.pop_front();
            }
            self.0.push_back((time.day(), time.offset)).ok();
        }
    }

    pub fn on(&self, day: LocalDay) -> Option<UtcOffset> {
        self.0.iter().rfind(|(since, _)| *since <= day).or(self.0.front()).map(|(_, offset)| *offset)
    }
}
