//! Runs that are under way, and those that a power cut or a kill has left unfinished.
//!
//! Each run has a small file, which its process keeps locked and removes at the end. One that is there and unlocked
//! was interrupted, since the system drops a dead process's locks.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use habitude_core::{
    Claimed, Engine, EventKey, Moment, Outcome, Run, Timestamp,
    store::{EventLog, Shelf, SkillShelves, Store},
};
use habitude_redb::DataDir;
use serde::{Deserialize, Serialize};

use crate::{Result, import::fingerprint, session::Session, when};

const FOLDER: &str = "running";
const ENDING: &str = "json";
/// Why an interrupted run has no result.
pub const CAUSE: &str = "its process was stopped, as by a power cut, so it may be half done; it is not run again";

#[derive(Serialize, Deserialize)]
struct Note {
    /// A fingerprint, since a skill's name may be text that the person later forgets.
    skill: String,
    /// Epoch milliseconds.
    slot: i64,
    started: i64,
}

/// A run's locked file. If it is dropped and not removed, the run counts as interrupted.
struct Mark {
    path: PathBuf,
    _lock: File,
}

impl Mark {
    fn set(folder: &Path, run: &Run) -> io::Result<Self> {
        let (slot, started) = (run.slot.instant.millis(), run.started.instant.millis());
        let running = folder.join(FOLDER);
        if !running.is_dir() {
            DirBuilder::new().recursive(true).mode(0o700).create(&running)?;
            File::open(folder)?.sync_all()?;
        }
        // It gets its ending only once it is locked.
        let mut file = tempfile::Builder::new().prefix("run-").rand_bytes(12).tempfile_in(&running)?;
        file.as_file().lock()?;
        file.write_all(&serde_json::to_vec(&Note { skill: fingerprint(&run.skill.name), slot, started })?)?;
        file.as_file().sync_all()?;
        let path = file.path().with_extension(ENDING);
        let mark = Self { _lock: file.persist(&path)?, path };
        // A file system that can't sync a folder still shows a kill.
        let _ = File::open(&running).and_then(|folder| folder.sync_all());
        Ok(mark)
    }

    /// The mark at `path`, unless a live process has it.
    fn abandoned(path: PathBuf) -> Option<Self> {
        let file = File::open(&path).ok().filter(|file| file.try_lock().is_ok())?;
        // Its owner may have removed it and let go since it was opened.
        path.exists().then_some(Self { path, _lock: file })
    }

    fn remove(&self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// A run that this process has claimed.
pub struct Running {
    pub run: Run,
    /// A run goes ahead even where its file can't be written.
    mark: Option<Mark>,
}

impl Running {
    /// Stores how it ended, and lists a failure among the problems.
    pub fn finish(&self, session: &Session, outcome: Outcome, detail: Option<&str>) -> Result<()> {
        let mut engine = session.engine_without_model()?;
        if outcome == Outcome::Failed {
            let (name, why) = (&self.run.skill.name, detail.map(|why| format!(": {why}")).unwrap_or_default());
            engine.store().note_problem(&habitude_core::redact(&format!("the skill {name} failed{why}")));
        }
        engine.finish_run(&self.run, outcome, detail)?;
        self.mark.iter().for_each(Mark::remove);
        Ok(())
    }
}

/// [`Engine::claim_due`], with the runs taken out of its answer and marked as under way.
pub fn claim(
    engine: &mut Engine<DataDir>,
    now: Moment,
    grace_minutes: u32,
) -> Result<(Claimed, Vec<Running>), habitude_core::Error> {
    let (folder, mut marks) = (engine.store().path().to_owned(), Vec::new());
    let mut claimed = engine.claim_due_with(now, grace_minutes, |run| {
        marks.extend(Mark::set(&folder, run).map(|mark| (run.skill.name.clone(), mark)));
    })?;
    let with_mark = |run: Run| {
        let mark = marks.extract_if(.., |(name, _)| *name == run.skill.name).next().map(|(_, mark)| mark);
        Running { run, mark }
    };
    let runs = claimed.runs.drain(..).map(with_mark).collect();
    // Another process won these claims.
    marks.iter().for_each(|(_, mark)| mark.remove());
    Ok((claimed, runs))
}

/// A run that no process will finish.
pub struct Interrupted {
    pub skill: String,
    pub slot: Moment,
    mark: Mark,
}

impl Interrupted {
    /// Those of the session's user that nobody has been told of. While they are held, no other process finds them.
    pub fn find(session: &Session) -> Vec<Self> {
        let entries = fs::read_dir(session.folder().join(FOLDER)).into_iter().flatten().flatten();
        let paths = entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|end| end == ENDING));
        let mut found: Vec<_> = paths.filter_map(Mark::abandoned).filter_map(|mark| Self::at(mark, session)).collect();
        found.sort_by_key(|run| run.slot.instant);
        found
    }

    fn at(mark: Mark, session: &Session) -> Option<Self> {
        let mut store = DataDir::open(session.folder()).ok()?;
        let note = serde_json::from_slice::<Note>(&fs::read(&mark.path).ok()?).ok();
        let Some(note) = note.filter(|note| !has_ended(note, &mut store)) else {
            mark.remove();
            return None;
        };
        let names = [Shelf::User, Shelf::Retired].map(|shelf| store.skill_names(shelf).unwrap_or_default());
        let skill = names.into_iter().flatten().find(|name| fingerprint(name) == note.skill);
        let slot = when::in_zone(Timestamp::from_millis(note.slot), &session.zone);
        Some(Self { skill: skill.unwrap_or_else(|| "(removed)".into()), slot, mark })
    }

    pub fn problem(&self) -> String {
        format!("the skill {} was interrupted in its run of {}: {CAUSE}", self.skill, when::format(self.slot))
    }

    /// Moves it to the list of problems, so that it is found no more.
    pub fn note(&self, store: &mut DataDir) {
        store.note_problem(&self.problem());
        self.mark.remove();
    }
}

/// Whether the cut came just after the run's event was stored, which is dated at the minute in which it began.
fn has_ended(note: &Note, store: &mut DataDir) -> bool {
    let minute = Timestamp::from_millis(note.started.saturating_sub(note.started.rem_euclid(60_000)));
    let events = store.scan(Some(EventKey { instant: minute, position: 0 }), minute, 1024).unwrap_or_default();
    store.release();
    let mut runs = events.iter().filter(|(_, event)| event.channel.as_deref() == Some(Run::CHANNEL));
    runs.any(|(_, event)| event.skills_used.iter().any(|name| fingerprint(name) == note.skill))
}
