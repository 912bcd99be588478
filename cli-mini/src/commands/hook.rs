//! `habitude hook`: records what a coding agent or a shell reports. It never fails or blocks its host.

use std::{
    io::{self, Read},
    path::PathBuf,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use habitude_host::{MAX_RECORD_BYTES, ShellCommand};
use serde_json::json;

use crate::{
    output,
    session::{Globals, Session},
};

/// Recording takes milliseconds; this is for a stalled disk or a host that never closes the input.
const DEADLINE: Duration = Duration::from_secs(4);
const NOTING_DEADLINE: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[command(after_help = "It always exits 0; `habitude status` lists its problems. `habitude init` prints the setup.")]
pub struct Args {
    #[command(flatten)]
    shell: Report,
}

/// The command line itself comes on standard input, where other users can't see it.
#[derive(clap::Args)]
#[command(next_help_heading = "From a shell's hook")]
struct Report {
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

pub fn run(args: Args, Session { mut habitude, .. }: Session) -> Result<()> {
    within(DEADLINE, move || {
        let mut input = Vec::new();
        io::stdin().take(MAX_RECORD_BYTES as u64 + 1).read_to_end(&mut input).context("cannot read standard input")?;
        ensure!(input.len() <= MAX_RECORD_BYTES, "the payload is over the limit of {} MiB", MAX_RECORD_BYTES >> 20);
        let input = String::from_utf8_lossy(&input);
        let Report { shell, session, cwd, status, started } = args.shell;
        if shell.is_some() {
            let mut command = ShellCommand::default();
            (command.line, command.shell, command.session) = (input.into_owned(), shell, session);
            (command.cwd, command.status, command.started) = (cwd, status, started);
            return Ok(habitude.record_shell(&command)?);
        }
        let mut printed = Ok(());
        habitude.record_claude_code(&input, |context| {
            let answer = json!({"hookEventName": "SessionStart", "additionalContext": context});
            printed = output::print_json(&json!({"hookSpecificOutput": answer}));
        })?;
        printed
    })
}

/// Reports what stopped the hook, which still exits 0. `globals` is `None` after a usage error.
pub fn give_up(globals: Option<&Globals>, error: &anyhow::Error) {
    let problem = habitude_core::redact(&format!("hook: {error:#}")).into_owned();
    output::warn(&problem);
    let globals = globals.cloned().unwrap_or_else(Globals::from_environment);
    let _ = within(NOTING_DEADLINE, move || Ok(globals.options()?.note_problem(&problem)?));
}

/// Runs `work`, but waits no longer than `deadline` and outlives a panic.
fn within(deadline: Duration, work: impl FnOnce() -> Result<()> + Send + 'static) -> Result<()> {
    let (done, outcome) = mpsc::channel();
    thread::Builder::new().spawn(move || done.send(work()))?;
    outcome.recv_timeout(deadline).map_err(|error| match error {
        RecvTimeoutError::Timeout => {
            anyhow!("gave up after {} seconds, so as not to hold up the host", deadline.as_secs())
        }
        RecvTimeoutError::Disconnected => anyhow!("stopped by a bug in habitude"),
    })?
}
