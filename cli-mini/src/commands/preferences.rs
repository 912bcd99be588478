//! `habitude preferences`: lists, adds, rewords and removes them, and writes approved rules to an agent's file.

use std::path::PathBuf;

use anyhow::Result;
use habitude_core::Pattern;
use habitude_host::{Answer, ErrorKind};

use super::{context::project_of, patterns};
use crate::{advice::Advise, output, session::Session};

const LIST: &str = "`habitude preferences` lists them";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Put a line in the prompt block, as you write it
    Add {
        /// The preference
        text: String,
        /// Let it hold only in this project, by its folder
        #[arg(long)]
        project: Option<String>,
    },
    /// Give a preference or a rule other words
    Reword {
        /// Its id, or the name of a proposed or approved rule
        id: String,
        /// The new words
        text: String,
    },
    /// Take a preference or a rule out of the prompt block
    Remove {
        /// Its id, or the name of a proposed or approved rule
        id: String,
    },
    /// Write approved rules and pitfalls to a marked section of a file
    Write {
        /// Such as AGENTS.md or CLAUDE.md; the rest of it is left alone
        file: PathBuf,
        /// The project, by its folder or its name [default: the file's folder]
        #[arg(long)]
        project: Option<String>,
    },
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let (habitude, json) = (&mut session.habitude, session.json);
    let print = |lead: &str, pattern: Answer<Pattern>| match json {
        true => output::print_json(&pattern),
        false => output::paragraph(&format!("{lead} {}: ", pattern.id), &pattern.description),
    };
    match args.action {
        Some(Action::Add { text, project }) => {
            print("Added", habitude.add_preference(&text, project_of(project).as_deref())?)
        }
        Some(Action::Reword { id, text }) => {
            print("Reworded", habitude.reword_preference(&id, &text).advise(ErrorKind::NotFound, LIST)?)
        }
        Some(Action::Remove { id }) => {
            print("Removed", habitude.remove_preference(&id).advise(ErrorKind::NotFound, LIST)?)
        }
        Some(Action::Write { file, project }) => {
            let written = habitude.write_rules(&file, project_of(project).as_deref())?;
            let note = match (written.rules.len(), written.changed) {
                _ if json => return output::print_json(&written),
                (0, false) => "No rule or pitfall is approved for this project; see `habitude learn`.".into(),
                (_, false) => format!("{} is up to date.", file.display()),
                (1, true) => format!("Wrote 1 line to {}.", file.display()),
                (lines, true) => format!("Wrote {lines} lines to {}.", file.display()),
            };
            output::paragraph("", &note)
        }
        None => match habitude.preferences()? {
            listed if json => output::print_json(&listed),
            listed if listed.is_empty() => output::paragraph("", "None yet. `habitude preferences add TEXT` adds one."),
            listed => listed.iter().try_for_each(patterns::print_row),
        },
    }
}

/// Asks for other words for the proposed rule `name`. An empty answer keeps the old ones.
pub fn ask_for_words(name: &str, session: &mut Session) -> Result<()> {
    let Some(text) = output::ask_verbatim("     New words > ")?.filter(|text| !text.is_empty()) else { return Ok(()) };
    match session.habitude.reword_preference(name, &text) {
        Ok(rule) => output::paragraph("     Now: ", &rule.description)?,
        Err(error) => output::warn(error),
    }
    Ok(())
}
