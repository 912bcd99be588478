//! Where every reader's events go: batching, date order and the tally.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    mem,
};

use anyhow::{Result, anyhow, bail, ensure};
use habitude_core::{Actor, Error, Event, EventKind, store::Imported};
use jiff::tz::TimeZone;

use super::{
    columns::Mapping,
    format::Format,
    report::ImportReport,
    senders::{Senders, Whose},
    shell::Hooked,
};
use crate::{
    event_json::{Entry, quoted},
    pauses::Pauses,
    when::{DateOrder, Reading},
};

/// A batch is one transaction. Larger ones save syncs and cost memory.
const BATCH_EVENTS: usize = 4096;
/// Ends a batch of long records early.
const BATCH_INPUT_BYTES: usize = 2 << 20;
/// How many events may wait for a date that shows whether the day or the month comes first.
const MAX_WAITING_EVENTS: usize = 20_000;
const MAX_WAITING_INPUT_BYTES: usize = 8 << 20;
/// How many events may wait in the stores to be sorted. Each costs 13 bytes of memory, and each round rewrites a store.
const MAX_DEFERRED_EVENTS: usize = 1 << 19;
const MAX_IGNORED_KEYS_NAMED: usize = 12;
pub(super) const PASSED_OVER: &str = "files in the folder that aren't transcripts (name one to import it)";

/// What the user said about their files.
pub struct Options {
    /// The zone of times that have no offset of their own.
    pub zone: TimeZone,
    /// The format, or `None` to detect it.
    pub format: Option<Format>,
    pub date_order: Option<DateOrder>,
    pub columns: Vec<Mapping>,
    /// Whose commits to take from a repository.
    pub author: Option<String>,
    /// Who imports; `None` is the owner.
    pub user: Option<String>,
    pub pauses: Pauses,
}

/// What takes the events and tells the user how it goes.
pub trait Destination {
    /// The events that follow come from another source, of `bytes` if its size is known.
    fn begin_source(&mut self, name: &str, bytes: Option<u64>);

    /// So many more of the source's bytes were read.
    fn advance(&mut self, bytes: u64);

    /// Takes one user's next events and says what became of each. An error ends the import.
    fn take(&mut self, user: Option<&str>, events: Vec<Event>) -> crate::Result<Vec<Result<Imported, Error>>>;

    /// Stores the events of `user` that were [deferred](Imported::Deferred), and says what became of each.
    fn store_deferred(&mut self, _user: Option<&str>) -> crate::Result<Vec<Imported>> {
        Ok(Vec::new())
    }

    /// The commands that a shell's hook has recorded for the user who imports.
    fn hooked_commands(&mut self) -> crate::Result<Hooked>;

    /// Reports rejected input.
    fn complain(&mut self, message: &str);
}

/// The destination failed, so no further source is worth reading.
#[derive(Debug, thiserror::Error)]
#[error("the import stopped; run it again once this is mended, and it adds only what is missing")]
pub(super) struct Stopped;

/// One user's queued events.
#[derive(Default)]
struct Batch {
    events: Vec<Event>,
    /// Each event's line and kind, for when the events have been handed on.
    origins: Vec<(u64, EventKind)>,
    /// The times that wait for the date order, each with its event's index.
    unsettled: Vec<(usize, Reading)>,
}

/// What is known of the source being read.
#[derive(Default)]
struct Source {
    is_table: bool,
    trusts_ids: bool,
    name: String,
    date_order: Option<DateOrder>,
    first_unsettled_line: Option<u64>,
    ignored_keys: BTreeSet<String>,
    undated: u64,
    dated: u64,
    at_midnight: u64,
    implausible: u64,
}

/// Collects the readers' events and passes them on in batches.
pub struct Sink<'a> {
    pub(super) options: &'a Options,
    pub(super) destination: &'a mut dyn Destination,
    pub senders: Senders,
    report: ImportReport,
    source: Source,
    queue: BTreeMap<Option<String>, Batch>,
    queued_events: usize,
    queued_input_bytes: usize,
    /// The line and kind of each event that a user's store has deferred.
    deferred: BTreeMap<Option<String>, Vec<(u32, EventKind)>>,
}

impl<'a> Sink<'a> {
    pub fn new(options: &'a Options, destination: &'a mut dyn Destination) -> Self {
        let (senders, report, source, queue, deferred) = Default::default();
        Self { options, destination, senders, report, source, queue, queued_events: 0, queued_input_bytes: 0, deferred }
    }

    pub fn into_report(self) -> ImportReport {
        self.report
    }

