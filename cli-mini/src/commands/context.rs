//! `habitude context`: prints the block for a system prompt.

use anyhow::Result;
use habitude_core::conversation::LearnedContext;

use crate::{
    output::{self, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {
    /// Add what holds only in this project, named as its events name it
    #[arg(long)]
    project: Option<String>,
    /// The most bytes to print; whole lines are dropped to fit
    #[arg(long, value_name = "BYTES", default_value_t = LearnedContext::DEFAULT_BUDGET)]
    budget: usize,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    // The final line break counts too.
    let budget = if session.json { args.budget } else { args.budget.saturating_sub(1) };
    let context = session.engine()?.context(args.project.as_deref(), budget, session.now())?;
    if session.json {
        return output::print_json(&to_json(&context));
    }
    if !context.text.is_empty() {
        say!("{}", context.text);
    }
    Ok(())
}

pub fn to_json(context: &LearnedContext) -> serde_json::Value {
    serde_json::json!({
        "preferences": context.preferences,
        "patterns": context.patterns,
        "recent_corrections": context.recent_corrections,
        "text": context.text,
    })
}
