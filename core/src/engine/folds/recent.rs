//! What was lately read from the habits fold, and is kept beside it for the next call.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use super::vectors::ModelUse;
use crate::{Error, Event, EventKey, Moment, habit::Habit, ledger::Entry, store::EventLog};

/// Enough for the routines, which are read on every turn.
const MOST_QUOTES: usize = 192;
const MOST_QUOTE_BYTES: usize = 512;

/// What a step takes from one event.
#[derive(Clone)]
pub(in crate::engine) struct Quote {
    pub description: String,
    pub action: Option<String>,
    pub category: Option<String>,
    pub channel: Option<String>,
}

/// The quotes that were read lately. An event never changes within an epoch.
#[derive(Default)]
pub(in crate::engine) struct Quotes(BTreeMap<EventKey, Quote>);

impl Quotes {
    /// What the event at `key` says.
    pub fn of(&mut self, store: &mut impl EventLog, key: EventKey) -> Result<Option<Quote>, Error> {
        let Self(known) = self;
        if let Some(quote) = known.get(&key) {
            return Ok(Some(quote.clone()));
        }
        let Some(event) = store.event(key)? else { return Ok(None) };
        let Event { description, action, category, channel, .. } = event;
        let quote = Quote { description, action, category, channel };
        if known.len() == MOST_QUOTES {
            known.clear();
        }
        if quote.description.len() + quote.action.as_ref().map_or(0, String::len) <= MOST_QUOTE_BYTES {
            known.insert(key, quote.clone());
        }
        Ok(Some(quote))
    }
}

/// The routines as last worked out, with all that they depend on besides the miner.
pub(in crate::engine) struct Routines {
    pub quarter_hour: Moment,
    pub decisions: Vec<Entry>,
    pub model: ModelUse,
    pub habits: Vec<Habit>,
    /// What the prompt block says of them.
    pub lines: Option<Vec<String>>,
}