    pub(super) fn begin_source(&mut self, name: String, bytes: Option<u64>) {
        self.destination.begin_source(&name, bytes);
        self.source = Source { name, date_order: self.options.date_order, ..Source::default() };
    }

    pub(super) fn recognised(&mut self, format: Format) {
        self.source.is_table = format == Format::Csv;
        *self.report.formats.entry(format).or_default() += 1;
    }

    /// Says that this source's ids name what happened, so that a known id in other words is only a duplicate.
    pub(super) fn trust_ids(&mut self) {
        self.source.trusts_ids = true;
    }

    /// Queues an event that is complete.
    pub(super) fn push(&mut self, line: u64, event: Event) {
        self.enqueue(line, None, event);
    }

    /// Queues an event of one of several senders.
    pub(super) fn push_for(&mut self, whose: &Whose, line: u64, mut event: Event) {
        match whose {
            Whose::Own => self.push(line, event),
            Whose::Automation => {
                event.actor = Actor::Automation;
                self.push(line, event);
            }
            Whose::Other(user) => drop(self.enqueue(line, Some(user.clone()), event)),
            Whose::Nobody => self.skip("events of senders who have no store (see [senders] in config.toml)"),
        }
    }

    /// Queues an entry whose time may depend on the source's date order.
    pub(super) fn push_written(&mut self, line: u64, entry: Entry, time: Option<Reading>) -> Result<()> {
        if let Some(Reading::Ordered(_, order)) = time {
            ensure!(
                *self.source.date_order.get_or_insert(order) == order,
                "this date has its day and month the other way round; write it as YYYY-MM-DD"
            );
            self.source.first_unsettled_line = None;
        }
        let Entry { user, mut event } = entry;
        event.time = time.and_then(|time| time.moment(self.source.date_order));
        let unsettled = time.filter(|_| event.time.is_none());
        let batch = self.enqueue(line, user, event);
        if let Some(time) = unsettled {
            batch.unsettled.push((batch.events.len() - 1, time));
            self.source.first_unsettled_line.get_or_insert(line);
        }
        Ok(())
    }

    fn enqueue(&mut self, line: u64, user: Option<String>, event: Event) -> &mut Batch {
        self.queued_events += 1;
        let batch = self.queue.entry(user).or_default();
        batch.origins.push((line, event.kind));
        batch.events.push(event);
        batch
    }

    /// Counts something left out on purpose. `reason` follows a number in the summary.
    pub(super) fn skip(&mut self, reason: &'static str) {
        *self.report.skipped.entry(reason).or_default() += 1;
    }

    /// Reports that the source, found in a folder, is no transcript.
    pub(super) fn pass_over(&mut self) {
        self.skip(PASSED_OVER);
        self.note("passed over, since it is no transcript");
    }

    pub(super) fn note(&mut self, note: impl Display) {
        self.report.notes.insert(format!("{}: {note}", self.source.name));
    }

    /// Notes that a column or key holds no field.
    pub(super) fn ignore_key(&mut self, key: &str) {
        let keys = &mut self.source.ignored_keys;
        if keys.len() < MAX_IGNORED_KEYS_NAMED && !keys.contains(key) {
            keys.insert(key.to_owned());
        }
    }

    /// Reports a bad record; line 0 is the source as a whole.
    pub(super) fn reject(&mut self, line: u64, cause: &anyhow::Error) {
        self.report.rejected += 1;
        let line = if line == 0 { String::new() } else { format!(":{line}") };
        self.destination.complain(&format!("{}{line}: {cause:#}", self.source.name));
    }

    /// Reports that the source, or the rest of it, can't be read.
    pub(super) fn refuse_source(&mut self, cause: &anyhow::Error) {
        self.report.refused_files += 1;
        self.reject(0, cause);
    }

    /// Ends a record of `bytes`: reports it if it was bad, and stores the queue if it is full.
    /// An error means that the rest of the source can't be taken.
    pub(super) fn end_record(&mut self, line: u64, bytes: usize, outcome: Result<()>) -> Result<()> {
        if let Err(cause) = outcome {
            self.reject(line, &cause);
        }
        self.queued_input_bytes += bytes;
        let (max_events, max_bytes) = match self.source.first_unsettled_line {
            Some(_) => (MAX_WAITING_EVENTS, MAX_WAITING_INPUT_BYTES),
            None => (BATCH_EVENTS, BATCH_INPUT_BYTES),
        };
        if self.queued_events >= max_events || self.queued_input_bytes >= max_bytes { self.flush() } else { Ok(()) }
    }

