//! `habitude hook`: records what a coding agent or a shell reports. It never fails or blocks its host.

mod claude_code;
mod repository;
mod shell;

use std::{
    io::{self, Read},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use habitude_redb::DataDir;

use crate::{
    import::MAX_RECORD_BYTES,
    output,
    session::{self, Globals, Session},
};

/// Recording takes milliseconds; this is for a stalled disk or a host that never closes the input.
const DEADLINE: Duration = Duration::from_secs(4);
const NOTING_DEADLINE: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[command(after_help = "It always exits 0; `habitude status` lists its problems. `habitude init` prints the setup.")]
pub struct Args {
    #[command(flatten)]
    shell: shell::Report,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    let session = session.for_user(None)?;
    within(DEADLINE, move || {
        let mut input = Vec::new();
        io::stdin().take(MAX_RECORD_BYTES as u64 + 1).read_to_end(&mut input).context("cannot read standard input")?;
        ensure!(input.len() <= MAX_RECORD_BYTES, "the payload is over the limit of {} MiB", MAX_RECORD_BYTES >> 20);
        let input = String::from_utf8_lossy(&input);
        if args.shell.is_given() {
            shell::record(&args.shell, &input, &session)
        } else {
            claude_code::answer(&input, &session)
        }
    })
}

/// Reports what stopped the hook, which still exits 0. `globals` is `None` after a usage error.
pub fn give_up(globals: Option<&Globals>, error: &anyhow::Error) {
    let problem = habitude_core::redact(&format!("hook: {error:#}")).into_owned();
    output::warn(&problem);
    let globals = globals.cloned().unwrap_or_else(Globals::from_environment);
    let _ = within(NOTING_DEADLINE, move || {
        let root = session::data_root(&globals)?;
        DataDir::open(session::user_folder(&root, &globals))?.note_problem(&problem);
        Ok(())
    });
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
