//! `habitude signals`: shows what each turn would teach, and stores nothing.

use std::path::PathBuf;

use anyhow::Result;
use habitude_core::Confidence;
use habitude_host::{Lines, TurnSignal};

use crate::{
    output::{self, AlreadyReported},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {
    /// JSON lines of {"text", "previous_assistant"}, or - for standard input
    file: PathBuf,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let mut any_rejected = false;
    for (number, line) in Lines::open(&args.file)? {
        if line.as_ref().is_ok_and(|line| line.trim().is_empty()) {
            continue;
        }
        let turn = line.and_then(|line| session.habitude.signal_json(&line));
        // A bad line is answered too, so that answers stay in step with turns.
        let turn = turn.inspect_err(|error| {
            output::warn(format_args!("{}:{number}: {error:#}", args.file.display()));
            any_rejected = true;
        });
        print(&turn.unwrap_or_default(), session)?;
    }
    if any_rejected { Err(AlreadyReported.into()) } else { Ok(()) }
}

fn print(turn: &TurnSignal, session: &Session) -> Result<()> {
    if session.json {
        return output::print_json(turn);
    }
    let lead = format!("{:<10}  {}  ", turn.signal, Confidence::new(turn.confidence));
    output::paragraph(&lead, turn.learned.as_deref().unwrap_or("-"))
}
