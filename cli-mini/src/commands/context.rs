//! `habitude context`: prints the block for a system prompt.

use std::fs;

use anyhow::Result;
use habitude_core::conversation::LearnedContext;

use crate::{
    output::{self, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {
    /// Add what holds only in this project, by its folder or its name
    #[arg(long)]
    project: Option<String>,
    /// The most bytes to print; whole lines are dropped to fit
    #[arg(long, value_name = "BYTES", default_value_t = LearnedContext::DEFAULT_BUDGET)]
    budget: usize,
    /// Put first the lines that bear on this request
    #[arg(long = "for", value_name = "TEXT", allow_hyphen_values = true)]
    request: Option<String>,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    // The final line break counts too.
    let budget = if session.json { args.budget } else { args.budget.saturating_sub(1) };
    let project = project_of(args.project);
    let context = match args.request {
        Some(request) => session.habitude.context_for(&request, project.as_deref(), Some(budget))?,
        None => session.habitude.context(project.as_deref(), Some(budget))?,
    };
    if session.json {
        return output::print_json(&context);
    }
    if !context.text.is_empty() {
        say!("{}", context.text);
    } else if output::is_watched() {
        output::warn("nothing is known well enough yet; it comes from messages, sessions and routines");
    }
    Ok(())
}

/// The project that was named, with a folder such as `.` made whole.
pub fn project_of(named: Option<String>) -> Option<String> {
    let is_relative = |project: &&String| [".", ".."].contains(&project.split('/').next().unwrap_or_default());
    let folder = named.as_ref().filter(is_relative).and_then(|folder| fs::canonicalize(folder).ok());
    folder.and_then(|folder| folder.into_os_string().into_string().ok()).or(named)
}
