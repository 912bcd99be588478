//! Splitting, joining and renaming jobs, and undoing that.

use alloc::{format, vec, vec::Vec};

use super::{JobList, listing::Uses};
use crate::{
    Engine, Error, Moment,
    engine::folds::{ModelUse, exact_key},
    ledger::{Change, Corrections, Sample},
    mining::ActKind,
    privacy,
    store::Store,
    text,
};

/// They are read at every call.
const MOST_CORRECTIONS: usize = 500;
/// How many wordings of each job a join keeps together. Rarer ones follow by their likeness.
const JOINED_WORDINGS: usize = 32;
const RENAMED_WORDINGS: usize = 5;
const NAME_CHARS: usize = 72;

impl<S: Store> Engine<S> {
    /// Makes `wording`, with all its past, a job of its own that no other wording joins. Returns that job.
    pub fn split_job(&mut self, id: &str, wording: &str, now: Moment) -> Result<JobList, Error> {
        self.call(|engine| {
            let (mut all, shown) = (engine.uses_of(id, now)?, text::excerpt(wording, 60));
            let is_meant =
                |uses: &Uses| exact_key(uses.worded.kind, wording) == exact_key(uses.worded.kind, &uses.worded.text);
            let Some(place) = all.iter().position(is_meant) else {
                return Err(Error::NotFound(format!("\"{shown}\" is no wording of that job")));
            };
            if all.len() == 1 {
                return Err(Error::Invalid(format!("\"{shown}\" is that job's only wording")));
            }
            engine.correct(Change::Split(sample(vec![all.swap_remove(place)], 1)), now)
        })
    }

    /// Makes two jobs one, and returns it. Jobs whose calls differ in their operation or target are never joined.
    pub fn join_jobs(&mut self, id: &str, other: &str, now: Moment) -> Result<JobList, Error> {
        self.call(|engine| {
            if engine.find_job(id, now)? == engine.find_job(other, now)? {
                return Err(Error::Invalid("those are one job already".into()));
            }
            let samples =
                [engine.uses_of(id, now)?, engine.uses_of(other, now)?].map(|uses| sample(uses, JOINED_WORDINGS));
            let bonds = engine.mined(now, ModelUse::Allowed)?.bonds;
            let [ours, theirs] =
                samples.each_ref().map(|sample| bonds.deed(ActKind::Request, sample.action.as_deref()));
            if ours.is_some() && theirs.is_some() && ours != theirs {
                let [ours, theirs] = samples.map(|sample| text::excerpt(&sample.action.unwrap_or_default(), 120));
                return Err(Error::Conflict(format!(
                    "those jobs do different things, and a skill for both could do the wrong one: {ours} and {theirs}"
                )));
            }
            let is_command = |sample: &Sample| sample.wordings.iter().any(|worded| worded.kind == ActKind::Command);
            if is_command(&samples[0]) != is_command(&samples[1]) {
                return Err(Error::Conflict(
                    "a command can be joined only to another command, since its words are run".into(),
                ));
            }
            engine.correct(Change::Join(samples), now)
        })
    }

    /// Gives a job the `name` by which its patterns are described and its next proposal is named. Returns the job.
    pub fn rename_job(&mut self, id: &str, name: &str, now: Moment) -> Result<JobList, Error> {
        self.call(|engine| {
            let name = privacy::redact(&text::one_line(name)).into_owned();
            if name.is_empty() || name.chars().count() > NAME_CHARS {
                return Err(Error::Invalid(format!("a job's name has 1 to {NAME_CHARS} characters")));
            }
            let sample = sample(engine.uses_of(id, now)?, RENAMED_WORDINGS);
            engine.correct(Change::Rename(sample, name), now)
        })
    }

    /// Takes back the correction `number`, and returns the job that its first wording is in now.
    pub fn undo_correction(&mut self, number: u32, now: Moment) -> Result<JobList, Error> {
        self.call(|engine| {
            let undone = Corrections::update(&mut engine.store, |corrections| {
                let place = corrections.list.iter().position(|correction| correction.number == number);
                let unknown = || Error::NotFound(format!("no correction has the number {number}"));
                Ok(corrections.list.remove(place.ok_or_else(unknown)?))
            })?;
            engine.after(&undone.change, now)
        })
    }

    fn uses_of(&mut self, id: &str, now: Moment) -> Result<Vec<Uses>, Error> {
        let slot = self.find_job(id, now)?;
        let uses = self.mined(now, ModelUse::Allowed)?.uses(slot, now)?;
        let gone = || Error::NotFound(format!("job {} has no events left", text::excerpt(id, 40)));
        Some(uses).filter(|uses| !uses.is_empty()).ok_or_else(gone)
    }

    fn correct(&mut self, change: Change, now: Moment) -> Result<JobList, Error> {
        Corrections::update(&mut self.store, |corrections| {
            if corrections.list.len() >= MOST_CORRECTIONS {
                return Err(Error::Invalid(format!(
                    "there are {MOST_CORRECTIONS} corrections already; undo one first"
                )));
            }
            corrections.add(change.clone());
            Ok(())
        })?;
        self.after(&change, now)
    }

    /// Learns again now that `change` was made or undone, and gives the job that it was about.
    fn after(&mut self, change: &Change, now: Moment) -> Result<JobList, Error> {
        self.save_habits(now)?;
        let survey = self.survey(now, self.settings.shown_from())?;
        self.withdraw_stale_proposals(&survey, now)?;
        let mut mined = self.mined(now, ModelUse::Allowed)?;
        let slot = mined.job_of_sample(&change.samples()[0])?;
        mined.in_full(slot, now)
    }
}

/// The `most` commonest of a job's wordings, and one of its calls.
fn sample(uses: Vec<Uses>, most: usize) -> Sample {
    let action = uses.iter().find_map(|uses| uses.action.clone());
    Sample { wordings: uses.into_iter().take(most).map(|uses| uses.worded).collect(), action }
}
