//! How long the person waits before undoing a step. A pump that is switched on and then off needs that time between.

use habitude_core::{Actor, Selection};

use super::call::Call;
use crate::{Habitude, Result};

/// No workflow or trigger spans more.
const LONGEST_SECONDS: i64 = 3600;
/// As many as vote on a step's value.
const RECENT_TIMES: usize = 15;

impl Habitude {
    /// The median time, as `HH:MM:SS`, until the person makes `call` after the one of `earlier` that it replaces.
    /// `None` if it replaces none, or if the log never has the two together.
    pub(super) fn pause_between(&mut self, earlier: &[Call], call: &Call) -> Result<Option<String>> {
        let Some(first) = earlier.iter().rfind(|first| call.replaces(first)) else { return Ok(None) };
        let mut selection = Selection::default();
        selection.text = call.entity().map(String::from);
        let (mut began, mut pauses) = (None::<i64>, Vec::new());
        self.selected(&selection, |event| {
            let made = event.action.as_deref().filter(|_| event.actor == Actor::Human).and_then(Call::read);
            let Some((made, time)) = made.zip(event.time) else { return };
            let second = time.instant.millis() / 1000;
            if made == *call {
                pauses.extend(began.take().map(|began| second - began).filter(|pause| *pause <= LONGEST_SECONDS));
            }
            if made == *first {
                began = Some(second);
            }
        })?;
        let mut recent = pauses.split_off(pauses.len().saturating_sub(RECENT_TIMES));
        recent.sort_unstable();
        let clock = |pause: &i64| format!("{:02}:{:02}:{:02}", pause / 3600, pause / 60 % 60, pause % 60);
        Ok(recent.get(recent.len() / 2).map(clock))
    }
}
