//! Secrets that only the log can show: answers to another process's question, and what older rules let through.

use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::ControlFlow;

use super::{Forgotten, selection::Picker};
use crate::{
    Error, Event, EventKey, Timestamp,
    engine::{Engine, folds::visit_log},
    privacy,
    replies::LastReplies,
    store::Store,
    time::SESSION_GAP_MILLIS,
};

impl<S: Store> Engine<S> {
    /// Redacts the stored events by today's rules. What was learned from the old text is erased, as by
    /// [`Engine::forget`], and the result counts the events that changed. They all change at once or none does.
    pub fn redact_stored(&mut self) -> Result<Forgotten, Error> {
        self.call(|engine| {
            let (mut changed, mut replies) = (BTreeMap::new(), LastReplies::default());
            visit_log(&mut engine.store, None, Timestamp::MAX, |_, key, event| {
                changed.extend(privacy::redacted_again(event, &replies).map(|redacted| (key, redacted)));
                replies.observe(event);
                Ok(ControlFlow::Continue(()))
            })?;
            if changed.is_empty() {
                return Ok(Forgotten::default());
            }
            let picker = Picker::of_keys(changed.keys().copied().collect());
            engine.erase_picked(&picker, |store| store.replace(&mut |key, _| changed.get(&key).cloned()))
        })
    }

    /// Reads the recent replies from the log if `event` could be a secret that one of them asked for.
    /// A hook's process has heard none of them.
    pub(in crate::engine) fn recall_question(&mut self, event: &Event) {
        let Some(time) = event.trusted_time().filter(|_| privacy::may_answer_with_secret(event)) else { return };
        let since = Timestamp::from_millis(time.instant.millis().saturating_sub(SESSION_GAP_MILLIS));
        let mut turns = Vec::new();
        // A store that can't be read must not lose the event.
        let read = self.call(|engine| {
            visit_log(
                &mut engine.store,
                Some(EventKey { instant: since, position: 0 }),
                time.instant,
                |_, _, earlier| {
                    turns.extend((earlier.kind == event.kind).then(|| earlier.clone()));
                    Ok(ControlFlow::Continue(()))
                },
            )
        });
        if read.is_ok() {
            turns.iter().for_each(|turn| self.replies.observe(turn));
        }
    }
}
