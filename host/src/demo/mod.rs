//! A store to try things on.

mod person;

use serde::Serialize;

use crate::{Error, ErrorKind, Habitude, Result, household::Embeds};

/// What was stored of a generated person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Demo {
    /// How many weeks their log covers, up to now.
    pub weeks: u32,
    /// How many events it has.
    pub events: usize,
    /// The name of the embedder that read them.
    pub embedder: &'static str,
}

impl Habitude {
    /// Stores and mines the log of a generated person; another `seed` gives other days, times and wordings.
    /// Generated events never join real ones, so a store that has events is a conflict.
    pub fn load_demo(&mut self, seed: u64) -> Result<Demo> {
        let (engine, now) = (self.household.engine(&self.session, Embeds::Maybe)?, self.session.now());
        if engine.event_count()? > 0 {
            return Err(Error::new(ErrorKind::Conflict, "the store has events; the demo needs an empty one"));
        }
        let events = person::live(seed, now, &self.session.zone);
        let demo = Demo { weeks: person::WEEKS.unsigned_abs(), events: events.len(), embedder: engine.embedder().name };
        engine.begin_import()?;
        engine.import(events)?.into_iter().try_for_each(|fate| fate.map(drop))?;
        engine.catch_up(now)?;
        Ok(demo)
    }
}
