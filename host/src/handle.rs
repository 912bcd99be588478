//! What a binding for another language holds.

use std::{
    env, mem,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use serde::Deserialize;

use crate::{
    Error, Habitude, Notices, Options, Result, Stop,
    by_name::{json, read_arguments},
    locking::lock,
};

/// Of the warnings that nobody has taken, later ones are dropped.
const KEPT_WARNINGS: usize = 256;

/// A [`Habitude`] that takes and gives JSON, serves many threads one at a time, and never panics.
#[derive(Debug)]
pub struct Handle {
    /// `None` once it is closed.
    habitude: Mutex<Option<Habitude>>,
    warnings: Arc<Mutex<Vec<String>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Given {
    data_dir: Option<PathBuf>,
    model_dir: Option<PathBuf>,
    user: Option<String>,
    tz: Option<String>,
    now: Option<String>,
    place: Option<(f64, f64)>,
    max_proposals: Option<usize>,
}

impl Handle {
    /// Opens a data directory. `options` is empty, or a JSON object with any of `data_dir`, `model_dir`, `user`, `tz`
    /// and `now`, which mean what they do for the command and have the same defaults. [`place`](Options::place), a
    /// list of two numbers, and [`max_proposals`](Options::max_proposals) may be given too.
    pub fn open(options: &str) -> Result<Self> {
        let given = Given::deserialize(serde_json::Value::from(read_arguments(options)?));
        let given = given.map_err(|cause| Error::bad_input(cause).context("the options"))?;
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let heard = Arc::clone(&warnings);
        let options = Options::new().user(&given.user.unwrap_or_default()).on_warning(move |warning| {
            let mut heard = lock(&heard);
            if heard.len() < KEPT_WARNINGS {
                heard.push(warning.to_string());
            }
        });
        let from_env = || env::var_os("HABITUDE_DATA_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        // The host may change its working folder later.
        let absolute = |folder: PathBuf| std::path::absolute(folder).map_err(Error::bad_input);
        let data_dir = given.data_dir.or_else(from_env).map(absolute).transpose()?;
        let options = data_dir.into_iter().fold(options, Options::data_dir);
        let options = given.model_dir.map(absolute).transpose()?.into_iter().fold(options, Options::model_dir);
        let options = given.tz.as_deref().into_iter().try_fold(options, Options::zone)?;
        let options = given.now.as_deref().into_iter().try_fold(options, Options::now)?;
        let options = given.place.into_iter().try_fold(options, |options, (north, east)| options.place(north, east))?;
        let options = given.max_proposals.into_iter().fold(options, Options::max_proposals);
        Ok(Self { habitude: Mutex::new(Some(contained(|| options.open())?)), warnings })
    }

    /// [`Habitude::call`].
    pub fn call(&self, name: &str, arguments: &str) -> Result<String> {
        self.with(|habitude| habitude.call(name, arguments))
    }

    /// [Polls](Habitude::poll) and [sleeps](Notices::sleep) until there are notices, and gives them as JSON. There are
    /// none if `limit`, `stop` or a signal came first. Other threads may make calls meanwhile.
    pub fn wait(&self, run_skills: bool, limit: Option<Duration>, stop: &Stop) -> Result<String> {
        let began = Instant::now();
        loop {
            // One that was told to stop would not carry a run out.
            let found: Notices = self.with(|habitude| habitude.poll(run_skills && !stop.is_asked()))?;
            let left = limit.map(|limit| limit.saturating_sub(began.elapsed()));
            if !found.notices.is_empty() || left == Some(Duration::ZERO) || !found.sleep(left, stop) {
                return json(found);
            }
        }
    }

    /// Takes the [warnings](Options::on_warning) that have come since the last time.
    pub fn take_warnings(&self) -> Vec<String> {
        mem::take(&mut lock(&self.warnings))
    }

    /// Waits for the call under way, [cancels](Habitude::cancel_runs) unfinished runs and frees everything.
    /// Later calls are errors.
    pub fn close(&self) -> Result<()> {
        let Some(mut habitude) = lock(&self.habitude).take() else { return Ok(()) };
        contained(|| {
            habitude.rest();
            habitude.cancel_runs()
        })
    }

    fn with<T>(&self, work: impl FnOnce(&mut Habitude) -> Result<T>) -> Result<T> {
        let mut held = lock(&self.habitude);
        let mut habitude = held.take().ok_or_else(|| Error::bad_input("this handle is closed"))?;
        // A panic may leave it half changed, as in another user's session, so then it stays closed.
        contained(|| {
            let outcome = work(&mut habitude);
            *held = Some(habitude);
            outcome
        })
    }
}

fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let fault = |_| Err(Error::other("habitude met a fault of its own and closed this handle; open another"));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(fault)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error_that_closes_the_handle() {
        let folder = tempfile::tempdir().unwrap();
        let handle = Handle::open(&serde_json::json!({"data_dir": folder.path()}).to_string()).unwrap();
        assert!(handle.with::<()>(|_| panic!("a fault")).unwrap_err().to_string().contains("fault of its own"));
        assert_eq!(handle.call("status", "").unwrap_err().to_string(), "this handle is closed");
    }
}
