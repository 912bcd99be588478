//! `habitude record`: stores one event.

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use habitude_core::{Actor, EventKind, Outcome};
use habitude_host::time;
use serde::Serialize;
use serde_json::Value;

use crate::{
    output::{self, say},
    session::Session,
};

/// The fields are named as in an event's JSON, which is how they are parsed.
#[derive(clap::Args, Serialize)]
pub struct Args {
    /// What was asked or done; session and handoff events don't need it
    #[arg(value_name = "TEXT", required_unless_present = "event_type")]
    description: Option<String>,
    /// What sort of event it is [default: task]
    #[arg(long = "type", alias = "event-type", value_name = "TYPE", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(EventKind::ALL.iter().map(|kind| kind.name())))]
    event_type: Option<String>,
    /// Your own key for it; the same key and text again is stored once
    #[arg(long)]
    id: Option<String>,
    /// When it happened [default: now]
    #[arg(long, alias = "at", value_name = "TIME")]
    timestamp: Option<String>,
    /// Minutes east of UTC on the person's clock
    #[arg(long, value_name = "MINUTES", allow_negative_numbers = true)]
    utc_offset: Option<i32>,
    /// Who did it [default: human]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Actor::ALL.iter().map(|actor| actor.name())))]
    actor: Option<String>,
    /// Where it came from, such as cli or slack
    #[arg(long)]
    channel: Option<String>,
    /// What sort of work it is
    #[arg(long)]
    category: Option<String>,
    /// A skill that took part; repeat for more
    #[arg(long = "skill", alias = "skills-used", value_name = "NAME")]
    skills_used: Vec<String>,
    /// How well it went, from 0 to 1
    #[arg(long)]
    score: Option<String>,
    /// The session; without one, a 30-minute gap starts a new session
    #[arg(long)]
    session: Option<String>,
    /// The project or working folder
    #[arg(long)]
    project: Option<String>,
    /// The call that carried the request out
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Value>(text))]
    action: Option<Value>,
    /// The assistant's turn before a message
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    previous_assistant: Option<String>,
    /// The assistant's turn after a message
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    assistant: Option<String>,
    /// A commit's branch
    #[arg(long)]
    branch: Option<String>,
    /// A handoff's finished work; repeat for more
    #[arg(long, value_name = "TEXT")]
    completed_tasks: Vec<String>,
    /// A handoff's blocker; repeat for more
    #[arg(long, value_name = "TEXT")]
    blocked_items: Vec<String>,
    /// A handoff's next step; repeat for more
    #[arg(long, value_name = "TEXT")]
    next_steps: Vec<String>,
    /// A handoff's decision; repeat for more
    #[arg(long, value_name = "TEXT")]
    decisions_made: Vec<String>,
    /// Ties a task_start to its task_end
    #[arg(long)]
    r#ref: Option<String>,
    /// How it ended
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Outcome::ALL.iter().map(|outcome| outcome.name())))]
    outcome: Option<String>,
}

pub fn run(mut args: Args, session: &mut Session) -> Result<()> {
    // Written out, so that `--utc-offset` applies to it too.
    args.timestamp.get_or_insert_with(|| time::format(session.habitude.now()));
    let recorded = session.habitude.record_json(&serde_json::to_string(&args)?)?;
    match &recorded.id {
        _ if session.json => output::print_json(&recorded)?,
        Some(id) if output::is_watched() => say!("Recorded as {}", habitude_core::text::one_line(id)),
        Some(id) => say!("{}", habitude_core::text::one_line(id)),
        None => output::warn("not recorded: the config or a pause keeps it out"),
    }
    Ok(())
}
