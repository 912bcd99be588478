//! `habitude signals`: shows what each turn would teach, and stores nothing.

use std::path::PathBuf;

use anyhow::{Context, Result};
use habitude_core::{Confidence, conversation::Signal};
use serde::{Deserialize, Serialize};

use crate::{
    import::Lines,
    output::{self, AlreadyReported},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {
    /// JSON lines of {"text", "previous_assistant"}, or - for standard input
    file: PathBuf,
}

#[derive(Deserialize)]
struct Turn {
    #[serde(alias = "description")]
    text: String,
    previous_assistant: Option<String>,
}

#[derive(Serialize)]
struct Answer {
    signal: &'static str,
    confidence: f32,
    learned: Option<String>,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    let mut any_rejected = false;
    for (number, line) in Lines::open(&args.file)? {
        if line.as_ref().is_ok_and(|line| line.trim().is_empty()) {
            continue;
        }
        let turn = line.and_then(|line| serde_json::from_str::<Turn>(&line).context(r#"expected {"text": "..."}"#));
        // A bad line is answered too, so that answers stay in step with turns.
        let turn = turn.inspect_err(|error| {
            output::warn(format_args!("{}:{number}: {error:#}", args.file.display()));
            any_rejected = true;
        });
        print(turn.ok().and_then(|turn| Signal::detect(&turn.text, turn.previous_assistant.as_deref())), session)?;
    }
    if any_rejected { Err(AlreadyReported.into()) } else { Ok(()) }
}

fn print(signal: Option<Signal>, session: &Session) -> Result<()> {
    let (signal, confidence, learned) = match signal {
        Some(signal) => (signal.kind.name(), signal.confidence, signal.learned.join("; ")),
        None => ("none", Confidence::ZERO, String::new()),
    };
    if session.json {
        let learned = Some(learned).filter(|learned| !learned.is_empty());
        output::print_json(&Answer { signal, confidence: confidence.get(), learned })
    } else {
        output::paragraph(&format!("{signal:<10}  {confidence}  "), if learned.is_empty() { "-" } else { &learned })
    }
}
