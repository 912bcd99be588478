//! Deciding which of a source's events are new.
//!
//! An event with an id is known by it, a dated one by its instant and identity, and an undated
//! one by its place in a sequence.

mod dated;
mod deferred;
pub(crate) mod twins;
mod undated;

use std::collections::HashMap;

use habitude_core::Event;
use habitude_core::store::Imported;

use self::dated::Claims;
pub(crate) use self::deferred::{Deferred, is_scattered};
use self::undated::Overlap;
use crate::backlog::log_is_full;
use crate::fault::Result;
use crate::records::{Gap, Logged, is_sequenced};
use crate::rows::Draft;
use crate::tombstones;

/// What is remembered of one source between its batches.
#[derive(Default)]
pub(crate) struct Source {
    claims: Claims,
    overlap: Overlap,
    has_added_undated: bool,
    /// Once set, it takes all the batches that follow.
    pub deferred: Option<Deferred>,
}

impl Source {
    /// Adds the new events of the source's next batch.
    pub(crate) fn import(&mut self, draft: &mut Draft<'_>, events: &[Event]) -> Result<Vec<Imported>> {
        let (outcomes, added) = self.judge(draft, events)?;
        draft.add_events(added).map(|()| outcomes)
    }

    /// What becomes of each event of the next batch, and the rows that the new ones are to have.
    fn judge(&mut self, draft: &mut Draft<'_>, events: &[Event]) -> Result<(Vec<Imported>, Vec<Logged>)> {
        let mut outcomes = vec![Imported::Stored; events.len()];
        self.judge_by_id(draft, events, &mut outcomes)?;
        self.claims.judge(draft, events, &mut outcomes)?;
        self.claims.judge_twins(draft, events, &mut outcomes)?;
        self.overlap.judge(draft, events, &mut outcomes)?;

        let mut added = Vec::new();
        for (event, outcome) in events.iter().zip(&mut outcomes).filter(|(_, outcome)| **outcome == Imported::Stored) {
            if tombstones::is_forgotten(draft, event)? {
                *outcome = Imported::Forgotten;
                continue;
            }
            let position = draft.meta.arrivals.next_imported().ok_or_else(log_is_full)?;
            self.claims.claim(position);
            let opens_run = is_sequenced(event) && !std::mem::replace(&mut self.has_added_undated, true);
            let resumes = opens_run.then(|| self.overlap.resumes());
            if let Some(mark) = self.overlap.erased_elsewhere(draft, event)? {
                // It keeps its place in the run, so that the next import follows the source past it.
                draft.gaps.put(&Gap { position, resumes, mark })?;
                *outcome = Imported::Forgotten;
            } else {
                added.push(Logged { position, resumes, event: event.clone() });
            }
        }
        Ok((outcomes, added))
    }

    fn judge_by_id(&mut self, draft: &Draft<'_>, events: &[Event], outcomes: &mut [Imported]) -> Result<()> {
        let last_id = draft.ids.last()?.map(|entry| entry.id);
        let mut in_batch = HashMap::new();
        for (event, outcome) in events.iter().zip(outcomes) {
            let Some(id) = &event.id else { continue };
            let stored = if Some(id) <= last_id.as_ref() { draft.event_with_id(id)? } else { None };
            let description = match &stored {
                Some(stored) => Some(&stored.event.description),
                None => in_batch.get(id).copied(),
            };
            match description {
                Some(description) if *description == event.description => *outcome = Imported::Duplicate,
                Some(_) => *outcome = Imported::Conflict,
                None if tombstones::is_forgotten(draft, event)? => *outcome = Imported::Forgotten,
                None => drop(in_batch.insert(id, &event.description)),
            }
            if let Some(stored) = stored.filter(|_| *outcome == Imported::Duplicate) {
                self.claims.claim(stored.position);
            }
        }
        Ok(())
    }
}
