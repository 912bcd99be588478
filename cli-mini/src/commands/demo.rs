//! `habitude demo`: a generated person, through the real pipeline to the review.

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result};
use habitude_core::text::one_line;
use habitude_host::Demo;
use serde_json::json;

use super::{context, learn, model, profile};
use crate::{
    output::{self, say},
    session::{Globals, Session},
};

#[derive(clap::Args)]
pub struct Args {
    /// Download the sentence model first (23 MB); offline, go on without it
    #[arg(long)]
    fetch_model: bool,
    /// Another seed gives other days, times and wordings
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(args: Args, invoked: &mut Session) -> Result<()> {
    if args.fetch_model
        && let Err(error) = model::fetch_with_progress()
    {
        output::warn(format_args!("{error:#}"));
        output::warn("going on without fetching the model");
    }
    let session =
        &mut Session::new(Globals { data_dir: Some(store_folder(invoked)?), user: None, ..invoked.globals.clone() })?;
    let Demo { weeks, events: count, embedder, .. } = session.habitude.load_demo(args.seed)?;
    let folder = session.habitude.data_dir().to_string_lossy().into_owned();
    if session.json {
        let mut review = json!(session.habitude.learn()?);
        review["data_dir"] = json!(folder);
        review["embedder"] = json!(embedder);
        return output::print_json(&review);
    }
    output::paragraph(
        "",
        &format!("{weeks} weeks of a generated person: {count} events, read with the {embedder} embedder."),
    )?;

    say!();
    profile::run(no_arguments()?, session)?;
    say!();
    learn::run(no_arguments()?, session)?;
    say!();
    output::heading("What an assistant would add to its prompt:")?;
    context::run(no_arguments()?, session)?;
    say!();
    output::heading("Next:")?;
    say!("  Look around in the demo's store, which you can delete at any time:");
    say!("    habitude --data-dir {} patterns", shlex::try_quote(&one_line(&folder))?);
    say!("  Start on your own history:");
    say!("    habitude ingest ~/.bash_history && habitude learn");
    Ok(())
}

/// `--data-dir` if it is empty, else a new scratch folder. Generated events never join real ones,
/// so the directory that the environment names is left alone too.
fn store_folder(session: &Session) -> Result<PathBuf> {
    let standing = env::var_os("HABITUDE_DATA_DIR").map(PathBuf::from);
    if let Some(given) = session.globals.data_dir.as_ref().filter(|given| Some(*given) != standing.as_ref()) {
        if !given.exists() || fs::read_dir(given).is_ok_and(|mut entries| entries.next().is_none()) {
            return Ok(given.clone());
        }
        output::warn(format_args!("{} is not empty, so the demo uses a scratch folder", given.display()));
    }
    Ok(tempfile::Builder::new().prefix("habitude-demo-").tempdir().context("cannot make a scratch folder")?.keep())
}

/// A command's arguments when none is given.
fn no_arguments<A: clap::Args>() -> Result<A> {
    Ok(A::from_arg_matches(&A::augment_args(clap::Command::new("demo")).try_get_matches_from(["demo"])?)?)
}
