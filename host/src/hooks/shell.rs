//! Command lines from a shell's hook.

use std::path::PathBuf;

use habitude_core::{Event, EventKind, Moment, Outcome, Timestamp};

use super::repository::Repository;
use crate::{Habitude, Result, household::Embeds, import::shell::runs_habitude, when};

/// What an agent commits while it runs is not the person's commit.
const AGENTS: [&str; 3] = ["claude", "codex", "openclaw"];
/// The statuses of a command ended by Ctrl-C, or suspended by Ctrl-Z.
const INTERRUPTED: [i32; 2] = [130, 148];

/// A command that a shell has run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ShellCommand {
    /// The command line, as it was typed.
    pub line: String,
    /// The shell's name.
    pub shell: Option<String>,
    /// Tells this terminal from others.
    pub session: Option<String>,
    /// Where the command started.
    pub cwd: Option<PathBuf>,
    /// Its exit status.
    pub status: Option<i32>,
    /// When it started, in epoch seconds; now by default.
    pub started: Option<f64>,
}

impl Habitude {
    /// Records a command, and the commits that it made. A line that starts with a space is left out.
    pub fn record_shell(&mut self, report: &ShellCommand) -> Result<()> {
        let (line, session) = (report.line.as_str(), &self.session);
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
        let engine = self.household.engine(session, Embeds::Never)?;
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
}
