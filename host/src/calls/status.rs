//! Counts, sizes and health.

use std::path::PathBuf;

use habitude_core::{
    Timing,
    embed::LEXICAL,
    store::{Shelf, SkillShelves},
};
use habitude_redb::{Checkup, DataDir, Sizes};
use serde::{Serialize, Serializer};

use crate::{Error, ErrorKind, Habitude, Recording, Result, json, model, running::Interrupted, session::Session};

/// The state of one user's data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// The user's folder.
    pub folder: PathBuf,
    /// Whether the config lets events be recorded.
    pub enabled: bool,
    /// Whether a pause keeps them out.
    pub recording: Recording,
    /// `None` if the store can't be read.
    pub counts: Option<Counts>,
    /// The name of the embedder that serves.
    pub embedder: &'static str,
    /// Whether that is the sentence model, sound or not.
    pub has_model: bool,
    /// Where the model is or would be; `None` if there can be none.
    pub model_dir: Option<PathBuf>,
    /// The bytes on disk.
    pub sizes: Sizes,
    /// The household's other members.
    pub users: Vec<String>,
    /// What went wrong where nobody was watching, as in a hook.
    pub problems: Vec<String>,
    /// The skills that run by themselves and have a risk: each one's name and that risk.
    pub risky: Vec<(String, String)>,
    /// What a check found, if one was asked for.
    pub checkup: Option<Checkup>,
    /// What is wrong with the store or the model now.
    pub errors: Vec<Error>,
}

/// How much is stored and learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// All events.
    pub events: u64,
    /// The events that wait in the inbox.
    pub backlog: u64,
    /// The skills that await review.
    pub proposed_skills: usize,
    /// The skills in use.
    pub user_skills: usize,
    /// The patterns from what the person said.
    pub learned: usize,
    /// Those of them that reach `min_confidence`.
    pub learned_confidently: usize,
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json::status(self).serialize(serializer)
    }
}

impl Habitude {
    /// Counts, sizes and health; with `check`, after reading all of the store and the model's files.
    /// It goes on past a damaged store or model, since that is when the rest is wanted most, and never loads the model.
    pub fn status(&mut self, check: bool) -> Result<Status> {
        let mut store = DataDir::open(self.folder())?;
        let mut errors = Vec::new();
        // First, because a read may write to the store, and a damaged one should stay as it is.
        let checkup = check.then(|| store.check()).transpose()?;
        let (mut counts, mut risky) = (None, Vec::new());
        if checkup.as_ref().is_some_and(|checkup| !checkup.damage.is_empty()) {
            errors.push(Error::new(
                ErrorKind::Damaged,
                "the store is damaged; run `habitude repair` to save what is readable",
            ));
        } else {
            match look(&self.session) {
                Ok(found) => (counts, risky) = (Some(found.0), found.1),
                Err(error) => errors.push(error),
            }
        }
        let model_dir = &self.session.options.model_dir;
        let model = match model_dir.open(None) {
            Ok(model) => {
                errors.extend(model.as_ref().filter(|_| check).and_then(|_| model_dir.verify().err()));
                model.map(|model| model.info().name)
            }
            Err(error) => {
                errors.push(error);
                Some(model::NAME)
            }
        };
        let mut problems = if counts.is_some() { store.problems()? } else { Vec::new() };
        if counts.is_some() {
            problems.extend(Interrupted::find(&self.session).iter().map(Interrupted::problem));
        }
        if let Some(mistake) = self.config_mistake().map(ToString::to_string) {
            problems.retain(|problem| !problem.ends_with(&mistake));
            problems.push(mistake);
        }
        let recording = self.recording().map_err(|error| errors.push(error));
        Ok(Status {
            // Nothing is recorded while the list of pauses can't be read.
            recording: recording.unwrap_or(Recording { is_paused: true, until: None }),
            folder: self.folder(),
            enabled: self.config().settings.enabled,
            counts,
            embedder: model.unwrap_or(LEXICAL.name),
            has_model: model.is_some(),
            model_dir: model_dir.path().ok(),
            users: self.users()?,
            problems,
            sizes: store.sizes(),
            risky,
            checkup,
            errors,
        })
    }

    /// Empties the list of [problems](Status::problems).
    pub fn clear_problems(&mut self) -> Result<()> {
        let mut store = DataDir::open(self.folder())?;
        Interrupted::find(&self.session).iter().for_each(|run| run.note(&mut store));
        Ok(store.clear_problems()?)
    }
}

/// The counts, and the risky skills that are scheduled.
fn look(session: &Session) -> Result<(Counts, Vec<(String, String)>)> {
    let mut engine = session.engine_without_model()?;
    let stats = engine.stats(session.now())?;
    let counts = Counts {
        events: engine.event_count()?,
        backlog: engine.store().backlog()?,
        proposed_skills: engine.store().skill_names(Shelf::Proposed)?.len(),
        user_skills: engine.store().skill_names(Shelf::User)?.len(),
        learned: stats.total_patterns,
        learned_confidently: stats.high_confidence_patterns,
    };
    let scheduled = engine.skills(None, session.now())?.into_iter().filter(|skill| skill.timing == Timing::Scheduled);
    Ok((counts, scheduled.filter_map(|skill| Some((skill.name, skill.risk?))).collect()))
}
