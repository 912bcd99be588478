//! `habitude backtest`.

use std::path::PathBuf;

use anyhow::Result;
use habitude_core::Trial;
use habitude_host::{Answer, ErrorKind, Lines};

use crate::{
    output::{self, AlreadyReported, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {
    /// Events as JSON Lines, or - for standard input
    file: PathBuf,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let mut backtest = session.habitude.backtest()?;
    let (mut tally, mut rejected) = (Tally::default(), false);
    for (number, line) in Lines::open(&args.file)? {
        let trial = match line.and_then(|line| backtest.replay(&line)) {
            Ok(trial) => trial,
            Err(error) if error.kind() != ErrorKind::BadInput => return Err(error.into()),
            Err(error) => {
                output::warn(format_args!("{}:{number}: {error:#}", args.file.display()));
                rejected = true;
                Answer::default()
            }
        };
        tally.add(&trial);
        if session.json {
            output::print_json(&trial)?;
        }
    }
    if !session.json {
        tally.print()?;
    }
    if rejected { Err(AlreadyReported.into()) } else { Ok(()) }
}

#[derive(Default)]
struct Tally {
    acts: u64,
    first_right: u64,
    any_right: u64,
}

impl Tally {
    fn add(&mut self, trial: &Trial) {
        self.acts += u64::from(trial.scored);
        self.first_right += u64::from(trial.hit == Some(0));
        self.any_right += u64::from(trial.hit.is_some());
    }

    fn print(&self) -> Result<()> {
        if self.acts == 0 {
            say!("There is nothing to guess: the file has no requests, commands or actions by a person.");
            return Ok(());
        }
        say!("Guessed {}, each before it was seen.", output::counted(self.acts, "act"));
        for (label, hits) in [("First guess right", self.first_right), ("One of three right", self.any_right)] {
            say!("  {label:<19}{:5.1}%  ({hits})", 100.0 * hits as f64 / self.acts as f64);
        }
        Ok(())
    }
}
