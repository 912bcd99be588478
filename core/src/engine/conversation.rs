//! The calls that learn from conversation and build the prompt block.

use alloc::{boxed::Box, string::String};

use super::{
    Engine,
    folds::{ConversationFold, ModelUse},
    rules,
};
use crate::{
    Error, Event, EventKind, Moment, Pattern, Status, Timestamp,
    conversation::{ContextBuilder, LearnedContext, Signal, Verdicts, read_alone},
    ledger::Ledger,
    project,
    reader::{MeaningReader, Quality, WordReader},
    rules::by_hand,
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
    /// Stores one exchange durably, and returns the signal in the person's turn, by its words alone.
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

    /// The block for a system prompt in `project`, in at most `budget` bytes.
    ///
    /// It embeds what is new. If the embedder fails, the turns that are left are read by their words, and the
    /// routines are those of the requests before them.
    pub fn context(&mut self, project: Option<&str>, budget: usize, now: Moment) -> Result<LearnedContext, Error> {
        self.call(|engine| Ok(engine.block_lines(project, now)?.finish(budget)))
    }

    /// [`Self::context`], for a caller who can't wait for a replay of thousands of events. Such a replay asks
    /// `is_time_up` with each event's instant, and the next call goes on where it stopped. Until then, the block is that of
    /// the newest checkpoint, without the events that came late, or else that of the events replayed so far.
    pub fn context_in_time(
        &mut self,
        project: Option<&str>,
        budget: usize,
        now: Moment,
        is_time_up: impl Fn(Timestamp) -> bool + Send + Sync + 'static,
    ) -> Result<LearnedContext, Error> {
        self.hurried(Box::new(is_time_up), |engine| engine.context(project, budget, now))
    }

    /// [`Self::context`], with the lines that bear on `request` first. The request is not stored.
    pub fn context_for(
        &mut self,
        request: &str,
        project: Option<&str>,
        budget: usize,
        now: Moment,
    ) -> Result<LearnedContext, Error> {
        self.call(|engine| {
            let mut builder = engine.block_lines(project, now)?;
            let Self { store, vectors, .. } = engine;
            let asked = vectors.of_passing(request)?;
            let mut reader = MeaningReader { embedder: vectors.info(), embed: |_: &str| Ok(Some(asked.clone())) };
            builder.favour(read_alone(request, &mut reader)?.is(Quality::Meal), |line| {
                Ok(vectors.of(store, line, ModelUse::Allowed)?.map_or(0.0, |line| line.cosine(&asked)))
            })?;
            vectors.flush_if_due(store);
            Ok(builder.finish(budget))
        })
    }

    /// How many things conversation has taught, and how many are believed. It never loads the model.
    pub fn stats(&mut self, now: Moment) -> Result<LearningStats, Error> {
        self.call(|engine| {
            let (ledger, least) = (Ledger::load(&mut engine.store)?, engine.settings.min_confidence);
            let verdicts = Verdicts::new(&ledger);
            let patterns = engine.conversation_unaided(now, |fold| fold.lessons.patterns(now, least, &verdicts))?;
            let high_confidence_patterns = patterns.iter().filter(|pattern| pattern.confidence >= least).count();
            Ok(LearningStats { total_patterns: patterns.len(), high_confidence_patterns })
        })
    }

    fn block_lines(&mut self, project: Option<&str>, now: Moment) -> Result<ContextBuilder, Error> {
        match self.block_lines_by(ModelUse::Allowed, project, now) {
            Err(Error::Embedder(_)) => {
                // The next call goes on from here.
                self.vectors.flush(&mut self.store);
                self.block_lines_by(ModelUse::Avoided, project, now)
            }
            lines => lines,
        }
    }

    fn block_lines_by(&mut self, model: ModelUse, project: Option<&str>, now: Moment) -> Result<ContextBuilder, Error> {
        self.store.hold();
        let ((ledger, corrections), least) = (Ledger::with_corrections(&mut self.store)?, self.settings.min_confidence);
        let mut builder = ContextBuilder::default();
        let mut look = |fold: &ConversationFold| {
            builder.lessons(&fold.lessons, project, now.instant, least, &Verdicts::new(&ledger));
            rules::withdrawn(&fold.candidates, &ledger)
        };
        let withdrawn = match model {
            ModelUse::Allowed => look(self.conversation(now)?),
            ModelUse::Avoided => self.conversation_unaided(now, look)?,
        };
        let holds = |pattern: &Pattern| {
            let is_here =
                pattern.project.as_deref().is_none_or(|own| project.is_some_and(|asked| project::holds(own, asked)));
            is_here && pattern.status != Status::Denied
        };
        let written = by_hand::patterns(&ledger).filter(holds).map(|pattern| pattern.description);
        for line in written.chain(self.rule_lines(&ledger, &withdrawn, project)) {
            builder.rule(&line, read_alone(&line, &mut WordReader)?.is(Quality::Need));
        }
        builder.pitfalls(&self.pitfall_lines(&ledger, project, now)?);
        builder.profile(&self.identity_line(&ledger, now)?);
        builder.routines(self.mined_with(corrections, now, model)?.routine_lines(&ledger, now)?);
        Ok(builder)
    }
}
