//! Command lines from a shell's hook.

use std::path::PathBuf;

use habitude_core::{Event, EventKind, Moment, Outcome, Timestamp};

use crate::{Habitude, Result, own_commands::runs_habitude, repository::Repository, when};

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
        let (line, zone) = (report.line.as_str(), self.session.zone.clone());
        if line.starts_with(' ') || line.trim().is_empty() || runs_habitude(line) {
            return Ok(());
        }
        self.note_config_mistake();
        let at = |seconds: f64| when::in_zone(Timestamp::from_millis((seconds * 1000.0) as i64), &zone);
        let started = report.started.map_or_else(|| self.now(), at);
        let repository = report.cwd.as_deref().and_then(Repository::around);
        let project = report.cwd.as_deref().map(|cwd| {
            Repository::of_project(cwd)
                .map_or_else(|| cwd.to_string_lossy().into_owned(), |repository| repository.project())
        });
        let event = |kind, description: &str, time: Moment| {
            let mut event = Event::new(kind, description).at(time);
            event.channel.clone_from(&report.shell);
            event.session.clone_from(&report.session);
            event.project.clone_from(&project);
            event
        };

        let mut command = event(EventKind::Command, line.trim_end(), started);
        command.outcome = report.status.map(|status| match status {
            0 => Outcome::Completed,
            _ if INTERRUPTED.contains(&status) => Outcome::Canceled,
            _ => Outcome::Failed,
        });
        let is_agent = line.split_whitespace().next().is_some_and(|program| AGENTS.contains(&program));
        if self.record_hooked(command)?
            && !is_agent
            && let Some(repository) = &repository
        {
            for made in repository.commits_since(started.instant.millis().div_euclid(1000)) {
                let mut commit = event(EventKind::Commit, &made.subject, at(made.seconds as f64));
                // Importing the repository gives the same id, so the commit counts once.
                (commit.id, commit.branch) = (Some(format!("git:{}", made.hash)), repository.branch());
                self.record_hooked(commit)?;
            }
        }
        Ok(())
    }
}
