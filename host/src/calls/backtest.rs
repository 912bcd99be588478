//! Measuring the guesses of the forecast on a log, without storing it.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fmt,
};

use habitude_core::{Trial, embed::Embedder};

use crate::{Answer, Error, Habitude, Result, event_json, session::Session};

/// Each user has a miner of their own in memory.
const MAX_USERS: usize = 64;

/// A blank engine for each user that a log names.
pub struct Backtest {
    session: Session,
    embedder: Box<dyn Embedder>,
    backtests: BTreeMap<Option<String>, habitude_core::Backtest>,
}

impl Habitude {
    /// Starts a backtest, with this household's config and embedder and none of its events.
    pub fn backtest(&mut self) -> Result<Backtest> {
        Ok(Backtest { session: self.session.clone(), embedder: self.household.embedder()?, backtests: BTreeMap::new() })
    }
}

impl Backtest {
    /// Guesses the event in `json`, and then learns from it. A blank line gets no guesses.
    /// After [bad input](crate::ErrorKind::BadInput) the backtest can go on.
    pub fn replay(&mut self, json: &str) -> Result<Answer<Trial>> {
        if json.trim().is_empty() {
            return Ok(Answer::default());
        }
        let entry = event_json::parse(json, &self.session.zone).map_err(Error::bad_input)?;
        let is_full = self.backtests.len() == MAX_USERS;
        let backtest = match self.backtests.entry(entry.user.or_else(|| self.session.options.user.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(_) if is_full => {
                let why = format!("the file has more users than the limit of {MAX_USERS}; split it by user");
                return Err(Error::bad_input(why));
            }
            Entry::Vacant(new) => {
                let settings = self.session.for_user(new.key().as_deref())?.config.settings;
                new.insert(habitude_core::Backtest::new(self.embedder.info(), settings))
            }
        };
        Ok(Answer::new(backtest.replay(entry.event, self.embedder.as_mut())?, None))
    }
}

impl fmt::Debug for Backtest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Backtest").finish_non_exhaustive()
    }
}
