//! The folds of the log: one that needs no model, and those of habits and of conversation, which may.

mod bonds;
mod checkpoint;
mod conversation;
mod ladder;
mod lookahead;
mod recent;
mod replay;
mod saved;
mod vectors;

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::ops::ControlFlow;

use serde::{Deserialize, Serialize};

pub(super) use self::{
    bonds::{Bonds, exact_key},
    conversation::ConversationFold,
    recent::Routines,
    replay::{Hurry, Replay, visit_log},
    vectors::{ModelUse, Vectors},
};
use self::{
    lookahead::Lookahead,
    recent::Quotes,
    replay::{Fold, Pace, Saving},
};
use super::Engine;
use crate::{
    Actor, Error, Event, EventKey, EventKind, Moment, Settings,
    action::{FieldWatch, PassingFields},
    conversation::is_request,
    deeds::{Episodes, Pitfalls},
    embed::Vector,
    ledger::{Corrections, Ledger},
    mining::{Act, ActKind, Miner},
    occurrences::{Occurrence, Occurrences, Value},
    profile::{Counters, Traits},
    replies::LastReplies,
    runs::{self, Echoes},
    skills::{evaluator::Remarks, health::Health},
    state::{StateError, StateReader, StateWriter},
    store::Store,
    text,
    wire::EventView,
};

/// How the person works, and how their skills do.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct ModelFreeFold {
    pub counters: Counters,
    pub health: Health,
    pub remarks: Remarks,
    pub pitfalls: Pitfalls,
    echoes: Echoes,
    /// Dropped at each event that `counters` sees.
    #[serde(skip)]
    traits: Traits,
}

impl Fold for ModelFreeFold {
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
    fields: FieldWatch,
    /// They hold for the whole fold, which starts again when they change.
    bonds: Bonds,
    corrections: Corrections,
    /// Dropped at each act.
    routines: Option<Routines>,
    quotes: Quotes,
}

