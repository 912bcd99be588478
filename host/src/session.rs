//! What every call starts from: whose data, with which config and zone, and at what time.

use std::{
    path::PathBuf,
    time::{Instant, SystemTime},
};

use habitude_core::{
    Engine, Moment, Timestamp,
    embed::{Embedder, Lexical},
};
use habitude_redb::DataDir;
use jiff::tz::TimeZone;

use crate::{Config, Error, Options, Result, when};

#[derive(Clone)]
pub struct Session {
    pub options: Options,
    /// The data directory, above any `users/` folder.
    pub root: PathBuf,
    pub config: Config,
    /// What is wrong with the config, where the options let that pass.
    pub config_mistake: Option<Error>,
    pub zone: TimeZone,
    fixed_now: Option<Moment>,
}

impl Session {
    pub fn new(options: Options) -> Result<Self> {
        let root = options.root()?;
        let mut config = Config::default();
        let household = config.read_from(&root);
        let own = options.user.as_ref().map_or(Ok(()), |user| config.read_from(&DataDir::user_path(&root, user)));
        let config_mistake = match household.and(own).map_err(Error::bad_input) {
            Err(mistake) if !options.despite_config => return Err(mistake),
            read => read.err(),
        };
        config.settings.place = options.place.or(config.settings.place);
        config.settings.max_proposals = options.max_proposals.unwrap_or(config.settings.max_proposals);
        let zone = options.zone.clone().or_else(|| config.timezone.clone()).unwrap_or_else(TimeZone::system);
        let fixed_now = options.now.as_deref().map(|now| when::parse(now, &zone));
        Ok(Self {
            fixed_now: fixed_now.transpose().map_err(Error::bad_input)?,
            root,
            config,
            config_mistake,
            zone,
            options,
        })
    }

    /// The session of `user`, with their config as it is now; `None` keeps this session's user.
    pub fn for_user(&self, user: Option<&str>) -> Result<Self> {
        self.of_member(user.or(self.user()))
    }

    /// The session of `user`, or of the owner.
    pub fn of_member(&self, user: Option<&str>) -> Result<Self> {
        Self::new(self.options.clone().user(user.unwrap_or_default()))
    }

    /// The whole household for its owner, and otherwise this user alone.
    pub fn users_served(&self) -> Result<Vec<Option<String>>> {
        let others = if self.user().is_none() { DataDir::users(&self.root)? } else { Vec::new() };
        Ok([self.options.user.clone()].into_iter().chain(others.into_iter().map(Some)).collect())
    }

    /// The folders in which a write is news for `user`: the data directory for its config, and their own.
    pub fn folders_of(&self, user: Option<&str>) -> Vec<PathBuf> {
        let own = user.map_or_else(|| self.root.clone(), |user| DataDir::user_path(&self.root, user));
        [self.root.clone()].into_iter().chain(DataDir::written_folders(&own)).collect()
    }

    pub fn user(&self) -> Option<&str> {
        self.options.user.as_deref()
    }

    /// The time that the options set, or the clock at this instant.
    pub fn now(&self) -> Moment {
        self.fixed_now.unwrap_or_else(|| {
            let millis = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as i64);
            when::in_zone(Timestamp::from_millis(millis), &self.zone)
        })
    }

    /// A loop needs a clock that runs, so a time that the options set has been running `since` then.
    pub fn running_now(&self, since: Instant) -> Moment {
        let Some(fixed) = self.fixed_now else { return self.now() };
        let millis = fixed.instant.millis().saturating_add(since.elapsed().as_millis() as i64);
        Moment::new(Timestamp::from_millis(millis), fixed.offset)
    }

    /// This user's folder.
    pub fn folder(&self) -> PathBuf {
        self.options.folder_in(self.root.clone())
    }

    pub fn warn(&self, warning: &Error) {
        self.options.on_warning.iter().for_each(|hear| hear(warning));
    }

    /// An engine for calls that embed nothing, so that a damaged model can't lose an event.
    pub fn engine_without_model(&self) -> Result<Engine<DataDir>> {
        self.engine_with(Box::new(Lexical))
    }

    pub fn engine_with(&self, embedder: Box<dyn Embedder>) -> Result<Engine<DataDir>> {
        Ok(Engine::new(DataDir::open(self.folder())?, embedder, self.config.settings.clone()))
    }
}
