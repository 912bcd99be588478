//! What every call starts from: whose data, with which config and zone, and at what time.

use std::{path::PathBuf, time::SystemTime};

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
        Self::new(self.options.clone().user(user.or(self.user()).unwrap_or_default()))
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
