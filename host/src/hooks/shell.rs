//! Command lines from the shell hooks that `habitude init` prints.

use std::path::PathBuf;

use anyhow::Result;
use habitude_core::{Event, EventKind, Moment, Outcome, Timestamp};

use super::repository::Repository;
use crate::{import::shell::runs_habitude, session::Session, when};

/// What an agent commits while it runs is not the person's commit.
const AGENTS: [&str; 3] = ["claude", "codex", "openclaw"];
/// The statuses of a command ended by Ctrl-C, or suspended by Ctrl-Z.
const INTERRUPTED: [i32; 2] = [130, 148];

/// The command line itself comes on standard input, where other users can't see it.
#[derive(clap::Args)]
#[command(next_help_heading = "From a shell's hook")]
pub struct Report {
    /// Read a command line of this shell, rather than a Claude Code payload
    #[arg(long, value_name = "NAME")]
    shell: Option<String>,
    /// Tells this terminal from others
    #[arg(long, requires = "shell")]
    session: Option<String>,
    /// Where the command started
    #[arg(long, value_name = "DIR", requires = "shell")]
    cwd: Option<PathBuf>,
    /// Its exit status
    #[arg(long, requires = "shell", allow_negative_numbers = true)]
    status: Option<i32>,
    /// When it started, in epoch seconds [default: now]
    #[arg(long, value_name = "SECONDS", requires = "shell")]
    started: Option<f64>,
}

impl Report {
    pub fn is_given(&self) -> bool {
        self.shell.is_some()
    }
}

pub fn record(report: &Report, line: &str, session: &Session) -> Result<()> {
    if line.starts_with(' ') || line.trim().is_empty() || runs_habitude(line) {
        return Ok(());
    }
    let at = |seconds: f64| when::in_zone(Timestamp::from_millis((seconds * 1000.0) as i64), &session.zone);
    let started = report.started.map_or_else(|| session.now(), at);
    let repository = report.cwd.as_deref().and_then(Repository::around);
    let project = repository.as_ref().map(|repository| &repository.root).or(report.cwd.as_ref());
    let event = |kind, description: &str, time: Moment| {
        let mut event = Event::new(kind, description).at(time);
        event.channel.clone_from(&report.shell);
        event.session.clone_from(&report.session);
        event.project = project.map(|project| project.to_string_lossy().into_owned());
        event
    };

    let mut command = event(EventKind::Command, line.trim_end(), started);
    command.outcome = report.status.map(|status| match status {
        0 => Outcome::Completed,
        _ if INTERRUPTED.contains(&status) => Outcome::Canceled,
        _ => Outcome::Failed,
    });
    let mut engine = session.engine_without_model()?;
    let is_agent = line.split_whitespace().next().is_some_and(|program| AGENTS.contains(&program));
    if engine.record(command)?
        && !is_agent
        && let Some(repository) = &repository
    {
        for made in repository.commits_since(started.instant.millis().div_euclid(1000)) {
            let mut commit = event(EventKind::Commit, &made.subject, at(made.seconds as f64));
            // Importing the repository gives the same id, so the commit counts once.
            (commit.id, commit.branch) = (Some(format!("git:{}", made.hash)), repository.branch());
            engine.record(commit)?;
        }
    }
    Ok(())
}
