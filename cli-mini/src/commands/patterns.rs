//! `habitude patterns`: lists what was learned, or shows one pattern's evidence.

use anyhow::Result;
use console::style;
use habitude_core::{Explanation, Pattern, PatternKind, Status, Weekday};
use habitude_host::ErrorKind;

use crate::{
    advice::{Advise, LIST_PATTERNS},
    output::{self, COLUMNS, cell, say},
    session::Session,
};

const SECTIONS: [(&str, &[PatternKind]); 3] = [
    (
        "Habits",
        &[
            PatternKind::Procedure,
            PatternKind::Pitfall,
            PatternKind::Recurring,
            PatternKind::Time,
            PatternKind::Workflow,
        ],
    ),
    (
        "From what you said",
        &[PatternKind::Preference, PatternKind::Rule, PatternKind::Correction, PatternKind::Feedback],
    ),
    ("How you work", &[PatternKind::Behavior, PatternKind::Insight]),
];
const SHADES: [char; 4] = ['░', '▒', '▓', '█'];

#[derive(clap::Args)]
pub struct Args {
    /// Show this pattern's evidence
    id: Option<String>,
    /// Also list the weak and the denied ones
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let habitude = &mut session.habitude;
    if let Some(id) = args.id {
        let explanation = habitude.explain(&id).advise(ErrorKind::NotFound, LIST_PATTERNS)?;
        return if session.json { output::print_json(&[explanation]) } else { explain(&explanation) };
    }
    let patterns = if args.all { habitude.all_patterns()? } else { habitude.patterns()? };
    if session.json {
        return output::print_json(&patterns);
    }
    if patterns.is_empty() {
        return output::paragraph("", "No patterns yet. `habitude learn` says what evidence is still missing.");
    }
    let mut is_first = true;
    for (heading, kinds) in SECTIONS {
        let mut listed = patterns.iter().filter(|pattern| kinds.contains(&pattern.kind)).peekable();
        if listed.peek().is_some() {
            if !std::mem::take(&mut is_first) {
                say!();
            }
            output::heading(heading)?;
            listed.try_for_each(print_row)?;
        }
    }
    Ok(())
}

pub fn print_row(pattern: &Pattern) -> Result<()> {
    let Pattern { id, kind, confidence, samples, description, .. } = pattern;
    let label = pattern.actor.map_or(kind.name(), super::profile::whose);
    let lead = format!("{}  {label:<10}  {confidence} {samples:>5}x  ", style(id).dim());
    let when = pattern
        .recurrence
        .as_ref()
        .or(pattern.trigger.as_ref().map(|trigger| &trigger.occasion))
        .map(ToString::to_string);
    let when = when
        .or(pattern.schedule.map(|schedule| schedule.to_string()))
        .or(pattern.frequency.map(|often| often.to_string()));
    let status = (pattern.status != Status::Detected).then(|| pattern.status.name().to_owned());
    let project = pattern.project.as_ref().map(|project| format!("in {project}"));
    match when.into_iter().chain(project).chain(status).collect::<Vec<_>>().as_slice() {
        [] => output::paragraph(&lead, description),
        notes => output::paragraph(&lead, &format!("{description} ({})", notes.join("; "))),
    }
}

/// One line for each pattern, as the review opens with.
pub fn print_brief(patterns: &[&Pattern]) -> Result<()> {
    for pattern in patterns {
        let frequency = pattern.frequency.map(|frequency| frequency.to_string()).unwrap_or_default();
        let frequency = if pattern.trigger.is_some() { "on cue" } else { &frequency };
        let lead = format!("  {:<10} ", pattern.kind.name());
        let figures = format!(" {frequency:<8} {:>4}x  conf: {}", pattern.samples, pattern.confidence);
        let width = COLUMNS.saturating_sub(lead.len() + figures.len());
        let quoted = format!("\"{}\"", cell(&pattern.description, width - 2).trim_end());
        say!("{lead}{}{figures}", cell(&quoted, width));
    }
    Ok(())
}

fn explain(explanation: &Explanation) -> Result<()> {
    let Explanation { pattern, heat_map, standing, .. } = explanation;
    output::paragraph(&format!("{}  ", style(&pattern.id).bold()), &pattern.description)?;
    say!();
    say!("  Kind        {}, {}", pattern.kind.name(), pattern.status.name());
    say!("  Confidence  {}, from {}", pattern.confidence, output::counted(pattern.samples.into(), "sample"));
    output::paragraph("  Evidence    ", &pattern.evidence)?;
    if let Some(project) = &pattern.project {
        output::paragraph("  Project     ", project)?;
    }
    for (index, example) in pattern.examples.iter().enumerate() {
        output::paragraph(
            if index == 0 { "  Wordings    " } else { "              " },
            &format!("\"{}\"", output::headline(example, 3 * COLUMNS)),
        )?;
    }
    if let Some(heat_map) = heat_map {
        print_heat_map(heat_map)?;
    }
    say!();
    output::paragraph("", standing)?;
    match pattern.status {
        Status::Proposed => say!("`habitude learn` reviews the proposals."),
        Status::Detected | Status::Confirmed | Status::Dismissed if !pattern.tasks.is_empty() => {
            say!("`habitude learn propose {}` asks for a skill now.", pattern.id)
        }
        _ => {}
    }
    Ok(())
}

fn print_heat_map(hours_by_day: &[[u16; 24]; 7]) -> Result<()> {
    let most = hours_by_day.iter().flatten().copied().max().map_or(0, usize::from);
    if most == 0 {
        return Ok(());
    }
    say!();
    say!("       {}", (0..24).step_by(3).map(|hour| format!("{hour:02}    ")).collect::<String>().trim_end());
    for (day, hours) in (1..=7).filter_map(Weekday::from_iso).zip(hours_by_day) {
        let shade = |count: &u16| match usize::from(*count) {
            0 => "· ".to_owned(),
            count => SHADES[(count * SHADES.len()).div_ceil(most) - 1].to_string().repeat(2),
        };
        say!("  {:.3}  {}", day.name(), hours.iter().map(shade).collect::<String>().trim_end());
    }
    Ok(())
}
