//! Prints what a proposal would do.

use anyhow::Result;
use console::style;
use habitude_core::{EventKind, Proposal, SkillStep, Start, text::one_line};

use crate::output::{self, say};

const LISTED_QUOTES: usize = 3;

pub fn print_details(proposal: &Proposal) -> Result<()> {
    for (lead, text) in
        [("     In ", &proposal.project), ("     Note: ", &proposal.note), ("     Risk: ", &proposal.risk)]
    {
        text.iter().try_for_each(|text| output::paragraph(lead, text))?;
    }
    for quote in proposal.quotes.iter().rev().take(LISTED_QUOTES) {
        output::paragraph("     You said: ", quote)?;
    }
    if let Some(diff) = &proposal.diff {
        return print_diff(diff);
    }
    if !proposal.steps.iter().any(|step| step.action.is_some() || step.varies || !step.starts.is_empty()) {
        return proposal.procedure.iter().try_for_each(|command| print_command(command));
    }
    for steps in proposal.steps.chunk_by(|a, b| a.starts == b.starts) {
        if !steps[0].starts.is_empty() {
            say!("     {}:", Start::in_words(&steps[0].starts));
        }
        steps.iter().try_for_each(print_step)?;
    }
    Ok(())
}

fn print_step(step: &SkillStep) -> Result<()> {
    match &step.action {
        _ if step.kind == Some(EventKind::Command) => print_command(&step.wording)?,
        // Not wrapped, so that it reads as it is sent.
        Some(call) => say!("       {}", one_line(call)),
        None if step.varies => {
            output::paragraph(
                "       ",
                &format!("\"{}\": its values vary, so it is left to the assistant", step.wording),
            )?;
        }
        None => output::paragraph("       ", &format!("\"{}\"", step.wording))?,
    }
    Ok(())
}

fn print_command(command: &str) -> Result<()> {
    let mut lines = command.lines().enumerate();
    lines.try_for_each(|(index, line)| output::paragraph(if index == 0 { "       $ " } else { "       > " }, line))
}

fn print_diff(diff: &str) -> Result<()> {
    for (mark, line) in diff.lines().filter_map(|line| line.split_at_checked(1)).filter(|(_, line)| !line.is_empty()) {
        let mark = if mark == "+" { style(mark).green() } else { style(mark).red() };
        output::paragraph(&format!("     {mark} "), line)?;
    }
    Ok(())
}
