//! Importing existing history into the stores of the users that it names.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    mem,
    ops::ControlFlow,
    path::Path,
};

use habitude_core::{
    Engine, Event, Timestamp,
    store::{EventLog, Imported, Store},
};
use habitude_redb::DataDir;
use serde_json::Value;

use crate::{
    DateOrder, Error, ErrorKind, Format, Habitude, ImportReport, Mapping, Result,
    import::{self, Destination, Hooked, Senders, Sink},
    pauses::Pauses,
    session::Session,
};

/// Each user gets a folder, and no household is this large: the `user` column means something else.
const MAX_USERS: usize = 100;
/// Further rejections are only counted.
const MAX_COMPLAINTS: u64 = 100;
/// How many events the report of a dry run holds.
const PREVIEWED_EVENTS: usize = 20;
const SCANNED_EVENTS: usize = 1024;

/// What the person says about their files. By default all is detected.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The files' format.
    pub format: Option<Format>,
    /// Show what would be stored, and store nothing.
    pub dry_run: bool,
    /// The columns or keys that hold fields under other names.
    pub columns: Vec<Mapping>,
    /// How to read a date such as 03/04/2026.
    pub date_order: Option<DateOrder>,
    /// Whose commits to take from a repository, by name or email, in place of git's own user.
    pub author: Option<String>,
}

/// A step of an import.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ImportProgress<'a> {
    /// Another file or repository is being read.
    #[non_exhaustive]
    Source {
        /// Its path.
        name: &'a str,
        /// Its size, if that is known.
        bytes: Option<u64>,
    },
    /// So many more of its bytes were read.
    Read(u64),
    /// A record or a file was refused; the text says where and why. Only the first hundred are told.
    Rejected(&'a str),
    /// A dry run would store this.
    #[non_exhaustive]
    WouldStore {
        /// The user that the event names.
        user: Option<&'a str>,
        /// The event, redacted and cut to size.
        event: &'a Event,
    },
    /// All is stored, and is now being mined.
    Mining,
}

impl Habitude {
    /// Imports logs, shell histories, transcripts, folders of them and git repositories, and mines what is new.
    /// `-` is standard input. Importing a file again adds only what it has gained.
    ///
    /// Bad records and unreadable files fail no import: the report counts them, and each is a warning.
    pub fn ingest(&mut self, files: &[impl AsRef<Path>], options: &ImportOptions) -> Result<ImportReport> {
        self.ingest_with(files, options, &mut warn_of_rejections(self.session.clone()))
    }

    /// [`ingest`](Self::ingest), for events that are in no file.
    pub(crate) fn ingest_events(&mut self, events: &[Value]) -> Result<ImportReport> {
        let options = ImportOptions { format: Some(Format::Jsonl), ..ImportOptions::default() };
        let progress = &mut warn_of_rejections(self.session.clone());
        self.run_import(&options, progress, |sink| import::import_objects(events, sink))
    }

    /// [`ingest`](Self::ingest), telling `progress` of each step and each rejection. If that breaks, the
    /// import fails before it stores any more.
    pub fn ingest_with(
        &mut self,
        files: &[impl AsRef<Path>],
        options: &ImportOptions,
        progress: &mut dyn FnMut(ImportProgress) -> ControlFlow<()>,
    ) -> Result<ImportReport> {
        self.run_import(options, progress, |sink| files.iter().try_for_each(|file| import::import(file.as_ref(), sink)))
    }

    fn run_import(
        &mut self,
        options: &ImportOptions,
        progress: &mut dyn FnMut(ImportProgress) -> ControlFlow<()>,
        read: impl FnOnce(&mut Sink) -> anyhow::Result<()>,
    ) -> Result<ImportReport> {
        let ImportOptions { format, dry_run, columns, date_order, author } = options.clone();
        let (folder, user) = (self.folder(), self.user().map(String::from));
        let (zone, pauses) = (self.session.zone.clone(), Pauses::of(&folder)?);
        let options = import::Options { zone, format, date_order, columns, author, user, pauses };
        let mut stores = Stores {
            session: &self.session,
            members: BTreeMap::new(),
            progress,
            is_canceled: false,
            complaints: 0,
            preview: dry_run.then(Vec::new),
        };
        let mut sink = Sink::new(&options, &mut stores);
        sink.senders = Senders::of(&folder, self.session.config.senders.clone())?;
        let mut read = read(&mut sink);
        if !dry_run {
            read = read.and(sink.senders.save(&folder).map_err(Into::into));
        }
        let report = sink.into_report();
        if read.is_ok() {
            stores.tell(ImportProgress::Mining);
        }
        let report = ImportReport { preview: stores.preview, ..report };
        let grown = stores.members.into_iter().filter(|(_, member)| member.has_new_events);
        let users: Vec<_> = grown.map(|(user, _)| user).collect();
        let read = read.map_err(|cause| Error::new(cause.downcast_ref().map_or(ErrorKind::Other, Error::kind), cause));
        match read.and_then(|()| users.iter().try_for_each(|user| self.mine(user.as_deref()))) {
            Ok(()) => Ok(report),
            Err(error) => Err(error.after(report)),
        }
    }

