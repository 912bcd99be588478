//! Finds what the person keeps reviewing, as habits that carry a rubric.

use alloc::vec::Vec;

use super::Engine;
use crate::{
    Error, Moment,
    habit::{Habit, Rubric},
    ledger::Ledger,
    store::Store,
};

impl<S: Store> Engine<S> {
    /// Reads a bounded number of remarks by key, and needs no model.
    pub(super) fn review_habits(&mut self, ledger: &Ledger, now: Moment) -> Result<Vec<Habit>, Error> {
        let lookback_days = self.settings.lookback_days;
        let mut habits = Vec::new();
        for subject in self.model_free(now)?.remarks.subjects(now, lookback_days) {
            let events = subject.keys.iter().filter_map(|key| self.store.event(*key).transpose());
            if let Some(habit) = Rubric::habit(subject.term, &events.collect::<Result<Vec<_>, _>>()?, now) {
                let entry = ledger.get(&habit.pattern.id);
                habits.push(habit.decided(entry));
            }
        }
        Ok(habits)
    }
}
