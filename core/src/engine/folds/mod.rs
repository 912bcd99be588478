//! The folds of the log: one that needs no model, and those of habits and of conversation, which may.

mod checkpoint;
mod conversation;
mod recent;
mod replay;
mod vectors;

use alloc::format;
use core::ops::ControlFlow;

use serde::{Deserialize, Serialize};

pub(super) use self::{
    conversation::ConversationFold,
    recent::Routines,
    replay::{Replay, visit_log},
    vectors::{ModelUse, Vectors},
};
use self::{
    recent::Quotes,
    replay::{Fold, Saving},
};
use super::Engine;
use crate::{
    Actor, Error, Event, EventKey, EventKind, Moment, Settings,
    conversation::is_request,
    deeds::{Episodes, Pitfalls},
    embed::Vector,
    mining::{Act, ActKind, JobSlot, Miner},
    profile::Counters,
    replies::LastReplies,
    skills::{evaluator::Remarks, health::Health},
    state::{StateError, StateReader, StateWriter},
    store::Store,
    wire::EventView,
};

/// How the person works, and how their skills do.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct ModelFreeFold {
    pub counters: Counters,
    pub health: Health,
    pub remarks: Remarks,
    pub pitfalls: Pitfalls,
}

impl Fold for ModelFreeFold {
    const CHECKPOINT: &'static str = "conduct";

    fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        writer.put(self)
    }

    fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        reader.take().map(|model_free| *self = model_free)
    }
}

/// The miner, what was done for each request, and what was read from them lately.
pub(super) struct HabitsFold {
    miner: Miner<'static>,
    episodes: Episodes,
    replies: LastReplies,
    /// Dropped at each act.
    routines: Option<Routines>,
    quotes: Quotes,
}

impl Fold for HabitsFold {
    const CHECKPOINT: &'static str = "habits";

    fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.miner.save(writer)?;
        writer.put(&self.episodes)?;
        writer.put(&self.replies)
    }

    fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.miner.restore(reader)?;
        self.episodes = reader.take()?;
        reader.take().map(|replies| self.replies = replies)
    }
}

/// How `event`, which follows `replies`, is told from other acts, if it is one of the person's own acts at all.
pub(super) fn act_kind(event: &Event, replies: &LastReplies) -> Option<ActKind> {
    match (event.kind, event.actor) {
        (EventKind::Message, Actor::Human) => {
            is_request(&event.description, replies.previous_turn(event)).then_some(ActKind::Request)
        }
        (kind, actor) => ActKind::of(kind, actor),
    }
}

/// `event` as the miners see it.
pub(super) fn act<'a>(key: EventKey, kind: ActKind, event: &'a Event, vector: Option<&'a Vector>) -> Act<'a> {
    Act { vector, ..EventView::from(event).as_act(key, kind) }
}

/// The mined habits, with what it takes to turn their keys back into text.
pub(super) struct Mined<'e, S> {
    pub miner: &'e Miner<'static>,
    pub episodes: &'e Episodes,
    pub routines: &'e mut Option<Routines>,
    pub quotes: &'e mut Quotes,
    pub store: &'e mut S,
    pub vectors: &'e mut Vectors,
    pub settings: &'e Settings,
    pub model: ModelUse,
}

impl<S: Store> Mined<'_, S> {
    /// The job that `text` now belongs to.
    pub fn job_of(&mut self, kind: ActKind, text: &str) -> Result<Option<JobSlot>, Error> {
        self.vectors.job_of(self.store, self.miner.jobs(), kind, text, self.model)
    }
}

impl<S: Store> Engine<S> {
    /// Mines all that is new and saves a checkpoint, so that the next queries are quick.
    /// Queries mine for themselves; call this after an import.
    pub fn catch_up(&mut self, now: Moment) -> Result<(), Error> {
        self.call(|engine| {
            engine.fold_model_free(now, Saving::Now)?;
            engine.fold_habits(now, ModelUse::Allowed, Saving::Now)?;
            engine.fold_conversation(now, ModelUse::Allowed, Saving::Now)?;
            engine.vectors.flush(&mut engine.store);
            Ok(())
        })
    }

    /// Drops all that was computed from the log and computes it again. Decisions are kept.
    /// Returns how many events were replayed.
    pub fn rebuild(&mut self, now: Moment) -> Result<u64, Error> {
        self.call(|engine| {
            (engine.model_free, engine.habits, engine.conversation) = (None, None, None);
            engine.store.clear_cache()?;
            engine.catch_up(now)?;
            Ok(engine.model_free.as_ref().map_or(0, Replay::events))
        })
    }

    /// The model-free fold as of `now`.
    pub(super) fn model_free(&mut self, now: Moment) -> Result<&ModelFreeFold, Error> {
        self.fold_model_free(now, Saving::WhenDue)
    }

    /// The habits fold as of `now`. Avoiding the model, it stops at the first text with no vector.
    pub(super) fn mined(&mut self, now: Moment, model: ModelUse) -> Result<Mined<'_, S>, Error> {
        self.fold_habits(now, model, Saving::WhenDue)
    }

    fn fold_model_free(&mut self, now: Moment, saving: Saving) -> Result<&ModelFreeFold, Error> {
        let Self { store, settings, model_free, .. } = self;
        let kept = model_free.take();
        let recipe = || format!("{} {:?}", settings.enabled, settings.tools);
        let replay = model_free.insert(Replay::resume(kept, store, now.instant, recipe, ModelFreeFold::default)?);
        if settings.enabled {
            replay.advance(store, now.instant, saving, |model_free, _, key, event| {
                model_free.counters.observe(event, &settings.tools);
                model_free.health.observe(event);
                model_free.remarks.observe(key, event);
                model_free.pitfalls.observe(event, &settings.tools);
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(&replay.state)
    }

    fn fold_habits(&mut self, now: Moment, model: ModelUse, saving: Saving) -> Result<Mined<'_, S>, Error> {
        let Self { store, vectors, settings, habits, .. } = self;
        let (kept, info, threshold) = (habits.take(), vectors.info(), settings.similarity_threshold);
        let recipe = || format!("{} {info:?} {threshold:?} {:?}", settings.enabled, settings.tools);
        let blank = || HabitsFold {
            miner: Miner::owned(info, threshold),
            episodes: Episodes::default(),
            replies: LastReplies::default(),
            routines: None,
            quotes: Quotes::default(),
        };
        let replay = habits.insert(Replay::resume(kept, store, now.instant, recipe, blank)?);
        vectors.enter_epoch(replay.epoch());
        if settings.enabled {
            replay.advance(store, now.instant, saving, |habits, store, key, event| {
                let kind = act_kind(event, &habits.replies);
                let vector = match kind {
                    Some(ActKind::Request) => match vectors.of(store, &event.description, model)? {
                        None => return Ok(ControlFlow::Break(())),
                        vector => vector,
                    },
                    _ => None,
                };
                habits.replies.observe(event);
                habits.episodes.observe(key, event, &settings.tools);
                if let Some(kind) = kind {
                    habits.miner.observe(&act(key, kind, event, vector.as_ref()));
                    habits.routines = None;
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        vectors.flush_if_due(store);
        let HabitsFold { miner, episodes, routines, quotes, .. } = &mut replay.state;
        Ok(Mined { miner, episodes, routines, quotes, store, vectors, settings, model })
    }
}
