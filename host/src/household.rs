//! The engines of the users that a server has heard from, around one shared model.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use habitude_core::{
    Engine,
    embed::{EmbedError, Embedder, EmbedderInfo, Vector},
};
use habitude_redb::DataDir;

use crate::session::{self, Session};

/// Each engine holds a few megabytes; another user's is loaded again from its checkpoint.
const KEPT_ENGINES: usize = 2;

#[derive(Clone)]
struct SharedEmbedder(Arc<Mutex<Box<dyn Embedder>>>);

impl SharedEmbedder {
    fn lock(&self) -> MutexGuard<'_, Box<dyn Embedder>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Embedder for SharedEmbedder {
    fn info(&self) -> EmbedderInfo {
        self.lock().info()
    }

    fn embed(&mut self, text: &str) -> Result<Vector, EmbedError> {
        self.lock().embed(text)
    }
}

pub struct Household<'s> {
    invoked: &'s Session,
    embedder: Option<SharedEmbedder>,
    /// Least recently used first.
    engines: Vec<(Option<String>, Engine<DataDir>)>,
}

impl<'s> Household<'s> {
    pub fn new(invoked: &'s Session) -> Self {
        Self { invoked, embedder: None, engines: Vec::new() }
    }

    /// The session of `user`. The config is read each time, so a change needs no restart.
    pub fn session(&self, user: Option<&str>) -> Result<Session> {
        self.invoked.for_user(user)
    }

    pub fn engine(&mut self, session: &Session) -> Result<&mut Engine<DataDir>> {
        let known = self.engines.iter().position(|(user, _)| *user == session.globals.user);
        let engine = match known.map(|index| self.engines.remove(index)) {
            Some((_, engine)) if *engine.settings() == session.config.settings => engine,
            _ => session.engine_with(Box::new(self.embedder()?))?,
        };
        if self.engines.len() == KEPT_ENGINES {
            self.engines.remove(0).1.rest();
        }
        let newest = self.engines.len();
        self.engines.push((session.globals.user.clone(), engine));
        Ok(&mut self.engines[newest].1)
    }

    /// Saves the vectors that the engines still hold.
    pub fn rest(&mut self) {
        self.engines.iter_mut().for_each(|(_, engine)| engine.rest());
    }

    fn embedder(&mut self) -> Result<SharedEmbedder> {
        let shared = match self.embedder.take() {
            Some(shared) => shared,
            None => SharedEmbedder(Arc::new(Mutex::new(session::embedder()?))),
        };
        Ok(self.embedder.insert(shared).clone())
    }
}
