//! Storing one event as it happens.

use std::hash::{BuildHasher, RandomState};

use anyhow::Result;
use habitude_core::{Actor, Engine, Event, Moment, store::Imported};
use habitude_redb::DataDir;

/// Stores `event`, dated `now` unless it has a time, and returns its id; `None` if the config
/// keeps it out.
pub fn store(engine: &mut Engine<DataDir>, mut event: Event, now: Moment) -> Result<Option<String>> {
    event.time.get_or_insert(now);
    // What a skill's runner does must never be learned as the person's habit.
    if event.actor == Actor::Human && std::env::var_os(crate::child::UNATTENDED).is_some() {
        event.actor = Actor::Automation;
    }
    if let Some(id) = event.id.clone() {
        return Ok((engine.record_unique(event)? != Imported::Ignored).then_some(id));
    }
    let id = new_id(now);
    event.id = Some(id.clone());
    Ok(engine.record(event)?.then_some(id))
}

/// Ids that rise with time land on one page of the index, which spares the disk.
pub fn new_id(now: Moment) -> String {
    format!("{:011x}{:012x}", now.instant.millis().max(0), RandomState::new().hash_one(now) >> 16)
}
