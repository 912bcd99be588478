//! Starts a skill through `[runner] command`.

use std::io;

use habitude_core::{Moment, Skill};

use super::{Failure, Stop};
use crate::{Error, Result, config, json, session::Session, when};

/// Stands for the skill's path within an argument; without it, the path is the last argument.
const PATH: &str = "{path}";

/// The person's words reach the runner only as JSON on its standard input.
pub fn carry_out(
    skill: &Skill,
    slot: Moment,
    runner: &[String],
    session: &Session,
    stop: &Stop,
) -> Result<(), Failure> {
    let path = &skill.location;
    let last = runner.iter().all(|word| !word.contains(PATH)).then(|| path.clone());
    let mut command = super::command(runner.iter().map(|word| word.replace(PATH, path)).chain(last));
    let mut input = json::skill(skill, session.user());
    input["slot"] = when::format(slot).into();
    // Standard output is for the daemon's own reports.
    command.stdout(io::stderr());
    super::run(&mut command, format!("{input}\n"), session.config.run_timeout_seconds, stop).map(drop)
}

/// The runner's words, or what to tell someone who needs a runner and has none.
pub fn configured(session: &Session) -> Result<&[String]> {
    session.config.runner.as_deref().ok_or_else(|| {
        let config = session.folder().join(config::FILE_NAME);
        Error::other(format!(
            "no runner is set: add `command = [\"program\"]` under `[runner]` in {}",
            config.display()
        ))
    })
}
