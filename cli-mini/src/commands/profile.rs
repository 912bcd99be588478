//! `habitude profile`: how the person works, with insights and advice.

use anyhow::Result;
use console::style;
use habitude_core::{
    Dimension, Pattern, Status,
    profile::{FollowThrough, Need, Profile, Recommendation, Totals},
};

use crate::{
    json,
    output::{self, counted, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, session: &Session) -> Result<()> {
    let profile = session.engine()?.profile(session.now())?;
    if session.json {
        return output::print_json(&json::profile(&profile));
    }
    let Profile { summary, dimensions, insights, recommendations, follow_through, totals, needs, .. } = &profile;
    output::paragraph("", if summary.is_empty() { "No work profile yet." } else { summary })?;
    section("Dimensions", dimensions, print_pattern)?;
    section("Insights", insights, print_pattern)?;
    section("Follow-through, with its 95% interval", follow_through, print_follow_through)?;
    section("Recommendations", recommendations, print_recommendation)?;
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
    let lead = format!("  {dimension}{} {} ", style(&pattern.id).dim(), pattern.confidence);
    let note = if pattern.status == Status::Confirmed { ", confirmed" } else { "" };
    output::paragraph(&lead, &format!("{}{note}", pattern.description))
}

fn print_follow_through(row: &FollowThrough) -> Result<()> {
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
