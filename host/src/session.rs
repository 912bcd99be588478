//! What every command starts from: whose data, which zone, what time, and an engine for them.

use std::{
    env,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result};
use habitude_core::{
    Engine, Moment, Timestamp,
    embed::{Embedder, Lexical},
};
use habitude_redb::DataDir;
use jiff::tz::TimeZone;

use crate::{
    config::{self, Config},
    when,
};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// Where events, skills and config.toml live [default: ~/.local/share/habitude]
    #[arg(long, global = true, value_name = "DIR", env = "HABITUDE_DATA_DIR", hide_env_values = true)]
    pub data_dir: Option<PathBuf>,
    /// Another member of the household
    #[arg(long, global = true, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub user: Option<String>,
    /// An IANA zone such as Europe/Berlin [default: the config's, then the system's]
    #[arg(long, global = true, value_name = "ZONE", value_parser = config::parse_zone)]
    pub tz: Option<TimeZone>,
    /// Act as if it were this time, such as 2026-03-02T09:00
    #[arg(long, global = true, value_name = "TIME", value_parser = check_time)]
    pub now: Option<String>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Globals {
    /// What is known when the command line doesn't parse.
    pub fn from_environment() -> Self {
        Self { data_dir: env::var_os("HABITUDE_DATA_DIR").map(PathBuf::from), ..Self::default() }
    }
}

/// A time's meaning waits for the zone, but a misspelt one is wrong usage at once.
fn check_time(text: &str) -> Result<String> {
    when::parse(text, &TimeZone::UTC).map(|_| text.to_owned())
}

pub struct Session {
    pub globals: Globals,
    /// The data directory, above any `users/` folder.
    pub root: PathBuf,
    pub config: Config,
    pub zone: TimeZone,
    pub json: bool,
    fixed_now: Option<Moment>,
}

impl Session {
    pub fn new(globals: Globals) -> Result<Self> {
        let root = data_root(&globals)?;
        let mut config = Config::default();
        config.read_from(&root)?;
        if let Some(user) = &globals.user {
            config.read_from(&DataDir::user_path(&root, user))?;
        }
        let zone = globals.tz.clone().or_else(|| config.timezone.clone()).unwrap_or_else(TimeZone::system);
        let fixed_now = globals.now.as_deref().map(|now| when::parse(now, &zone)).transpose().context("--now")?;
        Ok(Self { root, config, zone, json: globals.json, fixed_now, globals })
    }

    /// The same invocation for `user`, whose own config applies; `None` keeps `--user`.
    pub fn for_user(&self, user: Option<&str>) -> Result<Self> {
        let user = user.map(str::to_owned).or_else(|| self.globals.user.clone());
        Self::new(Globals { user, ..self.globals.clone() })
    }

    /// `--now`, or the clock at this instant.
    pub fn now(&self) -> Moment {
        self.fixed_now.unwrap_or_else(|| {
            let millis = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as i64);
            when::in_zone(Timestamp::from_millis(millis), &self.zone)
        })
    }

    /// This user's folder.
    pub fn folder(&self) -> PathBuf {
        user_folder(&self.root, &self.globals)
    }

    /// This user's engine, on the sentence model if it is there. The model loads when first needed.
    pub fn engine(&self) -> Result<Engine<DataDir>> {
        self.engine_with(embedder()?)
    }

    /// The engine of `user`; `None` keeps `--user`.
    pub fn engine_for(&self, user: Option<&str>) -> Result<Engine<DataDir>> {
        self.for_user(user)?.engine()
    }

    /// An engine for calls that embed nothing, so that a damaged model can't lose an event.
    pub fn engine_without_model(&self) -> Result<Engine<DataDir>> {
        self.engine_with(Box::new(Lexical))
    }

    pub fn engine_with(&self, embedder: Box<dyn Embedder>) -> Result<Engine<DataDir>> {
        Ok(Engine::new(DataDir::open(self.folder())?, embedder, self.config.settings.clone()))
    }
}

/// The data directory that `globals` name, or the default one.
pub fn data_root(globals: &Globals) -> Result<PathBuf> {
    let from_env = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let data_home =
        || from_env("XDG_DATA_HOME").or_else(|| env::home_dir().map(|home| home.join(Path::new(".local/share"))));
    let root = globals.data_dir.clone().or_else(|| data_home().map(|home| home.join("habitude")));
    root.context("there is no home folder to keep the data in; pass --data-dir")
}

/// The folder of the user that `globals` name.
pub fn user_folder(root: &Path, globals: &Globals) -> PathBuf {
    globals.user.as_ref().map_or_else(|| root.to_owned(), |user| DataDir::user_path(root, user))
}

/// The sentence model if its folder holds it, else the lexical embedder.
pub fn embedder() -> Result<Box<dyn Embedder>> {
    #[cfg(feature = "onnx")]
    if let Some(dir) = habitude_onnx::default_model_dir()
        && let Some(model) = habitude_onnx::MiniLm::open(&dir)?
    {
        return Ok(Box::new(model));
    }
    Ok(Box::new(Lexical))
}
