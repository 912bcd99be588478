//! Whose data to open, in which zone and at what time.

use std::{env, fmt, path::PathBuf, sync::Arc};

use habitude_core::Place;
use habitude_redb::DataDir;
use jiff::tz::TimeZone;

use crate::{Error, Habitude, Result, config, model, session::Session, when};

type OnWarning = Arc<dyn Fn(&Error) + Send + Sync>;

/// How to open a [`Habitude`].
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let habitude = habitude_host::Options::new().data_dir(folder.path()).user("anna").zone("UTC")?.open()?;
/// assert_eq!(habitude.user(), Some("anna"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    data_dir: Option<PathBuf>,
    pub(crate) model_dir: model::Folder,
    pub(crate) user: Option<String>,
    pub(crate) zone: Option<TimeZone>,
    pub(crate) place: Option<Place>,
    pub(crate) max_proposals: Option<usize>,
    pub(crate) now: Option<String>,
    pub(crate) despite_config: bool,
    pub(crate) on_warning: Option<OnWarning>,
}

impl Options {
    /// The owner's data in `$XDG_DATA_HOME/habitude`, by the system's clock.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where events, skills and `config.toml` live.
    pub fn data_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { data_dir: Some(folder.into()), ..self }
    }

    /// Where the sentence model is, in place of [`model::folder`].
    pub fn model_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { model_dir: model::Folder(Some(folder.into())), ..self }
    }

    /// Another member of the household; an empty name is the owner.
    pub fn user(self, name: &str) -> Self {
        Self { user: Some(name.to_owned()).filter(|name| !name.is_empty()), ..self }
    }

    /// An IANA zone such as `Europe/Berlin`, in place of the config's or the system's.
    pub fn zone(self, name: &str) -> Result<Self> {
        Ok(Self { zone: Some(config::parse_zone(name).map_err(Error::bad_input)?), ..self })
    }

    /// Where the sun is seen from, in degrees, in place of the config's `[place]`.
    pub fn place(self, latitude: f64, longitude: f64) -> Result<Self> {
        let nowhere = || Error::bad_input("a place has a latitude from -90 to 90 and a longitude from -180 to 180");
        Ok(Self { place: Some(Place::new(latitude, longitude).ok_or_else(nowhere)?), ..self })
    }

    /// How many skills may await review, in place of 8. It is for a host that shows only some of them.
    pub fn max_proposals(self, most: usize) -> Self {
        Self { max_proposals: Some(most), ..self }
    }

    /// Acts as if it were this time, written like an event's `timestamp`.
    pub fn now(self, time: &str) -> Result<Self> {
        // Its meaning waits for the zone, but a misspelling shows at once.
        when::parse(time, &TimeZone::UTC).map_err(Error::bad_input)?;
        Ok(Self { now: Some(time.to_owned()), ..self })
    }

    /// Hears of trouble that fails no call, such as a planner's failure or a rejected line.
    /// The daemon calls it from its own threads.
    pub fn on_warning(self, hear: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        Self { on_warning: Some(Arc::new(hear)), ..self }
    }

    /// Opens even if `config.toml` has a mistake, which [`Habitude::config_mistake`] then gives. Its sound lines
    /// count, and so does whatever looks like an ignore rule.
    pub fn despite_config(self) -> Self {
        Self { despite_config: true, ..self }
    }

    /// Reads the config. The store and the model are opened when a call needs them.
    pub fn open(self) -> Result<Habitude> {
        Session::new(self).map(Habitude::new)
    }

    /// Adds to the problems that [`Habitude::status`] lists, for a caller that has nobody to tell.
    /// It reads no config, since that may be the problem.
    pub fn note_problem(&self, problem: &str) -> Result<()> {
        DataDir::open(self.folder_in(self.root()?))?.note_problem(&habitude_core::redact(problem));
        Ok(())
    }

    pub(crate) fn root(&self) -> Result<PathBuf> {
        let from_env = || env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let data_home = || from_env().or_else(|| env::home_dir().map(|home| home.join(".local/share")));
        let root = self.data_dir.clone().or_else(|| data_home().map(|home| home.join("habitude")));
        root.ok_or_else(|| Error::new(crate::ErrorKind::NotFound, "there is no home folder to keep the data in"))
    }

    /// The user's folder in the data directory `root`.
    pub(crate) fn folder_in(&self, root: PathBuf) -> PathBuf {
        self.user.as_ref().map(|user| DataDir::user_path(&root, user)).unwrap_or(root)
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options").field("data_dir", &self.data_dir).field("user", &self.user).finish_non_exhaustive()
    }
}
