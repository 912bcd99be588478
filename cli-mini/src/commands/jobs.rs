//! `habitude jobs`: shows which wordings count as one job, and takes corrections.

use anyhow::Result;
use console::style;
use habitude_core::{Job, JobChange, JobCorrection, JobList};
use habitude_host::ErrorKind;

use crate::{
    advice::Advise,
    output::{self, COLUMNS, counted, headline, say},
    session::Session,
};

#[derive(clap::Args)]
#[command(disable_help_subcommand = true)]
pub struct Args {
    /// Show every wording of this job; the id of its pattern will do
    id: Option<String>,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    // Without it, the word would be taken for an id.
    #[command(hide = true)]
    List,
    /// Make one wording a job of its own
    Split {
        /// The job
        id: String,
        /// The wording, in quotes
        #[arg(allow_hyphen_values = true)]
        wording: String,
    },
    /// Make two jobs one
    Join {
        /// One job
        id: String,
        /// The other
        other: String,
    },
    /// Give a job a name
    Rename {
        /// The job
        id: String,
        /// Its name, in quotes
        name: String,
    },
    /// Take back a correction
    Undo {
        /// Its number, as `habitude jobs` lists it
        number: u32,
    },
}

pub fn run(Args { id, action }: Args, session: &mut Session) -> Result<()> {
    let habitude = &mut session.habitude;
    let list = match &action {
        None | Some(Action::List) => habitude.jobs(id.as_deref()),
        Some(Action::Split { id, wording }) => habitude.split_job(id, wording),
        Some(Action::Join { id, other }) => habitude.join_jobs(id, other),
        Some(Action::Rename { id, name }) => habitude.rename_job(id, name),
        Some(Action::Undo { number }) => habitude.undo_correction(*number),
    };
    let list = list.advise(ErrorKind::NotFound, "`habitude jobs [ID]` lists jobs, wordings and corrections")?;
    if session.json {
        return output::print_json(&list);
    }
    if id.is_none() && matches!(action, None | Some(Action::List)) {
        return print_all(&list);
    }
    list.jobs.iter().try_for_each(print_job)?;
    match (action, list.corrections.last()) {
        (Some(Action::Undo { number }), _) => say!("\nCorrection {number} is undone."),
        (None | Some(Action::List), _) | (_, None) => {}
        (_, Some(made)) => say!("\n`habitude jobs undo {}` takes this back.", made.number),
    }
    Ok(())
}

fn print_all(list: &JobList) -> Result<()> {
    if list.jobs.is_empty() {
        say!("Nothing has been done twice yet.");
    }
    for job in &list.jobs {
        let lead = format!("{} {:>5}x  ", style(&job.id).dim(), job.samples);
        let mut lines = job.name.iter().cloned().chain(job.wordings.iter().map(|(text, _)| quoted(text)));
        output::paragraph(&lead, &lines.next().unwrap_or_default())?;
        lines.try_for_each(|line| output::paragraph(&" ".repeat(17), &line))?;
        job.action.iter().try_for_each(|call| output::paragraph(&" ".repeat(17), &headline(call, 2 * COLUMNS)))?;
    }
    if !list.corrections.is_empty() {
        say!();
        output::heading("Corrections")?;
    }
    list.corrections.iter().try_for_each(|made| output::paragraph(&format!("{:>3}  ", made.number), &in_words(made)))
}

fn print_job(job: &Job) -> Result<()> {
    let acts = counted(job.samples.into(), "act");
    let title = job.name.as_ref().map_or(acts.clone(), |name| format!("{name}, {acts}"));
    output::paragraph(&format!("{}  ", style(&job.id).bold()), &title)?;
    for (text, count) in &job.wordings {
        output::paragraph(&format!("  {count:>5}x  "), &format!("\"{}\"", headline(text, 3 * COLUMNS)))?;
    }
    job.action.iter().try_for_each(|call| output::paragraph("    Call  ", call))
}

fn in_words(correction: &JobCorrection) -> String {
    let wordings = correction.wordings.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(" and ");
    match (correction.kind, &correction.name) {
        (_, Some(name)) => format!("Named {wordings}: {name}"),
        (JobChange::Split, _) => format!("Split off {wordings}"),
        _ => format!("Joined {wordings}"),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", headline(text, COLUMNS - 19))
}
