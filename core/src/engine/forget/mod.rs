//! Erasing events and all that came of them.

mod scrub;
mod secrets;
mod selection;

use alloc::{string::String, vec::Vec};
use core::ops::ControlFlow;

pub use selection::Selection;

use self::selection::Picker;
use super::{Engine, folds::visit_log};
use crate::{
    Error, Event, Moment, Timestamp,
    store::{Store, StoreError},
};

/// What [`Engine::forget`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forgotten {
    /// How many events were erased.
    pub events: u64,
    /// Approved skills that still hold the text. They are the user's own files, so they are left.
    pub skills: Vec<String>,
}

impl<S: Store> Engine<S> {
    /// Visits the events that [`Engine::forget`] would erase, changing nothing.
    pub fn selected(&mut self, selection: &Selection, now: Moment, mut visit: impl FnMut(&Event)) -> Result<(), Error> {
        self.call(|engine| {
            let picker = engine.picker(selection, now)?;
            visit_log(&mut engine.store, None, Timestamp::MAX, |_, key, event| {
                if picker.picks(key, event) {
                    visit(event);
                }
                Ok(ControlFlow::Continue(()))
            })
        })
    }

    /// Erases the selected events and all that came of them. Importing them again doesn't bring
    /// them back, while new occurrences are recorded. If nothing matches, nothing is written.
    pub fn forget(&mut self, selection: &Selection, now: Moment) -> Result<Forgotten, Error> {
        self.call(|engine| {
            let picker = engine.picker(selection, now)?;
            engine.erase_picked(&picker, |store| store.erase(&mut |key, event| picker.picks(key, event)))
        })
    }

    /// `erase` takes the picked events out of the store, and counts them.
    fn erase_picked(
        &mut self,
        picker: &Picker,
        erase: impl FnOnce(&mut S) -> Result<u64, StoreError>,
    ) -> Result<Forgotten, Error> {
        let doomed = self.doomed(picker)?;
        let (mut events, mut skills) = (0, Vec::new());
        // Decisions go first: erasing the events also wipes the bytes of replaced records.
        if self.scrub(&doomed, &mut skills)? || doomed.may_be_in(&mut self.store)? {
            events = erase(&mut self.store)?;
            self.drop_folds();
            // Another process may have made a proposal in between.
            if self.scrub(&doomed, &mut skills)? {
                self.store.erase(&mut |_, _| false)?;
            }
        }
        skills.sort();
        skills.dedup();
        Ok(Forgotten { events, skills })
    }
}
