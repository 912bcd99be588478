//! The type that every call belongs to. The calls themselves are in `calls/`.

use std::{
    fmt, mem,
    path::{Path, PathBuf},
};

use habitude_core::{Engine, Moment};
use habitude_redb::DataDir;

use crate::{
    Answer, Config, Error, Options, Result,
    household::{Embeds, Household},
    notices::Listener,
    session::Session,
    when,
};

/// One data directory, and the household that it belongs to. Calls are for the current [user](Self::user).
///
/// Keep it for as long as the program runs: it holds the model and what was mined, and it sees what
/// other processes store in the same directory.
pub struct Habitude {
    pub(crate) session: Session,
    pub(crate) household: Household,
    pub(crate) listener: Listener,
}

impl Habitude {
    /// Opens `data_dir` for its owner. [`Options`] has the other ways to open one.
    pub fn open(data_dir: impl AsRef<Path>) -> Result<Self> {
        Options::new().data_dir(data_dir.as_ref()).open()
    }

    pub(crate) fn new(session: Session) -> Self {
        Self { household: Household::of(&session.options), session, listener: Listener::default() }
    }

    /// The member of the household that calls are for; `None` is the owner.
    pub fn user(&self) -> Option<&str> {
        self.session.user()
    }

    /// Makes later calls for `user`, or for the owner, and reads their config afresh.
    pub fn set_user(&mut self, user: Option<&str>) -> Result<()> {
        self.session = self.session.of_member(user)?;
        Ok(())
    }

    /// The data directory, above any user's folder.
    pub fn data_dir(&self) -> &Path {
        &self.session.root
    }

    /// The current user's config.
    pub fn config(&self) -> &Config {
        &self.session.config
    }

    /// What is wrong with the config, if it was opened [despite that](Options::despite_config).
    pub fn config_mistake(&self) -> Option<&Error> {
        self.session.config_mistake.as_ref()
    }

    /// The household's other members.
    pub fn users(&self) -> Result<Vec<String>> {
        Ok(DataDir::users(self.data_dir())?)
    }

    /// The time at which a call made now would act.
    pub fn now(&self) -> Moment {
        self.session.now()
    }

    /// Reads a time written like an event's `timestamp`, in the current user's zone.
    pub fn parse_time(&self, text: &str) -> Result<Moment> {
        when::parse(text, &self.session.zone).map_err(Error::bad_input)
    }

    /// Whether the sentence model groups requests. Without it they are grouped by their words.
    pub fn has_model(&mut self) -> Result<bool> {
        self.household.has_model()
    }

    /// Saves what would spare later work, and frees the model and what was mined. No event or decision
    /// depends on it. The next call loads what it needs, and finds a model that was fetched meanwhile.
    pub fn rest(&mut self) {
        self.household.close();
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.session.folder()
    }

    /// Does `work` with the user's engine, at the present time.
    pub(crate) fn with_engine<T>(
        &mut self,
        embeds: Embeds,
        work: impl FnOnce(&mut Engine<DataDir>, Moment) -> Result<T, habitude_core::Error>,
    ) -> Result<T> {
        Ok(work(self.household.engine(&self.session, embeds)?, self.session.now())?)
    }

    /// [`Self::with_engine`], for a result that has a JSON form.
    pub(crate) fn ask<T>(
        &mut self,
        embeds: Embeds,
        work: impl FnOnce(&mut Engine<DataDir>, Moment) -> Result<T, habitude_core::Error>,
    ) -> Result<Answer<T>> {
        self.with_engine(embeds, work).map(|value| self.answer(value))
    }

    pub(crate) fn answer<T>(&self, value: T) -> Answer<T> {
        Answer::new(value, self.user())
    }

    /// Does `work` for `user`, with their config as it is now; `None` keeps the current user.
    pub(crate) fn for_user<T>(&mut self, user: Option<&str>, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let session = self.session.for_user(user)?;
        let before = mem::replace(&mut self.session, session);
        let outcome = work(self);
        self.session = before;
        outcome
    }
}

impl fmt::Debug for Habitude {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Habitude").field(&self.session.options).finish()
    }
}
