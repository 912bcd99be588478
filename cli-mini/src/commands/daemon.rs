//! `habitude daemon`: starts the skills that are due, drains the inbox and mines, for every user.

use anyhow::Result;
use habitude_core::Outcome;
use habitude_host::{DaemonEvent, DaemonReport, Stop, time};

use crate::{output, session::Session};

#[derive(clap::Args)]
pub struct Args {
    /// Do what is due, wait for the runs to end and exit; for cron and systemd timers
    #[arg(long)]
    once: bool,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    let (stop, json) = (Stop::on_signals()?, session.json);
    // A reader that has gone must not stop the skills.
    let print = move |report: &DaemonReport| drop(if json { output::print_json(report) } else { log(report) });
    if !args.once {
        session.habitude.run_daemon(&stop, print);
        return Ok(());
    }
    let tick = session.habitude.tick_with(&stop, print);
    let failed = |report: &DaemonReport| matches!(report.event, DaemonEvent::Run { outcome: Outcome::Failed, .. });
    let is_well = tick.problems.is_empty() && !tick.reports.iter().any(failed);
    if is_well { Ok(()) } else { Err(output::AlreadyReported.into()) }
}

fn log(report: &DaemonReport) -> Result<()> {
    let words = match &report.event {
        DaemonEvent::Missed { skill, slot, .. } => {
            format!("{skill} missed its slot of {}, which is skipped", time::format(*slot))
        }
        DaemonEvent::Skipped { skill, slot, .. } => {
            format!("{skill} was just done by hand, so its slot of {} is skipped", time::format(*slot))
        }
        DaemonEvent::Run { skill, slot, outcome, detail, .. } => {
            let why = detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
            format!("{skill} {} ({}){why}", outcome.name(), time::format(*slot))
        }
        DaemonEvent::Mined { proposals, .. } if proposals.is_empty() => "mined; awaiting review: nothing".into(),
        DaemonEvent::Mined { proposals, .. } => format!("mined; awaiting review: {}", proposals.join(", ")),
        other => serde_json::to_string(other)?,
    };
    output::log(&report.user.as_ref().map(|user| format!("{user}: {words}")).unwrap_or(words))
}
