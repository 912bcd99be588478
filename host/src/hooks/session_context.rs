//! The context at a session's start, as far as it can be had without keeping the session waiting.

use std::{
    mem,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use habitude_core::{
    conversation::LearnedContext,
    embed::{EmbedError, Embedder, EmbedderInfo, Vector},
};

use crate::{Habitude, Result, locking::lock, project::in_main_checkout};

/// The model gets only this long. The next call goes on where it stopped.
const EMBEDDING_TIME: Duration = Duration::from_millis(1500);
/// And a long replay this long, which leaves time to save its progress and to answer.
const REPLAY_TIME: Duration = Duration::from_millis(100);
/// Embedding requests this recent is not part of a replay's time. Someone who runs only hooks could otherwise make
/// new ones faster than they are embedded, and never catch up.
const RECENT_MINUTES: i64 = 30 * 24 * 60;

#[derive(Default)]
struct Stopwatch {
    /// Set at the first event replayed, so that a slow machine gets on too, and moved by the time that doesn't count.
    began: Option<Instant>,
    /// What the model has taken since the last event.
    embedding: Duration,
}

struct Timed(Box<dyn Embedder>, Arc<Mutex<Stopwatch>>);

impl Embedder for Timed {
    fn info(&self) -> EmbedderInfo {
        self.0.info()
    }

    fn embed(&mut self, text: &str) -> Result<Vector, EmbedError> {
        let (began, vector) = (Instant::now(), self.0.embed(text));
        if self.0.info().costly {
            lock(&self.1).embedding += began.elapsed();
        }
        vector
    }
}

impl Habitude {
    pub(super) fn prompt_context(&mut self, folder: Option<&str>) -> Result<LearnedContext> {
        let (project, now, stopwatch) = (folder.map(in_main_checkout), self.now(), Arc::default());
        let embedder = Timed(self.household.embedder()?, Arc::clone(&stopwatch));
        let mut engine = self.session.engine_with(Box::new(embedder))?;
        let recent = now.instant.plus_minutes(-RECENT_MINUTES);
        self.household.embed_until(Some(Instant::now() + EMBEDDING_TIME))?;
        let context = engine.context_in_time(project.as_deref(), LearnedContext::DEFAULT_BUDGET, now, move |next| {
            let mut stopwatch = lock(&stopwatch);
            let embedding = mem::take(&mut stopwatch.embedding);
            let excused = if next >= recent { embedding } else { Duration::ZERO };
            let began = stopwatch.began.map_or_else(Instant::now, |began| began + excused);
            stopwatch.began = Some(began);
            began.elapsed() >= REPLAY_TIME
        });
        engine.rest();
        self.household.embed_until(None)?;
        Ok(context?)
    }
}
