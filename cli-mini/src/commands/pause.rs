//! `habitude pause` and `habitude resume`: stop recording for a while.

use std::time::Duration;

use anyhow::Result;
use habitude_host::{Recording, time};

use crate::{
    output::{self, say},
    session::Session,
};

#[derive(clap::Args)]
#[command(after_help = "For one shell, or one agent started from it: export HABITUDE_PAUSED=1")]
pub struct Args {
    /// For how long, such as 30m or 2h [default: until `habitude resume`]
    #[arg(value_parser = time::length)]
    length: Option<Duration>,
    /// Only the session with this id, and for good
    #[arg(long, value_name = "ID", conflicts_with = "length")]
    session: Option<String>,
}

pub fn pause(args: Args, session: &mut Session) -> Result<()> {
    let recording = match &args.session {
        Some(id) => session.habitude.pause_session(id)?,
        None => session.habitude.pause_recording(args.length)?,
    };
    if args.session.is_some() && !session.json {
        say!("Nothing more of that session is recorded.");
        return Ok(());
    }
    print(recording, session)
}

pub fn resume(session: &mut Session) -> Result<()> {
    let recording = session.habitude.resume_recording()?;
    print(recording, session)
}

fn print(recording: Recording, session: &Session) -> Result<()> {
    if session.json {
        return output::print_json(&recording);
    }
    say!("Recording is {}.", describe(recording));
    Ok(())
}

pub fn describe(recording: Recording) -> String {
    match recording.until {
        _ if !recording.is_paused => "on".into(),
        Some(until) => format!("paused until {}", time::format(until)[..16].replace('T', " ")),
        None => "paused until `habitude resume`".into(),
    }
}
