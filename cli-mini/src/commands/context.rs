//! `habitude context`: prints the block for a system prompt.

use std::{fs, path::Path};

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
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    // The final line break counts too.
    let budget = if session.json { args.budget } else { args.budget.saturating_sub(1) };
    let is_relative = |project: &&str| [".", ".."].contains(&project.split('/').next().unwrap_or_default());
    let folder = args.project.as_deref().filter(is_relative).and_then(|folder| fs::canonicalize(folder).ok());
    let project = folder.as_deref().and_then(Path::to_str).or(args.project.as_deref());
    let context = session.habitude.context(project, Some(budget))?;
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
