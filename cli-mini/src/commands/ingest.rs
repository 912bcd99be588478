//! `habitude ingest`: imports existing history.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    path::PathBuf,
};

use anyhow::{Context, Result};
use habitude_core::{Actor, Engine, Error, Event, store::Imported};
use habitude_redb::DataDir;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};

use crate::{
    event_json,
    import::{self, Destination, Format, Mapping, Options, Report, Sink},
    output::{self, AlreadyReported, counted, say},
    session::Session,
    when::{self, DateOrder},
};

/// Each user gets a folder, and no household is this large: the `user` column means something else.
const MAX_USERS: usize = 100;
/// Further rejections are only counted.
const MAX_COMPLAINTS: u64 = 100;
/// How many events `--dry-run --json` shows.
const PREVIEWED_EVENTS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// Logs, git repositories or folders of transcripts; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format [default: detected]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Show what would be stored, and store nothing
    #[arg(long)]
    dry_run: bool,
    /// The column or key that holds a field, by name or number, as in description=Task; repeat for more
    #[arg(long = "column", alias = "map", value_name = "FIELD=COLUMN")]
    columns: Vec<Mapping>,
    /// How to read a date such as 03/04/2026 [default: as the file's other dates show]
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    date_order: Option<DateOrder>,
    /// Whose commits to take from a repository, by name or email [default: git's own user]
    #[arg(long)]
    author: Option<String>,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    let Args { files, format, dry_run, columns, date_order, author } = args;
    let options = Options { zone: session.zone.clone(), format, date_order, columns, author };
    let mut household = Household::new(session, dry_run);
    let mut sink = Sink::new(&options, &mut household);
    let imported = files.iter().try_for_each(|file| import::import(file, &mut sink));
    let report = sink.into_report();
    let mined = if imported.is_ok() { household.mine() } else { Ok(()) };
    household.progress.finish_and_clear();

    for note in &report.notes {
        output::warn(note);
    }
    let printed = if session.json { print_json(&report, &household) } else { print_summary(&report, dry_run) };
    imported.and(mined)?;
    if report.rejected > 0 { Err(AlreadyReported.into()) } else { printed }
}

/// One user's side of the import.
struct Member {
    engine: Engine<DataDir>,
    has_begun_source: bool,
    has_new_events: bool,
}

/// Takes each event to its user's store.
struct Household<'a> {
    session: &'a Session,
    dry_run: bool,
    members: BTreeMap<Option<String>, Member>,
    progress: ProgressBar,
    complaints: u64,
    preview: Vec<Map<String, Value>>,
}

impl<'a> Household<'a> {
    fn new(session: &'a Session, dry_run: bool) -> Self {
        let progress = if dry_run { ProgressBar::hidden() } else { ProgressBar::no_length() };
        Self { session, dry_run, members: BTreeMap::new(), progress, complaints: 0, preview: Vec::new() }
    }

    fn member(&mut self, user: Option<&str>) -> Result<&mut Member> {
        let is_full = self.members.len() == MAX_USERS;
        match self.members.entry(user.or(self.session.globals.user.as_deref()).map(String::from)) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(_) if is_full => anyhow::bail!("over {MAX_USERS} users in one import; split the file"),
            Entry::Vacant(new) => {
                // Storing needs no model, so a damaged one can't lose events.
                let engine = self.session.for_user(user)?.engine_without_model()?;
                Ok(new.insert(Member { engine, has_begun_source: false, has_new_events: false }))
            }
        }
    }

    /// Mines what was stored, one user at a time.
    fn mine(&mut self) -> Result<()> {
        self.show_progress("learning from the events", None, "{spinner} {wide_msg}");
        self.progress.enable_steady_tick(std::time::Duration::from_millis(200));
        let members = std::mem::take(&mut self.members);
        let users: Vec<_> =
            members.into_iter().filter(|(_, member)| member.has_new_events).map(|(user, _)| user).collect();
        let mine =
            |user: &Option<String>| Ok(self.session.engine_for(user.as_deref())?.catch_up(self.session.now())?);
        users.iter().try_for_each::<_, Result<()>>(mine).context("the events are stored, but mining them failed")
    }

    fn show_progress(&self, message: &str, bytes: Option<u64>, template: &str) {
        self.progress.set_style(ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()));
        self.progress.set_length(bytes.unwrap_or_default());
        self.progress.set_position(0);
        self.progress.set_message(message.to_owned());
    }

    fn show(&mut self, user: Option<&str>, event: &Event) -> Result<()> {
        if !self.session.json {
            let time = event.time.map_or_else(|| "undated".into(), |time| when::format(time)[..16].replace('T', " "));
            let user = user.map(|user| format!("{user}: ")).unwrap_or_default();
            let automatic = if event.actor == Actor::Automation { "(automation) " } else { "" };
            let lead = format!("{time:16}  {:13}  ", event.kind.name());
            let text = output::cell(&format!("{user}{automatic}{}", event.description), output::COLUMNS - lead.len());
            say!("{}", (lead + &text).trim_end());
        } else if self.preview.len() < PREVIEWED_EVENTS {
            self.preview.push(event_json::to_json(event));
        }
        Ok(())
    }
}

