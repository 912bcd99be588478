//! The two folds of the log: one that needs no model, and that of habits, which may.

mod checkpoint;
mod recent;
mod replay;
mod vectors;

use alloc::format;
use core::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use self::{
    recent::Quotes,
    replay::{Fold, Saving},
};
pub(super) use self::{
    recent::Routines,
    replay::{Replay, visit_log},
    vectors::{ModelUse, Vectors},
};
use super::Engine;
use crate::{
    Actor, Error, Event, EventKey, EventKind, Moment, Settings,
    conversation::{self, Lessons},
    deeds::{Episodes, Pitfalls},
    embed::Vector,
    mining::{Act, ActKind, JobSlot, Miner},
    occurrences::Occurrences,
    profile::Counters,
    replies::LastReplies,
    runs::Echoes,
    skills::{evaluator::Remarks, health::Health},
    state::{StateError, StateReader, StateWriter},
    store::Store,
    wire::EventView,
};

/// How the person works, what they have said that they want, and how their skills do.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct ModelFreeFold {
    pub counters: Counters,
    pub lessons: Lessons,
    pub health: Health,
    pub remarks: Remarks,
    pub pitfalls: Pitfalls,
    echoes: Echoes,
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
    echoes: Echoes,
    occurrences: Occurrences,
    /// Dropped at each act.
    routines: Option<Routines>,
    quotes: Quotes,
}

impl Fold for HabitsFold {
    const CHECKPOINT: &'static str = "habits";

    fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.miner.save(writer)?;
        writer.put(&self.episodes)?;
        writer.put(&(&self.echoes, &self.occurrences))?;
        writer.put(&self.replies)
    }

    fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.miner.restore(reader)?;
        self.episodes = reader.take()?;
        (self.echoes, self.occurrences) = reader.take()?;
        reader.take().map(|replies| self.replies = replies)
    }
}

/// How `event`, which follows `replies`, is told from other acts, if it is one of the person's own acts at all.
pub(super) fn act_kind(event: &Event, replies: &LastReplies) -> Option<ActKind> {
    match (event.kind, event.actor) {
        (EventKind::Message, Actor::Human) => {
            conversation::is_request(&event.description, replies.previous_turn(event)).then_some(ActKind::Request)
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
    pub occurrences: &'e Occurrences,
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
            engine.vectors.flush(&mut engine.store);
            Ok(())
        })
    }

    /// Drops all that was computed from the log and computes it again. Decisions are kept.
    /// Returns how many events were replayed.
    pub fn rebuild(&mut self, now: Moment) -> Result<u64, Error> {
        self.call(|engine| {
            (engine.model_free, engine.habits) = (None, None);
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
                if model_free.echoes.observe(event) {
                    return Ok(ControlFlow::Continue(()));
                }
                model_free.counters.observe(event, &settings.tools);
                model_free.lessons.observe(key, event);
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
            echoes: Echoes::default(),
            occurrences: Occurrences::default(),
            routines: None,
            quotes: Quotes::default(),
        };
        let replay = habits.insert(Replay::resume(kept, store, now.instant, recipe, blank)?);
        vectors.enter_epoch(replay.epoch());
        if settings.enabled {
            replay.advance(store, now.instant, saving, |habits, store, key, event| {
                if habits.echoes.observe(event) {
                    return Ok(ControlFlow::Continue(()));
                }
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
                    let slot = habits.miner.observe(&act(key, kind, event, vector.as_ref())).slot;
                    let jobs = habits.miner.jobs();
                    if let Some(job) = jobs.get(slot) {
                        habits
                            .occurrences
                            .observe(job.id(), (key, kind), event, || jobs.iter().map(|(_, job)| job.id()));
                    }
                    habits.routines = None;
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        vectors.flush_if_due(store);
        let HabitsFold { miner, episodes, occurrences, routines, quotes, .. } = &mut replay.state;
        Ok(Mined { miner, episodes, occurrences, routines, quotes, store, vectors, settings, model })
    }
}
