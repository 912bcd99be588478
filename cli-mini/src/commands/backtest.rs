//! `habitude backtest`.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use habitude_core::{Backtest, Error, Trial, embed::Embedder};
use serde_json::json;

use crate::{
    event_json,
    import::Lines,
    output::{self, AlreadyReported, say},
    session::{self, Session},
};

/// Each user has a miner of their own in memory.
const MAX_USERS: usize = 64;

#[derive(clap::Args)]
pub struct Args {
    /// Events as JSON Lines, or - for standard input
    file: PathBuf,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    let mut household = Household { session, embedder: session::embedder()?, backtests: BTreeMap::new() };
    let (mut tally, mut rejected) = (Tally::default(), false);
    for (number, line) in Lines::open(&args.file)? {
        let trial = match line.and_then(|line| household.replay(&line)) {
            Ok(trial) => trial,
            Err(error) if matches!(error.downcast_ref(), Some(Error::Embedder(_))) => return Err(error),
            Err(error) => {
                output::warn(format_args!("{}:{number}: {error:#}", args.file.display()));
                rejected = true;
                Trial::default()
            }
        };
        tally.add(&trial);
        if session.json {
            output::print_json(&json!({"guesses": trial.guesses}))?;
        }
    }
    if !session.json {
        tally.print()?;
    }
    if rejected { Err(AlreadyReported.into()) } else { Ok(()) }
}

/// A backtest for each user that the file names.
struct Household<'a> {
    session: &'a Session,
    embedder: Box<dyn Embedder>,
    backtests: BTreeMap<Option<String>, Backtest>,
}

impl Household<'_> {
    fn replay(&mut self, line: &str) -> Result<Trial> {
        if line.trim().is_empty() {
            return Ok(Trial::default());
        }
        let entry = event_json::parse(line, &self.session.zone)?;
        let users = self.backtests.len();
        let backtest = match self.backtests.entry(entry.user.or_else(|| self.session.globals.user.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                ensure!(users < MAX_USERS, "the file has more users than the limit of {MAX_USERS}; split it by user");
                let settings = self.session.for_user(new.key().as_deref())?.config.settings;
                new.insert(Backtest::new(self.embedder.info(), settings))
            }
        };
        Ok(backtest.replay(entry.event, self.embedder.as_mut())?)
    }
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