impl Destination for Household<'_> {
    fn begin_source(&mut self, name: &str, bytes: Option<u64>) {
        let template =
            if bytes.is_some() { "{bar:24} {percent:>3}% {wide_msg}" } else { "{spinner} {bytes} {wide_msg}" };
        self.show_progress(name, bytes, template);
        self.members.values_mut().for_each(|member| member.has_begun_source = false);
    }

    fn advance(&mut self, bytes: u64) {
        self.progress.inc(bytes);
    }

    fn take(&mut self, user: Option<&str>, events: Vec<Event>) -> Result<Vec<Result<Imported, Error>>> {
        let dry_run = self.dry_run;
        let member = match self.member(user) {
            Ok(member) => member,
            Err(cause) if user.is_some() => return Ok(vec![Err(Error::Invalid(format!("{cause:#}"))); events.len()]),
            Err(cause) => return Err(cause),
        };
        if dry_run {
            let admitted: Vec<_> = events.into_iter().map(|event| member.engine.admit(event)).collect();
            admitted.iter().flatten().flatten().try_for_each(|event| self.show(user, event))?;
            let fate = |event: Option<Event>| if event.is_some() { Imported::Stored } else { Imported::Ignored };
            return Ok(admitted.into_iter().map(|admitted| admitted.map(fate)).collect());
        }
        if !std::mem::replace(&mut member.has_begun_source, true) {
            member.engine.begin_import()?;
        }
        let fates = member.engine.import(events)?;
        member.has_new_events |= fates.contains(&Ok(Imported::Stored));
        Ok(fates)
    }

    fn complain(&mut self, message: &str) {
        self.complaints += 1;
        if self.complaints <= MAX_COMPLAINTS {
            self.progress.suspend(|| output::warn(message));
        } else if self.complaints == MAX_COMPLAINTS + 1 {
            self.progress.suspend(|| output::warn("further rejections are only counted"));
        }
    }
}

fn print_json(report: &Report, household: &Household) -> Result<()> {
    let formats: Vec<_> = report.formats.keys().map(|format| format.name()).collect();
    let mut totals = json!({
        "stored": report.stored_count(),
        "duplicates": report.duplicates,
        "rejected": report.rejected,
        "skipped": report.skipped,
        "formats": formats,
    });
    if household.dry_run {
        totals["preview"] = json!(household.preview);
    }
    output::print_json(&totals)
}

fn print_summary(report: &Report, dry_run: bool) -> Result<()> {
    let listed = |parts: Vec<String>, lead: &str| {
        if parts.is_empty() { String::new() } else { format!("{lead}{}", parts.join(", ")) }
    };
    let formats = listed(report.formats.keys().map(|format| format.name()).collect(), " from ");
    let kinds = listed(report.stored.iter().map(|(kind, count)| format!("{count} {}", kind.name())).collect(), ": ");
    let verb = if dry_run { "Would store" } else { "Stored" };
    output::paragraph("", &format!("{verb} {}{formats}{kinds}.", counted(report.stored_count(), "event")))?;
    if dry_run {
        say!("Nothing was stored. A real import also leaves out what is there already.");
    }
    let duplicates = ("events that were stored before", report.duplicates);
    let skipped = report.skipped.iter().map(|(reason, count)| (*reason, *count)).chain([duplicates]);
    for (index, (reason, count)) in skipped.filter(|(_, count)| *count > 0).enumerate() {
        if index == 0 {
            say!("Skipped:");
        }
        output::paragraph(&format!("{count:>8}  "), reason)?;
    }
    if report.rejected > 0 {
        let bad = [(report.refused_files, "file"), (report.rejected - report.refused_files, "record")];
        let bad: Vec<_> =
            bad.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
        output::paragraph(
            "",
            &format!("Rejected {}. Mend and import again: only what is new is added.", bad.join(" and ")),
        )?;
    }
    if report.stored_count() > 0 && !dry_run {
        say!("See what was found with `habitude learn`.");
    }
    Ok(())
}