impl HabitsFold {
    /// Folds in `event`, or breaks if it is a request of which `embed` has no vector.
    fn observe(
        &mut self,
        key: EventKey,
        event: &Event,
        settings: &Settings,
        embed: impl FnOnce(&str) -> Result<Option<Vector>, Error>,
    ) -> Result<ControlFlow<()>, Error> {
        if self.echoes.observe(event) {
            return Ok(ControlFlow::Continue(()));
        }
        if event.kind == EventKind::State {
            if let Some(time) = event.trusted_time().filter(|_| runs::is_observed(event)) {
                self.miner.observe_state(key, &event.description, time);
            }
            return Ok(ControlFlow::Continue(()));
        }
        let kind = act_kind(event, &self.replies);
        let vector = match kind {
            Some(ActKind::Request) => match embed(&event.description)? {
                None => return Ok(ControlFlow::Break(())),
                vector => vector,
            },
            _ => None,
        };
        self.replies.observe(event);
        self.episodes.observe(key, event, &settings.tools);
        if let Some(kind) = kind {
            watch(&mut self.fields, event);
            let slot = self.miner.observe(&act(key, kind, event, vector.as_ref(), &self.bonds)).slot;
            let (jobs, call) =
                (self.miner.jobs(), event.action.as_deref().map(|json| self.bonds.passing.replayable(json)));
            if let Some(job) = jobs.get(slot) {
                let seen = Occurrence::new(key, Value::of(kind, &event.description, call.as_deref()), event);
                self.occurrences.observe(job.id(), seen, || jobs.iter().map(|(_, job)| job.id()));
            }
            self.routines = None;
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Fold for HabitsFold {
    fn save(&self, writer: &mut impl StateWriter) -> Result<(), StateError> {
        self.miner.save(writer)?;
        writer.put(&self.episodes)?;
        writer.put(&(&self.echoes, &self.occurrences))?;
        writer.put(&(&self.fields, &self.bonds.passing))?;
        writer.put(&self.replies)
    }

    fn restore(&mut self, reader: &mut impl StateReader) -> Result<(), StateError> {
        self.miner.restore(reader)?;
        self.episodes = reader.take()?;
        (self.echoes, self.occurrences) = reader.take()?;
        let (fields, passing) = reader.take()?;
        (self.fields, self.bonds) = (fields, Bonds::new(passing, &self.corrections));
        reader.take().map(|replies| self.replies = replies)
    }

    fn assumption(&self) -> u64 {
        text::hash(format!("{:?}", self.bonds.passing).bytes())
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
pub(super) fn act<'a>(
    key: EventKey,
    kind: ActKind,
    event: &'a Event,
    vector: Option<&'a Vector>,
    bonds: &Bonds,
) -> Act<'a> {
    let bond = bonds.of(kind, &event.description, event.action.as_deref());
    Act { vector, bond, at_midnight: event.at_midnight, ..EventView::from(event).as_act(key, kind) }
}

/// Lets `fields` see the action of `event`, which is one of the person's acts.
pub(super) fn watch(fields: &mut FieldWatch, event: &Event) {
    if let Some(json) = &event.action {
        fields.observe(&event.description, json, event.trusted_time().map(|time| time.instant));
    }
}

/// The mined habits, with what it takes to turn their keys back into text.
pub(super) struct Mined<'e, S> {
    pub miner: &'e Miner<'static>,
    pub episodes: &'e Episodes,
    pub occurrences: &'e Occurrences,
    pub bonds: &'e Bonds,
    pub corrections: &'e Corrections,
    pub routines: &'e mut Option<Routines>,
    pub quotes: &'e mut Quotes,
    pub store: &'e mut S,
    pub vectors: &'e mut Vectors,
    pub settings: &'e Settings,
    pub model: ModelUse,
}

impl<S: Store> Engine<S> {
    /// Mines all that is new and saves a checkpoint, so that the next queries are quick.
    /// Queries mine for themselves; call this after an import.
    pub fn catch_up(&mut self, now: Moment) -> Result<(), Error> {
        self.call(|engine| {
            engine.fold_model_free(now, Saving::Now)?;
            // First, since it embeds many requests at once, and most turns are one such sentence.
            engine.save_habits(now)?;
            engine.fold_conversation(now, ModelUse::Allowed, Saving::Now)?;
            engine.vectors.flush(&mut engine.store);
            Ok(())
        })
    }

    /// Brings the habits fold up to `now`, and saves its checkpoint.
    pub(super) fn save_habits(&mut self, now: Moment) -> Result<(), Error> {
        let corrections = Corrections::load(&mut self.store)?;
        self.fold_habits(corrections, now, ModelUse::Allowed, Saving::Now)?;
        self.vectors.flush(&mut self.store);
        Ok(())
    }

    /// Drops all that was computed from the log and computes it again. Decisions are kept.
    /// Returns how many events were replayed.
    pub fn rebuild(&mut self, now: Moment) -> Result<u64, Error> {
        self.call(|engine| {
            engine.drop_folds();
            engine.store.clear_cache()?;
            engine.catch_up(now)?;
            Ok(engine.model_free.as_ref().map_or(0, Replay::events))
        })
    }

    /// Runs `query` with long replays cut off once `hurry` says so. No state that was cut off outlives it.
    pub(super) fn hurried<T>(&mut self, hurry: Box<Hurry>, query: impl FnOnce(&mut Self) -> T) -> T {
        self.hurry = Some(hurry);
        let answer = query(self);
        self.hurry = None;
        self.model_free.take_if(|replay| replay.is_cut_off());
        self.habits.take_if(|replay| replay.is_cut_off());
        self.conversation.take_if(|replay| replay.is_cut_off());
        answer
    }

    /// The model-free fold as of `now`.
    pub(super) fn model_free(&mut self, now: Moment) -> Result<&ModelFreeFold, Error> {
        Ok(self.fold_model_free(now, Saving::WhenDue)?)
    }

    /// The profile's identity line as of `now`.
    pub(super) fn identity_line(&mut self, ledger: &Ledger, now: Moment) -> Result<String, Error> {
        let least = self.settings.min_confidence;
        let ModelFreeFold { counters, traits, .. } = self.fold_model_free(now, Saving::WhenDue)?;
        Ok(counters.summary(traits, now, least, &|pattern| ledger.judge(pattern)))
    }

    /// The habits fold as of `now`. Avoiding the model, it stops at the first text with no vector.
    pub(super) fn mined(&mut self, now: Moment, model: ModelUse) -> Result<Mined<'_, S>, Error> {
        let corrections = Corrections::load(&mut self.store)?;
        self.mined_with(corrections, now, model)
    }

    /// [`Self::mined`], for a caller who has just read the `corrections`.
    pub(super) fn mined_with(
        &mut self,
        corrections: Corrections,
        now: Moment,
        model: ModelUse,
    ) -> Result<Mined<'_, S>, Error> {
        self.fold_habits(corrections, now, model, Saving::WhenDue)
    }

