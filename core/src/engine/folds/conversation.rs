//! The fold of what the person said. With the sentence model it reads by meaning.

use alloc::format;
use core::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::{
    ModelUse, Replay, Vectors,
    replay::{Fold, Pace, Saving, hurry_after, is_up},
    visit_log,
};
use crate::{
    Error, Event, EventKey, Moment,
    conversation::Lessons,
    embed::EmbedError,
    engine::Engine,
    reader::{MeaningReader, Reader},
    rules::Candidates,
    state::{StateError, StateReader, StateWriter},
    store::Store,
};

/// What the person has taught, and what may become rules.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::engine) struct ConversationFold {
    pub lessons: Lessons,
    pub candidates: Candidates,
}

impl Fold for ConversationFold {
    fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        writer.put(self)
    }

    fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        reader.take().map(|conversation| *self = conversation)
    }
}

impl ConversationFold {
    pub fn observe(&mut self, key: EventKey, event: &Event, reader: &mut dyn Reader) -> Result<(), Error> {
        let (session, remarks) = self.lessons.observe(key, event, reader)?;
        remarks.iter().for_each(|remark| self.candidates.observe(remark, key, session, event.project.as_deref()));
        Ok(())
    }
}

impl Vectors {
    /// A reader by these vectors. Avoiding the model, it goes by words where none is stored.
    pub fn reader(&mut self, store: &mut impl Store, model: ModelUse) -> impl Reader {
        MeaningReader { embedder: self.info(), embed: move |text: &str| self.of(store, text, model) }
    }
}

impl<S: Store> Engine<S> {
    /// The conversation as of `now`.
    pub(in crate::engine) fn conversation(&mut self, now: Moment) -> Result<&ConversationFold, Error> {
        Ok(&self.fold_conversation(now, ModelUse::Allowed, Saving::WhenDue)?.0.state)
    }

    /// Looks at the conversation as of `now` without the model. From the first turn that has no vectors, it is read
    /// by words into a copy, so that nothing is missed now and the model still reads it later.
    pub(in crate::engine) fn conversation_unaided<T>(
        &mut self,
        now: Moment,
        look: impl FnOnce(&ConversationFold) -> T,
    ) -> Result<T, Error> {
        let (replay, is_held_up) = self.fold_conversation(now, ModelUse::Avoided, Saving::WhenDue)?;
        if !is_held_up || replay.is_cut_off() {
            return Ok(look(&replay.state));
        }
        let (mut copy, last, events) = (replay.state.clone(), replay.last(), replay.events());
        let Self { store, vectors, hurry, .. } = self;
        let hurry = hurry_after(store, events, hurry.as_deref())?;
        visit_log(store, last, now.instant, |store, key, event| {
            if is_up(hurry, key) {
                return Ok(ControlFlow::Break(()));
            }
            copy.observe(key, event, &mut vectors.reader(store, ModelUse::Avoided)).map(ControlFlow::Continue)
        })?;
        Ok(look(&copy))
    }

    /// Also returns whether it stopped at a turn that needs the model.
    pub(super) fn fold_conversation(
        &mut self,
        now: Moment,
        model: ModelUse,
        saving: Saving,
    ) -> Result<(&Replay<ConversationFold>, bool), Error> {
        let Self { store, vectors, settings, conversation, hurry, .. } = self;
        let pace = Pace { now: now.instant, saving, hurry: hurry.as_deref() };
        let (kept, embedder, mut is_held_up) = (conversation.take(), vectors.info(), false);
        let recipe = || format!("{} {embedder:?}", settings.enabled);
        // Some calls read by words even where there is a model, and must not replace its checkpoints.
        let name = if embedder.costly { "conversation" } else { "conversation-by-words" };
        let replay =
            conversation.insert(Replay::resume(kept, name, store, now.instant, recipe, ConversationFold::default)?);
        vectors.enter_epoch(replay.epoch());
        if settings.enabled {
            replay.advance(store, pace, ConversationFold::default, |conversation, store, key, event| {
                let embed = |text: &str| {
                    let vector = vectors.of(store, text, model)?;
                    is_held_up = vector.is_none();
                    Ok(Some(vector.ok_or_else(|| EmbedError::new("no vector is stored"))?))
                };
                match conversation.observe(key, event, &mut MeaningReader { embedder, embed }) {
                    Err(_) if is_held_up => Ok(ControlFlow::Break(())),
                    observed => observed.map(ControlFlow::Continue),
                }
            })?;
        }
        vectors.flush_if_due(store);
        Ok((replay, is_held_up))
    }
}
