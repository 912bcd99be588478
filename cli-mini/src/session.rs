//! The global flags, and the library that they open.

use std::{env, path::PathBuf};

use anyhow::Result;
use habitude_host::{ErrorKind, Habitude, Options};

use crate::{advice::Advise, args::Command, output};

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
    #[arg(long, global = true, value_name = "ZONE")]
    #[arg(value_parser = |zone: &str| Options::new().zone(zone).map(|_| zone.trim().to_owned()))]
    pub tz: Option<String>,
    /// Act as if it were this time, such as 2026-03-02T09:00
    #[arg(long, global = true, value_name = "TIME")]
    #[arg(value_parser = |time: &str| Options::new().now(time).map(|_| time.to_owned()))]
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

    pub fn options(&self) -> habitude_host::Result<Options> {
        let options = Options::new().user(self.user.as_deref().unwrap_or_default()).on_warning(|why| output::warn(why));
        let options = self.data_dir.iter().fold(options, Options::data_dir);
        let options = self.tz.as_deref().into_iter().try_fold(options, Options::zone)?;
        self.now.as_deref().into_iter().try_fold(options, Options::now)
    }
}

pub struct Session {
    pub globals: Globals,
    pub json: bool,
    pub habitude: Habitude,
}

impl Session {
    pub fn new(globals: Globals) -> Result<Self> {
        Self::open(globals.options()?, globals)
    }

    /// The session that `command` needs, with warnings of what is odd about it.
    pub fn for_command(globals: Globals, command: &Command) -> Result<Self> {
        let options = globals.options()?;
        let session =
            Self::open(if command.runs_despite_config() { options.despite_config() } else { options }, globals)?;
        if command.is_attended() {
            session.habitude.config_mistake().into_iter().for_each(output::warn);
            warn_of_unknown_user(&session.habitude);
        }
        Ok(session)
    }

    fn open(options: Options, globals: Globals) -> Result<Self> {
        let habitude = options.open().advise(ErrorKind::NotFound, "pass --data-dir")?;
        Ok(Self { json: globals.json, globals, habitude })
    }
}

/// A misspelt name would otherwise look like a person with no habits.
fn warn_of_unknown_user(habitude: &Habitude) {
    let Some(user) = habitude.user() else { return };
    let Some(users) = habitude.users().ok().filter(|users| !users.iter().any(|known| known == user)) else { return };
    let known = if users.is_empty() { String::new() } else { format!("; the users are {}", users.join(", ")) };
    output::warn(format_args!("there is no user \"{user}\" yet{known}"));
}