    /// Stores what is queued and notes what was odd about the source.
    pub(super) fn end_source(&mut self) -> Result<()> {
        let flushed = self.flush();
        if !flushed.as_ref().is_err_and(|cause| cause.is::<Stopped>()) {
            self.store_deferred()?;
        }
        flushed?;
        let Source { undated, dated, at_midnight, implausible, .. } = self.source;
        if !self.source.ignored_keys.is_empty() {
            let keys: Vec<_> = self.source.ignored_keys.iter().map(|key| quoted(key)).collect();
            self.note(format_args!("ignored {}; --column FIELD=NAME maps one to a field", keys.join(", ")));
        }
        if undated > 0 {
            self.note(format_args!("events with no time ({undated}) count in order, and give no schedules"));
        }
        if dated > 1 && at_midnight == dated {
            self.note("the dates have no time of day, so they give habits of whole days, and no workflows");
        }
        if implausible > 0 {
            self.note(format_args!("events dated before 1980 ({implausible}) are kept, and give no schedules"));
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.destination.advance(mem::take(&mut self.queued_input_bytes) as u64);
        self.queued_events = 0;
        let queue = mem::take(&mut self.queue);
        if let Some(line) = self.source.first_unsettled_line.take() {
            bail!(
                "the date on line {line} could be day/month or month/day, and no other date settles it; \
                 give --date-order dmy or --date-order mdy"
            );
        }
        queue.into_iter().try_for_each(|(user, batch)| self.store(user.as_deref(), batch))?;
        let deferred: usize = self.deferred.values().map(Vec::len).sum();
        if deferred + BATCH_EVENTS > MAX_DEFERRED_EVENTS { self.store_deferred() } else { Ok(()) }
    }

    fn store_deferred(&mut self) -> Result<()> {
        for (user, origins) in mem::take(&mut self.deferred) {
            let user = user.as_deref();
            let fates = self.destination.store_deferred(user).map_err(|cause| anyhow!(cause).context(Stopped))?;
            origins
                .into_iter()
                .zip(fates)
                .for_each(|((line, kind), fate)| self.tally(user, line.into(), kind, Ok(fate)));
        }
        Ok(())
    }

    fn store(&mut self, user: Option<&str>, Batch { mut events, mut origins, unsettled }: Batch) -> Result<()> {
        for (index, time) in unsettled {
            events[index].time = time.moment(self.source.date_order);
        }
        // A spreadsheet or a database pads a column of dates with midnight.
        let is_padded = events.iter().all(|event| event.at_midnight || event.is_date_only());
        if is_padded && self.source.is_table {
            events.iter_mut().for_each(|event| event.at_midnight = false);
        }
        events.iter().for_each(|event| self.source.count_time(event));
        let pauses = &self.options.pauses;
        let mut are_paused = events.iter().map(|event| pauses.cover(event));
        origins.retain(|_| are_paused.next() != Some(true));
        events.extract_if(.., |event| pauses.cover(event)).for_each(|_| self.skip("events during a pause"));
        let fates = self.destination.take(user, events).map_err(|cause| anyhow!(cause).context(Stopped))?;
        origins.into_iter().zip(fates).for_each(|((line, kind), fate)| self.tally(user, line, kind, fate));
        Ok(())
    }

    fn tally(&mut self, user: Option<&str>, line: u64, kind: EventKind, fate: Result<Imported, Error>) {
        let other = user.filter(|user| Some(*user) != self.options.user.as_deref());
        match fate {
            Ok(Imported::Stored) => {
                *self.report.stored.entry(kind).or_default() += 1;
                other.into_iter().for_each(|user| *self.report.users.entry(user.to_owned()).or_default() += 1);
            }
            Ok(Imported::Deferred) => {
                self.deferred.entry(other.map(String::from)).or_default().push((line.try_into().unwrap_or(0), kind));
            }
            Ok(Imported::Duplicate) => self.report.duplicates += 1,
            Ok(Imported::Conflict) if self.source.trusts_ids => self.report.duplicates += 1,
            Ok(Imported::Conflict) => self.reject(
                line,
                &anyhow!("conflict: its id belongs to an event with another description; give it a new id"),
            ),
            Ok(Imported::Forgotten) => self.skip("events that you had asked to forget"),
            Ok(_) => self.skip("events that config.toml keeps out"),
            Err(cause) => self.reject(line, &cause.into()),
        }
    }
}

impl Source {
    fn count_time(&mut self, event: &Event) {
        let Some(time) = event.time else { return self.undated += 1 };
        self.dated += 1;
        self.at_midnight += u64::from(event.is_date_only());
        self.implausible += u64::from(!time.is_plausible());
    }
}
