//! The person's data: exporting, erasing, copying and mending it.

use std::{collections::BTreeMap, ops::ControlFlow, path::Path};

use habitude_core::{
    Engine, Event, Forgotten, Moment, Selection,
    store::{EventLog, Store},
};
use habitude_redb::{BackupSummary, DataDir, Repair};
use serde::{Serialize, Serializer};

use crate::{
    Answer, Error, ErrorKind, Habitude, Result, event_json, household::Embeds, project::with_whole_project,
    session::Session,
};

/// An event of the log. It serializes as a line that an import reads back.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoggedEvent<'a> {
    /// The event, as it is stored.
    pub event: &'a Event,
    /// The id of the job that it now belongs to.
    pub task: Option<String>,
}

impl Serialize for LoggedEvent<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = event_json::to_json(self.event);
        fields.insert("task".into(), self.task.as_deref().into());
        fields.serialize(serializer)
    }
}

/// What everything was learned again from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rebuilt {
    /// How many events.
    pub events: u64,
    /// The embedder's name.
    pub embedder: &'static str,
}

impl Habitude {
    /// Visits every event in time order, holding one at a time.
    pub fn events(&mut self, mut visit: impl FnMut(LoggedEvent) -> ControlFlow<()>) -> Result<()> {
        self.with_engine(Embeds::Maybe, |engine, now| {
            engine.events(now, |event, task| visit(LoggedEvent { event, task }))
        })
    }

    /// Visits the events that [`forget`](Self::forget) would erase.
    pub fn selected(&mut self, selection: &Selection, visit: impl FnMut(&Event)) -> Result<()> {
        self.with_engine(embeds_for(selection), |engine, now| {
            engine.selected(&with_whole_project(selection), now, visit)
        })
    }

    /// How many events of each other member of the household hold the selection's text or are of its project.
    /// [`forget`](Self::forget) leaves them. The owner has an empty name. A store that can't be read is a warning.
    pub fn selected_elsewhere(&mut self, selection: &Selection) -> Result<BTreeMap<String, u64>> {
        let mut counts = BTreeMap::new();
        if selection.pattern.is_some() || (selection.text.is_none() && selection.project.is_none()) {
            return Ok(counts);
        }
        let (selection, own) = (with_whole_project(selection), self.user().unwrap_or_default());
        for user in self.users()?.into_iter().chain([String::new()]).filter(|user| user != own) {
            let mut count = 0;
            let mut search = || -> Result<()> {
                let session = Session::new(self.session.options.clone().user(&user).despite_config())?;
                Ok(session.engine_without_model()?.selected(&selection, self.now(), |_| count += 1)?)
            };
            search().unwrap_or_else(|error| self.session.warn(&error.context("another user's store was not searched")));
            counts.extend((count > 0).then_some((user, count)));
        }
        Ok(counts)
    }

    /// Erases events and all that came of them, for good and without asking. A project that is given as a folder
    /// of a git repository stands for all of that repository.
    pub fn forget(&mut self, selection: &Selection) -> Result<Answer<Forgotten>> {
        self.erase(embeds_for(selection), |engine, now| engine.forget(&with_whole_project(selection), now))
    }

    /// Redacts what is stored by today's rules, and erases what was learned from the old text.
    pub fn redact_stored(&mut self) -> Result<Answer<Forgotten>> {
        self.erase(Embeds::Never, |engine, _| engine.redact_stored())
    }

    /// Lets `erase` change the log, and if it does, learns again with the vectors that there were.
    fn erase(
        &mut self,
        embeds: Embeds,
        erase: impl FnOnce(&mut Engine<DataDir>, Moment) -> Result<Forgotten, habitude_core::Error>,
    ) -> Result<Answer<Forgotten>> {
        let epoch = |engine: &mut Engine<DataDir>| {
            let count = engine.store().count_through(None);
            engine.store().release();
            count.map(|count| count.epoch)
        };
        let (forgotten, vectors, is_changed) = self.with_engine(embeds, |engine, now| {
            let (before, vectors) = (epoch(engine)?, engine.store().old_vectors());
            Ok((erase(engine, now)?, vectors, epoch(engine) != Ok(before)))
        })?;
        if is_changed {
            let learned = self.with_engine(Embeds::Maybe, |engine, now| {
                engine.store().reuse_vectors(vectors);
                let learned = engine.catch_up(now);
                engine.store().reuse_vectors(None);
                learned
            });
            learned.unwrap_or_else(|error| {
                self.session.warn(&error.context("erased, but not yet learned again from the rest"));
            });
        }
        Ok(self.answer(forgotten))
    }

    /// Writes one portable file with every user's events, decisions, skills and config. It is not encrypted.
    /// A file that exists is a conflict, unless `replace` is set.
    pub fn backup(&mut self, file: &Path, replace: bool) -> Result<Answer<BackupSummary>> {
        let root = self.data_dir();
        if !root.is_dir() {
            return Err(Error::new(ErrorKind::NotFound, format!("there is nothing to back up in {}", root.display())));
        }
        if !replace && file.exists() {
            return Err(Error::new(ErrorKind::Conflict, format!("{} exists", file.display())));
        }
        Ok(self.answer(DataDir::backup(root, file)?))
    }

    /// Brings a backup into the data directory, which must be empty. [`set_user`](Self::set_user) reads its config.
    pub fn restore(&mut self, file: &Path) -> Result<Answer<BackupSummary>> {
        self.rest();
        Ok(self.answer(DataDir::restore(self.data_dir(), file)?))
    }

    /// Saves all that is readable of a damaged store; `None` if it is sound.
    pub fn repair(&mut self) -> Result<Answer<Option<Repair>>> {
        self.rest();
        Ok(self.answer(DataDir::open(self.folder())?.repair()?))
    }

    /// Learns everything again from the log. The person's decisions are kept.
    pub fn rebuild(&mut self) -> Result<Rebuilt> {
        self.with_engine(Embeds::Maybe, |engine, now| {
            Ok(Rebuilt { events: engine.rebuild(now)?, embedder: engine.embedder().name })
        })
    }
}

/// A damaged model must not stand between a person and erasing their data.
fn embeds_for(selection: &Selection) -> Embeds {
    if selection.pattern.is_some() { Embeds::Maybe } else { Embeds::Never }
}
