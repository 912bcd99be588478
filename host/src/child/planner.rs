//! Has `[planner] command` write the instructions of new proposals.

use std::process::Stdio;

use anyhow::Result;
use habitude_core::{Engine, Error, Moment};
use habitude_redb::DataDir;

use super::{Failure, Stop};
use crate::{config::Config, output};

/// Asks the planner, if there is one, about each proposal that it hasn't seen. Where it fails, the
/// template stands.
pub fn plan_proposals(engine: &mut Engine<DataDir>, config: &Config, now: Moment, stop: &Stop) -> Result<()> {
    let Some(planner) = &config.planner else { return Ok(()) };
    for brief in engine.briefs(now)? {
        let falls_back = |why: &dyn std::fmt::Display| {
            output::warn(format_args!("the planner failed on {}, so the template stands: {why}", brief.name));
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
            Err(Error::Invalid(why)) => falls_back(&why),
            // It was answered or withdrawn while the planner worked.
            Err(Error::NotFound(_)) => {}
            planned => planned?,
        }
    }
    Ok(())
}
