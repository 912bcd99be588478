//! The calls that learn from conversation and build the prompt block.

use alloc::string::String;

use super::{Engine, folds::ModelUse};
use crate::{
    Error, Event, EventKind, Moment, Pattern,
    conversation::{ContextBuilder, LearnedContext, Signal},
    ledger::Ledger,
    store::Store,
};

/// An earlier turn of a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Message<'a> {
    /// What the person said.
    User(&'a str),
    /// What the assistant said.
    Assistant(&'a str),
}

/// How much conversation has taught.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LearningStats {
    /// The preferences, corrections and feedback that are kept, weak and denied ones included.
    pub total_patterns: usize,
    /// Those that reach `min_confidence`.
    pub high_confidence_patterns: usize,
}

impl<S: Store> Engine<S> {
    /// Stores one exchange durably, and returns the signal in the person's turn.
    ///
    /// `history` is the conversation before `user`, oldest first; it may already end with this exchange.
    /// To give a project or a session too, [`record`](Self::record) a [`Message`](EventKind::Message) event.
    pub fn analyze(
        &mut self,
        user: &str,
        assistant: &str,
        history: &[Message],
        now: Moment,
    ) -> Result<Option<Signal>, Error> {
        let earlier = (history.strip_suffix(&[Message::User(user), Message::Assistant(assistant)]))
            .or_else(|| history.strip_suffix(&[Message::User(user)]))
            .unwrap_or(history);
        let mut event = Event::new(EventKind::Message, user).at(now);
        event.assistant = Some(assistant).filter(|reply| !reply.is_empty()).map(String::from);
        if let Some(Message::Assistant(previous)) = earlier.last() {
            event.previous_assistant = Some(String::from(*previous));
        }
        // The signal is read from what is stored, so that it repeats no secret.
        let Some(event) = self.admit(event)? else { return Ok(None) };
        self.call(|engine| engine.append(&event))?;
        Ok(Signal::detect(&event.description, event.previous_assistant.as_deref()))
    }

    /// The block for a system prompt in `project`, in at most `budget` bytes. It never loads the model.
    pub fn context(&mut self, project: Option<&str>, budget: usize, now: Moment) -> Result<LearnedContext, Error> {
        self.call(|engine| {
            let (ledger, least) = (Ledger::load(&mut engine.store)?, engine.settings.min_confidence);
            let judge = |pattern: &mut Pattern| ledger.judge(pattern);
            let mut builder = ContextBuilder::new(budget);
            builder.pitfalls(&engine.pitfall_lines(&ledger, project, now)?);
            let model_free = engine.model_free(now)?;
            builder.lessons(&model_free.lessons, project, now.instant, least, &judge);
            builder.profile(&model_free.counters.summary(now, least, &judge));
            builder.routines(&engine.mined(now, ModelUse::Avoided)?.routine_lines(&ledger, now)?);
            Ok(builder.finish())
        })
    }

    /// How many things conversation has taught, and how many are believed. It never loads the model.
    pub fn stats(&mut self, now: Moment) -> Result<LearningStats, Error> {
        self.call(|engine| {
            let (ledger, least) = (Ledger::load(&mut engine.store)?, engine.settings.min_confidence);
            let patterns = engine.model_free(now)?.lessons.patterns(now, least, &|pattern| ledger.judge(pattern));
            let high_confidence_patterns = patterns.iter().filter(|pattern| pattern.confidence >= least).count();
            Ok(LearningStats { total_patterns: patterns.len(), high_confidence_patterns })
        })
    }
}