    fn fold_model_free(&mut self, now: Moment, saving: Saving) -> Result<&mut ModelFreeFold, Error> {
        let Self { store, settings, model_free, hurry, .. } = self;
        let pace = Pace { now: now.instant, saving, hurry: hurry.as_deref() };
        let kept = model_free.take();
        let recipe = || format!("{} {:?}", settings.enabled, settings.tools);
        let replay =
            model_free.insert(Replay::resume(kept, "conduct", store, now.instant, recipe, ModelFreeFold::default)?);
        if settings.enabled {
            replay.advance(store, pace, ModelFreeFold::default, |model_free, _, key, event| {
                if event.kind == EventKind::State || model_free.echoes.observe(event) {
                    return Ok(ControlFlow::Continue(()));
                }
                model_free.counters.observe(event, &settings.tools);
                model_free.traits = Traits::default();
                model_free.health.observe(event);
                model_free.remarks.observe(key, event);
                model_free.pitfalls.observe(event, &settings.tools);
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(&mut replay.state)
    }

    fn fold_habits(
        &mut self,
        corrections: Corrections,
        now: Moment,
        model: ModelUse,
        saving: Saving,
    ) -> Result<Mined<'_, S>, Error> {
        let Self { store, vectors, settings, habits, hurry, .. } = self;
        let pace = Pace { now: now.instant, saving, hurry: hurry.as_deref() };
        let (info, threshold) = (vectors.info(), settings.similarity_threshold);
        let kept = habits.take().filter(|kept| kept.state.corrections.regroupings().eq(corrections.regroupings()));
        let recipe = || {
            let regroupings: Vec<_> = corrections.regroupings().collect();
            format!("{} {info:?} {threshold:?} {:?} {regroupings:?}", settings.enabled, settings.tools)
        };
        let blank = |passing| HabitsFold {
            miner: Miner::owned(info, threshold),
            episodes: Episodes::default(),
            replies: LastReplies::default(),
            echoes: Echoes::default(),
            occurrences: Occurrences::default(),
            fields: FieldWatch::default(),
            bonds: Bonds::new(passing, &corrections),
            corrections: corrections.clone(),
            routines: None,
            quotes: Quotes::default(),
        };
        let replay = habits
            .insert(Replay::resume(kept, "habits", store, now.instant, recipe, || blank(PassingFields::default()))?);
        vectors.enter_epoch(replay.epoch());
        if settings.enabled {
            let mut ahead = Lookahead::default();
            let mut observe = |habits: &mut HabitsFold, store: &mut S, key, event: &Event| {
                let coming = |store: &mut S| ahead.requests_after(store, key, now.instant);
                habits.observe(key, event, settings, |text| vectors.of_first(store, text, model, coming))
            };
            replay.advance(store, pace, || blank(PassingFields::default()), &mut observe)?;
            // What is learned of a field holds for its past too. A fold that may be held up has not seen enough.
            let passing = replay.state.fields.passing();
            let has_seen_all = !replay.is_cut_off() && (model == ModelUse::Allowed || !info.costly);
            if passing != replay.state.bonds.passing && has_seen_all {
                let blank = || blank(passing.clone());
                replay.restart(store, now.instant, blank)?;
                replay.advance(store, pace, blank, &mut observe)?;
            }
        }
        vectors.flush_if_due(store);
        replay.state.miner.place = settings.place;
        if replay.state.corrections != corrections {
            (replay.state.corrections, replay.state.routines) = (corrections, None);
        }
        let HabitsFold { miner, episodes, occurrences, bonds, corrections, routines, quotes, .. } = &mut replay.state;
        Ok(Mined {
            miner,
            episodes,
            occurrences,
            bonds,
            corrections,
            routines,
            quotes,
            store,
            vectors,
            settings,
            model,
        })
    }
}
