//! `habitude forget`: erases events and all that came of them.

use anyhow::{Context, Result, bail};
use clap::ArgGroup;
use habitude_core::{Engine, Selection, Timing};
use habitude_redb::DataDir;
use serde::Deserialize;

use crate::{
    json,
    output::{self, COLUMNS, cell, counted, say},
    session::Session,
    when,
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

#[derive(Default, clap::Args, Deserialize)]
#[command(group(ArgGroup::new("selection").args(["text", "since", "before", "project", "pattern"]).multiple(true).required(true)))]
#[serde(default, deny_unknown_fields)]
pub struct Conditions {
    /// Events that hold this text, in any letter case, even inside a word
    text: Option<String>,
    /// Events from this time on
    #[arg(long, alias = "after", value_name = "TIME")]
    since: Option<String>,
    /// Events before this time
    #[arg(long, value_name = "TIME")]
    before: Option<String>,
    /// Events of this project, by name or folder
    #[arg(long)]
    project: Option<String>,
    /// The events behind this pattern
    #[arg(long, value_name = "ID")]
    pattern: Option<String>,
    /// Spare the turns that standing preferences rest on
    #[arg(long)]
    keep_preferences: bool,
}

impl Conditions {
    pub fn selection(self, session: &Session) -> Result<Selection> {
        let instant = |time: Option<String>, name: &'static str| {
            time.map(|time| when::parse(&time, &session.zone).map(|time| time.instant)).transpose().context(name)
        };
        let mut selection = Selection::default();
        (selection.since, selection.before) = (instant(self.since, "since")?, instant(self.before, "before")?);
        (selection.text, selection.project, selection.pattern) = (self.text, self.project, self.pattern);
        selection.keep_preferences = self.keep_preferences;
        Ok(selection)
    }
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    let selection = args.conditions.selection(session)?;
    // A damaged model must not stand between a person and erasing their data.
    let mut engine = if selection.pattern.is_some() { session.engine()? } else { session.engine_without_model()? };
    if !args.yes && !is_wanted(&mut engine, &selection, session)? {
        say!("Nothing was erased.");
        return Ok(());
    }
    let forgotten = engine.forget(&selection, session.now())?;
    // `context` and hooks never load the model, so they need the vectors made again.
    if let Err(error) = session.engine().and_then(|mut engine| Ok(engine.catch_up(session.now())?)) {
        output::warn(format_args!("erased, but not yet learned again from the rest: {error:#}"));
    }
    if session.json {
        return output::print_json(&json::forgotten(&forgotten));
    }
    say!("Erased {}.", counted(forgotten.events, "event"));
    if !forgotten.skills.is_empty() {
        output::paragraph(
            "",
            "These skills in skills/user/ still hold the text; edit or delete them, and any installed copy:",
        )?;
        for name in &forgotten.skills {
            let is_scheduled = engine.skill(name, session.now())?.timing == Timing::Scheduled;
            output::paragraph(
                "  ",
                &format!("{name} ({})", if is_scheduled { "still scheduled" } else { "has no schedule now" }),
            )?;
        }
    }
    Ok(())
}

fn is_wanted(engine: &mut Engine<DataDir>, selection: &Selection, session: &Session) -> Result<bool> {
    let (mut count, mut preview) = (0, Vec::new());
    engine.selected(selection, session.now(), |event| {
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