    /// With an engine that is not kept, so that only one user's is in memory at a time.
    fn mine(&mut self, user: Option<&str>) -> Result<()> {
        let mut mine = || -> Result<()> {
            Ok(self.session.for_user(user)?.engine_with(self.household.embedder()?)?.catch_up(self.now())?)
        };
        mine().map_err(|error| error.context("the events are stored, but mining them failed"))
    }
}

fn warn_of_rejections(session: Session) -> impl FnMut(ImportProgress) -> ControlFlow<()> {
    move |step| {
        if let ImportProgress::Rejected(why) = step {
            session.warn(&Error::bad_input(why));
        }
        ControlFlow::Continue(())
    }
}

/// One user's side of the import.
struct Member {
    engine: Engine<DataDir>,
    has_begun_source: bool,
    has_new_events: bool,
}

/// Takes each event to its user's store.
struct Stores<'a> {
    session: &'a Session,
    members: BTreeMap<Option<String>, Member>,
    progress: &'a mut dyn FnMut(ImportProgress) -> ControlFlow<()>,
    is_canceled: bool,
    complaints: u64,
    /// `Some` in a dry run.
    preview: Option<Vec<Event>>,
}

impl Stores<'_> {
    fn member(&mut self, user: Option<&str>) -> Result<&mut Member> {
        let is_full = self.members.len() == MAX_USERS;
        match self.members.entry(user.or(self.session.user()).map(String::from)) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(_) if is_full => {
                Err(Error::bad_input(format!("over {MAX_USERS} users in one import; split the file")))
            }
            Entry::Vacant(new) => {
                // Storing needs no model, so a damaged one can't lose events.
                let mut engine = self.session.for_user(user)?.engine_without_model()?;
                engine.store().allow_deferring();
                Ok(new.insert(Member { engine, has_begun_source: false, has_new_events: false }))
            }
        }
    }

    fn tell(&mut self, step: ImportProgress) {
        self.is_canceled = self.is_canceled || (self.progress)(step).is_break();
    }

    fn show(&mut self, user: Option<&str>, event: Option<Event>) -> Imported {
        let Some(event) = event else { return Imported::Ignored };
        self.tell(ImportProgress::WouldStore { user, event: &event });
        if let Some(preview) = self.preview.as_mut().filter(|preview| preview.len() < PREVIEWED_EVENTS) {
            preview.push(event);
        }
        Imported::Stored
    }
}

impl Destination for Stores<'_> {
    fn begin_source(&mut self, name: &str, bytes: Option<u64>) {
        self.tell(ImportProgress::Source { name, bytes });
        self.members.values_mut().for_each(|member| member.has_begun_source = false);
    }

    fn advance(&mut self, bytes: u64) {
        self.tell(ImportProgress::Read(bytes));
    }

    fn take(&mut self, user: Option<&str>, events: Vec<Event>) -> Result<Vec<Result<Imported, habitude_core::Error>>> {
        if self.is_canceled {
            return Err(Error::other("it was canceled"));
        }
        let is_dry_run = self.preview.is_some();
        let member = match self.member(user) {
            Ok(member) => member,
            Err(cause) if user.is_some() => {
                return Ok(vec![Err(habitude_core::Error::Invalid(cause.to_string())); events.len()]);
            }
            Err(cause) => return Err(cause),
        };
        if is_dry_run {
            let admitted: Vec<_> = events.into_iter().map(|event| member.engine.admit(event)).collect();
            return Ok(admitted.into_iter().map(|admitted| admitted.map(|event| self.show(user, event))).collect());
        }
        if !mem::replace(&mut member.has_begun_source, true) {
            member.engine.begin_import()?;
        }
        let fates = member.engine.import(events)?;
        member.has_new_events |= fates.contains(&Ok(Imported::Stored));
        Ok(fates)
    }

    fn store_deferred(&mut self, user: Option<&str>) -> Result<Vec<Imported>> {
        if self.is_canceled {
            return Err(Error::other("it was canceled"));
        }
        let member = self.member(user)?;
        let fates = member.engine.store().store_deferred()?;
        member.has_new_events |= fates.contains(&Imported::Stored);
        Ok(fates)
    }

    fn hooked_commands(&mut self) -> Result<Hooked> {
        let (mut hooked, mut store) = (Hooked::default(), DataDir::open(self.session.folder())?);
        let mut after = None;
        loop {
            let events = store.scan(after, Timestamp::from_millis(i64::MAX), SCANNED_EVENTS)?;
            events.iter().for_each(|(_, event)| hooked.count(event));
            after = events.last().map(|(key, _)| *key);
            if events.len() < SCANNED_EVENTS {
                store.release();
                return Ok(hooked);
            }
        }
    }

    fn complain(&mut self, message: &str) {
        self.complaints += 1;
        if self.complaints <= MAX_COMPLAINTS {
            self.tell(ImportProgress::Rejected(message));
        } else if self.complaints == MAX_COMPLAINTS + 1 {
            self.tell(ImportProgress::Rejected("further rejections are only counted"));
        }
    }
}
