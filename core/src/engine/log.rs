//! Putting events into the log, and reading them back.

use alloc::{format, string::String, vec::Vec};
use core::ops::ControlFlow;

use super::{Engine, folds::ModelUse};
use crate::{
    Actor, Error, Event, EventKind, Moment,
    mining::Cue,
    pattern::short_id,
    privacy,
    replies::LastReplies,
    runs::Echoes,
    store::{Imported, Store},
    text,
};

impl<S: Store> Engine<S> {
    /// What would be stored of `event`: it is checked, redacted and cut to size.
    /// `None` means that the settings keep it out.
    pub fn admit(&self, event: Event) -> Result<Option<Event>, Error> {
        privacy::admit(event, &self.settings, &self.replies)
    }

    /// Stores one event durably, with one sync and no model. Returns false if the settings keep
    /// it out. A repeated `id` is sorted out later; [`Engine::record_unique`] tells at once.
    pub fn record(&mut self, event: Event) -> Result<bool, Error> {
        let Some(event) = self.admit(event)? else { return Ok(false) };
        self.call(|engine| engine.append(&event).map(|()| true))
    }

    /// Stores an admitted event, and notes the reply that it holds.
    pub(super) fn append(&mut self, event: &Event) -> Result<(), Error> {
        self.store.append(event)?;
        self.replies.observe(event);
        Ok(())
    }

    /// Like [`Engine::record`], but looks the event's `id` up first. A duplicate is not stored,
    /// and the same `id` with another description is an [`Error::Conflict`].
    pub fn record_unique(&mut self, event: Event) -> Result<Imported, Error> {
        let Some(event) = self.admit(event)? else { return Ok(Imported::Ignored) };
        self.call(|engine| {
            if let Some(id) = &event.id
                && let Some(stored) = engine.store.event_with_id(id)?
            {
                // An answer that was a secret is no longer known for one when it is sent again.
                return if stored.description == event.description || stored.description == privacy::MARK {
                    Ok(Imported::Duplicate)
                } else {
                    let (id, description) = (text::one_line(id), text::excerpt(&stored.description, 60));
                    Err(Error::Conflict(format!(
                        "the id \"{id}\" already belongs to \"{description}\"; use another id"
                    )))
                };
            }
            engine.append(&event)?;
            Ok(Imported::Stored)
        })
    }

    /// Starts importing one source, such as a file. Follow with [`Engine::import`] for each batch,
    /// and [`Engine::catch_up`] after the last source.
    pub fn begin_import(&mut self) -> Result<(), Error> {
        // A source must be redacted alike however often it is imported.
        self.replies = LastReplies::default();
        self.call(|engine| Ok(engine.store.begin_import()?))
    }

    /// Stores the source's next events, and says what became of each. Repeats within the source
    /// are kept, while importing it again adds nothing.
    pub fn import(&mut self, events: Vec<Event>) -> Result<Vec<Result<Imported, Error>>, Error> {
        let mut admitted = Vec::with_capacity(events.len());
        let mut fates: Vec<_> = events
            .into_iter()
            .map(|event| match self.admit(event)? {
                Some(event) => {
                    self.replies.observe(&event);
                    admitted.push(event);
                    Ok(Imported::Stored)
                }
                None => Ok(Imported::Ignored),
            })
            .collect();
        if !admitted.is_empty() {
            let stored = self.call(|engine| Ok(engine.store.import(&admitted)?))?;
            for (fate, stored) in fates.iter_mut().filter(|fate| **fate == Ok(Imported::Stored)).zip(stored) {
                *fate = Ok(stored);
            }
        }
        Ok(fates)
    }

    /// How many events are stored.
    pub fn event_count(&mut self) -> Result<u64, Error> {
        self.call(|engine| Ok(engine.store.count_through(None)?.events))
    }

    /// Visits every event in time order, with the id of the job that it now belongs to.
    pub fn events(
        &mut self,
        now: Moment,
        mut visit: impl FnMut(&Event, Option<String>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.call(|engine| {
            let mut mined = engine.mined(now, ModelUse::Allowed)?;
            let jobs = mined.miner.jobs();
            // `visit` may wait long on its reader, and no snapshot should wait with it.
            mined.store.release();
            let mut echoes = Echoes::default();
            mined.visit_jobs(now.instant, |_, event, job| match echoes.observe(event) {
                // With no id, the actor is part of what tells an import that it has the event already.
                true if event.id.is_some() => visit(&Event { actor: Actor::Automation, ..event.clone() }, None),
                true => visit(event, None),
                false if event.kind == EventKind::State => {
                    visit(event, Some(short_id(Cue::state_id(&event.description))))
                }
                false => visit(event, job.and_then(|(_, slot)| jobs.get(slot)).map(|job| short_id(job.id()))),
            })
        })
    }
}
