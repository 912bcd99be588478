//! `habitude forget`: erases events and all that came of them.

use anyhow::{Context, Result, bail};
use clap::ArgGroup;
use habitude_core::{Selection, Timing};
use habitude_host::ErrorKind;

use crate::{
    advice::{Advise, LIST_PATTERNS},
    output::{self, COLUMNS, cell, counted, say},
    session::Session,
};

const PREVIEWED: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "Only events that meet every given condition are erased.")]
pub struct Args {
    #[command(flatten)]
    conditions: Conditions,
    /// Don't ask first
    #[arg(long, short)]
    yes: bool,
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("selection").args(["text", "since", "before", "project", "pattern", "secrets"]).multiple(true).required(true)))]
struct Conditions {
    /// Events that hold this text, in any letter case, even inside a word
    text: Option<String>,
    /// Events from this time on
    #[arg(long, alias = "after", value_name = "TIME")]
    since: Option<String>,
    /// Events before this time
    #[arg(long, value_name = "TIME")]
    before: Option<String>,
    /// Events of this project, by name or folder, such as .
    #[arg(long)]
    project: Option<String>,
    /// The events behind this pattern
    #[arg(long, value_name = "ID")]
    pattern: Option<String>,
    /// Spare the turns that standing preferences rest on
    #[arg(long)]
    keep_preferences: bool,
    /// Redact what is already stored by today's rules for secrets, and keep the events
    #[arg(long, conflicts_with_all = ["text", "since", "before", "project", "pattern", "keep_preferences"])]
    secrets: bool,
}

impl Conditions {
    fn selection(self, session: &Session) -> Result<Selection> {
        let instant = |time: Option<String>, name: &'static str| {
            time.map(|time| session.habitude.parse_time(&time).map(|time| time.instant)).transpose().context(name)
        };
        let mut selection = Selection::default();
        (selection.since, selection.before) = (instant(self.since, "since")?, instant(self.before, "before")?);
        (selection.text, selection.project, selection.pattern) = (self.text, self.project, self.pattern);
        selection.keep_preferences = self.keep_preferences;
        Ok(selection)
    }
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    if args.conditions.secrets {
        return redact(session);
    }
    let selection = args.conditions.selection(session)?;
    let elsewhere = session.habitude.selected_elsewhere(&selection).advise(ErrorKind::NotFound, LIST_PATTERNS)?;
    for (user, count) in elsewhere {
        let (whose, how) = match user.as_str() {
            "" => ("the owner".into(), "without --user".into()),
            name => (name.to_owned(), format!("with --user {}", shlex::try_quote(name).unwrap_or_default())),
        };
        output::warn(format_args!(
            "the store of {whose} also has {} that this leaves; run it again {how}",
            counted(count, "matching event")
        ));
    }
    if !args.yes && !is_wanted(&selection, session).advise(ErrorKind::NotFound, LIST_PATTERNS)? {
        say!("Nothing was erased.");
        return Ok(());
    }
    let forgotten = session.habitude.forget(&selection).advise(ErrorKind::NotFound, LIST_PATTERNS)?;
    if session.json {
        return output::print_json(&forgotten);
    }
    say!("Erased {}.", counted(forgotten.events, "event"));
    name_skills(&forgotten.skills, session)
}

fn redact(session: &mut Session) -> Result<()> {
    let redacted = session.habitude.redact_stored()?;
    if session.json {
        return output::print_json(&redacted);
    }
    say!("Redacted {}.", counted(redacted.events, "event"));
    name_skills(&redacted.skills, session)
}

fn name_skills(names: &[String], session: &mut Session) -> Result<()> {
    if !names.is_empty() {
        output::paragraph(
            "",
            "These skills in skills/user/ still hold the text; edit or delete them, and any installed copy:",
        )?;
        for name in names {
            let is_scheduled = session.habitude.skill(name)?.timing == Timing::Scheduled;
            output::paragraph(
                "  ",
                &format!("{name} ({})", if is_scheduled { "still scheduled" } else { "has no schedule now" }),
            )?;
        }
    }
    Ok(())
}

fn is_wanted(selection: &Selection, session: &mut Session) -> Result<bool> {
    let (mut count, mut preview) = (0, Vec::new());
    session.habitude.selected(selection, |event| {
        count += 1;
        let line = cell(&event.description, COLUMNS - 2);
        if preview.len() < PREVIEWED && !preview.contains(&line) {
            preview.push(line);
        }
    })?;
    let events = counted(count, "event");
    if session.json || !output::is_interactive() {
        bail!("this would erase {events} for good, and there is no terminal to ask at; pass --yes");
    }
    if count == 0 {
        say!("No event matches.");
        return Ok(false);
    }
    say!("Selected {events}, such as:");
    for line in preview {
        say!("  {}", line.trim_end());
    }
    Ok(matches!(output::ask("Erase them and all that came of them, for good? [y/N] ")?.as_deref(), Some("y" | "yes")))
}
