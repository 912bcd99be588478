//! `habitude profile`: how the person works, with insights and advice.

use anyhow::Result;
use console::style;
use habitude_core::{
    Actor, Dimension, Pattern, Status,
    profile::{FollowThrough, Need, Profile, Recommendation, Totals},
};

use crate::{
    output::{self, counted, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, session: &mut Session) -> Result<()> {
    let profile = session.habitude.profile()?;
    if session.json {
        return output::print_json(&profile);
    }
    let Profile { summary, distinctive, dimensions, insights, recommendations, totals, needs, .. } = &*profile;
    let headline = match (summary.is_empty(), distinctive.is_empty(), dimensions.is_empty()) {
        (false, ..) => summary,
        (_, _, true) => "No work profile yet.",
        (_, true, _) => "Nothing sets you apart so far.",
        _ => "Your work profile so far.",
    };
    output::paragraph("", headline)?;
    section("What sets you apart", distinctive, print_pattern)?;
    section("Insights", insights, print_pattern)?;
    section("Recommendations", recommendations, print_recommendation)?;
    let usual: Vec<Pattern> = dimensions.iter().filter(|best| !distinctive.contains(best)).cloned().collect();
    section("Nothing unusual", &usual, print_pattern)?;
    print_follow_through(&profile.follow_through)?;
    section("Not known yet", needs, print_need)?;
    print_totals(totals)
}

/// A heading and its rows; nothing when there are none.
fn section<T>(heading: &str, rows: &[T], print: fn(&T) -> Result<()>) -> Result<()> {
    if !rows.is_empty() {
        say!();
        output::heading(heading)?;
    }
    rows.iter().try_for_each(print)
}

/// Whose trait it is, as a column.
pub fn whose(actor: Actor) -> &'static str {
    if actor == Actor::Human { "you" } else { "your agent" }
}

/// A dimension's name as a column, short enough to leave most patterns one line.
fn column(dimension: Dimension) -> String {
    let label = match dimension {
        Dimension::ToolPreference => "Tools",
        Dimension::GitWorkflow => "Git",
        Dimension::SessionTiming => "Timing",
        Dimension::CoEdit => "Co-edits",
        Dimension::ProjectFocus => "Projects",
        Dimension::WorkflowSequence => "Sequences",
        Dimension::HandoffQuality => "Handoffs",
        Dimension::TaskCompletion => "Tasks",
        other => other.name(),
    };
    format!("{label:<11}")
}

fn print_pattern(pattern: &Pattern) -> Result<()> {
    let dimension = pattern.dimension.map(column).unwrap_or_default();
    let whose = pattern.actor.map(whose).unwrap_or_default();
    let lead = format!("  {dimension}{whose:<11}{} {} ", style(&pattern.id).dim(), pattern.confidence);
    let note = if pattern.status == Status::Confirmed { ", confirmed" } else { "" };
    output::paragraph(&lead, &format!("{}{note}", pattern.description))
}

fn print_follow_through(rows: &[FollowThrough]) -> Result<()> {
    let Some(overall) = rows.first() else { return Ok(()) };
    let heading = match overall.actor {
        Actor::Human => "Your follow-through, with its 95% interval",
        _ => "Your agent's follow-through, with its 95% interval",
    };
    // A lone project would only repeat the first row.
    section(heading, if rows.len() == 2 { &rows[..1] } else { rows }, print_rate)
}

fn print_rate(row: &FollowThrough) -> Result<()> {
    let [chance, low, high] = [row.chance, row.low, row.high].map(|rate| (rate * 100.0).round());
    let lead = format!("  {chance:>3}% {:<10} ", format!("({low}-{high}%)"));
    let scope = row.project.as_ref().map_or("overall".into(), |project| format!("on {project}"));
    output::paragraph(&lead, &format!("{} of {} tasks finished {scope}", row.completed, row.resolved))
}

fn print_recommendation(recommendation: &Recommendation) -> Result<()> {
    output::paragraph("  - ", &recommendation.suggestion)?;
    output::paragraph("    Seen: ", &recommendation.evidence)
}

fn print_need(need: &Need) -> Result<()> {
    output::paragraph(&format!("  {}", column(need.dimension)), &need.missing)
}

fn print_totals(totals: &Totals) -> Result<()> {
    say!();
    if totals.patterns == 0 {
        return output::paragraph("", "It grows from what `habitude ingest` and `habitude hook` store.");
    }
    let (patterns, sessions) =
        (counted(totals.patterns.into(), "pattern"), counted(totals.sessions.into(), "recent session"));
    say!("{patterns}, mean confidence {}, {sessions}.", totals.mean_confidence);
    output::paragraph("", "`habitude patterns ID` shows the evidence; `confirm ID` or `deny ID` settles it.")
}
