//! Starts a skill through `[runner] command`.

use std::io;

use habitude_core::Run;

use super::{Failure, Stop};
use crate::{json, session::Session, when};

/// Stands for the skill's path within an argument; without it, the path is the last argument.
const PATH: &str = "{path}";

/// The person's words reach the runner only as JSON on its standard input.
pub fn carry_out(run: &Run, runner: &[String], session: &Session, stop: &Stop) -> Result<(), Failure> {
    let path = &run.skill.location;
    let last = runner.iter().all(|word| !word.contains(PATH)).then(|| path.clone());
    let mut command = super::command(runner.iter().map(|word| word.replace(PATH, path)).chain(last));
    let mut input = json::skill(&run.skill, session.globals.user.as_deref());
    input["slot"] = when::format(run.slot).into();
    // Standard output is for the daemon's own reports.
    command.stdout(io::stderr());
    super::run(&mut command, format!("{input}\n"), session.config.run_timeout_seconds, stop).map(drop)
}
