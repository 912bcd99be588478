//! The engine: one user's store, embedder and settings, and every call that an assistant makes.

mod conversation;
mod deeds;
mod evaluators;
mod folds;
mod foresight;
mod forget;
mod habits;
mod jobs;
mod log;
mod patterns;
mod preferences;
mod profile;
mod routines;
mod rules;
mod skills;
mod usual;
mod wordings;

use alloc::boxed::Box;

pub use conversation::{LearningStats, Message};
pub use foresight::{Backtest, Expected, Forecast, Likely, Slot, Trial};
pub use forget::{Forgotten, Selection};
pub use jobs::{Job, JobChange, JobCorrection, JobList};
pub use patterns::Explanation;
pub use skills::{Approval, Claimed, Playbook, Review, Run};

use self::folds::{ConversationFold, HabitsFold, Hurry, ModelFreeFold, Replay, Vectors};
use crate::{
    Error, Settings,
    embed::{Embedder, EmbedderInfo},
    replies::LastReplies,
    store::Store,
};

/// Learns one person's habits from the events in a store.
///
/// Every call sees all that any process stored before it, and holds nothing open when it returns.
/// Mined state stays in memory between calls, so a long-lived engine folds in only what is new.
pub struct Engine<S> {
    store: S,
    vectors: Vectors,
    settings: Settings,
    /// What the gate knows of open conversations: only what this engine stored, since reading the log would slow
    /// every `record`.
    replies: LastReplies,
    model_free: Option<Replay<ModelFreeFold>>,
    habits: Option<Replay<HabitsFold>>,
    conversation: Option<Replay<ConversationFold>>,
    /// Set during a call that must answer in time.
    hurry: Option<Box<Hurry>>,
}

impl<S: Store> Engine<S> {
    /// An engine over `store`. Nothing is read or loaded until a call needs it.
    pub fn new(store: S, embedder: Box<dyn Embedder>, settings: Settings) -> Self {
        Self {
            store,
            vectors: Vectors::new(embedder),
            settings,
            replies: LastReplies::default(),
            model_free: None,
            habits: None,
            conversation: None,
            hurry: None,
        }
    }

    /// The settings it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Which embedder serves.
    pub fn embedder(&self) -> EmbedderInfo {
        self.vectors.info()
    }

    /// The store, for upkeep that is particular to it.
    pub fn store(&mut self) -> &mut S {
        &mut self.store
    }

    /// Frees the model and the mined state, which the next call that needs them loads again.
    pub fn rest(&mut self) {
        self.vectors.flush(&mut self.store);
        self.vectors.release();
        self.drop_folds();
        self.store.release();
    }

    fn drop_folds(&mut self) {
        (self.model_free, self.habits, self.conversation) = (None, None, None);
    }

    /// Runs one public call, and lets go of the store however it ends.
    fn call<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let result = body(self);
        self.store.release();
        result
    }
}
