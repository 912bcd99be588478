//! Storing one event as it happens.

use std::hash::{BuildHasher, RandomState};

use habitude_core::{Actor, Event, EventKind, Message, Moment, Run, conversation::Signal, store::Imported};
use serde::Serialize;

use crate::{Error, Habitude, Result, child, event_json, household::Embeds};

/// What became of an event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Recorded {
    /// Its id; `None` if the config keeps it out.
    pub id: Option<String>,
}

impl Habitude {
    /// Stores `event` durably, dated now unless it has a time. It never loads the model.
    ///
    /// The same `id` and description again is stored once; the same `id` with another description is a conflict.
    pub fn record(&mut self, mut event: Event) -> Result<Recorded> {
        // What a skill's runner does must never be learned as the person's habit.
        if event.actor == Actor::Human && child::is_unattended() {
            event.actor = Actor::Automation;
        }
        // Nor may a state that it reports set a trigger off.
        if event.kind == EventKind::State && child::is_unattended() {
            event.channel = Some(Run::CHANNEL.into());
        }
        let id = self.with_engine(Embeds::Never, |engine, now| {
            if event.time.is_none() {
                event.time = Some(now);
                event.at_midnight = event.is_date_only();
            }
            if let Some(id) = event.id.clone() {
                return Ok((engine.record_unique(event)? != Imported::Ignored).then_some(id));
            }
            let id = new_id(now);
            event.id = Some(id.clone());
            Ok(engine.record(event)?.then_some(id))
        })?;
        Ok(Recorded { id })
    }

    /// [`record`](Self::record)s an event given as a JSON object, for the `user` that it names if any.
    pub fn record_json(&mut self, json: &str) -> Result<Recorded> {
        let parse = |this: &Self| event_json::parse(json, &this.session.zone).map_err(Error::bad_input);
        let entry = parse(self)?;
        match entry.user {
            // A local time is read in that user's zone.
            Some(user) => self.for_user(Some(&user), |this| this.record(parse(this)?.event)),
            None => self.record(entry.event),
        }
    }

    /// Stores one exchange with an assistant, and returns the signal in what the person `said`.
    /// `history` is the conversation before it, oldest first.
    pub fn analyze(&mut self, said: &str, reply: &str, history: &[Message]) -> Result<Option<Signal>> {
        self.with_engine(Embeds::Never, |engine, now| engine.analyze(said, reply, history, now))
    }
}

/// Ids that rise with time land on one page of the index, which spares the disk.
pub fn new_id(now: Moment) -> String {
    format!("{:011x}{:012x}", now.instant.millis().max(0), RandomState::new().hash_one(now) >> 16)
}
