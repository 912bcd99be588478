//! The engines of the users that were heard from last, around one shared model.

use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

use habitude_core::{
    Engine,
    embed::{EmbedError, Embedder, EmbedderInfo, Lexical, Vector},
};
use habitude_redb::DataDir;

use crate::{Result, locking::lock, model, session::Session};

/// A large household. An engine with full tables holds a few megabytes; a further user's is loaded from its checkpoint.
const KEPT_ENGINES: usize = 8;

#[derive(Clone)]
struct SharedModel(Arc<Mutex<Model>>);

struct Model {
    embedder: Box<dyn Embedder>,
    /// After this, nothing more is embedded.
    deadline: Option<Instant>,
}

impl Embedder for SharedModel {
    fn info(&self) -> EmbedderInfo {
        lock(&self.0).embedder.info()
    }

    fn embed(&mut self, text: &str) -> Result<Vector, EmbedError> {
        let mut model = lock(&self.0);
        match model.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(EmbedError::new("the time for embedding is up")),
            _ => model.embedder.embed(text),
        }
    }

    fn embed_ahead(&mut self, texts: &[&str]) -> Vec<Vector> {
        let mut model = lock(&self.0);
        // So many texts might run far past a deadline.
        if model.deadline.is_some() { Vec::new() } else { model.embedder.embed_ahead(texts) }
    }

    fn release(&mut self) {
        // One handle is the household's and one this engine's; a third is another user's engine.
        if Arc::strong_count(&self.0) <= 2 {
            lock(&self.0).embedder.release();
        }
    }
}

/// Whether a call may embed text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Embeds {
    Never,
    Maybe,
}

struct Member {
    user: Option<String>,
    embeds: Embeds,
    engine: Engine<DataDir>,
}

pub struct Household {
    model_dir: model::Folder,
    most_threads: Option<u32>,
    /// `None` until the model has been looked for. It is looked for once, so that all engines agree.
    model: Option<Option<SharedModel>>,
    /// Least recently used first.
    members: Vec<Member>,
}

impl Household {
    pub fn of(session: &Session) -> Self {
        Self {
            model_dir: session.options.model_dir.clone(),
            most_threads: session.config.threads,
            model: None,
            members: Vec::new(),
        }
    }

    /// The engine of the session's user. With [`Embeds::Never`] the model's folder is not even looked at.
    pub fn engine(&mut self, session: &Session, embeds: Embeds) -> Result<&mut Engine<DataDir>> {
        let known = self.members.iter().position(|member| member.user.as_deref() == session.user());
        let member = match known.map(|index| self.members.remove(index)) {
            Some(member) if member.embeds >= embeds && *member.engine.settings() == session.config.settings => member,
            _ => {
                let embedder = if embeds == Embeds::Maybe { self.embedder()? } else { Box::new(Lexical) };
                Member { user: session.options.user.clone(), embeds, engine: session.engine_with(embedder)? }
            }
        };
        if self.members.len() == KEPT_ENGINES {
            self.members.remove(0).engine.rest();
        }
        let newest = self.members.len();
        self.members.push(member);
        Ok(&mut self.members[newest].engine)
    }

    /// The sentence model if it is there, else the lexical embedder.
    pub fn embedder(&mut self) -> Result<Box<dyn Embedder>> {
        if self.model.is_none() {
            self.model = Some(
                self.model_dir
                    .open(self.most_threads)?
                    .map(|embedder| SharedModel(Arc::new(Mutex::new(Model { embedder, deadline: None })))),
            );
        }
        Ok(match self.model.clone().flatten() {
            Some(model) => Box::new(model),
            None => Box::new(Lexical),
        })
    }

    /// Has the model refuse to embed after `deadline`; `None` lifts that.
    pub fn embed_until(&mut self, deadline: Option<Instant>) -> Result<()> {
        self.embedder()?;
        self.model.iter().flatten().for_each(|model| lock(&model.0).deadline = deadline);
        Ok(())
    }

    pub fn has_model(&mut self) -> Result<bool> {
        self.embedder().map(|_| matches!(self.model, Some(Some(_))))
    }

    /// Saves the vectors that the engines still hold, and lets go of the engines and the model.
    pub fn close(&mut self) {
        self.members.drain(..).for_each(|mut member| member.engine.rest());
        self.model = None;
    }
}
