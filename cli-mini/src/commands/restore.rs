//! `habitude restore`: brings a backup into an empty data directory.

use std::path::PathBuf;

use anyhow::Result;

use super::backup;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// A file that `habitude backup` wrote
    file: PathBuf,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    backup::check_scope(&args.file, session)?;
    let summary = session.habitude.restore(&args.file)?;
    backup::report(&summary, "Restored", session.habitude.data_dir(), session)
}
