//! The call that gives the work profile.

use super::Engine;
use crate::{Error, Moment, ledger::Ledger, profile::Profile, store::Store};

impl<S: Store> Engine<S> {
    /// How the person works as of `now`, with their verdicts applied. It never loads the model.
    pub fn profile(&mut self, now: Moment) -> Result<Profile, Error> {
        self.call(|engine| {
            let ledger = Ledger::load(&mut engine.store)?;
            let min_confidence = engine.settings.min_confidence;
            Ok(engine.model_free(now)?.counters.profile(now, min_confidence, &|pattern| ledger.judge(pattern)))
        })
    }
}
