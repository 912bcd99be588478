//! `habitude ingest`: imports existing history.

use std::{ops::ControlFlow, path::PathBuf, time::Duration};

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use habitude_core::{Actor, Event};
use habitude_host::{DateOrder, Error, Format, ImportOptions, ImportProgress, ImportReport, Mapping, time};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    output::{self, AlreadyReported, counted, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {
    /// Logs, git repositories or folders of transcripts; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format [default: detected]
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Option<Format>,
    /// Show what would be stored, and store nothing
    #[arg(long)]
    dry_run: bool,
    /// The column or key that holds a field, by name or number, as in description=Task or description=data.title; repeat for more
    #[arg(long = "column", alias = "map", value_name = "FIELD=COLUMN")]
    columns: Vec<Mapping>,
    /// How to read a date such as 03/04/2026 [default: as the file's other dates show]
    #[arg(long, value_name = "ORDER", ignore_case = true, value_parser = date_orders())]
    date_order: Option<DateOrder>,
    /// Whose commits to take from a repository, by name or email [default: git's own user]
    #[arg(long)]
    author: Option<String>,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let value = |format: &Format| PossibleValue::new(format.name()).aliases(format.aliases()).help(format.about());
    PossibleValuesParser::new(Format::ALL.iter().map(value)).try_map(|name| name.parse::<Format>())
}

fn date_orders() -> impl TypedValueParser<Value = DateOrder> {
    let orders = [("dmy", "03/04/2026 is 3 April"), ("mdy", "03/04/2026 is 4 March")];
    PossibleValuesParser::new(orders.map(|(name, help)| PossibleValue::new(name).help(help)))
        .try_map(|name| name.parse::<DateOrder>())
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let mut options = ImportOptions::default();
    (options.format, options.dry_run, options.columns) = (args.format, args.dry_run, args.columns);
    (options.date_order, options.author) = (args.date_order, args.author);
    let bar = if args.dry_run { ProgressBar::hidden() } else { ProgressBar::no_length() };
    let mut shown = Ok(());
    let imported = session.habitude.ingest_with(&args.files, &options, &mut |step| {
        shown = show(step, &bar, session.json);
        if shown.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    bar.finish_and_clear();
    shown?;

    let Some(report) = imported.as_ref().map_or_else(Error::imported, Some) else { return Ok(imported.map(drop)?) };
    report.notes.iter().for_each(output::warn);
    let printed = if session.json { output::print_json(report) } else { print_summary(report, args.dry_run) };
    if imported?.rejected > 0 { Err(AlreadyReported.into()) } else { printed }
}

fn show(step: ImportProgress, bar: &ProgressBar, json: bool) -> Result<()> {
    let restart = |message: &str, bytes: Option<u64>, template| {
        bar.set_style(ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()));
        bar.set_length(bytes.unwrap_or_default());
        bar.set_position(0);
        bar.set_message(message.to_owned());
    };
    match step {
        ImportProgress::Source { name, bytes: None, .. } => restart(name, None, "{spinner} {bytes} {wide_msg}"),
        ImportProgress::Source { name, bytes, .. } => restart(name, bytes, "{bar:24} {percent:>3}% {wide_msg}"),
        ImportProgress::Read(bytes) => bar.inc(bytes),
        ImportProgress::Rejected(why) => bar.suspend(|| output::warn(why)),
        ImportProgress::WouldStore { user, event, .. } if !json => print_event(user, event)?,
        ImportProgress::Mining => {
            restart("learning from the events", None, "{spinner} {wide_msg}");
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        _ => {}
    }
    Ok(())
}

fn print_event(user: Option<&str>, event: &Event) -> Result<()> {
    let time = event.time.map_or_else(|| "undated".into(), |time| time::format(time)[..16].replace('T', " "));
    let user = user.map(|user| format!("{user}: ")).unwrap_or_default();
    let automatic = if event.actor == Actor::Automation { "(automation) " } else { "" };
    let lead = format!("{time:16}  {:13}  ", event.kind.name());
    let text = output::cell(&format!("{user}{automatic}{}", event.description), output::COLUMNS - lead.len());
    say!("{}", (lead + &text).trim_end());
    Ok(())
}

fn print_summary(report: &ImportReport, dry_run: bool) -> Result<()> {
    let listed = |parts: Vec<String>, lead: &str| {
        if parts.is_empty() { String::new() } else { format!("{lead}{}", parts.join(", ")) }
    };
    let formats = listed(report.formats.keys().map(|format| format.name().into()).collect(), " from ");
    let kinds = listed(report.stored.iter().map(|(kind, count)| format!("{count} {}", kind.name())).collect(), ": ");
    let verb = if dry_run { "Would store" } else { "Stored" };
    output::paragraph("", &format!("{verb} {}{formats}{kinds}.", counted(report.stored_count(), "event")))?;
    for (user, count) in &report.users {
        let flag = format!("--user {}", shlex::try_quote(user).unwrap_or_default());
        output::paragraph(
            "",
            &format!("Of those, {count} belong to another user; `habitude {flag} patterns` shows theirs."),
        )?;
    }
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
    if report.stored_count() > report.users.values().sum() && !dry_run {
        say!("See what was found with `habitude learn`.");
    }
    Ok(())
}
