//! Has `[planner] command` write the instructions of new proposals.

use std::process::Stdio;

use habitude_core::{Engine, ErrorKind, Moment};
use habitude_redb::DataDir;

use super::{Failure, Stop};
use crate::{Error, Result, session::Session};

/// Asks the planner, if there is one, about each proposal that it hasn't seen. Where it fails, the
/// template stands.
pub fn plan_proposals(engine: &mut Engine<DataDir>, session: &Session, now: Moment, stop: &Stop) -> Result<()> {
    let config = &session.config;
    let Some(planner) = &config.planner else { return Ok(()) };
    for brief in engine.briefs(now)? {
        let falls_back = |why: &dyn std::fmt::Display| {
            let warning = format!("the planner failed on {}, so the template stands: {why}", brief.name);
            session.warn(&Error::other(warning));
        };
        // The planner's model needs the memory more.
        engine.rest();
        let mut command = super::command(planner.clone());
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let answer = match super::run(&mut command, brief.prompt, config.planner_timeout_seconds, stop) {
            Ok(answer) => Some(String::from_utf8_lossy(&answer).into_owned()),
            Err(Failure::Stopped) => break,
            // It was never asked, so it will be once the config is mended.
            Err(failure @ Failure::Unstartable { .. }) => {
                falls_back(&failure);
                break;
            }
            Err(failure) => {
                falls_back(&failure);
                None
            }
        };
        match engine.plan(&brief.name, answer.as_deref(), now) {
            Err(why) if why.kind() == ErrorKind::BadInput => falls_back(&why),
            // It was answered or withdrawn while the planner worked.
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            planned => planned?,
        }
    }
    Ok(())
}
