//! Runs the user's runner and planner: as argument lists, never through a shell, and not for ever.

pub mod planner;
pub mod runner;
mod stop;

use std::{
    io::{self, Read, Write},
    os::unix::process::CommandExt,
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use nix::{
    sys::signal::{SigSet, Signal, killpg},
    unistd::Pid,
};
pub use stop::Stop;

/// Set for every child, and so for whatever it starts.
const UNATTENDED: &str = "HABITUDE_UNATTENDED";

const POLL: Duration = Duration::from_millis(20);
/// How long a child has between SIGTERM and SIGKILL, or to close its output after it has ended.
const LAST_WORDS: Duration = Duration::from_secs(2);
const MOST_OUTPUT_BYTES: u64 = 64 * 1024;

/// Whether this process was started by a skill's runner or a planner, so that what it sees is not the person's doing.
pub fn is_unattended() -> bool {
    std::env::var_os(UNATTENDED).is_some()
}

/// Why a child did not do its job.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot run {program}: {cause}")]
    Unstartable { program: String, cause: io::Error },
    #[error("it ended with {0}")]
    Ended(ExitStatus),
    #[error("it took longer than its limit of {0} s")]
    TimedOut(u32),
    #[error("habitude was told to stop")]
    Stopped,
}

/// Feeds `input` to `command` and waits for it. Returns its standard output, if that is piped.
fn run(command: &mut Command, input: String, limit_seconds: u32, stop: &Stop) -> Result<Vec<u8>, Failure> {
    let program = command.get_program().to_string_lossy().into_owned();
    let unstartable = |cause| Failure::Unstartable { program: program.clone(), cause };
    // In a group of its own, whatever it starts can be ended with it.
    let mut child = command.stdin(Stdio::piped()).process_group(0).spawn().map_err(unstartable)?;
    // These threads are never joined: something that the child left running may hold the pipes.
    if let Some(mut stdin) = child.stdin.take() {
        thread::spawn(move || {
            // A child that doesn't read would otherwise end a host in C, which heeds this signal.
            let _ = SigSet::from(Signal::SIGPIPE).thread_block();
            stdin.write_all(input.as_bytes())
        });
    }
    let (sender, output) = mpsc::channel();
    match child.stdout.take() {
        Some(stdout) => drop(thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stdout.take(MOST_OUTPUT_BYTES).read_to_end(&mut bytes);
            sender.send(bytes)
        })),
        None => drop(sender),
    }
    match wait(&mut child, Duration::from_secs(limit_seconds.into()), || stop.is_asked()).map_err(unstartable)? {
        Some(status) if status.success() => Ok(output.recv_timeout(LAST_WORDS).unwrap_or_default()),
        Some(status) if !stop.is_asked() => Err(Failure::Ended(status)),
        // A service manager signals the children too, which is not their failure.
        Some(_) => Err(Failure::Stopped),
        None => {
            end(&mut child);
            Err(if stop.is_asked() { Failure::Stopped } else { Failure::TimedOut(limit_seconds) })
        }
    }
}

/// The child's status, or `None` if it outlasts `limit` or `gives_up` says so.
fn wait(child: &mut Child, limit: Duration, gives_up: impl Fn() -> bool) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    loop {
        let status = child.try_wait()?;
        if status.is_some() || started.elapsed() >= limit || gives_up() {
            return Ok(status);
        }
        thread::sleep(POLL);
    }
}

fn end(child: &mut Child) {
    let group = Pid::from_raw(child.id().cast_signed());
    let _ = killpg(group, Signal::SIGTERM);
    let _ = wait(child, LAST_WORDS, || false);
    let _ = killpg(group, Signal::SIGKILL);
    let _ = child.kill();
    let _ = child.wait();
}

/// The command for a config's list of words, which is never empty.
fn command(words: impl IntoIterator<Item = String>) -> Command {
    let mut words = words.into_iter();
    let mut command = Command::new(words.next().unwrap_or_default());
    // Tells `hook` that what happens below is not the person's doing.
    command.args(words).env(UNATTENDED, "1");
    command
}
